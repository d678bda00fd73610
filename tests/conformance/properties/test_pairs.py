import math

import numpy as np
import pytest

from certify.conformance.properties import pairs
from certify.conformance.tolerance.answer import Accuracy
from tests.conformance.answers import make_answer

parametrize_scale = pytest.mark.parametrize("scale", [1, 1e300, 1e-300])


def make_scaled_answer(scale, y, p, x, allowed, radius=3):
    y, x = np.multiply(y, scale), np.multiply(x, scale)
    return make_answer(y, p, radius * scale, x, allowed * scale, Accuracy(1e-3))


@parametrize_scale
def test_disagreement_compares_points_if_convex(scale):
    first, second = (
        make_scaled_answer(scale, [40, 9], 1, [3, 0], 0.1),
        make_scaled_answer(scale, [40, 9], 1, [2, 0.5], 0.3),
    )
    assert pairs.measure_disagreement(first, second) == pytest.approx(1 / 0.4)


@parametrize_scale
def test_disagreement_compares_objectives_if_nonconvex(scale):
    first, tie, worse = (
        make_scaled_answer(scale, [40, -40], 0.5, x, 0.1) for x in ([3, 0], [0, -3], [2, 0])
    )
    assert pairs.measure_disagreement(first, tie) == 0
    allowed = 2e-3 * (231 + 156) + 0.1 * (2 * 77 + 0.6) + 0.1 * (2 * 78 + 0.6)
    for pair in ((first, worse), (worse, first)):
        assert pairs.measure_disagreement(*pair) == pytest.approx((231 - 156) / allowed)


@parametrize_scale
def test_drift_matches_formula(scale):
    first, second = (
        make_scaled_answer(scale, [40, 9], 2, [3, 1], 0.1),
        make_scaled_answer(scale, [3, 1], 2, [2.7, 0.6], 0.3),
    )
    assert pairs.measure_drift(first, second) == pytest.approx(0.5 / (math.sqrt(2) * 0.4))


@parametrize_scale
def test_expansion_matches_formula(scale):
    first, second = (
        make_scaled_answer(scale, [40, 9], 2, [3, 1], 0.1),
        make_scaled_answer(scale, [39, 12], 2, [1, 0.5], 0.3),
    )
    expected = (2 * 1 + 0.5 * 3.5) / (0.4 * (2.5 + 4.5 + 3 * 2 * 0.4))
    assert pairs.measure_expansion(first, second) == pytest.approx(expected)


@parametrize_scale
@pytest.mark.parametrize(
    ("p", "objective_gap"), [(0, 0), (0.5, 2 * 4e-3 * 90 + 4e-3 * 100), (1, 0)]
)
def test_loss_decrease_matches_formula(p, objective_gap, scale):
    radius = 3 if p else 2 / scale
    near = make_scaled_answer(scale, [20, -10], p, [3, -3], 0.1, radius)
    far = make_scaled_answer(scale, [40, -20], p, [1, -3], 0.3, radius)
    theta = np.array([-1, 0]) * scale
    expected = (5 - 13**0.5) / (math.sqrt(2) * 0.4 + objective_gap / (5 + 13**0.5))
    assert pairs.measure_loss_decrease(near, far, theta) == pytest.approx(expected)
    assert pairs.measure_loss_decrease(far, near, theta) == 0


def test_loss_decrease_is_zero_if_objective_gap_overflows():
    near = make_answer([1e300, 1e300], 0.5, 1e-300, [0, 1e-300])
    far = make_answer([2e300, 2e300], 0.5, 1e-300, [1e-300, 0])
    assert pairs.measure_loss_decrease(near, far, np.array([1e-300, 0])) == 0


def test_measures_avoid_overflow_across_scales():
    tiny, huge = make_answer([1e-300], 2, 1e305, [1e-300]), make_answer([1e300], 2, 1e305, [1e300])
    assert pairs.measure_expansion(tiny, huge) == 0
    assert pairs.measure_loss_decrease(tiny, huge, np.zeros(1)) == 0
    assert 1 < pairs.measure_loss_decrease(huge, tiny, np.zeros(1)) < math.inf


def test_disagreement_compares_objectives_for_distant_input():
    correct, half = (make_answer([1e300, 1e299], 0.5, 1e-300, [x, 0]) for x in (1e-300, 5e-301))
    assert pairs.measure_disagreement(correct, correct) == 0
    assert 1 < pairs.measure_disagreement(correct, half) < math.inf
