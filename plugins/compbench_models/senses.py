"""Word sense induction after Schütze (1998), as Kartsaklis et al. (2014) use it."""

import numpy as np

from compbench import unit


def cluster_contexts(contexts: np.ndarray, max_senses: int) -> np.ndarray:
    """Each context's sense: Ward's method under Pearson distance, cut at the best variance ratio.

    Senses are numbered from 0, in the order of their first contexts.
    """
    from compbench_models.ward import ward_merges

    n = len(contexts)
    sizes = np.arange(2, min(max_senses, n - 1) + 1)
    if len(sizes) == 0:
        return np.zeros(n, np.int64)
    # The cosine of two centred rows is their correlation.
    rows = unit(contexts - contexts.mean(1, keepdims=True)).astype(np.float32, copy=False)
    merges, costs = ward_merges(rows @ rows.T)
    ascending = np.sort(costs)
    within = np.cumsum(ascending)
    remaining = np.maximum(within[n - sizes - 1], 1e-12)
    variance_ratios = (within[-1] - remaining) / (sizes - 1) / (remaining / (n - sizes))
    return _clusters(merges[costs <= ascending[n - sizes[variance_ratios.argmax()] - 1]], n)


def _clusters(merges: np.ndarray, n: int) -> np.ndarray:
    """The cluster of each of `n` rows after these merges."""
    names = np.arange(n)
    names[merges[:, 0]] = merges[:, 1]
    for _ in range(n.bit_length()):  # Each round follows twice as many merges as the last.
        names = names[names]
    _, firsts, clusters = np.unique(names, return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[clusters]


def centroids_of(rows: np.ndarray, senses: np.ndarray) -> np.ndarray:
    """The mean of the rows of each sense, in the order of the senses' numbers."""
    members = (np.unique(senses)[:, None] == senses).astype(rows.dtype)
    return members @ rows / members.sum(1, keepdims=True)


def nearest(directions: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """For each vector, the number of the unit row of `directions` with the greatest cosine."""
    return (vectors @ directions.T).argmax(-1)
