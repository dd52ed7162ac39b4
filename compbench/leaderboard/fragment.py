r"""One LaTeX table to `\input` into a paper. It needs the package booktabs, and no other."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from compbench.errors import CompbenchError
from compbench.leaderboard.escaping import escape_latex
from compbench.leaderboard.paper import full_title, metric_name, row_names
from compbench.leaderboard.rankings import Ranking, Standing
from compbench.leaderboard.rows import LOW_COVERAGE_MARK, marks_of
from compbench.leaderboard.suites import SuiteRanking
from compbench.leaderboard.tables import spell_number
from compbench.scoring.paired import ALPHA

FIRST_LINE = r"% compbench leaderboard table. It needs \usepackage{booktabs}."
_PAGE_LINES = 56
#: Widths in points: of a two-column paper's column and page, of an interval, and of a small letter.
_COLUMN_WIDTH, _PAGE_WIDTH, _CELL_WIDTH, _LETTER_WIDTH = 220, 450, 62, 4.5
#: Texts with more characters than these wrap.
_NAME_WIDTH, _HEADING_WIDTH = 24, 12
_MARKS = {
    "pretrained": ("p", "Pretrained on other text."),
    "oracle": ("o", "Reads the test phrases, and is not ranked."),
    "supervised": ("s", "Reads labels, and is not ranked."),
    "thinned": ("t", "Rests on a shrunk corpus's samples."),
    LOW_COVERAGE_MARK: ("c", "Covers under 80% of a task's items."),
}
#: LaTeX's default font encoding stops at these.
_ONLY_IN_T1 = "ðÐþÞąĄęĘįĮǫǪųŲŋŊđĐ«»\u2039\u203a„\u201a"


def render_fragment(
    rankings: Sequence[Ranking], caption: str = "", label: str = "", spread: bool = False
) -> str:
    """A row for each model and a column for each ranking, with intervals or the `spread` over seeds."""
    if not re.fullmatch(r"[A-Za-z0-9:._-]*", label):
        raise CompbenchError(f"--label takes letters, digits and : . _ -, not {label!r}")
    if not (rankings := [ranking for ranking in rankings if ranking.scored]):
        raise CompbenchError("no result has a defined score to show")
    if spread and all(row.spread is None for ranking in rankings for row in ranking.scored):
        raise CompbenchError("--spread needs several seeds: run `eval` with --seeds 0,1,2")
    names = row_names(rankings)
    # Each column is as wide as an interval, which goes under its score where there are several columns.
    name_width = _LETTER_WIDTH * (min(max(map(len, names.values())), _NAME_WIDTH) + 3)
    across = int((_PAGE_WIDTH - name_width) // _CELL_WIDTH)
    parts = [rankings[start : start + across] for start in range(0, len(rankings), across)]
    lines = [line for part in parts for line in _tabular(part, names, spread, len(rankings) > 1)]
    if sum(line.count(r" \\") + (r"\\[" in line) for line in lines) > _PAGE_LINES:
        raise CompbenchError("the table would not fit on a page: choose with --task and --model")
    table = "table" if name_width + _CELL_WIDTH * len(rankings) <= _COLUMN_WIDTH else "table*"
    sentences = [f"{caption.strip().rstrip('.')}." if caption.strip()[-1:] not in "?!" else caption.strip()]
    text = " ".join([*map(_text, filter(None, sentences)), *_key(rankings, spread)])
    # The list of tables gets plain text, since it is written to a file and read again.
    listed = _text(unicodedata.normalize("NFKD", caption or "Scores").encode("ascii", "ignore").decode())
    closing = [rf"\caption[{{{listed}}}]{{{text}}}", *([rf"\label{{{label}}}"] if label else [])]
    opening = [FIRST_LINE, rf"\begin{{{table}}}[tbp]", r"\centering\small\setlength{\tabcolsep}{4pt}"]
    return "\n".join([*opening, *lines, *closing, rf"\end{{{table}}}", ""])


def _tabular(rankings: Sequence[Ranking], names: dict, spread: bool, is_stacked: bool) -> Iterator[str]:
    is_long = max(map(len, names.values())) > _NAME_WIDTH
    yield rf"\begin{{tabular}}{{{'p{11em}' if is_long else 'l'}{'c' * len(rankings)}}}"
    yield r"\toprule"
    yield _line(["", *(_heading(full_title(ranking), "b") for ranking in rankings)])
    yield _line(["Model", *(_heading(metric_name(ranking), "t") for ranking in rankings)])
    yield r"\midrule"
    columns = [
        {own.row.name: own for own in ranking.standings[: len(ranking.scored)]} for ranking in rankings
    ]
    for name, text in names.items():
        cells = [column.get(name) for column in columns]
        if not (present := [cell.row for cell in cells if cell]):
            continue
        # Low coverage belongs to one score, and the other marks to the whole row.
        marks = _superscript([_MARKS[mark][0] for mark in marks_of(present) if mark != LOW_COVERAGE_MARK])
        shown = (r"\raggedright " if is_long else "") + _text(text) + marks
        scores, margins = [_score(cell) for cell in cells], [_margin(cell, spread) for cell in cells]
        if is_stacked and not spread:
            yield _line([shown, *map(_stack, scores, margins)]) + r" \addlinespace[2pt]"
        else:
            yield _line(
                [shown, *(f"{score} {margin}".strip() for score, margin in zip(scores, margins, strict=True))]
            )
    yield from [r"\bottomrule", r"\end{tabular}\par\smallskip"]


def _line(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _stack(top: str, bottom: str) -> str:
    return rf"\begin{{tabular}}[t]{{@{{}}c@{{}}}}{top}\\[-2pt]{bottom}\end{{tabular}}" if bottom else top


def _heading(text: str, edge: str) -> str:
    return (
        _text(text)
        if len(text) <= _HEADING_WIDTH
        else rf"\parbox[{edge}]{{5.8em}}{{\centering {_text(text)}}}"
    )


def _superscript(marks: Sequence[str]) -> str:
    return rf"$^{{\mathrm{{{','.join(marks)}}}}}$" if marks else ""


def _number(value: float | None) -> str:
    return spell_number(value).replace("-", "$-$")


def _is_close(standing: Standing) -> bool:
    return standing.rank != 1 and standing.p is not None and standing.p >= ALPHA


def _score(standing: Standing | None) -> str:
    if standing is None:
        return "--"
    number = _number(standing.row.score.value)
    marks = [r"\dagger"] if _is_close(standing) else []
    marks += [_MARKS[LOW_COVERAGE_MARK][0]] if standing.row.has("has_low_coverage") else []
    return (rf"\textbf{{{number}}}" if standing.rank == 1 else number) + _superscript(marks)


def _margin(standing: Standing | None, spread: bool) -> str:
    if standing is None:
        return ""
    score, deviation = standing.row.score, standing.row.spread
    if spread:
        return "" if deviation is None else rf"{{\scriptsize$\pm$\,{_number(deviation)}}}"
    return "" if score.low is None else rf"{{\scriptsize[{_number(score.low)}, {_number(score.high)}]}}"


def _key(rankings: Sequence[Ranking], spread: bool) -> Iterator[str]:
    """The sentences that say how to read the table."""
    rows = [row for ranking in rankings for row in ranking.scored]
    counts = sorted({len(row.seeds) for row in rows} - {1})
    seeds = f"{' or '.join(map(str, counts))} seeds"
    if spread:
        yield rf"Mean $\pm$ standard deviation over {seeds}."
    else:
        yield r"Brackets hold 95\% bootstrap intervals."
        yield from [f"Repeated runs are averaged over {seeds}."] if counts else []
    if any(isinstance(ranking, SuiteRanking) for ranking in rankings):
        yield "A scaled score is 0 at chance and 1 if perfect."
    yield "The best is in bold."
    if any(_is_close(standing) for ranking in rankings for standing in ranking.standings):
        yield rf"$^\dagger$Not told apart from it (paired test, Holm-corrected $p \geq {ALPHA}$)."
    for mark in marks_of(rows):
        yield _superscript([_MARKS[mark][0]]) + _text(_MARKS[mark][1])
    yield from map(_text, dict.fromkeys(caveat for ranking in rankings for caveat in ranking.caveats))


def _text(text: str) -> str:
    """Users' text, shown as typed in any font encoding, since a fragment has no say in the preamble."""
    escaped = escape_latex(unicodedata.normalize("NFC", text))
    escaped = escaped.replace(r"\textquotedbl{}", r"\texttt{\char34}")
    escaped = re.sub("'(?=')", "'{}", escaped.replace(r"\textquotesingle{}", "'"))
    return "".join(letter if letter.isascii() else _letter(letter) for letter in escaped)


def _letter(letter: str) -> str:
    greek = re.fullmatch(r"GREEK SMALL LETTER (?!OMICRON)(\w+)", unicodedata.name(letter, ""))
    if greek and "\u03b1" <= letter <= "\u03c9":
        return rf"$\{greek[1].lower().replace('lamda', 'lambda')}$"
    if letter <= "ÿ" and letter.isalpha() and letter not in _ONLY_IN_T1:
        return letter
    shown = rf"{{\fontencoding{{T1}}\selectfont {letter}}}" if letter in _ONLY_IN_T1 else letter
    # pdfLaTeX stops at a character that it has no glyph for, so it shows the code point instead.
    known = rf"\ifcsname u8:\detokenize{{{letter}}}\endcsname {shown}\else[U+{ord(letter):04X}]\fi"
    return rf"{{\ifdefined\Umathcode {letter}\else{known}\fi}}"
