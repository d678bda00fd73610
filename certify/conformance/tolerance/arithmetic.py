"""Float64 arithmetic that the error measures share, safe at the ends of the range."""

import math
from collections.abc import Callable

import numpy as np

from certify.arguments import Array

# The range and the resolution of the bisection in `find_least_multiple`, as base-2 logarithms.
_MIN_EXPONENT = -12.0
_MAX_EXPONENT = 64.0
_EXPONENT_RESOLUTION = 0.4
_FAST_POWERS = (0.5, 1, 2)  # NumPy computes these without `pow`.
_MAX_UNFILTERED_SIZE = 1000


def compute_error_ratio(error: float, allowed: float) -> float:
    """Return error / allowed: 0 if error ≤ 0, even if allowed = 0, and infinity for a NaN."""
    if error <= 0:
        return 0.0
    quotient = float(error) / float(allowed) if allowed > 0 else math.inf
    return math.inf if math.isnan(quotient) else quotient


def find_least_multiple(holds_within: Callable[[float], bool], allowed: float) -> float:
    """Bisect for the least t with `holds_within(t · allowed)`; round up, but never across 1."""
    if holds_within(allowed):
        low, high = _MIN_EXPONENT, 0.0
        if holds_within(allowed * 2**low):
            return 0.0
    else:
        low, high = 0.0, _MAX_EXPONENT
        if not holds_within(allowed * 2**high):
            return math.inf
    while high - low > _EXPONENT_RESOLUTION:
        middle = (low + high) / 2
        low, high = (low, middle) if holds_within(allowed * 2**middle) else (middle, high)
    return float(2**high)


def log_quotient(numerator: Array, denominator: float) -> Array:
    """Return log(numerator / denominator), even if the quotient would overflow or underflow."""
    mantissas, exponents = np.frexp(numerator)
    mantissa, exponent = math.frexp(denominator)
    logs: Array = np.log(mantissas / mantissa) + (exponents - exponent) * math.log(2)
    return logs


def norm(v: Array, p: float) -> float:
    """Return ‖v‖_p over all entries, for p > 0, without intermediate overflow."""
    largest = abs(float(max(v.max(), -v.min())))
    if p == math.inf or not 0 < largest < math.inf:
        return largest
    terms = np.abs(v / largest)
    return float(largest * _sum_powers(terms, p) ** (1 / p))


def compute_error_norm(v: Array) -> float:
    """Return the norm that tolerances bound: ‖v‖∞ of a vector, the Frobenius norm of a matrix."""
    return norm(v, math.inf if v.ndim == 1 else 2)


def _sum_powers(magnitudes: Array, p: float) -> np.float64:
    """Return Σ magnitudes^p. Long arrays drop their zeros, for which a vectorized `pow` is slow."""
    if p not in _FAST_POWERS and magnitudes.size > _MAX_UNFILTERED_SIZE:
        magnitudes = magnitudes[magnitudes != 0]
    return np.float64((magnitudes if p == 1 else magnitudes**p).sum())


def log_norm_excess(magnitudes: Array, p: float, radius: float) -> float:
    """Return log(‖magnitudes‖_p / radius) for p > 0: positive outside the ball, possibly ±inf."""
    if not radius:
        return math.inf if magnitudes.any() else 0.0
    if p == math.inf:
        return float(np.log(magnitudes.max() / radius))
    # A quotient that underflows still counts when p is small.
    total = (
        _sum_powers(magnitudes / radius, p) if p >= 1 else _sum_powers(magnitudes, p) / radius**p
    )
    return float(np.log(total) / p)


def floor_power_of_two(magnitude: float) -> float:
    """Return the largest power of two ≤ `magnitude`, or 0.5 for 0. Division by it is exact."""
    _, exponent = math.frexp(magnitude)
    return math.ldexp(0.5, exponent)


def floor_log10(value: float) -> int:
    """Return ⌊log10 |value|⌋, or 0 for 0."""
    return math.floor(math.log10(abs(value))) if value else 0


def floor_power_of_ten(value: float) -> float:
    """Return the largest power of ten ≤ |value|, or 1 for 0."""
    return float(f"1e{floor_log10(value)}")


def is_representable(magnitude: float, d: int, largest: float) -> bool:
    """Return whether `d` entries of this `magnitude` stay below `largest` under any rotation."""
    return 4 * math.sqrt(d) * magnitude <= largest
