"""The heads: kept entries on their large roots. All the time that grows with d is spent here."""

import math
from typing import NamedTuple

from certify.arguments import Array
from certify.projection.kernels.nonconvex.curve import ScaledProblem
from certify.projection.kernels.shared.constants import UNDERFLOW_THRESHOLD
from certify.projection.kernels.shared.rows import BLOCK_SIZE
from certify.simd.compiling import helper
from certify.simd.elementary import (
    exp,
    expm1,
    join_log,
    log,
    log_ratio_parts,
    maximum,
    minimum,
    two_sum,
    where,
)
from certify.simd.lanes import WIDTH, Real, formula
from certify.simd.memory import any_lane, lane_max, lane_sum, load, splat, store

# The least slope of x + λ·x^(-q) that rounding lets us tell from the 0 at the fold.
MIN_DERIVATIVE = 1e-8

_MAX_RELATIVE_EXCESS = 2.0**200  # An entry this many times the pivot does not change.
_NEAR_PIVOT = 2.0
_MAX_STEPS = 50  # Even at the fold, each step gains a bit.


class Heads(NamedTuple):
    """The heads at one λ. Their budget S(λ) = Σ(x_i/radius)^p is decreasing and concave."""

    log_lambda: float  # log λ, in units of the pivot.
    multiplier: float  # λ, in units of the pivot.
    excess: float  # S - 1.
    slope: float  # -dS/dλ.
    cost: float  # ‖x - y‖²/2 in units of the pivot, less a constant.
    linear_range: float  # The change in λ over which the tangent of S is exact to rounding.


@formula
def _compute_relative_excess(y: Real, pivot: Real) -> Real:
    """Return (y - pivot)/pivot, clipped to [0, _MAX_RELATIVE_EXCESS]."""
    return minimum(maximum((y - pivot) / pivot, 0.0), _MAX_RELATIVE_EXCESS)


@formula
def _step_large_root(y: Real, z: Real, pivot: Real, q: Real, log_lambda: Real) -> tuple[Real, Real]:
    """Take one step towards the large root z = x/y of x + λ·x^(-q) = y, in units of `pivot`.

    The step solves a quadratic model, which stays fast at the fold.

    Returns:
        The next z, and the lanes that need another step.
    """
    relative_excess = _compute_relative_excess(y, pivot)
    x = (1.0 + relative_excess) * z
    shrinkage_minus_one = expm1(log_lambda - q * log(x))
    residual = (x - relative_excess) + shrinkage_minus_one
    curvature = q * (1.0 + shrinkage_minus_one)
    slope = x - curvature
    root = maximum(slope * slope - 2.0 * (1.0 + q) * curvature * residual, 0.0).apply_intrinsic(
        "sqrt"
    )
    next_z = z - 2.0 * z * residual / maximum(slope + root, 1e-100)
    next_z = minimum(maximum(next_z, q / (1.0 + q)), 1.0)
    step = abs(next_z - z)
    return next_z, (curvature * step * (step * step) > 2e-17 * x * z * (z * z)) & (y > 0.0)


@formula
def _compute_budget(y: Real, z: Real, radius: Real, p: Real) -> Real:
    """Return (y·z/radius)^p, without forming a subnormal y·z."""
    is_tiny = y < UNDERFLOW_THRESHOLD
    exponent, fraction = log_ratio_parts(y * where(is_tiny, 2.0**200, 1.0) * z, radius)
    return where(y > 0.0, exp(p * join_log(exponent - where(is_tiny, 200.0, 0.0), fraction)), 0.0)


@helper
def solve_heads(y: Array, z: Array, problem: ScaledProblem, log_lambda: float) -> Heads:
    """Solve x_i + λ·x_i^(-q) = y_i for the large root of every head, at one λ.

    Each block iterates until the cubic error of its last step is below rounding. docs/nonconvex.md
    defines the terms.

    Args:
        y: The magnitudes of the heads. None is below the pivot.
        z: On entry a guess at each x_i/y_i, and on return the solution.
        problem: The problem in units of its pivot.
        log_lambda: log λ in those units.

    Returns:
        The heads' budget, its slope and their cost at that λ.
    """
    p, q, radius, pivot, weight = problem
    multiplier = exp(log_lambda)
    total = error = slope = cost = cost_error = curvature = splat(0.0)
    for start in range(0, len(y), BLOCK_SIZE):
        stop = min(start + BLOCK_SIZE, len(y))
        for _ in range(_MAX_STEPS):
            unconverged = splat(0.0)
            for i in range(start, stop, WIDTH):
                next_z, needs_step = _step_large_root(load(y, i), load(z, i), pivot, q, log_lambda)
                store(z, i, next_z)
                unconverged = where(needs_step, 1.0, unconverged)
            if not any_lane(unconverged > 0.0):
                break
        for i in range(start, stop, WIDTH):
            entries = load(y, i)
            ratio = load(z, i)
            budget = _compute_budget(entries, ratio, radius, p)
            scaled_y = 1.0 + _compute_relative_excess(entries, pivot)
            x = where(entries > 0.0, scaled_y * ratio, 1.0)
            power = budget / (weight * x)
            shrinkage = multiplier * power
            inverse_derivative = 1.0 / maximum(x - q * shrinkage, MIN_DERIVATIVE * x)
            total, carry = two_sum(total, budget)
            error = error + carry
            slope = slope + budget * power * inverse_derivative
            curvature = maximum(power * inverse_derivative * (x * inverse_derivative), curvature)
            # Of two forms that differ by a constant, take the one that cannot be large.
            is_near_pivot = (entries > 0.0) & (scaled_y < _NEAR_PIVOT)
            term = where(is_near_pivot, x * (0.5 * x - scaled_y), 0.5 * shrinkage * shrinkage)
            cost, carry = two_sum(cost, term)
            cost_error = cost_error + carry
    excess = (lane_sum(total) - 1.0) + lane_sum(error)
    linear_range = 1e-8 / lane_max(curvature)  # The square of 1e-8 is rounding.
    cost = lane_sum(cost + cost_error)
    return Heads(log_lambda, multiplier, excess, p * lane_sum(slope), cost, linear_range)


@helper
def compute_lambda_difference(heads: Heads, log_lambda: float) -> float:
    """Return exp(log_lambda) minus the λ of `heads`, without cancellation."""
    if abs(log_lambda - heads.log_lambda) < 1:
        return heads.multiplier * math.expm1(log_lambda - heads.log_lambda)
    return math.exp(log_lambda) - heads.multiplier
