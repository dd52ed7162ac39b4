"""The phrases that are withheld from a model, as word ids."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np

from compbench.bags import Bags, offsets_of
from compbench.corpus.lexicon import Lexicon
from compbench.corpus.table import MAX_WORDS, key_ids, make_keys
from compbench.phrase import TWO_WORD_TAGS, Expression, Relation, Sentence, Word
from compbench.support.numbering import numbered

#: No word has this id.
_EVERY_FUNCTOR = MAX_WORDS
#: How many content words apart two words of an unparsed sentence may be, and still be held out as a pair.
_LONGEST_LINK = 10
_NO_KEYS = np.zeros(0, np.int64)


@dataclass(frozen=True)
class HeldOut:
    """For each relation, the sorted table keys of the withheld pairs of a functor and an argument."""

    keys: Mapping[Relation, np.ndarray] = field(default_factory=dict)

    def adding(self, tested: Iterable[Expression], lexicon: Lexicon, from_every_functor: bool) -> HeldOut:
        """These phrases, and also each link of the tested expressions."""
        keys = dict(self.keys)
        for relation, functors, arguments, pairs in _links(tested):
            functor_ids = _ids(functors, lexicon)
            if from_every_functor:
                functor_ids = np.full((1, len(functors)), _EVERY_FUNCTOR)
            found = [keys.get(relation, _NO_KEYS)]
            for first, second in product(functor_ids, _ids(arguments, lexicon)):
                first, second = first[pairs[:, 0]], second[pairs[:, 1]]
                found.append(make_keys(first, second)[(first >= 0) & (second >= 0)])
            ascending = np.sort(np.concatenate(found))
            keys[relation] = ascending[np.diff(ascending, prepend=-1) > 0]
        return HeldOut(keys)

    def allows(
        self, relation: Relation, functors: np.ndarray | int | None, arguments: np.ndarray
    ) -> np.ndarray:
        """A mask of the pairs that may be seen. There is one functor id for all, or one for each argument."""
        keys, allowed = self.keys.get(relation, _NO_KEYS), np.ones(len(arguments), bool)
        if functors is None or not len(keys):
            return allowed
        for own in (functors, _EVERY_FUNCTOR) if key_ids(keys[-1], 0) == _EVERY_FUNCTOR else (functors,):
            asked = make_keys(own, arguments)
            allowed &= keys.take(keys.searchsorted(asked), mode="clip") != asked
        return allowed

    def allowed_sentences(self, sentences: Bags) -> Bags:
        """A bag has no word order, so any that holds both words of a withheld phrase is left out."""
        if not self.keys:
            return sentences
        from compbench.bag_loops import hold_a_pair

        partners = self._partners
        held = hold_a_pair(sentences.values, sentences.offsets, partners.values, partners.offsets)
        return sentences.take(np.flatnonzero(~held))

    @cached_property
    def _partners(self) -> Bags:
        """For each word id, the arguments withheld from it. One withheld from every functor is its own."""
        keys = np.concatenate(list(self.keys.values()))
        functors, arguments = key_ids(keys, 0), key_ids(keys, 1)
        functors = np.where(functors == _EVERY_FUNCTOR, arguments, functors)
        sizes = np.bincount(functors, minlength=arguments.max(initial=0) + 1)
        return Bags(arguments[np.argsort(functors, kind="stable")], offsets_of(sizes))


def _ids(words: Sequence[Word], lexicon: Lexicon) -> np.ndarray:
    """A column for each word, with the id of each of its lemmas and then -1."""
    found = list(map(lexicon.find_all, words))
    ids = np.full((max(map(len, found), default=0), len(words)), -1)
    for column, own in enumerate(found):
        ids[: len(own), column] = list(own)
    return ids


def _links(tested: Iterable[Expression]) -> Iterator[tuple[Relation, list[Word], list[Word], np.ndarray]]:
    """For each relation: words as functors, words as arguments, and the places among those of each link.

    Where an expression's structure is unknown, any two of its words may be linked in any way.
    """
    linked: dict[Relation, list[Word]] = defaultdict(list)
    for expression in tested:
        is_untyped = False
        for relation, functor, argument in (part.link for part in expression.parts()):
            if relation is Relation.UNKNOWN:
                is_untyped = True
            else:
                linked[relation] += (functor, argument)
        if is_untyped:
            linked[Relation.UNKNOWN] += _near_pairs(expression)
    for relation, sides in linked.items():
        words, places = numbered(sides)
        pairs = places.reshape(-1, 2)
        if relation is not Relation.UNKNOWN:
            yield relation, words, words, pairs
            continue
        for reading, tags in TWO_WORD_TAGS.items():
            functors, arguments = ([replace(word, pos=tag) for word in words] for tag in tags)
            yield reading, functors, arguments, np.vstack([pairs, pairs[:, ::-1]])


def _near_pairs(expression: Expression) -> Iterator[Word]:
    """The first and the second word of each pair in turn."""
    words = expression.words
    reach = _LONGEST_LINK if isinstance(expression, Sentence) else len(words)
    for place, word in enumerate(words, 1):
        for other in words[place : place + reach]:
            yield from (word, other)
