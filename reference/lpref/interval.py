"""Interval arithmetic that carries its own precision, so that mpmath's global one is never used.

Every proof in this package rests on this file. It trusts mpmath to round + - * / and the square
root in the direction asked, and to give exp and log with 12 extra bits to within 4,000 units in
the last place. mpmath does not promise directed rounding of those two, so they are padded.
Of `mpmath.libmp` it uses only the single-number functions, which mpmath 1.5 keeps public.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

import mpmath
from mpmath import libmp

type Real = Any
"""An mpmath mpf. Each context has a class of its own, and none is annotated."""

type MathContext = Any
"""An mpmath context, which is not annotated either, or the `math` module in its place."""

type _RawMpf = tuple[int, int, int, int]
"""The sign, mantissa, exponent and bit count that `mpmath.libmp` computes with."""

type _RawFunction = Callable[..., _RawMpf]

MAX_BITS = 2**17  # Three doublings beyond the 5,000 digits that a caller may ask for.
_GUARD_BITS = 12  # 2^12 units in the last place cover the 4,000 trusted above.
_DOWN = libmp.round_floor
_UP = libmp.round_ceiling


class PrecisionError(ArithmeticError):
    """The result could not be proved at the highest precision allowed."""


def iter_precisions(start: int) -> Iterator[int]:
    """Yield `start` bits and its doublings up to MAX_BITS, and then raise PrecisionError."""
    bits = start
    while bits <= MAX_BITS:
        yield bits
        bits *= 2
    raise PrecisionError(f"the projection could not be proved within {MAX_BITS} bits")


@lru_cache(maxsize=256)
def get_context(bits: int) -> MathContext:
    """Return a shared mpmath context of precision `bits` for unproved work. Never set its prec."""
    context = mpmath.MPContext()
    context.prec = bits
    return context


def round_to_mpf(value: Fraction, bits: int) -> Real:
    """Round `value` to the nearest mpf of precision `bits`."""
    raw = libmp.from_rational(value.numerator, value.denominator, bits, libmp.round_nearest)
    return get_context(bits).make_mpf(raw)


def to_fraction(number: Real) -> Fraction:
    """Convert the finite mpf `number` to a Fraction, exactly."""
    numerator, denominator = libmp.to_rational(number._mpf_)
    return Fraction(int(numerator), int(denominator))


def to_global_mpf(number: Real) -> Real:
    """Convert `number` to an `mpmath.mpf` of the caller's global context, without rounding."""
    return mpmath.mp.make_mpf(number._mpf_)


class Interval:
    """A closed interval, whose operations round outward to `bits` bits.

    A comparison is true only if it holds for all points of both operands, so overlapping intervals
    satisfy neither `a < b` nor `a > b`.
    """

    __slots__ = ("bits", "raw_high", "raw_low")

    def __init__(self, endpoints: tuple[_RawMpf, _RawMpf], bits: int) -> None:
        self.raw_low, self.raw_high = endpoints
        self.bits = bits

    @staticmethod
    def from_value(value: int | float | Fraction | Real, bits: int) -> Interval:
        """Return the narrowest interval of precision `bits` that contains `value`."""
        if isinstance(value, int | float | Fraction):
            numerator, denominator = value.as_integer_ratio()
            low = libmp.from_rational(numerator, denominator, bits, _DOWN)
            return Interval((low, libmp.from_rational(numerator, denominator, bits, _UP)), bits)
        raw = value._mpf_
        return Interval._round_outward(libmp.mpf_add, (raw, libmp.fzero), (raw, libmp.fzero), bits)

    @staticmethod
    def from_endpoints(low: Fraction | Real, high: Fraction | Real, bits: int) -> Interval:
        """Return the narrowest interval of precision `bits` that contains `low` and `high`."""
        return Interval.from_value(low, bits).hull(Interval.from_value(high, bits))

    @property
    def low(self) -> Real:
        return get_context(self.bits).make_mpf(self.raw_low)

    @property
    def high(self) -> Real:
        return get_context(self.bits).make_mpf(self.raw_high)

    @property
    def mid(self) -> Real:
        """A point of the interval, at or next to its middle."""
        total = libmp.mpf_add(self.raw_low, self.raw_high, self.bits, libmp.round_nearest)
        return get_context(self.bits).make_mpf(libmp.mpf_shift(total, -1))

    @property
    def width(self) -> Real:
        """An upper bound on high - low."""
        low, high = self.raw_low, self.raw_high
        return get_context(self.bits).make_mpf(libmp.mpf_sub(high, low, self.bits, _UP))

    def __repr__(self) -> str:
        return f"Interval({self.low}, {self.high})"

    def _to_interval(self, other: Interval | Real) -> Interval:
        return other if isinstance(other, Interval) else Interval.from_value(other, self.bits)

    @staticmethod
    def _round_outward(
        operation: _RawFunction, low: tuple[_RawMpf, ...], high: tuple[_RawMpf, ...], bits: int
    ) -> Interval:
        """Return [operation(*low) rounded down, operation(*high) rounded up] at `bits` bits."""
        return Interval((operation(*low, bits, _DOWN), operation(*high, bits, _UP)), bits)

    def __add__(self, other: Interval | Real) -> Interval:
        other = self._to_interval(other)
        a, b = self.raw_low, self.raw_high
        c, d = other.raw_low, other.raw_high
        return self._round_outward(libmp.mpf_add, (a, c), (b, d), max(self.bits, other.bits))

    def __sub__(self, other: Interval | Real) -> Interval:
        other = self._to_interval(other)
        a, b = self.raw_low, self.raw_high
        c, d = other.raw_low, other.raw_high
        return self._round_outward(libmp.mpf_sub, (a, d), (b, c), max(self.bits, other.bits))

    def __mul__(self, other: Interval | Real) -> Interval:
        other = self._to_interval(other)
        a, b = self.raw_low, self.raw_high
        c, d = other.raw_low, other.raw_high
        bits = max(self.bits, other.bits)
        if not _is_negative(c):
            low = (a, d if _is_negative(a) else c)
            high = (b, c if _is_negative(b) else d)
            return self._round_outward(libmp.mpf_mul, low, high, bits)
        if libmp.mpf_sign(d) <= 0:
            return -(self * -other)
        negative_part = Interval((c, libmp.fzero), bits)
        positive_part = Interval((libmp.fzero, d), bits)
        return (self * negative_part).hull(self * positive_part)

    def __truediv__(self, other: Interval | Real) -> Interval:
        other = self._to_interval(other)
        a, b = self.raw_low, self.raw_high
        c, d = other.raw_low, other.raw_high
        if _is_negative(d):
            return -(self / -other)
        if libmp.mpf_sign(c) <= 0:
            raise ZeroDivisionError("the divisor interval contains 0")
        low = (a, c if _is_negative(a) else d)
        high = (b, d if _is_negative(b) else c)
        return self._round_outward(libmp.mpf_div, low, high, max(self.bits, other.bits))

    __radd__ = __add__
    __rmul__ = __mul__

    def __rsub__(self, other: Real) -> Interval:
        return self._to_interval(other) - self

    def __rtruediv__(self, other: Real) -> Interval:
        return self._to_interval(other) / self

    def __neg__(self) -> Interval:
        low, high = self.raw_low, self.raw_high
        return Interval((libmp.mpf_neg(high), libmp.mpf_neg(low)), self.bits)

    def __abs__(self) -> Interval:
        low, high = self.raw_low, self.raw_high
        if _is_negative(low) == _is_negative(high):
            return -self if _is_negative(low) else self
        return Interval((libmp.fzero, self.hull(-self).raw_high), self.bits)

    def __pow__(self, exponent: Interval | Real) -> Interval:
        """Raise a non-negative interval to `exponent`, which must be positive if it reaches 0."""
        low, high = self.raw_low, self.raw_high
        if low != libmp.fzero:
            return (self.log() * exponent).exp()
        if not self._to_interval(exponent) > 0:
            raise ZeroDivisionError(
                "the base interval contains 0, so the exponent must be positive"
            )
        if high == libmp.fzero:
            return self
        upper_power = Interval((high, high), self.bits) ** exponent
        return Interval((low, upper_power.raw_high), upper_power.bits)

    def __lt__(self, other: Interval | Real) -> bool:
        return bool(libmp.mpf_lt(self.raw_high, self._to_interval(other).raw_low))

    def __le__(self, other: Interval | Real) -> bool:
        return bool(libmp.mpf_le(self.raw_high, self._to_interval(other).raw_low))

    def __gt__(self, other: Interval | Real) -> bool:
        return self._to_interval(other) < self

    def __ge__(self, other: Interval | Real) -> bool:
        return self._to_interval(other) <= self

    def square(self) -> Interval:
        """Enclose x², which is narrower than `self * self` if the interval contains 0."""
        magnitude = abs(self)
        return magnitude * magnitude

    def sqrt(self) -> Interval:
        low, high = self.raw_low, self.raw_high
        return self._round_outward(libmp.mpf_sqrt, (low,), (high,), self.bits)

    def exp(self) -> Interval:
        return self._apply_increasing(libmp.mpf_exp, exact_at=libmp.fzero)

    def log(self) -> Interval:
        if libmp.mpf_sign(self.raw_low) <= 0:
            raise ZeroDivisionError("the argument of log must be a positive interval")
        return self._apply_increasing(libmp.mpf_log, exact_at=libmp.fone)

    def _apply_increasing(self, function: _RawFunction, exact_at: _RawMpf) -> Interval:
        """Enclose the image under an increasing `function`, which is exact only at `exact_at`."""
        values = {
            endpoint: function(endpoint, self.bits + _GUARD_BITS)
            for endpoint in {self.raw_low, self.raw_high}
        }

        def pad_endpoint(
            endpoint: _RawMpf, add_or_subtract: _RawFunction, rounding: str
        ) -> _RawMpf:
            """Return the function's value at `endpoint`, moved outward by a relative 2^-bits."""
            margin = libmp.mpf_shift(libmp.mpf_abs(values[endpoint]), -self.bits)
            return add_or_subtract(
                values[endpoint],
                libmp.fzero if endpoint == exact_at else margin,
                self.bits,
                rounding,
            )

        low, high = self.raw_low, self.raw_high
        return Interval(
            (pad_endpoint(low, libmp.mpf_sub, _DOWN), pad_endpoint(high, libmp.mpf_add, _UP)),
            self.bits,
        )

    def hull(self, other: Interval) -> Interval:
        """Return the narrowest interval that contains both this one and `other`."""
        a, b = self.raw_low, self.raw_high
        c, d = other.raw_low, other.raw_high
        endpoints = (a if libmp.mpf_le(a, c) else c, b if libmp.mpf_ge(b, d) else d)
        return Interval(endpoints, max(self.bits, other.bits))

    def intersect(self, other: Interval) -> Interval | None:
        """Return the intersection with `other`, or None if it is empty."""
        a, b = self.raw_low, self.raw_high
        c, d = other.raw_low, other.raw_high
        endpoints = (a if libmp.mpf_ge(a, c) else c, b if libmp.mpf_le(b, d) else d)
        return Interval(endpoints, max(self.bits, other.bits)) if libmp.mpf_le(*endpoints) else None

    def widen(self, error: Real) -> Interval:
        """Return the interval of all numbers within `error` of this one."""
        margin = Interval.from_value(error, self.bits)
        return self + margin.hull(-margin)


def _is_negative(number: _RawMpf) -> bool:
    return bool(libmp.mpf_sign(number) < 0)
