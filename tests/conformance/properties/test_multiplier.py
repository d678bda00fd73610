import math

import numpy as np
import pytest

from certify.conformance.properties.multiplier import (
    _bound_difference,
    measure_kkt_error,
    measure_multiplier_norm_error,
)
from tests.conformance.answers import has_threshold, make_answer

X = np.array([3.0, -2.0])


def compute_preimage(p, multiplier=5, x=X):
    """Return the y and radius that project to x with this multiplier."""
    return x + multiplier * np.sign(x) * np.abs(x) ** (p - 1), np.sum(np.abs(x) ** p) ** (1 / p)


@pytest.mark.parametrize("scale", [1, 2.0**900, 2.0**-900])
@pytest.mark.parametrize("p", [0.5, 1, 1.5, 2, 3])
def test_kkt_threshold_is_where_entries_share_multiplier(p, scale):
    y, radius = compute_preimage(p)
    x = X + 1e-6
    assert has_threshold(measure_kkt_error, y * scale, p, radius * scale, x * scale, 1e-6 * scale)


@pytest.mark.parametrize("side", [1, -1])
def test_kkt_handles_small_root_and_peak(side):
    x = np.array([3.0, 0.01])
    y, radius = compute_preimage(0.5, 0.5, x)
    assert has_threshold(measure_kkt_error, y, 0.5, radius, x + side * 1e-7, 1e-7)
    # (y - u)·√u is largest at u = y/3, where the ends of the box both fall short of λ = 2.
    reported = {"log_multiplier": math.log(2) + side * 1e-9}
    assert (measure_kkt_error(make_answer([3], 0.5, 1, [1.05], 0.1, **reported)) <= 1) == (side < 0)


def test_kkt_rejects_wrong_sign_and_growth():
    assert has_threshold(measure_kkt_error, [2, 0], 2, 1, [1, 0.01], 0.01)
    assert has_threshold(measure_kkt_error, [2, 0.5], 1, 1, [1, -0.01], 0.01)
    assert has_threshold(measure_kkt_error, [0.2, -0.5], 2, 1, [0.2, -0.51], 0.01)


def test_zeroed_entry_must_be_below_threshold_unless_p_below_one():
    assert measure_kkt_error(make_answer([2, 0.9], 1, 1, [1, 0], 1e-9)) == 0
    assert has_threshold(measure_kkt_error, [2, 1.2], 1, 1, [1, 0], 0.1)
    assert measure_kkt_error(make_answer([2, 1.9], 0.5, 1, [1, 0], 1e-9)) == 0
    assert measure_kkt_error(make_answer([2, 0.9], 1.001, 1, [1, 0], 1e-9)) == 0


@pytest.mark.parametrize("step", [1e-3, -1e-3])
@pytest.mark.parametrize("p", [1, 3])
def test_reported_multiplier_must_match(p, step):
    y, radius = compute_preimage(p, x=X[:1])
    reported = math.log((y[0] - 3 - step) / (3 + step) ** (p - 1))
    for measure in (measure_kkt_error, measure_multiplier_norm_error):
        assert has_threshold(measure, y, p, radius, [3], 1e-3, log_multiplier=reported)


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize(("p", "decades"), [(4, 50 + 4 * 100 + 2 * 250), (0.5, 50 + 100 + 2 * 100)])
def test_reported_multiplier_allows_only_logarithm_rounding(p, decades, side):
    def measure_error(offset):
        reported = (1 - p) * math.log(1e-100) + math.log(1e-50) + side * offset
        return measure_kkt_error(
            make_answer([1e-50], p, 1e-100, [1e-100], 0, log_multiplier=reported)
        )

    rounding = 2**-50 * math.log(10) * decades
    assert (measure_error(0.9 * rounding), measure_error(1.1 * rounding)) == (0, math.inf)


def test_bound_difference_widens_by_four_ulps_per_term():
    low, high = _bound_difference(np.array([-2.0, -math.inf]), np.array([-2.0, 0]))
    assert (low.tolist(), high.tolist()) == ([-5 * 2**-50, -math.inf], [5 * 2**-50, -math.inf])


def test_multiplier_norm_holds_in_small_ball():
    y, radius = compute_preimage(3, x=X / 100)
    assert measure_multiplier_norm_error(make_answer(y, 3, radius, X / 100, 1e-12)) == 0


@pytest.mark.parametrize("p", [1, 1.5, 3])
def test_multiplier_norm_detects_wrong_point_and_radius(p):
    y, radius = compute_preimage(p)
    assert measure_multiplier_norm_error(make_answer(y, p, radius, X, 1e-12)) == 0
    assert measure_multiplier_norm_error(make_answer(y, p, radius, [3, -1.9], 1e-12)) > 1e6
    if p > 1:
        assert measure_multiplier_norm_error(make_answer(y, p, radius * 1.001, X, 1e-12)) > 1e6
        assert measure_multiplier_norm_error(make_answer(y, p, radius / 1.001, X, 1e-12)) > 1e6


def test_multiplier_norm_uses_largest_entry():
    assert measure_multiplier_norm_error(make_answer([0.5, -3], 1, 1, [0, -1], 1e-12)) == 0
    assert has_threshold(measure_multiplier_norm_error, [2.2, -3], 1, 1, [0, -1], 0.1)
    assert measure_multiplier_norm_error(make_answer([0.1, 0.2], 3, 1, [0.1, 0.2], 1e-12)) == 0
    assert has_threshold(measure_multiplier_norm_error, [0.1, 0.2], 1, 1, [0.11, 0.2], 0.005)
