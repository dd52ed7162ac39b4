"""Keeping the garbage collector and the allocator out of the way."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Millions of small items hold no cycles, and searching them often would double the time."""
    before = gc.get_threshold()
    gc.set_threshold(500_000, *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)


def reuse_freed_memory() -> None:
    """Have the C library keep freed arrays for the next ones, instead of asking the system for fresh pages.

    glibc keeps blocks up to the size of the largest, below 32 MB, that was freed so far: see mallopt(3).
    """
    np.empty(31 << 20, np.uint8)
