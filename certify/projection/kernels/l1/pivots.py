"""The weighted l_1 ball for any finite input, by selection among the breakpoints |y_i|/w_i.

No float holds λ here. A *pivot* k stands for λ = |y_k|/w_k, at which entry i keeps
(|y_i|·w_k - |y_k|·w_i)/w_k. Those products are formed exactly, from mantissas, so neither a far
point nor a wide range of weights costs a digit. The result keeps the entries from the last pivot
that leaves some of the radius unused, and distributes that remainder among them.
"""

import math
from typing import NamedTuple

import numpy as np

from certify.arguments import Array
from certify.projection.kernels.shared.constants import UNDERFLOW_THRESHOLD
from certify.projection.kernels.shared.rows import (
    copy_inside_vector,
    fill_zeros,
    find_max_magnitude,
    sum_lane_pairs,
    write_solver_info,
)
from certify.simd.compiling import helper, kernel
from certify.simd.elementary import (
    clip,
    copysign,
    exp2_integer,
    ldexp,
    log,
    log_ratio,
    maximum,
    minimum,
    muladd,
    split_float,
    two_product,
    two_sum,
    where,
)
from certify.simd.lanes import WIDTH, Real, formula
from certify.simd.memory import (
    lane_max,
    lane_sum,
    load,
    load_filled,
    load_unchecked,
    splat,
    store,
    store_unchecked,
)

_MAX_EXPONENT_GAP = 400.0  # In bits: beyond it, one term cannot affect another.
_MAX_RELATIVE_DECREASE = 0.5  # A longer step from a pivot to λ would cancel.
# A large prime. Pivots follow no pattern, so no usual order of y is slow.
_PIVOT_HASH = 2654435761


class Pivot(NamedTuple):
    """An entry k, which stands for the threshold λ = magnitude/weight."""

    magnitude: float
    weight: float


@formula
def _compare_with_pivot(
    magnitude: Real, weight: Real, pivot_magnitude: Real, pivot_weight: Real
) -> tuple[Real, Real]:
    """Compute the margin |y_i|·w_k - |y_k|·w_i by which entry i exceeds the threshold of pivot k.

    Returns:
        The margin as a (high, low) pair, divided by the binades of y_i and w_k. High is -1 if y_i =
        0.
    """
    y, y_exponent = split_float(magnitude)
    w, w_exponent = split_float(weight)
    y_k, y_k_exponent = split_float(pivot_magnitude)
    w_k, w_k_exponent = split_float(pivot_weight)
    shift = exp2_integer(
        clip(y_k_exponent + w_exponent - y_exponent - w_k_exponent, -_MAX_EXPONENT_GAP, 9.0)
    )
    a, a_low = two_product(y, w_k)
    b, b_low = two_product(where(pivot_magnitude > 0.0, y_k, 0.0), w)
    high, sum_error = two_sum(a, -b * shift)
    low, low_error = two_sum(a_low, -b_low * shift)
    high, carry = two_sum(high, low)
    return where(magnitude > 0.0, high, -1.0), carry + (sum_error + low_error)


@helper
def _compute_unused_fraction(
    y: Array,
    weights: Array,
    radius: float,
    pivot_magnitude: float,
    pivot_weight: float,
    margins: Array,
) -> float:
    """Soft-threshold `y` at λ = pivot_magnitude/pivot_weight, and store each entry's margin.

    Returns:
        1 - ‖weights·x‖₁/radius, to 30 digits. `margins` receives the results of
        `_compare_with_pivot`.
    """
    r, r_exponent = split_float(radius)
    w_k, _ = split_float(pivot_weight)
    total = error = splat(0.0)
    for i in range(0, len(y), WIDTH):
        magnitude = abs(load(y, i))
        weight = load_filled(weights, i, 1.0)
        high, low = _compare_with_pivot(magnitude, weight, pivot_magnitude, pivot_weight)
        w, w_exponent = split_float(weight)
        store_unchecked(margins, i, high + low)
        _, y_exponent = split_float(magnitude)
        scale = exp2_integer(
            clip(y_exponent + w_exponent - r_exponent, -_MAX_EXPONENT_GAP, _MAX_EXPONENT_GAP)
        )
        w = where(high + low > 0.0, w * scale, 0.0)
        term, term_low = two_product(high, w)
        total, sum_error = two_sum(total, term)
        error = error + (sum_error + muladd(low, w, term_low))
    used, used_low = sum_lane_pairs(total, error)
    budget, budget_low = two_product(r, w_k)
    fraction: float = ((budget - used) + (budget_low - used_low)) / budget
    return fraction


@helper
def _sum_squared_weights(weights: Array, margins: Array) -> tuple[float, float]:
    """Return the largest weight W and Σ (w_i/W)², over the entries with `margins[i]` ≥ 0."""
    max_weights = total = error = splat(0.0)
    for i in range(0, len(weights), WIDTH):
        max_weights = maximum(
            where(load_unchecked(margins, i) >= 0.0, load(weights, i), 0.0), max_weights
        )
    max_weight = lane_max(max_weights)
    for i in range(0, len(weights), WIDTH):
        ratio = where(load_unchecked(margins, i) >= 0.0, load(weights, i) / max_weight, 0.0)
        total, sum_error = two_sum(total, ratio * ratio)
        error = error + sum_error
    return max_weight, lane_sum(total + error)


@helper
def _write_projection(
    y: Array,
    weights: Array,
    x: Array,
    margins: Array,
    pivot_weight: float,
    max_weight: float,
    radius: float,
    fraction: float,
) -> None:
    """Write `x`: `y` thresholded at a pivot, plus each entry's part of the unused radius.

    An entry with `margins[i]` ≥ 0 gets its margin over `pivot_weight`, plus
    fraction·radius·w_i/max_weight², with the sign of y_i. The others get 0.
    """
    r, r_exponent = split_float(radius)
    t, t_exponent = split_float(max_weight)
    fraction, exponent = split_float(fraction)
    w_k, _ = split_float(pivot_weight)
    remainder = fraction * r / t
    exponent = exponent + r_exponent - 2 * t_exponent
    for i in range(0, len(y), WIDTH):
        entries = load(y, i)
        margin = load_unchecked(margins, i)
        magnitude = abs(entries)
        w, w_exponent = split_float(load_filled(weights, i, 1.0))
        # Scale up, so that a subnormal x is rounded only once.
        extra_exponent = where(magnitude < UNDERFLOW_THRESHOLD, 200.0, 0.0)
        _, y_exponent = split_float(magnitude)
        projected = ldexp(margin / w_k, y_exponent + extra_exponent)
        projected = projected + ldexp(w / t * remainder, w_exponent + exponent + extra_exponent)
        projected = minimum(projected * exp2_integer(-extra_exponent), magnitude)
        store(x, i, where(margin >= 0.0, copysign(projected, entries), 0.0))


@kernel
def project_marked_rows(
    y: Array, radii: Array, x: Array, solver_info: Array, weights: Array
) -> bool:
    """Project onto the weighted l_1 ball each row that has UNSOLVED_MARK in x[row, 0].

    As in quickselect, each pivot discards the breakpoints on one side of it. The search ends when
    none remains between the two nearest pivots, after about 2 log d passes. The module's docstring
    derives the method.

    Args:
        y: The input vectors, one in each row.
        radii: The radius for each row.
        x: Output: the projection, with the shape of `y`.
        solver_info: Output: one row of named columns for each vector, or no rows to skip them.
        weights: A positive weight for each column.

    Returns:
        Whether every entry of those rows is finite.
    """
    d = y.shape[1]
    margins = np.empty(d + WIDTH)
    candidates = np.empty(d, np.intp)
    for row in range(len(y)):
        source = y[row]
        radius = radii[row]
        if d and not math.isnan(x[row, 0]):
            continue
        largest = find_max_magnitude(source)
        if math.isnan(largest):
            return False
        if largest > 0 and radius == 0:
            fill_zeros(x[row], solver_info, row)
            continue
        # The pivots nearest to λ from below and from above.
        below = above = pivot = Pivot(0.0, 1.0)
        count = 0
        overshoot = 0.0
        for i in range(d if radius < math.inf else 0):
            candidates[count] = i
            count += source[i] != 0
        while count:
            unused = _compute_unused_fraction(
                source, weights, radius, pivot.magnitude, pivot.weight, margins
            )
            if unused >= 0:
                above = pivot
                side = -1.0
            else:
                below = pivot
                side = 1.0
                overshoot = -unused
            previous_count = count
            count = 0
            for i in range(previous_count):
                candidates[count] = candidates[i]
                count += side * margins[candidates[i]] > 0
            k = candidates[_PIVOT_HASH % max(count, 1)]
            pivot = Pivot(np.float64(abs(source[k])), weights[k])
        if above.magnitude == 0:
            copy_inside_vector(source, x[row], solver_info, row)
            continue
        unused = _compute_unused_fraction(
            source, weights, radius, above.magnitude, above.weight, margins
        )
        max_weight, slope = _sum_squared_weights(weights, margins)
        _write_projection(
            source, weights, x[row], margins, above.weight, max_weight, radius, unused / slope
        )
        # Step from whichever pivot does not cancel. A whole radius moves λ by exp(log_rate).
        log_rate = log_ratio(radius, max_weight) - log(max_weight) - log(slope)
        log_above = log_ratio(above.magnitude, above.weight)
        relative_decrease = math.exp(math.log(unused) + log_rate - log_above)
        if relative_decrease < _MAX_RELATIVE_DECREASE:
            log_multiplier = log_above + math.log1p(-relative_decrease)
        else:
            log_below = log_ratio(below.magnitude, below.weight) if below.magnitude else -math.inf
            log_multiplier = np.logaddexp(log_below, math.log(overshoot) + log_rate)
        write_solver_info(solver_info, row, False, math.exp(log_multiplier), log_multiplier, 0.0)
    return True
