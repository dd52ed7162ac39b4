"""What the models with one linear map for each functor word share."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from compbench import (
    TWO_WORD_RELATIONS,
    Composer,
    Evidence,
    Expression,
    Model,
    Phrase,
    Relation,
    Vector,
    Word,
    in_threads,
)

#: Takes one vector, or a matrix with a vector in each row.
Map = Callable[[Vector], Vector]


@dataclass(frozen=True)
class LexicalModel(Model):
    """A word's matrix takes one argument, which may be any phrase.

    Where there is no matrix, as for a functor that is itself a phrase, the two sides are added. That counts
    as a back-off.
    """

    relations = tuple(relation for relation in Relation if relation is not Relation.UNKNOWN)


class LexicalFunction(Composer):
    """`learn` gives a functor's map, or None where it has too few examples, and the words are added."""

    def __init__(self, evidence: Evidence, learn: Callable[[Relation, Word], Map | None]) -> None:
        super().__init__(evidence)
        parts = (part for wanted in evidence.wanted for part in wanted.parts())
        functors = list(dict.fromkeys(part.link[:2] for part in parts if self.takes_map(part)))
        self.maps = dict(zip(functors, in_threads(lambda functor: learn(*functor), functors), strict=True))

    def takes_map(self, phrase: Phrase) -> bool:
        """Whether a map could apply at the top of this phrase."""
        return isinstance(phrase.functor, Word) and phrase.relation in TWO_WORD_RELATIONS

    def map_for(self, phrase: Phrase) -> Map | None:
        """The map that applies at the top of this phrase, if there is one."""
        return self.maps[phrase.link[:2]] if self.takes_map(phrase) else None

    def combine(self, phrase: Phrase) -> Vector:
        apply, argument = self.map_for(phrase), self.vector(phrase.argument)
        return apply(argument) if apply else self.vector(phrase.functor) + argument

    def vectors(self, expressions: Sequence[Expression]) -> np.ndarray:
        """Each map takes all its arguments in one product, which is several times quicker than one by one."""
        plain, rows = list(expressions), defaultdict(list)
        for row, phrase in enumerate(expressions):
            if isinstance(phrase, Phrase) and (apply := self.map_for(phrase)):
                plain[row] = phrase.argument
                rows[apply].append(row)
        matrix = super().vectors(plain)
        for apply, own in rows.items():
            if matrix[own].any():
                matrix[own] = apply(matrix[own])
        return matrix

    def backs_off(self, phrase: Phrase) -> bool:
        return self.map_for(phrase) is None

    def explain(self, phrase: Phrase) -> dict[str, Any]:
        return getattr(self.map_for(phrase), "facts", {})
