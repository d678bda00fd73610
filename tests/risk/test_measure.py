import math

import numpy as np
import pytest
from scipy.stats import norm

import certify
from certify.errors import InputError
from certify.estimators.base import Estimator
from certify.estimators.mle import mle
from certify.risk.measure import (
    capped_risk,
    greatest_loss,
    losses,
    measure_risk,
    risk_limits,
    sparse_witness,
)
from certify.risk.montecarlo import Sample, Simulation, Stream, limits

SIMULATION = Simulation(Stream(5), 200_000)
ORIGIN = np.zeros(1)


def test_clipping_matches_its_closed_form():
    expected = 1 - 2 * norm.pdf(1)
    low, high = measure_risk(mle(math.inf, 1), ORIGIN, 1.0, SIMULATION, 1e-6).interval
    assert expected - 0.02 < low < expected < high < expected + 0.02


@pytest.mark.parametrize("sigma", [0.01, 100.0])
def test_each_limit_is_used_only_where_valid_and_alpha_is_split(sigma):
    def measure_with(**properties):
        return measure_risk(
            Estimator("clip", clip.apply, **properties), ORIGIN, sigma, SIMULATION, 0.01
        )

    clip = Estimator("clip", lambda y: np.clip(y, -2, 2))
    sample = SIMULATION.sample(lambda noise: losses(clip, ORIGIN, sigma, noise), 1)
    assert measure_with(nonexpansive=True).interval == limits.compute_lipschitz_square_limits(
        sample, sigma, 0.01
    )
    assert measure_with(reach=2).interval == limits.compute_bernstein_limits(sample, 0, 4, 0.01)
    halves = (
        limits.compute_lipschitz_square_limits(sample, sigma, 0.005),
        limits.compute_bernstein_limits(sample, 0, 4, 0.005),
    )
    assert measure_with(nonexpansive=True, reach=2).interval == halves[sigma > 1]


def test_estimator_without_reach_has_no_upper_limit():
    risk = measure_risk(Estimator("own", lambda y: y), np.ones(3), 2.0, SIMULATION, 1e-6)
    assert 11.7 < risk.interval.low < 11.95
    assert risk.interval.high == math.inf
    assert risk.mean == pytest.approx(12, rel=0.01)


def test_truncation_keeps_the_lower_limit_under_a_heavy_tailed_risk():
    heavy = Estimator("own", lambda y: np.exp(y))
    assert 3 < measure_risk(heavy, ORIGIN, 1.0, SIMULATION, 1e-6).interval.low < math.exp(2)


@pytest.mark.parametrize("p", [0.5, 1, 1.5, 2, 4, math.inf])
def test_greatest_loss_is_attained_at_opposite_points(p):
    theta = sparse_witness(p, 9, 1 if p < 2 else 9, radius=3)
    assert np.linalg.norm(theta, p) == pytest.approx(3)
    assert greatest_loss(mle(p, 9, 3), theta) == pytest.approx(np.sum((2 * theta) ** 2))
    assert mle(p, 9).nonexpansive == (p >= 1)


def test_sparse_witness_defaults_to_unit_spike():
    assert sparse_witness(1.5, 3).tolist() == [1, 0, 0]


def test_measure_risk_rejects_noise_below_resolution():
    theta = np.array([0.0, -100.0])
    simulation = Simulation(Stream(0), 1000)
    low, high = measure_risk(mle(2, 2, 200), theta, 1e-10 * 100, simulation, 1e-6).interval
    assert low < 2e-16 < high
    with pytest.raises(InputError, match="rounded away"):
        measure_risk(mle(2, 2, 200), theta, 0.99e-8, simulation, 1e-6)
    assert measure_risk(mle(2, 1), ORIGIN, 1e-30, simulation, 1e-6).interval.low > 0


@pytest.mark.parametrize("d", [1, 2, 7, 8, 30])
def test_losses_are_squared_distances_at_every_length(d):
    theta = np.arange(1, d + 1) / d**2
    noise = np.random.default_rng(0).standard_normal((50, d))
    expected = np.sum((certify.project(theta + 2 * noise, 1.5) - theta) ** 2, axis=1)
    np.testing.assert_allclose(losses(mle(1.5, d), theta, 2.0, noise), expected, 1e-12, 1e-28)


@pytest.mark.parametrize(
    ("lipschitz", "max_loss", "method"),
    [(1, math.inf, "Gaussian concentration"), (math.inf, 4, "empirical Bernstein")],
)
def test_method_names_only_applicable_limits(lipschitz, max_loss, method):
    assert (
        risk_limits(Sample.from_values(np.arange(4.0)), lipschitz, max_loss, 0.01).method == method
    )


@pytest.mark.parametrize("has_control", [False, True])
def test_capped_risk_subtracts_control_variate_and_widens_range(has_control):
    loss = np.resize([0.0, 1, 5, 9], 400)
    variate = has_control * np.resize([0.5, -0.25], 400)
    min_variate = -0.25 * has_control
    max_variate = 0.5 * has_control
    control = {"control": (lambda _: variate, min_variate, max_variate)} if has_control else {}
    mean, interval, excess = capped_risk(
        lambda _: loss, 1, 2, Simulation(Stream(0), 400), 0.1, outer_cap=7, **control
    )
    capped = Sample.from_values(np.minimum(loss, 2) - variate)
    assert interval == limits.compute_bernstein_limits(capped, -max_variate, 2 - min_variate, 0.1)
    assert (mean, excess) == (3.75 - variate.mean(), 2)
