"""Ward's clustering by chains of nearest neighbours (Müllner 2011), in single precision."""

import numpy as np

from compbench import vectorised

_FAR = np.int32(np.iinfo(np.int32).max)


@vectorised
def ward_merges(cosines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cluster unit vectors, given the float32 matrix of their cosines, which is used up.

    Gives each merge as (absorbed, kept), where a cluster is named by one of its members, and what each
    merge adds to the sum of squares within clusters. The merges are not sorted by that cost.
    """
    n = len(cosines)
    costs = cosines
    for row in range(n):
        for column in range(n):
            cost = np.float32(1) - cosines[row, column]
            costs[row, column] = cost if cost > 0 else np.float32(0)
    sizes, barred = np.ones(n, np.float32), np.zeros(n, np.int32)
    merges, paid = np.empty((n - 1, 2), np.int64), np.empty(n - 1)
    clusters, chain = list(range(n)), [0]
    for number in range(n - 1):
        # Follow nearest neighbours until two are each other's. A tie goes to the one that we came from.
        while True:
            a = chain[-1]
            b = _nearest(costs[a].view(np.int32), barred, a)
            if len(chain) > 1 and costs[a, chain[-2]] <= costs[a, b]:
                break
            chain.append(b)
        a, b = chain.pop(), chain.pop()
        merges[number, 0], merges[number, 1], paid[number] = a, b, costs[a, b]
        _merge(costs[a], costs[b], sizes, a, b)
        barred[a] = _FAR
        clusters.remove(a)
        for other in clusters:
            costs[other, b] = costs[b, other]
        if not chain:
            chain.append(b)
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
