"""Keeping the garbage collector and the allocator out of the way."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

_SELDOM = 5_000_000


@contextmanager
def seldom_collecting() -> Iterator[None]:
    """Millions of small items hold no cycles, and searching them often would double the time.

    A composer may hold large arrays in a cycle, so young objects are searched before and after the block.
    """
    if (before := gc.get_threshold())[0] == _SELDOM:
        yield
        return
    gc.collect(1)
    gc.set_threshold(_SELDOM, *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)
        gc.collect(0)


def keep_for_long() -> None:
    """Move all objects to the collector's oldest generation, so that it does not search them soon."""
    if not gc.get_freeze_count():  # Otherwise the calling program has frozen objects of its own.
        gc.freeze()
        gc.unfreeze()


def reuse_freed_memory() -> None:
    """Have the C library keep freed arrays for the next ones, instead of asking the system for fresh pages.

    glibc keeps blocks up to the size of the largest, below 32 MB, that was freed so far: see mallopt(3).
    """
    np.empty(31 << 20, np.uint8)
