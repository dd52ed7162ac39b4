"""From rows to a sheet: which lines are titles, comments, the header and the data."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from compbench.errors import CompbenchError
from compbench.phrase_parsing import parse_phrase
from compbench.ratings.cells import SAMPLE, SPACES, SheetRow, find_separator, read_lines, split_rows
from compbench.ratings.sheet import MISSING, Sheet, SheetKind, counts_up, plain_name

MAX_COLUMNS = 1000


def read_sheet(path: Path, kind: SheetKind, flag: str, options: Mapping[str, str]) -> Sheet:
    """The file's rows of data, with the columns that `options` name already chosen.

    `flag` is what stands before the path on the command line, such as `--task anomaly:file=`.
    `options` are the user's: one for any role of `kind`, `type`, `encoding`, and the reader's own.
    """
    options = {name: value.strip() for name, value in options.items() if value}
    parse_phrase("word", options.get("type", ""))  # Refuses an unknown type before any reading.
    command = f"{flag}{path}" + "".join(f":{name}={value}" for name, value in options.items())
    lines = read_lines(path, options.get("encoding", ""), command)
    separator = find_separator(lines, kind.fits)
    rows, spaced = split_rows(lines, separator), separator in SPACES
    sample = list(islice((row for row in rows if not row.hashed), SAMPLE)) or rows[:SAMPLE]
    sample = [row for row in sample if kind.fits(row.cells)] or sample
    if not sample:
        raise CompbenchError(f"{path}: the file holds no rows of data")
    if max(len(row.cells) for row in rows[:SAMPLE] + sample) > MAX_COLUMNS:
        raise CompbenchError(f"{path}: a table holds at most {MAX_COLUMNS:,} columns")
    # Titles are at the top, so ties go to the shape seen last.
    shape = Counter(kind.shape(row.cells) for row in reversed(sample)).most_common(1)[0][0]
    typical = [row for row in sample if kind.shape(row.cells) == shape]

    columns = {role: option for role, option in options.items() if role in kind.names}
    given = {plain_name(name) for option in columns.values() for name in option.split("+")}
    position, header = _find_header(
        rows, kind, typical, spaced, {name for name in given if name[:1].isalpha()}
    )
    width = len(header) or len(shape)
    left_out = set(range(position + 1))
    if header:  # Files joined end to end repeat it.
        repeated = rows[position].cells
        alike = np.flatnonzero(rows.column(len(repeated) - 1) == repeated[-1]).tolist()
        left_out.update(index for index in alike if rows[index].cells == repeated)
    left_out.update(
        n for n in np.flatnonzero(rows.hashed).tolist() if _is_comment(rows[n], kind, width, spaced)
    )
    for index, row in enumerate([] if header else rows[:SAMPLE]):
        if index not in left_out and not _is_title(row, kind, typical):
            break
        left_out.add(index)
    if len(left_out) == len(rows):
        raise CompbenchError(f"{path}: the file holds no rows of data")
    sheet = Sheet(path, kind, command, header, rows, width, [])
    sheet.pass_over(left_out)
    if header:
        sheet.passed_over.remove(rows[position].line)
    _check_widths(sheet, spaced)
    sheet.chosen = {role: sheet.find(role, option) for role, option in columns.items()}
    if len(set(map(tuple, sheet.chosen.values()))) < len(columns):
        raise sheet.error("two options name the same column")
    return sheet


def _find_header(
    rows: Sequence[SheetRow], kind: SheetKind, typical: Sequence[SheetRow], spaced: bool, given: set[str]
) -> tuple[int, tuple[str, ...]]:
    """The position and names of the row above the data that reads most like a header, or -1."""
    shape = kind.shape(typical[0].cells)
    best: tuple[tuple[bool, int], int, tuple[str, ...]] = ((False, 0), -1, ())
    for position, row in enumerate(rows[:SAMPLE]):
        cells = row.cells
        if row.hashed:
            cells = (
                cells[1:] if cells[0] == "#" and cells[len(shape) :] else (cells[0].lstrip("# "), *cells[1:])
            )
        if spaced and len(cells) > len(shape):
            cells = tuple(re.sub(r"\t(?=[12]\b)", " ", "\t".join(cells)).split("\t"))  # Word 1 Word 2
        if len(cells) == len(shape) - 1 and counts_up([row.cells[0] for row in typical]):
            cells = ("", *cells)  # R gives its row numbers no heading.
        known = _count_names(cells, kind, shape, given)
        if known and (len(cells) == len(shape) or not (spaced or row.hashed)):
            best = max(best, ((not row.hashed, known), position, cells))
        elif not row.hashed and kind.shape(cells) == shape and not _is_prose(row, typical):
            break
    return best[1:]


def _count_names(cells: Sequence[str], kind: SheetKind, shape: tuple[bool, ...], given: set[str]) -> int:
    """How many cells are column names, or 0 if the row may as well be data, sound or faulty."""
    names = [plain_name(cell) for cell in cells if cell]
    known = [name for name in names if name in given or re.fullmatch("|".join(kind.names.values()), name)]
    if len(names) < kind.least_cells:
        return 0
    if names == list(map(str, range(len(names)))):  # pandas numbers the columns that have no names.
        return 1
    over_values = [cell for cell, is_value in zip(cells, shape, strict=False) if is_value]
    if known == names or (known[2:] and all(plain_name(cell) in known for cell in over_values if cell)):
        return len(known)
    over_values = [cell for cell in over_values if cell[:1].isalpha() and not kind.fits([cell] * len(cells))]
    if kind.is_value and all(cell.casefold() in MISSING for cell in over_values):
        return 0
    twins = sum(name.endswith(" 1") and name[:-1] + "2" in names for name in names)
    is_certain = twins or known[1:] or set(known) & {*given, *map(plain_name, over_values)}
    return len(known) + twins if is_certain else 0


def _is_comment(row: SheetRow, kind: SheetKind, width: int, spaced: bool) -> bool:
    """`#` and `#tag` are words where they fill the first cell of a whole row."""
    if len(row.cells[0].split()) > 1:
        return True
    return not (len(row.cells) == width and kind.fits(row.cells)) if spaced else len(row.cells) < 2


def _is_prose(row: SheetRow, typical: Sequence[SheetRow]) -> bool:
    """It shares no cell with the data below, and it alone starts with a capital."""
    below = [other.cells for other in typical if other.line > row.line]
    capitals = any(cells[0][:1].isupper() for cells in below[3:] or below[-1:])
    return bool(below) and row.cells[0][:1].isupper() and not capitals and not _shares_cells(row, below)


def _shares_cells(row: SheetRow, others: Sequence[Sequence[str]]) -> bool:
    seen = {cell.casefold() for cells in others for cell in cells} | MISSING
    return any(cell.casefold() in seen for cell in row.cells if cell)


def _is_title(row: SheetRow, kind: SheetKind, typical: Sequence[SheetRow]) -> bool:
    """With no header to mark the start, only a line that cannot be faulty data is a title."""
    if _shares_cells(row, [other.cells for other in typical]):
        return False
    cells = [cell for cell in row.cells if cell]
    words = re.split(r"[\s;|,]+", " ".join(cells))
    is_alone = len(cells) == 1 and not kind.fits(words)
    is_long = len(words) > 1 + max(len(" ".join(other.cells).split()) for other in typical)
    return is_alone or (not any(kind.shape(cells[-1:])) and (is_long or _is_prose(row, typical)))


def _check_widths(sheet: Sheet, spaced: bool) -> None:
    """A cell too many, or a gap that spaces cannot show, would move values into the wrong column."""
    if spaced and not sheet.header and sheet.rows[0].hashed and sheet.rows[0].cells[0] == "#":
        raise sheet.error('this may be a comment or data; remove it, or write "#" in quotes', 0)
    widths = sheet.rows.widths
    for index in np.flatnonzero(widths != sheet.width if spaced else widths > sheet.width).tolist():
        cells = sheet.rows[index].cells
        extra = cells[sheet.width :]
        is_note = not spaced and sheet.kind.is_value and not any(cell[:1].isdigit() for cell in extra)
        if not is_note or any(sheet.kind.shape(extra)):
            advice = "separate the columns with tabs" if spaced else "put a cell with a separator in quotes"
            raise sheet.error(f"{len(cells)} cells, where the table has {sheet.width}; {advice}", index)
