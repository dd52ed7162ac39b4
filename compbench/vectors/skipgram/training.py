"""Epochs, threads and checkpoints.

The vocabulary is dealt into one group for each thread. In each turn, a thread trains its own group of words
against one group of contexts, and then the context groups move on by one thread (the stratified descent of
Gemulla et al. 2011). No two threads touch the same row, so there are no races and no copies to merge.
"""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from compbench.bags import Bags
from compbench.errors import CompbenchError
from compbench.support.files import replacing, seed_from
from compbench.support.progress import Bar, progress
from compbench.support.simd import LINE
from compbench.vectors.skipgram import SkipGram, keep_chances
from compbench.vectors.skipgram.descent import descent_for, padded_width
from compbench.vectors.skipgram.sampling import Noise, Windows, draw_examples, draw_windows

PASSAGE_EXAMPLES = 1 << 21  # a round trains on one passage of text for each thread
MIN_PASSAGE_TOKENS = 1 << 8
MIN_ROUNDS = 32  # in an epoch, so that the groups of a small corpus also alternate often
MAX_WEIGHT = 6  # the most negatives that one draw stands for
MAX_STEP = 0.25  # the most that weight times rate may be; at twice this, vectors grow without end
DIVERGED = 5  # times the loss of untrained vectors
MAX_VALUE = 1000  # in a vector; sound ones stay below about 10
MIN_LOSS_PAIRS = 100  # so that a few unlucky pairs do not look like divergence


class Passage(NamedTuple):
    """Whole sentences that are trained on together, with their learning rate and seed."""

    sentences: Bags
    rate: np.float32
    seed: int


def _aligned_zeros(groups: int, rows: int, dim: int) -> np.ndarray:
    """Every row starts on a cache line."""
    width = padded_width(dim)
    flat = np.zeros(groups * rows * width + LINE, np.float32)
    start = -flat.ctypes.data // flat.itemsize % LINE
    return flat[start : start - LINE].reshape(groups, rows, width)


class Trainer:
    """One run of skip-gram training. `options` must name a thread count."""

    def __init__(self, options: SkipGram, counts: np.ndarray, seed: int) -> None:
        self.options, self.seed = options, seed
        self.size, self.tokens = len(counts), int(counts.sum())
        if not self.tokens:
            raise CompbenchError("skipgram: the corpus has no words to train on")
        self.threads = min(options.threads, self.size)
        self.keep = keep_chances(counts, options.subsample)
        weights = counts.astype(np.float64) ** options.power
        expected = weights * (options.negatives / weights.sum())
        self.noise = [Noise.of(expected[group :: self.threads]) for group in range(self.threads)]
        self.max_weight = float(np.clip(MAX_STEP / options.rate, 1, MAX_WEIGHT))
        shape = (self.threads, math.ceil(self.size / self.threads), options.dim)
        self.tables = {"vectors": _aligned_zeros(*shape), "contexts": _aligned_zeros(*shape)}
        self.descend = descent_for(options.dim)

    def train(self, shards: Sequence[Bags], checkpoint: Path) -> dict[str, np.ndarray]:
        """Run the epochs that `checkpoint` lacks, and give the word and context vectors by word id."""
        epochs = self.options.epochs
        finished = self._start(checkpoint)
        with ThreadPoolExecutor(self.threads) as pool, progress("Skip-gram", epochs * self.tokens) as bar:
            bar.advance(finished * self.tokens)
            for epoch in range(finished, epochs):
                self._epoch(pool, shards, epoch, bar)
                if epoch + 1 < epochs:
                    with replacing(checkpoint) as scratch, scratch.open("wb") as file:
                        vectors, contexts = self.tables.values()
                        np.savez(file, epochs=epoch + 1, vectors=vectors, contexts=contexts)
        return {name: self._in_id_order(table) for name, table in self.tables.items()}

    def _epoch(self, pool: Executor, shards: Sequence[Bags], epoch: int, bar: Bar) -> None:
        untrained = (1 + self.options.negatives) * math.log(2)
        passages, totals = self._passages(shards, epoch), np.zeros(2)
        while batch := list(islice(passages, self.threads)):
            totals += self._round(pool, batch)
            loss = totals[0] / max(totals[1], MIN_LOSS_PAIRS)
            if not loss < DIVERGED * untrained:
                raise self._diverged(epoch)
            tokens = sum(len(passage.sentences.values) for passage in batch)
            bar.advance(tokens, f"epoch {epoch + 1} of {self.options.epochs}, loss {loss:.3f}")
        if not all(max(table.max(), -table.min()) < MAX_VALUE for table in self.tables.values()):
            raise self._diverged(epoch)

    def _start(self, checkpoint: Path) -> int:
        """Fill the tables, and say how many epochs they have had."""
        if checkpoint.exists():
            with np.load(checkpoint) as saved:
                if saved["vectors"].shape == self.tables["vectors"].shape:  # else the thread count changed
                    for name, table in self.tables.items():
                        table[:] = saved[name]
                    return int(saved["epochs"])
        random = np.random.default_rng(seed_from(self.seed, "start"))
        dim = self.options.dim
        reach = dim**-0.5  # wider than word2vec's start; it scores better on MEN dev
        for group in self.tables["vectors"]:
            group[:, :dim] = random.uniform(-reach, reach, (len(group), dim))
        return 0

    def _passages(self, shards: Sequence[Bags], epoch: int) -> Iterator[Passage]:
        """Runs of whole sentences, from one shard at a time in random order."""
        random = np.random.default_rng(seed_from(self.seed, epoch))
        largest = PASSAGE_EXAMPLES // (self.options.window * (1 + self.options.negatives))
        size = max(min(self.tokens // (MIN_ROUNDS * self.threads), largest), MIN_PASSAGE_TOKENS)
        done = epoch * self.tokens
        for number in random.permutation(len(shards)).tolist():
            shard = shards[number]
            cuts = np.searchsorted(shard.offsets, np.arange(0, len(shard.values), size))
            for start, stop in random.permutation(list(pairwise(np.union1d(cuts, [len(shard)])))):
                sentences = shard.span(start, stop)
                left = max(1 - done / (self.options.epochs * self.tokens), 1e-4)
                yield Passage(sentences, np.float32(self.options.rate * left), int(random.integers(1 << 62)))
                done += len(sentences.values)

    def _round(self, pool: Executor, passages: list[Passage]) -> np.ndarray:
        """Train on every pair in the passages. Gives the summed loss of a sample of pairs, and its size."""
        drawn = list(zip(passages, pool.map(self._windows, passages), strict=True))
        totals = np.zeros(2)
        for turn in range(self.threads):
            totals += sum(pool.map(partial(self._turn, drawn, turn), range(self.threads)))
        return totals

    def _windows(self, passage: Passage) -> Windows:
        words, offsets = np.array(passage.sentences.values, np.int32), passage.sentences.offsets
        state = np.uint64(passage.seed)
        return draw_windows(words, offsets, self.keep, self.options.window, self.threads, state)

    def _turn(self, drawn: list[tuple[Passage, Windows]], turn: int, group: int) -> np.ndarray:
        partner = (group + turn) % self.threads
        words, contexts = self.tables["vectors"][group], self.tables["contexts"][partner]
        totals = np.zeros(2)
        for passage, windows in drawn:
            state = np.uint64(seed_from(passage.seed, group, partner))
            examples = draw_examples(windows, group, partner, self.noise[partner], self.max_weight, state)
            totals += self.descend(words, contexts, examples, passage.rate)
        return totals

    def _diverged(self, epoch: int) -> CompbenchError:
        return CompbenchError(
            f"skipgram: training diverged in epoch {epoch + 1}; try a rate below {self.options.rate:g}"
        )

    def _in_id_order(self, table: np.ndarray) -> np.ndarray:
        ids = np.arange(self.size)
        return table[ids % self.threads, ids // self.threads, : self.options.dim]
