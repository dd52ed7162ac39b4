"""The inner loop: stochastic gradient steps on weighted examples."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np

from compbench.support.compiled import compiled
from compbench.support.simd import LANES, LINE, add_scaled, dot, load, prefetch, store
from compbench.vectors.skipgram.sampling import Examples

WORDS_AHEAD, TARGETS_AHEAD = 3, 16  # between asking for a row and using it
LOSS_EVERY = 64  # batches; logarithms are too slow to take for all

_LIMIT, _STEPS = 8, 64  # the table's range of scores, and its entries for each unit
_SIGMOID = (1 / (1 + np.exp(_LIMIT - (np.arange(2 * _LIMIT * _STEPS) + 0.5) / _STEPS))).astype(np.float32)
_SIGMOID[[0, -1]] = 0, 1


@compiled
def _sigmoid(score: np.float32) -> np.float32:
    entry = np.int64((score + np.float32(_LIMIT)) * np.float32(_STEPS))
    return _SIGMOID[min(max(entry, 0), len(_SIGMOID) - 1)]


def _block(dim: int) -> int:
    """Registers to update at a time. Two blocks must fit AVX2's 16; the least padding wins."""
    return min((7, 6, 5), key=lambda registers: -dim % (registers * LANES))


def padded_width(dim: int) -> int:
    """Floats in a row of whole blocks and whole cache lines. The padding is zero, and stays so."""
    width = dim + -dim % (_block(dim) * LANES)
    return width + -width % LINE


@cache
def descent_for(dim: int) -> Callable[[np.ndarray, np.ndarray, Examples, np.float32], tuple[float, int]]:
    """The loop compiled for one dimension, over matrices of its `padded_width`."""
    registers, block = math.ceil(dim / LANES), _block(dim)

    def descend(
        vectors: np.ndarray, contexts: np.ndarray, examples: Examples, rate: np.float32
    ) -> tuple[float, int]:
        """Update both matrices. Gives the summed loss of a sample of batches, and their true pairs."""
        words, starts, targets, weights = examples
        steps = np.empty(len(targets), np.float32)
        last = len(targets) - 1
        loss, pairs = 0.0, 0
        for n in range(len(words)):
            word, start, stop = words[n], starts[n], starts[n + 1]
            for t in range(start, stop):
                vector = load(vectors, word, 0, registers, LANES)
                score = dot(vector, load(contexts, targets[t], 0, registers, LANES))
                error = -score if weights[t] > 0 else score
                steps[t] = rate * weights[t] * _sigmoid(error)
                if n % LOSS_EVERY == 0:
                    loss += abs(weights[t]) * np.logaddexp(0.0, error)
                    pairs += weights[t] > 0
            # Prefetching here, a block at a time, spreads the waits for memory over the arithmetic.
            for column in range(0, dim, block * LANES):
                prefetch(vectors, words[min(n + WORDS_AHEAD, len(words) - 1)], column, block)
                before = after = load(vectors, word, column, block, LANES)
                for t in range(start, stop):
                    prefetch(contexts, targets[min(t + TARGETS_AHEAD, last)], column, block)
                    context = load(contexts, targets[t], column, block, LANES)
                    store(contexts, targets[t], column, add_scaled(context, steps[t], before))
                    after = add_scaled(after, steps[t], context)
                store(vectors, word, column, after)
        return loss, pairs

    # numba names machine code after the function, and two cached dimensions must not share a name.
    descend.__qualname__ += str(dim)
    return compiled(descend)
