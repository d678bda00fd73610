"""The inline exp and log against mpmath."""

from fractions import Fraction

import mpmath
import numba
import numpy as np
import pytest

from certify.projection.kernels.smooth.extended import extended_log_ratio, extended_power
from certify.simd import elementary

RNG = np.random.default_rng(0)
SMALL = RNG.uniform(-1, 1, 200) * 10 ** RNG.uniform(-30, 0, 200)


@pytest.mark.parametrize(
    ("name", "points"),
    [
        ("exp", [*RNG.uniform(-708, 709, 200), *SMALL]),
        ("expm1", [-1e300, *RNG.uniform(-50, 50, 200), *SMALL]),
        ("log", [5e-324, 1.7e308, *10 ** RNG.uniform(-323, 308, 200), *(1 + SMALL)]),
        ("log1p", [*10 ** RNG.uniform(-5, 300, 200), *SMALL]),
    ],
)
def test_elementary_function_is_within_few_ulp(name, points):
    function = getattr(elementary, name)
    compiled = numba.njit(lambda x: function(x))
    with mpmath.workdps(40):
        expected = [float(getattr(mpmath, name)(x)) for x in points]
    np.testing.assert_allclose([compiled(x) for x in points], expected, rtol=5e-16, atol=0)


def test_extended_power_has_19_digits():
    @numba.njit
    def compute_power(a, b, p):
        high, low = extended_log_ratio(a, b)
        return extended_power(high, low, p)

    with mpmath.workdps(50):
        for a, b, p in RNG.uniform([0.01, 0.01, 1], [2, 2, 4], (300, 3)):
            assert abs(mpmath.fsum(compute_power(a, b, p)) / (mpmath.mpf(a) / b) ** p - 1) < 2e-19


def test_two_product_is_exact():
    product = numba.njit(lambda a, b: elementary.two_product(a, b))
    for a, b in RNG.uniform(-2, 2, (2000, 2)):
        assert sum(map(Fraction, product(a, b))) == Fraction(a) * Fraction(b)
