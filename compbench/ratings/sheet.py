"""A user's table, and the choice of a column for each role.

A reader describes its `SheetKind`, calls `read_sheet`, gives each role its columns with `Sheet.choose`,
takes their text from `Sheet.read`, and ends with `Sheet.tell`.
"""

import re
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np

from compbench.errors import CompbenchError
from compbench.item import Cells
from compbench.phrase import Expression, Sentence
from compbench.phrase_parsing import PHRASE_TYPES, parse_phrase
from compbench.ratings.cells import SAMPLE, SheetRows
from compbench.support.messages import tell

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "?", "."}
#: A column of one of these roles is already in a result, as its items' text or gold.
_STORED_ROLES = ("left", "right", "phrase", "good", "bad", "score")
_Key = TypeVar("_Key", bound=Hashable)
_TYPE_OF_TAGS = {tags: name for name, tags in PHRASE_TYPES.items()}


def plain_name(cell: str) -> str:
    """`word 1` for `Word_1`, `word1` and `# WORD-1`."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+", cell.casefold()))


def shown(cell: str) -> str:
    """The cell as a message quotes it."""
    return repr(cell if len(cell) <= 60 else cell[:60] + "...")


def counts_up(cells: Sequence[str]) -> bool:
    """Whether these are the whole numbers from 0 or from 1."""
    return any(list(cells) == [str(start + step) for step in range(len(cells))] for start in (0, 1))


def listed(lines: Sequence[int]) -> str:
    """`2 rows (lines 4, 9)`, with at most ten lines named."""
    if not lines:
        return "no rows"
    numbers = ", ".join(map(str, sorted(lines)[:10])) + (", ..." if len(lines) > 10 else "")
    return f"1 row (line {numbers})" if len(lines) == 1 else f"{len(lines):,} rows (lines {numbers})"


@dataclass(frozen=True)
class SheetKind:
    """What one kind of table looks like."""

    #: For each role, a pattern for the plain names of its column. An option of the role's name overrides it.
    names: Mapping[str, str]
    least_cells: int
    #: Recognises a score or class, where a row of data has one.
    is_value: Callable[[str], object] | None = None

    def shape(self, cells: Sequence[str]) -> tuple[bool, ...]:
        """Which of the cells are values."""
        return tuple(bool(self.is_value and self.is_value(cell)) for cell in cells)

    def fits(self, cells: Sequence[str]) -> bool:
        """Whether the cells could be a row of data."""
        enough = sum(map(bool, cells)) >= self.least_cells
        return enough and (self.is_value is None or any(map(self.is_value, cells)))


@dataclass
class Sheet:
    """The rows of data in a user's file. Columns count from 0 here, and from 1 in options and messages."""

    path: Path
    kind: SheetKind
    #: The flag, file and options so far, to which a message adds the option that it asks for.
    command: str
    #: Empty if the file has none.
    header: tuple[str, ...]
    rows: SheetRows
    width: int
    #: The lines of titles, comments and other rows that give no item.
    passed_over: list[int]
    chosen: dict[str, list[int]] = field(default_factory=dict)

    def error(self, cause: str, row: int | None = None) -> CompbenchError:
        """An error that names the file, and the line of `rows[row]`."""
        line = "" if row is None else f", line {self.rows[row].line}"
        if row == 0 and not self.header:
            cause += ". If this line is a title or a header, start it with '# '"
        return CompbenchError(f"{self.path}{line}: {cause}")

    def column(self, index: int, rows: int | None = None) -> list[str]:
        """The column's cells, in all rows or in the first few."""
        return self.rows.column(index, rows).tolist()

    def mostly(self, index: int, test: Callable[[str], object]) -> bool:
        """Whether at least half of what the column holds passes the test."""
        cells = [cell for cell in self.column(index, SAMPLE) if cell.casefold() not in MISSING]
        return 2 * sum(bool(test(cell)) for cell in cells) >= max(1, len(cells))

    def named(self, pattern: str) -> list[int]:
        """The columns with no role yet whose plain name matches."""
        names = enumerate(map(plain_name, self.header))
        return [index for index, name in names if re.fullmatch(pattern, name) and not self._taken(index)]

    def free(self) -> list[int]:
        """The columns with no role yet that hold anything but the rows' numbers."""
        columns = [index for index in range(self.width) if any(self.column(index, SAMPLE))]
        if len(columns) > self.kind.least_cells:
            cells = self.column(columns[0], SAMPLE)
            headed = columns[0] in self.named("|unnamed 0|index|id|no|nr|row") and "".join(cells).isdecimal()
            if headed or (not self.header and len(cells) > 2 and counts_up(cells)):
                del columns[0]
        return [index for index in columns if not self._taken(index)]

    def _taken(self, index: int) -> bool:
        return any(index in columns for columns in self.chosen.values())

    def find(self, role: str, option: str) -> list[int]:
        """The columns that an option names: by header, by number, as a range `4-9`, or joined as in `2+1`."""
        if span := re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", option):
            first, last = int(span[1]), int(span[2] or span[1])
            if 1 <= first <= last <= self.width:
                return list(range(first - 1, last))
        for spell in (str, plain_name):
            found = [index for index, name in enumerate(self.header) if spell(name) == spell(option) != ""]
            if len(found) == 1:
                return found
        if "+" in option:
            return [index for part in option.split("+") for index in self.find(role, part)]
        raise self.error(f"{role}={option} names no single column of {self.describe(range(self.width))}")

    def choose_by_name(self, *roles: str) -> None:
        """Give each role that has no column the one that is named for it, if there is just one."""
        for role in roles:
            if len(found := self.named(self.kind.names[role])) == 1:
                self.chosen.setdefault(role, found)

    def choose(self, roles: Sequence[str], candidates: Sequence[int], each: int = 1) -> None:
        """Deal the candidates, in order, to those roles that have no column. With any other number, ask."""
        roles = [role for role in roles if role not in self.chosen]
        if roles and len(candidates) != len(roles) * each:
            raise self.ask(roles, candidates)
        for place, role in enumerate(roles):
            self.chosen[role] = list(candidates[place * each : (place + 1) * each])

    def ask(self, roles: Sequence[str], candidates: Sequence[int]) -> CompbenchError:
        """An error that lists the candidates, and shows the options that choose among them."""
        wanted = " and ".join(roles)
        if len(candidates) < len(roles):
            return self.error(f"found no column for {wanted} among {self.describe(range(self.width))}")
        example = zip(roles, candidates[-len(roles) :], strict=True)
        options = "".join(f":{role}={index + 1}" for role, index in example)
        question = f"which columns are {wanted}" if roles[1:] else f"which column is the {wanted}"
        return self.error(f"{question}: {self.describe(candidates)}? Say so, as in {self.command}{options}")

    def describe(self, columns: Sequence[int]) -> str:
        """The columns' numbers, each with its name or else its first cell."""
        examples = self.header or self.rows[0].cells + ("",) * self.width
        return ", ".join(f"{index + 1} ({shown(examples[index])})" for index in columns[:20])

    def pass_over(self, rows: Collection[int]) -> None:
        """Take these rows out of `rows`. `tell` counts and lists them."""
        if len(rows) == len(self.rows):
            raise self.error("no row holds all that an item needs")
        self.passed_over += self.rows.lines[list(rows)].tolist()
        self.rows = self.rows.without(rows)

    def pass_over_empty_rows(self) -> None:
        """Pass over rows with nothing in any chosen column, such as those that hold only their number."""
        is_empty = [self.rows.column(index) == "" for columns in self.chosen.values() for index in columns]
        self.pass_over(np.flatnonzero(np.all(is_empty, axis=0)).tolist())

    def read(self, role: str) -> list[str]:
        """Each row's text in the role's columns, none of which may be empty."""
        parts = [self.column(index) for index in self.chosen[role]]
        for index, cells in zip(self.chosen[role], parts, strict=True):
            if "" in cells:
                raise self.error(f"column {self.describe([index])} is empty", cells.index(""))
        return parts[0] if len(parts) == 1 else list(map(" ".join, zip(*parts, strict=True)))

    def cells_by(self, keys: Sequence[_Key]) -> dict[_Key, Cells]:
        """The further cells of each item, given each row's item. A column with no header has its number.

        Raters are left out, and so is any cell on which an item's rows differ.
        """
        left_out = {index for role in ("rater", "raters", "choices") for index in self.chosen.get(role, [])}
        left_out |= {own[0] for role, own in self.chosen.items() if role in _STORED_ROLES and len(own) == 1}
        names = dict(enumerate(self.header))
        columns = []
        for index in sorted(set(range(self.width)) - left_out):
            name = names.get(index, "")
            name = name if name and self.header.count(name) == 1 else str(index + 1)
            cells = self.column(index)
            shared = {cell: (name, cell) for cell in set(cells)}
            columns.append([shared[cell] for cell in cells])
        found: dict[_Key, Cells] = {}
        for key, own in zip(keys, zip(*columns, strict=True), strict=False):
            if (earlier := found.setdefault(key, own)) != own:
                found[key] = tuple(cell for cell in earlier if cell in own)
        return found

    def require_one_line(self, text: str, row: int) -> None:
        """Refuse a cell that a stray quotation mark has joined with others."""
        if "\n" in text or "\t" in text:
            raise self.error(f"{shown(text)} runs over several cells or lines; check the quotes", row)

    def phrase(self, text: str, phrase_type: str, row: int) -> Expression:
        """`parse_phrase`, with errors that name the row's line."""
        self.require_one_line(text, row)
        try:
            return parse_phrase(text, phrase_type, verbatim=True)
        except CompbenchError as error:
            raise self.error(str(error), row) from None

    def tell(self, items: str, phrases: Sequence[Expression]) -> None:
        """Say what was read. `items` is their number and name, as in `6 pairs`."""
        names = dict(enumerate(self.header))
        columns = []
        for role, found in sorted(self.chosen.items(), key=lambda entry: entry[1]):
            spelt = [
                names[index] if names.get(index, "")[:1].isalpha() else str(index + 1) for index in found
            ]
            columns.append(f"{role}={'+'.join(spelt)}")
        tags = {tuple(word.pos for word in phrase.words) for phrase in phrases[:: len(phrases) // SAMPLE + 1]}
        types = {_TYPE_OF_TAGS.get(found, "untyped phrases" if found[1:] else "words") for found in tags}
        if phrases and isinstance(phrases[0], Sentence):
            types = {"sentences"}
        read = f"read {items} ({', '.join(sorted(types))}) from {', '.join(columns)}"
        tell(f"{self.path.name}: {read}; passed over {listed(self.passed_over)}")
