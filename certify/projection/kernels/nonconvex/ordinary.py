"""The global search for ordinary vectors, several at a time and with no sort.

It finds the marginal entry, and then compares the point that drops it with the last point at which
the excess budget h rises through 0. A vector is left unsolved unless a grid shows that no other
point is nearer, and also if its marginal entry is tied or its scale is extreme.
"""

import math

from certify.arguments import Array
from certify.projection.kernels.nonconvex import candidates, sums
from certify.projection.kernels.nonconvex.candidates import MAX_STEPS, MIN_BUDGET_MARGIN
from certify.projection.kernels.nonconvex.fit import (
    FOLD_ROW,
    KAPPA,
    MIN_SLOPE,
    THRESHOLD_ROW,
    Z_POWER,
    Fit,
    Z,
)
from certify.projection.kernels.shared.constants import NO_MULTIPLIER
from certify.projection.kernels.shared.templates import (
    STATUS_INSIDE,
    STATUS_SOLVED,
    STATUS_UNSOLVED,
    TileResult,
    make_tile_kernels,
)
from certify.simd.compiling import helper
from certify.simd.elementary import clip, copysign, exp, log, minimum, sqrt, where
from certify.simd.lanes import Real
from certify.simd.memory import WIDE, any_lane, load_wide, store, to_wide

_BUDGET_TOLERANCE = 4e-15  # On the result's own Σ x^p - 1. The rest of 1e-14 is for rounding.
# Within these limits no square of a significant entry under- or overflows.
_MIN_RADIUS = 1e-100
_MAX_RADIUS = 1e100
_MAX_MAGNITUDE = 1e50  # In radii.

_NOT_OPEN = math.nan  # As the heads' excess or slope: the marginal entry is not open.


@helper
def _find_marginal_entry(
    work: Array, tile_size: int, fit: Fit, guess: Real, largest: Real, active: Real, span: int
) -> tuple[Real, Real, Real, Real, Real]:
    """Find the marginal entry: the largest b at whose threshold the budget M reaches 1.

    M is nearly a power of b, so the secant method runs on their logarithms. A lane stops when its
    entry is open, or no entry is left in the bracket. See docs/nonconvex.md.

    Returns:
        The marginal b, or 0; the smallest head; the heads' S - 1 and -dS/dλ if the marginal entry
        is open, or else _NOT_OPEN; and the lanes that ran out of steps.
    """
    p, _, grid = fit
    low = to_wide(0.0)
    high = largest
    open_excess = to_wide(_NOT_OPEN)
    open_slope = to_wide(_NOT_OPEN)
    # The first step has no secant, and NaN fails the test that would accept one.
    previous_pivot = to_wide(math.nan)
    previous_log = to_wide(math.nan)
    steepness = to_wide(1.0)
    for _step in range(MAX_STEPS):
        midpoint = sqrt(where(low > 0.0, low, 0.25 * high) * high)
        guess = where((guess > low) & (guess < high), guess, midpoint)
        pivot = sums.find_nearest_magnitude(work, tile_size, guess, low, high, span)
        active = active & (pivot > 0.0)
        if not any_lane(active):
            break
        budget = sums.compute_budget(pivot, p)
        multiplier = grid[THRESHOLD_ROW, KAPPA] * pivot * pivot / budget
        excess, slope, _dual = sums.evaluate_heads(work, tile_size, fit, pivot, multiplier, span)
        total_excess = excess + budget * grid[THRESHOLD_ROW, Z_POWER]
        low = where(active & (total_excess >= 0.0), pivot, low)
        high = where(active & (total_excess < 0.0), pivot, high)
        is_open = active & (total_excess >= 0.0) & (excess < 0.0)
        open_excess = where(is_open, excess, open_excess)
        open_slope = where(is_open, slope, open_slope)
        active = active & ~is_open
        log_budget = log(1.0 + 0.5 * (excess + total_excess))
        secant = (log_budget - previous_log) / log(previous_pivot / pivot)
        steepness = where((secant > 0.0) & (previous_pivot > 0.0), secant, steepness)
        guess = pivot * exp(clip(log_budget / steepness, -9.0, 9.0))
        previous_pivot = pivot
        previous_log = log_budget
    return low, high, open_excess, open_slope, active


@helper
def _find_global_minimum(
    work: Array, tile_size: int, fit: Fit, guess: Real, largest: Real, active: Real, span: int
) -> tuple[Real, Real, Real, Real, Real]:
    """Compare the point that drops the marginal entry with the last local minimum that keeps it.

    These are steps 2 to 4 of the ordinary search in docs/nonconvex.md.

    Returns:
        The marginal b; its x/y; λ; the lanes where that entry is open; and the lanes where no other
        point can be nearer.
    """
    p, _, grid = fit
    pivot, smallest_head, excess, slope, failed = _find_marginal_entry(
        work, tile_size, fit, guess, largest, active, span
    )
    is_open = excess < 0.0
    smallest_kept = where(is_open, pivot, smallest_head)
    active = active & ~failed
    budget = sums.compute_budget(smallest_kept, p)
    unit = smallest_kept * smallest_kept / budget  # The λ at which that entry has κ = 1.
    threshold = grid[THRESHOLD_ROW, KAPPA] * unit
    start = where(
        excess + slope * threshold > MIN_BUDGET_MARGIN, threshold + excess / slope, threshold
    )
    multiplier, cost = candidates.solve_without_pivot(
        work, tile_size, fit, pivot, start, active, span
    )
    # Without an open entry, each entry must be on the side of its threshold that it was given.
    drops_pivot = (
        multiplier * sums.compute_budget(pivot, p) >= grid[THRESHOLD_ROW, KAPPA] * pivot * pivot
    )
    is_closed = active & ~is_open & (cost < math.inf) & drops_pivot & (multiplier <= threshold)
    active = (
        active & is_open & (cost <= math.inf) & (budget > MIN_BUDGET_MARGIN * MIN_BUDGET_MARGIN)
    )
    dropped_kappa = where(cost < math.inf, multiplier / unit, NO_MULTIPLIER)
    low, high, other_cost_bound = candidates.bracket_last_root(
        work, tile_size, fit, pivot, budget, dropped_kappa, active, span
    )
    total_excess = excess + budget * grid[THRESHOLD_ROW, Z_POWER]
    start = grid[THRESHOLD_ROW, Z_POWER] - total_excess / (
        budget - slope * unit * grid[FOLD_ROW, MIN_SLOPE]
    )
    z_power, kept_cost = candidates.solve_with_pivot(
        work, tile_size, fit, pivot, budget, low, high, start, span
    )
    z = where(kept_cost < cost, exp(log(z_power) * (1 / p)), 0.0)
    multiplier = where(kept_cost < cost, (1.0 - z) * z / z_power * unit, multiplier)
    is_certain = is_closed | (active & (other_cost_bound > minimum(cost, kept_cost)))
    return pivot, z, multiplier, is_open, is_certain


@helper
def _project_tile(
    y: Array,
    _: None,
    x: Array,
    work: Array,
    fit_and_hint: tuple[Fit, float],
    radius: Real,
    span: int,
) -> TileResult:
    """Project each vector of a tile onto its l_p ball, 0 < p < 1, without sorting.

    A vector is solved if `_find_global_minimum` is certain and the written x is on the sphere
    within _BUDGET_TOLERANCE. See "The ordinary search" in docs/nonconvex.md.

    Args:
        y: The tile.
        x: Output: the projection, with the shape of `y`.
        work: Scratch space, in the layout of `sums`.
        fit_and_hint: The result of `fit_large_root`, and a guess at the marginal |y_i| or else 0.
        radius: The radius of the ball.
        span: The number of lanes that each vector of the tile occupies.

    Returns:
        The status and log λ.
    """
    fit, hint = fit_and_hint
    p, _coefficients, grid = fit
    total, largest, count = sums.store_budgets(y, work, p, radius, span)
    ordinary = (radius > _MIN_RADIUS) & (radius < _MAX_RADIUS) & (largest < _MAX_MAGNITUDE)
    inside = ordinary & (total < 1.0 - MIN_BUDGET_MARGIN)
    active = ordinary & (total > 1.0 + MIN_BUDGET_MARGIN)
    # The largest entry is the marginal one.
    is_far = active & (largest * grid[THRESHOLD_ROW, Z] >= 1.0)
    guess = exp(log(total / count) * (1 / p)) * sqrt(sqrt(total))  # Tuned for speed.
    guess = hint / radius if hint else guess
    pivot, z, multiplier, is_open, solved = _find_global_minimum(
        work, len(y), fit, guess, largest, active & ~is_far, span
    )
    pivot = where(is_far, largest, pivot)
    z = where(is_far, 1.0, z)
    head_budget, head_count, tie_count = sums.write_projection(
        y, x, work, fit, pivot, multiplier, z, span
    )
    total_budget = head_budget + sums.compute_budget(z * pivot, p)
    solved = solved & (abs(total_budget - 1.0) < _BUDGET_TOLERANCE)
    solved = (solved & ~is_open) | ((solved | is_far) & (tie_count <= 1.0))
    has_one_entry = solved & (head_count + where(z > 0.0, 1.0, 0.0) <= 1.0)
    # If one entry is left, its magnitude is exactly the radius.
    for i in range(0, len(y) if any_lane(has_one_entry) else 0, WIDE):
        projected = load_wide(x, i)
        is_that_entry = has_one_entry & (abs(projected) > 0.0)
        store(x, i, where(is_that_entry, copysign(radius, projected), projected))
    multiplier = where(has_one_entry, largest - 1.0, multiplier)
    status = where(solved, STATUS_SOLVED, where(inside, STATUS_INSIDE, to_wide(STATUS_UNSOLVED)))
    return TileResult(status, to_wide(NO_MULTIPLIER), log(multiplier) + (2 - p) * log(radius))


project_vector, project_rows = make_tile_kernels(_project_tile, work_slots=sums.SLOTS)
