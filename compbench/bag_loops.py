"""The compiled loops of `Bags`. Each takes a bag's values and offsets, and releases the GIL."""

import numpy as np

from compbench.support.compiled import compiled


@compiled
def copy_runs(values: np.ndarray, starts: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The values of the bags that begin at `starts`, laid out by their new `offsets`."""
    copied = np.empty(offsets[-1], values.dtype)
    for row, start in enumerate(starts):
        source, target = values[start:], copied[offsets[row] : offsets[row + 1]]
        for place in range(min(len(source), len(target))):
            target[place] = source[place]
    return copied


@compiled
def weighted_sums(
    ids: np.ndarray, offsets: np.ndarray, weights: np.ndarray, vectors: np.ndarray
) -> np.ndarray:
    """For each bag, the sum of its ids' vectors, each times its weight."""
    sums = np.zeros((len(offsets) - 1, vectors.shape[1]), vectors.dtype)
    for row in range(len(sums)):
        for place in range(offsets[row], offsets[row + 1]):
            word, weight = ids[place], weights[place]
            if not 0 <= word < len(vectors):
                raise IndexError("a bag holds an id that has no vector")
            for column in range(sums.shape[1]):
                sums[row, column] += weight * vectors[word, column]
    return sums


@compiled
def tally(
    ids: np.ndarray, offsets: np.ndarray, latest: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The values and offsets of each bag's distinct ids, in the order they first come, and their counts.

    `latest` is room to work in, with -1 for each id.
    """
    distinct, counts = np.empty(len(ids), np.int32), np.empty(len(ids), np.float32)
    starts, filled = np.empty(len(offsets), np.int64), 0
    starts[0] = 0
    for row in range(len(offsets) - 1):
        for place in range(offsets[row], offsets[row + 1]):
            word = ids[place]
            if latest[word] < starts[row]:
                latest[word], distinct[filled], counts[filled] = filled, word, 0
                filled += 1
            counts[latest[word]] += 1
        starts[row + 1] = filled
    return distinct[:filled], starts, counts[:filled]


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
