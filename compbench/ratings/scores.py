"""The column of numbers in a table: which one it is, and what its cells say."""

import math
import re

import numpy as np

from compbench.ratings.sheet import MISSING, Sheet, listed, shown
from compbench.support.numbering import numbered

MAX_SCORE = 1e100
NUMBER = re.compile(r"[-+\u2212]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_NOT_SCORE = (
    r".*\b(?:sd|std|stdev|dev|deviation|se|sem|var|variance|error|min|max|id|index|n|num|number|count|rank|rt"
    r"|time|freq|frequency|confidence|conc(?:reteness|q)?|\w*assoc|familiarity|age|year|trial|len|length)\b.*"
)
#: Names that say whose numbers a column holds. `score` and `similarity` do not.
BY_PEOPLE = r".*\b(?:gold|human|ratings?|judge?ments?|simlex)\b.*|(?:mean|average|avg)(?: score| sim\w*)?"
BY_MODEL = r".*\b(?:predictions?|predicted|pred|cosine|cos)\b.*"
SCORE_NAME = rf"(?!{_NOT_SCORE})(?:{BY_PEOPLE}|{BY_MODEL}|.*\b(?:scores?|sim|similarity|relatedness)\b.*)"


def choose_score(sheet: Sheet, whose: str = BY_PEOPLE) -> None:
    """Take the only column that may hold scores, or the only one named as a score if its name is `whose`."""
    free, named = sheet.free(), sheet.named(SCORE_NAME)
    numeric = [index for index in free if sheet.mostly(index, NUMBER.fullmatch)]
    named = [index for index in named if index in numeric or not sheet.mostly(index, bool)]
    likely = sorted({*named, *numeric} - set(sheet.named(_NOT_SCORE)))
    if len(named) == 1 and named[0] in sheet.named(whose):
        likely = named
    elif not sheet.header and len(free) == sheet.kind.least_cells and free[-1] in numeric:
        likely = free[-1:]  # The words may be numerals.
    elif not likely and "score" not in sheet.chosen:
        raise sheet.ask(["score"], numeric)
    sheet.choose(["score"], likely)


def read_scores(sheet: Sheet, columns: list[int], may_be_missing: bool) -> np.ndarray:
    """The numbers in these columns, with a row for each of the sheet's rows and NaN where one is missing.

    A row with no score at all is passed over, or refused unless scores `may_be_missing`.
    """
    scores = np.column_stack([_numbers(sheet, column) for column in columns])
    is_unscored = np.isnan(scores).all(1)
    if (unscored := np.flatnonzero(is_unscored).tolist()) and not may_be_missing:
        rows = listed(sheet.rows.lines[unscored].tolist())
        advice = f"to pass over {rows} with no score, use {sheet.command}:unrated=skip"
        raise sheet.error(f"the score is missing; {advice}", unscored[0])
    sheet.pass_over(unscored)
    return scores[~is_unscored]


def _numbers(sheet: Sheet, column: int) -> np.ndarray:
    """A cell that is neither a number nor missing is an error."""
    cells = sheet.column(column)
    distinct, places = numbered(cells)
    values = dict.fromkeys(distinct, math.nan)
    for cell in values:
        number = float(cell.replace(",", ".").replace("\u2212", "-")) if NUMBER.fullmatch(cell) else math.inf
        if abs(number) <= MAX_SCORE:
            values[cell] = number
        elif cell.casefold() not in MISSING:
            raise sheet.error(f"the score {shown(cell)} is not a usable number", cells.index(cell))
    # 1,234 is a decimal only where other scores show that the comma is the decimal mark.
    commas = [cell for cell in values if "," in cell]
    if commas and len(commas) < sum(map(math.isfinite, values.values())):
        for marked in (commas, [cell for cell in values if "." in cell]):
            if marked and all(map(_THOUSANDS.fullmatch, marked)):
                cause = f"{marked[0]} may be a decimal or thousands; write every score with a decimal point"
                raise sheet.error(cause, cells.index(marked[0]))
    return np.array(list(values.values()))[places]
