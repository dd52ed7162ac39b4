"""`flagship`, once fitted, against MiniLM, once loaded, on the sentence pairs of `sts3k`."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.stats import spearmanr

from benchmarks.evidence import evidence_for, items_of
from benchmarks.harness import Contrast, Inputs
from compbench import Item, Pair, parse_phrase
from compbench.running.episodes import fit
from compbench_models.flagship import Flagship
from compbench_models.transformer import Transformer


def _score(items: list[Item], similarities: np.ndarray) -> float:
    return float(spearmanr(similarities, [item.gold for item in items], nan_policy="omit").statistic)


def _ours(inputs: Inputs) -> Callable[[], float]:
    items = items_of("sts3k")
    pairs: list[Pair] = [(item.expressions[0], item.expressions[1]) for item in items]
    composer = fit(Flagship(), evidence_for(inputs, Flagship()), [side for pair in pairs for side in pair])
    composer.similarities([(parse_phrase("play-v piano-n"),) * 2])
    return lambda: _score(items, composer.similarities(pairs))


def _peer(inputs: Inputs) -> Callable[[], float]:
    """Like ours, it encodes each distinct sentence once."""
    from sentence_transformers import SentenceTransformer

    items, encoder = items_of("sts3k"), SentenceTransformer(Transformer.model)
    texts, rows = np.unique([[side.text for side in item.expressions] for item in items], return_inverse=True)
    encoder.encode(["play a piano"])

    def work() -> float:
        vectors = np.asarray(encoder.encode(texts.tolist(), normalize_embeddings=True))
        return _score(items, np.vecdot(*vectors[rows.reshape(-1, 2).T]))

    return work


def _no_worse(ours: float, peer: float) -> tuple[bool, str]:
    return ours >= peer, f"Spearman {ours:.3f} against {peer:.3f}"


def comparisons(inputs: Inputs) -> Iterator[Contrast]:
    """Neither side's time includes the fit or the loading, nor ours the parse, which the task ships."""
    yield Contrast(
        work="flagship on sts3k, once fitted",
        peer_name="MiniLM in sentence-transformers",
        target=10,
        ours=partial(_ours, inputs),
        peer=partial(_peer, inputs),
        agree=_no_worse,
    )
