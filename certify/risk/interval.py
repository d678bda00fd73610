"""Float intervals, and outward rounding of python-flint's balls into them."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from flint import arb


class Interval(NamedTuple):
    """The closed interval from `low` to `high`."""

    low: float
    high: float


type Quantity = float | arb | Interval


def enclose(value: Quantity) -> Interval:
    """Return a float interval that contains `value`; the whole line if its ball is not finite."""
    if isinstance(value, Interval):
        return value
    if isinstance(value, float):
        return Interval(float(value), float(value))
    ball = arb(value)
    if not ball.is_finite():
        return Interval(-math.inf, math.inf)
    low, high = float(ball.lower()), float(ball.upper())
    while not arb(low) <= ball.lower():
        low = math.nextafter(low, -math.inf)
    while not arb(high) >= ball.upper():
        high = math.nextafter(high, math.inf)
    return Interval(low, high)


def intersect(*intervals: Interval) -> Interval:
    """Return the intersection of `intervals`, which all contain the same number."""
    return Interval(max(low for low, _ in intervals), min(high for _, high in intervals))


def divide_intervals(numerator: Quantity, denominator: Quantity) -> Interval:
    """Return an enclosure of `numerator`/`denominator`, for numerator ≥ 0 and denominator > 0."""
    low, high = enclose(numerator)
    min_denominator, max_denominator = enclose(denominator)
    return Interval(
        enclose(arb(low) / max_denominator).low, enclose(arb(high) / min_denominator).high
    )


def enclose_fraction(value: Fraction) -> arb:
    """Return a ball that contains the fraction `value`."""
    return arb(value.numerator) / value.denominator


def map_monotone(bracket: Interval, increasing: Callable[[arb], arb]) -> Interval:
    """Return an enclosure of the image of `bracket` under the function `increasing`."""
    low, high = (enclose(increasing(arb(endpoint))) for endpoint in bracket)
    return Interval(low.low, high.high)
