"""The ordinary route's passes over a tile. Magnitudes are in radii: b = |y|/radius.

`work` holds three arrays like the tile, one after another: b, its whole budget b^p, and b^(p-2), by
which λ becomes the entry's own κ.
"""

import math

from certify.arguments import Array
from certify.projection.kernels.nonconvex.fit import FOLD_ROW, KAPPA, TERM_COUNT, Fit
from certify.projection.kernels.shared.tiles import TILE_BLOCK_SIZE, vector_max, vector_sum
from certify.simd.compiling import helper
from certify.simd.elementary import exp, log, maximum, minimum, muladd, sqrt, two_sum, where
from certify.simd.lanes import Real
from certify.simd.memory import (
    WIDE,
    load_wide,
    load_wide_unchecked,
    store,
    store_unchecked,
    to_wide,
)

SLOTS = 3
_MAGNITUDE, _BUDGET, _KAPPA_FACTOR = range(SLOTS)


@helper
def compute_budget(magnitude: Real, p: float) -> Real:
    """Return magnitude^p, an entry's term in the constraint Σ x^p ≤ 1; 0 for magnitude 0."""
    return where(magnitude > 0.0, exp(p * log(magnitude)), 0.0)


@helper
def store_budgets(
    y: Array, work: Array, p: float, radius: Real, span: int
) -> tuple[Real, Real, Real]:
    """Store b = |y|/radius, b^p and b^(p-2) in `work`, for each entry of the tile `y`.

    Returns:
        For each vector: Σ b^p, which is NaN unless it is finite; the largest b; the count of b > 0.
    """
    slot_size = len(work) // SLOTS
    total = error = largest = count = to_wide(0.0)
    for i in range(0, len(y), WIDE):
        magnitude = abs(load_wide(y, i)) / radius
        budget = compute_budget(magnitude, p)
        store_unchecked(work, _MAGNITUDE * slot_size + i, magnitude)
        store_unchecked(work, _BUDGET * slot_size + i, budget)
        store_unchecked(work, _KAPPA_FACTOR * slot_size + i, budget / (magnitude * magnitude))
        total, carry = two_sum(total, budget)
        error = error + muladd(magnitude, 0.0, carry)
        largest = maximum(magnitude, largest)
        count = count + where(magnitude > 0.0, 1.0, 0.0)
    return vector_sum(total + error, span), vector_max(largest, span), vector_sum(count, span)


@helper
def find_nearest_magnitude(
    work: Array, tile_size: int, target: Real, low: Real, high: Real, span: int
) -> Real:
    """Return the b in `work` strictly between `low` and `high` that is nearest `target`, or 0."""
    slot_size = len(work) // SLOTS
    below, above = to_wide(0.0), to_wide(math.inf)
    for i in range(0, tile_size, WIDE):
        b = load_wide_unchecked(work, _MAGNITUDE * slot_size + i)
        below = maximum(where(b <= target, b, 0.0), below)
        above = minimum(where(b > target, b, math.inf), above)
    below, above = vector_max(below, span), -vector_max(-above, span)
    below = where(below > low, below, 0.0)
    above = where(above < high, above, math.inf)
    return where((above < math.inf) & (below * above <= target * target), above, below)


@helper
def _evaluate_large_root(kappa: Real, fit: Fit) -> tuple[Real, Real]:
    """Return 1 - z and z^(-q) for the large root z of (1 - z)·z^q = `kappa`, from `fit`."""
    _, coefficients, grid = fit
    argument = muladd(sqrt(maximum(muladd(kappa, -1 / grid[FOLD_ROW, KAPPA], 1.0), 0.0)), 2.0, -1.0)
    square = argument * argument
    even = to_wide(coefficients[TERM_COUNT - 2])
    odd = to_wide(coefficients[TERM_COUNT - 1])
    for k in range(TERM_COUNT - 4, -1, -2):
        even = muladd(even, square, coefficients[k])
        odd = muladd(odd, square, coefficients[k + 1])
    inverse = muladd(odd, argument, even)
    return kappa * inverse, inverse


@helper
def evaluate_heads(
    work: Array, tile_size: int, fit: Fit, cutoff: Real, multiplier: Real, span: int
) -> tuple[Real, Real, Real]:
    """Put the entries of `work` above `cutoff` on their large roots at λ = `multiplier`.

    Returns:
        For each vector: S - 1, where S = Σ x^p over those entries; -dS/dλ; and the Lagrangian dual.
    """
    p, _, _ = fit
    total = error = slope = cost = to_wide(0.0)
    slot_size = len(work) // SLOTS
    for start in range(0, tile_size, TILE_BLOCK_SIZE):
        block_budget = block_cost = to_wide(0.0)
        for i in range(start, min(start + TILE_BLOCK_SIZE, tile_size), WIDE):
            b = load_wide_unchecked(work, _MAGNITUDE * slot_size + i)
            kappa_factor = load_wide_unchecked(work, _KAPPA_FACTOR * slot_size + i)
            kappa_factor = where(b > cutoff, kappa_factor, 0.0)
            shrinkage, inverse = _evaluate_large_root(multiplier * kappa_factor, fit)
            full_budget = where(b > cutoff, load_wide_unchecked(work, _BUDGET * slot_size + i), 0.0)
            budget = full_budget * ((1.0 - shrinkage) * inverse)
            block_budget = block_budget + budget
            block_cost = muladd(shrinkage * b, shrinkage * b, block_cost)
            # The divisor is 0 at the fold. Rounding must not turn that steep fall into a rise.
            slope = muladd(
                budget * kappa_factor, inverse / abs(muladd(shrinkage, p - 2, 1.0)), slope
            )
        total, carry = two_sum(total, block_budget)
        error = error + carry
        cost = cost + block_cost
    excess = vector_sum(total + error, span) - 1.0
    dual = muladd(multiplier * excess, 1 / p, 0.5 * vector_sum(cost, span))
    return excess, p * vector_sum(slope, span), dual


@helper
def write_projection(
    y: Array, x: Array, work: Array, fit: Fit, cutoff: Real, multiplier: Real, z: Real, span: int
) -> tuple[Real, Real, Real]:
    """Write `x`: large roots at `multiplier` above `cutoff`, z·y at `cutoff`, and 0 below it.

    Returns:
        For each vector: Σ x^p over the entries above `cutoff`, their number, and the number at it.
    """
    slot_size = len(work) // SLOTS
    total = error = head_count = tie_count = to_wide(0.0)
    for i in range(0, len(y), WIDE):
        b = load_wide_unchecked(work, _MAGNITUDE * slot_size + i)
        entries = load_wide(y, i)
        shrinkage, inverse = _evaluate_large_root(
            multiplier * load_wide_unchecked(work, _KAPPA_FACTOR * slot_size + i), fit
        )
        budget = load_wide_unchecked(work, _BUDGET * slot_size + i) * ((1.0 - shrinkage) * inverse)
        total, carry = two_sum(total, where(b > cutoff, budget, 0.0))
        factor = where(b > cutoff, 1.0 - shrinkage, where(b < cutoff, 0.0, z))
        error = error + carry
        tie_count = tie_count + where((b >= cutoff) & (b <= cutoff), 1.0, 0.0)
        head_count = head_count + where(b > cutoff, 1.0, 0.0)
        store(x, i, where(factor > 0.0, entries * factor, 0.0))
    return (
        vector_sum(total + error, span),
        vector_sum(head_count, span),
        vector_sum(tie_count, span),
    )
