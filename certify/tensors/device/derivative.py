"""The forward and reverse derivatives of the outputs of `solve_problem`.

With P the projection about 0 and z = y - center, the saved outputs are P(z) and z - P(z), and x is
the centre plus one of them. A tangent or a cotangent of None stands for 0.
"""

import math
from collections.abc import Sequence

from .arrays import all_rows, cast_array, get_namespace, stop_gradient
from .jacobian import Jacobian, build_jacobian
from .problem import Array, Operands, Problem


def compute_tangents(
    problem: Problem, operands: Operands, outputs: Sequence[Array], tangents: Operands
) -> list[Array]:
    """Map the `tangents` of y, the size and the centre to those of the `outputs`."""
    x, *saved_arrays = outputs
    xp = get_namespace(x)
    jacobian, nan_factors = _prepare_jacobian(problem, operands, outputs)
    tangent = xp.zeros_like(x) if tangents.y is None else tangents.y
    center_tangent = None if tangents.center is None else cast_array(tangents.center, x.dtype)
    if center_tangent is not None:
        tangent = tangent - center_tangent
    projection_tangent = jacobian.multiply(tangent)
    if tangents.size is not None:
        size_tangent = cast_array(tangents.size, x.dtype)[(..., *[None] * problem.ndim)]
        projection_tangent = projection_tangent + jacobian.compute_slope() * size_tangent
    projection_tangent = projection_tangent * nan_factors
    if not saved_arrays:
        return [projection_tangent]
    residual_tangent = tangent - projection_tangent
    x_tangent = residual_tangent if problem.is_prox else projection_tangent
    if center_tangent is not None:
        x_tangent = x_tangent + center_tangent
    return [x_tangent, projection_tangent, residual_tangent]


def compute_cotangents(
    problem: Problem,
    operands: Operands,
    outputs: Sequence[Array],
    cotangents: Sequence[Array],
    needs_size: bool,
) -> Operands:
    """Map the `cotangents` of the `outputs` to those of y, the size and the centre.

    Returns:
        The transpose of `compute_tangents`, before any sum over broadcast axes.
    """
    x, *_ = outputs
    jacobian, nan_factors = _prepare_jacobian(problem, operands, outputs)
    x_cotangent, projection_cotangent, residual_cotangent = [*cotangents, None, None][:3]
    if problem.is_prox:
        residual_cotangent = _add_optional(residual_cotangent, x_cotangent)
    else:
        projection_cotangent = _add_optional(projection_cotangent, x_cotangent)
    if residual_cotangent is not None:
        projection_cotangent = _add_optional(projection_cotangent, -residual_cotangent)
    y_cotangent = jacobian.multiply(projection_cotangent) * nan_factors
    y_cotangent = _add_optional(y_cotangent, residual_cotangent)
    size_cotangent = None
    if needs_size:
        slopes = jacobian.compute_slope()
        if problem.kind == "simplex":  # The cotangent of a masked entry may be infinite.
            projection_cotangent = get_namespace(x).where(slopes == 0, 0.0, projection_cotangent)
        products = slopes * projection_cotangent
        size_cotangent = (products * nan_factors).sum(axis=tuple(range(-problem.ndim, 0)))
    center_cotangent = None if operands.center is None else _add_optional(x_cotangent, -y_cotangent)
    return Operands(y_cotangent, size_cotangent, center_cotangent)


def _prepare_jacobian(
    problem: Problem, operands: Operands, outputs: Sequence[Array]
) -> tuple[Jacobian, Array]:
    """Return the Jacobian of the projection, and for each row 1, or NaN if the row is invalid."""
    x, *saved_arrays = outputs
    xp = get_namespace(x)
    operands = Operands(*(None if a is None else cast_array(a, x.dtype) for a in operands))
    projection, residual = saved_arrays or (x, operands.y - x)
    operands = operands._replace(size=operands.size[..., None])
    if operands.center is not None:
        operands = operands._replace(y=projection + residual)
    if operands.weights is not None and problem.is_prox:
        operands = operands._replace(weights=1 / operands.weights)
    first_entries = stop_gradient(x[(..., *[slice(1)] * problem.ndim)])
    is_invalid = xp.isnan(first_entries)
    if problem.kind == "ball" and operands.weights is not None:
        # A weight that was given in float64 may be out of range in the dtype of x.
        smallest = float(xp.finfo(x.dtype).tiny)
        is_in_range = (operands.weights >= smallest) & (operands.weights <= 1 / smallest)
        is_invalid = is_invalid | ~all_rows(is_in_range)
    nan_factors = xp.where(is_invalid, math.nan, xp.ones_like(first_entries))
    return build_jacobian(problem, operands, projection, residual), nan_factors


def _add_optional(first: Array, second: Array) -> Array:
    """Return the sum of two arrays, where None stands for 0."""
    if first is None or second is None:
        return second if first is None else first
    return first + second
