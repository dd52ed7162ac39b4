"""From typed words, such as `play-v piano-n`, to a `Word` or a `Phrase`."""

from functools import lru_cache

from compbench.errors import CompbenchError
from compbench.phrase import ADJ, NOUN, PROPN, VERB, Phrase, Relation, Word

#: The phrase types that a user can name, with their words' tags in English order.
PHRASE_TYPES = {
    "adjective-noun": (ADJ, NOUN),
    "verb-object": (VERB, NOUN),
    "subject-verb": (NOUN, VERB),
    "noun-noun": (NOUN, NOUN),
    "subject-verb-object": (NOUN, VERB, NOUN),
    "adjective-subject-verb-adjective-object": (ADJ, NOUN, VERB, ADJ, NOUN),
}
MAX_PHRASE_WORDS = 200
_MODIFIERS = {(ADJ, NOUN): Relation.ADJECTIVE_NOUN, (NOUN, NOUN): Relation.NOUN_NOUN}
#: The phrases of a large file share their words, which saves both time and memory.
_shared_word = lru_cache(1 << 16)(Word.parse)


def parse_phrase(text: str, phrase_type: str = "", verbatim: bool = False) -> Word | Phrase:
    """Read words with spaces between them. One word gives a `Word`, whatever the type, and more a `Phrase`.

    `phrase_type` is a key of `PHRASE_TYPES`. Tagged words take the places that their tags fit, so
    `klavier-n spielen-v` can be a verb and its object. Other words are read in English order. With no type,
    the tags give the relations, and a noun before a verb is its subject. With neither, they are `UNKNOWN`.

    With `verbatim`, the phrase's `text` is not put into English.

    Raises `CompbenchError` for an unknown type, or a number of words that the type or the limit rules out.
    """
    if phrase_type and phrase_type not in PHRASE_TYPES:
        raise CompbenchError(f"unknown phrase type {phrase_type!r}; use one of {', '.join(PHRASE_TYPES)}")
    tokens = text.split()
    words = list(map(_shared_word, tokens))
    if not 0 < len(words) <= MAX_PHRASE_WORDS:
        raise CompbenchError(f"a phrase has 1 to {MAX_PHRASE_WORDS} words, not {len(words)}")
    if len(words) == 1:
        return words[0]
    given = tuple([word.pos for word in words])
    tags = PHRASE_TYPES.get(phrase_type, given)
    if len(tags) != len(words):
        raise CompbenchError(f"{text!r} has {len(words)} words, but {phrase_type} has {len(tags)}")
    placed = [_tagged_word(tokens[index], tag) for index, tag in _places(given, tags)]
    relation, functor, argument = _top(placed, tags)
    written = ""
    if not _is_in_english_order(given, tags):
        written = " ".join([word.lemma for word in words])
        written = "" if written == str(Phrase(relation, functor, argument)) else written
    return Phrase(relation, functor, argument, written, verbatim)


@lru_cache(1 << 16)
def _tagged_word(token: str, tag: str) -> Word:
    """The word with its own tag, or else with this one."""
    word = _shared_word(token)
    return Word(word.lemma, word.pos or tag, word.also)


@lru_cache(1 << 10)
def _places(given: tuple[str, ...], tags: tuple[str, ...]) -> tuple[tuple[int, str], ...]:
    """Each of `tags` after the index of its word, whose own tag is in `given`. A word that fits stays put."""
    own = [NOUN if tag == PROPN else tag for tag in given]
    waiting = [place for place, tag in enumerate(tags) if own[place] != tag != given[place]]
    indices = list(range(len(tags)))
    for place in waiting.copy():
        # Best is a word with this tag, and next best one whose tag belongs nowhere else.
        ranks = [(own[index] != tags[place], own[index] in tags) for index in waiting]
        indices[place] = waiting.pop(ranks.index(min(ranks)))
    return tuple(zip(indices, tags, strict=True))


@lru_cache(1 << 10)
def _is_in_english_order(given: tuple[str, ...], tags: tuple[str, ...]) -> bool:
    numbers = [Word(str(index)) for index, _ in _places(given, tags)]
    return [int(word.lemma) for word in _tree(numbers, tags).words] == list(range(len(tags)))


@lru_cache(1 << 10)
def _split(tags: tuple[str, ...]) -> tuple[Relation, slice, slice]:
    """The relation at the top of a phrase with these tags, and the places of its functor and its argument."""
    if tags.count(VERB) == 1 and set(tags) <= {NOUN, VERB, ADJ}:
        if (verb := tags.index(VERB)) == 0:
            return Relation.VERB_OBJECT, slice(1), slice(1, None)
        return Relation.SUBJECT_VERB, slice(verb, None), slice(verb)
    if tags[-1] == ADJ and set(tags) == {NOUN, ADJ}:
        return Relation.ADJECTIVE_NOUN, slice(-1, None), slice(-1)
    return _MODIFIERS.get((tags[0], tags[-1]), Relation.UNKNOWN), slice(1), slice(1, None)


def _top(words: list[Word], tags: tuple[str, ...]) -> tuple[Relation, Word | Phrase, Word | Phrase]:
    relation, functor, argument = _split(tags)
    return relation, _tree(words[functor], tags[functor]), _tree(words[argument], tags[argument])


def _tree(words: list[Word], tags: tuple[str, ...]) -> Word | Phrase:
    return words[0] if len(words) == 1 else Phrase(*_top(words, tags))
