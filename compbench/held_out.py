"""The phrases that are withheld from a model, as word ids."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

import numpy as np

from compbench.bags import Bags, offsets_of
from compbench.corpus.lexicon import Lexicon
from compbench.phrase import TWO_WORD_TAGS, Expression, Relation, Sentence, Word

_EVERY_FUNCTOR = -1
#: How many content words apart two words of an unparsed sentence may be, and still be held out as a pair.
_LONGEST_LINK = 10


@dataclass(frozen=True)
class HeldOut:
    """The argument ids that are withheld from each relation and functor id."""

    arguments: Mapping[tuple[Relation, int], set[int]] = field(default_factory=dict)

    def adding(self, tested: Iterable[Expression], lexicon: Lexicon, from_every_functor: bool) -> HeldOut:
        """These phrases, and also each link of the tested expressions."""
        held = {key: set(ids) for key, ids in self.arguments.items()}
        for relation, functor, argument in {link for expression in tested for link in _links(expression)}:
            for functor_id in {_EVERY_FUNCTOR} if from_every_functor else lexicon.find_all(functor):
                held.setdefault((relation, functor_id), set()).update(lexicon.find_all(argument))
        return HeldOut(held)

    def functors(self, relation: Relation) -> list[int]:
        """The ids of the functors that have phrases withheld in this relation."""
        return [functor_id for held, functor_id in self.arguments if held is relation]

    def allows(self, relation: Relation, functor_id: int | None, arguments: np.ndarray) -> np.ndarray:
        """A mask of the arguments that the functor, or with None any functor, may be seen with."""
        held = set(self.arguments.get((relation, _EVERY_FUNCTOR), ()))
        if functor_id is not None:
            held.update(self.arguments.get((relation, functor_id), ()))
        if not held:
            return np.ones(len(arguments), bool)
        allowed = np.ones(max(held) + 2, bool)  # The last entry serves every higher id.
        allowed[list(held)] = False
        return allowed.take(arguments, mode="clip")

    def allowed_sentences(self, sentences: Bags) -> Bags:
        """A bag has no word order, so any that holds both words of a withheld phrase is left out."""
        if not self.arguments:
            return sentences
        from compbench.bag_loops import hold_a_pair

        partners = self._partners
        held = hold_a_pair(sentences.values, sentences.offsets, partners.values, partners.offsets)
        return sentences.take(np.flatnonzero(~held))

    @cached_property
    def _partners(self) -> Bags:
        """For each word id, the arguments withheld from it. One withheld from every functor is its own."""
        pairs = [
            (argument if functor == _EVERY_FUNCTOR else functor, argument)
            for (_, functor), ids in self.arguments.items()
            for argument in ids
        ]
        functors, arguments = np.array(sorted(pairs), np.int32).reshape(-1, 2).T.copy()
        return Bags(arguments, offsets_of(np.bincount(functors, minlength=arguments.max(initial=0) + 1)))


def _links(expression: Expression) -> Iterator[tuple[Relation, Word, Word]]:
    """Where the structure is unknown, any two of the words may be linked in any way."""
    links = [part.link for part in expression.parts()]
    yield from (link for link in links if link[0] is not Relation.UNKNOWN)
    if any(relation is Relation.UNKNOWN for relation, _, _ in links):
        words = expression.words
        reach = _LONGEST_LINK if isinstance(expression, Sentence) else len(words)
        near = [(word, other) for at, word in enumerate(words, 1) for other in words[at : at + reach]]
        for (first, second), (relation, tags) in product(near, TWO_WORD_TAGS.items()):
            yield relation, replace(first, pos=tags[0]), replace(second, pos=tags[1])
            yield relation, replace(second, pos=tags[0]), replace(first, pos=tags[1])
