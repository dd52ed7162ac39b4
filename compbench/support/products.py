"""The product of two small matrices, for compiled loops that make millions of them."""

import numpy as np

from compbench.support.compiled import vectorised
from compbench.support.simd import LANES, add_scaled, load, store, zeros

_REGISTERS = 2
_WIDTH = _REGISTERS * LANES


@vectorised
def small_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right` for float32 matrices of up to a few hundred rows and columns.

    It can be called inside a `vectorised` function. BLAS first copies its operands into a layout of its own,
    which at this size takes a third of its time. Raises ValueError if the shapes do not fit.
    """
    height, width = left.shape[0], right.shape[1]
    if left.shape[1] != len(right):
        raise ValueError("left needs as many columns as right has rows")
    if width < _WIDTH:
        return np.ascontiguousarray(left) @ np.ascontiguousarray(right)
    right, product = np.ascontiguousarray(right), np.empty((height, width), np.float32)
    # Each tile of four rows is summed in registers. Those at the edges overlap, so that all are full.
    for start in range(0, width, _WIDTH):
        column = min(start, width - _WIDTH)
        for a in range(0, height, 4):
            b, c, d = min(a + 1, height - 1), min(a + 2, height - 1), min(a + 3, height - 1)
            left_a, left_b, left_c, left_d = left[a], left[b], left[c], left[d]
            sum_a = sum_b = sum_c = sum_d = zeros(_REGISTERS)
            for k in range(len(right)):
                part = load(right, k, column, _REGISTERS)
                sum_a, sum_b = add_scaled(sum_a, left_a[k], part), add_scaled(sum_b, left_b[k], part)
                sum_c, sum_d = add_scaled(sum_c, left_c[k], part), add_scaled(sum_d, left_d[k], part)
            store(product, a, column, sum_a)
            store(product, b, column, sum_b)
            store(product, c, column, sum_c)
            store(product, d, column, sum_d)
    return product
