"""Projection onto a hyperplane, repeated until the point lies on it at its own scale.

One step leaves an error of ε‖y‖, which can exceed the result. Each further step removes the part of
that error along the normal.
"""

import math

from certify.arguments import Array
from certify.projection.kernels.shared.rows import BLOCK_SIZE
from certify.simd.compiling import helper, kernel
from certify.simd.elementary import EPSILON, muladd, two_sum
from certify.simd.lanes import WIDTH
from certify.simd.memory import lane_sum, load, splat, store

_MAX_STEPS = 48  # A step gains 48 bits or more, and float64 spans 2098.
_MAX_UNSCALED_SUM = 1e290


@helper
def _compute_dot_products(a: Array, b: Array, scale: float) -> tuple[float, float]:
    """Return scale·Σ a_i·b_i, summed with compensation, and scale·Σ |a_i·b_i|."""
    total = error = absolute_sum = splat(0.0)
    for start in range(0, len(a), BLOCK_SIZE):
        block_sum = splat(0.0)
        for i in range(start, min(start + BLOCK_SIZE, len(a)), WIDTH):
            terms = load(a, i) * scale * load(b, i)
            block_sum = block_sum + terms
            absolute_sum = absolute_sum + abs(terms)
        total, carry = two_sum(total, block_sum)
        error = error + carry
    return lane_sum(total + error), lane_sum(absolute_sum)


@kernel
def project_onto_hyperplanes(
    x: Array, normal: Array, right_sides: Array, exponent: int, one_sided: bool, moved: Array
) -> None:
    """Project each row of `x` in place onto ⟨normal, x⟩ = right_side / 2^exponent.

    The closed-form step is repeated until the equation holds within 4ε·Σ |normal_i·x_i|.

    Args:
        x: On entry the input vectors, and on return their projections.
        normal: The normal vector, already divided by 2^exponent.
        right_sides: The right-hand side for each row, not yet divided.
        exponent: The binary exponent that was removed from the normal.
        one_sided: Whether the set is the halfspace below the hyperplane.
        moved: Output: 1 for each row that changed, and 0 for the others.
    """
    squared_norm, _ = _compute_dot_products(normal, normal, 1.0)
    for row in range(len(x)):
        point = x[row]
        moved[row] = 0.0
        for step in range(_MAX_STEPS):
            scale = 1.0
            offset = math.ldexp(right_sides[row], -exponent)
            value, absolute_sum = _compute_dot_products(point, normal, scale)
            if not absolute_sum + abs(offset) < _MAX_UNSCALED_SUM:  # Make room for the sums.
                scale = 2.0**-64
                offset = math.ldexp(right_sides[row], -exponent - 64)
                value, absolute_sum = _compute_dot_products(point, normal, scale)
            excess = value - offset
            if abs(excess) <= 4 * EPSILON * absolute_sum or (one_sided and not step and excess < 0):
                break
            moved[row] = 1.0
            distance = excess / squared_norm
            for i in range(0, len(point), WIDTH):
                store(point, i, muladd(load(normal, i), -distance, load(point, i) * scale) / scale)
