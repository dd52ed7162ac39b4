"""What a benchmark declares. `python -m benchmarks` times each side in a process of its own."""

from argparse import ArgumentTypeError
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Inputs:
    conllu: list[Path]  # a parsed corpus, in parts
    corpus: Path  # its full build
    raw_text: Path | None
    spacy_pipeline: str | None
    earlier: Path | None  # the `compbench` program of release 0.1.0
    scratch: Path  # kept for the whole run, so inputs can be generated once


#: A side prepares itself untimed (imports, loading, compiling) and returns the work to time. What the work
#: returns must pickle; if it is a function, it is called after the clock stops, to give the answer.
Side = Callable[[], Callable[[], Any]]


@dataclass(frozen=True)
class Contrast:
    """`comparisons(inputs)` is called again in each process, so declaring one must be cheap."""

    work: str
    peer_name: str
    target: float
    ours: Side
    peer: Side
    #: Takes our answer and the peer's; says whether they agree, and how closely in a few words.
    agree: Callable[[Any, Any], tuple[bool, str]]
    #: The best of this many runs counts, on both sides.
    repeats: int = 1


def conllu_parts(folder: str) -> list[Path]:
    if parts := sorted(Path(folder).resolve().glob("*.conllu*")):
        return parts
    raise ArgumentTypeError(f"{folder} holds no .conllu files")
