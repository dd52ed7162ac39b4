"""What a paper's table and figure share: the chosen results, and the words for rows and metrics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from compbench.errors import CompbenchError
from compbench.leaderboard.board import Board, build_board, known_suites
from compbench.leaderboard.display_names import DisplayNames
from compbench.leaderboard.names import RowName
from compbench.leaderboard.rankings import Ranking
from compbench.leaderboard.reading import by_metric, read_results
from compbench.leaderboard.selection import select
from compbench.leaderboard.suites import SuiteRanking
from compbench.registry.specs import split_specs
from compbench.result import NO_VECTORS, Result
from compbench.support.files import Paths
from compbench.task import Suite

_METRICS = {
    "spearman": "Spearman's \N{GREEK SMALL LETTER RHO}",
    "spearman_raters": "Spearman's \N{GREEK SMALL LETTER RHO} by rating",
    "pearson": "Pearson's r",
    **{name: name.upper() for name in ("auc", "map", "mrr", "f1")},
}


@dataclass(frozen=True)
class Choice:
    """The results that the user chose, as they were stored, and their board under its display names."""

    results: list[Result]
    #: The same results under their display names, which are the runs of the board's rows.
    named: list[Result]
    names: DisplayNames
    board: Board
    #: The tasks, groups and suites that were asked for, under their display names.
    asked: list[str]

    def rankings(self, overall: bool = False) -> list[Ranking]:
        """What was asked for, in that order. By default, the complete suites or else every task."""
        suites = [suite for suite in self.board.suites if overall or suite.is_named]
        for suite in suites:
            if not suite.scored:
                raise CompbenchError(
                    f"no row has a score on {suite.task}: the nearest {suite.rows[0].notes[-1]}"
                )
        if overall and not suites:
            raise CompbenchError("there is no overall score: name the tasks to pool with --task")
        if overall or (suites and not self.asked):
            return list(suites)
        members = {task for suite in suites for task in suite.suite.tasks} - set(self.asked)
        tasks = [ranking for ranking in self.board.rankings if ranking.task not in members]
        return sorted([*suites, *tasks], key=self._place)

    def _place(self, ranking: Ranking) -> int:
        if ranking.task in self.asked:
            return self.asked.index(ranking.task)
        return next(
            (at for at, name in enumerate(self.asked) if ranking.task.startswith(name)), len(self.asked)
        )


def choose(
    sources: Sequence[str | Path | Result],
    tasks: Sequence[str] = (),
    metric: str = "",
    plugin: Paths = (),
    models: Sequence[str] = (),
    vectors: Sequence[str] = (),
    names: Mapping[str, str] | None = None,
    free: str = "",
) -> Choice:
    """Read, narrow, name and rank results. In the SPECs, the option `free` may have any value."""
    suites: Mapping[str, Suite] = known_suites(plugin)
    results, display = by_metric(read_results(sources, tasks, suites), metric), DisplayNames(names or {})
    display.require_known(results, suites)
    results = select(select(results, "model", models, free), "vectors", vectors, free)
    named = list(map(display.result, results))
    asked = [display.task(name) for name in split_specs(list(tasks)) if name != "all"]
    return Choice(results, named, display, build_board(named, display.suites(suites), tasks), asked)


def metric_name(ranking: Ranking) -> str:
    """What the ranking's numbers are, as a paper would say it."""
    if isinstance(ranking, SuiteRanking):
        return "mean scaled score"
    return _METRICS.get(ranking.conditions.headline, ranking.conditions.headline.replace("_", " "))


def full_title(ranking: Ranking) -> str:
    """The task with its warnings, and the scoring rules that are not the default ones."""
    members = ranking.members if isinstance(ranking, SuiteRanking) else [ranking]
    departures = dict.fromkeys(rule for member in members for rule in member.conditions.departures)
    title = ranking.title
    if isinstance(ranking, SuiteRanking) and not ranking.is_named:
        title = title.replace(ranking.task, f"{len(members)} tasks" if members[1:] else members[0].task, 1)
    return ", ".join([title, *(rule.removeprefix("--") for rule in departures)])


def short_names(names: Sequence[RowName]) -> dict[RowName, str]:
    """Each row's model, with its space and corpus only where the rows have more than one."""
    has_spaces = len({name.space for name in names} - {NO_VECTORS}) > 1
    has_corpora = len({name.corpus for name in names} - {""}) > 1
    return {name: (name if has_spaces else name._replace(space="")).spell(has_corpora) for name in names}


def row_names(rankings: Sequence[Ranking]) -> dict[RowName, str]:
    """The short name of each row of these rankings, in the order in which they first come."""
    return short_names(list(dict.fromkeys(row.name for ranking in rankings for row in ranking.scored)))
