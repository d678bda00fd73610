"""(a/b)^p to about 20 digits, in pairs of floats (high, low), for ill-conditioned vectors."""

import math
from fractions import Fraction

from certify.simd.elementary import (
    LN2,
    LN2_HIGH,
    LN2_LOW,
    evaluate_polynomial,
    exp2_integer,
    log_ratio_parts,
    normalize_ratio,
    round_to_integer,
    two_product,
    two_sum,
    where,
)
from certify.simd.lanes import Real, formula

_PAIRED_TERMS = 5  # For |r| ≤ ln(2)/2 the later terms add up to 4e-5, and the 18th is 4e-23.
_TAYLOR = [Fraction(1, math.factorial(n)) for n in range(17)]
_MIN_EXPONENT = -600.0  # Below it, exp is taken as 0.


def _exp_near_zero(r: Real) -> tuple[Real, Real]:
    """Return exp(r) as a (high, low) pair, for |r| ≤ ln(2)/2."""
    high = evaluate_polynomial(r, [float(coefficient) for coefficient in _TAYLOR[_PAIRED_TERMS:]])
    low = 0.0
    for coefficient in reversed(_TAYLOR[:_PAIRED_TERMS]):
        product, product_error = two_product(high, r)
        high, sum_error = two_sum(product, float(coefficient))
        low = (
            low * r + product_error + sum_error + float(coefficient - Fraction(float(coefficient)))
        )
    return high, low


@formula
def extended_log_ratio(a: Real, b: Real) -> tuple[Real, Real]:
    """Return log(a/b) as a (high, low) pair: the float logarithm, corrected by a Newton step."""
    k, numerator, denominator = normalize_ratio(a, b)
    _, fraction = log_ratio_parts(a, b)
    ratio, ratio_low = _exp_near_zero(fraction)
    product, product_error = two_product(ratio, denominator)
    correction = ((numerator - product) - product_error - ratio_low * denominator) / numerator
    high, low = two_sum(k * LN2_HIGH, fraction)
    high, low = two_sum(high, low + correction + k * LN2_LOW)
    return high, low


@formula
def extended_power(log_high: Real, log_low: Real, p: Real) -> tuple[Real, Real]:
    """Return exp(p·(log_high + log_low)) as a (high, low) pair, for exponents up to 700."""
    exponent, exponent_low = two_product(log_high, p)
    k = round_to_integer(exponent * (1 / LN2))
    r, r_low = two_sum(exponent - k * LN2_HIGH, exponent_low + log_low * p - k * LN2_LOW)
    high, low = _exp_near_zero(r)
    scale = exp2_integer(k)
    is_significant = exponent > _MIN_EXPONENT
    return where(is_significant, high * scale, 0.0), where(
        is_significant, (low + high * r_low) * scale, 0.0
    )
