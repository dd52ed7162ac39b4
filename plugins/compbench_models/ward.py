"""Ward's clustering by chains of nearest neighbours (Müllner 2011), in single precision."""

import numpy as np

from compbench import vectorised

_FAR = np.int32(np.iinfo(np.int32).max)


def ward_merges(cosines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cluster unit vectors, given the float32 matrix of their cosines, which is used up.

    Gives each merge as (absorbed, kept), where a cluster is named by one of its members, and what each
    merge adds to the sum of squares within clusters. The merges are not sorted by that cost.
    """
    return _merges(cosines, cosines.view(np.int32))


@vectorised
def _merges(costs: np.ndarray, bits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`costs` starts as the cosines, and `bits` is the same memory as whole numbers."""
    n = len(costs)
    for row in range(n):
        for column in range(n):
            cost = np.float32(1) - costs[row, column]
            costs[row, column] = cost if cost > 0 else np.float32(0)
    sizes, barred = np.empty(n, np.float32), np.empty(n, np.int32)
    # The clusters that are left stand at the start of `clusters`, and `places` says where.
    clusters, places, chain = np.empty(n, np.uint32), np.empty(n, np.uint32), np.empty(n, np.int64)
    for row in range(n):
        sizes[row], barred[row], clusters[row], places[row] = 1, 0, row, row
    merges, paid, top = np.empty((n - 1, 2), np.int64), np.empty(n - 1), -1
    for number in range(n - 1):
        if top < 0:
            top, chain[0] = 0, clusters[0]
        # Follow nearest neighbours until two are each other's. A tie goes to the one that we came from.
        while True:
            a = chain[top]
            b = _nearest(bits[a], barred, a)
            if top > 0 and costs[a, chain[top - 1]] <= costs[a, b]:
                break
            if (top := top + 1) == n:
                raise ValueError("the cosines are not symmetric")
            chain[top] = b
        b, top = chain[top - 1], top - 2
        merges[number, 0], merges[number, 1], paid[number] = a, b, costs[a, b]
        _merge(costs[a], costs[b], sizes, a, b)
        left = n - number - 1
        last, gap = clusters[left], places[a]
        barred[a], clusters[gap], places[last] = _FAR, last, gap
        for other in clusters[:left]:
            costs[other, b] = costs[b, other]
    return merges, paid


@vectorised
def _nearest(bits: np.ndarray, barred: np.ndarray, own: int) -> int:
    """The first place of the least cost. Floats from zero up sort as their bits do, which SIMD can search."""
    bits[own], least, place = _FAR, _FAR, _FAR
    for other in range(len(bits)):
        least = min(least, np.int32(bits[other] | barred[other]))
    for other in range(len(bits)):
        place = min(place, np.int32(other) if np.int32(bits[other] | barred[other]) == least else _FAR)
    bits[own] = 0
    return int(place)


@vectorised
def _merge(of_a: np.ndarray, of_b: np.ndarray, sizes: np.ndarray, a: int, b: int) -> None:
    """Make `b` the union of the two clusters, with its costs by Lance and Williams' formula."""
    size_a, size_b, cost = sizes[a], sizes[b], of_a[b]
    for other in range(len(sizes)):
        size = sizes[other]
        total = (size_a + size) * of_a[other] + (size_b + size) * of_b[other] - size * cost
        # A union is never nearer than both its parts. The chain relies on that, so rounding must not undo it.
        of_b[other] = max(total / (size_a + size_b + size), min(of_a[other], of_b[other]))
    sizes[b] += size_a
