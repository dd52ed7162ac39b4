"""A million rated word pairs, as whole commands. Only ours gives an interval and stores a result."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

import compbench
from benchmarks.harness import Contrast, Inputs
from benchmarks.measure import COMPBENCH

PAIRS, WORDS, DIM = 1_000_000, 5000, 300
_GENSIM = """
import sys
from gensim.models import KeyedVectors

vectors = KeyedVectors.load_word2vec_format(sys.argv[1], binary=True)
print(vectors.evaluate_word_pairs(sys.argv[2])[1].statistic)
"""


def input_files(scratch: Path, pairs: int) -> tuple[Path, Path]:
    """Random vectors in word2vec's binary format, and ratings from 0 to 10 that follow their cosines."""
    vectors_file, ratings_file = scratch / "rated-words.bin", scratch / f"rated-{pairs}.tsv"
    if not ratings_file.exists():
        random = np.random.default_rng(0)
        vectors = compbench.unit(random.normal(size=(WORDS, DIM))).astype("<f4")
        rows = (b"word%d " % number + vector.tobytes() for number, vector in enumerate(vectors))
        vectors_file.write_bytes(b"%d %d\n" % vectors.shape + b"".join(rows))
        left, right = random.integers(WORDS, size=(2, pairs))
        ratings = np.clip(5 + 20 * (vectors @ vectors.T)[left, right] + random.normal(size=pairs), 0, 10)
        np.savetxt(ratings_file, np.column_stack([left, right, ratings]), "word%d\tword%d\t%.2f")
    return vectors_file, ratings_file


def _ours(scratch: Path, pairs: int) -> Callable[[], Callable[[], float]]:
    def command(vectors: Path, ratings: Path) -> Callable[[], float]:
        os.environ["COMPBENCH_CACHE"] = tempfile.mkdtemp(dir=scratch)
        flags = [f"--vectors={vectors}", f"--task={ratings}"]
        subprocess.run([*COMPBENCH, "eval", "--model=additive", *flags], check=True, capture_output=True)
        return lambda: compbench.evaluate("additive", str(ratings), str(vectors)).score[0]

    command(*input_files(scratch, 100))  # Another file gets the kernels compiled.
    return partial(command, *input_files(scratch, pairs))


def _peer(scratch: Path, pairs: int) -> Callable[[], float]:
    command = [sys.executable, "-c", _GENSIM, *map(str, input_files(scratch, pairs))]
    return lambda: float(subprocess.check_output(command))


def _agree(ours: float, peer: float) -> tuple[bool, str]:
    return abs(ours - peer) < 1e-6, f"Spearman {ours:.6f} against {peer:.6f}"


def comparisons(inputs: Inputs) -> Iterator[Contrast]:
    yield Contrast(
        work=f"`eval` on {PAIRS:,} rated word pairs, whole command",
        peer_name="gensim's evaluate_word_pairs, with no interval",
        target=2,
        ours=partial(_ours, inputs.scratch, PAIRS),
        peer=partial(_peer, inputs.scratch, PAIRS),
        agree=_agree,
        repeats=3,
    )
