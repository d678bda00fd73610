"""The proof of a projection onto ‖w·x‖_p ≤ 1, for 1 < p < inf.

Any z on the sphere is the exact projection of b = z + λ·normal(z), for every λ ≥ 0, and projection
onto a convex set is non-expansive. So ‖z - Π(a)‖₂ ≤ ‖b - a‖₂. Newton's method proposes z and λ;
interval arithmetic scales z onto the sphere and bounds the right side. An inaccurate estimate
widens the bound, but cannot make it wrong.
"""

import math
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from lpref.interval import Interval, get_context, round_to_mpf
from lpref.newton import Term, estimate_projection
from lpref.problem import estimate_log2

_FLOAT_BITS = 53
_MAX_EXACT_POWER = 64  # Tuned for speed alone: beyond it, a point on the sphere is left undecided.


class SmoothEnclosure(NamedTuple):
    """The projection is within `distance` of z / w. z is unwidened, so tiny entries keep digits."""

    z: list[Interval]
    distance: Interval
    multiplier: Interval | None


class Membership(NamedTuple):
    """Whether a point is outside the unit ball.

    Attributes:
        is_outside: None if the precision could not decide.
        relative_distance: In that case, a bound on its distance from the ball over its l_2 norm.
    """

    is_outside: bool | None
    relative_distance: Interval


def classify_point(a: list[Fraction], counts: list[int], p: Fraction, bits: int) -> Membership:
    """Decide at precision `bits` whether Σ counts·a^p > 1, for positive magnitudes `a`."""
    zero = Interval.from_value(0, bits)
    runs = list(zip(a, counts, strict=True))
    has_entry_above_one = max(a, default=0) > 1
    if has_entry_above_one or sum(counts) <= 1:
        return Membership(has_entry_above_one, zero)
    if p == 1:
        return Membership(sum(value * count for value, count in runs) > 1, zero)
    total = sum((Interval.from_value(value, bits) ** p * count for value, count in runs), zero)
    if total > 1 or total <= 1:
        return Membership(total > 1, zero)
    has_exact_powers = p.denominator == 1 and p <= _MAX_EXACT_POWER
    if has_exact_powers and sum(value**p.numerator * count for value, count in runs) <= 1:
        return Membership(False, zero)
    # a / ‖a‖_p is in the ball, and the nearest point is no farther away than that.
    return Membership(None, abs(1 - Interval.from_value(total.high, bits) ** (-1 / p)))


def enclose_smooth_projection(
    a: list[Fraction], counts: list[int], p: Fraction, bits: int, c: list[Fraction] | None = None
) -> SmoothEnclosure:
    """Enclose the projection onto ‖w·x‖_p ≤ 1, by the argument in the module docstring.

    Args:
        a: w·|y|, which must be outside the unit ball.
        counts: How often each entry of `a` repeats.
        p: The exponent, with 1 < p < inf.
        bits: The intervals aim at a relative width of 2^-bits.
        c: w², or None for the plain ball.

    Returns:
        Intervals for w·x and λ, and the proved distance of x from them.
    """
    c = c or [Fraction(1)] * len(a)
    terms = list(zip(a, c, counts, strict=True))
    max_index = a.index(max(a))
    # Subtraction from a far point, a power p, a root p - 1 and unequal weights each cost bits.
    lost_bits = max(0, estimate_log2(a[max_index] * max(c) / min(c))) + abs(estimate_log2(p - 1))
    estimate = None
    if lost_bits < _FLOAT_BITS // 2:
        with suppress(ArithmeticError, ValueError):  # An entry or a power underflows.
            # A common factor of c changes only λ, and at its own scale c could be subnormal.
            float_terms = [
                Term(float(a_i), float(c_i / c[max_index]), count) for a_i, c_i, count in terms
            ]
            estimate = estimate_projection(math, _FLOAT_BITS, float_terms, float(p), None)
    # Sums of d terms cost 2·log2(d) more, and multiples of 32 keep mpmath's contexts few.
    bits = 32 * math.ceil((bits + lost_bits + 2 * sum(counts).bit_length() + 16) / 32)
    mpf_terms = [
        Term(round_to_mpf(a_i, bits), round_to_mpf(c_i, bits), count) for a_i, c_i, count in terms
    ]
    estimate = estimate_projection(
        get_context(bits), bits, mpf_terms, round_to_mpf(p, bits), estimate
    )

    zero = Interval.from_value(0, bits)
    exponent = Interval.from_value(p - 1, bits)
    log_ratios = [Interval.from_value(u, bits) for u in estimate.log_ratios]
    ratios = [u.exp() for u in log_ratios]
    powers = [(u * exponent).exp() for u in log_ratios]
    factors = zip(ratios, powers, counts, strict=True)
    total = sum((ratio * power * count for ratio, power, count in factors), zero)
    scale = total ** (-1 / p)
    z = [scale * ratio for ratio in ratios]
    gap = abs(Interval.from_value(estimate.gap, bits))  # λ·scale^(p-1)
    squared_residuals = (
        (z[i] + gap * c_i * powers[i] - a_i).square() * (count / c_i)
        for i, (a_i, c_i, count) in enumerate(terms)
    )
    distance = sum(squared_residuals, zero).sqrt()
    z_max = z[max_index].widen((distance * Interval.from_value(c[max_index], bits).sqrt()).high)
    multiplier = (a[max_index] - z_max) / z_max**exponent / c[max_index] if z_max > 0 else None
    return SmoothEnclosure(z, distance, multiplier)
