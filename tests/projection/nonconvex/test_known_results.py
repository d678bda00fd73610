"""Known results, tie-breaking and what `solve` reports, for 0 < p < 1."""

import math

import numpy as np
import pytest

import certify
from certify.errors import InputError


def test_largest_entry_is_kept():
    solution = certify.solve([2, 1], 0.5)
    assert solution.x.tolist() == [1, 0]
    assert (solution.inside, solution.multiplier, solution.gap) == (False, 1, 0)


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
def test_last_entry_can_be_on_small_root(scale):
    solution = certify.solve(np.array([-0.3, 0.8]) * scale, 0.5, scale)
    assert solution.x / scale == pytest.approx([-0.016752742409762298, 0.7578879714596595], 1e-13)
    expected = math.log(0.03666136822917082) + 1.5 * math.log(scale)
    assert solution.log_multiplier == pytest.approx(expected, 1e-14)


def test_equal_entries_are_kept_from_lowest_index():
    x = certify.project([0.1, -0.5, 0.5, 0.5, -0.5], 0.5)
    assert x == pytest.approx([0, -0.25, 0.25, 0, 0], 1e-15, abs=0)
    assert certify.project([1, -5, 5], 0.5).tolist() == [0, -1, 0]


def test_later_of_equal_entries_is_on_small_root():
    spread = math.sqrt(0.6)  # √x = (1 ± spread)/2 solves √x₁·√x₂ = 1 - y.
    expected = [(1 + spread) ** 2 / 4, (1 - spread) ** 2 / 4]
    assert certify.project([0.9, 0.9], 0.5) == pytest.approx(expected, 1e-13)


@pytest.mark.parametrize("k", [4, 5, 9, 30])
def test_exact_tie_selects_smaller_support(k):
    y = np.full(k + 2, ((k + 1) ** 3 - k**3) / 2)
    radius = (k * (k + 1)) ** 2
    assert certify.project(y, 0.5, radius) == pytest.approx([(k + 1) ** 2] * k + [0, 0], 1e-14)
    assert np.count_nonzero(certify.project(y * (1 - 1e-11), 0.5, radius)) == k + 1


@pytest.mark.parametrize("p", [0.01, 0.5, 1 - 1e-9])
@pytest.mark.parametrize("y", [[0.0, -0.0], [-1.0, 0.0], [1e-40, -0.0, -2e-40], []])
def test_interior_point_is_unchanged(y, p):
    solution = certify.solve(y, p)
    assert solution.x.tobytes() == np.array(y).tobytes()
    assert (solution.inside, solution.multiplier) == (True, 0)


@pytest.mark.parametrize("d", [2, 3, 7, 1000, 100_003])
def test_point_on_sphere_is_inside(d):
    roots = np.random.default_rng(d).integers(1, 4, d).astype(float)
    assert certify.solve(roots**2, 0.5, roots.sum() ** 2).inside
    assert not certify.solve(roots**2, 0.5, roots.sum() ** 2 * (1 - 3e-14)).inside


@pytest.mark.parametrize("p", [5e-324, 1e-20, 1e-4])
def test_tiny_p_keeps_one_entry(p):
    assert certify.project([0.4, -0.5, 0.5], p).tolist() == [0, -0.5, 0]
    assert certify.project([1e-300, 3.0], p, 2).tolist() == [0, 2]


def test_log_multiplier_is_correct_when_entry_underflows():
    solution = certify.solve([0.5, 0.4], 1e-4)
    log_t = math.log(1 - 0.5**1e-4) / 1e-4
    assert solution.log_multiplier == pytest.approx(math.log(0.4) + (1 - 1e-4) * log_t)


def test_subnormal_entries_are_rounded_into_ball():
    y = np.array([9.0, 8.0, 7.0, 7.0]) * 5e-324
    for radius in range(10, 120):
        x = certify.project(y, 0.5, radius * 5e-324) / 5e-324
        assert 0 < np.sum(np.sqrt(x)) <= math.sqrt(radius) * (1 + 1e-14)


def test_batched_and_single_results_are_equal():
    rng = np.random.default_rng(0)
    y = rng.normal(size=(300, 11))
    radii = np.append([0, np.inf], 10 ** rng.uniform(-1, 2.2, 298))
    batch = certify.solve(y, 0.5, radii)
    for i, radius in enumerate(radii):
        single = certify.solve(y[i], 0.5, radius)
        assert np.array_equal(batch.x[i], single.x)
        assert (batch.inside[i], batch.multiplier[i]) == (single.inside, single.multiplier)
    assert not batch.x[0].any()
    assert 1 < batch.inside.sum() < 100


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_non_finite_entry_is_reported_with_index(bad):
    with pytest.raises(InputError, match=r"y\[1, 0\]"):
        certify.project([[1, 2], [bad, 2]], 0.5)


def test_two_equal_entries_above_radius_can_both_be_kept():
    assert certify.project([1.2, -1.2, 0.01], 0.9) == pytest.approx(
        [2 ** (-1 / 0.9), -(2 ** (-1 / 0.9)), 0], 1e-14
    )
