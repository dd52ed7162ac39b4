"""Differences between each two rows of a task, with the items that make them."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from compbench.errors import CompbenchError
from compbench.leaderboard.rankings import Ranking, Standing
from compbench.leaderboard.rows import Row
from compbench.leaderboard.suites import SuiteRanking, SuiteRow
from compbench.leaderboard.tables import shortened, spell_interval, spell_number, spell_p
from compbench.leaderboard.terminal import table_lines, wrapped
from compbench.result import NOT_PREDICTIONS
from compbench.scoring.paired import ALPHA, Difference

MOST_ROWS = 50
#: With more rows than this, the items of all their pairs would bury the tests.
MOST_ROWS_WITH_ITEMS = 3
_ITEMS_SHOWN = 5


class Disagreement(NamedTuple):
    """One item. `measure` says what the numbers are: ranks among the items, or a column's own values."""

    text: str
    measure: str
    gold: float | None
    first: float
    second: float


class PairTest(NamedTuple):
    """Two rows, the higher first, with their difference and the items on which they differ most."""

    first: Row
    second: Row
    difference: Difference
    p_holm: float | None
    items: list[Disagreement]


class Comparison(NamedTuple):
    """A ranking with the test of each pair of its rows."""

    ranking: Ranking
    pairs: list[PairTest]

    def to_json(self) -> dict[str, Any]:
        """What `compare --json` prints for this table."""
        return {
            "task": self.ranking.task,
            "metric": self.ranking.conditions.headline,
            **{flag: self.ranking.has(flag) for flag in ("development", "model_labelled")},
            **({"tasks": self.ranking.suite.tasks} if isinstance(self.ranking, SuiteRanking) else {}),
            "notes": self.ranking.caveats,
            "rows": [_row_json(standing) for standing in self.ranking.standings],
            "pairs": [_pair_json(pair) for pair in self.pairs],
        }

    def lines(self) -> Iterator[str]:
        """The scores, the differences and the items, for a terminal."""
        ranking = self.ranking
        for text in [f"{ranking.title}: {ranking.conditions.headline}", *ranking.caveats]:
            yield from wrapped(text)
        names = {row: row.name.spell(len(ranking.corpora) > 1) for row in ranking.rows}
        scores = [[names[standing.row], *_row_cells(standing)] for standing in ranking.standings]
        headings = ["Model, space", "Score", "95% interval", "Possible ranks", "Covered", "Notes"]
        tables = [(headings, range(1, 5), scores)]
        if tests := [[names[pair.first], names[pair.second], *_pair_cells(pair)] for pair in self.pairs]:
            headings = ["Higher", "Lower", "Difference", "95% interval", "p", "p (Holm)"]
            tables.append((headings, range(2, 6), tests))
        for first, second, _, _, items in self.pairs:
            if cells := [
                [shortened(item.text), *("-" if x is None else f"{x:g}" for x in item[2:])] for item in items
            ]:
                headings = [f"Differ most ({items[0].measure})", "Gold", names[first], names[second]]
                tables.append((headings, range(1, 2), cells))
        for table in tables:
            yield from ["", *table_lines(*table)]


def compare_rankings(rankings: Sequence[Ranking]) -> list[Comparison]:
    """Test each pair of rows in each ranking. It is an error if no two rows can be compared."""
    comparisons = [Comparison(ranking, _pairs(ranking)) for ranking in rankings]
    if not any(comparison.pairs for comparison in comparisons):
        reasons = (f"{ranking.task} has rows with {ranking.apart}" for ranking in rankings if ranking.apart)
        reason = next(reasons, "no task has a score from two models or spaces")
        raise CompbenchError(f"there is nothing to compare: {reason}")
    return comparisons


def comparison_report(comparisons: Sequence[Comparison]) -> Iterator[str]:
    """The lines that `compare` prints."""
    for comparison in comparisons:
        yield from [*comparison.lines(), ""]
    yield f"* p below {ALPHA} after Holm's correction within the table."
    if not any(pair.items for comparison in comparisons for pair in comparison.pairs):
        yield f"Differing items are shown for up to {MOST_ROWS_WITH_ITEMS} rows whose results hold items."


def _pairs(ranking: Ranking) -> list[PairTest]:
    """The higher score comes first in each."""
    rows = ranking.scored
    if len(rows) > MOST_ROWS:
        raise CompbenchError(f"{ranking.task} has {len(rows)} rows: choose up to {MOST_ROWS} with --model")
    has_items = len(rows) <= MOST_ROWS_WITH_ITEMS and not isinstance(ranking, SuiteRanking)
    pairs = []
    for i, j in combinations(sorted(range(len(rows)), key=lambda i: -(rows[i].score.value or 0.0)), 2):
        difference = ranking.tests.pair(i, j)
        p_holm = None if difference.p is None else float(ranking.p_holm[i, j])
        items = _disagreements(rows[i], rows[j]) if has_items else []
        pairs.append(PairTest(rows[i], rows[j], difference, p_holm, items))
    return pairs


def _disagreements(first: Row, second: Row) -> list[Disagreement]:
    """Models' scales differ, so where items have gold scores their ranks are compared."""
    from scipy.stats import rankdata

    items = first.runs[0].items
    column = next((name for name in items if name not in NOT_PREDICTIONS), None)
    if column is None or not all(
        column in run.items and run.items["text"] == items["text"] for run in first.runs + second.runs
    ):
        return []
    try:
        predictions = [np.array([r.items[column] for r in x.runs], float).mean(0) for x in (first, second)]
        table = np.array([np.array(items["gold"], float), *predictions])
    except (ValueError, TypeError):
        raise CompbenchError(f"the items of a result on {first.runs[0].task} are not all numbers") from None
    covered = np.flatnonzero(np.isfinite(table[1:]).all(0))
    # Where the headline is a mean, the first column need not be what is averaged, and the gold is no score.
    if is_mean := all(run.formula.get("kind") == "mean" for run in first.runs + second.runs):
        column = first.runs[0].headline
        for place, row in enumerate((first, second), 1):
            table[place] = 1 - np.mean([run.losses(own) for run in row.runs if (own := run.statistic())], 0)
    table = table[:, covered]
    is_graded = not is_mean and len(covered) > 0 and np.ptp(table[0]) > 0
    gold, ours, theirs = rankdata(-table, axis=1) if is_graded else table
    measure = f"rank of {len(covered)}" if is_graded else column
    return [
        Disagreement(
            str(items["text"][covered[i]]), measure, gold[i] if is_graded else None, ours[i], theirs[i]
        )
        for i in np.argsort(-abs(ours - theirs), kind="stable")[:_ITEMS_SHOWN]
        if ours[i] != theirs[i]
    ]


def _row_cells(standing: Standing) -> list[str]:
    row = standing.row
    seeds = [] if row.spread is None else [f"SD {spell_number(row.spread)} over {len(row.seeds)} seeds"]
    numbers = [spell_number(row.score.value), spell_interval(row.score.low, row.score.high)]
    return [*numbers, standing.possible_ranks, row.coverage, "; ".join(seeds + row.notes)]


def _pair_cells(pair: PairTest) -> list[str]:
    value, low, high, p = pair.difference
    star = "*" if pair.p_holm is not None and pair.p_holm < ALPHA else ""
    return [spell_number(value), spell_interval(low, high), spell_p(p), star + spell_p(pair.p_holm)]


def _name_json(row: Row) -> dict[str, Any]:
    return dict(zip(("model", "vectors", "corpus"), row.name, strict=True))


def _row_json(standing: Standing) -> dict[str, Any]:
    row = standing.row
    return {
        **_name_json(row),
        **{end: getattr(row.score, end) for end in ("value", "low", "high")},
        **{field: getattr(standing, field) for field in ("rank", "best_rank", "worst_rank")},
        **{field: row.count(field) for field in ("covered", "total")},
        "seeds": [{"seed": seed, "value": value} for seed, value in row.seeds],
        "sd": row.spread,
        "pretrained": row.has("pretrained"),
        "notes": row.notes,
        **({"lacks": row.lacks} if isinstance(row, SuiteRow) else {}),
    }


def _pair_json(pair: PairTest) -> dict[str, Any]:
    return {
        "first": _name_json(pair.first),
        "second": _name_json(pair.second),
        **dict(zip(("difference", "low", "high", "p"), pair.difference, strict=True)),
        "p_holm": pair.p_holm,
        "items": [item._asdict() for item in pair.items],
    }
