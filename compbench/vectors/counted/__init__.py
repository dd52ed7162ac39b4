"""Count spaces: co-occurrence counts, weighted, normalised, reduced by SVD and normalised again."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

import numpy as np

from compbench.bags import Bags
from compbench.corpus.arrays import appending, load_array
from compbench.corpus.folder import Corpus
from compbench.errors import warn
from compbench.options import Configurable, option
from compbench.support.parallel import in_threads, open_workers
from compbench.support.progress import progress
from compbench.vectors.geometry import unit
from compbench.vectors.space import Arrays

_CELLS_AT_ONCE = 1 << 27
_CHUNK_ROWS = 2048


@dataclass(frozen=True)
class Lmi(Configurable):
    """The space of Kartsaklis et al. (2014): local mutual information, normalised, reduced by SVD.

    The fields are its options, and one that is out of bounds raises `CompbenchError`. Subclass it with
    another `name` and other defaults for a count space of your own.
    """

    name: ClassVar[str] = "lmi"
    #: How many of the commonest words serve as contexts, after the first `skip`.
    contexts: int = option(2000, low=1, high=20_000)
    skip: int = option(50, low=0)
    #: Content words on each side.
    window: int = option(5, low=1, high=100)
    weighting: str = option("lmi", choices=("lmi", "ppmi"))
    #: The power that smooths the context distribution.
    smoothing: float = option(1.0, low=0, high=1)
    #: 0 leaves the weighted counts unreduced, and so non-negative.
    dim: int = option(300, low=0)

    def build(self, corpus: Corpus, seed: int, workspace: Path) -> Arrays:
        """Gives `vectors`, a unit or zero row for each word id, and the arrays that `embed` needs.

        A corpus with too few words gets fewer contexts and dimensions, with a warning. `seed` is not used.
        """
        from compbench.vectors.counted.cooccurrence import cooccurrences

        words = len(corpus.counts)
        skip = min(self.skip, words // 10)
        width = min(self.contexts, words - skip)
        dim = min(self.dim or width, width)
        if width < self.contexts:
            warn(f"{self.name} has only {width} context words and {dim} dimensions: the corpus is small")
        columns = np.full(words, -1, np.int32)
        columns[skip : skip + width] = np.arange(width)
        arrays = {"word_columns": columns}
        step = _CELLS_AT_ONCE // width
        with progress(f"Counting {self.name}", words) as bar, appending(workspace, "vectors") as append:
            for first in range(0, words, step):
                counts = cooccurrences(corpus.shards, columns, first, min(step, words - first), self.window)
                # The commonest words fix the basis. Any others are put into it just as phrases are.
                if first == 0:
                    totals = counts.sum(0, dtype=np.float64) ** self.smoothing
                    arrays["background"] = (totals / max(1, totals.sum())).astype(np.float32)
                rows = self._weigh_rows(counts, arrays["background"])
                if self.dim and first == 0:
                    arrays["basis"] = top_directions(rows, dim)
                append(unit(project(rows, arrays["basis"])) if self.dim else rows)
                del counts, rows
                bar.advance(step)
        return arrays | {"vectors": load_array(workspace, "vectors")}

    def embed(self, arrays: Arrays, bags: Bags) -> np.ndarray:
        """A vector for each bag of word ids, weighted, normalised and reduced as the words' counts were.

        `arrays` is what `build` gave. A bag that holds no context word gets zeros.
        """
        from compbench.bag_loops import tally, weighted_sums

        contexts = bags.recode(arrays["word_columns"])
        columns, offsets, counts = tally(
            contexts.values, contexts.offsets, np.full(len(arrays["background"]), -1)
        )
        owners = Bags(columns, offsets).owners
        totals = contexts.lengths.astype(np.float32)[owners]
        weights = self._weigh(counts, totals * arrays["background"][columns])
        if self.dim:
            return unit(weighted_sums(columns, offsets, weights, arrays["basis"]))
        rows = np.zeros((len(bags), len(arrays["background"])), np.float32)
        rows[owners, columns] = weights
        return unit(rows)

    def _weigh(self, counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
        ratios = np.divide(counts, expected, out=np.ones_like(counts), where=expected > 0)
        positive_pmi = np.log(np.maximum(ratios, 1, out=ratios), out=ratios)
        return positive_pmi * counts if self.weighting == "lmi" else positive_pmi

    def _weigh_rows(self, counts: np.ndarray, background: np.ndarray) -> np.ndarray:
        """Weighted unit rows, written over the counts to save memory."""
        rows = counts.view(np.float32)

        def weigh(start: int) -> None:
            chunk = counts[start : start + 64].astype(np.float32)
            rows[start : start + 64] = unit(self._weigh(chunk, chunk.sum(1, keepdims=True) * background))

        in_threads(weigh, range(0, len(rows), 64))
        return rows


@dataclass(frozen=True)
class Ppmi(Lmi):
    """Positive pointwise mutual information, unreduced: a non-negative space."""

    name: ClassVar[str] = "ppmi"
    weighting: str = option("ppmi", choices=("lmi", "ppmi"))
    smoothing: float = option(0.75, low=0, high=1)
    dim: int = option(0, low=0)


def top_directions(rows: np.ndarray, dim: int) -> np.ndarray:
    """The first `dim` right singular vectors, as columns, from the eigenvectors of the Gram matrix."""
    from scipy.linalg import eigh

    width = rows.shape[1]
    gram = np.zeros((width, width))
    with open_workers() as workers:
        for product in workers.map(lambda chunk: chunk.T @ chunk, _chunks(rows)):
            gram += product
    directions = eigh(gram, subset_by_index=(width - dim, width - 1))[1][:, ::-1]
    signs = np.sign(directions[np.abs(directions).argmax(0), np.arange(dim)])
    return np.ascontiguousarray(directions * signs, np.float32)


def project(rows: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """`rows @ basis`, on all cores."""
    return np.concatenate(in_threads(lambda chunk: chunk @ basis, _chunks(rows)))


def _chunks(rows: np.ndarray) -> list[np.ndarray]:
    # A fixed size, so that sums come out the same on any number of threads.
    return [rows[start : start + _CHUNK_ROWS] for start in range(0, len(rows), _CHUNK_ROWS)]
