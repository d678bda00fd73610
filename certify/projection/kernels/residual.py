"""y - x for a projection x onto an l_p ball, with small entries as accurate as large ones.

The residual is λ·w·(w·x)^(p-1), so each entry follows from the largest by a ratio of powers. That
has no cancellation but magnifies rounding by p, so it is taken where it agrees with y - x.
"""

import numpy as np

from certify.arguments import Array
from certify.projection.kernels.shared.constants import EUCLIDEAN_P
from certify.simd.compiling import helper, kernel
from certify.simd.elementary import EPSILON, copysign, log_ratio, scaled_exp, where
from certify.simd.lanes import WIDTH
from certify.simd.memory import lane_max, load_until, splat, store_until

# In units of the rounding of y. It adds at most 3.6e-15·|y_i| to the error.
_AGREEMENT_TOLERANCE = 16
_SINGLE_EPSILON = float(np.finfo(np.float32).eps)
_DOUBLE_ITEMSIZE = 8


@helper
def write_row_residual(
    y: Array, x: Array, row: int, p: float, weights: Array | None, weight_start: int, out: Array
) -> None:
    """Write y - x for one `row` into `out`. Its weights start at the flat index `weight_start`."""
    d = y.shape[1]
    start, stop = row * d, row * d + d
    best_difference = best_magnitude = weight = splat(0.0)
    for j in range(0, d, WIDTH):
        magnitude = abs(load_until(x, start + j, 0.0, stop))
        difference = abs(load_until(y, start + j, 0.0, stop)) - magnitude
        is_larger = (difference > best_difference) & (magnitude > 0.0)
        best_difference = where(is_larger, difference, best_difference)
        best_magnitude = where(is_larger, magnitude, best_magnitude)
        weight = where(
            is_larger, load_until(weights, weight_start + j, 1.0, weight_start + d), weight
        )
    max_difference = lane_max(best_difference)
    pivot_magnitude = lane_max(where(best_difference >= max_difference, best_magnitude, 0.0))
    pivot_weight = lane_max(
        where(
            (best_difference >= max_difference) & (best_magnitude >= pivot_magnitude), weight, 0.0
        )
    )
    tolerance = _AGREEMENT_TOLERANCE * (
        EPSILON if y.itemsize == _DOUBLE_ITEMSIZE else _SINGLE_EPSILON
    )
    for j in range(0, d, WIDTH):
        entries = load_until(y, start + j, 0.0, stop)
        magnitude = abs(load_until(x, start + j, 0.0, stop))
        difference = abs(entries) - magnitude
        if max_difference > 0:
            if p == EUCLIDEAN_P and weights is None:
                estimate = magnitude * (max_difference / pivot_magnitude)
            else:
                exponent = (p - 1) * log_ratio(magnitude, pivot_magnitude)
                if weights is not None:
                    weight = load_until(weights, weight_start + j, 1.0, weight_start + d)
                    exponent = exponent + p * log_ratio(weight, pivot_weight)
                estimate = scaled_exp(splat(max_difference), exponent)
            agrees = (abs(estimate - difference) < tolerance * abs(entries)) & (magnitude > 0.0)
            difference = where(agrees, estimate, difference)
        store_until(
            out, start + j, where(difference > 0.0, copysign(difference, entries), 0.0), stop
        )


@kernel
def compute_residual_rows(
    y: Array, x: Array, p: float, weights: Array | None, weight_stride: int, out: Array
) -> None:
    """Write y - x into `out`. The weights of consecutive rows lie `weight_stride` apart."""
    for row in range(len(y)):
        write_row_residual(y, x, row, p, weights, row * weight_stride, out)
