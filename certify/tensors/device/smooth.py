"""The weighted l_p ball for 1 < p < inf, by nested Newton iterations on logarithms.

With u = w·|x|/radius, the optimality condition divided by |y| is, for each entry,

    exp(s - alpha) + exp(m + (p - 1)·s - beta) = 1,    s = log u,

where alpha = log(w·|y|/radius), beta = log(|y|/w) less its largest exponent, and m is the logarithm
of the scaled multiplier. The two terms are the fractions of y that are kept and removed. The outer
iteration finds the m at which Σ u^p = 1. No quantity can overflow, however far y is from the ball.
"""

import math
from typing import NamedTuple

from .arrays import (
    EPSILON,
    apply_exponent,
    get_namespace,
    iterate_while_active,
    max_rows,
    prevent_reassociation,
    split_exponent,
    sum_rows,
)
from .problem import Array

_LOG_2 = math.log(2)
_STEP_TOLERANCE = 2.0**-28  # The error after a Newton step of this size is about its square.
_MAX_OUTER_ITERATIONS = 128  # Twice the bisections that reduce the widest bracket to one ulp.
_MIN_LOG_SHRINKAGE = math.log(EPSILON / 16)  # A y outside by less than this counts as inside.
_ZERO_EXPONENT = -1e6  # The binary exponent given to an entry of 0. Its powers all underflow.
_MIN_SHIFT = -4096.0  # A smaller u cannot affect x, and this keeps (p - 1)·shift exact.
_SPLIT_GRID = 2.0**26


class _Equations(NamedTuple):
    """The conditions of the module's docstring, for the unknown s - `offsets`."""

    p: float
    alpha: Array
    beta: Array
    offsets: Array | float


class _Search(NamedTuple):
    """The state of the outer iteration for each row."""

    m: Array
    lower: Array
    upper: Array
    previous_step: Array
    is_active: Array


def project_onto_smooth_ball(
    y: Array, radii: Array, weights: Array, p: float, needs_double: bool
) -> tuple[Array, Array]:
    """Project each float64 row of `y` onto ‖weights·x‖_p ≤ radius.

    Args:
        y: The rows.
        radii: A column of radii.
        weights: Positive weights, or None.
        p: The exponent.
        needs_double: Whether x must be accurate to double precision.

    Returns:
        x and y - x, each without cancellation. A row is NaN if its iteration does not converge.
    """
    xp = get_namespace(y)
    is_zero = y == 0
    is_regular = (radii > 0) & (radii < math.inf)
    y_mantissas, y_exponents = split_exponent(xp.where(is_zero, 1.0, abs(y)))
    y_exponents = xp.where(is_zero, _ZERO_EXPONENT, y_exponents)
    radius_mantissas, radius_exponents = split_exponent(xp.where(is_regular, radii, 1.0))
    weight_mantissas, weight_exponents = (1.0, 0.0) if weights is None else split_exponent(weights)
    # Each logarithm is a small part and a binary exponent, which cancel exactly.
    alpha_parts = xp.log(y_mantissas * weight_mantissas / radius_mantissas)
    alpha_exponents = y_exponents + weight_exponents - radius_exponents
    beta_parts = xp.log(y_mantissas / weight_mantissas)
    beta_exponents = y_exponents - weight_exponents
    beta_exponents = beta_exponents - max_rows(beta_exponents)

    alpha = alpha_parts + alpha_exponents * _LOG_2
    beta = beta_parts + beta_exponents * _LOG_2
    equations = _Equations(p, alpha, beta, 0.0)
    log_norms, _ = _compute_log_norm(alpha, p)
    is_inside = xp.where(is_regular, log_norms <= EPSILON, radii > 0)
    is_outside = is_regular & ~is_inside
    # Without the first term, m is the logarithm of a dual norm. With it, m is smaller.
    m, _ = _compute_log_norm(beta, p / (p - 1))
    # Some entry loses at least the fraction by which y is outside, and s ≤ 0 at the root.
    lower = _MIN_LOG_SHRINKAGE - max_rows(xp.where(is_zero, -math.inf, -beta))
    m = _find_multiplier(equations, m, lower, m + 1, is_outside)
    s = _solve_entries(equations, m)
    shifts = xp.clip(xp.trunc(s / _LOG_2), _MIN_SHIFT, None)

    if needs_double and weights is not None:
        # A light entry can dominate x while its logarithms are large, and so have lost digits.
        # Solve again with each logarithm measured from a power of two near its solution.
        m_shifts = xp.trunc(m / _LOG_2)
        leading_power = round((p - 1) * _SPLIT_GRID) / _SPLIT_GRID
        beta_exponents = prevent_reassociation(beta_exponents - m_shifts - leading_power * shifts)
        beta = beta_parts + (beta_exponents - (p - 1 - leading_power) * shifts) * _LOG_2
        alpha = alpha_parts + (alpha_exponents - shifts) * _LOG_2
        equations = _Equations(p, alpha, beta, shifts * _LOG_2)
        m = m - m_shifts * _LOG_2
        m = _find_multiplier(equations, m, m - 1, m + 1, is_outside)
        s = _solve_entries(equations, m)
        fractions = xp.exp(s)
    else:
        fractions = xp.exp(s - shifts * _LOG_2)

    x = xp.sign(y) * apply_exponent(
        fractions * radius_mantissas / weight_mantissas,
        radius_exponents - weight_exponents + shifts,
    )
    removed_fractions = xp.exp(m + (p - 1) * s - equations.beta)
    is_near = 2 * max(p - 1, 1) * removed_fractions < 1
    residual = xp.where(is_near, y * removed_fractions, y - x)
    x = xp.where(is_near, y - residual, x)
    return (
        xp.where(is_inside, y, xp.where(is_outside & (x != 0), x, 0.0)),
        xp.where(is_inside, 0.0, xp.where(is_outside, residual, y)),
    )


def _compute_log_norm(logarithms: Array, p: float) -> tuple[Array, Array]:
    """Return log ‖exp(logarithms)‖_p for each row, and its gradient."""
    xp = get_namespace(logarithms)
    largest = max_rows(logarithms)
    terms = xp.exp(p * (logarithms - largest))
    sums = sum_rows(terms)
    return largest + xp.log(sums) / p, terms / sums


def _evaluate_condition(equations: _Equations, m: Array, s: Array) -> tuple[Array, Array, Array]:
    """Return the logarithm of each condition's left side, and its derivatives by s and by m."""
    xp = get_namespace(s)
    log_kept = s - equations.alpha
    log_removed = m + (equations.p - 1) * s - equations.beta
    ratios = xp.exp(-abs(log_kept - log_removed))
    is_mostly_kept = log_kept > log_removed
    kept = xp.where(is_mostly_kept, 1.0, ratios) / (1 + ratios)
    removed = xp.where(is_mostly_kept, ratios, 1.0) / (1 + ratios)
    values = xp.maximum(log_kept, log_removed) + xp.log1p(ratios)
    return values, kept + (equations.p - 1) * removed, removed


def _solve_entries(equations: _Equations, m: Array) -> Array:
    """Solve each entry's condition for s. It is convex, so Newton's method descends to the root."""
    xp = get_namespace(m)
    power = equations.p - 1
    slope_ratio = max(power, 1 / power)

    def lower_entries(state: tuple[Array, Array]) -> tuple[tuple[Array, Array], Array]:
        s, is_active = state
        values, slopes, _ = _evaluate_condition(equations, m, s)
        steps = xp.where(is_active, values / slopes, 0.0)
        is_active = steps > _STEP_TOLERANCE / slope_ratio + 4 * EPSILON * abs(s)
        return (s - steps, is_active), is_active

    s = xp.minimum(equations.alpha, (equations.beta - m) / power)
    # The steps are about 1 in the steeper exponent until the other term dominates the slope.
    limit = 7 + math.ceil(math.log2(slope_ratio))
    s, _ = iterate_while_active(lower_entries, (s, xp.isfinite(s)), s, limit)
    return s


def _find_multiplier(
    equations: _Equations, m: Array, lower: Array, upper: Array, is_active: Array
) -> Array:
    """Find the m between `lower` and `upper` at which ‖u‖_p = 1, in the rows that are active.

    Newton's method is applied to ‖u‖^(1 - p) as a function of exp(m), which is linear both near the
    ball and far from it. A step that leaves the bracket or does not shrink becomes a bisection.

    Returns:
        m, or NaN in a row that reaches the iteration limit.
    """
    xp = get_namespace(m)
    p = equations.p

    def refine_multiplier(search: _Search) -> tuple[_Search, Array]:
        m = search.m
        s = _solve_entries(equations, m)
        _, s_slopes, m_slopes = _evaluate_condition(equations, m, s)
        log_norms, gradients = _compute_log_norm(s + equations.offsets, p)
        slopes = sum_rows(gradients * m_slopes / s_slopes)
        lower = xp.where(log_norms > 0, m, search.lower)
        upper = xp.where(log_norms > 0, search.upper, m)
        steps = xp.log1p(xp.expm1((p - 1) * log_norms) / ((p - 1) * slopes))
        is_last_step = abs(steps) <= _STEP_TOLERANCE * min(p - 1, 1)
        is_accepted = is_last_step | (
            (lower < m + steps) & (m + steps < upper) & (2 * abs(steps) <= search.previous_step)
        )
        steps = xp.where(is_accepted, steps, (lower + upper) / 2 - m)
        is_at_root = (p * abs(log_norms) <= EPSILON) | (upper - lower <= EPSILON * (1 + abs(m)))
        is_moving = search.is_active & (is_last_step | ~is_at_root)
        is_active = is_moving & ~is_last_step
        m = xp.where(is_moving, m + steps, m)
        previous_step = xp.where(is_accepted, abs(steps), math.inf)
        return _Search(m, lower, upper, previous_step, is_active), is_active

    search = _Search(m, lower, upper, upper - lower, is_active)
    search = iterate_while_active(refine_multiplier, search, m, _MAX_OUTER_ITERATIONS)
    return xp.where(search.is_active, math.nan, search.m)
