"""Equation 2 of Maillard & Clark (2015), climbed on batches drawn from the corpus's counts."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from compbench import Evidence, Observed, Relation, Word, keep_chances, small_product, vectorised

if TYPE_CHECKING:
    from compbench_models.tbsg import Tbsg

#: A batch has this many phrases, each with a few of its context words; all share one draw of negatives.
PHRASES, POSITIVES, NEGATIVES = 64, 4, 32


class MatrixTrainer:
    """Learns the matrix of one functor at a time, while the word and context vectors stay fixed."""

    def __init__(self, evidence: Evidence, model: Tbsg) -> None:
        self.evidence, self.model = evidence, model
        counts = evidence.word_counts
        #: Subsampling is a weight here, not a draw.
        self.kept = keep_chances(counts, model.subsample)
        self.noise = np.cumsum(counts**0.75)
        #: Where to start searching `noise`, for each of 65,536 equal shares of it.
        self.noise_starts = self.noise.searchsorted(np.linspace(0, self.noise[-1], 1 << 16, endpoint=False))

    def matrix(self, relation: Relation, functor: Word) -> np.ndarray | None:
        """The functor's matrix, or None if it has fewer than `min_uses` uses with a context."""
        observed = self.evidence.observed(relation, functor)
        if observed.counts[observed.contexts.lengths > 0].sum() < self.model.min_uses:
            return None
        return self.train(observed, self.evidence.random("tbsg", relation, functor))

    def train(self, observed: Observed, random: np.random.Generator) -> np.ndarray:
        """A matrix fitted to these phrases, starting from the identity plus noise."""
        nouns, contexts = self.evidence.word_vectors, self.evidence.context_vectors
        dim, model = nouns.shape[1], self.model
        A = np.eye(dim) + random.uniform(-model.noise, model.noise, (dim, dim))
        # The nouns of a batch are rows, so A n is n W, where W is the transpose of A.
        W = np.ascontiguousarray(A.T, np.float32)
        ascend(W, nouns, contexts, self.kept, *self.batches(observed, random), model.negatives, model.rate)
        return W.T

    def batches(
        self, observed: Observed, random: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each step: the ids of its nouns, of their context words, and of the negatives."""
        bags, steps = observed.contexts, self.model.steps
        weights = observed.counts**self.model.power * (bags.lengths > 0)
        drawn = np.repeat(np.arange(len(bags)), random.multinomial(steps * PHRASES, weights / weights.sum()))
        rows = random.permutation(drawn)
        positives = _pick(bags.values, bags.offsets, rows, random.random((len(rows), POSITIVES)))
        negatives = _find(self.noise, self.noise_starts, random.random(steps * NEGATIVES))
        return (
            observed.arguments[rows].reshape(steps, PHRASES),
            positives.reshape(steps, PHRASES, POSITIVES),
            negatives.reshape(steps, NEGATIVES),
        )


@vectorised
def _pick(values: np.ndarray, offsets: np.ndarray, rows: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    """For each of the bags at `rows`, the values that lie these fractions of the way through it."""
    picked = np.empty(fractions.shape, np.int32)
    for n, row in enumerate(rows):
        start, length = offsets[row], offsets[row + 1] - offsets[row]
        for place in range(fractions.shape[1]):
            picked[n, place] = values[start + int(fractions[n, place] * length)]
    return picked


@vectorised
def _find(totals: np.ndarray, starts: np.ndarray, fractions: np.ndarray) -> np.ndarray:
    """`searchsorted(totals, fractions * totals[-1])`, given its answers for evenly spaced fractions."""
    found = np.empty(len(fractions), np.int32)
    for n, fraction in enumerate(fractions):
        place = starts[int(fraction * len(starts))]
        while totals[place] < fraction * totals[-1]:
            place += 1
        found[n] = place
    return found


@vectorised
def gradient(
    W: np.ndarray,
    nouns: np.ndarray,
    contexts: np.ndarray,
    kept: np.ndarray,
    arguments: np.ndarray,
    positives: np.ndarray,
    negatives: np.ndarray,
    k: int,
) -> np.ndarray:
    """Of the sum over contexts c of kept[c] * (log s(nW.c) + k * mean over negatives c' of log s(-nW.c'))."""
    N, noise = _rows(nouns, arguments), _rows(contexts, negatives)
    phrases = small_product(N, W)
    pushes = small_product(phrases, _transposed(noise))
    for row in range(len(N)):
        weight = np.float32(0)
        for place in range(positives.shape[1]):
            weight -= kept[positives[row, place]] * np.float32(k / len(noise))
        for column in range(len(noise)):
            pushes[row, column] = weight * _sigmoid(pushes[row, column])
    slopes, scores = small_product(pushes, noise), np.empty(positives.shape[1], np.float32)
    for row in range(len(N)):
        # Scoring all of a phrase's contexts first lets their cache misses overlap.
        for place in range(len(scores)):
            word, score = positives[row, place], np.float32(0)
            for d in range(len(W)):
                score += phrases[row, d] * contexts[word, d]
            scores[place] = score
        for place in range(len(scores)):
            word = positives[row, place]
            pull = kept[word] * _sigmoid(-scores[place])
            for d in range(len(W)):
                slopes[row, d] += pull * contexts[word, d]
    return small_product(N.T, slopes)


@vectorised
def ascend(
    W: np.ndarray,
    nouns: np.ndarray,
    contexts: np.ndarray,
    kept: np.ndarray,
    arguments: np.ndarray,
    positives: np.ndarray,
    negatives: np.ndarray,
    k: int,
    rate: float,
) -> None:
    """Steps of a set length, which falls linearly to zero, so a rare word moves as far as a common one."""
    for step in range(len(arguments)):
        slope = gradient(W, nouns, contexts, kept, arguments[step], positives[step], negatives[step], k)
        square, values, slopes = np.float32(1e-20), W.ravel(), slope.ravel()
        for i in range(len(slopes)):
            square += slopes[i] * slopes[i]
        size = np.float32(rate * (1 - step / len(arguments)) / np.sqrt(square))
        for i in range(len(values)):
            values[i] += size * slopes[i]


@vectorised
def _rows(matrix: np.ndarray, ids: np.ndarray) -> np.ndarray:
    rows = np.empty((len(ids), matrix.shape[1]), np.float32)
    for row in range(len(ids)):
        source, target = matrix[ids[row]], rows[row]
        for d in range(len(source)):
            target[d] = source[d]
    return rows


@vectorised
def _transposed(matrix: np.ndarray) -> np.ndarray:
    copy = np.empty((matrix.shape[1], len(matrix)), np.float32)
    for row in range(len(copy)):
        for column in range(len(matrix)):
            copy[row, column] = matrix[column, row]
    return copy


@vectorised
def _sigmoid(x: np.float32) -> np.float32:
    """Within 1e-4, by Lambert's continued fraction for tanh; unlike exp, it is vectorised."""
    h = min(max(x, np.float32(-9.9)), np.float32(9.9)) * np.float32(0.5)
    s = h * h
    above = h * (np.float32(135135) + s * (np.float32(17325) + s * (np.float32(378) + s)))
    below = np.float32(135135) + s * (np.float32(62370) + s * (np.float32(3150) + s * np.float32(28)))
    return np.float32(0.5) + np.float32(0.5) * above / below
