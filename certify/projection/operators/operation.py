"""An operator with the options of one call, as a function of NumPy arrays with batch axes."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from certify.arguments import NumericArray
from certify.projection import inputs
from certify.projection.kernels.dispatch import NO_SOLVER_INFO
from certify.projection.operators.arrays import as_readonly, make_overflow_error, promote_to_double
from certify.projection.operators.ball import validate_center, validate_weights
from certify.projection.operators.base import Batch, Operator, Result
from certify.projection.operators.lp import LiftedOperator
from certify.tensors.device import problem as device
from certify.tensors.protocol import ArrayOrTensor, DeviceCall, JvpResult, Operands, Shape

# The smallest magnitude that rounds to infinity in each dtype that a tensor result may have.
OVERFLOW_THRESHOLDS = {
    "float16": 2.0**16 - 2.0**4,
    "complex32": 2.0**16 - 2.0**4,
    "bfloat16": 2.0**128 - 2.0**119,
    "float32": 2.0**128 - 2.0**103,
    "complex64": 2.0**128 - 2.0**103,
    "float64": math.inf,
    "complex128": math.inf,
}


class Operation(NamedTuple):
    """An operator with the options of one call. It implements `tensors.protocol.Differentiable`.

    Attributes:
        operator: The projection or prox.
        feasible_dtype: The name of the dtype in which x must lie in the set exactly, or None.
        workers: The number of threads.
        cast_dtype: The name of the narrower dtype to which a tensor library casts x, or None.
    """

    operator: Operator
    feasible_dtype: str | None
    workers: int
    cast_dtype: str | None

    @property
    def ndim(self) -> int:
        """The number of axes of y that are not batch axes: 1 for vectors, 2 for matrices."""
        return self.operator.ndim

    @property
    def is_piecewise_linear(self) -> bool:
        """Whether the second derivative on real y is 0."""
        return self.operator.is_piecewise_linear

    def solve(
        self, operands: Operands, solver_info: NumericArray = NO_SOLVER_INFO
    ) -> tuple[Batch, Result]:
        """Validate the values of `operands`, flatten their batch axes, and run the operator.

        Values are validated here, and not in `Call`, since a traced tensor has none until now.

        Returns:
            The flattened problems, and the operator's result for them.

        Raises:
            InputError: An entry of an operand is invalid, or x overflows `cast_dtype`.
        """
        operator = self.operator
        operator.validate_sizes(operands.size)
        if operands.center is not None:
            validate_center(operands.center)
        if operands.weights is not None:
            validate_weights(operands.weights)
        batch = self._flatten_operands(operands, solver_info)
        try:
            result = operator.solve(batch)
        except inputs.NonFiniteError as error:
            raise error.locate_entry(operands.y, " (indexed with the batch axes first)") from None
        if self.cast_dtype:
            _require_in_range(result.x, self.cast_dtype)
        return batch, result

    def solve_to_arrays(self, operands: Operands) -> list[NumericArray]:
        """Return x and the other arrays of the operator's result, with the batch axes of y."""
        _, result = self.solve(operands)
        return unflatten_result(result, operands.y.shape[: -self.operator.ndim])

    def solve_empty_batch(
        self, core_shape: Shape, dtype: DTypeLike, operands: Operands
    ) -> list[NumericArray]:
        """Solve zero problems, with a centre and weights only if `operands` has them."""
        center = None if operands.center is None else np.ones((1, *core_shape))
        weights = None if operands.weights is None else np.ones((1, *core_shape))
        y = np.empty((0, *core_shape), dtype)
        return self.solve_to_arrays(Operands(y, 1.0, center, weights))

    def compute_jvp(
        self,
        operands: Operands,
        arrays: Sequence[NumericArray],
        tangent: NumericArray,
        size_tangent: float | NumericArray,
    ) -> JvpResult:
        """Apply `Operator.compute_jvp`, given the `arrays` from `solve_to_arrays(operands)`."""
        batch = self._flatten_operands(operands, NO_SOLVER_INFO)
        batch_rank = operands.y.ndim - self.operator.ndim
        flat_arrays = [
            np.ascontiguousarray(array).reshape(len(batch.y), *array.shape[batch_rank:])
            for array in arrays
        ]
        result = self.operator.rebuild_result(batch, flat_arrays)
        return self.differentiate_result(batch, result, tangent, size_tangent)

    def differentiate_result(
        self,
        batch: Batch,
        result: Result,
        tangent: NumericArray,
        size_tangent: float | NumericArray,
    ) -> JvpResult:
        """Apply `Operator.compute_jvp` at the output of `solve`, to tangents with batch axes."""
        batch_shape = tangent.shape[: -self.operator.ndim]
        flat_tangent = np.ascontiguousarray(tangent, batch.y.dtype).reshape(batch.y.shape)
        size_tangents = _broadcast_to_rows(size_tangent, batch_shape)
        with np.errstate(all="ignore"):
            jvp = self.operator.compute_jvp(batch, result, flat_tangent, size_tangents)
            x_tangent = jvp.tangent.astype(flat_tangent.dtype, copy=False)
        return JvpResult(x_tangent.reshape(tangent.shape), jvp.size_cotangent.reshape(batch_shape))

    def build_device_call(self, operands: Operands) -> DeviceCall | None:
        """Return the device solver's arguments for a real y, or None if it has no exact method."""
        y, size, center, weights = operands
        form = self.operator.device_form
        if form is None or self.feasible_dtype or any(length == 0 for length in y.shape):
            return None
        kind, p, is_prox, _ = form.problem
        problem = device.Problem(
            kind, p, is_prox, OVERFLOW_THRESHOLDS[self.cast_dtype or "float64"]
        )
        is_double = str(y.dtype).endswith("float64")
        if not device.is_supported(problem, weights is not None, is_double):
            return None
        weights = form.weights if weights is None else weights
        return problem, device.Operands(y, size, center, weights, form.lower, form.upper)

    def validate_size(self, size: ArrayOrTensor) -> None:
        """Raise InputError if `size` is a float that is out of range."""
        if type(size) is float:
            self.operator.validate_sizes(size)

    def to_constants(self) -> tuple[object, ...]:
        """Return arguments for `from_constants` that TorchDynamo can pass as constants."""
        operator = self.operator
        options = self.feasible_dtype, self.workers, self.cast_dtype
        if isinstance(operator, LiftedOperator):  # The traced code may have constructed it.
            return *options, type(operator), type(operator.inner), operator.inner.p
        # Taking the id makes the compiler guard on it, and so trace again for another set.
        return *options, id(operator), operator

    @classmethod
    def from_constants(cls, *constants: Any) -> Operation:
        """Rebuild the operation whose `to_constants` returned `constants`."""
        feasible_dtype, workers, cast_dtype, *operator_constants = constants
        match operator_constants:
            case [lifted_type, inner_type, p]:
                operator = lifted_type(inner_type(p))
            case _:
                _, operator = operator_constants
        return cls(operator, feasible_dtype, workers, cast_dtype)

    def _flatten_operands(self, operands: Operands, solver_info: NumericArray) -> Batch:
        """Merge the batch axes of `operands` into one."""
        y, size, center, weights = operands
        batch_shape = y.shape[: -self.operator.ndim]
        rows = np.ascontiguousarray(y)
        if len(batch_shape) != 1:
            rows = rows.reshape(math.prod(batch_shape), *y.shape[len(batch_shape) :])
        if center is not None:
            center = _flatten_center(center, y.shape, len(rows))
        if weights is not None:
            weights = _flatten_weights(weights, y.shape, len(rows))
        sizes = _broadcast_to_rows(size, batch_shape)
        return Batch(rows, sizes, center, weights, self.feasible_dtype, self.workers, solver_info)


def unflatten_result(result: Result, batch_shape: Shape) -> list[NumericArray]:
    """Return the arrays of `result` that are not None, with `batch_shape` for their first axis."""
    if len(batch_shape) == 1:
        return [array for array in result if array is not None]
    return [array.reshape(batch_shape + array.shape[1:]) for array in result if array is not None]


def _flatten_center(center: NumericArray, y_shape: Shape, row_count: int) -> NumericArray:
    """Return `center` as one row if it has one vector, and otherwise as `row_count` rows."""
    length = y_shape[-1]
    if center.shape[-1:] == (center.size,) == (length,):
        return as_readonly(center.reshape(1, length))
    return as_readonly(np.broadcast_to(center, y_shape).reshape(row_count, length))


def _flatten_weights(weights: NumericArray, y_shape: Shape, row_count: int) -> NumericArray:
    """Return `weights` as one float64 row if all rows are equal, or else as `row_count` rows."""
    length = y_shape[-1]
    rows = np.ascontiguousarray(weights, np.float64).reshape(-1 if length else 1, length)
    if len(rows) == 1 or (rows == rows[:1]).all():  # `vmap` repeats unmapped weights.
        return rows[:1]
    rows = np.ascontiguousarray(np.broadcast_to(weights, y_shape), np.float64)
    return rows.reshape(row_count, length)


def _broadcast_to_rows(value: float | NumericArray, batch_shape: Shape) -> NumericArray:
    """Broadcast `value` to `batch_shape`, and return it as a float64 vector."""
    values = np.empty(batch_shape or 1)
    values[...] = value
    return values.ravel() if len(batch_shape) > 1 else values


def _require_in_range(x: NumericArray, dtype_name: str) -> None:
    """Raise InputError if an entry of the batch `x` would round to infinity in `dtype_name`."""
    threshold = OVERFLOW_THRESHOLDS[dtype_name]
    if inputs.require_finite(x) >= threshold:
        doubles = promote_to_double(x)
        overflows = np.maximum(np.abs(doubles.real), np.abs(doubles.imag)) >= threshold
        raise make_overflow_error(x, overflows, dtype_name)
