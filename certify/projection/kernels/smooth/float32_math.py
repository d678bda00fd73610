"""exp and log for Lanes of singles, good to about 2e-7."""

from certify.simd.elementary import LN2, evaluate_horner, maximum, muladd
from certify.simd.lanes import Real, formula

_ROUNDER = 1.5 * 2.0**23 + 127
# Chebyshev fits of exp(r) for |r| ≤ ln(2)/2, and of 2·atanh(s)/s in s².
_EXP_COEFFICIENTS = (1.0, 1.0, 0.499993696, 0.166665767, 0.0418760635, 0.00836323288)
_LOG_COEFFICIENTS = (2.00000024, 0.666522374, 0.412962383)
_SQRT_HALF_BITS = 0x3F3504F3


@formula
def exp(x: Real) -> Real:
    """Return exp(x) in single precision, but at least exp(-40), which is negligible."""
    x = maximum(x, -40.0)
    shifted = muladd(x, 1 / LN2, _ROUNDER)
    return evaluate_horner(
        muladd(shifted - _ROUNDER, -LN2, x), _EXP_COEFFICIENTS
    ) * shifted.apply_to_bits("shl", 23)


@formula
def log(x: Real) -> Real:
    """Return log(x) in single precision, for `x` no smaller than the least normal single."""
    k = x.apply_to_bits("sub", _SQRT_HALF_BITS).apply_to_bits("ashr", 23)
    mantissa = x.apply_to_bits("sub", k.apply_to_bits("shl", 23))
    s = (mantissa - 1.0) / (mantissa + 1.0)
    return muladd(
        k.apply_to_bits("add", 0x4B400000) - 1.5 * 2.0**23,
        LN2,
        s * evaluate_horner(s * s, _LOG_COEFFICIENTS),
    )


@formula
def log1p(x: Real) -> Real:
    """Return log(1 + x) in single precision."""
    rounded = 1.0 + x
    return log(rounded) + (x - (rounded - 1.0)) / rounded
