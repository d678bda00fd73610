"""`Call`: the one path from a caller's arguments, through an operator, to x in their layout."""

from functools import lru_cache
from types import ModuleType

import numpy as np

from certify import tensors
from certify.arguments import NumericArray, validate_workers
from certify.errors import InputError
from certify.projection import inputs
from certify.projection.operators.arrays import cast_checked
from certify.projection.operators.base import Operator
from certify.projection.operators.layout import Axis, Layout
from certify.projection.operators.operation import OVERFLOW_THRESHOLDS, Operation
from certify.tensors.protocol import ArrayOrTensor, Backend, Operands, get_dtype_name

_MAX_EXACT_INTEGER = 2**53  # In float64.
_HALF_DTYPE_NAMES = "float16", "bfloat16", "complex32"

# Constructing a layout takes longer than a short projection.
_get_cached_layout = lru_cache(256)(Layout)


class Call:
    """The arguments of one projection or prox, with their types and shapes validated.

    `size` is the value of `operator.size_parameter`, and `dimension` is the required length of a
    vector, or None for any. The other arguments are those of `certify.project`.

    Attributes:
        backend: The adapter for the tensors among the arguments, or None if there are none.
        y: The input as a float array or tensor, in the caller's layout.
        layout: The division of y's axes into batch axes and the others.
        operands: y and the differentiable parameters, with the batch axes first.
        operation: The operator with the options of this call.
    """

    __slots__ = ("backend", "layout", "operands", "operation", "y")

    def __init__(
        self,
        operator: Operator,
        y: ArrayOrTensor,
        size: ArrayOrTensor,
        axis: Axis = -1,
        center: ArrayOrTensor = None,
        weights: ArrayOrTensor = None,
        feasible: bool = False,
        workers: int = 1,
        dimension: int | None = None,
    ) -> None:
        self.backend = backend = tensors.find_backend(y, size, center, weights)
        if backend:
            self.y = y = self._convert_argument(y, "y")
            self.layout = layout = Layout(tuple(y.shape), axis, operator.ndim)
            is_complex = _is_complex(y)
            arranged_y = layout.arrange_input(self._get_namespace(y), y)
        else:
            self.y = y = inputs.as_float_array(y, "y")
            make_layout = _get_cached_layout if type(axis) is int else Layout
            self.layout = layout = make_layout(y.shape, axis, operator.ndim)
            is_complex = y.dtype.kind == "c"
            arranged_y = layout.arrange_input(np, inputs.promote_half_precision(y))
        if dimension and layout.core_shape[-1] != dimension:
            raise InputError(f"y must hold vectors of length {dimension}, got shape {layout.shape}")
        if is_complex and not operator.supports_complex:
            raise InputError(f"y must hold real numbers for this set, got dtype {y.dtype}")

        if type(size) is not float:
            size = self._arrange_size(size, operator)
        if center is not None:
            center = self.arrange_like_y(center, "center")
        if weights is not None:
            weights = self._arrange_per_entry(weights, "weights")
            _require_real(weights, "weights")
        self.operands = Operands(arranged_y, size, center, weights)

        if type(workers) is not int or workers != 1:
            workers = validate_workers(workers)
        feasible_dtype = self._get_result_dtype_name() if feasible else None
        cast_dtype = _get_cast_dtype_name(backend, y) if backend else None
        self.operation = Operation(operator, feasible_dtype, workers, cast_dtype)

    def compute_x(self) -> ArrayOrTensor:
        """Apply the operator, and return x with the array type, shape and dtype of y."""
        try:
            if self.backend:
                return self.restore_tensor(
                    self.backend, self.backend.apply_operation(self.operation, self.operands)
                )
            _, result = self.operation.solve(self.operands)
        except inputs.NonFiniteError as error:
            raise self.locate_error(error) from None
        return self.restore_array(result.x)

    def restore_array(self, x: NumericArray) -> NumericArray:
        """Return the flat batch `x` with the shape and dtype of the NumPy array y."""
        layout = self.layout
        if x.dtype != self.y.dtype:
            x = cast_checked(x, self.y.dtype)
        if len(layout.batch_shape) != 1:
            x = x.reshape(layout.batch_shape + layout.core_shape)
        restored_x: NumericArray = layout.restore_output(np, x)
        return restored_x

    def restore_tensor(self, backend: Backend, x: ArrayOrTensor) -> ArrayOrTensor:
        """Return the arranged tensor `x` with the shape, dtype and device of y."""
        return backend.cast_like(self.layout.restore_output(backend.xp, x), self.y)

    def locate_error(self, error: inputs.NonFiniteError) -> InputError:
        """Restate `error` with its index in the caller's layout, unless a tracer hides y."""
        if not (self.backend and self.backend.is_traced(self.y)):
            error = error.locate_entry(self.convert_to_numpy(self.y))
        return InputError(str(error))

    def arrange_like_y(self, value: ArrayOrTensor, name: str) -> ArrayOrTensor:
        """Arrange a per-entry argument that may be complex only if y is."""
        array = self._arrange_per_entry(value, name)
        if _is_complex(array) and not _is_complex(self.y):
            raise InputError(f"{name} must be real, as y is, got dtype {array.dtype}")
        return array

    def convert_to_numpy(self, value: ArrayOrTensor) -> ArrayOrTensor:
        """Return an array or tensor as a NumPy array in a kernel's dtype; others are unchanged."""
        if self.backend:
            value = self.backend.convert_to_numpy(value)
        return inputs.promote_half_precision(value) if isinstance(value, np.ndarray) else value

    def _arrange_size(self, size: ArrayOrTensor, operator: Operator) -> ArrayOrTensor:
        """Return `size` as a float, or as a real array with the rank of the batch."""
        if type(size) is int and abs(size) < _MAX_EXACT_INTEGER:
            return float(size)
        parameter = operator.size_parameter
        name = parameter.name if parameter else "size"
        size = self.layout.arrange_per_row(self._convert_argument(size, name), name)
        _require_real(size, name)
        return size

    def _arrange_per_entry(self, value: ArrayOrTensor, name: str) -> ArrayOrTensor:
        """Convert the argument `name`, and give it the axes of the arranged y."""
        if not self.backend:
            array = inputs.promote_half_precision(inputs.as_float_array(value, name))
            return self.layout.arrange_per_entry(np, array, name)
        array = self._convert_argument(value, name)
        return self.layout.arrange_per_entry(self._get_namespace(array), array, name)

    def _convert_argument(self, value: ArrayOrTensor, name: str) -> ArrayOrTensor:
        """Convert the argument `name` to a float or complex array or tensor."""
        if self.backend:
            return self.backend.convert_argument(value, lambda: inputs.as_float_array(value, name))
        return inputs.as_float_array(value, name)

    def _get_namespace(self, array: ArrayOrTensor) -> ModuleType:
        """Return the module whose functions act on `array`."""
        return np if not self.backend or isinstance(array, np.ndarray) else self.backend.xp

    def _get_result_dtype_name(self) -> str:
        if self.backend:
            return self.backend.get_result_dtype_name(self.y)
        return get_dtype_name(self.y.dtype)


def _get_cast_dtype_name(backend: Backend, y: ArrayOrTensor) -> str | None:
    """Return the dtype name of a tensor result if it is narrower than the solver's, else None."""
    name = backend.get_result_dtype_name(y)
    if name not in OVERFLOW_THRESHOLDS:
        raise InputError(f"y has the unsupported dtype {name}; convert it to float32")
    is_narrowed = isinstance(y, np.ndarray) and name != get_dtype_name(y.dtype)
    return name if is_narrowed or name in _HALF_DTYPE_NAMES else None


def _is_complex(array: ArrayOrTensor) -> bool:
    dtype = array.dtype
    return bool(dtype.kind == "c" if isinstance(dtype, np.dtype) else dtype.is_complex)


def _require_real(array: ArrayOrTensor, name: str) -> None:
    if _is_complex(array):
        raise InputError(f"{name} must be real, got dtype {array.dtype}")
