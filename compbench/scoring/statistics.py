"""Metrics as functions of item weights, so that one call scores many resamples.

A statistic takes a (resamples, items) array that says how often each item was drawn, and gives one
value a resample, NaN where it is undefined. A row of ones is the data as it is.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from typing import ParamSpec

import numpy as np

#: A function from a (resamples, items) array of weights to one value a resample, NaN where undefined.
Statistic = Callable[[np.ndarray], np.ndarray]
#: The most sums of ranks, and the most items' weights in double precision, that are held at once.
_CELLS_AT_ONCE, _ITEMS_AT_ONCE = 1 << 22, 4096
_Arguments = ParamSpec("_Arguments")


@dataclass(frozen=True, eq=False)
class Formula:
    """A statistic that knows what it was made of, so that a result can store it for error analysis."""

    #: The name of the function below that made it, and that function's arguments by name.
    kind: str
    inputs: dict[str, np.ndarray]
    statistic: Statistic

    def __call__(self, weights: np.ndarray) -> np.ndarray:
        return self.statistic(weights)


def _as_formula(make: Callable[_Arguments, Statistic]) -> Callable[_Arguments, Statistic]:
    @wraps(make)
    def made(*args: _Arguments.args, **named: _Arguments.kwargs) -> Statistic:
        given = signature(make).bind(*args, **named).arguments
        inputs = {name: values for name, values in given.items() if values is not None}
        return Formula(make.__name__, inputs, make(*args, **named))

    return made


@_as_formula
def mean(values: np.ndarray) -> Statistic:
    """The mean of `values`, which holds one number or truth value for each item.

    Returns a `Statistic`. It is undefined if any value is NaN, so fill those in with `Records.neutral`.
    """
    terms = values.astype(np.float64)
    return lambda weights: _weighted_sums(weights, terms) / weights.sum(1)


@_as_formula
def spearman(predicted: np.ndarray, gold: np.ndarray, owners: np.ndarray | None = None) -> Statistic:
    """Spearman's rho between `predicted` and `gold`, in which ties share their mean rank.

    Both hold one finite number for each item. To score against single ratings, `gold` holds every rating
    and `owners` the index of each rating's item. Returns a `Statistic`, which is undefined where either
    side does not vary by more than rounding.
    """
    from compbench.scoring.kernels import rank_correlations

    items = np.arange(len(predicted)) if owners is None else owners
    _require_one_each(len(gold), "gold values", len(items))
    # The side with fewer distinct values serves as the classes, whose sums then stay in the cache.
    classes, ranked = sorted((_tie_groups(gold), _tie_groups(predicted)[items]), key=_count)
    return _of_rank_sums(rank_correlations, len(predicted), items, ranked, classes)


@_as_formula
def pearson(predicted: np.ndarray, gold: np.ndarray) -> Statistic:
    """Pearson's r between `predicted` and `gold`, which hold one number for each item.

    A NaN counts as the mean of its side. Returns a `Statistic`, which is undefined where either side
    does not vary by more than rounding.
    """
    from compbench.scoring.kernels import moments

    x, y = _centred(predicted), _centred(gold)
    _require_one_each(len(y), "gold values", len(x))

    def statistic(weights: np.ndarray) -> np.ndarray:
        _require_one_each(weights.shape[1], "weights", len(x))
        n, sx, sy, sxx, syy, sxy = moments(weights, x, y)
        x_spread, y_spread = n * sxx - sx**2, n * syy - sy**2
        # Where a resample draws one value only, rounding leaves a spread that is not quite zero.
        varies = (x_spread > 1e-12 * n * sxx) & (y_spread > 1e-12 * n * syy)
        return (n * sxy - sx * sy) / np.sqrt(np.where(varies, x_spread * y_spread, np.nan))

    return statistic


@_as_formula
def auc(scores: np.ndarray, positive: np.ndarray, negative: np.ndarray) -> Statistic:
    """The chance that a positive item has a higher score than a negative one; a tie counts a half.

    `scores` holds one finite number for each item. `positive` and `negative` are masks, and items in
    neither are left out. Returns a `Statistic`, which is undefined where either class is empty.
    """

    def area(masses: np.ndarray, sums: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """Mann and Whitney's sum of ranks."""
        with np.errstate(invalid="ignore"):
            return 0.5 + sums[1] / (2.0 * masses[0] * masses[1])

    items = np.flatnonzero(positive | negative)
    return _of_rank_sums(area, len(scores), items, _tie_groups(scores)[items], positive[items])


@_as_formula
def welch_t(scores: np.ndarray, positive: np.ndarray, negative: np.ndarray) -> Statistic:
    """Welch's t of the positive items' mean score minus the negative items'.

    The arguments are those of `auc`. Returns a `Statistic`, which is undefined where a class has fewer
    than two items or no score varies.
    """
    x = _centred(np.where(positive | negative, scores, np.nan))
    terms = np.column_stack([mask * x**power for mask in (positive, negative) for power in range(3)])

    def statistic(weights: np.ndarray) -> np.ndarray:
        n, total, squares = _weighted_sums(weights, terms).reshape(-1, 2, 3).T
        means = total / n
        return (means[0] - means[1]) / np.sqrt(((squares / n - means**2) / (n - 1)).sum(0))

    return statistic


def welch_p(scores: np.ndarray, positive: np.ndarray, negative: np.ndarray) -> float:
    """The two-tailed p of Welch's test, which takes the items to be independent.

    The arguments are those of `auc`. Returns a plain number, which gets no interval, and is NaN where
    `welch_t` is undefined.
    """
    from scipy.special import stdtr

    sizes = np.array([positive.sum(), negative.sum()])
    if sizes.min() < 2:
        return np.nan
    errors = np.array([scores[positive].var(ddof=1), scores[negative].var(ddof=1)]) / sizes
    with np.errstate(all="ignore"):
        (t,) = welch_t(scores, positive, negative)(np.ones((1, len(scores))))
        return float(2 * stdtr(errors.sum() ** 2 / (errors**2 / (sizes - 1)).sum(), -abs(t)))


def of_items(function: Callable[[np.ndarray], float]) -> Statistic:
    """Make a `Statistic` of any metric, such as `lambda drawn: np.median(errors[drawn])`.

    `function` takes the indices of the drawn items, with repeats, and returns a number, or NaN where it
    is undefined. It is called once for each resample, so it is slower than the other statistics.
    """
    return lambda weights: np.array([function(np.repeat(np.arange(len(row)), row)) for row in weights])


def is_constant(values: np.ndarray) -> bool:
    """Whether the values differ by no more than single-precision rounding."""
    return len(values) == 0 or bool(np.ptp(values) <= 3e-7 * np.abs(values).max())


def _centred(values: np.ndarray) -> np.ndarray:
    """Deviations from the mean, with zero for a missing value or for mere rounding noise."""
    known = np.isfinite(values)
    if is_constant(values[known]):
        return np.zeros(len(values))
    return np.where(known, values - values[known].mean(dtype=np.float64), 0.0)


def _tie_groups(values: np.ndarray) -> np.ndarray:
    """Number the distinct values in ascending order."""
    if is_constant(values):
        return np.zeros(len(values), np.int32)
    return np.unique(values, return_inverse=True)[1].astype(np.int32)


def _require_one_each(count: int, what: str, items: int) -> None:
    """The compiled loops do not check their bounds."""
    if count != items:
        raise ValueError(f"there are {count} {what} for {items} predictions")


def _count(groups: np.ndarray) -> int:
    return int(groups.max(initial=0)) + 1


def _weighted_sums(weights: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """`weights @ terms`, in parts, since NumPy first copies the weights into double precision."""
    parts = [slice(start, start + _ITEMS_AT_ONCE) for start in range(0, len(terms) + 1, _ITEMS_AT_ONCE)]
    return np.sum([weights[:, part] @ terms[part] for part in parts], axis=0)


def _of_rank_sums(
    finish: Callable[..., np.ndarray],
    item_count: int,
    items: np.ndarray,
    ranked: np.ndarray,
    classes: np.ndarray,
) -> Statistic:
    """The statistic that `finish` makes of `rank_sums`. A point has an item, a tie group and a class."""
    from compbench.scoring.kernels import Points, rank_sums

    order = np.argsort(ranked)
    ends = np.flatnonzero(np.diff(ranked[order], append=-1)) + 1
    points = Points(
        *(own.astype(np.uint32) for own in (items[order], classes[order], ends, np.bincount(items)))
    )
    count = max(2, _count(classes))

    def statistic(weights: np.ndarray) -> np.ndarray:
        _require_one_each(weights.shape[1], "weights", item_count)
        values, step = np.empty(len(weights)), max(8, _CELLS_AT_ONCE // count)
        for start in range(0, len(weights), step):
            by_item = np.ascontiguousarray(weights[start : start + step].T)
            masses, sums = (np.zeros((count, by_item.shape[1]), kind) for kind in (np.int32, np.float64))
            values[start : start + step] = finish(masses, sums, rank_sums(by_item, points, masses, sums))
        return values

    return statistic
