import math
from fractions import Fraction

import pytest
from flint import arb, ctx

from certify.risk.interval import (
    Interval,
    divide_intervals,
    enclose,
    enclose_fraction,
    intersect,
    map_monotone,
)


@pytest.mark.parametrize("precision", [53, 300])
@pytest.mark.parametrize(
    "expected", [Fraction(1, 3), Fraction(-1, 3), Fraction(1, 10), Fraction(1, 10**400)]
)
def test_rounding_is_outward_and_tight(expected, precision):
    with ctx.workprec(precision):
        low, high = enclose(arb(expected.numerator) / expected.denominator)
    assert Fraction(low) < expected < Fraction(high)
    assert high - low <= 6 * math.ulp(float(expected))


def test_exact_values_stay_exact():
    assert enclose(0.1) == (0.1, 0.1)
    assert enclose(arb(3)) == (3, 3)
    assert enclose(Interval(1, 2)) == (1, 2)


def test_enclose_contains_integer_beyond_float_precision():
    low, high = enclose(10**17 + 1)
    assert low < 10**17 + 1 < high


def test_enclose_returns_whole_line_for_nan_ball():
    assert enclose(arb(-1).log()) == (-math.inf, math.inf)


def test_intersect_returns_common_interval():
    assert intersect(Interval(0, 2), Interval(1, 3)) == (1, 2)


def test_enclose_contains_both_endpoints_of_wide_ball():
    with ctx.workprec(300):
        for shift in range(1, 20):
            ball = arb(shift) / 7 + arb(0, 1)
            low, high = enclose(ball)
            assert arb(low) <= ball.lower() < ball.upper() <= arb(high)
            assert high - low < 2.001


def test_division_by_interval_containing_zero_is_unbounded():
    assert divide_intervals(Interval(1.0, 2.0), Interval(4.0, 8.0)) == (0.125, 0.5)
    assert divide_intervals(Interval(1.0, 2.0), Interval(0.0, 8.0)) == (0.125, math.inf)
    assert divide_intervals(1.0, 3.0).low < Fraction(1, 3) < divide_intervals(1.0, 3.0).high


def test_enclose_fraction_and_map_monotone_round_outwards():
    low, high = enclose(enclose_fraction(Fraction(2, 3)))
    assert low < Fraction(2, 3) < high < low + 1e-15
    low, high = map_monotone(Interval(1.0, 2.0), lambda endpoint: endpoint / 3)
    assert Fraction(1, 3) - 1e-15 < low < Fraction(1, 3)
    assert Fraction(2, 3) < high < Fraction(2, 3) + 1e-15
