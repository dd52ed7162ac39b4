"""Paperno, Pham & Baroni (2014): a word is a vector with one matrix for each argument that it takes."""

from dataclasses import dataclass
from functools import partial

from compbench import (
    TWO_WORD_RELATIONS,
    Composer,
    Evidence,
    Phrase,
    Vector,
    Word,
    unit,
)
from compbench_models.lexical_function import LexicalFunction
from compbench_models.regression import Regression


@dataclass(frozen=True)
class PracticalLexicalFunction(Regression):
    """The functor's vector plus a matrix on each argument: verb + S subject + O object."""

    name = "plf"

    def fit(self, evidence: Evidence) -> Composer:
        return _Practical(evidence, partial(self.learn, evidence))


class _Practical(LexicalFunction):
    # A phrase is more than its map's output, so phrases are composed one by one.
    vectors = Composer.vectors

    def takes_map(self, phrase: Phrase) -> bool:
        return phrase.link[0] in TWO_WORD_RELATIONS

    def combine(self, phrase: Phrase) -> Vector:
        functor = self.vector(phrase.functor)
        apply = self.map_for(phrase) or unit
        return (unit(functor) if isinstance(phrase.functor, Word) else functor) + apply(
            self.vector(phrase.argument)
        )
