"""Bounds from one coordinate's problem, in which only the mean of |θ_i|^p is limited.

That problem bounds the ball's from above, and meets it as the non-zero entries grow in number
(Donoho and Johnstone, 1994). The noise is 1; see docs/proofs/minimax-brackets.md.
"""

import math

import numpy as np
import scipy
from flint import arb

from certify.arguments import Array
from certify.risk.interval import enclose
from certify.risk.minimax.bound import Bound
from certify.risk.minimax.least_favourable import Prior, find_least_favourable_prior
from certify.risk.minimax.radial import StepRule
from certify.risk.model import EUCLIDEAN_P, Model
from certify.risk.normal import normal_sf, use_128_bits
from certify.risk.rounding import round_down, round_up
from certify.risk.worst.allocation import solve_allocation

# None of these affects validity. Tuned: test_ball.py.
_MAX_EQUAL_SIZE = 6
_SPACING = 0.25
_MARGIN = 7
_CELL_RATIO = 1.001
_MAX_COST = 1e8
_RETAINED_BUDGET = 1 - 1e-3
_MIN_SIZE = 0.05  # Smaller sizes are negligible beside the noise.
_MIN_P = 0.1
_MAX_P = 1e6
_MAX_COST_DEVIATION = 0.5  # Above this, too many independent draws lie outside the ball.


@use_128_bits
def compute_moment_bounds(model: Model) -> tuple[list[Bound], list[Bound]]:
    """Return lower and upper bounds for 0 < p < inf; none where the simple bounds already meet."""
    p = model.p
    d = model.d
    extent = enclose(model.extent)
    log_equal_size = float(model.extent.log()) - math.log(d) / p
    if not (
        log_equal_size < math.log(_MAX_EQUAL_SIZE)
        and extent.low > _MIN_SIZE
        and _MIN_P < p < _MAX_P
    ):
        return [], []
    # All d entries can have the size `equal_size`. The grid must extend well past any threshold.
    equal_size = math.exp(log_equal_size)
    threshold = math.sqrt(2 * max(0.0, -min(p, 2) * log_equal_size))
    cutoff = min((1 + 8 / p**2) * equal_size + threshold + _MARGIN, 65)
    max_size = min(extent.high, cutoff + _MARGIN)
    sizes = np.arange(0, max_size, _SPACING * max(1, equal_size / 2))
    refined_sizes = np.empty(0)
    if equal_size > _MIN_SIZE or p > EUCLIDEAN_P:
        refined_sizes = equal_size * np.geomspace(1 / 32, 1024, 16) ** (1 / max(p, 1))
    sizes = np.unique(
        np.minimum(np.concatenate([sizes, refined_sizes, [max_size]]), min(max_size, extent.low))
    )
    sizes = sizes[sizes <= equal_size * _MAX_COST ** (1 / p)] if p > EUCLIDEAN_P else sizes
    prior = find_least_favourable_prior(1, sizes, (sizes / equal_size) ** p)
    rule = StepRule(1, prior, max_size, cutoff if max_size < extent.high else math.inf)
    upper_bound = _compute_separable_upper_bound(
        model, rule, min(equal_size, max_size) / 100, max_size
    )
    return _compute_conditioned_lower_bounds(model, prior, equal_size), [upper_bound]


def _compute_separable_upper_bound(
    model: Model, rule: StepRule, min_size: float, max_size: float
) -> Bound:
    """Return an upper bound on the worst-case risk of `rule` applied to each coordinate.

    Its risk is tabulated on geometric cells from `min_size` to `max_size`.
    """
    min_size = max(min_size, 1e-12 * max_size)
    count = math.ceil(math.log(max_size / min_size, _CELL_RATIO))
    sizes = np.append(0, np.geomspace(min_size, max_size, count))
    # From `max_size` on, the rule is y unless the noise exceeds the margin.
    max_shift = (max_size - _MARGIN + 1) * max(1.0, float(rule.factors.max()))
    tail_risk = enclose((1 + max_shift * normal_sf(arb(_MARGIN - 1e-9)).sqrt()) ** 2).high
    values = np.append(
        rule.compute_risk_upper_bounds(sizes),
        tail_risk if max_size < enclose(model.extent).high else 0,
    )
    # The sizes were squared in float64, so a cell may begin a rounding sooner.
    extent = model.extent
    p = arb(model.p)
    costs = [float((size / extent) ** p) for size in round_down(sizes).tolist()]
    bound, _ = solve_allocation(round_up(values), round_down(np.array(costs)), model.d, 1e-3)
    return Bound(arb(bound), "a Bayes rule for each coordinate", rule.to_parameters())


def _compute_conditioned_lower_bounds(
    model: Model, full_prior: Prior, equal_size: float
) -> list[Bound]:
    """Return lower bounds from independent entries, conditioned on lying in the ball.

    Their priors are on the support of `full_prior`, with a mean cost a little under the budget.
    """
    p = model.p
    d = model.d
    cumulative_cost = np.cumsum(full_prior.weights * (full_prior.radii / equal_size) ** p)
    sizes = full_prior.radii[
        : cumulative_cost.searchsorted(_RETAINED_BUDGET * cumulative_cost[-1]) + 1
    ]
    costs = (sizes / equal_size) ** p
    lower_bounds = []
    cost_deviation = math.sqrt(
        max(0.0, np.average(costs**2, weights=full_prior.weights[: len(sizes)]) - 1) / d
    )
    if not (cost_deviation < _MAX_COST_DEVIATION and len(sizes) > 1):
        return []
    for deviations in (3, 4.5):
        prior = find_least_favourable_prior(
            1, sizes, costs * (1 + deviations * max(cost_deviation, 1e-9))
        )
        coordinate_risk = StepRule(1, prior, sizes[-1]).compute_bayes_risk_lower_bound()
        risk = d * arb(coordinate_risk) - _bound_conditioning_loss(model, prior, costs)
        parameters = prior.to_parameters(1) | {"given_the_ball": True}
        lower_bounds.append(
            Bound(risk, "independent entries, given that they lie in the ball", parameters)
        )
    return lower_bounds


def _bound_conditioning_loss(model: Model, prior: Prior, costs: Array) -> arb:
    """Return Chernoff's bound on what draws of `prior` outside the ball add to the Bayes risk."""
    p = arb(model.p)
    d = model.d
    extent = model.extent
    probabilities = prior.weights / prior.weights.sum()
    tilt = scipy.optimize.minimize_scalar(
        lambda log_tilt: _compute_chernoff_exponent(math.exp(log_tilt), probabilities, costs),
        bounds=(-math.log(costs[-1]) - 30, -math.log(costs[-1]) + 6),
    )
    sizes, weights = ([arb(x) for x in array.tolist()] for array in prior)
    tilted = [
        weight * (math.exp(tilt.x) * (d * (size / extent) ** p - 1)).exp()
        for size, weight in zip(sizes, weights, strict=True)
    ]
    outside_probability = (sum(tilted) / sum(weights)) ** d
    energy = d * sum(w * size * size for size, w in zip(sizes, tilted, strict=True)) / sum(tilted)
    # No estimate from the conditioned prior is longer than its longest draw.
    max_squared_norm = (
        extent**p * sizes[-1] ** (2 - p)
        if p < EUCLIDEAN_P
        else (model.largest_norm / model.noise) ** 2
    )
    return (
        outside_probability
        * (max_squared_norm.min(d * sizes[-1] ** 2).sqrt() + arb(energy).sqrt()) ** 2
    )


def _compute_chernoff_exponent(tilt: float, probabilities: Array, costs: Array) -> float:
    """Return log E exp(`tilt`·(cost - 1)), for `costs` with these `probabilities`."""
    return math.log1p(probabilities @ np.expm1(tilt * costs)) - tilt
