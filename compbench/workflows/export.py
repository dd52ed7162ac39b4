"""Writing word and composed phrase vectors under keys that other tools can read."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from compbench.errors import CompbenchError, warn
from compbench.evidence import Need
from compbench.model import Can
from compbench.phrase import Expression, Sentence
from compbench.running.bench import Bench
from compbench.running.episodes import fit
from compbench.support.failures import blaming_plugins
from compbench.support.parallel import repeatable_algebra
from compbench.vectors.files import write_vectors


def export(
    bench: Bench,
    out: Path,
    spec: str,
    vectors: Any,
    expressions: Sequence[Expression],
    words: bool,
    seed: int,
    holdout: str,
) -> tuple[int, int]:
    """Write the expressions' vectors, after the space's own if `words`. Gives their number and length."""
    if out.exists():
        raise CompbenchError(f"{out} exists; remove it, or choose another name")
    model = bench.model(spec)
    evidence = bench.evidence(model, vectors)
    has_words = words and Need.VECTORS in model.needs
    rows = list(zip(evidence.keys, evidence.key_vectors, strict=True)) if has_words else []
    if expressions := list(dict.fromkeys(expressions)):
        with repeatable_algebra(), blaming_plugins():
            composer = fit(model, evidence, expressions, seed, holdout)
            if Can.VECTORS not in composer.can:
                raise CompbenchError(f"{spec} gives no vectors, so there are none to write")
            composed = composer.vectors(expressions)
        found = dict(zip(expressions, composed, strict=True))
        rows += _keyed({expression: vector for expression, vector in found.items() if vector.any()})
        if missing := [str(expression) for expression, vector in found.items() if not vector.any()]:
            message = f"{len(missing)} not covered, so not written: {', '.join(missing[:10])}"
            warn(message)
    if not rows:
        raise CompbenchError("there is nothing to write; give --phrases or --task")
    if len({len(vector) for _, vector in rows}) > 1:
        raise CompbenchError(f"{spec} puts phrases and words in different spaces; add --no-words")
    unique = _with_unique_keys(rows)
    write_vectors(out, list(unique), np.array(list(unique.values())))
    return len(unique), len(rows[0][1])


def _keyed(vectors: dict[Expression, np.ndarray]) -> list[tuple[str, np.ndarray]]:
    """A key is the lemmas joined by `+`, with their tags where the lemmas alone would name two things.

    A sentence's key is its text, with `+` for each space and its target in square brackets.
    """
    uses = Counter(map(str, vectors))

    def key(expression: Expression) -> str:
        if isinstance(expression, Sentence):
            return "+".join(expression.marked.split())
        tagged = [f"{word.lemma}_{word.pos}".removesuffix("_") for word in expression.words]
        return "+".join(tagged if uses[str(expression)] > 1 else str(expression).split())

    return [(key(expression), vector) for expression, vector in vectors.items()]


def _with_unique_keys(rows: list[tuple[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """Spaces become `_`. A key that is taken by another vector gains underscores, so that none is lost."""
    taken, unique = {key for key, _ in rows}, dict[str, np.ndarray]()
    for key, vector in rows:
        name = re.sub(r"[ \t\r\n]", "_", key) or "_"
        while (name != key and name in taken) or not np.array_equal(unique.get(name, vector), vector):
            name += "_"
        unique[name] = vector
    return unique
