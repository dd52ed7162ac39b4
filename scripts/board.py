"""`python -m scripts.board` renders the board; with `--corpus DIR` it first runs every published row."""

import argparse
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

from compbench.cli.report import show_problems
from compbench.leaderboard import read_board
from compbench.leaderboard.formats import render
from compbench.leaderboard.plot import write_plot
from compbench.result import FAILED
from compbench.workflows.evaluate import run
from scripts.blocks import ROOT

#: Models that train for each functor leave out the large development sets.
TESTS = "phrases,sentences,men,verb-sense,semcor-senses,bird,reddy2011"
SUITES = "phrases,sentences"
#: For the models that draw random numbers.
SEEDS = (0, 1, 2)


class BoardEntry(NamedTuple):
    """What one `eval` is given. With no spaces, each model runs in its own."""

    models: str
    spaces: str | None
    tasks: str
    seeds: tuple[int, ...] = (0,)


FULL_ROWS = [
    BoardEntry("additive,multiplicative,head-only", "lmi,skipgram", "all"),
    BoardEntry("additive", "blend", "all"),
    BoardEntry("flagship,regression,plf,weighted-additive,dilation,full-additive,holistic", None, "all"),
    BoardEntry("tbsg,disamb-reg,disamb", None, TESTS, SEEDS),
    BoardEntry("relational,kronecker,copy-subject,copy-object,frobenius", None, "gs2011,ks2013,ks2014"),
    BoardEntry("additive", "transformer", f"{SUITES},words"),
    BoardEntry("transformer,transformer:model=intfloat/e5-small-v2", None, SUITES),
    BoardEntry("transformer:model=sentence-transformers/all-mpnet-base-v2", None, SUITES),
    BoardEntry("transformer:model=google-bert/bert-base-uncased", None, SUITES),
    BoardEntry("cross-encoder:model=cross-encoder/stsb-distilroberta-base", None, "sentences,anomaly"),
    BoardEntry("lm:model=openai-community/gpt2", None, "plausibility"),
]
STARTER_ROWS = [
    BoardEntry("additive,multiplicative", "lmi,skipgram", SUITES),
    BoardEntry("flagship", None, SUITES),
    BoardEntry("regression", None, "phrases"),
    BoardEntry("disamb-reg,tbsg", None, "phrases", SEEDS),
]
#: Short names for the plot. The tables keep the SPECs, so that a reader can run a row again.
NAMES = {
    "transformer:model=sentence-transformers/all-MiniLM-L6-v2": "all-MiniLM-L6-v2",
    "transformer:model=sentence-transformers/all-mpnet-base-v2": "all-mpnet-base-v2",
    "transformer:model=intfloat/e5-small-v2": "e5-small-v2",
    "transformer:model=google-bert/bert-base-uncased": "bert-base-uncased",
    "cross-encoder:model=cross-encoder/stsb-distilroberta-base": "stsb-distilroberta-base",
    "lm:model=openai-community/gpt2": "gpt2",
}

FOLDER = ROOT / "leaderboard"
RESULTS, STARTER_RESULTS = FOLDER / "results", FOLDER / "starter-results"
_FORMATS = {"board.md": "markdown", "board.tex": "latex", "board.csv": "csv", "board.html": "html"}
_TITLE, _PICTURE = "# compbench leaderboard\n", "\n![The suites' scores, with 95% intervals](board.svg)\n"


def rerun(rows: list[BoardEntry], corpus: str | None, target: Path) -> None:
    """Replace the results in `target`, once every row has run. A stopped run goes on from the cache."""
    with tempfile.TemporaryDirectory() as fresh:
        failed = 0
        for model, spaces, tasks, seeds in rows:
            print(f"{model} on {tasks}", flush=True)
            results = run(model, tasks, spaces, corpus, seeds=seeds, out=fresh, summary=True)
            show_problems(results)
            failed += sum(result.status == FAILED for result in results)
        if failed:
            raise SystemExit(f"{failed} rows failed, so {target} is left as it was")
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(fresh, target)


def pages() -> dict[Path, str]:
    """What each generated text file should hold."""
    board = read_board(RESULTS)
    rendered = {FOLDER / name: render(board, format) for name, format in _FORMATS.items()}
    rendered[FOLDER / "board.md"] = rendered[FOLDER / "board.md"].replace(_TITLE, _TITLE + _PICTURE, 1)
    starter = render(read_board(STARTER_RESULTS), "markdown")
    rendered[FOLDER / "starter.md"] = starter.replace(_TITLE, "# compbench leaderboard, on the starter\n", 1)
    return rendered


def main() -> None:
    """Run the rows if a corpus is given, and write the pages and the plot."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", help="the full Wikipedia build")
    if corpus := parser.parse_args().corpus:
        rerun(FULL_ROWS, corpus, RESULTS / "compbench")
        rerun(STARTER_ROWS, None, STARTER_RESULTS / "compbench")
    for path, text in pages().items():
        path.write_bytes(text.encode())
    write_plot(read_board(RESULTS, names=NAMES), FOLDER / "board.svg", overall=True)


if __name__ == "__main__":
    main()
