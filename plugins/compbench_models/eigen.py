"""Eigenvectors in the matrix's own precision. NumPy converts to double, and SciPy holds the GIL."""

import numpy as np

from compbench import vectorised


@vectorised
def eigh(symmetric: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues in ascending order, and the eigenvectors as columns."""
    return np.linalg.eigh(symmetric)
