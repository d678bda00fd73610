"""The product of a `Jacobian` with a vector on a face, a box or a sphere.

The kernels index flat arrays, since slicing would cost a short row more than its sums.
"""

import math

import numpy as np

from certify.arguments import Array
from certify.simd.compiling import helper, kernel
from certify.simd.elementary import SMALLEST_NORMAL, copysign, muladd, where
from certify.simd.lanes import WIDTH, Real, formula
from certify.simd.memory import any_lane, lane_sum, load_until, splat, store_until

# The rows of `row_outputs`.
SIZE_COTANGENT, TRACE_CORRECTION = range(2)

# From this length on, it is faster to list the groups of entries that hold the support.
_MIN_SPARSE_LENGTH = 256  # Tuned for speed.


@formula
def multiply_or_zero(factor: Real, v: Real) -> Real:
    """Return factor·v, or 0 where `factor` is 0, even if `v` is not finite."""
    return where(abs(factor) > 0.0, factor * v, 0.0)


@helper
def are_ranges_equal(y: Array, x: Array, start: int, stop: int) -> bool:
    """Return whether `y` and `x` are equal at the flat indices from `start` to `stop`."""
    for i in range(start, stop, WIDTH):
        if any_lane(abs(load_until(y, i, 0.0, stop) - load_until(x, i, 0.0, stop)) > 0.0):
            return False
    return True


@helper
def write_identity_jvp(v: Array, start: int, stop: int, out: Array, diagonal: Array) -> None:
    """Write out = v and diagonal = 1 from `start` to `stop`: the derivative inside a ball."""
    for i in range(start, stop, WIDTH):
        store_until(out, i, load_until(v, i, 0.0, stop), stop)
        if diagonal.size:
            store_until(diagonal, i, splat(1.0), stop)


@formula
def _is_free(x: Real, cap: Real) -> Real:
    """Return the lanes in which `x` is neither 0 nor at its `cap`."""
    return (abs(x) > 0.0) & (x < cap)


@kernel
def differentiate_face(
    y: Array,
    x: Array,
    v: Array,
    size_tangents: Array,
    out: Array,
    diagonal: Array,
    row_outputs: Array,
    is_solid: bool,
    weights: Array | None,
    weight_stride: int,
    caps: Array | None,
) -> None:
    """Apply the Jacobian J of a projection onto a face of a simplex or of an l_1 ball.

    Args:
        y: The input vectors, one in each row.
        x: The projection of `y`.
        v: The tangent of `y`.
        size_tangents: The tangent of each row's radius or total.
        out: Output: J·v + g·size_tangents, where g is the derivative of x in the radius or total.
        diagonal: Output: the diagonal part D of J, unless it has no columns.
        row_outputs: Output: ⟨g, v⟩ at [SIZE_COTANGENT, row], and tr(D - J) at [TRACE_CORRECTION,
            row].
        is_solid: Whether the set includes its interior, where J is the identity.
        weights: A positive weight for each entry of a vector, or None.
        weight_stride: The distance between the weights of consecutive rows; 0 if they share them.
        caps: An upper limit for each column, or None.
    """
    d = x.shape[1]
    group_starts = (
        np.arange(0, d, WIDTH) if d < _MIN_SPARSE_LENGTH else np.empty(d // WIDTH + 1, np.int64)
    )
    for row in range(len(x)):
        start = row * d
        stop = row * d + d
        weight_start = row * weight_stride
        group_count = len(group_starts)
        if is_solid and are_ranges_equal(y, x, start, stop):
            write_identity_jvp(v, start, stop, out, diagonal)
            continue
        if d >= _MIN_SPARSE_LENGTH:
            group_count = 0
            for j in range(0, d, WIDTH):
                group_starts[group_count] = j
                group_count += any_lane(abs(load_until(x, start + j, 0.0, stop)) > 0.0)
                store_until(out, start + j, splat(0.0), stop)
        normal_dot_v = curvature = splat(0.0)
        for k in range(group_count):
            j = group_starts[k]
            projected = load_until(x, start + j, 0.0, stop)
            is_free = _is_free(projected, load_until(caps, j, math.inf, d))
            normal = copysign(
                load_until(weights, weight_start + j, 1.0, weight_start + d), projected
            )
            normal_dot_v = normal_dot_v + where(
                is_free, normal * load_until(v, start + j, 0.0, stop), 0.0
            )
            curvature = curvature + where(is_free, normal * normal, 0.0)
        total = lane_sum(curvature)
        inverse = 1 / total if total else 0.0
        size_cotangent = lane_sum(normal_dot_v) * inverse
        normal_coefficient = size_tangents[row] * inverse - size_cotangent
        for k in range(group_count):
            j = group_starts[k]
            projected = load_until(x, start + j, 0.0, stop)
            is_free = _is_free(projected, load_until(caps, j, math.inf, d))
            normal = copysign(
                load_until(weights, weight_start + j, 1.0, weight_start + d), projected
            )
            tangent = muladd(normal, normal_coefficient, load_until(v, start + j, 0.0, stop))
            store_until(out, start + j, where(is_free, tangent, 0.0), stop)
            if diagonal.size:
                store_until(diagonal, start + j, where(is_free, 1.0, 0.0), stop)
        row_outputs[SIZE_COTANGENT, row] = size_cotangent
        row_outputs[TRACE_CORRECTION, row] = total > 0


@kernel
def differentiate_box(
    y: Array,
    x: Array,
    v: Array,
    size_tangents: Array,
    out: Array,
    diagonal: Array,
    row_outputs: Array,
    weights: Array | None,
    weight_stride: int,
) -> None:
    """Apply the Jacobian J of clipping each y_i to ±radius/w_i.

    Args:
        y: The input vectors, one in each row.
        x: The projection of `y`.
        v: The tangent of `y`.
        size_tangents: The tangent of each row's radius or total.
        out: Output: J·v + g·size_tangents, where g is the derivative of x in the radius or total.
        diagonal: Output: the diagonal part D of J, unless it has no columns.
        row_outputs: Output: ⟨g, v⟩ at [SIZE_COTANGENT, row].
        weights: A positive weight for each entry of a vector, or None.
        weight_stride: The distance between the weights of consecutive rows; 0 if they share them.
    """
    d = x.shape[1]
    for row in range(len(x)):
        start = row * d
        stop = row * d + d
        weight_start = row * weight_stride
        size_cotangent = splat(0.0)
        for j in range(0, d, WIDTH):
            residual = load_until(y, start + j, 0.0, stop) - load_until(x, start + j, 0.0, stop)
            is_clipped = abs(residual) > 0.0
            tangent = load_until(v, start + j, 0.0, stop)
            slope = copysign(
                1.0 / load_until(weights, weight_start + j, 1.0, weight_start + d), residual
            )
            size_cotangent = size_cotangent + where(is_clipped, slope * tangent, 0.0)
            store_until(
                out, start + j, where(is_clipped, slope * size_tangents[row], tangent), stop
            )
            if diagonal.size:
                store_until(diagonal, start + j, where(is_clipped, 0.0, 1.0), stop)
        row_outputs[SIZE_COTANGENT, row] = lane_sum(size_cotangent)


@kernel
def differentiate_sphere(
    y: Array,
    x: Array,
    v: Array,
    size_tangents: Array,
    out: Array,
    diagonal: Array,
    row_outputs: Array,
    is_solid: bool,
    radii: Array,
) -> None:
    """Apply the Jacobian J of a projection onto a Euclidean sphere or ball.

    Args:
        y: The input vectors, one in each row.
        x: The projection of `y`.
        v: The tangent of `y`.
        size_tangents: The tangent of each row's radius or total.
        out: Output: J·v + g·size_tangents, where g is the derivative of x in the radius or total.
        diagonal: Output: the diagonal part D of J, unless it has no columns.
        row_outputs: Output: ⟨g, v⟩ at [SIZE_COTANGENT, row], and tr(D - J) at [TRACE_CORRECTION,
            row].
        is_solid: Whether the set includes its interior, where J is the identity.
        radii: The radius for each row.
    """
    d = x.shape[1]
    for row in range(len(x)):
        start = row * d
        stop = row * d + d
        inverse_radius = 1 / max(radii[row], SMALLEST_NORMAL)
        if is_solid and are_ranges_equal(y, x, start, stop):
            write_identity_jvp(v, start, stop, out, diagonal)
            continue
        j = 0  # Any entry that is not tiny gives ‖x‖/‖y‖, which spares a pass over y.
        while j < d - 1 and abs(x[row, j]) * inverse_radius * d < 2.0**-10:
            j += 1
        ratio = np.float64(x[row, j]) / y[row, j]
        ratio = ratio if math.isfinite(ratio) else 0.0
        normal_dot_v = splat(0.0)
        for i in range(start, stop, WIDTH):
            normal_dot_v = muladd(
                load_until(x, i, 0.0, stop) * inverse_radius,
                load_until(v, i, 0.0, stop),
                normal_dot_v,
            )
        size_cotangent = lane_sum(normal_dot_v)
        normal_coefficient = size_tangents[row] - ratio * size_cotangent
        for i in range(start, stop, WIDTH):
            scaled = ratio * load_until(v, i, 0.0, stop)
            store_until(
                out,
                i,
                muladd(load_until(x, i, 0.0, stop) * inverse_radius, normal_coefficient, scaled),
                stop,
            )
            if diagonal.size:
                store_until(diagonal, i, splat(ratio), stop)
        row_outputs[SIZE_COTANGENT, row] = size_cotangent
        row_outputs[TRACE_CORRECTION, row] = ratio
