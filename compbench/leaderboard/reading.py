"""Finding result files, and narrowing them to the tasks asked for."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from compbench.errors import CompbenchError
from compbench.leaderboard.identity import TaskFacts, identify_tasks
from compbench.leaderboard.tables import is_p_value
from compbench.registry.specs import refuse_unknown, split_specs
from compbench.result import OK, Result, Score
from compbench.task import Suite


def read_results(
    sources: Iterable[str | Path | Result],
    tasks: Sequence[str] = (),
    suites: Mapping[str, Suite] | None = None,
    keep_items: bool = False,
) -> list[Result]:
    """The scored results on these tasks or suites, or on all. One task gets one name and `items_id`."""
    found = [
        (TaskFacts.of(result), result if keep_items else result.summary())
        for source in sources
        for result in ([source] if isinstance(source, Result) else map(Result.read, _files(Path(source))))
        if result.status == OK
    ]
    if not found:
        raise CompbenchError("there is no scored result: all were skipped or failed")
    identities = identify_tasks({facts for facts, _ in found})
    specs = _choose_tasks({facts.spec for facts in identities}, tasks, suites or {})
    chosen = {identity for facts, identity in identities.items() if facts.spec in specs}
    named = [(identities[facts], result) for facts, result in found if identities[facts] in chosen]
    return [replace(result, task=task, items_id=items_id) for (task, items_id), result in named]


def by_metric(results: list[Result], metric: str) -> list[Result]:
    """Make `metric`, if one is given, the headline of each task that has it, and leave out the others."""
    if not metric:
        return results
    tasks = {result.task for result in results if metric in result.metrics}
    if not tasks:
        raise refuse_unknown("metric", metric, {name for result in results for name in result.metrics})
    if is_p_value(metric):
        raise CompbenchError(f"{metric} is a p-value, and rows are ranked from the highest score down")
    return [_with_headline(result, metric) for result in results if result.task in tasks]


def _with_headline(result: Result, metric: str) -> Result:
    if metric == result.headline:
        return result
    metrics = {metric: Score(None, reason=f"it has no {metric}")} | result.metrics
    resamples = result.other_resamples.get(metric, "")
    # Only the headline's chance level is known.
    return replace(result, headline=metric, metrics=metrics, resamples=resamples, chance=0.0, formula={})


def _choose_tasks(known: set[str], specs: Sequence[str], suites: Mapping[str, Suite]) -> set[str]:
    """A bare name selects its variants with options too, and the group `NAME-*`."""
    chosen = set()
    for name in split_specs(list(specs)) or ["all"]:
        starts = (f"{name}:".casefold(), f"{name}-".casefold())
        found = {spec for spec in known if name == "all" or f"{spec}:".casefold().startswith(starts)}
        if name in suites and name not in known:
            found = known.intersection(suites[name].tasks)
            if not found:
                raise CompbenchError(f"no result is on a task of {name}: {', '.join(suites[name].tasks)}")
        if not found:
            raise refuse_unknown("task among the results:", name, {*known, *suites})
        chosen |= found
    return chosen


def _files(source: Path) -> list[Path]:
    if not source.exists():
        raise CompbenchError(f"{source} does not exist")
    if not source.is_dir():
        return [source]
    # Hidden files are other programs' copies and metadata, such as `._x.json` and `.ipynb_checkpoints`.
    files = [
        path
        for path in sorted(source.rglob("*.json"))
        if path.is_file() and not any(part.startswith(".") for part in path.parts[len(source.parts) :])
    ]
    if not files:
        raise CompbenchError(f"{source} holds no result files; `compbench eval --out DIR` writes them")
    return files
