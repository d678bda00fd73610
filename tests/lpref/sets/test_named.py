from fractions import Fraction

import mpmath
import pytest

import lpref
from lpref import sets, smooth
from lpref.newton import Estimate


def assert_close(result, expected, digits=50):
    with mpmath.workdps(4 * digits):
        expected = [mpmath.mpf(v.numerator) / v.denominator for v in map(Fraction, expected)]
        error = max(abs(a - b) for a, b in zip(result.x, expected, strict=True))
        assert error <= result.error_bound <= max(map(abs, expected)) * mpmath.mpf(10) ** -digits


def test_polyhedral_sets_match_closed_forms():
    assert_close(sets.orthant([-1, "0.1"]), [0, "0.1"])
    assert_close(sets.monotone_cone([3, 1, 0, 5, 4]), ["4/3"] * 3 + ["9/2"] * 2)
    assert_close(sets.weighted_ball([5, -5, 0.5], "inf", [1, 2, 3]), [1, -2, 0.5])
    assert_close(sets.weighted_ball([2, -1], 1, [2, 1]), ["1.6", "-0.2"])
    assert_close(sets.weighted_ball([9, 1], 1, [2, 1]), [2, 0])


@pytest.mark.parametrize("multiplier", [0, Fraction(1, 10**70), 1, 10**40])
def test_point_along_normal_projects_to_boundary_point(multiplier):
    axes, u = [7, Fraction(1, 3), 2, 5], [Fraction(3, 6), Fraction(-4, 6), Fraction(5, 6), 0]
    y = [a * v + multiplier * v * abs(v) / a for a, v in zip(axes, u, strict=True)]
    assert_close(sets.weighted_ball(y, 3, axes), [a * v for a, v in zip(axes, u, strict=True)])


def test_interior_points_are_returned_unchanged():
    assert_close(sets.weighted_ball(["0.1", 0], 1.5, [1, 2], digits=80), ["0.1", 0], digits=80)
    assert_close(sets.weighted_ball([0, 0], 1.5, [1, 2]), [0, 0])


@pytest.mark.parametrize("p", [1, 1.01, 1.5, 30])
def test_equal_axes_match_plain_ball(p):
    weighted, ball = sets.weighted_ball([3, -1, 2.5], p, [2] * 3), lpref.project([3, -1, 2.5], p, 2)
    assert max(abs(a - b) for a, b in zip(weighted.x, ball.x, strict=True)) < 1e-49


def test_enclosure_is_valid_for_inaccurate_estimate(monkeypatch):
    expected = sets.weighted_ball([4, 4], 3, [3, 1]).x
    monkeypatch.setattr(smooth, "estimate_projection", lambda *_: Estimate(0, 1, [0, -1]))
    ball = sets.from_json({"kind": "ball", "p": 3, "radius": 3, "weights": [1, 3]})
    actual = ball.enclose([Fraction(4)] * 2, 100)
    for interval, value in zip(actual.points[0], expected, strict=True):
        assert interval.low < value < interval.high
        assert interval.width > 0.1


@pytest.mark.parametrize(
    ("p", "axes", "message"),
    [
        (0.5, [1, 1], "p must"),
        (2, [1], "semi_axes"),
        (2, [1, 0], "semi_axes"),
        (2, [1, "x"], "semi_axes"),
    ],
)
def test_error_names_invalid_argument(p, axes, message):
    with pytest.raises(ValueError, match=message):
        sets.weighted_ball([1, 2], p, axes)
