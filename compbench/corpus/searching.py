"""The compiled search of sentences for pairs of words."""

import numpy as np

from compbench.support.compiled import compiled


@compiled
def hold_a_pair(
    words: np.ndarray, starts: np.ndarray, partners: np.ndarray, firsts: np.ndarray
) -> np.ndarray:
    """For each sentence, whether it holds some word together with one of that word's partners.

    Both are given as the values and offsets of `Bags`. There is a bag of partners for each word id, at least
    up to the highest id that is in a pair.
    """
    found = np.zeros(len(starts) - 1, np.bool_)
    last_seen = np.full(len(firsts) - 1, -1, np.int32)
    for sentence in range(len(found)):
        for place in range(starts[sentence], starts[sentence + 1]):
            if words[place] < len(last_seen):
                last_seen[words[place]] = sentence
        for place in range(starts[sentence], starts[sentence + 1]):
            if words[place] < len(last_seen):
                for partner in range(firsts[words[place]], firsts[words[place] + 1]):
                    found[sentence] |= last_seen[partners[partner]] == sentence
    return found
