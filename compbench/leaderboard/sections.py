"""What the board says about each suite and task, as text and tables."""

from collections.abc import Sequence
from typing import NamedTuple

from compbench.leaderboard.board import Board
from compbench.leaderboard.rankings import Ranking
from compbench.leaderboard.rows import LOW_COVERAGE_MARK, Row, marks_of
from compbench.leaderboard.suites import SuiteRanking, SuiteRow
from compbench.leaderboard.tables import (
    Cell,
    Column,
    Table,
    intervals,
    numbers,
    spell_number,
    spell_p,
    speller,
    texts,
)
from compbench.result import RATERS

LEGEND = (
    "A row's possible ranks are those that the paired tests leave open (p below 0.05, after Holm's "
    "correction over all pairs). Intervals resample items. Pretrained rows have seen other text, from which "
    "nothing could be held out. Oracle rows read the test phrases and supervised rows read labels, so "
    "neither is ranked. Low coverage means under 80% of the items. Thinned rows rest on a shrunk corpus's "
    "samples, so a full build may score them differently."
)
SAW_TEST_PHRASES = {True: "yes", False: "no", None: "unknown"}


class Section(NamedTuple):
    """A heading with its text and tables. `group` is its place in a table of contents."""

    title: str
    group: str
    paragraphs: list[str]
    tables: list[Table]


def board_sections(board: Board, overall: bool) -> list[Section]:
    """The suites, then the tasks unless `overall`."""
    sections = list(map(_suite_section, board.suites))
    return sections if overall else sections + list(map(_task_section, board.rankings))


def introduction(board: Board) -> list[str]:
    """How to read the board, and what its unfinished suites lack."""
    nearest = {suite.task: suite.rows[0] for suite in board.unfinished}
    return [LEGEND] + [
        f"No row has a score on the suite {suite}. The nearest lacks {', '.join(row.lacks)}."
        for suite, row in nearest.items()
        if isinstance(row, SuiteRow)
    ]


def row_label(ranking: Ranking, row: Row) -> str:
    """A row's name in a plot, with the marks that must go wherever it is shown."""
    is_space = isinstance(ranking, SuiteRanking) and ranking.suite.ranks_spaces
    name = (row.name._replace(model="") if is_space else row.name).spell(len(ranking.corpora) > 1)
    marks = ", ".join(mark for mark in marks_of([row]) if mark != LOW_COVERAGE_MARK)
    return f"{name} ({marks})" if marks else name


def chart(suite: Ranking) -> Section:
    """A suite at a glance: each scored row's name, plotted interval and possible ranks."""
    labels = [row_label(suite, row) + (" †" if row.has("has_low_coverage") else "") for row in suite.scored]
    columns = [Column(column.heading, column.cells[: len(labels)]) for column in _score_columns(suite)]
    return Section(suite.title, "", _told_apart(suite), [Table([texts("Row", labels)], columns)])


def _suite_section(ranking: SuiteRanking) -> Section:
    suite, rows = ranking.suite, ranking.rows
    facts = [f"{suite.summary.rstrip('.')}."] if suite.summary else []
    facts.append(
        f"The score is the mean over {len(suite.tasks)} {'task' if len(suite.tasks) == 1 else 'tasks'}, each "
        "scaled so that chance is 0 and perfect is 1. Each task's column gives its own score, not scaled."
    )
    titles = {task: task for task in suite.tasks} | {member.task: member.title for member in ranking.members}
    details = [numbers(title, [row.values[task] for row in rows]) for task, title in titles.items()]
    table = _table(ranking, [], details, suite.ranks_spaces)
    return Section(ranking.title, "Suites", _paragraphs(facts, ranking), [table])


def _task_section(ranking: Ranking) -> Section:
    rows, citation = ranking.rows, ranking.rows[0].runs[0].citation
    columns = [
        numbers("p", [standing.p for standing in ranking.standings], spell_p),
        Column("Covered", [Cell(row.coverage, row.count("covered")) for row in rows]),
        numbers("Back-offs", [row.count("backoffs") for row in rows], str),
    ]
    if any(len(row.runs) > 1 for row in rows):
        columns.append(numbers("Seeds", [len(row.runs) for row in rows], str))
        columns.append(numbers("SD", [row.spread for row in rows]))
    others = dict.fromkeys(name for row in rows for name in row.values if name != ranking.conditions.headline)
    details = [numbers(name, [row.values.get(name) for row in rows], speller(name)) for name in others]
    tables = [_table(ranking, columns, details), *([_references(ranking)] if ranking.references else [])]
    facts = [f"Data: {citation.rstrip('.')}."] if citation else []
    group = "Development sets" if ranking.has("development") else "Tasks"
    return Section(ranking.title, group, _paragraphs(facts, ranking), tables)


def _paragraphs(facts: Sequence[str], ranking: Ranking) -> list[str]:
    corpus = [f"Corpus: {ranking.corpora[0]}."] if len(ranking.corpora) == 1 else []
    return [" ".join(own) for own in ([*facts, *corpus, *_told_apart(ranking)], ranking.caveats) if own]


def _told_apart(ranking: Ranking) -> list[str]:
    told, pairs = ranking.pairs_told_apart
    return [f"The tests tell apart {told:,} of {pairs:,} pairs of rows."] if pairs > 1 else []


def _table(ranking: Ranking, columns: list[Column], details: list[Column], of_spaces: bool = False) -> Table:
    models, spaces, corpora = zip(*(row.name for row in ranking.rows), strict=True)
    names = [texts("Model", models), texts("Space", spaces)]
    if of_spaces:
        names = [texts("Space", spaces), texts("Read by", models)]
    if len(ranking.corpora) > 1:
        names.append(texts("Corpus", corpora))
    notes = ["; ".join(row.notes) for row in ranking.rows]
    return Table(
        ranks=[Column("Rank", [Cell(str(each.rank or "-"), each.rank) for each in ranking.standings])],
        names=names,
        columns=[*_score_columns(ranking), *columns],
        details=details,
        notes=[texts("Notes", notes)] if any(notes) else [],
    )


def _score_columns(ranking: Ranking) -> list[Column]:
    scores, standings = [row.score for row in ranking.rows], ranking.standings
    values = [Cell(spell_number(s.row.score.value), s.row.score.value, s.rank == 1) for s in standings]
    ranks = [Cell(standing.possible_ranks, standing.best_rank) for standing in standings]
    headline = ranking.conditions.headline or "score"
    return [Column(headline, values), intervals(scores), Column("Possible ranks", ranks)]


def _references(ranking: Ranking) -> Table:
    references = sorted(ranking.references, key=lambda reference: reference.system != RATERS)
    saw = ["-" if r.system == RATERS else SAW_TEST_PHRASES[r.saw_test_phrases] for r in references]
    protocols = [reference.protocol for reference in references]
    return Table(
        caption="Scores from elsewhere, not ranked",
        names=[texts("System", [r.system for r in references])],
        columns=[
            texts("Metric", [r.metric for r in references]),
            Column("Score", [Cell(speller(r.metric)(r.value), r.value) for r in references]),
            texts("Saw test phrases", saw),
            texts("Source or method", [r.source for r in references]),
        ],
        notes=[texts("Protocol differs", protocols)] if any(protocols) else [],
    )
