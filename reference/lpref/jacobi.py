"""An unproved singular value decomposition, by one-sided Jacobi rotations in fixed point.

Python's integers make this tens of times faster than mpmath's own, which works on mpf.
"""

from itertools import combinations
from math import isqrt
from operator import mul

type Columns = list[list[int]]

# Convergence is quadratic after about log2(n) sweeps. Tuned: stopping early only widens a bound.
_MAX_SWEEPS = 60


def compute_svd(rows: list[list[int]], bits: int) -> tuple[Columns, list[int], Columns]:
    """Decompose a matrix as U·diag(s)·Vᵀ, rotating pairs of rows until all are orthogonal.

    The iteration ends after a sweep without a rotation, or after _MAX_SWEEPS sweeps.

    Args:
        rows: The matrix, with entries up to about 2^(2·bits).
        bits: The precision. Singular vectors are accurate to about 2^-bits.

    Returns:
        The columns of U, the singular values s, and the columns of V. U and V are in units of
        2^(-2·bits). A singular value below 2^bits is omitted.
    """
    width = len(rows[0])
    if len(rows) > width:
        transposed = [list(column) for column in zip(*rows, strict=True)]
        right, singular_values, left = compute_svd(transposed, bits)
        return left, singular_values, right
    fraction_bits = 2 * bits
    # The identity is appended, and the same rotations turn it into Uᵀ.
    augmented = [
        row + [int(i == j) << fraction_bits for j in range(len(rows))] for i, row in enumerate(rows)
    ]
    squared_norms = [sum(map(mul, row, row, strict=True)) for row in rows]
    for _ in range(_MAX_SWEEPS):
        has_converged = True
        for i, j in combinations(range(len(augmented)), 2):
            if min(squared_norms[i], squared_norms[j]) >> fraction_bits == 0:
                continue
            product = sum(map(mul, augmented[i][:width], augmented[j], strict=False))
            # Rounding leaves a cosine of up to √width·2^-bits between the shortest rows.
            if product**2 << fraction_bits > 4 * width * squared_norms[i] * squared_norms[j]:
                has_converged = False
                difference = squared_norms[j] - squared_norms[i]
                augmented[i], augmented[j] = _rotate_rows(
                    augmented[i], augmented[j], difference, product, fraction_bits
                )
                for k in (i, j):
                    row = augmented[k]
                    squared_norms[k] = sum(map(mul, row[:width], row, strict=False))
        if has_converged:
            break
    left, singular_values, right = [], [], []
    for row, squared_norm in zip(augmented, squared_norms, strict=True):
        if squared_norm >> fraction_bits:
            norm = isqrt(squared_norm)
            left.append(row[width:])
            singular_values.append(norm)
            right.append([(value << fraction_bits) // norm for value in row[:width]])
    return left, singular_values, right


def _rotate_rows(
    u: list[int], v: list[int], difference: int, product: int, fraction_bits: int
) -> tuple[list[int], list[int]]:
    """Rotate the rows `u` and `v` by the smaller angle θ with tan 2θ = 2·product / difference."""
    root = isqrt(difference**2 + 4 * product**2)
    signed_root = root if difference >= 0 else -root
    tangent = (product << fraction_bits + 1) // (difference + signed_root)
    cosine = (1 << 2 * fraction_bits) // isqrt((1 << 2 * fraction_bits) + tangent**2)
    sine = cosine * tangent >> fraction_bits
    pairs = list(zip(u, v, strict=True))
    return (
        [cosine * a - sine * b >> fraction_bits for a, b in pairs],
        [sine * a + cosine * b >> fraction_bits for a, b in pairs],
    )
