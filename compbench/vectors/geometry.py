"""Lengths, cosines and neighbours."""

from math import prod

import numpy as np
import xxhash

from compbench.support.numbering import numbered
from compbench.support.parallel import in_threads

Vector = np.ndarray
_BLOCK_VALUES = 1 << 21


def unit(vectors: np.ndarray) -> np.ndarray:
    """A copy of the vector, or of each row of the matrix, scaled to length one. Zero vectors stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / (lengths + (lengths == 0))


def cosines(first: np.ndarray, second: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The cosine of rows `first[left[i]]` and `second[right[i]]`; NaN where either is zero."""
    from compbench.vectors.cosine_loop import cosines_of_rows

    def of_block(start: int) -> np.ndarray:
        return cosines_of_rows(first, second, left[start : start + step], right[start : start + step])

    # The loop is compiled anew for each type and layout, so it is given few.
    kind = np.result_type(first, second, np.float32)
    first, second = np.ascontiguousarray(first, kind), np.ascontiguousarray(second, kind)
    left, right = np.ascontiguousarray(left), np.ascontiguousarray(right)
    step = max(1, _BLOCK_VALUES // max(1, first.shape[1]))
    values = np.concatenate([np.zeros(0), *in_threads(of_block, range(0, len(left), step))])
    # Equal cosines must tie, not be ranked by their rounding errors.
    return values.round(10)


def paired_cosines(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The cosine of each row of `left` with the same row of `right`; NaN where either is zero.

    The values are float64, rounded to ten decimals.
    """
    left, right = np.broadcast_arrays(left, right)
    *shape, width = left.shape
    rows = np.arange(count := prod(shape))
    return cosines(left.reshape(count, width), right.reshape(count, width), rows, rows).reshape(shape)[()]


def neighbourhood_density(vectors: np.ndarray, neighbours: np.ndarray, count: int) -> np.ndarray:
    """Each vector's mean cosine with its `count` nearest rows of `neighbours`; NaN for a zero vector.

    Zero rows are no neighbours. If there are fewer than `count` all are used, and with none all is NaN.
    """
    columns = np.ascontiguousarray(unit(neighbours[neighbours.any(1)]).T)
    count = min(count, columns.shape[1])
    if count == 0:
        return np.full(len(vectors), np.nan)

    def density(start: int) -> np.ndarray:
        similarities = unit(vectors[distinct[start : start + step]]) @ columns
        similarities.partition(-count)
        return np.sort(similarities[:, -count:]).mean(1, dtype=np.float64)

    step = max(1, _BLOCK_VALUES // columns.shape[1])
    # A model that passes over one word of a phrase gives many equal vectors.
    _, places = numbered(xxhash.xxh3_128_digest(row.tobytes()) for row in vectors)
    distinct = np.unique(places, return_index=True)[1]
    values = np.concatenate(in_threads(density, range(0, len(distinct), step)))[places]
    return np.where(vectors.any(1), values, np.nan)
