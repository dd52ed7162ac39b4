"""Tables of plain text, which Markdown, LaTeX, HTML and the terminal each set in their own way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from compbench.item import SEPARATOR
from compbench.result import Score
from compbench.scoring.paired import Difference


class Cell(NamedTuple):
    """One entry of a table."""

    text: str
    #: What it sorts by, if not by its text.
    number: float | None = None
    strong: bool = False
    #: The value and its interval in percent of the column's range, for a plot.
    plot: tuple[float, ...] = ()


class Column(NamedTuple):
    """A heading with a cell for each row."""

    heading: str
    cells: list[Cell]
    is_numeric: bool = True


@dataclass(frozen=True)
class Table:
    """Columns, grouped by what may be done with them where the page is narrow."""

    #: The columns that name each row, and are repeated if the table must be split.
    names: list[Column]
    columns: list[Column]
    #: Further scores, which go in tables of their own where the page is too narrow.
    details: list[Column] = field(default_factory=list)
    ranks: list[Column] = field(default_factory=list)
    notes: list[Column] = field(default_factory=list)
    caption: str = ""

    @property
    def all_columns(self) -> list[Column]:
        """The columns from left to right."""
        return self.ranks + self.names + self.columns + self.details + self.notes

    @property
    def rows(self) -> list[tuple[Cell, ...]]:
        """The cells of each row."""
        return list(zip(*(column.cells for column in self.all_columns), strict=True))


def spell_number(value: float | None) -> str:
    """Three decimals, or a dash."""
    return "-" if value is None else f"{value:.3f}".replace("-0.000", "0.000")


def spell_p(value: float | None) -> str:
    """A p-value, with an exponent if it is small."""
    if value == 0:
        return "<1e-300"
    return f"{value:.0e}" if value is not None and abs(value) < 0.001 else spell_number(value)


def spell_interval(low: float | None, high: float | None) -> str:
    """Both ends in brackets, or a dash."""
    return "-" if low is None or high is None else f"[{spell_number(low)}, {spell_number(high)}]"


def spell_estimate(estimate: Score | Difference | None) -> str:
    """A value, followed by its interval if it has one."""
    if estimate is None or estimate.low is None:
        return spell_number(estimate.value if estimate else None)
    return f"{spell_number(estimate.value)} {spell_interval(estimate.low, estimate.high)}"


def shortened(item: str) -> str:
    """An item's text. A long one with many choices shows only what they are matched with."""
    sides = item.split(SEPARATOR)
    return item if len(sides) <= 3 or len(item) <= 120 else f"{sides[0]}{SEPARATOR}{len(sides) - 1} more"


def is_p_value(metric: str) -> bool:
    """Whether the metric's name says that it is one."""
    return metric == "p" or metric.endswith("_p")


def speller(metric: str) -> Callable[[float | None], str]:
    """The function that spells this metric's values."""
    return spell_p if is_p_value(metric) else spell_number


def numbers(
    heading: str, values: Sequence[float | None], spell: Callable[[float | None], str] = spell_number
) -> Column:
    """A column of numbers."""
    return Column(heading, [Cell(spell(value), value) for value in values])


def texts(heading: str, texts: Sequence[str]) -> Column:
    """A column of text."""
    return Column(heading, [Cell(text) for text in texts], is_numeric=False)


def intervals(scores: Sequence[Score]) -> Column:
    """A column of intervals, each with its place in a plot that they share."""
    points = [[x for x in (score.value, score.low, score.high) if x is not None] for score in scores]
    everything = [x for own in points for x in own] or [0.0]
    start = min(everything)
    span = max(everything) - start or 1.0
    plots = [
        tuple(round(100 * (x - start) / span, 1) for x in own) if len(own) == 3 else () for own in points
    ]
    cells = [Cell(spell_interval(s.low, s.high), s.low, plot=p) for s, p in zip(scores, plots, strict=True)]
    return Column("95% interval", cells)
