"""`Solution`: x together with the solver's result, which is kept for differentiation."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from certify.arguments import NumericArray
from certify.projection import inputs
from certify.projection.kernels.solver_info import (
    COLUMN_COUNT,
    INSIDE,
    SolverInfo,
    allocate_solver_info,
)
from certify.projection.operators.base import Batch, Result
from certify.projection.operators.call import Call
from certify.projection.operators.operation import unflatten_result
from certify.tensors.protocol import ArrayOrTensor, Operands, Shape


@dataclass(frozen=True, eq=False)
class Solution:
    """A projection or a prox, its derivative, and the solver's diagnostics.

    All fields but `x` are Python scalars for one vector, and arrays of the batch's shape otherwise.

    >>> from certify import solve
    >>> solution = solve([2.0, -1.5], 1)
    >>> solution.x, solution.inside, solution.multiplier
    (array([ 0.75, -0.25]), False, 1.25)

    Attributes:
        x: The minimiser.
        inside: Whether y lies in the set, to within rounding; then x equals y bit for bit.
        multiplier: For a ball, the λ of |y_i| = |x_i| + λ·w_i^p·|x_i|^(p-1), about its centre.
            It is 0 inside the ball, and None at p = 0, at p = inf and for other sets.
        log_multiplier: log λ, which stays in range where λ overflows or underflows.
        gap: A bound on how far ‖x‖² - 2⟨x, y⟩ lies above its minimum, relative to that minimum.
            It is 0 unless 0 < p < 1.
    """

    x: ArrayOrTensor
    inside: ArrayOrTensor
    multiplier: ArrayOrTensor
    log_multiplier: ArrayOrTensor
    gap: ArrayOrTensor
    _call: Call = field(repr=False)
    _batch: Batch = field(repr=False)
    _result: Result = field(repr=False)

    def jvp(
        self, v: ArrayOrTensor = 0.0, *, level: ArrayOrTensor = 0.0, center: ArrayOrTensor = None
    ) -> ArrayOrTensor:
        """Return the Jacobian-vector product. The Jacobian is symmetric, so this is also vᵀJ.

        >>> from certify import solve
        >>> solve([2.0, -1.5], 1).jvp(level=1)
        array([ 0.5, -0.5])

        Args:
            v: The tangent of y: an array that broadcasts to y.
            level: The tangent of the radius, total, offset or step, for all vectors or for each.
            center: The tangent of a ball's centre.

        Returns:
            The tangent of x, with the array type, shape and dtype of x.

        Raises:
            InputError: A tangent has the wrong shape, or is complex where its argument is real.
        """
        call = self._call
        layout = call.layout
        tangent = call.convert_to_numpy(call.arrange_like_y(v, "v"))
        size_tangent = inputs.as_real_array(call.convert_to_numpy(level), "level")
        size_tangent = layout.arrange_per_row(size_tangent, "level")
        if center is not None:  # x = center + P(y - center).
            center = call.convert_to_numpy(call.arrange_like_y(center, "center"))
            tangent = tangent - center
        tangent = np.broadcast_to(tangent, layout.batch_shape + layout.core_shape)
        jvp = call.operation.differentiate_result(self._batch, self._result, tangent, size_tangent)
        x_tangent = jvp.tangent if center is None else jvp.tangent + center
        x_tangent = layout.restore_output(np, x_tangent)
        if call.backend:
            return call.backend.cast_like(x_tangent, call.y)
        return x_tangent.astype(call.y.dtype, copy=False)

    @cached_property
    def divergence(self) -> ArrayOrTensor:
        """The trace of the Jacobian, for each vector. A complex entry counts as two real ones.

        For a convex set and y = θ + σξ in d dimensions, ‖x - y‖² + σ²·(2·divergence - d) is
        Stein's unbiased estimate of the risk E‖x - θ‖².
        """
        with np.errstate(all="ignore"):
            traces = self._call.operation.operator.compute_divergence(self._batch, self._result)
        traces = traces.reshape(self._call.layout.batch_shape)
        return traces if traces.ndim else float(traces)


def compute_solution(call: Call) -> Solution:
    """Solve `call` once, outside any compiled graph, and keep what its derivative needs."""
    if call.backend:
        return call.backend.disable_tracing(_compute_solution)(call)
    return _compute_solution(call)


def _compute_solution(call: Call) -> Solution:
    """Solve `call` on NumPy copies of its operands, and convert x to the array type of y."""
    backend = call.backend
    batch_shape = call.layout.batch_shape
    values = map(call.convert_to_numpy, call.operands) if backend else call.operands
    # The derivative is computed later, when the caller may have modified these arrays.
    copies = [value.copy() if isinstance(value, np.ndarray) else value for value in values]
    solver_info = allocate_solver_info(math.prod(batch_shape))
    try:
        batch, result = call.operation.solve(Operands._make(copies), solver_info)
    except inputs.NonFiniteError as error:
        raise call.locate_error(error) from None

    # The derivative reads `result.x`, so the caller's x must not share its memory.
    if backend:
        x, *saved_arrays = unflatten_result(result, batch_shape)
        tensor = backend.wrap_results(call.operation, call.operands, [x.copy(), *saved_arrays])
        x = call.restore_tensor(backend, tensor)
    else:
        x = call.restore_array(result.x.copy())

    has_multiplier = call.operation.operator.has_multiplier
    if not has_multiplier:
        solver_info[:, INSIDE] = (result.x == batch.y).all(tuple(range(1, batch.y.ndim)))
    columns = _unflatten_solver_info(solver_info, batch_shape)
    multiplier = columns.multiplier if has_multiplier else None
    log_multiplier = columns.log_multiplier if has_multiplier else None
    inside = columns.inside != 0
    return Solution(x, inside, multiplier, log_multiplier, columns.gap, call, batch, result)


def _unflatten_solver_info(solver_info: NumericArray, batch_shape: Shape) -> SolverInfo:
    """Return the columns of `solver_info` with `batch_shape`, or as floats for a single vector."""
    if not batch_shape:
        return SolverInfo._make(solver_info.ravel().tolist())
    return SolverInfo._make(np.ascontiguousarray(solver_info.T).reshape(COLUMN_COUNT, *batch_shape))
