import math

import numpy as np
import pytest

from certify.conformance.tolerance import arithmetic
from certify.projection.operators.lp import compute_conjugate_exponent

INF, NAN = math.inf, math.nan


@pytest.mark.parametrize(
    ("error", "allowed", "expected"),
    [
        (0.3, 0.2, 1.5),
        (0, 0, 0),
        (-1, 1, 0),
        (1e-300, 0, INF),
        (NAN, 1, INF),
        (1, NAN, INF),
        (INF, INF, INF),
    ],
)
def test_compute_error_ratio(error, allowed, expected):
    assert arithmetic.compute_error_ratio(error, allowed) == pytest.approx(expected)


@pytest.mark.parametrize("threshold", [3e-4, 0.01, 0.5, 0.999, 1, 1.001, 1.9, 7, 1e6, 1e19])
def test_least_multiple_rounds_up_but_never_across_one(threshold):
    actual = arithmetic.find_least_multiple(lambda error: error >= 5 * threshold, 5)
    assert threshold <= actual < 1.32 * threshold
    assert (actual <= 1) == (threshold <= 1)


def test_least_multiple_saturates_outside_search_range():
    assert arithmetic.find_least_multiple(lambda error: error >= 2e-4, 1) == 0
    assert arithmetic.find_least_multiple(lambda error: error >= 1e20, 1) == INF


def test_log_quotient_avoids_overflow():
    logs = arithmetic.log_quotient(np.array([3e300, 6e-300, 0]), 2e-300)
    assert logs == pytest.approx([math.log(1.5) + 600 * math.log(10), math.log(3), -INF])


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
@pytest.mark.parametrize(
    ("p", "expected"),
    [
        (0.5, (3**0.5 + 2) ** 2),
        (1, 7),
        (1.5, (3**1.5 + 8) ** (2 / 3)),
        (3, 91 ** (1 / 3)),
        (INF, 4),
    ],
)
def test_norm_and_log_norm_excess(p, expected, scale):
    assert arithmetic.norm(np.array([3, -4]) * scale, p) / scale == pytest.approx(expected)
    excess = arithmetic.log_norm_excess(np.array([3, 4]) * scale, p, 2 * scale)
    assert excess == pytest.approx(math.log(expected / 2))


def test_norm_handles_zero_and_infinity():
    assert arithmetic.norm(np.zeros(2), 2) == 0
    assert arithmetic.norm(np.array([INF, 1]), 2) == INF
    assert arithmetic.log_norm_excess(np.zeros(2), 2, 0) == 0
    assert arithmetic.log_norm_excess(np.array([0, 1e-300]), 2, 0) == INF


def test_log_norm_excess_counts_underflowing_entry_at_small_p():
    assert arithmetic.log_norm_excess(np.array([1e300, 1e-300]), 0.001, 1e300) > 100


def test_conjugate_exponent_and_floor_power_of_two():
    assert [compute_conjugate_exponent(p) for p in (1, 1.5, 3, INF)] == [INF, 3, 1.5, 1]
    assert [arithmetic.floor_power_of_two(size) for size in (5e-324, 3, 1.7e308)] == [
        5e-324,
        2,
        2.0**1023,
    ]


@pytest.mark.parametrize("p", [0.5, 0.7, 1, 2, 3, INF])
def test_norm_of_long_vector_with_zeros(p):
    v = np.resize([0.0, 3, -1, 0.5, 0], 1500)
    assert arithmetic.norm(v, p) == pytest.approx(np.linalg.norm(v, p), rel=1e-13)
    assert math.copysign(1, arithmetic.norm(-np.zeros(3), p)) == 1


def test_floor_log10_and_floor_power_of_ten():
    assert list(map(arithmetic.floor_log10, (0, 1, -250, 0.03))) == [0, 0, 2, -2]
    assert arithmetic.floor_power_of_ten(-250) == 100
