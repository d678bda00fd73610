"""Rounding a projection so that its floating-point entries lie in the ball exactly."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from certify.arguments import NumericArray
from certify.errors import InputError
from certify.projection import kernels
from certify.projection.operators.arrays import as_readonly, promote_to_double
from certify.projection.operators.base import Batch


class _Spacing(NamedTuple):
    """The distance between consecutive numbers of a dtype."""

    above_one: float
    near_zero: float


_SPACINGS = {
    "float16": _Spacing(2.0**-10, 2.0**-24),
    "complex32": _Spacing(2.0**-10, 2.0**-24),
    "bfloat16": _Spacing(2.0**-7, 2.0**-133),
    "float32": _Spacing(2.0**-23, 2.0**-149),
    "complex64": _Spacing(2.0**-23, 2.0**-149),
    # Doubles need no further rounding.
    "float64": _Spacing(0.0, 0.0),
    "complex128": _Spacing(0.0, 0.0),
}
_MAX_EXACT_P = 64  # Higher integer powers make the fractions too long to be worth adding.
# Where a long double is a double, a smaller ratio can underflow while its power still counts.
_MIN_RELIABLE_RATIO = 1e-250


def round_into_ball(x: NumericArray, batch: Batch, p: float) -> NumericArray:
    """Round the projection `x` so that it lies in the l_p ball of `batch` exactly.

    Returns:
        A new array of doubles, each of which `batch.feasible_dtype` can represent.

    Raises:
        InputError: A ball contains no vector of that dtype.
    """
    is_complex = x.dtype.kind == "c"
    centers = None if batch.center is None else np.broadcast_to(batch.center, x.shape)
    real_parts = np.empty(x.shape)
    imaginary_parts = np.empty(x.shape) if is_complex else None
    is_uncertain = np.zeros(len(x), bool)
    if not kernels.rounding.round_inside(
        _as_kernel_input(x.real),
        None if centers is None else _as_kernel_input(centers.real),
        _as_kernel_input(x.imag) if is_complex else None,
        _as_kernel_input(centers.imag) if is_complex and centers is not None else None,
        *batch.weights_and_stride,
        batch.sizes,
        p,
        *_SPACINGS[str(batch.feasible_dtype)],
        real_parts,
        imaginary_parts,
        is_uncertain,
    ):
        raise InputError(
            f"no {batch.feasible_dtype} vector lies within the radius of center, "
            f"as feasible=True requires; the least radius is {batch.sizes.min()}"
        )
    if imaginary_parts is not None:
        return np.stack([real_parts, imaginary_parts], axis=-1).view(np.complex128)[..., 0]
    # A y on or near the sphere stays unchanged if higher precision shows that it is inside.
    rows = np.flatnonzero(is_uncertain & (x == batch.y).all(axis=1))
    if rows.size:
        rows = _select_feasible_rows(x, rows, batch, p)
        real_parts[rows] = x[rows]
    return real_parts


def _as_kernel_input(array: NumericArray) -> NumericArray:
    """Return `array` as contiguous read-only doubles."""
    return as_readonly(promote_to_double(array))


def _select_feasible_rows(
    x: NumericArray, rows: NumericArray, batch: Batch, p: float
) -> NumericArray:
    """Return the indices in `rows` at which `x` is in its ball and in `batch.feasible_dtype`."""
    center = np.broadcast_to(0 if batch.center is None else batch.center, x.shape)[rows]
    weights = np.broadcast_to(1 if batch.weights is None else batch.weights, x.shape)[rows]
    is_feasible = _prove_inside(
        x[rows], center.astype(np.float64), weights.astype(np.float64), batch.sizes[rows], p
    )
    if batch.feasible_dtype == "float32":  # y may be float64, which the result cannot represent.
        with np.errstate(over="ignore"):
            is_feasible &= (x[rows].astype(np.float32) == x[rows]).all(axis=1)
    return np.asarray(rows[is_feasible])


def _prove_inside(
    x: NumericArray, center: NumericArray, weights: NumericArray, radii: NumericArray, p: float
) -> NumericArray:
    """Test ‖weights·(x - center)‖_p ≤ radius for each row, rigorously.

    The test uses extended precision, and then fractions if p is inf or a small integer.

    Returns:
        A boolean for each row: False if the row is outside or could not be decided.
    """
    with np.errstate(all="ignore"):
        ratios = np.abs(x.astype(np.longdouble) - center) / radii[:, None] * weights
        totals = ratios.max(axis=1) if p == math.inf else (ratios**p).sum(axis=1)
    # Three roundings, magnified by p; the power's own; and one for each term of the sum.
    eps = np.finfo(np.longdouble).eps
    error_bound = 3 * eps if p == math.inf else (2 * p + 4 + x.shape[1]) * eps
    is_reliable = ((ratios > _MIN_RELIABLE_RATIO) | (x == center)).all(axis=1)
    is_inside = (totals <= 1 - error_bound) & is_reliable
    if p == math.inf or (p % 1 == 0 and 0 < p <= _MAX_EXACT_P):
        for row in np.flatnonzero(~is_inside & (totals <= 1 + error_bound)):
            is_inside[row] = _is_inside_exactly(x[row], center[row], weights[row], radii[row], p)
    return np.asarray(is_inside)


def _is_inside_exactly(
    x: NumericArray, center: NumericArray, weights: NumericArray, radius: float, p: float
) -> bool:
    """Decide ‖weights·(x - center)‖_p ≤ radius for one vector in fractions; p is integer or inf."""
    exact_radius = Fraction(radius)
    ratios = [
        abs(Fraction(entry) - Fraction(center_entry)) * Fraction(weight) / exact_radius
        for entry, center_entry, weight in zip(
            x.tolist(), center.tolist(), weights.tolist(), strict=True
        )
    ]
    if p == math.inf:
        return max(ratios) <= 1
    return sum(ratio ** int(p) for ratio in ratios) <= 1
