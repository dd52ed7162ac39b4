"""The compiled loop behind `geometry.cosines`."""

import numpy as np

from compbench.support.compiled import vectorised


@vectorised
def cosines_of_rows(first: np.ndarray, second: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The cosine of `first[left[i]]` and `second[right[i]]`, summed in double precision."""
    values = np.empty(len(left))
    for pair in range(len(left)):
        i, j = left[pair], right[pair]
        product = first_square = second_square = 0.0
        for column in range(first.shape[1]):
            a, b = np.float64(first[i, column]), np.float64(second[j, column])
            product, first_square, second_square = (
                product + a * b,
                first_square + a * a,
                second_square + b * b,
            )
        values[pair] = product / np.sqrt(first_square * second_square)
    return values
