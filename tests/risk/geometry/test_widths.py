import numpy as np
import pytest
from scipy import optimize, stats

from certify.risk.geometry import widths
from certify.risk.montecarlo import Simulation, Stream
from certify.sets import Box, Ellipsoid, LpBall, Orthant

NOISE = np.random.default_rng(0).standard_normal((40, 6))
SIMULATION = Simulation(Stream(0), 4000)


def assert_brackets(bounds, expected, gap=1e-6):
    low, high = bounds
    assert np.all(low <= expected * (1 + 1e-10))
    assert np.all(expected <= high * (1 + 1e-10))
    assert np.all(high - low <= gap * high)


@pytest.mark.parametrize("epsilon", [0.01, 1.0, 1.5, 50.0])
def test_supremum_over_a_euclidean_ball(epsilon):
    bounds = widths.bound_local_supremum(LpBall(2, d=6).project, NOISE, epsilon)
    assert_brackets(bounds, min(epsilon, 1) * np.linalg.norm(NOISE, axis=1))


def test_supremum_over_a_cone_with_one_radius_a_row():
    noise = NOISE[NOISE.max(axis=1) > 0]
    radii = np.geomspace(1e-3, 1e3, len(NOISE))
    radii = radii[: len(noise)]
    bounds = widths.bound_local_supremum(Orthant(6).project, noise, radii)
    assert_brackets(bounds, radii * np.linalg.norm(np.maximum(noise, 0), axis=1))


def test_zero_supremum_has_narrow_bounds():
    low, high = widths.bound_local_supremum(Orthant(6).project, -np.abs(NOISE), 1.0)
    assert np.all(low == 0)
    assert np.all(high < 1e-8)


@pytest.mark.parametrize("body", [Box([2, 1, 1, 0.1, 0.1, 0.1]), Ellipsoid([3, 1, 1, 1, 0.2, 0.2])])
def test_supremum_at_large_radius_equals_support_function(body):
    assert_brackets(widths.bound_local_supremum(body.project, NOISE, 10.0), body.support(NOISE))


@pytest.mark.parametrize("epsilon", [0.5, 0.8])
def test_supremum_over_the_l1_ball_matches_its_dual_formula(epsilon):
    def solve_dual(xi):
        def evaluate_objective(tau):
            return abs(tau) + epsilon * np.linalg.norm(np.maximum(np.abs(xi) - abs(tau), 0))

        return optimize.minimize_scalar(
            evaluate_objective, (0.5, 1.0), method="golden", tol=1e-13
        ).fun

    expected = np.minimum([solve_dual(xi) for xi in NOISE], epsilon * np.linalg.norm(NOISE, axis=1))
    low, high = widths.bound_local_supremum(LpBall(1, d=6).project, NOISE, epsilon)
    assert low == pytest.approx(expected, rel=2e-6)
    assert high == pytest.approx(expected, rel=2e-6)


def test_moment_limits_contain_chi_moments():
    first, second = widths.estimate_local_moments(LpBall(2, d=6).project, 6, 3.0, SIMULATION, 1e-6)
    assert first.low < stats.chi.mean(6) < first.high < first.low + 0.55
    assert second.low < 6 < second.high < second.low + 2.7
    assert widths.estimate_local_width(LpBall(2, d=6).project, 6, 3.0, SIMULATION, 1e-6) == first


@pytest.mark.parametrize("sigma", [0.01, 1.0])
def test_variational_limits_contain_value_for_ball(sigma):
    mean_noise_norm = sigma * stats.chi.mean(6)
    expected = (
        min(mean_noise_norm**2, 2 * mean_noise_norm) if mean_noise_norm > 1 else mean_noise_norm**2
    )
    low, high = widths.estimate_variational_bound(
        LpBall(2, d=6).project, 6, sigma, SIMULATION, 1e-6
    )
    assert 0.6 * expected < low < expected < high < 1.2 * expected


def test_variational_lower_bound_covers_gaps_and_ends_of_grid():
    assert widths.compute_variational_lower_bound([1.0, 2.0], [3.0, 1.0], 1.0) == 2
    assert widths.compute_variational_lower_bound([1.0, 2.0], [3.0, 1.0], 0.25) == 9 / 16
    assert widths.compute_variational_lower_bound([1.0, 2.0], [3.0, 1.0], 10.0) == 4
