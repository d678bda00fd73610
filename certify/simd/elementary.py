"""Inline exp and log, and the small operations around them, for floats and Lanes alike.

A call to libm would stop a loop from vectorising. These have no branches and no tables, and are
good to about one unit in the last place with or without fused multiply-add in hardware.
"""

import math
from collections.abc import Sequence

from certify.simd.lanes import Real, formula

EPSILON = 2.0**-52
SMALLEST_NORMAL = 2.0**-1022
SMALLEST_SUBNORMAL = 5e-324
LN2 = math.log(2)
LN2_HIGH = float.fromhex("0x1.62e42fee00000p-1")  # Exact when multiplied by an exponent.
LN2_LOW = float.fromhex("0x1.a39ef35793c76p-33")

_ROUNDER = 1.5 * 2.0**52  # Adding it rounds to an integer, which lands in the low bits.
_EXPONENT_BITS = 0x7FF << 52
_MIN_EXP_ARGUMENT = -708.0  # exp is about to become subnormal here.
# Chebyshev fits of (exp(r) - 1 - r)/r² for |r| ≤ ln(2)/2, and of (2·atanh(s) - 2s)/s³ in s²
# for |s| ≤ 3 - 2√2, from the constant term up.
_EXP_COEFFICIENTS = (
    0.5000000000000001,
    0.16666666666666669,
    0.04166666666662413,
    0.008333333333330062,
    0.0013888888917213717,
    0.00019841269863053618,
    2.4801521295954376e-05,
    2.7557268459997064e-06,
    2.7620088445409746e-07,
    2.510038549551032e-08,
)
_LOG_COEFFICIENTS = (
    0.666666666666667,
    0.39999999999899444,
    0.2857142862600327,
    0.22222211130259878,
    0.18182889455674947,
    0.15331710618210773,
    0.14616585424888623,
)


@formula
def where(condition: Real, a: Real, b: Real) -> Real:
    """Return `a` in the lanes where `condition` is true, and `b` in the others."""
    choices = condition.as_term(a).value, condition.as_term(b).value
    return condition.as_term(condition.builder.select(condition.value, *choices))


@formula
def maximum(a: Real, b: Real) -> Real:
    """Return the larger of `a` and `b`, or `b` if either is NaN."""
    return where(a > b, a, b)


@formula
def minimum(a: Real, b: Real) -> Real:
    """Return the smaller of `a` and `b`, or `b` if either is NaN."""
    return where(a < b, a, b)


@formula
def sqrt(x: Real) -> Real:
    """Return the square root of `x`."""
    return x.apply_intrinsic("sqrt")


@formula
def copysign(magnitude: Real, sign: Real) -> Real:
    """Return `magnitude` with the sign of `sign`."""
    return magnitude.apply_intrinsic("copysign", sign)


@formula
def clip(x: Real, low: Real, high: Real) -> Real:
    """Return `x` limited to the interval [`low`, `high`]."""
    return minimum(maximum(x, low), high)


@formula
def muladd(a: Real, b: Real, c: Real) -> Real:
    """Return a·b + c, fused if the CPU supports it. No result may depend on whether it does."""
    return a.apply_intrinsic("fmuladd", b, c)


@formula
def two_sum(a: Real, b: Real) -> tuple[Real, Real]:
    """Return the rounded a + b and its exact rounding error (Knuth)."""
    total = a + b
    rounded_b = total - a
    return total, (a - (total - rounded_b)) + (b - rounded_b)


def _split_significand(x: Real) -> tuple[Real, Real]:
    """Return (high, low) with x = high + low, where each has at most 26 significant bits."""
    high = x.apply_to_bits("add", 1 << 26).apply_to_bits("and_", -1 << 27)
    return high, x - high


@formula
def two_product(a: Real, b: Real) -> tuple[Real, Real]:
    """Return the rounded a·b and its exact error, whether or not `muladd` fuses (Dekker)."""
    a_high, a_low = _split_significand(a)
    b_high, b_low = _split_significand(b)
    product = a * b
    error = muladd(a_low, b_high, muladd(a_high, b_low, muladd(a_high, b_high, -product)))
    return product, muladd(a_low, b_low, error)


def evaluate_horner(x: Real, coefficients: Sequence[float]) -> Real:
    """Evaluate at `x` the polynomial with ascending `coefficients`, inside a formula."""
    result: Real = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        result = muladd(x, result, coefficient)
    return result


def evaluate_polynomial(x: Real, coefficients: Sequence[float]) -> Real:
    """Evaluate as `evaluate_horner` does, with even and odd terms apart to halve the latency."""
    square = x * x
    return muladd(
        x, evaluate_horner(square, coefficients[1::2]), evaluate_horner(square, coefficients[::2])
    )


@formula
def exp2_integer(k: Real) -> Real:
    """Return 2^k for an integer-valued `k` from -1022 to 1023."""
    return (k + (_ROUNDER + 1023)).apply_to_bits("shl", 52)


@formula
def get_binade(x: Real) -> Real:
    """Return the largest power of two that is at most |x|, or 0 if `x` is subnormal."""
    return x.apply_to_bits("and_", _EXPONENT_BITS)


@formula
def round_to_integer(x: Real) -> Real:
    """Return the integer nearest to `x` as a float, for |x| < 2^51."""
    return (x + _ROUNDER) - _ROUNDER


def _expm1_near_zero(r: Real) -> Real:
    """Return exp(r) - 1 for |r| ≤ ln(2)/2."""
    return muladd(r * r, evaluate_polynomial(r, _EXP_COEFFICIENTS), r)


def _reduce_argument(x: Real) -> tuple[Real, Real]:
    """Return (shifted, r) with x = k·ln 2 + r, and k + 1023 in the low bits of `shifted`."""
    shifted = muladd(x, 1 / LN2, _ROUNDER + 1023)
    k = shifted - (_ROUNDER + 1023)
    return shifted, muladd(k, -LN2_LOW, muladd(k, -LN2_HIGH, x))


@formula
def exp_parts(x: Real) -> tuple[Real, Real]:
    """Return (s, f) with exp(x) = s·(1 + f) and s a power of two, for |x| ≤ 708."""
    shifted, r = _reduce_argument(x)
    return shifted.apply_to_bits("shl", 52), _expm1_near_zero(r)


@formula
def normal_exp(x: Real) -> Real:
    """Return exp(x) for |x| ≤ 708, where it is a normal float."""
    scale, fraction = exp_parts(x)
    return muladd(scale, fraction, scale)


@formula
def exp(x: Real) -> Real:
    """Return exp(x) for x ≤ 709, or 0 below -708, where it would soon be subnormal."""
    return where(x < _MIN_EXP_ARGUMENT, 0.0, normal_exp(x))


@formula
def expm1(x: Real) -> Real:
    """Return exp(x) - 1 for x ≤ 709."""
    scale, fraction = exp_parts(maximum(x, -100.0))
    return muladd(scale, fraction, scale - 1.0)


@formula
def ldexp(factor: Real, k: Real) -> Real:
    """Return factor·2^k for any integer-valued `k`, rounded once if `factor` is within 2^±200."""
    k = clip(k, -1500.0, 1500.0)
    half = round_to_integer(0.5 * k)
    return factor * exp2_integer(half) * exp2_integer(k - half)


@formula
def shifted_exp(factor: Real, x: Real, k: Real) -> Real:
    """Return factor·exp(x)·2^k, even where exp(x) or 2^k alone is out of range."""
    shifted, r = _reduce_argument(clip(x, -1e4, 1e4))
    k = k + (shifted - (_ROUNDER + 1023))
    return ldexp(muladd(factor, _expm1_near_zero(r), factor), k)


@formula
def get_mantissa(x: Real) -> Real:
    """Return the number in [1, 2) that has the same 52 fraction bits as `x`."""
    return x.apply_to_bits("and_", (1 << 52) - 1).apply_to_bits("or_", 0x3FF << 52)


@formula
def split_float(x: Real) -> tuple[Real, Real]:
    """Return (m, k) with x = m·2^k and 1 ≤ m < 2, for finite x > 0, subnormals included."""
    is_subnormal = x < SMALLEST_NORMAL
    x = x * where(is_subnormal, 2.0**54, 1.0)
    biased = x.apply_to_bits("lshr", 52).apply_to_bits("or_", 0x433 << 52)
    return get_mantissa(x), biased - where(is_subnormal, 2.0**52 + 1077, 2.0**52 + 1023)


@formula
def scaled_exp(factor: Real, x: Real) -> Real:
    """Return factor·exp(x) for `factor` ≥ 0, even where exp(x) alone is out of range."""
    fraction, k = split_float(factor)
    return where(factor > 0.0, shifted_exp(fraction, x, k), 0.0)


def normalize_ratio(a: Real, b: Real) -> tuple[Real, Real, Real]:
    """Return (k, n, d) with a/b = 2^k·n/d exactly, and n/d within a factor √2 of 1."""
    numerator, a_exponent = split_float(a)
    denominator, b_exponent = split_float(b)
    above = numerator > denominator * math.sqrt(2)
    below = numerator < denominator * math.sqrt(0.5)
    k = a_exponent - b_exponent + where(above, 1.0, where(below, -1.0, 0.0))
    return k, numerator * where(above, 0.5, where(below, 2.0, 1.0)), denominator


@formula
def log_ratio_parts(a: Real, b: Real) -> tuple[Real, Real]:
    """Return (k, f) with log(a/b) = k·ln 2 + f and |f| ≤ ln(2)/2, for finite a, b > 0."""
    k, numerator, denominator = normalize_ratio(a, b)
    s = (numerator - denominator) / (numerator + denominator)
    return k, muladd(s * (s * s), evaluate_polynomial(s * s, _LOG_COEFFICIENTS), s + s)


@formula
def join_log(k: Real, fraction: Real) -> Real:
    """Return k·ln 2 + `fraction`, the logarithm whose parts `log_ratio_parts` gives."""
    return muladd(k, LN2_HIGH, muladd(k, LN2_LOW, fraction))


@formula
def log_ratio(a: Real, b: Real) -> Real:
    """Compute log(a/b) for finite a, b > 0, to full relative accuracy at any ratio.

    Returns:
        The logarithm. For a = 0 it is a finite number below log(5e-324/b).
    """
    return join_log(*log_ratio_parts(a, b))


@formula
def log(x: Real) -> Real:
    """Return log(x) for finite x > 0, subnormals included, and -746.5 for 0."""
    return log_ratio(x, x.as_term(1.0))


@formula
def log1p(x: Real) -> Real:
    """Return log(1 + x) for finite x > -1."""
    rounded, error = two_sum(x, 1.0)
    return log(rounded) + error / rounded
