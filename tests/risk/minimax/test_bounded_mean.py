import math
from itertools import pairwise

import numpy as np
import pytest
from flint import arb
from scipy.special import ive

from certify.risk.minimax.blocks import compute_block_bayes_risk
from certify.risk.minimax.bounded_mean import (
    compute_bounded_mean_risk,
    compute_grid_bayes_risk,
    compute_sphere_lower_bound,
)
from certify.risk.minimax.least_favourable import Prior
from certify.risk.minimax.radial import StepRule


def test_bounded_mean_risk_matches_known_value_at_tau_1():
    low, high = compute_bounded_mean_risk(1.0)
    assert 0.44959951 - 1e-8 < low <= high < 0.44959951 + 1e-8
    assert 0.998 * low < compute_grid_bayes_risk(1.0, 2) <= low


# From a float64 search with 41 atoms and a separate quadrature.
@pytest.mark.parametrize(
    ("tau", "low", "high"),
    [
        (0.5, 0.198986, 0.198987),
        (1.5, 0.5561, 0.55633),
        (3, 0.75049, 0.75088),
        (5, 0.85712, 0.8574),
    ],
)
def test_brackets_overlap_independent_brackets(tau, low, high):
    actual = compute_bounded_mean_risk(tau)
    assert max(actual.low, low) <= min(actual.high, high)


def test_one_dimension_is_within_half_a_percent():
    taus = [0, 1e-30, 0.05, 0.0501, 1.05, 1.0501, 1.3, 2.1, 7, 14.1, 42.99, 43, 1e30]
    brackets = [compute_bounded_mean_risk(tau) for tau in taus]
    assert all(low <= high <= 1.005 * low for low, high in brackets)
    assert all(a.low <= b.high for a, b in pairwise(brackets))


@pytest.mark.parametrize("tau", [0.3, 1.05, 1.1, 2])
def test_two_point_rule_is_worst_at_endpoints_or_origin(tau, monkeypatch):
    monkeypatch.setattr("certify.risk.minimax.bounded_mean._MAX_TWO_POINT_TAU", tau)
    z = np.linspace(-9, 9, 721)
    means = np.linspace(0, tau, 50)[:, None]
    losses = np.square(tau * np.tanh(tau * (means + z)) - means)
    risks = np.average(losses, axis=1, weights=np.exp(-z * z / 2))
    assert risks.max() == pytest.approx(compute_bounded_mean_risk(tau).high, rel=1e-12)


def compute_radial_distribution(dimension, radii, norms):
    """Return the probabilities of ‖y‖ on a grid and E[θ along y], from Bessel functions."""
    order = dimension / 2 - 1
    products = np.outer(np.maximum(radii, 1e-9), norms)
    density = norms ** (dimension - 1) * np.exp(-np.square(norms - radii[:, None]) / 2)
    density *= ive(order, products) / products**order
    radial_means = radii[:, None] * ive(order + 1, products) / ive(order, products)
    return density / density.sum(axis=1, keepdims=True), radial_means


@pytest.mark.parametrize("dimension", [1, 2, 7])
@pytest.mark.parametrize("weights", [[0, 0, 1], [5, 1, 0.2], [1, 1e-9, 1e-12]])
def test_step_rule_bounds_match_bessel_quadrature(dimension, weights):
    prior = Prior(np.array([0, 2.2, 5.0]), np.array(weights, float))
    rule = StepRule(dimension, prior, 5.0)
    norms = np.arange(1 / 1024, 16, 1 / 512)
    probabilities, radial_means = compute_radial_distribution(dimension, prior.radii, norms)
    prior_weights = prior.weights / prior.weights.sum()
    bayes = prior_weights @ prior.radii**2 - np.sum(
        (prior_weights @ (probabilities * radial_means)) ** 2 / (prior_weights @ probabilities)
    )
    assert 0.99 * bayes - rule.step**2 < rule.compute_bayes_risk_lower_bound() <= bayes
    estimates = norms * rule.factors[(norms / rule.step).astype(int)]
    means = np.linspace(0, 5, 41)
    probabilities, radial_means = compute_radial_distribution(dimension, means, norms)
    risks = np.sum(probabilities * estimates * (estimates - 2 * radial_means), axis=1) + means**2
    worst = np.maximum(risks[:-1:2], np.maximum(risks[1::2], risks[2::2]))
    bounds = rule.compute_risk_upper_bounds(means[::2])
    assert (worst <= bounds * (1 + 1e-6)).all()
    assert bounds == pytest.approx(worst, rel=0.01, abs=0.005)


@pytest.mark.parametrize(("d", "tau"), [(2, 0.3), (2, 4), (30, 5)])
def test_sphere_lower_bound_is_below_bayes_risk(d, tau):
    [probabilities], [radial_means] = compute_radial_distribution(
        d, np.array([tau]), np.arange(0.001, 16, 0.002)
    )
    bayes = tau**2 - probabilities @ radial_means**2
    assert bayes * (1 - 1 / d) < float(compute_sphere_lower_bound(d, arb(tau)).risk) <= bayes


@pytest.mark.parametrize("length", [2, 3])
def test_block_risk_of_independent_signs_is_sum_over_entries(length):
    weights = np.full([2] * length, math.pi)
    assert 0.99 < compute_block_bayes_risk(np.array([-1.0, 1]), weights) / length / 0.44959951 <= 1
