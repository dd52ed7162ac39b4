"""Tables of one phrase a row, with a class for a probe to learn, or with a score."""

import re
from pathlib import Path
from statistics import fmean
from unicodedata import normalize

from compbench.item import Cells, Item
from compbench.phrase import Expression
from compbench.ratings import scores
from compbench.ratings.labels import WORD_NAME, choose_phrase
from compbench.ratings.layout import read_sheet
from compbench.ratings.sheet import SheetKind, shown

MAX_CLASSES = 200
_PHRASE_NAMES = {
    "phrase": "phrases?|compound|text|expression|bigram",
    "word": WORD_NAME,
}
_PART = re.compile("(train|training)|(dev|development|val|valid|validation)|(test|testing)", re.IGNORECASE)
_CLASS_NAMES = {"label": "label|class|relation|category|gold", "part": "part|split|set|partition"}
_CLASSES = SheetKind(_PHRASE_NAMES | _CLASS_NAMES, 3, _PART.fullmatch)
_RATED = SheetKind(
    _PHRASE_NAMES | {"score": f"{scores.SCORE_NAME}|compositionality|literality"}, 2, scores.NUMBER.fullmatch
)


def read_classes(
    path: Path, flag: str = "--task tratz:file=", cells: dict[Expression, Cells] | None = None, **options: str
) -> list[list[tuple[Expression, str]]]:
    """The training, development and test phrases, each with its class in lower case.

    The options are the columns `phrase`, `label` and `part`, `type` (noun-noun by default) and `encoding`.
    Messages put `flag` before the path. Raises `CompbenchError` for a faulty or ambiguous file, and for a
    phrase that has two classes or is in two parts.
    `cells`, if given, is filled with each phrase's further cells, for `Item.cells`.
    """
    sheet = read_sheet(path, _CLASSES, flag, options)
    phrase_type = options.get("type") or "noun-noun"
    sheet.choose_by_name("phrase", "label", "part")
    found = [index for index in sheet.free() if sheet.mostly(index, _PART.fullmatch)]
    if not found and "part" not in sheet.chosen:
        raise sheet.error("a probe needs a column that puts each row in a part: train, dev or test")
    sheet.choose(["part"], found)
    # A class looks like any other word, so its place does not tell it from one.
    if "label" not in sheet.chosen and "phrase" not in sheet.chosen:
        raise sheet.ask(["label"], sheet.free())
    sheet.choose(["label"], sheet.free())
    choose_phrase(sheet, phrase_type)
    sheet.pass_over_empty_rows()
    seen: dict[Expression, tuple[str, int]] = {}
    phrases = []
    rows = zip(sheet.read("phrase"), sheet.read("label"), sheet.read("part"), strict=True)
    for row, (text, label, part) in enumerate(rows):
        if (match := _PART.fullmatch(part)) is None:
            raise sheet.error(f"unknown part {shown(part)}; use train, dev or test", row)
        entry = (normalize("NFKC", label).casefold().rstrip("."), match.lastindex or 0)
        phrases.append(sheet.phrase(text, phrase_type, row))
        if seen.setdefault(phrases[-1], entry) != entry:
            raise sheet.error(f"{shown(text)} has another class or part on an earlier line", row)
    parts = [[(phrase, label) for phrase, (label, part) in seen.items() if part == n] for n in (1, 2, 3)]
    if not all(parts):
        raise sheet.error(f"no row is in the part {('train', 'dev', 'test')[parts.index([])]}")
    classes = len({label for label, _ in seen.values()})
    if len({label for _, label in parts[0]}) < 2 or classes > MAX_CLASSES:
        raise sheet.error(f"a probe needs at least 2 classes to train on, and at most {MAX_CLASSES} in all")
    sizes = "{:,} training, {:,} development and {:,} test".format(*map(len, parts))
    sheet.tell(f"{sizes} phrases in {classes} classes", list(seen))
    if cells is not None:
        cells.update(sheet.cells_by(phrases))
    return parts


def read_rated_phrases(path: Path, flag: str = "--task reddy2011:file=", **options: str) -> list[Item]:
    """One item for each distinct phrase of two words, with the mean of its scores as gold.

    The options are the columns `phrase` and `score`, `type` (noun-noun by default), `unrated` and `encoding`.
    Messages put `flag` before the path. Raises `CompbenchError` for a faulty or ambiguous file.
    """
    sheet = read_sheet(path, _RATED, flag, options)
    phrase_type = options.get("type") or "noun-noun"
    scores.choose_score(sheet)
    column, *further = sheet.chosen["score"]
    if further:
        raise sheet.error("give one column as score")
    choose_phrase(sheet, phrase_type)
    sheet.pass_over_empty_rows()
    given = scores.read_scores(sheet, [column], options.get("unrated") == "skip")[:, 0].tolist()
    ratings: dict[Expression, list[float]] = {}
    phrases = []
    for row, (text, score) in enumerate(zip(sheet.read("phrase"), given, strict=True)):
        if len((phrase := sheet.phrase(text, phrase_type, row)).words) != 2:
            raise sheet.error(f"{shown(text)} is not a phrase of two words", row)
        phrases.append(phrase)
        ratings.setdefault(phrase, []).append(score)
    sheet.tell(f"{len(ratings):,} phrases", list(ratings))
    cells = sheet.cells_by(phrases)
    return [Item((phrase,), fmean(values), cells=cells.get(phrase, ())) for phrase, values in ratings.items()]
