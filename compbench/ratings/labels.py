"""Phrases with a class: the sense of their verb, or whether they are acceptable."""

import re
from pathlib import Path

from compbench.item import Cells, Item
from compbench.phrase import NOUN, VERB, Expression, Phrase, Relation, Word
from compbench.phrase_parsing import PHRASE_TYPES
from compbench.ratings.layout import read_sheet
from compbench.ratings.sheet import Sheet, SheetKind, plain_name, shown

MAX_SENSE_ROWS = 50_000
_SENSE_NAMES = {
    "verb": "verbs?|v|verb lemma|predicate",
    "object": "(?:direct )?objects?|o|d?obj|nouns?|object lemma|argument",
    "sense": "(?:verb |gold )?(?:senses?|meaning|class|cluster|label)(?: id| label| name| number)?|s|gold",
}
_GOOD = "acceptable|plausible|attested|sensible|good|ok"
_BAD = "deviant|anomalous|unacceptable|implausible|nonsense|nonsensical|bad"
_ZEROS = r"(?:[.,]0+)?(?:e\+?0+)?"
_CLASS = re.compile(f"({_GOOD})|({_BAD})|(1{_ZEROS}|yes|y|true|t)|(0{_ZEROS}|no|n|false|f)", re.IGNORECASE)
#: Headers under which 1 and yes are known to mean acceptable, and known to mean deviant.
_GOOD_NAME = f"class|label|gold|judge?ment|category|status|acceptability|plausibility|(?:is ?)?(?:{_GOOD})"
_BAD_NAME = f"(?:is ?)?(?:{_BAD}|anomaly|deviance|not (?:{_GOOD}))(?: label| class| flag)?"
#: The header of a column that holds one word of each phrase.
WORD_NAME = r"(?:adjective|adj|modifier|noun|head|verb|subject|object|word|w)(?: \d)?"
_CLASS_NAMES = {
    "phrase": "phrases?|text|expression|bigram|an",
    "word": WORD_NAME,
    "label": f"(?:{_GOOD_NAME}|{_BAD_NAME})(?: [01] .*)?",
    "index": "id|index|unnamed 0",
}


def read_verb_senses(
    path: Path,
    flag: str = "--task verb-sense:file=",
    cells: dict[Expression, Cells] | None = None,
    *,
    quiet: bool = False,
    **options: str,
) -> dict[Phrase, str]:
    """The sense of each distinct verb-object phrase, in lower case. A sense keeps its first spelling.

    The options are the columns `verb`, `object` and `sense`, and `encoding`. Messages put `flag` before the
    path. Raises `CompbenchError` for a faulty or ambiguous file, or a phrase with two senses.
    `cells`, if given, is filled with each phrase's further cells, for `Item.cells`.
    Unless `quiet`, it says what it read.
    """
    sheet = read_sheet(path, SheetKind(_SENSE_NAMES, 3), flag, options)
    sheet.choose_by_name(*_SENSE_NAMES)
    sheet.choose(list(_SENSE_NAMES), sheet.free())
    sheet.pass_over_empty_rows()
    if len(sheet.rows) > MAX_SENSE_ROWS:
        raise sheet.error(f"each phrase is ranked against all, so the limit is {MAX_SENSE_ROWS:,} rows")
    spellings: dict[str, str] = {}
    senses: dict[Phrase, str] = {}
    phrases = []
    for row, (verb, noun, label) in enumerate(zip(*map(sheet.read, _SENSE_NAMES), strict=True)):
        if "\n" in verb + noun + label:
            raise sheet.error("a cell runs over several lines; check the quotes", row)
        phrase = Phrase(Relation.VERB_OBJECT, _lowered(verb, VERB), _lowered(noun, NOUN))
        phrases.append(phrase)
        sense = spellings.setdefault(label.casefold(), label)
        if senses.setdefault(phrase, sense) != sense:
            raise sheet.error(f"'{phrase}' has two senses, {shown(senses[phrase])} and {shown(label)}", row)
    if not quiet:
        sheet.tell(f"{len(senses):,} phrases", list(senses))
    if cells is not None:
        cells.update(sheet.cells_by(phrases).items())
    return senses


def _lowered(text: str, pos: str) -> Word:
    word = Word.parse(text, pos)
    return Word(word.lemma.lower(), word.pos, tuple(map(str.lower, word.also)))


def read_acceptability(path: Path, flag: str = "--task anomaly:file=", **options: str) -> list[Item]:
    """One item for each distinct phrase, with gold 1.0 if it is acceptable and 0.0 if not.

    The options are the columns `phrase` and `label`, `type` (adjective-noun by default), `encoding`, and
    `yes`, the class that 1 and yes stand for. Messages put `flag` before the path. Raises `CompbenchError`
    for a faulty or ambiguous file, or a phrase in both classes.
    """
    sheet = read_sheet(path, SheetKind(_CLASS_NAMES, 2, _CLASS.fullmatch), flag, options)
    phrase_type = options.get("type") or "adjective-noun"
    _choose_label(sheet)
    choose_phrase(sheet, phrase_type)
    sheet.pass_over_empty_rows()
    yes = options.get("yes") or _meaning_of_yes(sheet)
    golds: dict[Expression, bool] = {}
    phrases: list[Expression] = []
    for row, (text, label) in enumerate(zip(sheet.read("phrase"), sheet.read("label"), strict=True)):
        if (match := _CLASS.fullmatch(label)) is None:
            raise sheet.error(f"unknown class {shown(label)}; use acceptable/deviant, 1/0 or yes/no", row)
        if not (yes or match[1] or match[2]):
            question = f"what does 1 or yes mean in column {sheet.describe(sheet.chosen['label'])}?"
            raise sheet.error(f"{question} Use {sheet.command}:yes=acceptable or :yes=deviant")
        acceptable = bool(match[1] or match[4 if yes == "deviant" else 3])
        if isinstance(phrase := sheet.phrase(text, phrase_type, row), Word):
            raise sheet.error(f"{shown(text)} is one word, not a phrase", row)
        phrases.append(phrase)
        if golds.setdefault(phrase, acceptable) != acceptable:
            raise sheet.error(f"{shown(text)} has the other class on an earlier line", row)
    sheet.tell(f"{len(golds):,} phrases, {sum(golds.values()):,} of them acceptable", list(golds))
    cells = sheet.cells_by(phrases)
    return [Item((phrase,), float(gold), cells=cells.get(phrase, ())) for phrase, gold in golds.items()]


def _choose_label(sheet: Sheet) -> None:
    free, named = sheet.free(), sheet.named(_CLASS_NAMES["label"])
    classes = [index for index in free if sheet.mostly(index, _CLASS.fullmatch)]
    # Adjectives such as `good` may fill half of a short list.
    classes = [index for index in classes if all(map(_CLASS.fullmatch, sheet.column(index)))] or classes
    sheet.choose(["label"], [index for index in named if index in classes] or named or classes or free[-1:])


def _meaning_of_yes(sheet: Sheet) -> str:
    """The class that 1 and yes stand for, or "" if the header leaves it open."""
    name = plain_name(sheet.header[sheet.chosen["label"][0]]) if sheet.header else ""
    if re.fullmatch(_BAD_NAME, name):
        return "deviant"
    return "acceptable" if re.fullmatch(rf"{_GOOD_NAME}|\d*", name) else ""


def choose_phrase(sheet: Sheet, phrase_type: str) -> None:
    """Give the role `phrase` its one column, or a column for each word, in the order that their names say."""
    sheet.choose_by_name("phrase")
    parts, size = phrase_type.split("-"), len(PHRASE_TYPES[phrase_type])
    found = words if len(words := sheet.named(_CLASS_NAMES["word"])) == size else sheet.free()
    names = [plain_name(sheet.header[index]) for index in found if sheet.header]
    if names == [" ".join(parts[::-1])] != [" ".join(parts)] and "phrase" not in sheet.chosen:
        raise sheet.error(f"write each phrase in the order {phrase_type}, or give each word a column")
    places = {part: place for place, part in enumerate(parts) if parts.count(part) == 1}
    places |= {"modifier": 0, "adj": 0} if size == 2 else {}
    placed = {places[name]: index for name, index in zip(names, found, strict=False) if name in places}
    others = (index for index in found if index not in placed.values())
    if len(found) == size:
        found = [placed[place] if place in placed else next(others) for place in range(size)]
    sheet.choose(["phrase"], found, size if len(found) == size else 1)
