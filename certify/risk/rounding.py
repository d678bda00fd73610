"""Outward rounding for arrays that are too large for interval arithmetic.

Such an array starts from balls rounded to float64, and is then combined only by +, × and ÷ of
non-negative numbers. Each operation has a relative error of at most 2⁻⁵³, so a million operations
stay within `ROUNDING_MARGIN`. No library function such as exp or pow is trusted.
"""

import math
from collections.abc import Iterable

import numpy as np
from flint import arb

from certify.arguments import Array

ROUNDING_MARGIN = 2.0**-32
_MIN_ACCURATE_BITS = 52


def round_up[Values: (float, Array)](values: Values) -> Values:
    """Return upper bounds on the exact results that the non-negative `values` approximate."""
    return values * (1 + ROUNDING_MARGIN)


def round_down[Values: (float, Array)](values: Values) -> Values:
    """Return lower bounds on the exact results that the non-negative `values` approximate."""
    return values * (1 - ROUNDING_MARGIN)


def to_float_array(balls: Iterable[arb]) -> Array:
    """Return narrow `balls` as float64, each within three roundings unless it underflows."""
    balls = list(balls)
    for index, ball in enumerate(balls):
        if ball.rel_accuracy_bits() < _MIN_ACCURATE_BITS:
            raise ArithmeticError(f"balls[{index}] = {ball} is too wide to round to a float64")
    return np.array([float(ball) for ball in balls])


def make_geometric_sequence(first: arb, ratio: arb, count: int) -> Array:
    """Return first·ratio^j for j below `count`, computed from about 2√count balls."""
    width = math.isqrt(count) + 1
    coarse = to_float_array(first * ratio ** (j * width) for j in range(width))
    return np.outer(coarse, to_float_array(ratio**j for j in range(width))).ravel()[:count]
