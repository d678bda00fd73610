"""NaN results for the invalid rows of a batch, where an exception cannot be raised."""

import math
from collections.abc import Sequence

import numpy as np

from certify.arguments import NumericArray
from certify.errors import InputError
from certify.tensors.protocol import Differentiable, JvpResult, Operands, Shape


def solve_valid_rows(operation: Differentiable, operands: Operands) -> list[NumericArray]:
    """Solve each row of `operands` that `operation` accepts.

    The solver is the only definition of a valid row, so a rejected batch is bisected.

    Returns:
        The arrays of `operation.solve_to_arrays`, with NaN in each row that raises InputError.
    """
    y = operands.y
    batch_shape = y.shape[: -operation.ndim]
    row_count = math.prod(batch_shape)
    rows = _flatten_operands(operands, batch_shape)
    templates = operation.solve_empty_batch(y.shape[-operation.ndim :], y.dtype, operands)
    results = [np.full((row_count, *array.shape[1:]), np.nan, array.dtype) for array in templates]
    # NaN is never valid, and skipping it spares a diverged batch one solver call per row.
    has_nan = np.any([_find_nan_rows(array, 1) for array in rows if array is not None], axis=0)
    pending = [np.flatnonzero(~has_nan)]
    while pending:
        indices = pending.pop()
        try:
            arrays = operation.solve_to_arrays(_select_rows(rows, indices))
        except InputError:
            if len(indices) > 1:
                pending.extend(np.array_split(indices, 2))
        else:
            for result, array in zip(results, arrays, strict=True):
                result[indices] = array
    return [result.reshape(batch_shape + result.shape[1:]) for result in results]


def differentiate_valid_rows(
    operation: Differentiable,
    operands: Operands,
    arrays: Sequence[NumericArray],
    tangent: NumericArray,
    size_tangent: NumericArray,
) -> JvpResult:
    """Run `operation.compute_jvp`, with NaN in each row that `solve_valid_rows` rejected."""
    x, *_ = arrays
    batch_shape = tangent.shape[: -operation.ndim]
    first_entries = x[..., :1] if operation.ndim == 1 else x[..., :1, :1]
    is_invalid = _find_nan_rows(first_entries, len(batch_shape))
    if not is_invalid.any():
        return operation.compute_jvp(operands, arrays, tangent, size_tangent)
    is_valid = ~is_invalid.ravel()
    x_tangent = np.full((len(is_valid), *tangent.shape[len(batch_shape) :]), np.nan, tangent.dtype)
    size_cotangent = np.full(len(is_valid), np.nan)
    if is_valid.any():
        x_tangent[is_valid], size_cotangent[is_valid] = operation.compute_jvp(
            _select_rows(_flatten_operands(operands, batch_shape), is_valid),
            [_flatten_batch(array, batch_shape)[is_valid] for array in arrays],
            _flatten_batch(tangent, batch_shape)[is_valid],
            _flatten_batch(size_tangent, batch_shape)[is_valid],
        )
    return JvpResult(x_tangent.reshape(tangent.shape), size_cotangent.reshape(batch_shape))


def _flatten_batch(array: NumericArray, batch_shape: Shape) -> NumericArray:
    """Broadcast the leading axes of `array` to `batch_shape`, and merge them into one."""
    core_shape = array.shape[len(batch_shape) :]
    array = np.broadcast_to(array, batch_shape + core_shape)
    return array.reshape(math.prod(batch_shape), *core_shape)


def _flatten_operands(operands: Operands, batch_shape: Shape) -> Operands:
    """Apply `_flatten_batch` to each operand that is present."""
    return Operands._make(
        None if array is None else _flatten_batch(array, batch_shape) for array in operands
    )


def _select_rows(operands: Operands, rows: NumericArray) -> Operands:
    """Index each flattened operand that is present by `rows`, a mask or an array of indices."""
    return Operands._make(None if array is None else array[rows] for array in operands)


def _find_nan_rows(array: NumericArray, batch_rank: int) -> NumericArray:
    """Return a mask over the first `batch_rank` axes that is true where a row has NaN."""
    return np.asarray(np.isnan(array).any(axis=tuple(range(batch_rank, array.ndim))))
