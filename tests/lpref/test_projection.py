import math
import random
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from flint import arb, ctx

import lpref
from lpref import smooth
from lpref.newton import Estimate
from tests.lpref.oracle import enclose_near_hint, to_arb

INPUTS = {
    "plain": ([3, -4, 0, 0.5], 1.25),
    "huge": ([3e300, -4e300], 1e300),
    "subnormal": ([3e-320, -4e-320, 5e-324], 1e-320),
    "far": ([1.7e308, -1.6e308], 5e-324),
    "nearly equal": ([1e15 + 0.5, -1e15, 1e15 - 0.25], 1),
    "wide": ([2, 1e-300, -1.5], 1),
}


def assert_flint_confirms(y, p, radius, result, hint_digits):
    """Assert that flint's enclosure lies within the result's own bounds."""
    hint = lpref.project(y, p, radius, digits=hint_digits)
    with ctx.workprec(8 * hint_digits):
        magnitudes, multiplier = enclose_near_hint(
            y, p, radius, hint, arb(10) ** (20 - hint_digits)
        )
        for actual, magnitude, value in zip(result.x, magnitudes, y, strict=True):
            assert abs(to_arb(actual) - (magnitude if value > 0 else -magnitude)) <= to_arb(
                result.error_bound
            )
        low, high = map(to_arb, result.multiplier_bounds)
        assert low <= multiplier <= high


@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.parametrize("p", [1 + 2**-52, 1.37, 3, 1e7])
def test_flint_confirms_error_bound_on_extreme_inputs(p, name):
    y, radius = INPUTS[name]
    result = lpref.project(y, p, radius, digits=30)
    assert 0 < result.error_bound * 10**30 <= max(map(abs, result.x))
    assert_flint_confirms(y, p, radius, result, 800 if name == "far" else 150)


def test_flint_confirms_random_and_barely_outside_points():
    rng = random.Random(0)
    for _ in range(25):
        p = 1 + 10 ** rng.uniform(-3, 2)
        y = [rng.gauss(0, 1) for _ in range(rng.randint(2, 6))]
        radius = np.linalg.norm(y, p) * rng.choice([0.01, 0.5, 1 - 1e-14])
        assert_flint_confirms(y, p, radius, lpref.project(y, p, radius, digits=20), 120)


def test_flint_rejects_perturbed_answer():
    expected = lpref.project([3, -4], 1.5, digits=30)
    with mpmath.workdps(80):
        perturbed = replace(expected, x=[expected.x[0] + 3 * expected.error_bound, expected.x[1]])
    with pytest.raises(AssertionError):
        assert_flint_confirms([3, -4], 1.5, 1, perturbed, 120)


def test_enclosure_is_valid_for_inaccurate_estimate(monkeypatch):
    a = [Fraction(4), Fraction(3)]
    monkeypatch.setattr(smooth, "estimate_projection", lambda *_: Estimate(0, 3.21, [0, -0.28]))
    z, distance, multiplier = smooth.enclose_smooth_projection(a, [1, 1], Fraction(2), 100)
    assert 1e-3 < math.dist([z[0].mid, z[1].mid], [0.8, 0.6]) < distance.high < 0.1
    assert multiplier.low < 4 < multiplier.high


def test_entries_below_error_bound_are_relatively_accurate():
    assert float(lpref.project([2, -1e-100], 1.5).x[1]) == pytest.approx(-1e-200, rel=1e-15, abs=0)
    assert lpref.project([1, 1e-300], 3).x == [1, 1e-300]


@pytest.mark.parametrize(
    ("y", "p", "radius", "x", "multiplier"),
    [
        ([3, -4], 2, 1, ["3/5", "-4/5"], 4),
        ([3, -4], 2, "2.5", ["3/2", "-2"], 1),
        (["1", "0.8"], 1, 1, ["3/5", "2/5"], "2/5"),
        ([1e17, 1], 1, 1, [1, 0], 10**17 - 1),
        ([3, -3], 1, 1.5, ["3/4", "-3/4"], "9/4"),
        ([2, 0], 3, 1, [1, 0], 1),
        ([21, 36, -55], 3, 6, [3, 4, -5], 2),
        ([5] * 8, 1.5, 1, ["1/4"] * 8, "19/2"),
        ([2, -1], 0.5, 1, [1, 0], 1),
        ([3, -0.5], math.inf, Fraction(4, 3), ["4/3", "-1/2"], None),
        ([1, -2, 2, -2], 0, 2, [0, -2, 2, 0], None),
        ([1, -2], 1.5, 0, [0, 0], None),
    ],
)
def test_project_matches_closed_forms(y, p, radius, x, multiplier):
    result = lpref.project(y, p, radius, digits=100)
    assert result.inside is False
    with ctx.workprec(1000):
        for actual, expected in zip(result.x, x, strict=True):
            assert abs(to_arb(actual) - to_arb(expected)) <= to_arb(result.error_bound) < 1e-99
        objective = sum(to_arb(a) * (to_arb(a) - 2 * to_arb(b)) for a, b in zip(x, y, strict=True))
        assert abs(to_arb(result.objective) - objective) <= abs(objective) * 1e-98
        if multiplier is None:
            assert result.multiplier is None
        else:
            assert abs(to_arb(result.multiplier) / to_arb(multiplier) - 1) < 1e-99


@pytest.mark.parametrize("p", [0.5, 1, 1.37, 1e300])
def test_interior_point_is_returned_unchanged(p):
    result = lpref.project([0.1, -0.2, 0, 5e-324], p)
    assert result.x == [0.1, -0.2, 0, 5e-324]
    assert (result.inside, result.error_bound, result.multiplier) == (True, 0, 0)


def test_inside_may_be_none_on_sphere():
    assert lpref.project([3, 4], 2, 5).inside is True
    result = lpref.project([0.25] * 8, 1.5)
    assert (result.inside, result.x) == (None, [0.25] * 8)
    assert 0 < result.error_bound < 1e-51


def test_large_p_differs_from_infinity():
    result = lpref.project([2, 2], 1e300, digits=320)
    with mpmath.workdps(330):
        assert float((1 - result.x[0]) * 1e300) == pytest.approx(math.log(2), rel=1e-15)


@pytest.mark.parametrize("p", [0, 0.5, 1, 1.37, math.inf])
def test_counts_match_repeated_entries(p):
    y, counts = [1.5, -2, 0, 2, 0.5], [3, 2, 2, 4, 1]
    radius = {0: 3, 0.5: 12}.get(p, 1.75)
    compressed = lpref.project(y, p, radius, counts=counts)
    expanded = lpref.project(np.repeat(y, counts), p, radius)
    assert np.repeat(compressed.x, compressed.counts).tolist() == expanded.x
    assert expanded.counts is None


def test_project_accepts_large_counts():
    result = lpref.project([1], 1.5, counts=[10**12])
    assert float(result.x[0]) == 1e-8


def test_every_number_type_is_read_exactly():
    kinds = [0.75, "0.75", Decimal("7.5e-1"), Fraction(3, 4), mpmath.mpf(0.75), np.float32(0.75)]
    assert lpref.project([*kinds, np.int8(-3)], "inf", 10).x == [0.75] * 6 + [-3]
    text, binary = lpref.project(["0.1", 0.1], math.inf).x
    assert float(mpmath.fsub(binary, text, expected=True)) == float(Fraction(0.1) - Fraction(1, 10))


def test_global_precision_is_neither_used_nor_changed():
    expected = lpref.project([3, -4], 1.37)
    with mpmath.workprec(10):
        result = lpref.project([3, -4], 1.37)
        assert mpmath.mp.prec == 10
    assert result == expected


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"y": [1, math.nan]}, r"y\[1\]"),
        ({"y": [mpmath.inf]}, r"y\[0\]"),
        ({"y": [[1, 2]]}, r"y\[0\]"),
        ({"y": [1j]}, r"y\[0\]"),
        ({"y": ["1e999999999"]}, r"y\[0\]"),
        ({"y": [mpmath.exp(-1e12)]}, r"y\[0\]"),
        ({"y": ["0." + "1" * 10**6]}, "characters"),
        ({"y": "12"}, "y must"),
        ({"p": -1}, "p must"),
        ({"p": math.nan}, "p must"),
        ({"radius": -1}, "radius"),
        ({"radius": math.inf}, "radius"),
        ({"p": 0, "radius": 1.5}, "radius"),
        ({"digits": 0}, "digits"),
        ({"digits": 10**6}, "digits"),
        ({"counts": [1]}, "counts"),
        ({"counts": [1, 0.5]}, r"counts\[1\]"),
    ],
)
def test_error_names_invalid_argument(overrides, message):
    with pytest.raises(ValueError, match=message):
        lpref.project(**{"y": [3, 4], "p": 2} | overrides)
