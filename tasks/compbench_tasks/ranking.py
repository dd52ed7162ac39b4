"""What the tasks that match composed vectors with observed ones share."""

from dataclasses import dataclass

import numpy as np

from compbench import Can, Records, Statistic, Task, Unsuitable, mean, paired_cosines, unit

#: Cosines that differ by no more than this are tied.
TIE = 1e-6
_QUERIES_AT_ONCE = 256


def in_one_space(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Both matrices at one width. Where a model covers nothing, its zeros have a width of their own."""
    if first.shape[1] == second.shape[1]:
        return first, second
    if first.any() and second.any():
        raise Unsuitable("the model's phrase vectors are not in the space of the words")
    return np.zeros((len(first), 1)), np.zeros((len(second), 1))


def rank_columns(queries: np.ndarray, candidates: np.ndarray, correct: np.ndarray) -> dict[str, np.ndarray]:
    """The cosine of each query with its correct candidate, and that candidate's rank among them all.

    Ties share their mean rank. Where either vector is missing, the rank is the worst.
    """
    queries, candidates = in_one_space(queries, candidates)
    cosine = paired_cosines(queries, candidates[correct])
    queries, columns, rank = unit(queries), unit(candidates).T, np.empty(len(queries))
    for start in range(0, len(queries), _QUERIES_AT_ONCE):
        block = slice(start, start + _QUERIES_AT_ONCE)
        margins = queries[block] @ columns
        margins -= margins[np.arange(len(margins)), correct[block]][:, None]
        rank[block] = (margins > TIE).sum(1) + ((np.abs(margins) <= TIE).sum(1) + 1) / 2
    rank = np.where(np.isfinite(cosine), rank, len(candidates))
    return {"cosine": cosine, "rank": rank, "candidates": np.full(len(rank), len(candidates))}


def chance_reciprocal_rank(candidates: int) -> float:
    """The mean of 1 / rank when all ranks are equally likely."""
    return float(np.mean(1 / np.arange(1, candidates + 1)))


@dataclass(frozen=True)
class RankingTask(Task):
    """A task whose `predict` returns `rank_columns`. Its headline is the mean reciprocal rank."""

    space_bound = True
    takes = Can.VECTORS

    def metrics(self, records: Records) -> dict[str, Statistic | float]:
        return {name: mean(values) for name, values in item_scores(records).items()}

    def chance(self, records: Records) -> float:
        return chance_reciprocal_rank(int(records.columns["candidates"][0]))


def item_scores(records: Records) -> dict[str, np.ndarray]:
    """Each item's share of each metric of a `RankingTask`."""
    rank = records.columns["rank"]
    return {"mrr": 1 / rank, "accuracy": rank == 1, "cosine": records.neutral("cosine")}
