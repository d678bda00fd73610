import math

import pytest
from flint import arb, ctx
from scipy.integrate import quad
from scipy.stats import norm

from certify.risk import normal


def test_normal_sf_is_accurate_in_far_tail():
    assert float(normal.normal_sf(arb(30))) == pytest.approx(norm.sf(30), rel=1e-12, abs=0)


@pytest.mark.parametrize(("cutoff", "offset"), [(0.0, 0.0), (1.5, -1.5), (-2.0, 0.7)])
def test_tail_second_moment_matches_quadrature(cutoff, offset):
    expected, _ = quad(lambda z: (z + offset) ** 2 * norm.pdf(z), cutoff, 40)
    assert float(normal.compute_tail_second_moment(arb(cutoff), arb(offset))) == pytest.approx(
        expected
    )


def test_integrate_returns_narrow_enclosure():
    mass = normal.use_128_bits(normal.integrate)(normal.normal_pdf, -1, 2)
    assert mass.overlaps(normal.normal_sf(arb(-1)) - normal.normal_sf(arb(2)))
    assert mass.rad() < 1e-14


def test_trapezoid_error_bound_is_valid_and_tight():
    step = arb(2)
    error = abs(sum(step * normal.normal_pdf(j * step) for j in range(-20, 21)) - 1)
    bound = normal.bound_trapezoid_error(step, arb.pi(), (arb.pi() ** 2 / 2).exp())
    assert 0.99 * bound < error < bound


def test_use_128_bits_restores_precision_after_exception():
    initial_precision = ctx.prec
    with pytest.raises(OverflowError):
        normal.use_128_bits(math.exp)(1000)
    assert ctx.prec == initial_precision
