"""Validation of the caller's arguments, and their conversion to exact fractions."""

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import SupportsIndex

from lpref import interval
from lpref.interval import Real

type NumberLike = Real
"""An int, float, Fraction, Decimal, decimal string, NumPy scalar or mpf. Each is read exactly."""

MAX_DIGITS = 5_000
MAX_EXPONENT = 5_000
"""Numbers lie within 10^±MAX_EXPONENT, or are 0."""

MAX_CHARACTERS = 20_000
"""The maximum length of a decimal string, whose conversion to a fraction takes quadratic time."""

_MAX_BINARY_EXPONENT = math.ceil(MAX_EXPONENT * math.log2(10))
_GUARD_BITS = 16  # Tuned: too few only cost a second attempt.


@dataclass(frozen=True)
class Problem:
    """Project y onto ‖x‖_p ≤ radius, where y[i] repeats counts[i] times. `p` is None for inf."""

    y: list[Fraction]
    counts: list[int]
    p: Fraction | None
    radius: Fraction


def read_problem(
    y: Iterable[NumberLike], p: NumberLike, radius: NumberLike, counts: Iterable[int] | None
) -> Problem:
    """Convert the arguments of `lpref.project`; a ValueError names the invalid one."""
    entries = read_vector(y, "y")
    is_infinite_p = str(p).strip().lower().lstrip("+") in ("inf", "infinity")
    exact_p = None if is_infinite_p else read_fraction(p, "p")
    exact_radius = read_fraction(radius, "radius")
    if exact_p is not None and exact_p < 0:
        raise ValueError(f"p must be in [0, inf], got {p}")
    if exact_radius < 0:
        raise ValueError(f"radius must not be negative, got {radius}")
    if exact_p == 0 and exact_radius.denominator != 1:
        raise ValueError(f"radius counts the non-zeros at p = 0 and must be whole, got {radius}")
    if counts is None:
        return Problem(entries, [1] * len(entries), exact_p, exact_radius)
    run_lengths = [
        read_positive_integer(count, f"counts[{index}]") for index, count in enumerate(counts)
    ]
    if len(run_lengths) != len(entries):
        raise ValueError(f"counts has {len(run_lengths)} entries, but y has {len(entries)}")
    return Problem(entries, run_lengths, exact_p, exact_radius)


def read_vector(values: Iterable[NumberLike], name: str) -> list[Fraction]:
    """Convert `values`, the argument `name`, to fractions; a ValueError names the invalid index."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a sequence of numbers, got {type(values).__name__}")
    return [read_fraction(value, f"{name}[{index}]") for index, value in enumerate(values)]


def compute_initial_bits(digits: int) -> int:
    """Validate `digits`, and return the first working precision to try for it, in bits."""
    digits = read_positive_integer(digits, "digits", MAX_DIGITS)
    return math.ceil(digits * math.log2(10)) + _GUARD_BITS


def read_positive_integer(value: SupportsIndex, name: str, maximum: float = math.inf) -> int:
    """Return `value`, the argument `name`, as an int in [1, maximum], or raise ValueError."""
    try:
        integer = operator.index(value)
    except TypeError:
        integer = None
    if integer is None or not 1 <= integer <= maximum:
        limits = "at least 1" if maximum == math.inf else f"from 1 to {maximum}"
        raise ValueError(f"{name} must be a whole number, {limits}, got {value!r}")
    return integer


def read_fraction(value: NumberLike, name: str) -> Fraction:
    """Convert `value`, the argument `name`, to a Fraction without rounding, or raise ValueError."""
    if isinstance(value, str | Decimal) and len(str(value)) > MAX_CHARACTERS:
        raise ValueError(
            f"{name} may have at most {MAX_CHARACTERS} characters, got {len(str(value))}"
        )
    try:
        fraction = _convert_to_fraction(value)
    except ValueError, TypeError, AttributeError, OverflowError, InvalidOperation:
        raise ValueError(f"{name} must be a finite real number, got {value!r:.60}") from None
    if fraction is None or abs(estimate_log2(fraction)) > _MAX_BINARY_EXPONENT:
        raise ValueError(f"{name} must be 0 or between 1e-{MAX_EXPONENT} and 1e{MAX_EXPONENT}")
    return fraction


def _convert_to_fraction(value: NumberLike) -> Fraction | None:
    """Return `value` exactly, or None if its exponent is large enough to exhaust memory."""
    if isinstance(value, str):
        value = Decimal(value)
    if isinstance(value, Decimal) and value and abs(value.adjusted()) > MAX_EXPONENT:
        return None
    if hasattr(value, "_mpf_"):
        _, mantissa, exponent, bit_count = value._mpf_
        if not mantissa and value != 0:
            raise ValueError
        if abs(exponent + bit_count) > _MAX_BINARY_EXPONENT:
            return None
        return interval.to_fraction(value)
    if hasattr(value, "as_integer_ratio"):
        return Fraction(*value.as_integer_ratio())
    return Fraction(operator.index(value))


def estimate_log2(value: Fraction) -> int:
    """Return log2 |value| to within 1, from the bit lengths of numerator and denominator."""
    return value.numerator.bit_length() - value.denominator.bit_length()
