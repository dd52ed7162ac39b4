"""Compiled loops for resampling. Values are sorted once; a resample only changes their weights."""

from typing import NamedTuple

import numpy as np

from compbench.support.compiled import compiled, vectorised
from compbench.support.simd import prefetch

_DRAWS_AT_ONCE, _POINTS_AHEAD = 1024, 16


@compiled
def draw_weights(first: int, count: int, groups: int) -> np.ndarray:
    """How often each group is drawn in resamples `first` onwards. No group is ever drawn 256 times.

    Results from different machines are paired by resample, so the generator (SplitMix64) is fixed here.
    """
    weights, drawn = np.zeros((count, groups), np.uint8), np.empty(_DRAWS_AT_ONCE, np.uint32)
    for row in range(count):
        for start in range(0, groups, _DRAWS_AT_ONCE):
            size = min(_DRAWS_AT_ONCE, groups - start)
            for draw in range(size):
                z = np.uint64((first + row) * groups + start + draw + 1) * np.uint64(0x9E3779B97F4A7C15)
                z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
                z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
                drawn[draw] = ((z >> np.uint64(32)) * np.uint64(np.uint32(groups))) >> np.uint64(32)
            # Counting in a loop of its own lets the cache misses overlap.
            for draw in range(size):
                weights[row, drawn[draw]] += 1
    return weights


class Points(NamedTuple):
    """Values in ascending order. Unsigned indices spare the compiled loop a test for negative ones."""

    #: The item and the class of each point.
    items: np.ndarray
    classes: np.ndarray
    #: Where each run of tied points ends.
    ends: np.ndarray
    #: How many points each item has.
    sizes: np.ndarray


@vectorised
def rank_sums(weights: np.ndarray, points: Points, masses: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Add each class's weight to `masses`, and its weighted ranks to `sums`. Gives the sum of squared ranks.

    These arrays have a column for each resample, so that SIMD works on many resamples at once. Every rank
    here is twice the mid-rank's distance from the mean, which is a whole number.
    """
    items, classes, ends, sizes = points
    resamples = weights.shape[1]
    squares, ranks = np.zeros(resamples), np.empty(resamples, np.int32)
    # The weight below the current run of ties, less all the other weight.
    balance = np.zeros(resamples, np.int32)
    for item in range(len(sizes)):
        for n in range(resamples):
            balance[n] -= sizes[item] * weights[item, n]
    start = np.uint32(0)
    for end in ends:
        for n in range(resamples):
            ranks[n] = balance[n]
        for point in range(start, end):
            ahead = min(point + _POINTS_AHEAD, len(items) - 1)
            prefetch(weights, items[ahead], 0, 1)
            prefetch(masses, classes[ahead], 0, 1)
            prefetch(sums, classes[ahead], 0, 1)
            item = items[point]
            for n in range(resamples):
                ranks[n] += weights[item, n]
        for point in range(start, end):
            item, own = items[point], classes[point]
            for n in range(resamples):
                weight, rank = weights[item, n], np.float64(ranks[n])
                balance[n] += 2 * weight
                masses[own, n] += weight
                sums[own, n] += weight * rank
                squares[n] += weight * rank * rank
        start = end
    return squares


@vectorised
def rank_correlations(masses: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """Spearman's rho from `rank_sums`, where the classes are the other side's values in ascending order."""
    balance, products, other_squares = np.zeros(len(squares)), np.zeros(len(squares)), np.zeros(len(squares))
    for own in range(len(masses)):
        for n in range(len(squares)):
            balance[n] -= masses[own, n]
    for own in range(len(masses)):
        for n in range(len(squares)):
            rank = balance[n] + masses[own, n]
            balance[n] = rank + masses[own, n]
            products[n] += sums[own, n] * rank
            other_squares[n] += masses[own, n] * rank * rank
    for n in range(len(squares)):
        products[n] /= np.sqrt(squares[n] * other_squares[n])
    return products


@vectorised
def moments(weights: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The weighted sums of 1, x, y, xx, yy and xy, as six rows with a column for each row of `weights`."""
    totals = np.empty((6, len(weights)))
    for row in range(len(weights)):
        n = sx = sy = sxx = syy = sxy = 0.0
        for item in range(len(x)):
            weight = np.float64(weights[row, item])
            wx, wy = weight * x[item], weight * y[item]
            n, sx, sy = n + weight, sx + wx, sy + wy
            sxx, syy, sxy = sxx + wx * x[item], syy + wy * y[item], sxy + wx * y[item]
        for place, total in enumerate((n, sx, sy, sxx, syy, sxy)):
            totals[place, row] = total
    return totals
