"""Dtype conversions and views that the operators share."""

import numpy as np
from numpy.typing import DTypeLike

from certify.arguments import NumericArray
from certify.errors import InputError

FLOAT32_SAFE_MAX = 1e38  # A smaller magnitude cannot overflow float32.


def promote_to_double(values: NumericArray) -> NumericArray:
    """Return `values` as float64 or complex128, without a copy if they already are."""
    return values.astype(np.promote_types(values.dtype, np.float64), copy=False)


def cast_checked(x: NumericArray, dtype: DTypeLike) -> NumericArray:
    """Cast the batch of results `x` to `dtype`, or raise InputError if an entry overflows."""
    cast_x = x
    if x.dtype != dtype:
        with np.errstate(over="ignore"):
            cast_x = x.astype(dtype)
    if not np.isfinite(cast_x).all():
        raise make_overflow_error(x, ~np.isfinite(cast_x), cast_x.dtype.name)
    return cast_x


def make_overflow_error(x: NumericArray, overflows: NumericArray, dtype_name: str) -> InputError:
    """Return the error that names the first entry of the batch `x` at which `overflows` is true."""
    row, *entry = np.unravel_index(np.argmax(overflows), x.shape)
    return InputError(
        f"the result is too large for {dtype_name}, the dtype of y: "
        f"x[{', '.join(map(str, entry))}] is {x[row, *entry]} in row {row}"
    )


def as_readonly(array: NumericArray) -> NumericArray:
    """Return a read-only contiguous view, so that one compiled kernel serves every caller."""
    view = np.ascontiguousarray(array).view()
    view.setflags(write=False)
    return view


def view_as_real(array: NumericArray) -> NumericArray:
    """View a complex array as a real one with twice as many columns; a real one is unchanged."""
    return np.ascontiguousarray(array).view(array.real.dtype)


def divide_with_limits(
    numerators: NumericArray, denominators: NumericArray, limits: NumericArray
) -> NumericArray:
    """Return `numerators / denominators`, with the entry of `limits` where a denominator is 0."""
    return np.asarray(
        np.divide(numerators, denominators, out=limits.copy(), where=denominators > 0)
    )
