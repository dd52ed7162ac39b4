"""What the scripts that write the docs' tables share: single rows, and tests between them."""

import sys

from compbench import Result, Task
from compbench.leaderboard.tables import spell_estimate, spell_interval, spell_p
from compbench.running.bench import Bench
from compbench.running.planning import PlannedRow
from compbench.running.runner import Runner
from compbench.scoring.paired import Difference, paired_test


class Runs:
    """Call it for the result of one row on this corpus. A row with no score ends the program."""

    def __init__(self, corpus: str) -> None:
        self.bench = Bench(corpus)

    def __call__(self, task: str | Task, model: str, vectors: str = "", holdout: str = "phrases") -> Result:
        row = PlannedRow(model, vectors or self.bench.model(model).space, task, holdout=holdout)
        result = Runner(self.bench).result(row)
        if result.reason:
            sys.exit(f"{model} on {result.task}: {result.reason}")
        return result


def scored(result: Result, metric: str = "") -> str:
    """The headline, or another metric, with its interval."""
    return spell_estimate(result.metrics[metric or result.headline])


def gain(first: Result, second: Result, metric: str = "") -> Difference:
    """The paired test of the first result's score minus the second's."""
    metric = metric or first.headline
    difference = first.metrics[metric].value - second.metrics[metric].value
    return paired_test(difference, first.replicates_of(metric), second.replicates_of(metric), first.groups)


def spelled(difference: Difference) -> list[str]:
    """Two cells: the difference with its interval, and p."""
    value, low, high, p = difference
    if p is None:
        return [f"{value:+.3f}", "too few to test"]
    return [f"{value:+.3f} {spell_interval(low, high)}", spell_p(p)]
