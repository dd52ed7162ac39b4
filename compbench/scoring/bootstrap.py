"""Resampling items. The draws depend on the number of groups alone, so all models get the same ones."""

from collections.abc import Hashable, Sequence

import numpy as np

from compbench.scoring.statistics import Formula, Statistic
from compbench.support.numbering import numbered
from compbench.support.parallel import in_threads

RESAMPLES = 1000
#: Fewer groups have too few different resamples to give an interval or a test.
FEWEST_GROUPS = 5
_BLOCK_WEIGHTS, _FEWEST_IN_BLOCK = 1 << 20, 32


def resample(
    statistics: Sequence[Statistic],
    groups: np.ndarray,
    included: np.ndarray | None = None,
    resamples: int = RESAMPLES,
) -> tuple[np.ndarray, np.ndarray]:
    """Each statistic's value, and its row of values over resamples of whole groups.

    `groups` numbers each item's group from zero. Items outside the `included` mask get no weight.
    """
    from compbench.scoring.kernels import draw_weights

    group_count = int(groups.max()) + 1
    is_grouped = not np.array_equal(groups, np.arange(len(groups)))

    def score(weights: np.ndarray) -> np.ndarray:
        if is_grouped:
            weights = weights.take(groups, axis=1)
        if included is not None:
            weights *= included
        with np.errstate(all="ignore"):
            return np.array([_applied(statistic, weights) for statistic in statistics])

    # Ranks are summed for all the resamples of a block together.
    step = max(1, _BLOCK_WEIGHTS // len(groups) // _FEWEST_IN_BLOCK) * _FEWEST_IN_BLOCK
    blocks = in_threads(
        lambda first: score(draw_weights(first, min(step, resamples - first), group_count)),
        range(0, resamples, step),
    )
    return score(np.ones((1, group_count), np.uint8))[:, 0], np.concatenate(blocks, axis=1)


def _applied(statistic: Statistic, weights: np.ndarray) -> np.ndarray:
    """A task's own statistic gets weights that its sums cannot overflow, and not too many at once."""
    if isinstance(statistic, Formula):
        return statistic(weights)
    parts = np.array_split(weights, min(len(weights), weights.size // _BLOCK_WEIGHTS + 1))
    return np.concatenate([statistic(part.astype(np.int32)) for part in parts])


def group_numbers(groups: Sequence[Hashable]) -> np.ndarray:
    """Number the items' groups in the order in which they first come. An item with none is its own group."""
    if not any(groups):
        return np.arange(len(groups))
    return numbered(group or (row,) for row, group in enumerate(groups))[1]


def interval(replicates: np.ndarray, groups: int) -> tuple[float, float] | None:
    """The 95% percentile interval, or None for too few groups or where most resamples are undefined.

    Plain percentiles are too narrow for few groups (92% coverage at 20). So the tails
    are moved out as Student's t would move them: Hesterberg's expanded percentile interval.
    """
    from scipy.special import ndtr, stdtrit

    defined = replicates[np.isfinite(replicates)]
    if groups < FEWEST_GROUPS or len(defined) < max(1, len(replicates) / 2):
        return None
    tail = ndtr(stdtrit(groups - 1, 0.025) * np.sqrt(groups / (groups - 1)))
    low, high = np.quantile(defined, [tail, 1 - tail])
    return float(low), float(high)
