"""One model, space and corpus on one task: its runs with several seeds, merged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, stdev

import numpy as np

from compbench.leaderboard.names import RowName
from compbench.result import Result, Score
from compbench.scoring.bootstrap import FEWEST_GROUPS, interval
from compbench.scoring.paired import Resampled

LOW_COVERAGE_MARK = "low coverage"
#: The mark for each flag of a result.
_MARKS = {flag: flag for flag in ("pretrained", "oracle", "supervised", "thinned")}
_MARKS["has_low_coverage"] = LOW_COVERAGE_MARK


@dataclass(frozen=True, eq=False)
class Row:
    """The runs of one model on one task, which differ only in their seeds."""

    name: RowName
    runs: tuple[Result, ...]

    @classmethod
    def merge(cls, name: RowName, results: Iterable[Result]) -> "Row":
        """Copies of a run count once. The order in which they were found never matters."""
        runs: dict[tuple[int, str], Result] = {}
        for run in sorted(results, key=lambda r: (bool(r.selection), bool(r.items), r.resamples, r.citation)):
            # Another machine or release may give the same run other last digits.
            runs[run.seed, f"{run.score.value or 0:.6f}"] = run
        return cls(name, tuple(runs[key] for key in sorted(runs)))

    def has(self, flag: str) -> bool:
        """Whether any of its runs has a flag, such as `oracle`."""
        return any(getattr(run, flag) for run in self.runs)

    @cached_property
    def values(self) -> dict[str, float | None]:
        """Each metric's mean over the runs, or None if any run leaves it undefined."""
        names = dict.fromkeys(name for run in self.runs for name in run.metrics)
        columns = {name: [run.metrics.get(name, Score(None)).value for run in self.runs] for name in names}
        return {
            name: None if None in column else fmean(value or 0.0 for value in column)
            for name, column in columns.items()
        }

    @cached_property
    def shares(self) -> list[Resampled]:
        """What its tests rest on: the mean score over the runs, in each resample of its one task."""
        runs = [run.replicates for run in self.runs]
        means = np.mean(runs, axis=0) if len(set(map(len, runs))) == 1 else np.empty(0)
        return [Resampled(means, self.runs[0].groups)]

    @cached_property
    def score(self) -> Score:
        """The mean headline score, with its interval."""
        for run in self.runs:
            if run.score.value is None or (len(self.runs) == 1 and run.groups >= FEWEST_GROUPS):
                return run.score
        bounds = interval(*self.shares[0]) or (None, None)
        return Score(self.values[self.runs[0].headline], *bounds)

    @property
    def seeds(self) -> list[tuple[int, float | None]]:
        """The seed and the score of each run."""
        return [(run.seed, run.score.value) for run in self.runs]

    @property
    def spread(self) -> float | None:
        """The standard deviation of the score over the seeds, if there are several."""
        values = [value or 0.0 for _, value in self.seeds]
        return stdev(values) if len(values) > 1 and self.score.value is not None else None

    def count(self, field: str) -> int:
        """Its `covered`, `total` or `backoffs`, in the run that is worst on that count."""
        return (min if field == "covered" else max)(getattr(run, field) for run in self.runs)

    @property
    def coverage(self) -> str:
        """The covered items out of all."""
        return f"{self.count('covered')}/{self.count('total')}"

    @cached_property
    def is_ranked(self) -> bool:
        """Whether it has a score, and saw nothing that the other rows did not."""
        return self.score.value is not None and not self.has("oracle") and not self.has("supervised")

    @property
    def notes(self) -> list[str]:
        """What a reader must know about its score."""
        notes = marks_of([self]) + sorted(
            {f"swept on {run.selection.get('task')}" for run in self.runs if run.selection}
        )
        if self.score.value is None:
            notes.append(f"undefined: {self.score.reason}".removesuffix(": "))
        if len({run.seed for run in self.runs}) < len(self.runs):
            notes.append("runs with one seed differ")
        return notes


def marks_of(rows: Sequence[Row]) -> list[str]:
    """What must be said wherever these rows are shown."""
    return [mark for flag, mark in _MARKS.items() if any(row.has(flag) for row in rows)]
