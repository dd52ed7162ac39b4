"""Time each piece of work beside its peer. COMPBENCH_THREADS sets the threads of both sides."""

import argparse
import pickle
import sys
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.harness import Contrast, Inputs, conllu_parts
from benchmarks.measure import duration, measure, print_header, print_row
from benchmarks.side import declared
from compbench.support.parallel import thread_count

NAMES = (
    "skipgram",
    "reading",
    "pipeline",
    "tbsg",
    "senses",
    "ridge",
    "probe",
    "resampling",
    "rated_pairs",
    "loading",
    "parsing",
    "pretrained",
    "flagship",
    "earlier",
)
_THREAD_SETTINGS = ("COMPBENCH_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


class Timed(NamedTuple):
    seconds: float
    answer: Any
    megabytes: float


def time_side(inputs: Inputs, name: str, number: int, side: str) -> Timed:
    job = inputs.scratch / "job.pickle"
    job.write_bytes(pickle.dumps((inputs, name, number, side)))
    usage = measure(
        [sys.executable, "-m", "benchmarks.side", job],
        COMPBENCH_CACHE=inputs.scratch / "cache",
        **dict.fromkeys(_THREAD_SETTINGS, thread_count()),
    )
    return Timed(*pickle.loads(job.read_bytes()), usage.megabytes)


def report(comparison: Contrast, ours: Timed, peer: Timed) -> bool:
    agreed, closeness = comparison.agree(ours.answer, peer.answer)
    ratio = peer.seconds / ours.seconds
    print_row(
        comparison.work,
        comparison.peer_name,
        duration(ours.seconds),
        duration(peer.seconds),
        f"{ratio:,.{2 if ratio < 3 else 1}f}x",
        f"{comparison.target:g}x" + ("" if ratio >= comparison.target else ", **missed**"),
        f"{ours.megabytes:,.0f} / {peer.megabytes:,.0f}",
        closeness if agreed else f"**differs**: {closeness}",
    )
    return agreed and ratio >= comparison.target


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("--conllu", type=conllu_parts, required=True, help="a folder of CoNLL-U parts")
    parser.add_argument("--corpus", type=Path, required=True, help="their full build")
    parser.add_argument("--raw-text", type=Path, help="text to parse")
    parser.add_argument("--parser", help="the spaCy pipeline that parses it")
    parser.add_argument("--earlier", type=Path, help="the compbench program of release 0.1.0")
    parser.add_argument("--only", default=",".join(NAMES), help="some of %(default)s")
    parser.add_argument("--skip", action="append", default=[], help="leave out rows with this word")
    given = parser.parse_args()
    names = given.only.split(",")
    if unknown := set(names) - set(NAMES):
        parser.error(f"no benchmark is called {min(unknown)}; there are {', '.join(NAMES)}")
    print(f"Threads on each side: {thread_count()}. Peak memory includes the untimed preparation.\n")
    print_header("Work", "Peer", "Ours", "Theirs", "Ratio", "Target", "Peak MB, ours / theirs", "Agreement")
    met = []
    with tempfile.TemporaryDirectory(prefix="compbench-benchmarks-") as scratch:
        corpus = given.corpus.resolve()
        inputs = Inputs(given.conllu, corpus, given.raw_text, given.parser, given.earlier, Path(scratch))
        for name in names:
            for number, comparison in enumerate(declared(name, inputs)):
                if any(word.lower() in comparison.work.lower() for word in given.skip):
                    continue
                try:
                    sides = [time_side(inputs, name, number, side) for side in ("ours", "peer")]
                    met.append(report(comparison, *sides))
                except RuntimeError as error:
                    print(error, file=sys.stderr)
                    print_row(comparison.work, comparison.peer_name, *[""] * 5, "**failed**")
                    met.append(False)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
