"""Choosing the observed phrases that a model is fitted to."""

import numpy as np

from compbench import Evidence, Observed, Relation, Word, unit

MIN_EXAMPLES = 3


def training_phrases(evidence: Evidence, relation: Relation, functor: Word, min_count: int) -> Observed:
    """The functor's frequent phrases or, in a supervised task, its labelled phrases alone."""
    if not evidence.labelled:
        return evidence.observed(relation, functor, min_count)
    observed = evidence.observed(relation, functor)
    ids = [evidence.word_id(phrase.argument.head) for phrase in evidence.labelled_with(relation, functor)]
    return observed.where(np.isin(observed.arguments, [number for number in ids if number is not None]))


def common_phrases(
    evidence: Evidence, relation: Relation, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Unit vectors of the functors (U), arguments (V) and phrases (P) of the commonest phrases."""
    phrases = evidence.commonest_phrases(relation, count)
    ids = np.array([[evidence.word_id(word) for word in phrase.link[1:]] for phrase in phrases], np.int64)
    U, V = evidence.word_vectors[ids.reshape(-1, 2).T]
    P = evidence.holistic(phrases)
    usable = U.any(1) & V.any(1) & P.any(1)
    return unit(U[usable]), unit(V[usable]), unit(P[usable])
