"""The ordinary route's two candidates, which drop the marginal entry and keep it.

With that entry, the pivot, shrunk to z times its magnitude, the budget is exceeded by
h = budget·z^p + S(λ(z)) - 1. The local minima are the points where h rises through 0.
"""

import math

from certify.arguments import Array
from certify.projection.kernels.nonconvex import sums
from certify.projection.kernels.nonconvex.bound import NO_ROOT
from certify.projection.kernels.nonconvex.fit import (
    FOLD_ROW,
    KAPPA,
    MAX_SLOPE,
    MIN_SLOPE,
    Z_POWER,
    Fit,
    Z,
)
from certify.simd.compiling import helper
from certify.simd.elementary import exp, log, minimum, where
from certify.simd.lanes import Real
from certify.simd.memory import any_lane, to_wide

MAX_STEPS = 30  # Tuned for speed.
# With less budget to spare, rounding would keep the steps above their tolerance.
MIN_BUDGET_MARGIN = 1e-6
_STEP_TOLERANCE = 1e-8  # The error after such a step is about its square.

# As a cost. It fails every comparison, so the vector stays unsolved.
NOT_CONVERGED = math.nan


@helper
def solve_without_pivot(
    work: Array, tile_size: int, fit: Fit, cutoff: Real, multiplier: Real, active: Real, span: int
) -> tuple[Real, Real]:
    """Find the λ at which the entries above `cutoff` use the whole budget, by Newton's method.

    Their budget S is concave, so the iterates descend. A lane stops when its relative step is below
    _STEP_TOLERANCE. This is step 3 of the ordinary search in docs/nonconvex.md.

    Args:
        work: The arrays from `sums.store_budgets`.
        tile_size: The length of the tile.
        fit: The result of `fit_large_root`.
        cutoff: Entries up to this magnitude, in radii, are 0.
        multiplier: An initial λ at which S ≤ 1.
        active: The lanes to solve.
        span: The number of lanes that each vector of the tile occupies.

    Returns:
        λ and the cost. The cost is inf if S cannot reach 1, and NOT_CONVERGED on failure.
    """
    cost = to_wide(NOT_CONVERGED)
    for _ in range(MAX_STEPS):
        if not any_lane(active):
            break
        excess, slope, dual = sums.evaluate_heads(work, tile_size, fit, cutoff, multiplier, span)
        margin = excess + slope * multiplier
        step = excess / slope
        converged = abs(step) < _STEP_TOLERANCE * multiplier
        cost = where(
            active & (margin < -MIN_BUDGET_MARGIN), math.inf, where(active & converged, dual, cost)
        )
        active = active & (margin > MIN_BUDGET_MARGIN)
        multiplier = where(active, multiplier + step, multiplier)
        active = active & ~converged
    return multiplier, cost


@helper
def bracket_last_root(
    work: Array,
    tile_size: int,
    fit: Fit,
    pivot: Real,
    budget: Real,
    dropped_kappa: Real,
    active: Real,
    span: int,
) -> tuple[Real, Real, Real]:
    """Scan the grid for the last root at which h = budget·z^p + S - 1 rises through 0.

    Past the fold h only rises. Before it, the slope of h in a cell is bounded from that of S, which
    steepens, and that of κ. This is step 4 of the ordinary search in docs/nonconvex.md.

    Args:
        work: The arrays from `sums.store_budgets`.
        tile_size: The length of the tile.
        fit: The result of `fit_large_root`.
        pivot: The magnitude of the marginal entry, in radii.
        budget: pivot^p.
        dropped_kappa: κ at the point where the pivot is 0, or NO_MULTIPLIER if there is none.
        active: The lanes to solve.
        span: The number of lanes that each vector of the tile occupies.

    Returns:
        Two values of z^p around that root, or NO_ROOT; and a lower bound on the cost of any other.
    """
    p, _, grid = fit
    low = to_wide(NO_ROOT)
    high = to_wide(NO_ROOT)
    other_cost_bound = to_wide(math.inf)
    unit = pivot * pivot / budget
    right = to_wide(math.inf)
    right_slope = to_wide(0.0)
    for j in range(1, len(grid)):
        z = grid[j - 1, Z]
        z_power = grid[j - 1, Z_POWER]
        if j > FOLD_ROW:  # By weak duality, no smaller z can beat the point that drops the pivot.
            active = active & ~(z * (0.5 * z - 1) + dropped_kappa * (z_power / p) >= 0.0)
        if not any_lane(active):
            break
        excess, slope, dual = sums.evaluate_heads(
            work, tile_size, fit, pivot, grid[j, KAPPA] * unit, span
        )
        left = excess + budget * grid[j, Z_POWER]
        slope = slope * unit
        width = z_power - grid[j, Z_POWER]
        max_slope = budget - slope * grid[j, MIN_SLOPE]
        min_slope = budget - right_slope * grid[j, MAX_SLOPE]
        negative = (
            (left < 0.0)
            & (right < 0.0)
            & (max_slope * right - min_slope * (left + max_slope * width) < 0.0)
        )
        positive = (
            (left > 0.0)
            & (right > 0.0)
            & (max_slope * left - min_slope * (right - max_slope * width) > 0.0)
        )
        rises = active & (left < 0.0) & (right >= 0.0)
        has_root = high > 0.0
        is_cleared = (min_slope > 0.0) | (max_slope < 0.0) | negative | positive
        is_undecided = (active & ~is_cleared) | (rises & has_root)
        bound = dual + pivot * pivot * (z * (0.5 * z - 1) + grid[j, KAPPA] * z_power / p)
        other_cost_bound = where(
            is_undecided,
            minimum(where(bound < math.inf, bound, -math.inf), other_cost_bound),
            other_cost_bound,
        )
        low = where(rises & ~has_root, grid[j, Z_POWER], low)
        high = where(rises & ~has_root, z_power, high)
        right = left
        right_slope = slope
    return low, high, other_cost_bound


@helper
def solve_with_pivot(
    work: Array,
    tile_size: int,
    fit: Fit,
    pivot: Real,
    budget: Real,
    low: Real,
    high: Real,
    guess: Real,
    span: int,
) -> tuple[Real, Real]:
    """Find the root of h = budget·z^p + S - 1 in a bracket, by Newton's method with bisection.

    A lane stops when its relative step is below _STEP_TOLERANCE. This is step 3 of the ordinary
    search in docs/nonconvex.md.

    Args:
        work: The arrays from `sums.store_budgets`.
        tile_size: The length of the tile.
        fit: The result of `fit_large_root`.
        pivot: The magnitude of the marginal entry, in radii.
        budget: pivot^p.
        low: The lower end of the bracket on z^p, or NO_ROOT.
        high: Its upper end, or NO_ROOT.
        guess: The initial z^p, used if it lies in the bracket.
        span: The number of lanes that each vector of the tile occupies.

    Returns:
        z^p and the cost. The cost is inf without a bracket, and NOT_CONVERGED on failure.
    """
    p, _, _ = fit
    unit = pivot * pivot / budget
    z_power = where((guess > low) & (guess < high), guess, high)
    active = high > 0.0
    cost = where(active, NOT_CONVERGED, to_wide(math.inf))
    for _ in range(MAX_STEPS):
        if not any_lane(active):
            break
        z = exp(log(z_power) * (1 / p))
        kappa = (1.0 - z) * z / z_power
        excess, slope, dual = sums.evaluate_heads(work, tile_size, fit, pivot, kappa * unit, span)
        kappa_slope = z * ((1 - p) - (2 - p) * z) / (p * z_power * z_power)
        excess = excess + budget * z_power
        step = -excess / (budget - slope * unit * kappa_slope)
        converged = active & (abs(step) < _STEP_TOLERANCE * z_power)
        cost = where(
            converged, dual + pivot * pivot * (z * (0.5 * z - 1) + kappa * z_power * (1 / p)), cost
        )
        low = where(excess < 0.0, z_power, low)
        high = where(excess < 0.0, high, z_power)
        within = converged | ((z_power + step > low) & (z_power + step < high))
        z_power = where(active, where(within, z_power + step, 0.5 * (low + high)), z_power)
        active = active & ~converged
    return z_power, cost
