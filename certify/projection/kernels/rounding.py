"""Rounds each row to a float type, and shrinks it until it is certainly in the ball.

Every rounding in the test is directed upwards or covered by `_SUM_ERROR`, so a row that passes is
in the ball exactly. The elementary functions are allowed 4 ulp, where tests/simd finds about 1.
"""

import math

from certify.arguments import Array
from certify.projection.kernels.shared.constants import EUCLIDEAN_P
from certify.simd.compiling import kernel
from certify.simd.elementary import (
    EPSILON,
    SMALLEST_SUBNORMAL,
    copysign,
    exp,
    get_binade,
    log_ratio,
    maximum,
    minimum,
    sqrt,
    two_sum,
    where,
)
from certify.simd.lanes import WIDTH, Real, formula
from certify.simd.memory import any_lane, lane_sum, load_until, splat, store_until

_SUM_ERROR = 7 * EPSILON  # 4ε for a term, 2ε for the compensated sum, 1ε for the comparison.


@formula
def _shrink_and_round(
    x: Real, center: Real, shrinkage: Real, spacing: Real, min_spacing: Real
) -> tuple[Real, Real]:
    """Move `x` towards `center`, and round it to the target float type.

    Args:
        x: Entries of a vector.
        center: The matching entries of the centre.
        shrinkage: The fraction of x - center to remove, from 0 to 1.
        spacing: The distance between the type's numbers, relative to their binade; 0 for float64.
        min_spacing: The distance between its subnormals; 0 for float64.

    Returns:
        The rounded entries, and upper bounds on their distances from `center`.
    """
    x = where(
        shrinkage < 1.0, where(shrinkage > 0.0, x - (x * shrinkage - center * shrinkage), x), center
    )
    rounder = maximum(get_binade(x) * spacing, min_spacing) * (1.5 * 2.0**52)
    x = copysign((x + rounder) - rounder, x)
    offset, error = two_sum(x, -center)
    return x, abs(offset) * where(abs(error) > 0.0, 1 + EPSILON, 1.0)


@formula
def _scale_upward(distance: Real, factor: Real) -> Real:
    """Return an upper bound on `distance`: times `factor` > 1, or 2 ulp more if it is subnormal."""
    return maximum(minimum(distance, 2.0**-1022) + 2 * SMALLEST_SUBNORMAL, distance * factor)


@formula
def _bound_modulus(a: Real, b: Real) -> Real:
    """Return an upper bound on √(a² + b²), for a, b ≥ 0."""
    high, low = maximum(a, b), minimum(a, b)
    bound = _scale_upward(high * sqrt(1.0 + (low / high) * (low / high)), 1 + 3 * EPSILON)
    return where(low > 0.0, bound, a + b)


@kernel
def round_inside(
    x: Array,
    center: Array | None,
    imaginary: Array | None,
    imaginary_center: Array | None,
    weights: Array | None,
    weight_stride: int,
    radii: Array,
    p: float,
    spacing: float,
    min_spacing: float,
    out: Array,
    imaginary_out: Array | None,
    was_shrunk: Array,
) -> bool:
    """Round each row of `x` to a float type so that it lies in its l_p ball exactly.

    A row is shrunk towards the centre by a doubling fraction until an upper bound on its norm is
    within the radius.

    Args:
        x: The real parts, one vector in each row.
        center: The real parts of the centres, with the shape of `x`, or None for 0.
        imaginary: The imaginary parts of the vectors, or None.
        imaginary_center: The imaginary parts of the centres, or None.
        weights: A positive weight for each entry of a vector, or None.
        weight_stride: The distance between the weights of consecutive rows; 0 if they share them.
        radii: The radius for each row.
        p: The exponent of the norm.
        spacing: The distance between the type's numbers, relative to their binade; 0 for float64.
        min_spacing: The distance between its subnormals; 0 for float64.
        out: Output: the real parts.
        imaginary_out: Output: the imaginary parts, or None.
        was_shrunk: Output: set to True for each row that rounding alone did not prove feasible.

    Returns:
        False if, for some row, even the rounded centre is outside the ball.
    """
    d = x.shape[1]
    # At p = inf each lane is a problem of its own.
    group_size = WIDTH if p == math.inf else max(d, 1)
    first_shrinkage = max(
        spacing / 2, EPSILON / 2 if p == math.inf else 2 * _SUM_ERROR / max(p, 1.0)
    )
    for row in range(len(x)):
        start = row * d
        stop = row * d + d
        weight_start = row * weight_stride
        radius = radii[row]
        for group_start in range(0, d, group_size):
            shrinkage = splat(0.0)
            while True:
                total = error = nonzero_count = violations = splat(0.0)
                for j in range(group_start, min(group_start + group_size, d), WIDTH):
                    i = start + j
                    real_part = load_until(x, i, 0.0, stop)
                    real_center = load_until(center, i, 0.0, stop)
                    value, distance = _shrink_and_round(
                        real_part, real_center, shrinkage, spacing, min_spacing
                    )
                    store_until(out, i, value, stop)
                    if imaginary is not None and imaginary_out is not None:
                        imaginary_part = load_until(imaginary, i, 0.0, stop)
                        center_part = load_until(imaginary_center, i, 0.0, stop)
                        value, imaginary_distance = _shrink_and_round(
                            imaginary_part, center_part, shrinkage, spacing, min_spacing
                        )
                        store_until(imaginary_out, i, value, stop)
                        distance = _bound_modulus(distance, imaginary_distance)
                    is_nonzero = ~(distance <= 0.0)
                    if weights is not None:
                        weighted = distance * load_until(
                            weights, weight_start + j, 1.0, weight_start + d
                        )
                        distance = where(is_nonzero, _scale_upward(weighted, 1 + 2 * EPSILON), 0.0)
                    nonzero_count = nonzero_count + where(is_nonzero, 1.0, 0.0)
                    violations = where(distance <= radius, violations, 1.0)
                    if p == 1 or p == EUCLIDEAN_P:
                        term = distance / radius
                        term = term * term if p == EUCLIDEAN_P else term
                    elif 0 < p < math.inf:  # The exponent is negative, so shrinking it rounds up.
                        term = where(
                            is_nonzero,
                            exp(p * log_ratio(distance, radius) * (1 - 6 * EPSILON)),
                            0.0,
                        )
                    else:
                        continue
                    total, carry = two_sum(total, term)
                    error = error + carry
                if p == 0:
                    violations = splat(0.0 if lane_sum(nonzero_count) <= radius else 1.0)
                elif p < math.inf:
                    fits = lane_sum(nonzero_count) <= 1 or lane_sum(total + error) <= 1 - _SUM_ERROR
                    violations = splat(lane_sum(violations) + (0.0 if fits else 1.0))
                if radius == math.inf or not any_lane(violations > 0.0):
                    break
                if any_lane((violations > 0.0) & (shrinkage >= 1.0)):
                    return False
                was_shrunk[row] = True
                shrinkage = where(
                    violations > 0.0,
                    minimum(maximum(2.0 * shrinkage, first_shrinkage), 1.0),
                    shrinkage,
                )
    return True
