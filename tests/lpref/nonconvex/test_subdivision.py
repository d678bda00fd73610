"""The interval tests on which the proof of optimality rests."""

from fractions import Fraction
from itertools import pairwise

import mpmath
import numpy as np
import pytest

from lpref.interval import Interval
from lpref.nonconvex.derivatives import differentiate_residual
from lpref.nonconvex.entry import Exponent, Run, UndecidedError, enclose_large_root
from lpref.nonconvex.path import Path
from lpref.nonconvex.subdivision import enclose_local_minima

BITS = 200


def make_run(value, count=1):
    return Run(Fraction(value), Interval.from_value(Fraction(value), BITS), count)


def make_path(heads, value, p):
    return Path(heads, Fraction(value), Fraction(0), Exponent(Fraction(p), BITS))


def test_large_root_is_enclosed_for_every_multiplier():
    # x = 9/16 and 4/9 solve x + λ/√x = 1 at the two ends.
    low, high = Fraction(21, 64), Fraction(10, 27)
    exponent = Exponent(Fraction(1, 2), BITS)
    for x, multiplier in ((Fraction(9, 16), low), (Fraction(4, 9), high)):
        wide = Interval.from_endpoints(multiplier, multiplier + Fraction(1, 10**9), BITS)
        entry = enclose_large_root(make_run(1), wide, exponent)
        assert entry.x.intersect(Interval.from_value(x, BITS))
        assert entry.budget.square().intersect(Interval.from_value(x, BITS))
        assert entry.x.width < 1e-7


def test_large_root_is_undecided_past_fold():
    with pytest.raises(UndecidedError):
        enclose_large_root(
            make_run(1), Interval.from_value(0.385, BITS), Exponent(Fraction(1, 2), BITS)
        )


@pytest.mark.parametrize("p", [0.35, 0.5, 0.7])
def test_derivatives_match_finite_differences(p):
    scale = 0.22 ** (1 / p)
    path = make_path([make_run(1.3 * scale, 2), make_run(scale, 2)], 0.9 * scale, p)
    with mpmath.workprec(BITS):

        def evaluate_at_budget(v):
            return path.evaluate_at(Interval.from_value(scale - v ** (1 / mpmath.mpf(p)), BITS))

        v, step = mpmath.mpf((0.8 * scale) ** p), mpmath.mpf(10) ** -12
        f = {k: mpmath.mpf(evaluate_at_budget(v + k * step).residual.mid) for k in range(-2, 3)}
        differences = [
            (f[1] - f[-1]) / 2,
            f[1] - 2 * f[0] + f[-1],
            (f[2] - f[-2]) / 2 - f[1] + f[-1],
        ]
        at_point = differentiate_residual(evaluate_at_budget(v), 3)
        over_segment = differentiate_residual(
            evaluate_at_budget(v * 1.01).hull(evaluate_at_budget(v * 0.99)), 3
        )
        for order, difference in enumerate(differences):
            derivative = difference / step ** (order + 1)
            assert abs(at_point[order].mid / derivative - 1) < 1e-15
            assert over_segment[order].low < derivative < over_segment[order].high


@pytest.mark.parametrize(("value", "best_index"), [(0.0581, 0), (0.056, 1)])
def test_better_of_two_minima_is_enclosed(value, best_index):
    path = make_path([make_run(value, 2)], value, 0.3)
    shrinkages = np.linspace(0, 1 - 1e-15, 300) * float(path.end.shrinkage.mid)
    scan = [path.evaluate_at(Interval.from_value(shrinkage, BITS)) for shrinkage in shrinkages]
    minima = [(a, b) for a, b in pairwise(scan) if a.residual > 0 and b.residual < 0]
    assert len(minima) == 2
    assert np.argmin([float(a.compute_squared_distance(a.t).mid) for a, _ in minima]) == best_index

    before, after = minima[best_index]
    actual = enclose_local_minima(scan[0], mpmath.inf, mpmath.ldexp(1, -100))
    ((low, high),) = [(a, b) for a, b in actual if before.shrinkage < a.shrinkage < after.shrinkage]
    assert low.residual > 0 > high.residual.high
    assert (high.shrinkage - low.shrinkage).high < 1e-40
