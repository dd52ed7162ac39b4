"""`python -m scripts.replication CORPUS SMALLER...` runs both papers' tables into `docs/replication.md`.

SMALLER are builds of parts of the same text, smallest first, for TBSG's curve over corpus size.
"""

import sys

import numpy as np
import pandas as pd

from compbench import ADJ, Corpus, Word
from compbench.leaderboard import read_board
from compbench.leaderboard.rows import Row
from compbench.leaderboard.tables import spell_number
from compbench.scoring.paired import ALPHA, Difference, compare_all, paired_test
from compbench_tasks.suites import SUITES
from scripts.blocks import ROOT, fill, table
from scripts.runs import Runs, gain, scored, spelled

SKIPGRAM_300 = "skipgram:dim=300"
PAPER_REGRESSION, PAPER_DISAMBIGUATED = "regression:prior=zero", "disamb-reg:prior=zero"
#: Kartsaklis et al. label the objects that a verb takes at least 50 times.
PAPER_SENSES = "verb-sense:min_count=50"
#: With four phrases a sense, each fold trains on the three that a matrix needs.
NO_BACK_OFF = ":min_phrases=4"
#: Maillard & Clark weight phrases by their counts.
PAPER_TBSG = "tbsg:power=1"
#: Accuracy, MRR and cosine, each ambiguous and then disambiguated.
PAPER_VERBS = {
    "break": (0.19, 0.28, 0.41, 0.50, 0.41, 0.43),
    "catch": (0.35, 0.37, 0.58, 0.61, 0.51, 0.57),
    "play": (0.20, 0.28, 0.41, 0.49, 0.60, 0.68),
    "admit": (0.33, 0.43, 0.57, 0.64, 0.41, 0.46),
    "draw": (0.24, 0.29, 0.45, 0.51, 0.40, 0.44),
}
CLAIM_HEADINGS = ["Claim", "Difference", "p", "Verdict"]
RANKING = ("accuracy", "mrr", "cosine")


def beside(run: Runs, task: str, rows: list[tuple[str, ...]]) -> str:
    """A row is the paper's name and score, our model, and any other space and hold-out."""
    lines = []
    for name, published, *ours in rows:
        result = run(task, *ours)
        holdout = "" if result.holdout == "phrases" else f", `--holdout {result.holdout}`"
        lines.append([name, published, f"`{result.model}` on `{result.vectors}`{holdout}", scored(result)])
    return table(["Paper's row", "Paper", "Our row", "Ours"], lines)


def kartsaklis(run: Runs) -> dict[str, str]:
    """The first paper's tables."""
    spaces = [("2,000 dimensions", "lmi:dim=0", "0.77", "0.71"), ("SVD to 300", "lmi", "0.73", "0.72")]
    rg65 = [
        [name, rho, scored(result := run("rg65", "additive", space)), r, scored(result, "pearson")]
        for name, space, rho, r in spaces
    ]
    pair = [run(PAPER_SENSES, model).details["verbs"] for model in (PAPER_REGRESSION, PAPER_DISAMBIGUATED)]
    verbs = []
    tested = [text.split()[0] for text in run(PAPER_SENSES, PAPER_REGRESSION).items["text"]]
    for verb, published in PAPER_VERBS.items():
        if verb not in tested:
            continue
        cells = [verb, str(tested.count(verb))]
        for metric, before, after in zip(RANKING, published[0::2], published[1::2], strict=True):
            cells += [f"{before:.2f} → {after:.2f}", " → ".join(f"{side[verb][metric]:.2f}" for side in pair)]
        verbs.append(cells)
    models = (PAPER_REGRESSION, PAPER_DISAMBIGUATED, "regression", "disamb-reg", "disamb-reg:senses=induced")
    overall = [[f"`{model}`", *(scored(run(PAPER_SENSES, model), m) for m in RANKING)] for model in models]
    return {
        "rg65": table(["Space", "Paper's ρ", "Our ρ", "Paper's r", "Our r"], rg65),  # noqa: RUF001
        "verbs": table(
            ["Verb", "Our phrases", *(f"{who} {metric}" for metric in RANKING for who in ("Paper's", "Our"))],
            verbs,
        ),
        "all verbs": table(["Model", *RANKING], overall),
        "thresholds": gain_by_threshold(run),
        "thresholds with no back-off": gain_by_threshold(run, NO_BACK_OFF),
        "ml2010-vo": beside(
            run,
            "ml2010-vo",
            [
                ("Verbs only", "0.331", "head-only"),
                ("Additive", "0.379", "additive"),
                ("Multiplicative", "0.301", "multiplicative"),
                ("Regression", "0.349", f"{PAPER_REGRESSION}:min_count=100", "", "arguments"),
                ("", "", PAPER_REGRESSION),
                ("", "", "regression"),
                ("Disambiguated", "0.399", f"{PAPER_DISAMBIGUATED}:min_count=100", "", "arguments"),
                ("", "", PAPER_DISAMBIGUATED),
                ("", "", "disamb-reg"),
                ("Holistic", "0.403", "holistic"),
            ],
        ),
    }


def gain_by_threshold(run: Runs, options: str = "") -> str:
    """What given senses add to MRR, on both label sets, as rarer phrases are left out."""
    rows = []
    for labels in ("verb-sense", "semcor-senses"):
        for count in (5, 10, 20, 50):
            task = f"{labels}:min_count={count}{options}"
            pair = plain, senses = run(task, PAPER_REGRESSION), run(task, PAPER_DISAMBIGUATED)
            scores = " → ".join(spell_number(result.score.value) for result in pair)
            row = [f"`{labels}`", str(count), f"{plain.total:,}", str(plain.groups), scores]
            row += [*spelled(gain(senses, plain)), f"{plain.backoffs} → {senses.backoffs}"]
            by_matrix = ~np.logical_or(plain.items["backed_off"], senses.items["backed_off"])
            ranks = [np.array(result.items["rank"])[by_matrix] for result in pair]
            rows.append(row if options else [*row, " → ".join(f"{np.mean(1 / r):.3f}" for r in ranks)])
    headings = ["Labels", "Threshold", "Phrases", "Verbs", "MRR", "Gain", "p", "Back-offs"]
    return table(headings if options else [*headings, "MRR of the other phrases"], rows)


def tbsg_by_size(builds: list[Runs]) -> str:
    """TBSG under its paper's protocol, beside addition on the same word vectors."""
    rows = []
    for run in builds:
        manifest = run.bench.corpus.manifest
        sizes = (manifest["tokens"], manifest["phrases"]["adjective-noun"]["occurrences"])
        tbsg = run("ml2010-an", PAPER_TBSG, "", "none")
        additive, noun = (run("ml2010-an", model, "skipgram") for model in ("additive", "head-only"))
        scores = [spell_number(result.score.value) for result in (noun, additive, tbsg)]
        millions = [f"{size / 1e6:.1f}" for size in sizes]
        rows.append([*millions, f"{tbsg.covered}/{tbsg.total}", *scores, *spelled(gain(tbsg, additive))])
    sizes_headings = ["Tokens, millions", "Adjective-noun phrases, millions", "Covered"]
    return table([*sizes_headings, "Noun only", "Addition", "TBSG", "TBSG minus addition", "p"], rows)


def maillard(run: Runs) -> dict[str, str]:
    """The second paper's tables."""
    published = [
        ("TBSG-100", PAPER_TBSG, "5.16", "5.72"),
        ("", "tbsg", "", ""),
        ("ADD-300", "additive", "0.31", "2.63"),
        ("MUL-300", "multiplicative", "-0.56", "2.68"),
        ("REG-300", PAPER_REGRESSION, "0.48", "3.12"),
    ]
    anomaly = [
        [
            name,
            f"`{model}`",
            cosine,
            scored(ours := run("anomaly", model), "cosine_t"),
            density,
            scored(ours, "density_t"),
        ]
        for name, model, cosine, density in published
    ]
    return {
        "men-nouns": beside(
            run,
            "men-nouns",
            [("SKIPGRAM-300", "0.776", "additive", SKIPGRAM_300), ("TBSG-100", "0.769", "tbsg")],
        ),
        "men-adjectives": beside(
            run,
            "men-adjectives",
            [
                ("TBSG-100x100", "0.645", PAPER_TBSG),
                ("", "", "tbsg"),
                ("SKIPGRAM-300", "0.638", "additive", SKIPGRAM_300),
                ("Cosine of matrices", "no correlation", f"{PAPER_TBSG}:similarity=cosine"),
            ],
        ),
        "ml2010-an": beside(
            run,
            "ml2010-an",
            [
                ("TBSG-100", "0.50", PAPER_TBSG, "", "none"),
                ("", "", "tbsg", "", "none"),
                ("", "", "tbsg"),
                ("SKIPGRAM-300, add", "0.48", "additive", SKIPGRAM_300),
                ("SKIPGRAM-300, multiply", "below add", "multiplicative", SKIPGRAM_300),
                ("SKIPGRAM-300, noun only", "0.43", "head-only", SKIPGRAM_300),
                ("TBSG-100, noun only", "0.42", "head-only", "skipgram"),
                ("REG-600", "0.37", PAPER_REGRESSION, "lmi:dim=600"),
            ],
        ),
        "anomaly": table(
            ["Paper's row", "Our row", "Paper's cosine t", "Ours", "Paper's density t", "Ours"], anomaly
        ),
        "anomaly causes": anomaly_causes(run),
    }


def anomaly_causes(run: Runs) -> str:
    """Each index's rank correlation with acceptability, split by what varies."""
    corpus: Corpus = run.bench.corpus
    rows = []
    for model in (PAPER_TBSG, "additive"):
        items = pd.DataFrame(run("anomaly", model).items).query("covered")
        adjective, noun = (items.text.str.split().str[place] for place in (0, 1))
        frequency = adjective.map(lambda lemma: corpus.counts[corpus.lexicon.find(Word(lemma, ADJ))])
        for index in ("cosine", "density"):
            ranks = within = items[["gold", index]].rank()
            for by in (adjective, noun) * 10:
                within = within - within.groupby(by).transform("mean")
            parts = [ranks, ranks.groupby(adjective).mean(), ranks.groupby(noun).mean(), within]
            values = [*(part.corr().iloc[0, 1] for part in parts), frequency.corr(ranks[index], "spearman")]
            rows.append([f"`{model}`", index, *(f"{value:.2f}" for value in values)])
    headings = [
        "All phrases",
        "Adjectives' means",
        "Nouns' means",
        "Both removed",
        "With adjective frequency",
    ]
    return table(["Model", "Index", *headings], rows)


def judged(claim: str, difference: Difference, same: bool = False) -> list[str]:
    """A row of a table of claims. The claim is that the difference is positive or, with `same`, zero."""
    verdict = "holds" if difference.value > 0 and not same else "does not hold"
    if difference.p is None or difference.p >= ALPHA:
        verdict = "cannot tell"
    return [claim, *spelled(difference), verdict]


def kartsaklis_claims(run: Runs) -> str:
    """Each claim under the paper's protocol, as far as our data allows."""
    senses = run(PAPER_SENSES, PAPER_DISAMBIGUATED), run(PAPER_SENSES, PAPER_REGRESSION)
    matrices = [run(PAPER_SENSES + NO_BACK_OFF, model) for model in (PAPER_DISAMBIGUATED, PAPER_REGRESSION)]
    induced, plain = (
        run("ml2010-vo", f"{model}:min_count=100", "", "arguments")
        for model in (PAPER_DISAMBIGUATED, PAPER_REGRESSION)
    )
    rows = [
        judged("Given senses raise MRR", gain(*senses)),
        judged("Given senses raise accuracy", gain(*senses, "accuracy")),
        judged("Given senses raise the cosine", gain(*senses, "cosine")),
        judged("Given senses raise MRR where every sense has a matrix", gain(*matrices)),
        judged("Induced senses help on ML2010", gain(induced, plain)),
        judged("Disambiguated regression beats addition", gain(induced, run("ml2010-vo", "additive"))),
        judged("It is as good as holistic vectors", gain(induced, run("ml2010-vo", "holistic")), same=True),
    ]
    return table(CLAIM_HEADINGS, rows)


def maillard_claims(run: Runs) -> str:
    """Each claim under the paper's protocol, as far as our data allows."""
    tbsg, adjectives = run("ml2010-an", PAPER_TBSG, "", "none"), run("men-adjectives", PAPER_TBSG)
    nouns = gain(run("men-nouns", "tbsg"), run("men-nouns", "additive", SKIPGRAM_300))
    matsim = gain(adjectives, run("men-adjectives", "additive", SKIPGRAM_300))
    matrices = gain(adjectives, run("men-adjectives", f"{PAPER_TBSG}:similarity=cosine"))
    anomaly = run("anomaly", PAPER_TBSG)
    density = anomaly.replicates_of("density_spearman")
    rows = [
        judged("TBSG's nouns match SKIPGRAM-300", nouns, same=True),
        judged("matsim matches SKIPGRAM-300", matsim, same=True),
        judged("matsim beats the cosine of matrices", matrices),
        judged("TBSG beats addition on ML2010", gain(tbsg, run("ml2010-an", "additive", SKIPGRAM_300))),
        judged("TBSG beats its nouns alone", gain(tbsg, run("ml2010-an", "head-only", "skipgram"))),
        judged("TBSG beats regression", gain(tbsg, run("ml2010-an", PAPER_REGRESSION, "lmi:dim=600"))),
        judged("TBSG's cosine index beats addition's", gain(anomaly, run("anomaly", "additive"))),
        judged(
            "TBSG's density rises with acceptability",
            paired_test(anomaly.metrics["density_spearman"].value, density, 0 * density, anomaly.groups),
        ),
    ]
    return table(CLAIM_HEADINGS, rows)


def suite_claims(run: Runs) -> str:
    """Both papers' claims about composition on the `phrases` suite, in their form of each model and ours."""
    (suite,) = (suite for suite in SUITES if suite.name == "phrases")

    def pooled(model: str, vectors: str = "") -> Row:
        (ranking,) = read_board(
            *(run(task, model, vectors) for task in suite.tasks), tasks=[suite.name]
        ).suites
        return ranking.rows[0]

    claims = [
        ("Induced senses help", PAPER_DISAMBIGUATED, PAPER_REGRESSION, ""),
        ("", "disamb-reg", "regression", ""),
        ("Disambiguated regression beats addition", PAPER_DISAMBIGUATED, "additive", ""),
        ("", "disamb-reg", "additive", ""),
        ("TBSG beats addition on its own vectors", PAPER_TBSG, "additive", "skipgram"),
        ("", "tbsg", "additive", "skipgram"),
        ("TBSG beats regression", PAPER_TBSG, PAPER_REGRESSION, ""),
        ("", "tbsg", "regression", ""),
    ]
    rows = []
    for claim, first, second, vectors in claims:
        pair = pooled(first), pooled(second, vectors)
        scores = [row.score.value for row in pair]
        _, *verdict = judged(claim, compare_all(scores, [row.shares for row in pair]).pair(0, 1))
        rows.append([claim, f"`{first}` against `{second}`", ", ".join(map(spell_number, scores)), *verdict])
    return table(["Claim", "Models", "Scores", *CLAIM_HEADINGS[1:]], rows)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    full, *smaller = map(Runs, sys.argv[1:])
    blocks = {
        "kartsaklis claims": kartsaklis_claims(full),
        "maillard claims": maillard_claims(full),
        "suite claims": suite_claims(full),
        "sizes": tbsg_by_size([*smaller, full]),
    }
    fill(ROOT / "docs" / "replication.md", blocks | kartsaklis(full) | maillard(full))
