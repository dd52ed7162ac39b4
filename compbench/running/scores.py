"""From a task's records to the scored part of a result."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from compbench.errors import CompbenchError
from compbench.result import Result, Score, formula_columns, pack
from compbench.running.task_data import TaskData
from compbench.scoring import formulas
from compbench.scoring.bootstrap import group_numbers, interval, resample
from compbench.task import Records, Task

#: Resamples of fewer predictions than this say nothing about other items.
_FEWEST_COVERED = 5


def scored(result: Result, task: Task, data: TaskData, records: Records, backed_off: np.ndarray) -> Result:
    """The result with the task's metrics, their intervals, and all that it says of the items."""
    groups = group_numbers([item.group for item in records.items])
    metrics = task.metrics(records)
    statistics = {name: metric for name, metric in metrics.items() if callable(metric)}
    if not statistics:
        raise CompbenchError("a task's metrics need a Statistic, such as compbench.mean(values), to resample")
    headline, included = next(iter(statistics)), records.covered if result.oov == "skip" else None
    # Resampling releases the GIL, so the rest of the result is put together meanwhile.
    with ThreadPoolExecutor(1) as background:
        resampling = background.submit(resample, list(statistics.values()), groups, included)
        result = replace(
            result,
            covered=int(records.covered.sum()),
            total=len(records.items),
            backoffs=int(backed_off.sum()),
            headline=headline,
            references=task.references(records),
            details=task.details(records),
            items_id=data.items_id,
            groups=int(groups.max()) + 1,
            chance=float(task.chance(records)),
            items=_item_columns(records, data.texts, backed_off),
            facets=data.facets,
            formula=formulas.store(statistics[headline], formula_columns(records.gold, records.columns)),
        )
        values, replicates = (dict(zip(statistics, own, strict=True)) for own in resampling.result())
    # JSON has no NaN, so such a result could not be read again.
    if not np.isfinite([result.chance, *(reference.value for reference in result.references)]).all():
        raise CompbenchError("a task's chance level and references must be finite numbers")
    return _with_scores(result, metrics | values, replicates if result.covered >= _FEWEST_COVERED else {})


def _with_scores(result: Result, values: dict[str, Any], replicates: dict[str, np.ndarray]) -> Result:
    """The metrics that have `replicates` get an interval."""
    why_undefined = "the predictions or the gold do not vary"
    if result.has_low_coverage:
        why_undefined = f"only {result.covered} of {result.total} items are covered"
    if not result.covered:
        why_undefined = "no item is covered"
    scores = {}
    for name, value in values.items():
        bounds = interval(replicates[name], result.groups) if name in replicates else None
        scores[name] = (
            Score(float(value), *bounds or ()) if np.isfinite(value) else Score(None, reason=why_undefined)
        )
    packed = {name: pack(drawn, values[name]) for name, drawn in replicates.items()}
    return replace(result, metrics=scores, resamples=packed.pop(result.headline, ""), other_resamples=packed)


def _item_columns(records: Records, texts: list[str], backed_off: np.ndarray) -> dict[str, list[Any]]:
    columns: dict[str, list[Any]] = {
        "text": texts,
        "gold": [float(item.gold) for item in records.items],  # `tolist` would copy each number.
        "covered": records.covered.tolist(),
        "backed_off": backed_off.tolist(),
    }
    for name, predictions in records.columns.items():
        columns[name] = predictions.tolist()
        for row in np.flatnonzero(~np.isfinite(predictions)).tolist():
            columns[name][row] = None
    if any(parts := [item.part for item in records.items]):
        columns["part"] = parts
    return columns
