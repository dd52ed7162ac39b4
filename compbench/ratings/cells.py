"""From a file to rows of cells: its encoding, separator and quotes."""

import csv
import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import webencodings

from compbench.bags import offsets_of
from compbench.errors import CompbenchError
from compbench.support.files import open_input

MAX_BYTES = 200_000_000
MAX_LINES = 5_000_000
MAX_LINE_LENGTH = 20_000
MAX_LINES_IN_CELL = 20
#: The layout is judged on this many rows.
SAMPLE = 500
#: Columns lined up with two or more spaces, whose cells may hold single ones.
ALIGNED = "  "
SPACES = (ALIGNED, " ")
_SEPARATORS = ("\t", ";", ",", "|", *SPACES)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GAP = re.compile(r"\s{2,}|\t")
_DECIMAL_COMMA = re.compile(r"(?<![^\s;|])[-+]?\d+,\d+(?![^\s;|])")
_RULE = re.compile(r"[-=:+|\s]*")


class SheetRow(NamedTuple):
    """One row of a user's table, with the number of its first line."""

    line: int
    cells: tuple[str, ...]
    #: The line starts with an unquoted `#`: a comment, unless the table shows it to be a word.
    hashed: bool = False


@dataclass(frozen=True)
class SheetRows(Sequence[SheetRow]):
    """Many rows in a few arrays, so that a million need no loop that visits each.

    Row `i` has the `widths[i]` strings of `cells` from `starts[i]` on.
    """

    cells: np.ndarray
    starts: np.ndarray
    widths: np.ndarray
    lines: np.ndarray
    hashed: np.ndarray

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, row: Any) -> Any:
        if isinstance(row, slice):
            return [self[each] for each in range(len(self))[row]]
        cells = tuple(self.cells[self.starts[row] : self.starts[row] + self.widths[row]])
        return SheetRow(int(self.lines[row]), cells, bool(self.hashed[row]))

    def column(self, index: int, rows: int | None = None) -> np.ndarray:
        """The column's cells in all rows, or in the first few. They are empty where a row is too short."""
        cells = self.cells.take(self.starts[:rows] + index, mode="clip")
        cells[self.widths[:rows] <= index] = ""
        return cells

    def without(self, rows: Collection[int]) -> "SheetRows":
        """The same, less the rows at these places."""
        fields = (self.starts, self.widths, self.lines, self.hashed)
        return SheetRows(self.cells, *(np.delete(field, list(rows)) for field in fields))


def read_lines(path: Path, encoding: str = "", command: str = "") -> list[str]:
    """The file's lines, in the encoding that its byte-order mark names, or else `encoding`, or else UTF-8.

    `command` is where the user would add an `encoding` option, if there is such a place.
    """
    with open_input(path) as file:
        data = file.read(MAX_BYTES + 1)
    if data.startswith(_WORKBOOKS):
        raise CompbenchError(f"{path}: this is an Excel workbook or a zip archive; save the table as CSV")
    if len(data) > MAX_BYTES or max(data.count(b"\n"), data.count(b"\r")) > MAX_LINES:
        raise CompbenchError(f"{path}: a table holds at most {MAX_BYTES:,} bytes and {MAX_LINES:,} lines")
    advice = "save it as UTF-8"
    if command and not encoding:
        advice += f", or name its encoding, as in {command}:encoding=windows-1252 (or windows-1251, utf-16le)"
    try:
        text, _ = webencodings.decode(data, encoding or "utf-8", errors="strict")
    except LookupError:
        raise CompbenchError(f"{path}: unknown encoding {encoding!r}; use a name like windows-1252") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise CompbenchError(f"{path}, line {line}: this is not {encoding or 'UTF-8'}; {advice}") from None
    if "\0" in text:
        raise CompbenchError(f"{path}: this is not a text table in {encoding or 'UTF-8'}; {advice}")
    if "\r" in text:
        text = re.sub("\r\r?\n|\r", "\n", text)
    lines = text.replace("\ufeff", "").split("\n")
    if len(longest := max(lines, key=len)) > MAX_LINE_LENGTH:
        line = lines.index(longest) + 1
        raise CompbenchError(f"{path}, line {line}: a line holds at most {MAX_LINE_LENGTH:,} characters")
    return lines


def find_separator(lines: Sequence[str], fits: Callable[[Sequence[str]], bool]) -> str:
    """The first separator that makes data of at least half as many lines as any other does."""
    sample = [line for line in lines[: 4 * SAMPLE] if line.strip() and not line.startswith("# ")][:SAMPLE]
    counts = {}
    for separator in _SEPARATORS:
        usable = [line for line in sample if separator != "," or "," in _DECIMAL_COMMA.sub("", line)]
        counts[separator] = sum(fits(row.cells) for row in split_rows(usable, separator))
    if not any(counts.values()):  # No data, but the right separator gives the more useful message.
        counts = {separator: sum(separator in line for line in sample) for separator in _SEPARATORS}
    return next(separator for separator, count in counts.items() if 2 * count >= max(counts.values()))


def split_rows(lines: Sequence[str], separator: str) -> SheetRows:
    """The rows that hold anything, without their trailing empty cells."""
    if separator == ALIGNED:
        lines, separator = _tabbed(lines), "\t"
    elif separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    rows = _trimmed(_line_by_line(lines, separator))
    # Rows of different lengths that all hold the same number of things were lined up with tabs.
    sample = [row.cells for row in rows[:SAMPLE] if separator == "\t" and not row.hashed and row.cells[1:]]
    if len({len(own) - own.count("") for own in sample}) == 1 < len(set(map(len, sample))):
        before = offsets_of(is_filled := rows.cells != "")
        starts, stops = before[rows.starts], before[rows.starts + rows.widths]
        return replace(rows, cells=rows.cells[is_filled], starts=starts, widths=stops - starts)
    return rows


def _line_by_line(lines: Sequence[str], separator: str) -> SheetRows:
    """A row for each line. A rule, or a line that goes on with a quoted cell, has no cells."""
    stripped = cache(str.strip)  # Equal cells share one string, which halves a large table.
    blocks = [separator.join(lines[start : start + SAMPLE]) for start in range(0, len(lines), SAMPLE)]
    cells = list(map(stripped, chain.from_iterable(block.split(separator) for block in blocks)))
    widths = np.fromiter(map(str.count, lines, repeat(separator)), int, len(lines)) + 1
    starts, hashed, done = widths.cumsum() - widths, np.zeros(len(lines), bool), 0
    # That is right for most lines. Those with quotes, or that may be comments or rules, are read again.
    odd = [index for index, line in enumerate(lines) if _is_odd(line)] if any(map(_is_odd, blocks)) else []
    for index in odd:
        hashed[index] = lines[index].lstrip().startswith("#")
        if index >= done and '"' in lines[index]:
            most = 1 if hashed[index] else MAX_LINES_IN_CELL
            own, taken = _unquote(lines[index : index + most], separator)
            done, starts[index] = index + taken, len(cells)
            widths[index], widths[index + 1 : done] = len(own), 0
            cells += map(stripped, own)
        elif _RULE.fullmatch(lines[index]):
            widths[index] = 0
    numbers = np.arange(1, len(lines) + 1)
    return SheetRows(np.fromiter(cells, object, len(cells)), starts, widths, numbers, hashed)


def _is_odd(text: str) -> bool:
    return '"' in text or "#" in text or "---" in text


def _trimmed(rows: SheetRows) -> SheetRows:
    """The rows that hold anything, each up to its last cell that does."""
    widths, unsure = rows.widths.copy(), np.flatnonzero(rows.widths)
    while len(unsure := unsure[rows.cells[rows.starts[unsure] + widths[unsure] - 1] == ""]):
        widths[unsure] -= 1
        unsure = unsure[widths[unsure] > 0]
    return replace(rows, widths=widths).without(np.flatnonzero(widths == 0).tolist())


def _tabbed(lines: Sequence[str]) -> list[str]:
    """Tabs for the gaps. Where cells are single words, the longest may be followed by just one space."""
    tabbed = [_GAP.sub("\t", line.strip()) for line in lines]
    sample = [line for line in tabbed[:SAMPLE] if "\t" in line]
    width = max((line.count("\t") + 1 for line in sample if " " not in line), default=0)
    if 2 * sum(len(line.split()) == width for line in sample) <= len(sample):
        return tabbed
    return ["\t".join(words) if len(words := line.split()) == width else line for line in tabbed]


def _unquote(lines: Sequence[str], separator: str) -> tuple[list[str], int]:
    """The cells of the row that starts at the first line, and the lines it takes. A lone `"` is a word."""
    lone = lines[0][lines[0].index('"') :].partition(separator)[0].strip() == '"'
    if not (lone and separator == "\t"):
        source = (line + "\n" for line in (lines[:1] if lone else lines))
        reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
        with suppress(csv.Error):
            cells = next(reader)
            # Between tabs, a quotation that opens in one sentence may close in another.
            if not (separator == "\t" and "\t" in "".join(cells)):
                return cells, reader.line_num
    plain = [cell.strip() for cell in lines[0].split(separator)]
    return [cell[1:-1] if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell for cell in plain], 1
