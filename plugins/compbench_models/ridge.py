"""Ridge regression, with lambda chosen by exact leave-one-out error from one eigendecomposition."""

from dataclasses import dataclass

import numpy as np

#: For rows of unit length.
LAMBDAS = np.logspace(-2, 2.5, 10)


@dataclass(frozen=True)
class Ridge:
    """W = left @ right, kept in two factors since its rank is at most the number of examples."""

    left: np.ndarray
    right: np.ndarray
    strength: float

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return x @ self.left @ self.right


def fit_ridge(X: np.ndarray, Y: np.ndarray, lambdas: np.ndarray = LAMBDAS) -> Ridge:
    """Minimise |XW - Y|^2 + lambda |W|^2."""
    from compbench_models.eigen import eigh

    if len(X) <= X.shape[1]:
        spectrum, scores = eigh(X @ X.T)
        left = X.T @ scores
    else:
        spectrum, left = eigh(X.T @ X)
        scores = X @ left
    projected = scores.T @ Y
    best = _leave_one_out_errors(spectrum, scores, projected, Y, lambdas).argmin() if len(lambdas) > 1 else 0
    strength = float(lambdas[best])
    return Ridge(left, projected / (spectrum + np.float32(strength))[:, None], strength)


def _leave_one_out_errors(
    spectrum: np.ndarray, scores: np.ndarray, projected: np.ndarray, Y: np.ndarray, lambdas: np.ndarray
) -> np.ndarray:
    """For each lambda, the sum over examples of |residual|^2 / (1 - leverage)^2."""
    s, S = spectrum.astype(np.float64), scores.astype(np.float64)
    gains = 1 / (s[:, None] + lambdas)
    lengths = _squared_lengths(S, projected, s, gains)
    if len(S) == len(s):
        # S is orthogonal. The residuals are lambda S diag(g) P, and 1 - leverage is lambda S^2 g.
        return (lengths / (S**2 @ gains) ** 2).sum(0)
    # The predictions are S diag(g) P, and the leverages S^2 g.
    residuals = np.vecdot(Y, Y, dtype=np.float64)[:, None] - 2 * ((Y @ projected.T * S) @ gains) + lengths
    return (residuals / (1 - S**2 @ gains) ** 2).sum(0)


def _squared_lengths(S: np.ndarray, P: np.ndarray, s: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """The squared length of each row of S diag(g) P, for each column g = 1 / (s + lambda) of `gains`.

    Since g[j] g[k] = (g[j] - g[k]) / (s[k] - s[j]), one matrix product serves every lambda.
    """
    K, gaps = P @ P.T, s[:, None] - s
    tied = np.abs(gaps) < 1e-9
    gaps[tied] = np.inf
    # Where s[j] = s[k], the product is g[j]^2 instead. That is nearly always the diagonal alone.
    alike = S @ (K * tied) if tied.sum() > len(s) else S * K.diagonal()
    return 2 * ((S @ (K / gaps) * S) @ gains) + (alike * S) @ gains**2
