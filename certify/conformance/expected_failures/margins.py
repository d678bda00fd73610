"""Widens what a run observed into pins that leave room for another seed or CPU."""

import math
from collections.abc import Callable

from certify.conformance.expected_failures.failure_summary import SMALL_ERROR, Coordinate

# Tuned on the multi-seed tests in test_pins.py and test_adoption.py.
_MARGIN_FACTOR = 1.5
_WIDE_MARGIN_FACTOR = 3
_MARGIN_CASES = 5
_MAX_RANGE_RATIO = 1e12


def widen_error(max_error: float) -> float:
    """Return the pin for errors up to `max_error`: infinity if it would admit the result 0.

    A limit of 1 or more excludes next to nothing, and only a solution near 0 exceeds it, by chance.
    """
    limit = _round_up(_WIDE_MARGIN_FACTOR * _round_up(_MARGIN_FACTOR * max_error))
    if limit >= 1:
        limit = _round_up(_MARGIN_FACTOR * max_error)
    return limit if limit < 1 else math.inf


def widen_failure_rate(failure_count: int, case_count: int) -> float:
    """Return the pin for `failure_count` failures among `case_count` cases."""
    return _round_up((_MARGIN_FACTOR * failure_count + _MARGIN_CASES) / case_count, digits=2)


def widen_range(name: Coordinate, low: float, high: float, value_count: int) -> list[float]:
    """Extend the range [`low`, `high`] of `name`, which `value_count` distinct values spanned."""
    # The true endpoints lie about one sample spacing beyond the observed ones, and the spacing is
    # wide when there are few samples.
    ratio = min(high / low, _MAX_RANGE_RATIO) if 0 < low < math.inf else 1
    margin = _WIDE_MARGIN_FACTOR * ratio ** min(1, _MARGIN_CASES / value_count)
    widened_low = _round_significant(low / margin, math.floor)
    widened_high = _round_up(high * margin)
    if name == "length":
        return [max(1, math.floor(widened_low)), math.ceil(widened_high)]
    if name == "distance":
        # Inputs inside and outside the ball take different code paths, so the margin does not
        # cross distance 1. The 1% is for points on the sphere.
        if low >= 1 - SMALL_ERROR:
            widened_low = max(widened_low, 1 - SMALL_ERROR)
        if high <= 1 + SMALL_ERROR:
            widened_high = min(widened_high, 1 + SMALL_ERROR)
    return [widened_low, widened_high]


def _round_up(value: float, digits: int = 1) -> float:
    """Round `value` up to `digits` significant digits."""
    return _round_significant(value, math.ceil, digits)


def _round_significant(value: float, rounding: Callable[[float], int], digits: int = 1) -> float:
    """Round a positive, finite `value` to `digits` significant digits; return others as is."""
    if not 0 < value < math.inf:
        return value
    mantissa, exponent = f"{value:e}".split("e")
    return float(f"{rounding(float(mantissa) * 10 ** (digits - 1))}e{int(exponent) - digits + 1}")
