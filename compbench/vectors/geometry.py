"""Lengths, cosines and neighbours."""

import numpy as np

from compbench.support.parallel import in_threads

Vector = np.ndarray
_BLOCK_VALUES = 1 << 21


def unit(vectors: np.ndarray) -> np.ndarray:
    """A copy of the vector, or of each row of the matrix, scaled to length one. Zero vectors stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / (lengths + (lengths == 0))


def cosines(vectors: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The cosine of rows `left[i]` and `right[i]`; NaN where either is zero."""
    values = np.empty(len(left))
    step = max(1, _BLOCK_VALUES // 16 // vectors.shape[1])
    for start in range(0, len(left), step):
        block = slice(start, start + step)
        values[block] = paired_cosines(vectors[left[block]], vectors[right[block]])
    return values


def paired_cosines(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The cosine of each row of `left` with the same row of `right`; NaN where either is zero.

    The values are float64, rounded to ten decimals.
    """
    left, right = left.astype(np.float64), right.astype(np.float64)
    with np.errstate(invalid="ignore"):
        values = np.vecdot(left, right) / np.sqrt(np.vecdot(left, left) * np.vecdot(right, right))
    # Equal cosines must tie, not be ranked by their rounding errors.
    return values.round(10)


def neighbourhood_density(vectors: np.ndarray, neighbours: np.ndarray, count: int) -> np.ndarray:
    """Each vector's mean cosine with its `count` nearest rows of `neighbours`; NaN for a zero vector.

    Zero rows are no neighbours. If there are fewer than `count` all are used, and with none all is NaN.
    """
    columns = np.ascontiguousarray(unit(neighbours[neighbours.any(1)]).T)
    count = min(count, columns.shape[1])
    if count == 0:
        return np.full(len(vectors), np.nan)

    def density(start: int) -> np.ndarray:
        similarities = unit(vectors[start : start + step]) @ columns
        similarities.partition(-count)
        return np.sort(similarities[:, -count:]).mean(1, dtype=np.float64)

    step = max(1, _BLOCK_VALUES // columns.shape[1])
    values = np.concatenate(in_threads(density, range(0, len(vectors), step)))
    return np.where(vectors.any(1), values, np.nan)
