"""Converts between the checker's real float64 vectors and the arrays that a subject receives."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from certify.arguments import Array
from lpref.tolerance import FORMATS

type ComplexArray = NDArray[np.complex128]
type SubjectArray = NDArray[np.number]  # Real, complex or integer, in any precision.

REAL_DTYPES = {"complex64": "float32", "complex128": "float64"}
# Directions in the complex plane, times 5. Their period is odd, so that it fits no row length well.
_AXIS_DIRECTIONS = np.array([5j, 5, -5j, 5j, 5, -5, -5j])
_OBLIQUE_DIRECTIONS = np.array([3 + 4j, 4 - 3j, -3 + 4j, 4 + 3j, 3 - 4j, -4 - 3j, -4 + 3j])


def round_to_dtype(values: ArrayLike, dtype: str) -> Array:
    """Return the nearest real numbers of `dtype`, as float64; infinite beyond its range."""
    wide = np.asarray(values, np.float64)
    with np.errstate(over="ignore", under="ignore"):
        if dtype == "bfloat16":
            wide = _round_to_precision(wide, FORMATS[dtype].eps, FORMATS[dtype].smallest)
            dtype = "float32"
        narrow = wide.astype(REAL_DTYPES.get(dtype, dtype), copy=False)
    return narrow.astype(np.float64, copy=False)


def round_fifths(y: Array, dtype: str) -> Array:
    """Return y / 5, rounded to so few bits that 3, 4 and 5 times it are exact in `dtype`."""
    return _round_to_precision(y / 5, 8 * FORMATS[dtype].eps, FORMATS[dtype].smallest)


def to_complex(y: Array, dtype: str) -> ComplexArray:
    """Return complex entries whose moduli are exactly |y|, so that the real solution applies.

    An entry that is five times a number of few bits becomes a 3-4-5 triangle, and any other lies
    on an axis.

    Returns:
        An array of the shape of `y`, exactly representable in `dtype`.
    """
    fifths = round_fifths(y, dtype)
    on_axes = np.resize(_AXIS_DIRECTIONS / 5, y.shape)
    oblique = np.resize(_OBLIQUE_DIRECTIONS, y.shape)
    return np.asarray(np.where(5 * fifths == y, fifths * oblique, y * on_axes))


def compute_phases(y: Array, dtype: str) -> ComplexArray:
    """Return the factors of modulus 1 that map `y` to `to_complex(y, dtype)`."""
    on_axes = np.resize(_AXIS_DIRECTIONS / 5, y.shape)
    oblique = np.resize(_OBLIQUE_DIRECTIONS / 5, y.shape)
    return np.where(5 * round_fifths(y, dtype) == y, oblique, on_axes)


def to_real(x: SubjectArray, phases: ComplexArray) -> Array:
    """Remove `phases` from `x`, adding any orthogonal component to the magnitude as an error."""
    rotated = x * phases.conj()
    return np.asarray(np.copysign(abs(rotated.real) + abs(rotated.imag), rotated.real), np.float64)


def factorize_shape(d: int, ndim: int) -> tuple[int, ...]:
    """Factorize `d` into `ndim` sides that are as equal as its divisors allow.

    >>> factorize_shape(3072, 3), factorize_shape(2, 2)
    ((16, 16, 12), (2, 1))

    Returns:
        A shape with `d` entries.
    """
    if ndim == 1:
        return (d,)
    last = next(n for n in range(math.floor(d ** (1 / ndim) + 1e-9), 0, -1) if d % n == 0)
    return *factorize_shape(d // last, ndim - 1), last


def _round_to_precision(values: Array, eps: float, smallest: float) -> Array:
    """Round to the format with machine epsilon `eps` and least subnormal number `smallest`."""
    _, exponents = np.frexp(values)
    spacing = np.maximum(np.ldexp(eps / 2, exponents), smallest)
    return np.asarray(np.rint(values / spacing) * spacing)


def format_array(x: SubjectArray, max_entries: int = 12) -> str:
    """Format `x` with all its digits, truncating each row after `max_entries`."""
    if x.ndim > 1:
        rows = [format_array(row, max_entries) for row in x[: max_entries // 2]]
        suffix = f", ... {len(x) - len(rows):,} more rows" if len(x) > len(rows) else ""
        return f"[{', '.join(rows)}{suffix}]"
    suffix = f", ... {len(x) - max_entries:,} more" if len(x) > max_entries else ""
    return f"[{', '.join(map(repr, x[:max_entries].tolist()))}{suffix}]"
