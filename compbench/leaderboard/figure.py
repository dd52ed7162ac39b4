"""A figure for a paper: the score against an option, or the ranking."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from compbench.errors import CompbenchError
from compbench.leaderboard.curves import Series, series_of
from compbench.leaderboard.escaping import one_line
from compbench.leaderboard.figure_files import write_figure
from compbench.leaderboard.paper import Choice, full_title, metric_name, row_names
from compbench.leaderboard.rankings import Ranking
from compbench.leaderboard.rows import Row, marks_of

MOST_PANELS, MOST_ROWS = 8, 40
_STYLE = {
    **{"font.size": 8, "axes.titlesize": 8, "xtick.labelsize": 7, "ytick.labelsize": 7, "legend.fontsize": 7},
    **{"axes.spines.top": False, "axes.spines.right": False, "axes.linewidth": 0.6, "text.parse_math": False},
    # Type 42 is TrueType. Venues refuse the default, Type 3.
    **{"pdf.fonttype": 42, "svg.fonttype": "path", "svg.hashsalt": "compbench"},
}
# Colour never carries anything alone: each curve has its own marker, and each baseline its own dashes.
_COLOURS = ("#08519c", "#d55e00", "#007f5c", "#7b3294", "#8c6d00", "#b2182b", "#3690c0", "#444444")
_MARKERS = "os^Dv<>P"
_DASHES = ((5, 2), (1, 1.5), (5, 1.5, 1, 1.5), (10, 2), (2.5, 2.5), (5, 1.5, 1, 1.5, 1, 1.5))
#: At 7 points, in characters an inch and inches a line.
_CHARACTERS, _LINE = 16, 0.125
_MOST_BANDS, _MOST_TICKS = 2, 13


def draw_figure(choice: Choice, rankings: Sequence[Ranking], option: str, width: float, path: Path) -> None:
    """Write a panel for each ranking, `width` inches wide in all. With no `option`, panels rank the rows."""
    if not (rankings := [ranking for ranking in rankings if ranking.scored]):
        raise CompbenchError("no result has a defined score to draw")
    if len(rankings) > MOST_PANELS:
        raise CompbenchError(f"a figure holds {MOST_PANELS} tasks, not {len(rankings)}: choose with --task")
    columns = min(len(rankings), max(1, int(width // (2.2 if option else 3))))
    with style.context(["default", _STYLE]):
        figure = Figure(layout="constrained")
        if option:
            height = _curves(figure, rankings, series_of(choice, rankings, option), option, width, columns)
        else:
            height = _rankings(figure, rankings, width, columns)
        figure.set_size_inches(width, height)
        write_figure(figure, path)


def _wrapped(text: str, inches: float) -> str:
    """A long SPEC breaks after a colon or a slash, if it can."""
    text = one_line(text if len(text) <= 200 else f"{text[:100]}…{text[-100:]}")
    lines = fill(text.replace(":", ":\0 ").replace("/", "/\0 "), int(inches * _CHARACTERS))
    return lines.replace("\0 ", "").replace("\0", "")


def _marked(name: str, rows: Sequence[Row]) -> str:
    return f"{name} ({', '.join(marks)})" if (marks := marks_of(rows)) else name


def _ends(rows: Sequence[Row]) -> np.ndarray:
    """The values, the low ends and the high ends, with NaN where there is no interval."""
    return np.array([(row.score.value, row.score.low, row.score.high) for row in rows], float).T


def _rankings(figure: Figure, rankings: Sequence[Ranking], width: float, columns: int) -> float:
    """Draw each ranking from the best down, and give the height that the figure needs."""
    names, room = row_names(rankings), width / columns
    if (most := max(len(ranking.scored) for ranking in rankings)) > MOST_ROWS:
        raise CompbenchError(f"a figure ranks {MOST_ROWS} rows, not {most}: choose with --model")
    labels = [[_wrapped(_marked(names[r.name], [r]), room / 2) for r in own.scored] for own in rankings]
    sizes = [np.array([label.count("\n") + 1.5 for label in own]) for own in labels]
    heights = [max(map(sum, sizes[at : at + columns])) for at in range(0, len(sizes), columns)]
    grid = figure.add_gridspec(len(heights), columns, height_ratios=heights)
    for index, ranking in enumerate(rankings):
        axes, places = figure.add_subplot(grid[index]), sizes[index].cumsum() - sizes[index] / 2
        values, lows, highs = _ends(ranking.scored)
        axes.hlines(places, lows, highs, color=_COLOURS[0], linewidth=1.1)
        faces = [_COLOURS[0] if row.is_ranked else "white" for row in ranking.scored]
        axes.scatter(values, places, 16, faces, edgecolors=_COLOURS[0], linewidths=0.9, zorder=3)
        axes.set_yticks(places, labels[index])
        axes.set_ylim(sizes[index].sum(), 0)
        axes.set_xlabel(_wrapped(f"{metric_name(ranking)} on {full_title(ranking)}", room * 0.45))
        axes.locator_params(axis="x", nbins=4)
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x", color="0.9", linewidth=0.5)
        axes.set_axisbelow(True)
        axes.spines["left"].set_visible(False)
    return _LINE * sum(heights) + 0.6 * len(heights)


def _curves(
    figure: Figure,
    rankings: Sequence[Ranking],
    panels: list[list[Series]],
    option: str,
    width: float,
    columns: int,
) -> float:
    """Draw the score against the option, and give the height that the figure needs."""
    rows: dict[tuple[bool, str], list[Row]] = {}
    for series in sorted((series for panel in panels for series in panel), key=lambda own: own.is_baseline):
        rows.setdefault((series.is_baseline, series.name), []).extend(series.rows.values())
    curves, baselines = ([key for key in rows if key[0] is kind] for kind in (False, True))
    if len(curves) > len(_MARKERS) or len(baselines) > len(_DASHES):
        raise CompbenchError(
            f"a figure holds {len(_MARKERS)} curves and {len(_DASHES)} baselines, "
            f"not {len(curves)} and {len(baselines)}: choose with --model and --vectors"
        )
    looks: dict[tuple[bool, str], dict[str, Any]] = {}
    for key, colour, marker in zip(curves, _COLOURS, _MARKERS, strict=False):
        looks[key] = {"color": colour, "marker": marker, "markersize": 3.5, "linewidth": 1.1}
    for key, dashes in zip(baselines, _DASHES, strict=False):
        looks[key] = {"color": "0.15", "dashes": dashes, "linewidth": 0.9}
    values = sorted(
        {x for panel in panels for own in panel if not own.is_baseline for x in own.rows}, key=_order
    )
    lines = ceil(len(rankings) / columns)
    for index, (ranking, panel) in enumerate(zip(rankings, panels, strict=True)):
        axes = figure.add_subplot(lines, columns, index + 1)
        _panel(axes, panel, values, looks, width / columns)
        axes.set(xlabel=one_line(option), ylabel=_wrapped(metric_name(ranking), 1.5))
        axes.set_title(_wrapped(full_title(ranking), 0.75 * width / columns))
    names = [_marked(name, own) for (_, name), own in rows.items()]
    abreast = min(len(names), max(1, int(width / (0.6 + max(map(len, names)) / _CHARACTERS))))
    # Matplotlib leaves out a label that starts with an underscore.
    labels = [f" {text}" if (text := _wrapped(name, width - 0.6))[0] == "_" else text for name in names]
    handles = [Line2D([], [], **looks[key]) for key in rows]
    figure.legend(handles, labels, loc="outside lower center", ncols=abreast, frameon=False, handlelength=3)
    return 2 * lines + 0.1 + _LINE * sum(label.count("\n") + 1.4 for label in labels) / abreast


def _order(value: Any) -> tuple[bool, Any]:
    return (False, value) if _is_number(value) else (True, str(value))


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _panel(axes: Axes, panel: list[Series], values: list[Any], looks: dict, width: float) -> None:
    is_numeric = all(map(_is_number, values))
    places = dict(zip(values, _places(values) if is_numeric else range(len(values)), strict=True))
    span = max(places.values()) - min(places.values()) or 1
    curves, baselines = ([own for own in panel if own.is_baseline is kind] for kind in (False, True))
    for number, series in enumerate(curves):
        look, own = looks[False, series.name], sorted(series.rows, key=_order)
        scores, lows, highs = _ends([series.rows[value] for value in own])
        # Curves stand a little apart, so that their intervals do not hide each other.
        shift = (number - (len(curves) - 1) / 2) * span * (0.012 if is_numeric else 0.04)
        x = np.array([places[value] for value in own]) + shift
        axes.vlines(x, lows, highs, color=look["color"], linewidth=0.7)
        axes.plot(x, scores, linestyle="-" if is_numeric else "", zorder=3, **look)
    for number, series in enumerate(baselines):
        score, low, high = _ends([series.rows[None]])[:, 0]
        axes.axhline(score, **looks[True, series.name])
        if len(baselines) > _MOST_BANDS:
            # More bands would merge, so the intervals stand to the right of the curves.
            x = max(places.values()) + span * (0.07 + 0.025 * number)
            axes.plot([x] * 3, [low, score, high], color="0.15", linewidth=0.7, marker="_", markersize=3)
        elif np.isfinite(low):
            axes.axhspan(low, high, color="0.5", alpha=0.16, linewidth=0)
    shown = values[:: ceil(len(values) / _MOST_TICKS)] if is_numeric else values
    if is_numeric:
        shown = _spaced(shown, places, span / (width - 0.6))
    texts = [
        f"{x:g}" if is_numeric else _wrapped(str(x) or "default", max(0.4, (width - 0.6) / len(shown)))
        for x in shown
    ]
    axes.set_xticks([places[value] for value in shown], texts)
    axes.margins(x=0.05 if is_numeric else 0.5 / span)
    axes.locator_params(axis="y", nbins=5)


def _places(values: list[float]) -> list[float]:
    """Values such as 0.1, 1, 10 are placed by their logarithm, and a 0 one step before them."""
    positive = np.array([value for value in values if value > 0])
    if values[0] < 0 or len(positive) < 3:
        return values
    steps, log_steps = np.diff(positive), np.diff(np.log(positive))
    if steps.std() / steps.mean() <= log_steps.std() / log_steps.mean() + 0.3:
        return values
    zero = [np.log(positive[0]) - log_steps.mean()] if values[0] == 0 else []
    return [*zero, *np.log(positive)]


def _spaced(values: list[float], places: dict, inch: float) -> list[float]:
    """The values whose labels have room. `inch` is the length of an inch on the axis."""
    shown = values[:1]
    for value in values[1:]:
        room = (len(f"{value:g}{shown[-1]:g}") / 2 + 1) / _CHARACTERS
        if places[value] - places[shown[-1]] >= room * inch:
            shown.append(value)
    return shown
