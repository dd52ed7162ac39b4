"""Giving equal things one number."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import TypeVar

import numpy as np

_Thing = TypeVar("_Thing", bound=Hashable)


def numbered(things: Iterable[_Thing]) -> tuple[list[_Thing], np.ndarray]:
    """The distinct things in the order in which they first come, and each thing's place among them."""
    numbers: defaultdict[_Thing, int] = defaultdict(count().__next__)
    places = np.fromiter(map(numbers.__getitem__, things), np.int64)
    return list(numbers), places
