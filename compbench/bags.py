"""Rows of unequal length in two flat arrays: sentences, or the context words of phrases."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy.sparse import csr_array


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """Where each row starts, and the last one ends, given the rows' lengths."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


@dataclass(frozen=True)
class Bags:
    """Row `i` is `values[offsets[i]:offsets[i + 1]]`, with int32 values and int64 offsets.

    The values are usually word ids. `len(bags)` is the number of rows and `bags[i]` is one row, which may be
    empty. Methods give new bags and change nothing: `bags.means(vectors)` is each bag's mean word vector.
    """

    values: np.ndarray
    offsets: np.ndarray

    @classmethod
    def join(cls, parts: Sequence[Bags]) -> Bags:
        """The rows of all the parts, in order. There must be at least one part."""
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    @property
    def lengths(self) -> np.ndarray:
        """The number of values in each row."""
        return np.diff(self.offsets)

    @property
    def owners(self) -> np.ndarray:
        """The row of each value."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def span(self, start: int, stop: int) -> Bags:
        """The rows from `start` up to `stop`, without copying their values."""
        offsets = self.offsets[start : stop + 1]
        return Bags(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])

    def take(self, rows: np.ndarray) -> Bags:
        """A copy of the rows with these numbers, which may repeat but not be negative."""
        from compbench.bag_loops import copy_runs

        starts = self.offsets[rows]
        offsets = offsets_of(self.offsets[rows + 1] - starts)
        return Bags(copy_runs(self.values, starts, offsets), offsets)

    def keep(self, wanted: np.ndarray) -> Bags:
        """The same rows with only the values that the mask marks."""
        kept = np.flatnonzero(wanted)
        return Bags(self.values[kept], kept.searchsorted(self.offsets))

    def sorted(self) -> Bags:
        """Each row in ascending order, which leaves no trace of word order."""
        marked = self.owners.astype(np.int64) << 32 | self.values
        marked.sort()
        return Bags(marked.astype(np.int32), self.offsets)

    def recode(self, new_ids: np.ndarray) -> Bags:
        """Replace each value by its new id, dropping those whose new id is negative."""
        values = new_ids.take(self.values)
        return Bags(values, self.offsets).keep(values >= 0)

    def counts(self, width: int) -> csr_array:
        """A row of counts for each bag. A repeated value stays a repeated entry, which products add up."""
        from scipy.sparse import csr_array

        ones = np.ones(len(self.values), np.float32)
        return csr_array((ones, self.values.copy(), self.offsets.copy()), shape=(len(self), width))

    def means(self, vectors: np.ndarray) -> np.ndarray:
        """The mean of the rows of `vectors` that each bag names; zero for an empty bag."""
        from compbench.bag_loops import weighted_sums

        vectors = np.asarray(vectors, np.promote_types(vectors.dtype, np.float32))
        sums = weighted_sums(self.values, self.offsets, np.ones(len(self.values), np.float32), vectors)
        return sums / np.maximum(self.lengths, 1).astype(np.float32)[:, None]
