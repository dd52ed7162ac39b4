"""Giving equal things one number."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import TypeVar

import numpy as np

_Thing = TypeVar("_Thing", bound=Hashable)


def numbered(things: Iterable[_Thing]) -> tuple[list[_Thing], np.ndarray]:
    """The distinct things in the order in which they first come, and each thing's place among them."""
    numbers: defaultdict[_Thing, int] = defaultdict(count().__next__)
    places = np.fromiter(map(numbers.__getitem__, things), np.int64)
    return list(numbers), places


def renumbered(things: Sequence[_Thing], places: np.ndarray) -> tuple[list[_Thing], np.ndarray]:
    """Only the things at these places, each once, and the same places among those."""
    is_used = np.zeros(len(things), bool)
    is_used[places] = True
    used, new_places = np.flatnonzero(is_used), np.empty(len(things), np.int64)
    new_places[used] = np.arange(len(used))
    return [things[place] for place in used.tolist()], new_places[places]
