"""Operators that keep the direction of each row of a matrix, and apply an l_p map to the norms."""

import math
from typing import NamedTuple

import numpy as np

from certify.arguments import NumericArray
from certify.projection import inputs, kernels
from certify.projection.operators.arrays import (
    as_readonly,
    divide_with_limits,
    promote_to_double,
    view_as_real,
)
from certify.projection.operators.base import MATRIX_NDIM, Batch, Symmetry
from certify.projection.operators.jacobian import Jacobian
from certify.projection.operators.lp import LiftedOperator, LpOperator, LpResult
from certify.tensors.protocol import DeviceForm, JvpResult


class GroupResult(NamedTuple):
    """The result of a `GroupOperator`. A group is one row of a matrix.

    Attributes:
        x: The minimisers.
        units: For each matrix, the power of two by which the fields below were divided.
        y_norms: The norms of the groups of y.
        x_norms: The norms of the groups of x.
        projection: The `LpResult.projection` of the inner operator.
    """

    x: NumericArray
    units: NumericArray
    y_norms: NumericArray
    x_norms: NumericArray
    projection: NumericArray | None = None


class GroupOperator(LiftedOperator[GroupResult]):
    """The operator on real or complex matrices that applies `inner` to the rows' l_2 norms."""

    result_type = GroupResult
    ndim = MATRIX_NDIM
    symmetries = Symmetry.PERMUTATION | Symmetry.SIGN_FLIP | Symmetry.ROTATION

    @property
    def device_form(self) -> DeviceForm:
        return DeviceForm(self.inner.build_device_problem("group"))

    def solve(self, batch: Batch) -> GroupResult:
        result = solve_groups(self.inner, _view_batch_as_real(batch))
        return result._replace(x=result.x.view(batch.y.dtype)) if _is_complex(batch) else result

    def compute_jvp(
        self, batch: Batch, result: GroupResult, tangent: NumericArray, size_tangents: NumericArray
    ) -> JvpResult:
        jvp = compute_group_jvp(
            self.inner, _view_batch_as_real(batch), result, view_as_real(tangent), size_tangents
        )
        return JvpResult(jvp.tangent.view(tangent.dtype), jvp.size_cotangent)

    def compute_divergence(self, batch: Batch, result: GroupResult) -> NumericArray:
        return compute_group_divergence(self.inner, _view_batch_as_real(batch), result)


def solve_groups(inner: LpOperator, batch: Batch) -> GroupResult:
    """Rescale the groups of each real matrix of `batch` to the norms that `inner` maps theirs to.

    The only iteration is that of `inner`; see "Method" in docs/sets.md.

    Returns:
        x, and the norms before and after. A matrix whose norms overflow is solved in larger units.
    """
    y_norms = compute_row_norms(batch.y)
    units = np.ones(len(batch.y))
    if overflows := y_norms.max(initial=0) == math.inf:
        units[np.isinf(y_norms).any(axis=1)] = compute_safe_unit(batch.y.shape[-1])
        batch = divide_by_units(batch, inner.p, units)
        y_norms = compute_row_norms(batch.y)

    def compute_norm_errors(rows: NumericArray, columns: NumericArray) -> NumericArray:
        """Return the rounding errors of `y_norms[rows, columns]`."""
        groups = promote_to_double(batch.y[rows, columns])
        return np.asarray(kernels.row_norms.compute_norm_errors(groups, y_norms[rows, columns]))

    norm_batch = batch._replace(y=y_norms)
    norm_result = inner.solve(norm_batch)
    inner.resolve_near_ties(norm_batch, norm_result.x, compute_norm_errors)
    x = rescale_rows(batch.y, y_norms, norm_result.x)
    if overflows:
        x *= units[:, None, None]
    return GroupResult(x, units, y_norms, norm_result.x, norm_result.projection)


def compute_group_jvp(
    inner: LpOperator,
    batch: Batch,
    result: GroupResult,
    tangent: NumericArray,
    size_tangents: NumericArray,
) -> JvpResult:
    """Differentiate `solve_groups(inner, batch)` at its `result`.

    The radial component of `tangent` changes a group's norm, and passes through the Jacobian of
    `inner`. The orthogonal component rotates the group, and is scaled with it.

    Returns:
        The tangent of x and the cotangent of the sizes, as `Operator.compute_jvp` defines them.
    """
    y_norms = result.y_norms
    x_norms = result.x_norms
    batch = divide_by_units(batch, inner.p, result.units)
    groups = _flatten_rows(batch.y)
    group_tangents = _flatten_rows(tangent)
    flat_norms = as_readonly(y_norms.ravel())
    # A group that is mapped to 0 stays 0, unless the size is 0 and so all of them are.
    is_active = (x_norms > 0) | (batch.sizes == 0)[:, None]
    radial_tangents = kernels.row_norms.compute_radial_components(
        groups, flat_norms, group_tangents, is_active.ravel()
    )
    jacobian = _build_norm_jacobian(inner, batch, result)
    norm_jvp = jacobian.compute_jvp(radial_tangents.reshape(y_norms.shape), size_tangents)
    if y_norms.all():
        factors = x_norms / y_norms
    else:
        factors = divide_with_limits(x_norms, y_norms, jacobian.compute_decomposition().diagonal)
    x_tangent = np.empty(groups.shape, groups.dtype)
    kernels.row_norms.differentiate_rescaled_rows(
        groups,
        flat_norms,
        group_tangents,
        factors.ravel(),
        radial_tangents,
        norm_jvp.tangent.ravel(),
        x_tangent,
    )
    return JvpResult(x_tangent.reshape(tangent.shape), norm_jvp.size_cotangent)


def compute_group_divergence(inner: LpOperator, batch: Batch, result: GroupResult) -> NumericArray:
    """Return the trace of the Jacobian of `solve_groups(inner, batch)` for each matrix."""
    batch = divide_by_units(batch, inner.p, result.units)
    radial = _build_norm_jacobian(inner, batch, result).compute_decomposition()
    factors = divide_with_limits(result.x_norms, result.y_norms, radial.diagonal)
    orthogonal_trace = max(batch.y.shape[-1] - 1, 0) * factors.sum(axis=1)
    return np.asarray(radial.trace + orthogonal_trace)


def compute_row_norms(rows: NumericArray) -> NumericArray:
    """Return the l_2 norms along the last axis. They are inf only where float64 overflows."""
    norms = np.empty(rows.shape[:-1])
    if not kernels.row_norms.compute_row_norms(_flatten_rows(rows), norms.reshape(-1)):
        raise inputs.NonFiniteError
    return norms


def rescale_rows(rows: NumericArray, norms: NumericArray, new_norms: NumericArray) -> NumericArray:
    """Return `rows`, whose l_2 norms are `norms`, scaled to have `new_norms`."""
    x = np.empty(rows.shape, rows.dtype)
    flat_rows = _flatten_rows(rows)
    kernels.row_norms.rescale_rows(
        flat_rows,
        as_readonly(norms.ravel()),
        as_readonly(new_norms.ravel()),
        x.reshape(flat_rows.shape),
    )
    return x


def compute_safe_unit(entry_count: int) -> float:
    """Return a power of two that divides the l_2 norm of `entry_count` floats into range."""
    return 2.0 ** (entry_count.bit_length() // 2 + 2)


def divide_by_units(batch: Batch, p: float, units: NumericArray) -> Batch:
    """Divide each matrix of `batch` by its unit, and its size too unless p = 0 (a count)."""
    if (units == 1).all():
        return batch
    sizes = batch.sizes / units if p else batch.sizes
    return batch._replace(y=batch.y / units[:, None, None], sizes=sizes)


def _build_norm_jacobian(inner: LpOperator, batch: Batch, result: GroupResult) -> Jacobian:
    """Return the derivative of `result.x_norms` by `result.y_norms`."""
    norm_result = LpResult(result.x_norms, result.projection)
    return inner.build_jacobian(batch._replace(y=result.y_norms), norm_result)


def _is_complex(batch: Batch) -> bool:
    return batch.y.dtype.kind == "c"


def _view_batch_as_real(batch: Batch) -> Batch:
    """View a complex `batch.y` as real, with twice as many columns."""
    return batch._replace(y=view_as_real(batch.y)) if _is_complex(batch) else batch


def _flatten_rows(rows: NumericArray) -> NumericArray:
    """Merge all axes but the last, and return a read-only matrix for a kernel."""
    return as_readonly(rows.reshape(math.prod(rows.shape[:-1]), rows.shape[-1]))
