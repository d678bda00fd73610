"""Conversion of arguments to arrays, and the errors that name an invalid entry."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray

from certify.arguments import Array, NumericArray
from certify.errors import InputError
from certify.tensors import require_untraced

_KERNEL_DTYPES = frozenset(map(np.dtype, (np.float64, np.float32, np.complex128, np.complex64)))
_HALF_DTYPE_NAMES = "float16", "bfloat16"
_MAX_ARRAY_RANK = 64  # NumPy's limit on axes.
_INTEGER_LIMIT = 1 << 64  # NumPy holds a larger int as an object.


class NonFiniteError(InputError):
    """A kernel read NaN or infinity in y.

    Kernels report no index, so the caller that holds y adds it with `locate_entry`.

    Attributes:
        allows_masks: Whether -inf is valid, provided that each vector has a finite entry.
    """

    def __init__(self, message: str = "y must be finite", *, allows_masks: bool = False) -> None:
        super().__init__(message)
        self.allows_masks = allows_masks

    def locate_entry(self, y: NumericArray, suffix: str = "") -> NonFiniteError:
        """Return an error that names the first invalid entry of `y`, or this one if it has none."""
        is_valid = np.isfinite(y)
        requirement = "must be finite"
        if self.allows_masks:
            is_valid |= y == -np.inf
            requirement += " or -inf"
        if is_valid.all():
            return self
        message = describe_invalid_entry(is_valid, y, "y", requirement) + suffix
        return NonFiniteError(message, allows_masks=self.allows_masks)


def as_float_array(value: object, name: str) -> NumericArray:
    """Convert the argument `name` to a float or complex array, without a copy where possible.

    Integers become float64. NaN and infinity pass, since kernels detect them as they read.

    Returns:
        An array in native byte order, of half, single or double precision.

    Raises:
        InputError: `value` is not numeric, has masked entries, or is a traced tensor.
    """
    if type(value) is np.ndarray and value.dtype in _KERNEL_DTYPES:
        return value
    require_untraced(value, name)
    if has_masked_entries(value):
        raise InputError(f"{name} has masked entries; fill or drop them first")
    try:
        return _convert_to_float(np.asarray(value))
    except (TypeError, ValueError, OverflowError, RuntimeError) as error:
        raise InputError(f"{name} must be numeric: {str(error).splitlines()[0]}") from None


def _convert_to_float(array: NumericArray) -> NumericArray:
    """Convert `array` to a float or complex dtype, or raise TypeError if it holds no numbers."""
    dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder("=")
    if dtype in _KERNEL_DTYPES or dtype.name in _HALF_DTYPE_NAMES:
        return array.astype(dtype, copy=False)
    if dtype.kind not in "biufcO":
        raise TypeError(f"found {'text' if dtype.kind in 'SU' else dtype.name}")
    if dtype.kind == "O" and any(entry is None or isinstance(entry, str) for entry in array.flat):
        raise TypeError("found None or text")
    return array.astype(np.complex128 if dtype.kind == "c" else np.float64)


def has_masked_entries(value: object) -> bool:
    """Return whether `value` nests a `numpy.ma` masked entry, whose mask `asarray` would drop."""
    if type(value) is list and set(map(type, value)) <= {float, int}:
        return False
    items: list[object] = [value]
    for _ in range(_MAX_ARRAY_RANK):  # The limit also ends a list that contains itself.
        item_types = set(map(type, items))
        has_masked_array = any(issubclass(item_type, np.ma.MaskedArray) for item_type in item_types)
        if has_masked_array and any(map(np.ma.is_masked, items)):
            return True
        container_types = set(filter(_is_container_type, item_types))
        if not container_types:
            break
        containers = (item for item in items if type(item) in container_types)
        items = list(chain.from_iterable(filter(_can_hold_objects, containers)))
    return False


def _is_container_type(item_type: type) -> bool:
    """Return whether NumPy would treat an instance of `item_type` as an axis."""
    is_text_or_buffer = issubclass(item_type, str | bytes | memoryview)
    return issubclass(item_type, Sequence | np.ndarray) and not is_text_or_buffer


def _can_hold_objects(container: object) -> TypeGuard[Iterable[object]]:
    """Return whether `container` is a sequence or an object array, and so may nest arrays."""
    if isinstance(container, np.ndarray):
        return container.dtype.kind == "O" and container.ndim > 0
    return True


def promote_half_precision(array: NumericArray) -> NumericArray:
    """Return `array` in a dtype that the kernels accept: half precision becomes float32."""
    return array if array.dtype in _KERNEL_DTYPES else array.astype(np.float32)


def as_real_array(value: object, name: str) -> Array:
    """Convert the argument `name` to a float64 array, or raise InputError if it is not real."""
    if isinstance(value, float | int) and is_nonnegative_scalar(value):
        return np.array(float(value))
    array = as_float_array(value, name)
    if array.dtype.kind == "c":
        raise InputError(f"{name} must be real, got dtype {array.dtype}")
    return array.astype(np.float64, copy=False)


def is_nonnegative_scalar(value: object) -> bool:
    """Return whether `value` is a float or int in [0, inf], which can skip array validation."""
    if isinstance(value, float):
        return value >= 0
    return type(value) is int and 0 <= value < _INTEGER_LIMIT


def require_finite(y: NumericArray) -> float:
    """Return the largest magnitude of a real or imaginary part of `y`, or raise NonFiniteError."""
    parts = np.ascontiguousarray(y).view(y.real.dtype)
    max_magnitude = max(float(parts.max(initial=0)), -float(parts.min(initial=0)))
    if not max_magnitude < np.inf:
        raise NonFiniteError
    return max_magnitude


def require_entries(
    is_valid: NDArray[np.bool] | np.bool | bool, values: ArrayLike, name: str, requirement: str
) -> None:
    """Raise InputError for the first entry of the argument `name` at which `is_valid` is false."""
    if is_valid is not True and (is_valid is False or not is_valid.all()):
        raise InputError(describe_invalid_entry(is_valid, np.asarray(values), name, requirement))


def describe_invalid_entry(
    is_valid: ArrayLike, values: NumericArray, name: str, requirement: str
) -> str:
    """Return "name[index] is value, but requirement" for the first false entry of `is_valid`."""
    index = np.unravel_index(np.argmin(is_valid), values.shape)
    is_scalar = not index or (values.size == 1 and name != "y")
    label = name if is_scalar else f"{name}[{', '.join(map(str, index))}]"
    return f"{label} is {values[index]}, but {requirement}"
