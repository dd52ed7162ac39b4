"""`python -m scripts.ablation CORPUS [TABLE ...]` runs the tables of `docs/flagship.md`, by default all."""

import sys
from collections.abc import Sequence

from compbench import Result, Task
from compbench.leaderboard import read_board
from compbench.leaderboard.rankings import Ranking
from compbench.leaderboard.tables import spell_estimate, spell_number
from compbench.scoring.paired import ALPHA
from compbench_tasks.suites import SUITES
from scripts.blocks import ROOT, fill, table
from scripts.derived_sets import OBJECTS, REVERSED, SAME_SENSE, WITH_SWAPS
from scripts.runs import Runs, scored, spelled

#: A model and its space.
FLAGSHIP = ("flagship", "blend")
RIVALS = {"`additive` on `skipgram`": ("additive", "skipgram"), "MiniLM": ("transformer", "none")}
SIMILARITY_SETS = ("sick", WITH_SWAPS, "semcor-landmarks", SAME_SENSE, "bird", "relpron-dev", "heiplas-dev")
SIMILARITY_PARTS = {
    "roles": "mismatch=1",
    "negation": "negation=1",
    "verbs in context": "context=0",
    "the rule for marked words": "targets=false",
    "whitening": "whitening=0",
    "rarity": "rarity=0",
    "heavier adjectives": "adjectives=1",
    "damping of long constituents": "growth=1",
}
PLAUSIBILITY_SETS = ("sp10k-amod", "sp10k-dobj", "sp10k-nsubj", "pep3k-dev", "20q-dev", REVERSED, OBJECTS)
PLAUSIBILITY_PARTS = {name: f"{name}=0" for name in ("selection", "habit", "partners", "coherence")}


def lead(first: Sequence[Result], second: Sequence[Result], name: str) -> tuple[Ranking, int, int]:
    """The ranking of two systems on this task or suite, and each one's place in its rows."""
    board = read_board(*first, *second)
    (ranking,) = (each for each in (*board.suites, *board.rankings) if each.task == name)
    run_of_first_row = ranking.scored[0].runs[0]
    place = (
        0 if (run_of_first_row.model, run_of_first_row.vectors) == (first[0].model, first[0].vectors) else 1
    )
    return ranking, place, 1 - place


def change(base: Result, variant: Result) -> str:
    """The variant's score less the flagship's, starred if the paired test tells them apart."""
    ranking, first, second = lead([variant], [base], base.task)
    difference = ranking.tests.pair(first, second)
    if abs(difference.value) < 0.0005:
        return "0"
    return f"{difference.value:+.3f}" + ("\\*" if difference.p is not None and difference.p < ALPHA else "")


def ablation(run: Runs, tasks: Sequence[str | Task], parts: dict[str, str]) -> str:
    """The flagship's score on each development set, and the change from taking each part away."""
    variants = {
        f"without {name} (`{option}`)": (f"flagship:{option}", "blend") for name, option in parts.items()
    }
    variants["on `skipgram`"] = ("flagship", "skipgram")
    bases = [run(task, *FLAGSHIP) for task in tasks]
    rows = [["`flagship`", *(spell_number(base.score.value) for base in bases)]]
    for name, system in variants.items():
        rows.append([name, *map(change, bases, (run(task, *system) for task in tasks))])
    return table(["Variant", *(f"`{base.task.partition(':')[0]}`" for base in bases)], rows)


def familiarity(run: Runs) -> str:
    """A pair's own count can matter only if nothing is held out."""
    base, variant = (
        run("semcor-landmarks", model, "blend", "none") for model in ("flagship", "flagship:familiarity=0")
    )
    return (
        f"With `--holdout none`, `semcor-landmarks` scores {spell_number(base.score.value)}, "
        f"and `familiarity=0` changes that by {change(base, variant)}."
    )


def scores(run: Runs) -> str:
    """The flagship's score on the two suites of composition and their tasks, and its lead over each rival."""
    rows = []
    for suite in (suite for suite in SUITES if suite.name in ("phrases", "sentences")):
        ours, *rivals = (
            [run(task, *system) for task in suite.tasks] for system in (FLAGSHIP, *RIVALS.values())
        )
        for name in (suite.name, *suite.tasks):
            leads = [lead(ours, rival, name) for rival in rivals]
            score = leads[0][0].scored[leads[0][1]].score
            rows.append(
                [
                    f"**`{name}`**" if name == suite.name else f"`{name}`",
                    spell_estimate(score),
                    *(
                        ", ".join(spelled(ranking.tests.pair(first, second)))
                        for ranking, first, second in leads
                    ),
                ]
            )
    return table(["Task", "`flagship`", *(f"Lead over {name}, p" for name in RIVALS)], rows)


def details(run: Runs) -> str:
    """The metrics that published scores use, where they are not our headline or hold-out."""
    rows = []
    for task, metric, holdout in (
        ("sts3k", "spearman_adversarial", "phrases"),
        ("sts3k", "spearman_plain", "phrases"),
        ("gs2011", "spearman", "phrases"),
        ("gs2011", "spearman", "none"),
    ):
        score = scored(run(task, *FLAGSHIP, holdout), metric)
        rows.append([f"`{task}`", f"`{metric}`", f"`{holdout}`", score])
    return table(["Task", "Metric", "`--holdout`", "`flagship`"], rows)


TABLES = {
    "similarity": lambda run: ablation(run, SIMILARITY_SETS, SIMILARITY_PARTS),
    "familiarity": familiarity,
    "plausibility": lambda run: ablation(run, PLAUSIBILITY_SETS, PLAUSIBILITY_PARTS),
    "scores": scores,
    "details": details,
}

if __name__ == "__main__":
    full_build = Runs(sys.argv[1])
    for wanted in sys.argv[2:] or TABLES:
        fill(ROOT / "docs" / "flagship.md", {wanted: TABLES[wanted](full_build)})
