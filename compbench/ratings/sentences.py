"""Users' tables of sentences: rated pairs, a word in two contexts, and minimal pairs."""

import re
from pathlib import Path
from unicodedata import normalize

import numpy as np

from compbench.errors import CompbenchError
from compbench.item import Item
from compbench.phrase import Expression, Sentence
from compbench.ratings.layout import read_sheet
from compbench.ratings.pairs import PAIRS, rated_items, read_ratings
from compbench.ratings.sheet import Sheet, SheetKind, shown
from compbench.sentence import require_short, unmarked
from compbench.support.numbering import numbered

_IN_CONTEXT = SheetKind(
    {**PAIRS.names, "word": "(?:target )?(?:word|lemma)|target|string"}, PAIRS.least_cells, PAIRS.is_value
)
_SIDE = "(?:sentence |sen |text )?(?:{})(?: sentence| text)?"
_MINIMAL = SheetKind(
    {
        "good": _SIDE.format("good|plausible|acceptable|grammatical|typical|correct"),
        "bad": _SIDE.format("bad|implausible|unacceptable|ungrammatical|atypical|incorrect"),
    },
    2,
)


def read_sentence_pairs(path: Path, flag: str = "", **options: str) -> list[Item]:
    """Rated pairs of sentences, which have a text but no tree yet.

    The options are those of `read_rated_pairs`, less `type`. `flag` is what stands before the path on the
    command line. Raises `CompbenchError` for a faulty file, or for columns that could be read in two ways.
    """
    sheet = read_sheet(path, PAIRS, flag, options)
    ratings = read_ratings(sheet, options)
    return _rated(sheet, [list(map(Sentence, _texts(sheet, side))) for side in ("left", "right")], ratings)


def read_words_in_context(path: Path, flag: str = "", **options: str) -> list[Item]:
    """As `read_sentence_pairs`, but each sentence has a target, and the items of one word are a group.

    Square brackets mark the target, or else the column `word` gives it, spelled as in the sentences.
    """
    sheet = read_sheet(path, _IN_CONTEXT, flag, options)
    if named := sheet.named(_IN_CONTEXT.names["word"]):
        sheet.choose(["word"], named)
    ratings = read_ratings(sheet, options)
    words = _texts(sheet, "word") if "word" in sheet.chosen else [""] * len(sheet.rows)
    sides = [
        [_with_target(sheet, row, text, words[row]) for row, text in enumerate(_texts(sheet, side))]
        for side in ("left", "right")
    ]
    groups: dict[Expression, str] = {}
    for sentence, word in zip(sides[0], words, strict=True):
        assert sentence.target is not None
        groups[sentence] = (word or sentence.text[slice(*sentence.target)]).casefold()
    return [item._replace(group=groups[item.expressions[0]]) for item in _rated(sheet, sides, ratings)]


def read_minimal_pairs(path: Path, flag: str = "", **options: str) -> list[Item]:
    """One item for each distinct pair of sentences, with the better one first.

    Nothing in the sentences says which is better, so the header or the options `good` and `bad` must.
    Raises `CompbenchError` if neither does, or for a faulty file. `encoding` is the other option.
    """
    sheet = read_sheet(path, _MINIMAL, flag, options)
    sheet.choose_by_name("good", "bad")
    if not sheet.chosen:
        raise sheet.ask(["good", "bad"], sheet.free())
    sheet.choose(["good", "bad"], sheet.free())
    sheet.pass_over_empty_rows()
    rows = list(zip(_texts(sheet, "good"), _texts(sheet, "bad"), strict=True))
    pairs, cells = dict.fromkeys(rows), sheet.cells_by(rows)
    sheet.tell(f"{len(pairs):,} pairs", [Sentence(better) for better, _ in pairs])
    return [Item(tuple(map(Sentence, pair)), 1.0, cells=cells.get(pair, ())) for pair in pairs]


def _texts(sheet: Sheet, role: str) -> list[str]:
    texts = sheet.read(role)
    for row, text in enumerate(texts):
        sheet.require_one_line(text, row)
        try:
            require_short(text)
        except CompbenchError as error:
            raise sheet.error(str(error), row) from None
    return [normalize("NFC", " ".join(text.split())) for text in texts]


def _with_target(sheet: Sheet, row: int, marked: str, word: str) -> Sentence:
    text, target = unmarked(marked)
    if target is None:
        found = list(re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", text, re.IGNORECASE)) if word else []
        if len(found) != 1:
            cause = f"holds {shown(word)} {len(found)} times" if word else "has no target"
            raise sheet.error(f"{shown(text)} {cause}; put one word in square brackets", row)
        target = found[0].span()
    return Sentence(text, target=target)


def _rated(sheet: Sheet, sides: list[list[Sentence]], ratings: np.ndarray) -> list[Item]:
    sentences, places = numbered(sides[0] + sides[1])
    items = rated_items(sheet, sentences, places.reshape(2, -1).T, ratings)
    sheet.tell(f"{len(items):,} pairs", sentences)
    return items
