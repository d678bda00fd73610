"""Bounds on the constraint as the open entry moves, which cost nothing in d.

With the open entry at z, the budget is exceeded by h = weight·z^p + S(λ(z)) - 1. A line in place
of the concave S bounds h: a tangent from above, a chord from below. Such a bound is concave in
z^p up to the inflection and convex after it, so Newton's method never steps over a root.
"""

import math
from typing import NamedTuple

from certify.projection.kernels.nonconvex.curve import ScaledProblem
from certify.simd.compiling import helper
from certify.simd.elementary import exp, exp_parts, maximum

_MAX_STEPS = 100  # At a double root each step gains one bit.
_STEP_TOLERANCE = 1e-9  # The error after such a step is about its square.
_NEAR_ONE = 0.5  # Above it, λ - λ₀ is computed from λ - 1 and λ₀ - 1, which avoids cancellation.

NO_ROOT = math.nan  # As a log z: the interval has no rising root.


class Line(NamedTuple):
    """S - 1 ≈ excess - slope·(λ - λ₀)."""

    excess: float
    slope: float
    multiplier: float  # λ₀.
    offset: float  # λ₀ - 1.


@helper
def evaluate_bound(line: Line, problem: ScaledProblem, log_z: float) -> tuple[float, float]:
    """Evaluate the constraint h = weight·z^p + S - 1 at `log_z`, with `line` in place of S - 1.

    Returns:
        The value, and its derivative in log z^p.
    """
    z = exp(log_z)
    budget = problem.weight * exp(problem.p * log_z)
    scale, fraction = exp_parts(maximum(problem.q * log_z, -700.0))
    power = scale + scale * fraction
    if line.multiplier > _NEAR_ONE:
        lambda_change = ((scale - 1.0) + scale * fraction - z * power) - line.offset
    else:
        lambda_change = (1.0 - z) * power - line.multiplier
    lambda_derivative = power * (problem.q - (1.0 + problem.q) * z) / problem.p
    return (
        line.excess + budget - line.slope * lambda_change,
        budget - line.slope * lambda_derivative,
    )


@helper
def find_rising_root(line: Line, problem: ScaledProblem, start: float, limit: float) -> float:
    """Find where the bound of `evaluate_bound` rises through 0, by Newton's method in z^p.

    Start upwards from a negative value in the concave part, or downwards from a positive one in the
    convex part. The iteration ends when the sign changes or a step is below _STEP_TOLERANCE.

    Args:
        line: The linear model of the heads' budget S.
        problem: The problem in units of the open entry.
        start: The log z to start at.
        limit: The log z to search towards.

    Returns:
        The log z of the root nearest to `start`, or NO_ROOT if there is none before `limit`.
    """
    direction = 1.0 if limit > start else -1.0
    log_z = start
    for _ in range(_MAX_STEPS):
        value, derivative = evaluate_bound(line, problem, log_z)
        if direction * value >= 0:
            break
        if derivative <= max(value, 0.0):
            return NO_ROOT
        step = math.log1p(-value / derivative) / problem.p
        log_z += step
        if direction * (log_z - limit) >= 0:
            return NO_ROOT
        if abs(step) < _STEP_TOLERANCE:
            break
    return log_z
