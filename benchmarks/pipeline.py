"""CoNLL-U to ML2010 scores by whole commands, start-up included, against conllu, gensim and SciPy.

The peer parses on every core and reads only the columns that it needs. We also count phrases and resample.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.harness import Contrast, Inputs
from benchmarks.measure import COMPBENCH
from compbench.support.parallel import thread_count
from compbench.text.blocks import read_blocks
from compbench.vectors.skipgram import SkipGram

MIN_COUNT = 20
#: On so little text the seed moves either side's score by about this much, so several seeds are averaged.
TOLERANCE = 0.01


def _files(inputs: Inputs, parts: int) -> list[Path]:
    """The parts as files of equal size, one for each of the peer's processes."""
    files = [inputs.scratch / f"pipeline-{parts}-{number}.conllu" for number in range(thread_count())]
    if not files[-1].exists():
        for piece in (piece for block in read_blocks(inputs.conllu[:parts]) for piece in block.pieces):
            sentences = piece.content.strip().split(b"\n\n")
            step = len(sentences) // len(files) + 1
            for number, path in enumerate(files):
                with path.open("ab") as file:
                    file.write(b"\n\n".join(sentences[number * step : (number + 1) * step]) + b"\n\n")
    return files


def _json_from(*command: object) -> Any:
    return json.loads(subprocess.check_output(list(map(str, command))))


def _with_next_seed(score: Callable[[int], float]) -> Callable[[], float]:
    """Each run has a seed of its own, and gives the mean score of the runs so far."""
    scores: list[float] = []

    def work() -> float:
        scores.append(score(len(scores)))
        return fmean(scores)

    return work


def _ours(inputs: Inputs, parts: int) -> Callable[[], float]:
    def score(files: list[Path], seed: int) -> float:
        folder = Path(tempfile.mkdtemp(dir=inputs.scratch))
        os.environ["COMPBENCH_CACHE"] = str(folder / "cache")
        corpus = [f"--seed={seed}", "--vectors", "skipgram", "--out", folder / "corpus"]
        subprocess.check_output([*COMPBENCH, "build", *files, f"--min-count={MIN_COUNT}", *corpus])
        asked = ["--model", "additive", "--task", "ml2010", "--vectors", "skipgram", "--json"]
        rows = _json_from(*COMPBENCH, "eval", "--corpus", folder / "corpus", *asked)
        return fmean(row["metrics"]["spearman_raters"]["value"] for row in rows)

    files = _files(inputs, parts)
    score(files[:1], 0)  # numba compiles once for an install
    return _with_next_seed(partial(score, files))


def _peer(inputs: Inputs, parts: int) -> Callable[[], float]:
    options = SkipGram()
    settings = {
        "ratings": str(Path(os.environ["COMPBENCH_DATA"], "ml2010", "mitchell-lapata.txt")),
        "vector_size": options.dim,
        "window": options.window,
        "negative": options.negatives,
        "ns_exponent": options.power,
        "sample": options.subsample,
        "alpha": options.rate,
        "epochs": options.epochs,
        "min_count": MIN_COUNT,
        "workers": thread_count(),
    }
    files = _files(inputs, parts)

    def score(seed: int) -> float:
        script = ["-m", "benchmarks.pipeline_peer", json.dumps(settings | {"seed": seed})]
        return fmean(_json_from(sys.executable, *script, *files).values())

    return _with_next_seed(score)


def _agree(ours: float, peer: float) -> tuple[bool, str]:
    return ours >= peer - TOLERANCE, f"mean ML2010 score {ours:.3f} against {peer:.3f}"


def comparisons(inputs: Inputs) -> Iterator[Contrast]:
    for parts, size, seeds in ((1, "one part, three seeds", 3), (3, "three parts", 1)):
        yield Contrast(
            work=f"CoNLL-U to an ML2010 score, whole command, {size}",
            peer_name="conllu + gensim + SciPy",
            target=7,
            ours=partial(_ours, inputs, parts),
            peer=partial(_peer, inputs, parts),
            agree=_agree,
            repeats=seeds,
        )
