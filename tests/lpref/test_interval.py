import itertools
import operator
import random
from fractions import Fraction

import pytest
from flint import ctx

from lpref.interval import Interval, PrecisionError, iter_precisions
from tests.lpref.oracle import to_arb


def contains_value(interval, expected):
    return to_arb(interval.low) <= expected <= to_arb(interval.high)


@pytest.mark.parametrize("bits", [24, 53, 200, 700])
def test_operations_enclose_flint_results(bits):
    rng = random.Random(bits)
    with ctx.workprec(4 * bits):
        for _ in range(60):
            offset = rng.choice([0, Fraction(1, 4), 1, 700])
            a = offset + Fraction(rng.randrange(1, 2**20), 2 ** rng.randrange(15, bits + 30))
            b = Fraction(rng.randrange(-999, 999) * 2 + 1, 77)
            x, y = Interval.from_value(a, bits), Interval.from_value(b, bits)
            for op in (operator.add, operator.sub, operator.mul, operator.truediv):
                assert op(x, y).intersect(Interval.from_value(op(a, b), 4 * bits))
                assert op(b, x).intersect(Interval.from_value(op(b, a), 4 * bits))
            assert contains_value(x.exp(), to_arb(a).exp())
            assert contains_value((-x).exp(), (-to_arb(a)).exp())
            assert contains_value(x.log(), to_arb(a).log())
            assert contains_value(x.sqrt(), to_arb(a).sqrt())
            assert contains_value(x**y, to_arb(a) ** to_arb(b))
            assert x.exp().width < x.exp().low * 2**14 / 2**bits


def test_operations_are_tight_for_all_sign_patterns():
    spans = list(itertools.combinations_with_replacement([-8, -2, 0, 1, 4], 2))
    for (a, b), (c, d) in itertools.product(spans, repeat=2):
        x, y = Interval.from_endpoints(a, b, 53), Interval.from_endpoints(c, d, 53)
        operations = [operator.add, operator.sub, operator.mul]
        if c * d > 0:
            operations.append(operator.truediv)
        for op in operations:
            corners = [op(u, v) for u in (a, b) for v in (c, d)]
            assert (op(x, y).low, op(x, y).high) == (min(corners), max(corners))
        min_magnitude = 0 if a * b <= 0 else min(abs(a), abs(b))
        max_magnitude = max(-a, b)
        assert (abs(x).low, abs(x).high) == (min_magnitude, max_magnitude)
        assert (x.square().low, x.square().high) == (min_magnitude**2, max_magnitude**2)


def test_comparisons_are_false_on_overlap():
    a, b = Interval.from_endpoints(0, 2, 53), Interval.from_endpoints(1, 3, 53)
    assert not any([a < b, a <= b, a > b, a >= b])
    assert (a <= 2, a < 2, b > 0) == (True, False, True)
    assert a.intersect(b + 2) is None


def test_interval_containing_zero_has_root_but_no_inverse_or_log():
    root = Interval.from_endpoints(0, 4, 53) ** Fraction(1, 2)
    assert root.low == 0
    assert 2 <= root.high < 2.001
    for undefined in (lambda z: 1 / z, Interval.log, lambda z: z**-1):
        with pytest.raises(ZeroDivisionError):
            undefined(Interval.from_endpoints(0, 1, 53))


def test_iter_precisions_raises_at_max_bits():
    with pytest.raises(PrecisionError):
        list(iter_precisions(64))
