"""Maillard & Clark (2015): the tensor-based skip-gram model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from compbench import (
    ADJ,
    NOUN,
    VERB,
    Composer,
    Evidence,
    Expression,
    Need,
    Pair,
    Relation,
    Word,
    in_threads,
    option,
    paired_cosines,
)
from compbench_models.lexical_function import LexicalFunction, LexicalModel, Map

#: The matrices that stand for a word on its own, first choice first.
_ROLES = {ADJ: (Relation.ADJECTIVE_NOUN,), VERB: (Relation.VERB_OBJECT, Relation.SUBJECT_VERB)}


@dataclass(frozen=True)
class Tbsg(LexicalModel):
    """One matrix A a functor, trained so that A n predicts the words around the phrase."""

    name = "tbsg"
    needs = Need.VECTORS | Need.CONTEXT_VECTORS | Need.PHRASES
    space = "skipgram"
    #: Every matrix gets the same number of updates; otherwise matsim would measure frequency.
    steps: int = option(200, low=1, high=100_000)
    rate: float = option(0.2, low=0, high=100)
    #: Phrases are drawn in proportion to count ** power. The paper's 1 lets a few idioms fill the matrix.
    power: float = option(0.25, low=0, high=1)
    negatives: int = option(5, low=1)
    subsample: float = option(2e-5, low=0)
    noise: float = option(0.001, low=0)
    #: A functor that takes an argument fewer times than this gets no matrix.
    min_uses: int = option(3, low=1)
    similarity: str = option("matsim", choices=("matsim", "cosine"))
    centroids: int = option(100, low=1, high=5000)

    def fit(self, evidence: Evidence) -> Composer:
        return _Matrices(evidence, self)


def matsim(A: np.ndarray, B: np.ndarray, nouns: np.ndarray) -> float:
    """Equation 3: the median over nouns n of the cosine of A n and B n."""
    return float(np.median(paired_cosines(nouns @ A.T, nouns @ B.T)))


class _Matrices(LexicalFunction):
    def __init__(self, evidence: Evidence, model: Tbsg) -> None:
        from compbench_models.tbsg_training import MatrixTrainer

        self.model, self.trainer = model, MatrixTrainer(evidence, model)
        super().__init__(evidence, self._learn)

    def _learn(self, relation: Relation, functor: Word) -> Map | None:
        A = self.trainer.matrix(relation, functor)
        return None if A is None else lambda arguments: arguments @ A.T

    def similarities(self, pairs: Sequence[Pair]) -> np.ndarray:
        """Two adjectives, or two verbs, are compared by their matrices; all else by its vectors."""
        values = super().similarities(pairs)
        pending = {
            row: _ROLES[tag]
            for row, (a, b) in enumerate(pairs)
            if (tag := self._tag(a)) in _ROLES and tag == self._tag(b)
        }
        values[list(pending)] = np.nan
        for relation in (role for roles in _ROLES.values() for role in roles):
            rows = [row for row, roles in pending.items() if relation in roles and np.isnan(values[row])]
            words = list({side.head for row in rows for side in pairs[row]})
            matrices = dict(zip(words, self._train_all(relation, words), strict=True))
            for row in rows:
                values[row] = self._compare(*(matrices[side.head] for side in pairs[row]))
        return values

    def _train_all(self, relation: Relation, words: list[Word]) -> list[np.ndarray | None]:
        return in_threads(lambda word: self.trainer.matrix(relation, word), words)

    def _tag(self, expression: Expression) -> str:
        if not isinstance(expression, Word) or (word_id := self.evidence.word_id(expression)) is None:
            return ""
        return expression.pos or self.evidence.words[word_id].pos

    def _compare(self, A: np.ndarray | None, B: np.ndarray | None) -> float:
        if A is None or B is None:
            return np.nan
        if self.model.similarity == "cosine":
            return float(paired_cosines(A.ravel(), B.ravel()))
        return matsim(A, B, self._noun_centroids)

    @cached_property
    def _noun_centroids(self) -> np.ndarray:
        from sklearn.cluster import KMeans
        from threadpoolctl import threadpool_limits

        nouns = self.evidence.word_vectors[self.evidence.commonest(NOUN, 5000)]
        seed = self.evidence.random("centroids").integers(2**31)
        with threadpool_limits(1):
            return (
                KMeans(min(self.model.centroids, len(nouns)), n_init=1, random_state=seed)
                .fit(nouns)
                .cluster_centers_
            )
