"""Pretrained models against sentence-transformers and minicons, each from an empty cache."""

import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from benchmarks.evidence import items_of
from benchmarks.harness import Contrast, Inputs
from compbench import Evidence, Sentence
from compbench.running.bench import Bench
from compbench.workflows.evaluate import run
from compbench_models.pretrained.lm import LanguageModel
from compbench_models.transformer import Transformer

_LANGUAGE_MODEL = "distilbert/distilgpt2"
_CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_PEER_BATCH = 32


def _texts(tasks: Sequence[str]) -> list[str]:
    texts = [expression.text for item in items_of(*tasks) for expression in item.expressions]
    # The peer takes minutes on all of anomaly. A sorted third keeps each adjective's phrases together.
    return sorted(texts)[: len(texts) // 3] if "anomaly" in tasks else texts


def _empty_the_cache(inputs: Inputs) -> None:
    os.environ["COMPBENCH_CACHE"] = tempfile.mkdtemp(dir=inputs.scratch)


def _our_rows(inputs: Inputs, specs: list[str]) -> Callable[[], Any]:
    """Whole rows are timed, with their intervals. The answer is the last one's score."""
    items_of("sts3k")
    run(specs[-1], "rg65", cache=False)

    def work() -> float | None:
        _empty_the_cache(inputs)
        return run(specs, "sts3k")[-1].score.value

    return work


def _their_evaluator() -> Callable[[], Any]:
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.evaluation import EmbeddingSimilarityEvaluator

    items, encoder = items_of("sts3k"), SentenceTransformer(Transformer.model)
    firsts, seconds = ([item.expressions[side].text for item in items] for side in (0, 1))
    evaluator = EmbeddingSimilarityEvaluator(firsts, seconds, [item.gold for item in items], _PEER_BATCH)
    encoder.encode(firsts[:_PEER_BATCH])
    return lambda: evaluator(encoder)["spearman_cosine"]


def _their_cross_encoder() -> Callable[[], Any]:
    from sentence_transformers import CrossEncoder
    from sentence_transformers.cross_encoder.evaluation import CrossEncoderCorrelationEvaluator

    items, network = items_of("sts3k"), CrossEncoder(_CROSS_ENCODER)
    pairs = [[side.text for side in item.expressions] for item in items]
    evaluator = CrossEncoderCorrelationEvaluator(pairs, [item.gold for item in items], batch_size=_PEER_BATCH)
    network.predict(pairs[:_PEER_BATCH])
    return lambda: evaluator(network)["spearman"]


def _our_probabilities(inputs: Inputs, tasks: Sequence[str]) -> Callable[[], Any]:
    sentences: Any = list(map(Sentence, _texts(tasks)))
    composer = LanguageModel(_LANGUAGE_MODEL).fit(Evidence(Bench().corpus, None))
    _empty_the_cache(inputs)
    composer.plausibilities(sentences[:1])

    def work() -> np.ndarray | None:
        _empty_the_cache(inputs)
        return composer.plausibilities(sentences)

    return work


def _minicons(tasks: Sequence[str]) -> Callable[[], Any]:
    from minicons.scorer import IncrementalLMScorer

    texts, scorer = _texts(tasks), IncrementalLMScorer(_LANGUAGE_MODEL)
    score = partial(scorer.sequence_score, reduction=lambda values: values.sum().item(), bos_token=True)
    score(texts[:1])
    batches = [texts[start : start + _PEER_BATCH] for start in range(0, len(texts), _PEER_BATCH)]
    return lambda: [value for batch in batches for value in score(batch)]


def _same_score(ours: float, peer: float) -> tuple[bool, str]:
    return abs(ours - peer) < 1e-4, f"Spearman {ours:.4f} and {peer:.4f}"


def _same_probabilities(ours: np.ndarray, peer: list[float]) -> tuple[bool, str]:
    gap = np.abs(ours - peer).max()
    return gap < 1e-2, f"{len(peer):,} log-probabilities within {gap:.0e}"


def comparisons(inputs: Inputs) -> Iterator[Contrast]:
    one_layer = partial(_our_rows, inputs, ["transformer"])
    yield Contrast(
        work="MiniLM on sts3k, all seven layers",
        peer_name="our last layer alone",
        target=0.67,
        ours=partial(_our_rows, inputs, [f"transformer:layer={layer}" for layer in range(7)]),
        peer=one_layer,
        agree=_same_score,
        repeats=3,
    )
    yield Contrast(
        work="MiniLM on sts3k, one row",
        peer_name="sentence-transformers' evaluator",
        target=1,
        ours=one_layer,
        peer=_their_evaluator,
        agree=_same_score,
        repeats=3,
    )
    yield Contrast(
        work="A cross-encoder on sts3k, one row",
        peer_name="sentence-transformers' evaluator",
        target=1,
        ours=partial(_our_rows, inputs, [f"cross-encoder:model={_CROSS_ENCODER}"]),
        peer=_their_cross_encoder,
        agree=_same_score,
        repeats=3,
    )
    sets = {"a third of anomaly": (["anomaly"], 10), "events and dtfit": (["events", "dtfit"], 2)}
    for name, (tasks, target) in sets.items():
        yield Contrast(
            work=f"DistilGPT2's log-probabilities on {name}",
            peer_name="minicons",
            target=target,
            ours=partial(_our_probabilities, inputs, tasks),
            peer=partial(_minicons, tasks),
            agree=_same_probabilities,
        )
