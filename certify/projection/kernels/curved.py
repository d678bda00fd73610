"""The product of a `Jacobian` with a vector on an l_p sphere. See `derivative`."""

import math

from certify.arguments import Array
from certify.projection.kernels.derivative import (
    SIZE_COTANGENT,
    TRACE_CORRECTION,
    are_ranges_equal,
    multiply_or_zero,
    write_identity_jvp,
)
from certify.projection.kernels.residual import write_row_residual
from certify.projection.kernels.shared.constants import EUCLIDEAN_P, OVERFLOW_THRESHOLD
from certify.simd.compiling import kernel
from certify.simd.elementary import SMALLEST_NORMAL, maximum, muladd, where
from certify.simd.lanes import WIDTH, Real, formula
from certify.simd.memory import lane_max, lane_sum, load_until, splat, store_until

# Subtraction leaves n, and p·n, an error of some roundings of x. They matter beyond these limits,
# which are tuned: tests/sets/test_derivatives.py has points on both sides.
_MIN_RELATIVE_RESIDUAL = 2.0**-6
_MAX_SUBTRACTION_P = 16.0
# For p < 1, D has a pole that cancels in J. Stopping √ε short of it balances the two errors.
_POLE_MARGIN = 2.0**-26


@formula
def _compute_diagonal(x: Real, difference: Real, power: Real, scale: Real, at_zero: Real) -> Real:
    """Return the diagonal D = |x| / (|x| + power·|difference|) of the Jacobian.

    Args:
        x: Entries of the projection.
        difference: y - x.
        power: p - 1.
        scale: A power of two that keeps the denominator in range.
        at_zero: The value of D where x = y = 0.

    Returns:
        D, limited in magnitude near its pole.
    """
    magnitude = abs(x) * scale
    denominator = muladd(power * scale, abs(difference), magnitude)
    denominator = where(
        abs(denominator) < _POLE_MARGIN * magnitude, _POLE_MARGIN * magnitude, denominator
    )
    return where(
        magnitude > 0.0, magnitude / denominator, where(abs(difference) > 0.0, 0.0, at_zero)
    )


@kernel
def differentiate_smooth_ball(
    y: Array,
    x: Array,
    v: Array,
    size_tangents: Array,
    out: Array,
    diagonal: Array,
    row_outputs: Array,
    p: float,
    radii: Array,
    weights: Array | None,
    weight_stride: int,
) -> None:
    """Apply the Jacobian J = D - m·mᵀ/⟨n, m⟩ on an l_p sphere, with n ∝ y - x and m = D·n.

    Args:
        y: The input vectors, one in each row.
        x: The projection of `y`.
        v: The tangent of `y`.
        size_tangents: The tangent of each row's radius or total.
        out: Output: J·v + g·size_tangents, where g is the derivative of x in the radius or total.
        diagonal: Output: the diagonal part D of J, unless it has no columns.
        row_outputs: Output: ⟨g, v⟩ at [SIZE_COTANGENT, row], and tr(D - J) at [TRACE_CORRECTION,
            row].
        p: The exponent of the norm.
        radii: The radius for each row.
        weights: A positive weight for each entry of a vector, or None.
        weight_stride: The distance between the weights of consecutive rows; 0 if they share them.
    """
    d = x.shape[1]
    default_at_zero = 1.0 if p > EUCLIDEAN_P else 0.0
    for row in range(len(x)):
        start = row * d
        stop = row * d + d
        weight_start = row * weight_stride
        if are_ranges_equal(y, x, start, stop):
            write_identity_jvp(v, start, stop, out, diagonal)
            continue
        max_differences = max_magnitudes = splat(0.0)
        for i in range(start, stop, WIDTH):
            magnitude = abs(load_until(x, i, 0.0, stop))
            difference = abs(load_until(y, i, 0.0, stop)) - magnitude
            max_differences = maximum(where(magnitude > 0.0, difference, 0.0), max_differences)
            max_magnitudes = maximum(magnitude, max_magnitudes)
        max_difference = lane_max(max_differences)
        largest = lane_max(max_magnitudes)
        needs_accurate_residual = (
            max_difference < _MIN_RELATIVE_RESIDUAL * largest or not 1 < p <= _MAX_SUBTRACTION_P
        )
        if needs_accurate_residual:
            write_row_residual(y, x, row, p, weights, weight_start, out)
        normal_scale = 1 / max(max_difference, SMALLEST_NORMAL)
        inverse_radius = 1 / max(radii[row], SMALLEST_NORMAL)
        scale = 2.0**-64 if max(max_difference, largest) > OVERFLOW_THRESHOLD else 1.0
        m_dot_v = curvature = n_dot_x = squares = splat(0.0)
        for i in range(start, stop, WIDTH):
            projected = load_until(x, i, 0.0, stop)
            difference = (
                load_until(out, i, 0.0, stop)
                if needs_accurate_residual
                else load_until(y, i, 0.0, stop) - projected
            )
            n = where(abs(projected) > 0.0, difference * normal_scale, 0.0)
            m = _compute_diagonal(projected, difference, p - 1, scale, default_at_zero) * n
            m_dot_v = m_dot_v + multiply_or_zero(m, load_until(v, i, 0.0, stop))
            curvature = muladd(m, n, curvature)
            n_dot_x = muladd(n, projected * inverse_radius, n_dot_x)
            squares = muladd(m, m, squares)
        # The gradient of the norm is n / slope, since its product with x is the radius.
        slope = lane_sum(n_dot_x)
        total = lane_sum(curvature)
        if not (abs(total) >= SMALLEST_NORMAL and math.isfinite(slope)):
            slope = 0.0
            total = math.inf
        component = lane_sum(m_dot_v) / total
        normal_coefficient = slope * size_tangents[row] / total - component
        for i in range(start, stop, WIDTH):
            projected = load_until(x, i, 0.0, stop)
            at_zero = splat(default_at_zero)
            difference = (
                load_until(out, i, 0.0, stop)
                if needs_accurate_residual
                else load_until(y, i, 0.0, stop) - projected
            )
            if p == EUCLIDEAN_P:  # D = 1 / (1 + λw²), with λ = ⟨y - x, x⟩ / radius².
                weight = load_until(weights, weight_start + i - start, 1.0, weight_start + d)
                at_zero = 1.0 / muladd(
                    weight * weight, slope * max_difference * inverse_radius, 1.0
                )
            factor = _compute_diagonal(projected, difference, p - 1, scale, at_zero)
            tangent = muladd(
                difference * normal_scale, normal_coefficient, load_until(v, i, 0.0, stop)
            )
            store_until(out, i, multiply_or_zero(factor, tangent), stop)
            if diagonal.size:
                store_until(diagonal, i, factor, stop)
        row_outputs[SIZE_COTANGENT, row] = slope * component
        if diagonal.size:
            row_outputs[TRACE_CORRECTION, row] = lane_sum(squares) / total
