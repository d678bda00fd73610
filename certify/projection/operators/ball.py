"""The projection onto ‖weights·(x - center)‖_p ≤ radius, and the prox of that norm."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from certify.arguments import NumericArray
from certify.errors import InputError
from certify.projection import inputs, kernels
from certify.projection.operators.arrays import (
    as_readonly,
    cast_checked,
    promote_to_double,
    view_as_real,
)
from certify.projection.operators.base import Batch, Symmetry
from certify.projection.operators.feasible import round_into_ball
from certify.projection.operators.groups import (
    GroupResult,
    compute_group_divergence,
    compute_group_jvp,
    solve_groups,
)
from certify.projection.operators.lp import EUCLIDEAN_P, LiftedOperator, LpResult
from certify.projection.operators.schema import MAX_FLOAT, Parameter, Schema
from certify.tensors.device.problem import MAX_WEIGHT, MIN_WEIGHT
from certify.tensors.protocol import DeviceForm, JvpResult

CENTER = Parameter(
    "center",
    -MAX_FLOAT,
    MAX_FLOAT,
    example=0,
    is_optional=True,
    is_per_entry=True,
    scales_with_y=True,
)
WEIGHTS = Parameter(
    "weights", MIN_WEIGHT, MAX_WEIGHT, example=1, is_optional=True, is_per_entry=True
)

type BallResult = LpResult | GroupResult


class BallOperator(LiftedOperator[BallResult]):
    """`inner`, extended to a centre, to complex entries and to exactly feasible rounding.

    A complex vector is treated as a real matrix of two columns, whose rows are groups. At p = 2
    without weights it is treated as a real vector of twice the length, which needs no moduli.
    """

    @property
    def schema(self) -> Schema:
        return *self.inner.schema, CENTER, WEIGHTS

    @property
    def scale_parameter_names(self) -> tuple[str, ...]:
        return *self.inner.scale_parameter_names, CENTER.name

    @property
    def is_piecewise_linear(self) -> bool:
        return self.inner.is_piecewise_linear

    @property
    def symmetries(self) -> Symmetry:
        return self.inner.symmetries

    @property
    def supports_feasible(self) -> bool:
        return self.inner.is_projection

    @property
    def has_multiplier(self) -> bool:
        return self.inner.is_projection and 0 < self.inner.p < math.inf

    @property
    def device_form(self) -> DeviceForm:
        return DeviceForm(self.inner.build_device_problem("ball"))

    def solve(self, batch: Batch) -> BallResult:
        """Subtract the centre, apply `inner`, add the centre, and round into the ball if asked.

        The only iteration is that of `inner`; see "Method" in docs/sets.md.

        Returns:
            x, and the result about 0 in double precision unless that is x itself.
        """
        inner = self.inner
        y = batch.y
        center = batch.center
        is_complex = y.dtype.kind == "c"
        if batch.weights is not None:
            require_convex_for_weights(inner.p)
        if center is None and not (is_complex or batch.feasible_dtype) and inner.is_projection:
            return inner.solve(batch)
        if self._is_complex_euclidean(batch):
            real_result = self.solve(_view_as_real_vectors(batch))
            return real_result._replace(x=real_result.x.view(y.dtype))

        centered_batch, units = self._subtract_center(batch)
        result: BallResult
        if is_complex:
            result = solve_groups(inner, _view_as_groups(centered_batch))
            x = result.x.view(np.complex128)[..., 0]
        else:
            result = inner.solve(centered_batch)
            x = result.x
            if center is not None:
                compute_errors = partial(_compute_subtraction_errors, y, center, units)
                inner.resolve_near_ties(centered_batch, x, compute_errors, center)
        if center is not None:
            centered_x = x
            x = np.empty(x.shape, x.dtype if batch.feasible_dtype else y.dtype)
            kernels.entrywise.recenter(
                as_readonly(y), center, centered_batch.y, centered_x, units, x
            )
        if batch.feasible_dtype:
            x = round_into_ball(x, batch, inner.p)
        x = cast_checked(x, y.dtype)
        if isinstance(result, GroupResult):
            return result._replace(x=x)
        return LpResult(x, result.x if result.projection is None else result.projection)

    def compute_jvp(
        self, batch: Batch, result: BallResult, tangent: NumericArray, size_tangents: NumericArray
    ) -> JvpResult:
        if isinstance(result, GroupResult):
            group_batch = _view_as_groups(self._subtract_center_if_used(batch, result))
            pairs = view_as_real(promote_to_double(tangent)[..., None])
            jvp = compute_group_jvp(self.inner, group_batch, result, pairs, size_tangents)
            return JvpResult(jvp.tangent.view(np.complex128)[..., 0], jvp.size_cotangent)
        if self._is_complex_euclidean(batch):
            real_batch = _view_as_real_vectors(batch)
            real_result = result._replace(x=view_as_real(result.x))
            jvp = self.compute_jvp(real_batch, real_result, view_as_real(tangent), size_tangents)
            complex_dtype = np.promote_types(jvp.tangent.dtype, np.complex64)
            return JvpResult(jvp.tangent.view(complex_dtype), jvp.size_cotangent)
        if result.projection is not None:
            tangent = promote_to_double(tangent)
        jacobian = self.inner.build_jacobian(self._subtract_center_if_used(batch, result), result)
        return jacobian.compute_jvp(tangent, size_tangents)

    def compute_divergence(self, batch: Batch, result: BallResult) -> NumericArray:
        if isinstance(result, GroupResult):
            group_batch = _view_as_groups(self._subtract_center_if_used(batch, result))
            return compute_group_divergence(self.inner, group_batch, result)
        if self._is_complex_euclidean(batch):
            batch = _view_as_real_vectors(batch)
            result = result._replace(x=view_as_real(result.x))
        return self.inner.compute_divergence(self._subtract_center_if_used(batch, result), result)

    def rebuild_result(self, batch: Batch, arrays: Sequence[NumericArray]) -> BallResult:
        """Return `arrays` as a `GroupResult` if `solve` took moduli, else as an `LpResult`."""
        has_groups = batch.y.dtype.kind == "c" and not self._is_complex_euclidean(batch)
        return GroupResult(*arrays) if has_groups else LpResult(*arrays)

    def _is_complex_euclidean(self, batch: Batch) -> bool:
        """Return whether `batch` is complex and unweighted at p = 2, and so needs no groups."""
        return self.inner.p == EUCLIDEAN_P and batch.y.dtype.kind == "c" and batch.weights is None

    def _subtract_center(self, batch: Batch) -> tuple[Batch, NumericArray]:
        """Form the problems for y - center in double precision.

        Returns:
            Those problems, and the unit by which each was divided: 2 where y - center overflows,
            and otherwise 1.
        """
        y = batch.y
        units = np.ones(len(y))
        if batch.center is None:
            return batch._replace(y=promote_to_double(y)), units
        offsets = np.empty(y.shape, np.promote_types(y.dtype, np.float64))
        overflows = kernels.entrywise.subtract_center(as_readonly(y), batch.center, offsets, units)
        sizes = batch.sizes / units if overflows and self.inner.p else batch.sizes
        return batch._replace(y=offsets, sizes=sizes), units

    def _subtract_center_if_used(self, batch: Batch, result: BallResult) -> Batch:
        """Return the batch about 0 from which `solve(batch)` computed `result`."""
        if isinstance(result, LpResult) and result.projection is None:
            return batch
        centered_batch, _ = self._subtract_center(batch)
        return centered_batch


def require_convex_for_weights(p: float) -> None:
    """Raise InputError unless a ball with exponent `p` may have weights."""
    if p < 1:
        raise InputError(f"p must be at least 1 for a ball with weights, got {p:g}")


def validate_center(center: NumericArray) -> None:
    """Raise InputError for the first entry of a real or complex `center` that is not finite."""
    is_finite = np.isfinite(center)
    if not is_finite.all():
        inputs.require_entries(is_finite, np.squeeze(center), CENTER.name, CENTER.describe_range())


def validate_weights(weights: NumericArray) -> None:
    """Raise InputError for the first entry of `weights` that is out of range."""
    WEIGHTS.validate_range(weights.squeeze())


def _view_as_real_vectors(batch: Batch) -> Batch:
    """View each complex vector of `batch` as a real vector of twice the length."""
    center = None if batch.center is None else as_readonly(view_as_real(batch.center + 0j))
    return batch._replace(y=view_as_real(batch.y), center=center)


def _view_as_groups(batch: Batch) -> Batch:
    """View each complex vector of `batch` as a real matrix of two columns."""
    return batch._replace(y=view_as_real(batch.y[..., None]))


def _compute_subtraction_errors(
    y: NumericArray,
    center: NumericArray,
    units: NumericArray,
    rows: NumericArray,
    columns: NumericArray,
) -> NumericArray:
    """Return the exact rounding errors of `(y - center)[rows, columns]`, by Knuth's two-sum."""
    y_entries = y[rows, columns] / units[rows]
    center_entries = np.broadcast_to(center, y.shape)[rows, columns] / units[rows]
    offsets = y_entries - center_entries
    center_part = offsets - y_entries
    return np.asarray((y_entries - (offsets - center_part)) - (center_entries + center_part))
