"""The similarity family: a model's similarity of two words or phrases, against people's ratings."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from statistics import fmean
from typing import cast

import numpy as np

from compbench import (
    RATERS,
    Can,
    Composer,
    Episode,
    Evidence,
    Expression,
    Item,
    Records,
    Reference,
    Statistic,
    Task,
    option,
    pearson,
    spearman,
)
from compbench_tasks.published import PublishedTask

#: Raters' agreement on fewer items than this says nothing.
FEWEST_SHARED_ITEMS = 5


@dataclass(frozen=True)
class Similarity(Task):
    """Correlates the similarities of pairs with their mean ratings, and with single ratings where known."""

    takes = Can.VECTORS | Can.COMPARE

    def predict(self, composer: Composer, episode: Episode, evidence: Evidence) -> dict[str, np.ndarray]:
        pairs = cast(list[tuple[Expression, Expression]], [item.expressions[:2] for item in episode.items])
        return {"similarity": composer.similarities(pairs)}

    def metrics(self, records: Records) -> dict[str, Statistic | float]:
        predicted = records.neutral("similarity")
        ratings, owners = _single_ratings(records)
        against_raters = {"spearman_raters": spearman(predicted, ratings, owners)} if len(ratings) else {}
        return {
            **against_raters,
            "spearman": spearman(predicted, records.gold),
            "pearson": pearson(predicted, records.gold),
        }

    def references(self, records: Records) -> list[Reference]:
        ratings, owners = _single_ratings(records)
        others = np.bincount(owners)[owners] - 1
        if len(np.unique(owners[shared := others > 0])) < FEWEST_SHARED_ITEMS:
            return super().references(records)
        others_mean = (np.bincount(owners, ratings)[owners] - ratings)[shared] / others[shared]
        (value,) = spearman(others_mean, ratings[shared])(np.ones((1, shared.sum()), np.uint8))
        method = "each rating against the mean of the item's other ratings, over all ratings"
        agreement = [Reference(RATERS, "spearman_raters", float(value), method)] if np.isfinite(value) else []
        return agreement + super().references(records)


@dataclass(frozen=True)
class PublishedSimilarity(Similarity, PublishedTask):
    """A similarity task on a published file."""


@dataclass(frozen=True)
class OwnRatings(Similarity):
    """A user's table. The options name its columns and its phrase type, where these are not evident."""

    path: Path
    left: str = ""
    right: str = ""
    score: str = ""
    rater: str = ""
    type: str = ""
    #: Columns that each hold one rater's scores.
    raters: str = ""
    #: `skip` passes over pairs that have no score.
    unrated: str = option("", choices=("skip",))
    encoding: str = ""

    def files(self) -> list[Path]:
        return [self.path]

    def episodes(self, evidence: Evidence) -> list[Episode]:
        from compbench import read_rated_pairs

        options = {entry.name: getattr(self, entry.name) for entry in fields(self) if entry.type is str}
        return [Episode(read_rated_pairs(self.path, **options))]


def rated_items(rows: Iterable[tuple[Expression, Expression, str]]) -> list[Item]:
    """One item for each distinct pair, from one row a rating."""
    ratings: dict[tuple[Expression, Expression], list[float]] = {}
    for left, right, rating in rows:
        ratings.setdefault((left, right), []).append(float(rating))
    return [Item(pair, fmean(values), tuple(values)) for pair, values in ratings.items()]


def _single_ratings(records: Records) -> tuple[np.ndarray, np.ndarray]:
    """Every rating, and the item of each."""
    by_item = [item.ratings for item in records.items]
    ratings = np.array([rating for own in by_item if len(own) for rating in own], float)
    return ratings, np.repeat(np.arange(len(by_item)), list(map(len, by_item)) if len(ratings) else 0)
