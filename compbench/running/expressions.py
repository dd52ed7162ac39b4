"""A million pairs may share a few thousand words, so what is said of an expression is worked out once."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, repeat
from operator import attrgetter

import numpy as np

from compbench.bags import offsets_of
from compbench.item import Item
from compbench.phrase import Expression
from compbench.support.numbering import numbered, renumbered

_ITEMS_AT_ONCE = 1 << 17


class ItemExpressions:
    """The expressions of some items. A "use" is one expression in one item; uses are in the items' order."""

    def __init__(self, items: Sequence[Item]) -> None:
        by_item = list(map(attrgetter("expressions"), items))
        #: Each expression once, in the order in which they first come, and the place among them of each use.
        self.distinct, self.places = numbered(chain.from_iterable(by_item))
        #: How many expressions each item has.
        self.sizes = np.fromiter(map(len, by_item), np.int64, len(items))
        #: Where each item's uses start, and the last one's end.
        self.offsets = offsets_of(self.sizes)

    def values(self, function: Callable[[Expression], object], dtype: type) -> np.ndarray:
        """The function's value for each use."""
        return np.fromiter(map(function, self.distinct), dtype, len(self.distinct))[self.places]

    def blocks(self, function: Callable[[Expression], str]) -> Iterator[tuple[slice, np.ndarray]]:
        """Runs of items, each with the function's text for its uses. All the texts at once would be large."""
        for start in range(0, len(self.sizes), _ITEMS_AT_ONCE):
            stop = min(start + _ITEMS_AT_ONCE, len(self.sizes))
            used, places = renumbered(self.distinct, self.places[self.offsets[start] : self.offsets[stop]])
            yield slice(start, stop), np.fromiter(map(function, used), object, len(used))[places]

    def joined(self, function: Callable[[Expression], str], separator: str) -> list[str]:
        """For each item, the function's text for each of its expressions, with the separator between."""
        texts = chain.from_iterable(block.tolist() for _, block in self.blocks(function))
        if 0 < self.sizes.max(initial=0) == self.sizes.min():  # The usual case, in half the time.
            return list(map(separator.join, zip(*[texts] * self.sizes[0], strict=True)))
        return list(map(separator.join, map(islice, repeat(texts), self.sizes.tolist())))

    def any(self, wanted: set[Expression]) -> np.ndarray:
        """A mask of the items that have one of these expressions."""
        return np.diff(offsets_of(self.values(wanted.__contains__, bool))[self.offsets]) > 0
