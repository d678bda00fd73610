import math

import numpy as np
import pytest
from flint import arb

from certify.errors import InputError
from certify.estimators.mle import mle
from certify.risk.exact.mle_upper_bound import compute_mle_upper_bound
from certify.risk.exact.witness.bounds import witness_risk, worst_witness
from certify.risk.exact.witness.drift import compute_drift_constants
from certify.risk.exact.witness.enclosure import enclose_moments
from certify.risk.exact.witness.multiplier_bracket import BracketEndpoint
from certify.risk.exact.witness.problem import Witness
from certify.risk.exact.witness.quadrature import approximate_moments, solve_typical_log_multiplier
from certify.risk.measure import losses, sparse_witness
from certify.risk.model import Model
from certify.risk.montecarlo.sparsity import find_worst_sparsity


def simulate_risk(p, d, sigma, theta, draws, radius=1.0):
    """Return the MLE's mean loss at `theta`, and four standard errors."""
    noise = np.random.default_rng(0).standard_normal((draws, d))
    loss = losses(mle(p, d, radius), theta, sigma, noise)
    return loss.mean(), 4 * loss.std() / math.sqrt(draws)


@pytest.mark.parametrize(
    ("p", "d", "sigma", "k"),
    [
        (1.5, 100_000, 0.003, 3000),
        (1.5, 100_000, 0.02, 1),
        (1, 100_000, 1e-4, 5000),
        (1.05, 100_000, 1e-3, 400),
        (2, 100_000, 0.003, 100_000),
        (6, 100_000, 0.2, 50_000),
        (1.5, 20, 0.3, 2),
        (1.2, 1, 1.0, 1),
    ],
)
def test_witness_risk_contains_simulated_risk(p, d, sigma, k):
    mean, error = simulate_risk(p, d, sigma, sparse_witness(p, d, k), min(20_000, 2_000_000 // d))
    actual = witness_risk(Model(p, d, sigma), k)
    assert actual.interval.low <= mean + error
    assert actual.interval.high >= mean - error
    if d > 20:
        assert actual.approximation == pytest.approx(mean, abs=error)
        assert actual.interval.high < 1.3 * actual.interval.low


@pytest.mark.parametrize(
    ("d", "sigma", "k", "risk"),
    [(1e9, 1e-3, 1, 0.4787), (1e15, 1e-5, 1, 0.4779), (1e12, 1e-6, 1e6, 0.004854)],
)
def test_witness_risk_matches_independent_quadrature_at_large_d(d, sigma, k, risk):
    actual = witness_risk(Model(1.5, d, sigma), k)
    assert actual.approximation == pytest.approx(risk, rel=2e-4)
    assert (
        0.99 * risk
        < actual.interval.low
        < actual.approximation
        < actual.interval.high
        < 1.01 * risk
    )


def test_moments_at_p_1_match_soft_thresholding():
    noise = 0.8
    threshold = 0.5
    k = 3
    zero_count = 4
    z = np.linspace(-9, 9, 400_001)
    weights = np.exp(-z * z / 2) / np.exp(-z * z / 2).sum()
    signal, null_estimates = (
        np.clip(y - np.clip(y, -threshold, threshold), -6, 6) for y in (1 + noise * z, noise * z)
    )
    means = [weights @ np.abs(x) for x in (signal, null_estimates)]
    undershoot = k * weights @ np.maximum(1 - np.maximum(signal, 0), 0) ** 2
    expected = [
        k * means[0] + zero_count * means[1] - k,
        k * (weights @ signal**2 - means[0] ** 2)
        + zero_count * (weights @ null_estimates**2 - means[1] ** 2),
        undershoot,
        k * weights @ (signal - 1) ** 2 + zero_count * weights @ null_estimates**2 - undershoot,
    ]
    actual = enclose_moments(
        Witness(1.0, k + zero_count, k, arb(noise), arb(k)), math.log(threshold)
    )
    assert list(map(float, actual)) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("p", [1.0, 1.01, 1.7, 4.0, 1000.0])
def test_quadrature_agrees_with_the_enclosure(p):
    witness = Witness(p, 10**12, 1000, arb(0.3), arb(1000))
    log_multiplier = solve_typical_log_multiplier(witness) - 0.01
    for ball, value in zip(
        enclose_moments(witness, log_multiplier),
        approximate_moments(witness, log_multiplier),
        strict=True,
    ):
        assert ball.rad() < 1e-8 * max(1, abs(float(ball)))
        assert float(value) == pytest.approx(float(ball), rel=1e-4)


def test_endpoint_on_wrong_side_has_miss_probability_1():
    witness = Witness(1.5, 10**9, 1, arb(1e-3), arb(1))
    above = solve_typical_log_multiplier(witness) + 0.1
    moments = enclose_moments(witness, above)
    assert BracketEndpoint.from_moments(above, moments, 1).miss_probability == 1
    assert BracketEndpoint.from_moments(above, moments, -1).miss_probability < 1e-3


@pytest.mark.parametrize("p", [1.0, 1.1, 1.5, 2.0, 5.0])
@pytest.mark.parametrize(("d", "k"), [(1, 1), (3, 1), (40, 8)])
def test_drift_bound_holds_on_every_draw(p, d, k):
    generator = np.random.default_rng(0)
    radius = k ** (1 / p)
    max_ratio = 0
    y = generator.standard_normal((400, d)) * 10 ** generator.uniform(-2, 1.5, (400, 1))
    nearest = np.abs(mle(p, d, radius).apply(y))
    witness = Witness(p, d, k, arb(1), arb(k))
    for multiplier in (0.01, 0.3, 1.0, 10.0):
        low, high = np.zeros_like(y), np.minimum(np.abs(y), math.exp(witness.max_log_value))
        for _ in range(60):
            x = (low + high) / 2
            is_below = x + multiplier * x ** (p - 1) < np.abs(y)
            low, high = np.where(is_below, x, low), np.where(is_below, high, x)
        h = (x**p).sum(axis=1) / k - 1
        outward, inward = map(float, compute_drift_constants(witness, math.log(multiplier)))
        allowed = np.where(h < 0, -outward * h, inward * h)
        max_ratio = max(max_ratio, (np.linalg.norm(x - nearest, axis=1) / allowed).max())
    assert 0.25 < max_ratio <= 1 + 1e-9


def test_witness_risk_is_within_2_percent_at_d_1e6():
    low, high = witness_risk(Model(1.5, 1e6, 0.01), 1).interval
    assert low < 0.485 < high < 1.02 * low


def test_search_finds_worst_sparsity():
    assert worst_witness(Model(1.5, 1e9, 1e-3)) == 1
    assert 1e5 < worst_witness(Model(1.5, 1e12, 1e-6)) < 1e6
    assert find_worst_sparsity(10**6, lambda k: -abs(math.log(k / 777))) == pytest.approx(
        777, rel=0.08
    )
    assert find_worst_sparsity(10**18, lambda k: k) == 10**18
    assert find_worst_sparsity(1, lambda k: k) == 1


@pytest.mark.parametrize(
    ("p", "k", "name"), [(0.5, 1, "p"), (1.5, -1, "sparsity"), (2, 11, "sparsity")]
)
def test_witness_risk_rejects_invalid_arguments(p, k, name):
    with pytest.raises(InputError, match=name):
        witness_risk(Model(p, 10, 1), k)


@pytest.mark.parametrize("p", [0, 0.5, 1, 1.5, 4, math.inf])
@pytest.mark.parametrize("sigma", [0.003, 0.05, 30])
def test_mle_upper_bound_is_above_simulated_risks(p, sigma):
    radius = 1 if p else 5
    means = (
        [sparse_witness(p, 60, k) for k in (1, 6, 60)] if p else [3 * sigma * (np.arange(60) < 5)]
    )
    worst, error = max(simulate_risk(p, 60, sigma, theta, 300, radius) for theta in means)
    assert worst - error <= compute_mle_upper_bound(Model(p, 60, sigma, radius)) < 15 * worst
