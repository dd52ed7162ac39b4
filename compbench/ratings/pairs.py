"""Pairs of words or phrases, each with a score."""

import math
import re
from collections.abc import Mapping, Sequence
from itertools import repeat
from pathlib import Path

import numpy as np

from compbench.item import Item
from compbench.phrase import Expression
from compbench.phrase_parsing import PHRASE_TYPES
from compbench.ratings import scores
from compbench.ratings.cells import SAMPLE
from compbench.ratings.layout import read_sheet
from compbench.ratings.sheet import Sheet, SheetKind, plain_name
from compbench.support.memory import seldom_collecting
from compbench.support.numbering import numbered

_THING = "(?:word|w|phrase|p|term|item|sentence|sent|s|text|lemma|expression|concept)"
_NAMES = {
    "left": f"{_THING} (?:1|a|one)|(?:left|first)(?: {_THING})?",
    "right": f"{_THING} (?:2|b|two)|(?:right|second)(?: {_THING})?",
    "score": f"{scores.SCORE_NAME}|value|label",
    "rater": "(?:rater|participant|annotator|judge|worker|user|respondent)(?: ?id)?|subject ?id",
    "raters": r"(?:rater|participant|annotator|judge) \d+",
}
PAIRS = SheetKind(_NAMES, 3, scores.NUMBER.fullmatch)
#: A tag such as `n` or `a-n`, or a code in capitals such as `SYNONYMS`.
_CODE = re.compile(r"(?i:(?:[nvajr]|noun|verb|adj|adv)(?:-|$))+|[A-Z/_-]*")
_TYPES = {plain_name(name): name for name in PHRASE_TYPES}


def read_rated_pairs(path: Path, *, predictions: bool = False, **options: str) -> list[Item]:
    """One item for each row of a table or, where it has raters, for each pair, with their mean as gold.

    The options are those of `--task FILE`: the columns `left`, `right`, `score`, `rater` and `raters`, and
    `type`, `encoding` and `unrated`. With `predictions`, the scores are a model's, and may be missing.
    Raises `CompbenchError` for a faulty file, or one with two readings that the options do not settle.
    """
    with seldom_collecting():
        sheet = read_sheet(path, PAIRS, "--model predictions:file=" if predictions else "--task ", options)
        ratings = read_ratings(sheet, options, predictions)
        phrases, pairs = _read_pairs(sheet, options.get("type", ""))
        items = rated_items(sheet, phrases, pairs, ratings)
    sheet.tell(f"{len(items):,} pairs", phrases)
    return items


def read_ratings(sheet: Sheet, options: Mapping[str, str], predictions: bool = False) -> np.ndarray:
    """Choose the columns of a table of pairs, pass over the rows that give no item, and read the scores."""
    _choose_columns(sheet, options.get("type", ""), scores.BY_MODEL if predictions else scores.BY_PEOPLE)
    sheet.pass_over_empty_rows()
    columns = sheet.chosen.get("raters") or sheet.chosen["score"]
    return scores.read_scores(sheet, columns, predictions or options.get("unrated") == "skip")


def _choose_columns(sheet: Sheet, phrase_type: str, whose: str) -> None:
    """Give each role of a rated pair its columns, or ask for them."""
    chosen = sheet.chosen
    if chosen.get("score", [])[1:] or ("raters" in chosen and chosen.keys() & {"score", "rater"}):
        raise sheet.error("give one column as score, or several as raters in place of score and rater")
    for index in sheet.free():
        if sheet.mostly(index, lambda cell: plain_name(cell) in _TYPES):
            chosen.setdefault("types", [index])
    if not sheet.named(f"{_THING} 3"):
        sheet.choose_by_name("left", "right")
    if "raters" not in chosen:
        sheet.choose_by_name("rater")
        scores.choose_score(sheet, whose)
    sides = len({"left", "right"} - chosen.keys())
    words = 1 if sheet.header else len(PHRASE_TYPES.get(phrase_type, "1"))
    free = sheet.free()
    text = [index for index in free if not sheet.mostly(index, scores.NUMBER.fullmatch)]
    uncoded = [index for index in text if not all(map(_CODE.fullmatch, sheet.column(index, SAMPLE)))]
    found = next((found for found in (free, text, uncoded) if len(found) in (sides, sides * words)), text)
    sheet.choose(["left", "right"], found, words if len(found) == sides * words else 1)


def _read_pairs(sheet: Sheet, phrase_type: str) -> tuple[list[Expression], np.ndarray]:
    """The distinct phrases, each parsed once, and for each row the places among them of its two."""
    texts, rows = sheet.read("left") + sheet.read("right"), len(sheet.rows)
    types = [phrase_type] * rows
    if "types" in sheet.chosen and not phrase_type:
        cells = sheet.column(*sheet.chosen["types"])
        names = {cell: _TYPES.get(plain_name(cell), cell) for cell in set(cells)}
        types = [names[cell] for cell in cells]
    _, places = numbered(zip(texts, types * 2, strict=True) if "types" in sheet.chosen else texts)
    # Each text's first use is where the highest place so far goes up.
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(places), prepend=-1)).tolist()
    phrases, same = numbered(sheet.phrase(texts[use], types[use % rows], use % rows) for use in firsts)
    return phrases, same[places].reshape(2, rows).T


def rated_items(
    sheet: Sheet, phrases: Sequence[Expression], pairs: np.ndarray, ratings: np.ndarray
) -> list[Item]:
    """The items of the sheet's rows, given the places of each row's two phrases, and its scores."""
    raters = sheet.read("rater") if "rater" in sheet.chosen else []
    sides = list(zip(*np.fromiter(phrases, object, len(phrases))[pairs.T].tolist(), strict=True))
    keys = pairs[:, 0] * len(phrases) + pairs[:, 1]
    # A repeat is not a rater. Only a table that repeats every pair is one of unnamed raters.
    if ratings.shape[1] == 1 and len(set(raters)) < 2 and 1 in np.unique_counts(keys).counts:
        cells = sheet.cells_by(range(len(sides))).values() or repeat(())
        fields = zip(sides, ratings[:, 0].tolist(), repeat(()), repeat(()), repeat(""), repeat(""), cells)
        return list(map(tuple.__new__, repeat(Item), fields))  # Item(...) takes three times as long.
    rows_of: dict[int, list[int]] = {}
    for row, key in enumerate(keys.tolist()):
        rows_of.setdefault(key, []).append(row)
    items, cells_of, by_row = [], sheet.cells_by(keys.tolist()), ratings.tolist()
    for key, rows in rows_of.items():
        own = tuple([score for row in rows for score in by_row[row] if not math.isnan(score)])
        who = tuple([raters[row] for row in rows]) if raters else ()
        gold = math.fsum(own) / len(own)
        items.append(Item(sides[rows[0]], gold, own, who, cells=cells_of.get(key, ())))
    return items
