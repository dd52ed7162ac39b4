"""The product of two small matrices, for compiled loops that make millions of them."""

from collections.abc import Callable

import numpy as np

from compbench.support.compiled import vectorised
from compbench.support.simd import MOST_LANES, add_scaled, load, store, zeros


def _tiles(registers: int) -> Callable[[np.ndarray, np.ndarray, np.ndarray, int], None]:
    """The loop that fills this many registers' worth of the product's columns, from `column` on."""

    def fill(product: np.ndarray, left: np.ndarray, right: np.ndarray, column: int) -> None:
        # Four rows at a time are summed in registers. At the end, the last row stands in for missing ones.
        for a in range(0, len(left), 4):
            b, c, d = min(a + 1, len(left) - 1), min(a + 2, len(left) - 1), min(a + 3, len(left) - 1)
            sum_a = sum_b = sum_c = sum_d = zeros(registers, MOST_LANES)
            for k in range(len(right)):
                part = load(right, k, column, registers, MOST_LANES)
                sum_a, sum_b = add_scaled(sum_a, left[a, k], part), add_scaled(sum_b, left[b, k], part)
                sum_c, sum_d = add_scaled(sum_c, left[c, k], part), add_scaled(sum_d, left[d, k], part)
            store(product, a, column, sum_a)
            store(product, b, column, sum_b)
            store(product, c, column, sum_c)
            store(product, d, column, sum_d)

    # numba names machine code after the function, and the two sizes must not share a name.
    fill.__qualname__ += str(registers)
    return vectorised(fill)


_fill_two, _fill_three = _tiles(2), _tiles(3)


@vectorised
def small_product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """`left @ right` for float32 matrices of up to a few hundred rows and columns.

    It can be called inside a `vectorised` function. BLAS first copies its operands into a layout of its own,
    which at this size takes a third of its time. Raises ValueError if the shapes do not fit, or if `right` is
    a transposed view.
    """
    if left.shape[1] != len(right):
        raise ValueError("left needs as many columns as right has rows")
    if right.size > len(right) and right.strides[1] != right.itemsize:
        raise ValueError("right needs contiguous rows")
    width = right.shape[1]
    product, done = np.empty((len(left), width), np.float32), 0
    if width < 2 * MOST_LANES:
        for row in range(len(left)):
            for column in range(width):
                product[row, column] = 0
            for k in range(len(right)):
                for column in range(width):
                    product[row, column] += left[row, k] * right[k, column]
        return product
    if (
        width >= 3 * MOST_LANES and -(-width // MOST_LANES) % 2
    ):  # An odd number of registers starts with three.
        _fill_three(product, left, right, 0)
        done = 3 * MOST_LANES
    for column in range(done, width, 2 * MOST_LANES):
        _fill_two(product, left, right, min(column, width - 2 * MOST_LANES))  # The last may overlap.
    return product
