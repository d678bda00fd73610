"""One non-zero entry of the projection, which solves x + λ·x^(-q) = a with q = 1 - p."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from lpref.interval import Interval, Real, get_context

MAX_DERIVATIVE_ORDER = 3

# Below these, the float64 iteration is too near the fold or 0 to give a starting point.
_MIN_FLOAT_SLOPE = 1e-4
_MIN_FLOAT_ROOT = 1e-6


class UndecidedError(ArithmeticError):
    """A proof needs more precision than it was given."""


class Exponent:
    """The exponent p and the constants derived from it, as intervals of precision `bits`."""

    def __init__(self, p: Fraction, bits: int) -> None:
        self.exact = p
        self.bits = bits
        self.p = Interval.from_value(p, bits)
        self.q = Interval.from_value(1 - p, bits)
        self.inverse = Interval.from_value(1 / p, bits)
        self.zero = Interval.from_value(0, bits)
        self.one = Interval.from_value(1, bits)
        # With u = x^p, λ = a·u^α - u^β. Pair j holds the coefficients of its derivative j + 1.
        alpha = (1 - p) / p
        beta = (2 - p) / p
        alpha_product = beta_product = Fraction(1)
        self.falling_factorials: list[tuple[Interval, Interval]] = []
        for j in range(MAX_DERIVATIVE_ORDER):
            alpha_product *= alpha - j
            beta_product *= beta - j
            self.falling_factorials.append(
                (Interval.from_value(alpha_product, bits), Interval.from_value(beta_product, bits))
            )


class Entry(NamedTuple):
    """An entry x of the projection, with the quantities derived from it."""

    x: Interval
    shrinkage: Interval  # a - x.
    power: Interval  # x^(-q).
    budget: Interval  # x^p.

    def hull(self, other: Entry) -> Entry:
        """Enclose every entry between this one and `other`; each field is monotone in x."""
        return Entry(*map(Interval.hull, self, other, strict=True))


@dataclass(frozen=True)
class Run:
    """`count` equal entries of the input, with their value as a fraction and as an interval."""

    exact: Fraction
    value: Interval
    count: int


def shrink_entry(run: Run, shrinkage: Interval, exponent: Exponent) -> Entry:
    """Enclose the entry x = a - `shrinkage`, where a is the value of `run`."""
    x = run.value - shrinkage
    power = x**-exponent.q
    return Entry(x, shrinkage, power, x * power)


def enclose_large_root(run: Run, multiplier: Interval, exponent: Exponent) -> Entry:
    """Enclose the large root x of `run` for every λ in `multiplier`, or raise UndecidedError."""
    q = exponent.q
    bits = exponent.bits
    estimate = Interval.from_value(
        _estimate_large_root(run.value.mid, multiplier.mid, q.mid, bits), bits
    )
    power = estimate**-q
    shrinkage = multiplier * power
    residual = abs(estimate + shrinkage - run.value)
    shrinkage_slope = q * shrinkage / estimate
    if shrinkage_slope < exponent.one:
        radius = Interval.from_value((residual / (exponent.one - shrinkage_slope)).high * 2, bits)
        x = estimate.widen(radius.high)
        if x > exponent.zero:
            # (estimate/x)^q lies between 1 and estimate/x. Over x, the left side of the equation
            # increases by more than the residual on each side, so it has one root: the large one.
            ratio = estimate / x
            slope = exponent.one - shrinkage_slope * ratio.square()
            if slope > exponent.zero and residual <= slope * radius:
                power *= ratio
                return Entry(x, multiplier * power, power, x * power)
    raise UndecidedError


def _estimate_large_root(a: Real, multiplier: Real, q: Real, bits: int) -> Real:
    """Estimate the large root of x + multiplier·x^(-q) = a, first in floats and then in mpf."""
    context = get_context(bits)
    coefficient = multiplier * context.exp(-(1 + q) * context.log(a))
    start, slope = _run_newton(1.0, float(coefficient), float(q), 2.0**-28, 30)
    is_reliable = slope > _MIN_FLOAT_SLOPE and start > _MIN_FLOAT_ROOT
    z = context.mpf(start if is_reliable else 1)
    root, _ = _run_newton(z, coefficient, q, context.ldexp(1, -bits // 2), bits)
    return a * root


def _run_newton(
    z: Real, coefficient: Real, q: Real, tolerance: Real, max_steps: int
) -> tuple[Real, Real]:
    """Solve z + coefficient·z^(-q) = 1 by Newton's method from `z`, in floats or mpf.

    The left side is convex, so the iterates decrease to the large root. They end when the relative
    step is at most `tolerance`, or after `max_steps`.

    Returns:
        The last iterate, and the equation's slope there, which is 0 on failure.
    """
    for _ in range(max_steps):
        shrinkage = coefficient * z**-q
        slope = 1 - q * shrinkage / z
        residual = z + shrinkage - 1
        if slope <= 0 or residual >= z * slope:
            break
        z -= residual / slope
        if abs(residual) <= tolerance * z * slope or abs(residual) <= 16 * tolerance**2:
            return z, slope
    return z, 0
