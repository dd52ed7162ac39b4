"""What `errors` prints: text for a terminal, or JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from compbench.errors import CompbenchError
from compbench.leaderboard.error_analysis import ErrorAnalysis, SliceScore
from compbench.leaderboard.slices import columns_of, find_column
from compbench.leaderboard.tables import shortened, spell_estimate, spell_number, spell_p
from compbench.leaderboard.terminal import table_lines, wrapped
from compbench.scoring.bootstrap import FEWEST_GROUPS
from compbench.scoring.paired import ALPHA, Difference, compare_all

_MEANINGS = {
    "frequency": "the corpus's count of the item's rarest word",
    "functor": "the verb, adjective or modifier of the item's first phrase",
    "backoff": "what Mine did with the item",
}


def wanted_columns(analyses: Sequence[ErrorAnalysis], flags: Sequence[str]) -> list[str]:
    """The names in the `--by` flags, which commas may join. One that fits no task is refused."""

    def is_known(by: str) -> bool:
        return any(find_column(by, analysis.model.runs) for analysis in analyses)

    wanted = [by for flag in flags for by in ([flag] if is_known(flag) else flag.split(","))]
    for by in wanted:
        if not is_known(by):
            known = dict.fromkeys(name for analysis in analyses for name in columns_of(analysis.model.runs))
            raise CompbenchError(f"these results have no column {by!r}; --by takes {', '.join(known)}")
    return wanted


def as_json(analysis: ErrorAnalysis, wanted: Sequence[str], top: int) -> dict[str, Any]:
    """One task's part of `errors --json`."""
    rows = {"model": analysis.model, "against": analysis.against}
    columns = filter(None, (find_column(by, analysis.model.runs) for by in wanted))
    return {
        "task": analysis.ranking.task,
        "metric": analysis.ranking.conditions.headline,
        "notes": analysis.ranking.caveats,
        **{
            side: dict(zip(("model", "vectors", "corpus"), row.name, strict=True), **asdict(row.score))
            for side, row in rows.items()
        },
        "difference": difference._asdict() if (difference := _overall(analysis)) else None,
        "loss": analysis.loss_meaning,
        "counts": analysis.counts,
        "items": analysis.worst_items(top),
        "by": {column: list(map(_slice_json, analysis.breakdown(column))) for column in columns},
    }


def _slice_json(score: SliceScore) -> dict[str, Any]:
    scores = {"model": asdict(score.model), "against": asdict(score.against)}
    return score._asdict() | scores | {"difference": score.difference and score.difference._asdict()}


def _overall(analysis: ErrorAnalysis) -> Difference | None:
    first, second = analysis.model, analysis.against
    if first.score.value is None or second.score.value is None:
        return None
    return compare_all([first.score.value, second.score.value], [first.shares, second.shares]).pair(0, 1)


def as_lines(analysis: ErrorAnalysis, wanted: Sequence[str], top: int) -> Iterator[str]:
    """One task's part of the text."""
    ranking = analysis.ranking
    heading = [f"{ranking.title}: {ranking.conditions.headline}", *ranking.caveats]
    for side, row in (("Mine", analysis.model), ("Baseline", analysis.against)):
        notes = "".join(f"; {note}" for note in row.notes)
        name = row.name.spell(len(ranking.corpora) > 1)
        heading.append(f"{side}: {name}: {spell_estimate(row.score)}{notes}")
    if difference := _overall(analysis):
        heading.append(f"Mine minus baseline: {spell_estimate(difference)}, p = {spell_p(difference.p)}")
    for text in heading:
        yield from wrapped(text)
    for by in wanted:
        column = find_column(by, analysis.model.runs)
        yield from ["", *(_breakdown(analysis, column) if column else wrapped(f"It has no column {by}."))]
    if top:
        yield from ["", *_items(analysis, top)]


def _breakdown(analysis: ErrorAnalysis, column: str) -> Iterator[str]:
    scores = analysis.breakdown(column)
    yield from wrapped(f"By {column}" + (f" ({_MEANINGS[column]}):" if column in _MEANINGS else ":"))
    cells = [[s.name, str(s.items), *map(spell_estimate, (s.model, s.against, s.difference))] for s in scores]
    for row, score in zip(cells, scores, strict=True):
        row[-1] += "*" if score.p_holm is not None and score.p_holm < ALPHA else " "
    yield from table_lines(["", "Items", "Mine", "Baseline", "Difference "], range(1, 5), cells)
    notes = [f"95% intervals. * p below {ALPHA} after Holm's correction over these slices."]
    if column == "gold" and analysis.model.runs[0].formula.get("kind") in ("spearman", "pearson"):
        notes.append("A correlation within a narrow band tends to be lower than over all items.")
    if any(score.groups < FEWEST_GROUPS for score in scores):
        notes.append(f"A slice needs {FEWEST_GROUPS} independent items or groups for an interval.")
    yield from wrapped(" ".join(notes))
    if undefined := [score for score in scores if not score.difference and score.model_loss is not None]:
        yield from wrapped("The score is undefined where predictions or gold do not vary. Mean losses there:")
        cells = [[s.name, spell_number(s.model_loss), spell_number(s.against_loss)] for s in undefined]
        yield from table_lines(["", "Mine", "Baseline"], range(1, 3), cells)


def _items(analysis: ErrorAnalysis, top: int) -> Iterator[str]:
    counts = "Mine does worse on {worse:,} items, as well on {same:,}, and better on {better:,}."
    yield from wrapped(f"{counts.format(**analysis.counts)} An item's loss is {analysis.loss_meaning}.")
    # Where the metric is a mean, the gold is a constant or the number of an answer.
    has_gold = analysis.model.runs[0].formula.get("kind") != "mean"
    cells = [
        [shortened(item["text"]), *([f"{item['gold']:.3g}"] if has_gold else [])]
        + [_spell_loss(item[side]) for side in ("model", "against")]
        for item in analysis.worst_items(top)
    ]
    if cells:
        headings = ["Mine loses most on", *(["Gold"] if has_gold else []), "My loss", "Baseline's"]
        yield from table_lines(headings, range(1, 4), cells)


def _spell_loss(side: dict[str, Any]) -> str:
    mark = "uncovered " if not side["covered"] else "backed off " if side["backed_off"] else ""
    return mark + spell_number(side["loss"])
