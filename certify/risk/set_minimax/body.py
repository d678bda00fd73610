"""Bounds on the minimax risk of boxes, ellipsoids and weighted l_p balls."""

import math
from functools import lru_cache
from typing import Literal

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.risk.geometry.axes import AxisRuns, make_count_grid
from certify.risk.interval import enclose
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.minimax.bounded_mean import compute_bounded_mean_risk
from certify.risk.minimax.rates import compute_minimax_rate
from certify.risk.model import EUCLIDEAN_P, Model
from certify.risk.set_minimax.chord import NamedBounds
from certify.sets import Body, Box

# Each value of ρ costs up to 0.2 s, so past this many they are bounded from a grid.
_MAX_EXACT_SIDES = 4
# Outside these limits, ρ comes from closed forms.
_MIN_GRID_TAU = 0.05
_MAX_GRID_TAU = 45
_BISECTIONS = 56

_get_bounded_mean_risk = lru_cache(maxsize=4096)(compute_bounded_mean_risk)
_MIN_LOG_SQUARED_FRACTION = -400  # A smaller fraction of an axis is rounded to 0.


def compute_body_bounds(body: Body, sigma: float) -> NamedBounds:
    """Return named bounds on the minimax risk of a box or a weighted ball about 0."""
    if body.is_ball:
        ball = compute_minimax_bracket(Model(body.p, body.dimension, sigma, body.semi_axes[0]))
        return {ball.prior: arb(ball.interval.low)}, {ball.rule: arb(ball.interval.high)}
    inner = AxisRuns.from_body(body, "inside")
    outer = AxisRuns.from_body(body, "outside")
    lower_bounds = {"a prior on an inscribed box": _compute_inscribed_box_lower_bound(inner, sigma)}
    upper_bounds = {
        "a Bayes rule for the enclosing box": _bound_box_risk(outer, sigma, side="upper"),
        "a diagonal linear rule": _compute_diagonal_upper_bound(outer, sigma),
    }
    if body.p == EUCLIDEAN_P:
        lower_bounds["Pinsker's prior, conditioned on the set"] = _compute_gaussian_lower_bound(
            inner, sigma
        )
    if body.p < EUCLIDEAN_P:
        lower_bounds["a prior on an inscribed l_p ball"] = _compute_inscribed_ball_lower_bound(
            body, sigma
        )
        upper_bounds["thresholding of the short axes"] = _compute_split_upper_bound(body, sigma)
    return lower_bounds, upper_bounds


def compute_box_bounds(box: Box, sigma: float) -> NamedBounds:
    """Return named bounds on the minimax risk of a `box` that may have sides of length 0 or inf.

    An infinite side contributes σ², even if it is bounded at one end.
    """
    half_lengths = np.broadcast_to(box.upper / 2 - box.lower / 2, box.dimension)
    unbounded_count = int(np.isinf(half_lengths).sum())
    finite_half_lengths = half_lengths[(half_lengths > 0) & np.isfinite(half_lengths)]
    low = high = unbounded_count * arb(sigma) ** 2
    if len(finite_half_lengths):
        low += _bound_box_risk(
            AxisRuns.from_body(Box(finite_half_lengths), "inside"), sigma, side="lower"
        )
        high += _bound_box_risk(
            AxisRuns.from_body(Box(finite_half_lengths), "outside"), sigma, side="upper"
        )
    return {"a prior on each side": low}, {"a Bayes rule for each side": high}


def _bound_box_risk(box: AxisRuns, sigma: float, side: Literal["lower", "upper"]) -> arb:
    """Return a bound from this `side` on σ²Σρ(a_i/σ), the minimax risk of `box` with axes a.

    ρ(τ) increases and ρ(τ)/τ² decreases, which carries a bound from one τ to its neighbours.
    """
    total = arb(0)
    for length, count in zip(box.lengths, box.counts, strict=True):
        tau = arb(length) / sigma
        grid_taus = [float(tau)]
        if len(box.lengths) > _MAX_EXACT_SIDES and _MIN_GRID_TAU < tau < _MAX_GRID_TAU:
            grid_index = math.floor(2 * math.log2(float(tau)))
            grid_taus = [2 ** (grid_index / 2), 2 ** ((grid_index + 1) / 2)]
        if side == "upper":
            upper_bounds = (
                _get_bounded_mean_risk(grid_tau).high * ((tau / grid_tau) ** 2).max(arb(1))
                for grid_tau in grid_taus
            )
            total += count * arb(min(enclose(risk).high for risk in upper_bounds))
        else:
            lower_bounds = (
                _get_bounded_mean_risk(grid_tau).low * ((tau / grid_tau) ** 2).min(arb(1))
                for grid_tau in grid_taus
            )
            total += count * arb(max(enclose(risk).low for risk in lower_bounds))
    return total * sigma * sigma


def _compute_inscribed_box_lower_bound(body: AxisRuns, sigma: float) -> arb:
    """Return a lower bound on the minimax risk of `body`, from its hardest inscribed box."""
    fractions = _find_hardest_box(body, sigma).tolist()
    gauge = body.compute_norm([arb(fraction) for fraction in fractions], body.p)
    sides = [
        (enclose(arb(length) * fraction / gauge).low, count)
        for length, fraction, count in zip(body.lengths, fractions, body.counts, strict=True)
        if fraction
    ]
    return _bound_box_risk(
        AxisRuns(math.inf, [s for s, _ in sides], [n for _, n in sides]), sigma, side="lower"
    )


def _compute_gaussian_lower_bound(ellipsoid: AxisRuns, sigma: float) -> arb:
    """Return Pinsker's risk, minus the cost of conditioning the Gaussian prior on `ellipsoid`.

    That is one standard deviation of the linear rule's squared bias, and 2 log 2 times the largest
    posterior variance (docs/proofs/set-brackets.md).
    """
    fractions = [arb(fraction) for fraction in _find_hardest_box(ellipsoid, sigma).tolist()]
    scale = ellipsoid.compute_norm(fractions, 2) * sigma
    risk = arb(0)
    bias_variance = arb(0)
    max_weight = arb(0)
    for length, fraction, count in zip(ellipsoid.lengths, fractions, ellipsoid.counts, strict=True):
        tau = length * fraction / scale
        weight = tau * tau / (1 + tau * tau)
        risk += count * weight
        bias_variance += 2 * count * (weight / (1 + tau * tau)) * (weight / (1 + tau * tau))
        max_weight = max_weight.max(weight)
    return (risk - bias_variance.upper().sqrt() - 2 * arb(2).log() * max_weight) * sigma * sigma


def _compute_diagonal_upper_bound(body: AxisRuns, sigma: float) -> arb:
    """Return the worst-case risk on `body` of the linear rule that is best on its hardest box.

    For an ellipsoid this is Pinsker's rule.
    """
    taus = _find_hardest_box(body, sigma) * body.lengths / sigma
    shrinkages = (1 / (1 + taus**2)).tolist()
    variance = sum(
        n * (1 - arb(r)) * (1 - arb(r)) for r, n in zip(shrinkages, body.counts, strict=True)
    )
    return variance * sigma * sigma + body.compute_radius(shrinkages) ** 2


def _find_hardest_box(body: AxisRuns, sigma: float) -> Array:
    """Return the fraction of each axis in the inscribed box with the largest Σ τ²/(1 + τ²).

    τ is a half side over `sigma`. Below p = 2 the box is that of the enclosing ellipsoid. Two
    nested bisections, of `_BISECTIONS` steps each, solve for the fractions and their Lagrange
    multiplier. Any fractions give valid bounds.
    """
    if body.p == math.inf:
        return np.ones(len(body.lengths))
    power = max(1.0, body.p / 2)
    log_squares = 2 * np.log(np.array(body.lengths) / sigma)

    def solve_log_squared_fractions(log_multiplier: float) -> Array:
        logs = np.zeros(len(log_squares))
        for halving in range(_BISECTIONS):
            gain = log_squares - 2 * np.logaddexp(0, log_squares + logs) - (power - 1) * logs
            logs += np.where(gain > log_multiplier, 512.0, -512.0) / 2**halving
            np.minimum(logs, 0, out=logs)
        return logs

    low, high = -1024.0, 1024.0
    for _ in range(_BISECTIONS):
        middle = (low + high) / 2
        is_outside = np.exp(power * solve_log_squared_fractions(middle)) @ body.counts >= 1
        low, high = (middle, high) if is_outside else (low, middle)
    logs = solve_log_squared_fractions(low)
    logs -= math.log(np.exp(power * logs) @ body.counts) / power
    return np.where(logs > _MIN_LOG_SQUARED_FRACTION, np.exp(logs / 2), 0.0)


def _compute_inscribed_ball_lower_bound(body: Body, sigma: float) -> arb:
    """Return a lower bound from the inscribed l_p ball with the greatest minimax rate."""
    axes = body.semi_axes[body.longest_first]
    balls = (Model(body.p, k, sigma, axes[k - 1]) for k in make_count_grid(body.dimension))
    hardest = max(balls, key=lambda ball: float(compute_minimax_rate(ball)))
    return arb(compute_minimax_bracket(hardest).interval.low)


def _compute_split_upper_bound(body: Body, sigma: float) -> arb:
    """Return the upper bound from keeping the k longest coordinates as observed, for a good k.

    The other coordinates are estimated over an l_p ball that encloses them.
    """
    n = body.dimension
    axes = body.semi_axes[body.longest_first]
    tail_models = {k: Model(body.p, n - k, sigma, axes[k]) for k in (0, *make_count_grid(n - 1))}
    k = min(tail_models, key=lambda k: k * sigma**2 + float(compute_minimax_rate(tail_models[k])))
    return k * arb(sigma) ** 2 + compute_minimax_bracket(tail_models[k]).interval.high
