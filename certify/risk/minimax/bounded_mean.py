"""The minimax risk for a mean of Euclidean norm at most τ, seen once in unit Gaussian noise.

Any prior's Bayes risk lies below it, and any rule's worst risk above. The priors are mixtures of
spheres, found in float64 and then verified (docs/proofs/minimax-brackets.md).
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from flint import arb

from certify.risk.interval import Interval, enclose
from certify.risk.minimax.bound import (
    Bound,
    ExportParameters,
    select_best_lower_bound,
    select_best_upper_bound,
)
from certify.risk.minimax.least_favourable import Prior, find_least_favourable_prior
from certify.risk.minimax.radial import StepRule
from certify.risk.normal import integrate, normal_pdf, normal_sf, use_128_bits

# Up to here the Bayes rule for ±τ is worst at ±τ, so the bracket closes. Any value is valid.
_MAX_TWO_POINT_TAU = 1.05
# Outside these limits closed forms are within 0.5% in one dimension, and within 1% in any.
_MIN_SEARCH_TAU = 0.05
_MAX_SEARCH_TAU_1D = 43
_MAX_SEARCH_TAU = 70
_MAX_SEARCH_DIMENSION = 100
# Tuned: test_one_dimension_is_within_half_a_percent.
_SPACING = 0.2
_MAX_SPHERES = 70


def compute_bounded_mean_risk(tau: float | arb) -> Interval:
    """Return a proved interval, within 0.5%, for ρ(τ): the minimax risk on [-τ, τ]."""
    lower_bound, upper_bound = compute_interval_bounds(arb(tau))
    return Interval(max(0.0, enclose(lower_bound.risk).low), enclose(upper_bound.risk).high)


@use_128_bits
def compute_interval_bounds(tau: arb) -> tuple[Bound, Bound]:
    """Return a lower and an upper bound on ρ(τ), the minimax risk on [-τ, τ] in unit noise."""
    square = tau * tau
    size = float(tau)
    two_point_parameters: ExportParameters = {
        "kind": "spheres",
        "dimension": 1,
        "radii": [size],
        "weights": [1.0],
    }
    if _MIN_SEARCH_TAU < size <= _MAX_TWO_POINT_TAU:
        # The rule τ·tanh τy is worst at 0 or at ±τ, where it has the Bayes risk.
        endpoint_risk = (
            square * (-square / 2).exp() * _compute_even_expectation(lambda z: (tau * z).sech())
        )
        origin_risk = square * _compute_even_expectation(lambda z: (tau * z).tanh() ** 2)
        tanh_bound = Bound(
            endpoint_risk.max(origin_risk), "its Bayes rule", {"kind": "tanh", "size": size}
        )
        return Bound(endpoint_risk, "two points", two_point_parameters), tanh_bound
    lower_bounds = [
        Bound(square * compute_two_point_risk_ratio(tau), "two points", two_point_parameters),
        Bound(
            square / (square + arb.pi() ** 2), "a smooth prior", {"kind": "cosine", "size": size}
        ),
    ]
    upper_bounds = [compute_linear_upper_bound(1, square)]
    if _MAX_TWO_POINT_TAU < size < _MAX_SEARCH_TAU_1D:
        lower_bound, upper_bound = _search_sphere_mixture(1, enclose(tau))
        lower_bounds = [*lower_bounds, lower_bound]
        upper_bounds = [*upper_bounds, upper_bound]
    return select_best_lower_bound(lower_bounds), select_best_upper_bound(upper_bounds)


def compute_two_point_risk_ratio(tau: arb) -> arb:
    """Return a lower bound on ρ(τ)/τ², for the minimax risk ρ(τ) on [-τ, τ] in unit noise.

    It follows from the prior on ±τ and cosh x ≤ exp(x²/2).
    """
    return (-tau * tau / 2).exp() / (1 + tau * tau).sqrt()


def _compute_even_expectation(function: Callable[[arb], arb]) -> arb:
    """Return E function(Z), for an even `function` with values in [-1, 1]."""
    integral = 2 * integrate(lambda z: normal_pdf(z) * function(z), 0, 9)
    return integral + arb(0, 2 * normal_sf(arb(9)))


def compute_grid_bayes_risk(tau: float, count: int) -> float:
    """Return a lower bound on the Bayes risk of the uniform prior on a grid in [-τ, τ].

    The grid has `count` equally spaced points.
    """
    radii = np.sort(tau * (np.abs(np.arange(1 - count, count, 2)) / (count - 1)))
    return StepRule(1, Prior(radii, np.ones(count)), tau).compute_bayes_risk_lower_bound()


def compute_linear_upper_bound(d: int, energy: arb) -> Bound:
    """Return the worst-case risk of the best linear rule, where ‖θ‖² is at most `energy`."""
    factor = energy / (d + energy)
    return Bound(d * factor, "the best linear rule", {"kind": "linear", "factor": float(factor)})


def compute_sphere_lower_bound(d: int, tau: arb) -> Bound:
    """Return a lower bound from the uniform prior on the sphere of radius `tau`, for d ≥ 2.

    It is within a factor d/(d - 1) of the linear rule's upper bound.
    """
    half = arb(d - 1) / 2
    square = tau * tau
    risk = square * (d - 1) / (half + (half * half + square * (square + d)).sqrt())
    parameters = {"kind": "spheres", "dimension": d, "radii": [float(tau)], "weights": [1.0]}
    return Bound(risk, "the uniform prior on a sphere", parameters)


def compute_euclidean_bounds(d: int, tau: arb) -> tuple[Bound, Bound]:
    """Return a lower and an upper bound for the Euclidean ball of radius `tau`, for d ≥ 2."""
    if d <= _MAX_SEARCH_DIMENSION and _MIN_SEARCH_TAU < tau < _MAX_SEARCH_TAU:
        return _search_sphere_mixture(d, enclose(tau))
    return compute_sphere_lower_bound(d, tau), compute_linear_upper_bound(d, tau * tau)


@lru_cache(maxsize=256)
def _search_sphere_mixture(d: int, tau: Interval) -> tuple[Bound, Bound]:
    """Return the bounds from a least favourable mixture of spheres within the radius `tau`."""
    radii = np.linspace(0, tau.low, min(math.ceil(tau.low / _SPACING), _MAX_SPHERES) + 1)
    prior = find_least_favourable_prior(d, radii, np.zeros(len(radii)))
    rule = StepRule(d, prior, tau.high)
    [worst_risk] = rule.compute_risk_upper_bounds(np.array([0, tau.high]))
    return (
        Bound(
            arb(rule.compute_bayes_risk_lower_bound()),
            "a mixture of spheres",
            prior.to_parameters(d),
        ),
        Bound(arb(worst_risk), "a radial Bayes rule", rule.to_parameters()),
    )
