"""Finding the two rows that `errors` compares, and the statistic that scored them."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import isclose

import numpy as np

from compbench.errors import CompbenchError, warn
from compbench.evidence import Evidence
from compbench.leaderboard.error_analysis import ErrorAnalysis
from compbench.leaderboard.rankings import Ranking, build_rankings
from compbench.leaderboard.rows import Row
from compbench.leaderboard.selection import matching, select
from compbench.model import Model
from compbench.result import NO_VECTORS, Result
from compbench.running.bench import Bench
from compbench.scoring.statistics import Statistic
from compbench.support.files import PathLike, Paths
from compbench.task import Records


def results_of(results: Sequence[Result], model: str, vectors: str | None) -> list[Result]:
    """The results of one model. A bare name means its defaults or, if those were not run, any variant."""
    found = matching(results, "model", model) or select(results, "model", [model])
    if vectors and any(result.vectors != NO_VECTORS for result in found):
        return matching(found, "vectors", vectors) or select(found, "vectors", [vectors])
    return found


def analyse_errors(
    mine: list[Result], theirs: list[Result], corpus: PathLike | None = None, plugins: Paths = ()
) -> list[ErrorAnalysis]:
    """An analysis for each task that both were run on. The corpus and plugins serve only `_from_task`."""
    bench = cache(partial(Bench, corpus, plugins))
    analyses, obstacles = [], []
    for ranking in build_rankings(list({id(result): result for result in mine + theirs}.values())):
        first, second = _rows(ranking, mine), _rows(ranking, theirs)
        if not first or not second:
            continue
        model, against = _only(first, "--model", "--vectors"), _only(second, "--against", "--against-vectors")
        if model is against:
            raise CompbenchError(f"--model and --against are the same row, {model.name.spell(False)}")
        if obstacle := _obstacle(model.runs + against.runs):
            obstacles.append(obstacle)
            continue
        analyses.append(
            ErrorAnalysis(ranking, model, against, lambda run: run.statistic() or _from_task(run, bench))
        )
    if not analyses:
        apart = (
            "the two have no task in common that was scored in the same way; `compbench compare` shows them"
        )
        raise CompbenchError(obstacles[0] if obstacles else apart)
    for obstacle in obstacles:
        warn(obstacle)
    return analyses


def _rows(ranking: Ranking, results: list[Result]) -> list[Row]:
    own = set(map(id, results))
    return [row for row in ranking.rows if any(id(run) in own for run in row.runs)]


def _only(rows: list[Row], flag: str, space_flag: str) -> Row:
    if len(rows) == 1:
        return rows[0]
    models, spaces, corpora = (set(names) for names in zip(*(row.name for row in rows), strict=True))
    advice = "give only the result files that you mean"
    if len({row.runs[0].model for row in rows}) > 1:
        advice = "give the SPEC with its options"
    elif len(models) == 1 and len(spaces) > 1:
        advice = f"choose with {space_flag}"
    names = "; ".join(sorted(row.name.spell(len(corpora) > 1) for row in rows)[:8])
    raise CompbenchError(f"{flag} fits {len(rows)} rows on {rows[0].runs[0].task} ({names}): {advice}")


def _obstacle(runs: Sequence[Result]) -> str:
    for run in runs:
        name = f"the result of {run.model} on {run.task}"
        if not run.items:
            return f"{name} is a summary, which holds no items; run `eval` again without --summary"
        if not run.facets:
            return f"{name} was stored by a release that kept too little for this; run `eval` again"
        if len(run.items["text"]) != run.total or run.items["text"] != runs[0].items["text"]:
            return f"{name} does not list the same items as the others"
    return ""


def _from_task(run: Result, open_bench: Callable[[], Bench]) -> Statistic:
    """A task's own statistic cannot be stored, so the task makes it again from the stored predictions."""
    advice = "give the --plugin and --corpus that it was run with"
    bench = open_bench()
    try:
        task = bench.task(run.task)
    except CompbenchError as error:
        raise CompbenchError(f"{run.task} has a statistic of its own: {advice} ({error})") from None
    evidence = bench.evidence(Model(), run.vectors) if task.space_bound else Evidence(bench.corpus, None)
    items = [item for episode in task.episodes(evidence) for item in episode.items]
    if [item.text for item in items] == run.items["text"]:
        statistic = task.metrics(Records(items, run.predictions)).get(run.headline)
        weights = np.zeros((1, run.total), np.int32)
        weights[0, run.scored_rows] = 1
        if callable(statistic) and (
            run.score.value is None or isclose(statistic(weights)[0], run.score.value, abs_tol=1e-6)
        ):
            return statistic
    raise CompbenchError(f"{run.task} no longer gives the stored score: {advice}, or run `eval` again")
