"""The wall time and peak memory of every command. Cold is with an empty COMPBENCH_CACHE."""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.measure import COMPBENCH, duration, measure, print_header, print_row
from compbench.corpus.folder import Corpus
from compbench.phrase import ADJ, NOUN
from compbench.result import OK, Result
from compbench.workflows.toy_corpus import toy_conllu

#: A row's title, its command, and whether to time it again on the cache that it filled.
Row = tuple[str, list[object], bool]


def write_ratings(path: Path, corpus: Corpus, pairs: int) -> None:
    random = np.random.default_rng(0)
    adjectives, nouns = (
        [word.lemma for word in corpus.words if word.pos == tag][:2000] for tag in (ADJ, NOUN)
    )
    columns = [random.choice(lemmas, pairs).tolist() for lemmas in (adjectives, nouns) * 2]
    with path.open("w", encoding="utf-8") as file:
        for a, b, c, d, rating in zip(*columns, random.integers(1, 8, pairs).tolist(), strict=True):
            file.write(f"{a} {b}\t{c} {d}\t{rating}\n")


def write_board(folder: Path, results: Path, count: int) -> None:
    """Real results, again and again under other models' names."""
    real = [result for result in map(Result.read, sorted(results.glob("*.json"))) if result.status == OK]
    for number in range(count):
        copy, row = divmod(number, len(real))
        name, origin = f"{real[row].model}-{copy}", real[row].provenance
        result = replace(
            real[row], model=name, provenance=replace(origin, model=replace(origin.model, name=name))
        )
        result.write(folder / f"{name}-{row}.json")


def rows(corpus: Corpus, scratch: Path, pairs: int, board: int) -> Iterator[Row]:
    """Commands run in `scratch`. The inputs of later rows are made from the outputs of earlier ones."""

    def plain(title: str, words: str, *more: object, again: bool = False) -> Row:
        return title, [*COMPBENCH, *words.split(), *more], again

    def on_corpus(title: str, words: str, again: bool = False) -> Row:
        return plain(title, words, "--corpus", corpus.path, again=again)

    yield plain("`--help`", "--help")
    yield plain("`list`", "list")
    yield on_corpus("`eval`, one model and task", "eval --model additive --task ml2010-vo", again=True)
    yield on_corpus("`eval` with no options", "eval --out results", again=True)
    call = (
        f"import compbench; compbench.evaluate('additive', 'ml2010', corpus={json.dumps(str(corpus.path))})"
    )
    yield "`compbench.evaluate`, one model on ML2010", [sys.executable, "-c", call], True
    for model in ("additive", "flagship"):
        for suite in ("phrases", "sentences"):
            yield on_corpus(
                f"`eval`, `{model}` on `{suite}`", f"eval --model {model} --task {suite}", again=True
            )
    grid = "eval --model regression,additive --grid ridge=0.1,1,10 --task ml2010 --out grid"
    yield on_corpus("`eval --grid`, three values", grid)
    yield on_corpus("`compare`, two models", "compare --model additive,regression --task ml2010-vo")
    sweep = "sweep --model regression --grid ridge=0.1,1,10 --select-on reconstruction-vo --task ml2010-vo"
    yield on_corpus("`sweep`, three values", sweep)
    yield on_corpus("`explain`", "explain play-v piano-n")
    yield on_corpus("`export`, all words and ML2010", "export vectors.bin --task ml2010")
    yield plain("`check`", "check regression", again=True)
    yield plain("`new-plugin`", "new-plugin my-model")
    (scratch / "toy.conllu").write_text(toy_conllu())
    yield plain("`build`, the toy corpus", "build toy.conllu --out toy")
    yield plain("`shrink`", "shrink --out small --focus ml2010", corpus.path)
    yield plain("`leaderboard`", "leaderboard results")
    yield plain("`leaderboard` with a plot", "leaderboard results --plot plot.svg")
    yield plain("`leaderboard --fragment`", "leaderboard grid --task ml2010 --fragment --out table.tex")
    yield plain("`plot`", "plot grid --x ridge --out figure.pdf")
    errors = "errors results --model tbsg --against additive --against-vectors lmi --by frequency,gold --task"
    yield plain("`errors` on `ml2010-an`", errors, "ml2010-an")
    yield plain("`errors` on `anomaly`", errors, "anomaly")
    write_ratings(scratch / "ratings.tsv", corpus, pairs)
    large = "eval --model additive --task ratings.tsv:type=adjective-noun"
    yield on_corpus(f"`eval`, {pairs:,} rated pairs of phrases", large, again=True)
    write_board(scratch / "board", scratch / "results", board)
    for form in ("markdown", "html"):
        yield plain(f"`leaderboard`, {board:,} results as {form}", f"leaderboard board --format {form}")


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.commands", description=__doc__)
    parser.add_argument("--corpus", type=Path, help="a corpus folder; by default the starter")
    parser.add_argument("--pairs", type=int, default=1_000_000, help="in the large rating file")
    parser.add_argument("--results", type=int, default=1000, help="on the large board")
    given, failures = parser.parse_args(), 0
    print_header("Command", "Cold", "Peak MB", "Repeated", "Peak MB")
    with tempfile.TemporaryDirectory(prefix="compbench-commands-") as name:
        scratch = Path(name)
        for title, command, again in rows(Corpus(given.corpus), scratch, given.pairs, given.results):
            cache, cells = tempfile.mkdtemp(dir=scratch), ["", "", "", ""]
            try:
                for run in range(1 + again):
                    usage = measure(command, scratch, COMPBENCH_CACHE=cache)
                    cells[2 * run : 2 * run + 2] = duration(usage.seconds), f"{usage.megabytes:,.0f}"
            except RuntimeError as error:
                print(error, file=sys.stderr)
                cells[0], failures = "**failed**", failures + 1
            print_row(title, *cells)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
