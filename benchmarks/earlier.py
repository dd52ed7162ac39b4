"""Whole commands beside the same ones in release 0.1.0, each with an empty cache."""

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.harness import Contrast, Inputs
from benchmarks.measure import COMPBENCH

#: Since then, the sentences that hold a test phrase are left out of sense induction.
TOLERANCE = 0.002
#: The score of each row.
Scores = list[float | None]


def _side(program: Sequence[object], flags: Sequence[object], scratch: Path) -> Callable[[], Scores]:
    def work(*flags: object) -> Scores:
        # The earlier program must not find today's code.
        ours = {"PYTHONPATH"} if program != COMPBENCH else set()
        environment = {name: value for name, value in os.environ.items() if name not in ours}
        environment["COMPBENCH_CACHE"] = tempfile.mkdtemp(dir=scratch)
        output = subprocess.check_output(
            list(map(str, [*program, "eval", *flags, "--json"])), env=environment
        )
        rows = [row for row in json.loads(output) if row["status"] == "ok"]
        return [row["metrics"][row["headline"]]["value"] for row in rows]

    work("--model", "disamb-reg,tbsg", "--task", "ml2010-an")  # numba compiles once for an install
    return partial(work, *flags)


def _same_score(ours: Scores, earlier: Scores) -> tuple[bool, str]:
    first, second = ours[0] or 0, earlier[0] or 0
    return abs(first - second) < TOLERANCE, f"Spearman {first:.4f} against {second:.4f}"


def _as_many_rows(ours: Scores, earlier: Scores) -> tuple[bool, str]:
    return len(ours) >= len(earlier), f"{len(ours)} rows against {len(earlier)}"


def comparisons(inputs: Inputs) -> Iterator[Contrast]:
    """Nothing, unless the earlier program is given."""
    anomaly = ["--task", "anomaly", "--corpus", inputs.corpus, "--model"]
    for work, flags, target, agree, repeats in (
        ("`disamb-reg` on `anomaly`", [*anomaly, "disamb-reg"], 2, _same_score, 3),
        ("`tbsg` on `anomaly`", [*anomaly, "tbsg"], 1.3, _same_score, 3),
        ("`eval` with no options", [], 1, _as_many_rows, 1),
    ):
        if inputs.earlier:
            yield Contrast(
                work=f"{work}, whole command",
                peer_name="compbench 0.1.0",
                target=target,
                ours=partial(_side, COMPBENCH, flags, inputs.scratch),
                peer=partial(_side, [inputs.earlier], flags, inputs.scratch),
                agree=agree,
                repeats=repeats,
            )
