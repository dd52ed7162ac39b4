"""`errors` and `plot`: what is done with stored results after the scores are in."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from compbench.cli import options
from compbench.cli.leaderboard import Metric
from compbench.errors import warn

Results = Annotated[list[Path], Argument(metavar="RESULTS...", help="Result files, or folders of them.")]


def errors(
    folders: Results,
    model: Annotated[str, Option(metavar="SPEC", help="The model whose errors are shown.")],
    against: Annotated[str, Option(metavar="SPEC", help="The baseline.")],
    task: Annotated[list[str] | None, options.specs("Default: each task that both were run on.")] = None,
    by: Annotated[
        list[str] | None,
        Option(
            metavar="COLUMN",
            help="Break the score down by frequency, functor, gold, backoff, part, or a column of your file.",
        ),
    ] = None,
    top: Annotated[int, Option(min=0, metavar="N", help="How many items to list.")] = 10,
    vectors: Annotated[str | None, Option(metavar="SPEC", help="The space, if several were run.")] = None,
    against_vectors: Annotated[
        str | None, Option(metavar="SPEC", help="The baseline's space. Default: --vectors.")
    ] = None,
    plugin: Annotated[
        list[Path] | None, Option(metavar="FILE.py", help="Only for a task with a statistic of its own.")
    ] = None,
    corpus: Annotated[Path | None, Option(metavar="DIR", help="Only for such a task.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """List the items on which a model loses most to a baseline, and break its score down."""
    from compbench.leaderboard import error_report
    from compbench.leaderboard.board import known_suites
    from compbench.leaderboard.reading import read_results
    from compbench.workflows.analyse_errors import analyse_errors, results_of

    results = read_results(folders, task or (), known_suites(plugin or ()), keep_items=True)
    mine, theirs = (
        results_of(results, model, vectors),
        results_of(results, against, against_vectors or vectors),
    )
    analyses = analyse_errors(mine, theirs, corpus, plugin or ())
    columns = error_report.wanted_columns(analyses, by or [])
    if as_json:
        echo(json.dumps([error_report.as_json(analysis, columns, top) for analysis in analyses], indent=2))
    else:
        echo("\n\n".join("\n".join(error_report.as_lines(analysis, columns, top)) for analysis in analyses))


def plot(
    folders: Results,
    out: Annotated[Path, Option(metavar="FILE", help="The figure to write: .pdf, .svg or .png.")],
    x: Annotated[
        str,
        Option(metavar="OPTION", help="An option, such as layer. Default: the ranking.", show_default=False),
    ] = "",
    task: Annotated[
        list[str] | None, Option(metavar="NAME,...", help="Tasks or suites, a panel each.")
    ] = None,
    overall: Annotated[bool, Option("--overall", help="Pool the tasks, as a suite does.")] = False,
    metric: Metric = "",
    model: options.StoredModels = None,
    vectors: options.StoredVectors = None,
    name: options.Names = None,
    width: Annotated[
        float, Option(min=2, max=20, metavar="INCHES", help="The default fits one column.")
    ] = 3.0,
    plugin: options.Plugins = None,
) -> None:
    """Draw stored scores with their intervals, against an option or as a ranking."""
    from compbench.leaderboard.display_names import parse_names
    from compbench.leaderboard.figure import draw_figure
    from compbench.leaderboard.figure_files import require_writable
    from compbench.leaderboard.paper import choose

    require_writable(out)
    option, names = x.replace("-", "_"), parse_names(name or ())
    choice = choose(folders, task or (), metric, plugin or (), model or (), vectors or (), names, option)
    rankings = choice.rankings(overall)
    draw_figure(choice, rankings, option, width, out)
    for caveat in dict.fromkeys(caveat for ranking in rankings for caveat in ranking.caveats):
        warn(caveat)
