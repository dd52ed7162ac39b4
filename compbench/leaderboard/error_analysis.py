"""Where one row loses to another: item by item, and in slices of the items."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from compbench.leaderboard.rankings import Ranking
from compbench.leaderboard.rows import Row
from compbench.leaderboard.slices import slices_by
from compbench.result import Result, Score
from compbench.scoring.bootstrap import group_numbers, interval, resample
from compbench.scoring.formulas import loss_meaning, narrowed
from compbench.scoring.paired import Difference, holm, paired_test
from compbench.scoring.statistics import Statistic


class SliceScore(NamedTuple):
    """The headline of both rows on some of the items. A loss is the mean over those items."""

    name: str
    items: int
    groups: int
    model: Score
    against: Score
    difference: Difference | None
    model_loss: float | None
    against_loss: float | None
    p_holm: float | None = None


@dataclass(frozen=True)
class ErrorAnalysis:
    """Two rows of one ranking. With several seeds, scores, losses and predictions are means over them."""

    ranking: Ranking
    model: Row
    against: Row
    #: Gives the headline statistic of a run.
    statistic_of: Callable[[Result], Statistic]

    @cached_property
    def _runs(self) -> list[list[tuple[Result, Statistic]]]:
        return [[(run, self.statistic_of(run)) for run in row.runs] for row in (self.model, self.against)]

    @cached_property
    def losses(self) -> np.ndarray:
        """Each item's loss: the model's in the first row, and its rival's in the second."""
        return np.array([np.mean([run.losses(own) for run, own in runs], axis=0) for runs in self._runs])

    @property
    def loss_meaning(self) -> str:
        """What a loss is on this task, in words."""
        return loss_meaning(self._runs[0][0][1])

    @property
    def counts(self) -> dict[str, int]:
        """On how many items the model does worse, as well, and better."""
        excess = self._excess
        signs = {"worse": excess > 0, "same": excess == 0, "better": excess < 0}
        return {name: int(mask.sum()) for name, mask in signs.items()}

    @property
    def _excess(self) -> np.ndarray:
        return (self.losses[0] - self.losses[1]).round(9)

    def worst_items(self, count: int) -> list[dict[str, Any]]:
        """The items on which the model's loss is furthest above its rival's."""
        excess, items = self._excess, self.model.runs[0].items
        sides = {"model": self.model, "against": self.against}
        predictions = {side: _mean_predictions(row) for side, row in sides.items()}
        return [
            {"text": items["text"][item], "gold": items["gold"][item], "excess_loss": float(excess[item])}
            | {
                side: {
                    "loss": float(losses[item]),
                    "covered": all(run.items["covered"][item] for run in row.runs),
                    "backed_off": any(run.items["backed_off"][item] for run in row.runs),
                    "predictions": {name: _number(own[item]) for name, own in predictions[side].items()},
                }
                for (side, row), losses in zip(sides.items(), self.losses, strict=True)
            }
            for item in np.argsort(-excess, kind="stable")[:count]
            if excess[item] > 0
        ]

    def breakdown(self, by: str) -> list[SliceScore]:
        """The scores in each slice, with Holm's correction over the slices."""
        scores = [self._score(name, rows) for name, rows in slices_by(by, self.model.runs).items()]
        corrected = holm(np.array([score.difference and score.difference.p for score in scores], float))
        return [score._replace(p_holm=_number(p)) for score, p in zip(scores, corrected, strict=True)]

    def _score(self, name: str, rows: np.ndarray) -> SliceScore:
        """The slice's own groups are resampled, with the same draws for both rows."""
        names = self.model.runs[0].facets.get("group")
        groups = group_numbers([names[row] if names else "" for row in rows])
        group_count = int(groups.max()) + 1
        values, replicates = resample([_mean_over(runs, rows) for runs in self._runs], groups)
        first, second = (
            Score(float(value), *interval(drawn, group_count) or ()) if np.isfinite(value) else Score(None)
            for value, drawn in zip(values, replicates, strict=True)
        )
        difference = None
        if np.isfinite(values).all():
            difference = paired_test(float(values[0] - values[1]), replicates[0], replicates[1], group_count)
        losses = self.losses[:, rows[np.isfinite(self.losses[:, rows]).all(0)]]
        means = [float(own.mean()) if len(own) else None for own in losses]
        return SliceScore(name, len(rows), group_count, first, second, difference, means[0], means[1])


def _mean_over(runs: list[tuple[Result, Statistic]], rows: np.ndarray) -> Statistic:
    parts = [
        (narrowed(statistic, rows, run.total), _counted(run, rows).astype(np.int32))
        for run, statistic in runs
    ]
    return lambda weights: np.mean([statistic(weights * counted) for statistic, counted in parts], axis=0)


def _counted(run: Result, rows: np.ndarray) -> np.ndarray:
    return np.array([run.oov != "skip" or run.items["covered"][row] for row in rows])


def _mean_predictions(row: Row) -> dict[str, np.ndarray]:
    runs = [run.predictions for run in row.runs]
    return {
        name: np.mean([own[name] for own in runs], axis=0)
        for name in runs[0]
        if all(name in own for own in runs)
    }


def _number(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
