import numpy as np
import pytest

from certify.risk.geometry import widths, widths_sparse
from certify.sets import LpBall

NOISE = np.random.default_rng(0).standard_normal((4000, 60))


def compute_planar_supremum(p, noise, epsilon):
    """Return Φ by brute force over the boundary of C, which is star-shaped."""
    angles = np.linspace(0, np.pi / 2, 100_001)
    rays = np.column_stack([np.sin(angles[::-1]), np.sin(angles)])
    points = rays * np.minimum(epsilon, (2 / (rays**p).sum(axis=1)) ** (1 / p))[:, None]
    return (np.abs(noise) @ points.T).max(axis=1)


@pytest.mark.parametrize(("p", "epsilon"), [(0.5, 1.0), (0.5, 2.0), (0.9, 1.8), (0.2, 5.0)])
def test_weak_supremum_brackets_a_brute_force_search(p, epsilon):
    noise = NOISE[:30, :2]
    low, high = widths_sparse.bound_weak_supremum(p, noise, epsilon)
    expected = compute_planar_supremum(p, noise, epsilon)
    assert np.all(low <= expected * (1 + 1e-4))
    assert np.all(expected <= high * (1 + 1e-12))
    assert np.all(high < 1.5 * low)


@pytest.mark.parametrize(("p", "epsilon"), [(0.2, 0.01), (0.5, 0.3), (0.9, 1.0)])
def test_no_feasible_point_exceeds_weak_upper_bound(p, epsilon):
    sizes = np.abs(NOISE[:200])
    low, high = widths_sparse.bound_weak_supremum(p, NOISE[:200], epsilon)
    assert np.all(low <= high)
    for quantile in (0.3, 0.6, 0.8, 0.9):
        x = np.maximum(sizes - np.quantile(sizes, quantile, axis=1, keepdims=True), 0)
        scale = np.minimum(epsilon / np.linalg.norm(x, axis=1), (2 / (x**p).sum(axis=1)) ** (1 / p))
        assert np.all(scale * (x * sizes).sum(axis=1) <= high)


def test_weak_bounds_coincide_when_set_contains_euclidean_ball():
    low, high = widths_sparse.bound_weak_supremum(0.99, NOISE, 0.1)
    assert np.all(low <= high)
    assert high == pytest.approx(0.1 * np.linalg.norm(NOISE, axis=1), rel=1e-14)


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize(("p", "epsilon"), [(0.2, 0.01), (0.5, 0.3), (0.9, 1.0)])
def test_closed_form_moments_enclose_the_simulated_ones(p, epsilon, power):
    low, high = widths_sparse.compute_weak_moment(p, 60, epsilon, power)
    below, above = (
        np.mean(bound**power) for bound in widths_sparse.bound_weak_supremum(p, NOISE, epsilon)
    )
    assert low < below < above < high < 1.3**power * low


@pytest.mark.parametrize("epsilon", [0.05, 0.3, 1.0])
def test_l1_width_contains_simulated_width(epsilon):
    low, high = widths_sparse.compute_l1_width(60, epsilon)
    simulated, _ = widths.bound_local_supremum(LpBall(1, d=60).project, NOISE, epsilon)
    assert low < simulated.mean() < high < 1.26 * low


@pytest.mark.parametrize("sigma", [1e-6, 0.02, 0.1])
def test_weak_variational_bound_contains_simulated_infimum(sigma):
    objective = np.array(
        [
            [epsilon**2 + np.mean(bound**2) * (sigma / epsilon) ** 2 for bound in bounds]
            for epsilon in np.geomspace(sigma / 4, 1, 12)
            for bounds in [widths_sparse.bound_weak_supremum(0.5, NOISE[:1000], epsilon)]
        ]
    )
    below, above = objective.min(axis=0)
    low, high = widths_sparse.compute_weak_variational_bound(0.5, 60, sigma)
    # The simulation is within 2% of its mean.
    assert low < 1.02 * above
    assert 0.98 * below < high < 1.5 * low
