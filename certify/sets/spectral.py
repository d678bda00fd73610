"""Sets defined by singular values or eigenvalues: Schatten balls and the semidefinite cone.

The projection maps the values s to values t and keeps the vectors. In their basis, the derivative
scales entry (i, j) of the symmetric part of a tangent by (t_i - t_j) / (s_i - s_j), and that of the
skew part by (t_i + t_j) / (s_i + s_j) (Daleckii and Krein; Lewis and Sendov).
"""

from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from certify.arguments import NumericArray
from certify.errors import InputError
from certify.projection import inputs
from certify.projection.operators.arrays import cast_checked, divide_with_limits, promote_to_double
from certify.projection.operators.base import MATRIX_NDIM, Batch, Operator, Symmetry
from certify.projection.operators.groups import (
    compute_row_norms,
    compute_safe_unit,
    divide_by_units,
)
from certify.projection.operators.jacobian import Jacobian
from certify.projection.operators.lp import DEFAULT_RADIUS, LiftedOperator, LpResult
from certify.sets.ball import NormBall
from certify.sets.base import Set
from certify.tensors.protocol import JvpResult

_LAPACK_RELATIVE_ERROR = 2.0**-50  # 4ε of the norm of the values.
# Matrices are rescaled only if a real or imaginary part in the batch reaches the first bound. Then
# those are rescaled in which half the modulus of an entry exceeds the second.
_MAX_UNSCALED_PART = 1e290
_MAX_UNSCALED_HALF_MODULUS = 1e289


class SpectralResult(NamedTuple):
    """The result of a `SpectralOperator`, where y = units·left·diag(y_values)·right.

    Attributes:
        x: The minimisers.
        units: For each matrix, the power of two by which the values below were divided.
        left: The left singular vectors, as columns.
        right: The right singular vectors, as rows.
        y_values: The singular values of y.
        x_values: The singular values of x.
        projection: The `LpResult.projection` of the inner operator.
    """

    x: NumericArray
    units: NumericArray
    left: NumericArray
    right: NumericArray
    y_values: NumericArray
    x_values: NumericArray
    projection: NumericArray | None = None


class _SpectralDerivative(NamedTuple):
    """The factors of the derivative, in the basis of the singular vectors.

    Attributes:
        value_jacobian: The derivative of t by s.
        value_trace: Its trace.
        symmetric: (t_i - t_j) / (s_i - s_j).
        skew: (t_i + t_j) / (s_i + s_j).
    """

    value_jacobian: Jacobian
    value_trace: NumericArray
    symmetric: NumericArray
    skew: NumericArray


class SpectralOperator(LiftedOperator[SpectralResult]):
    """The operator on real or complex matrices that applies `inner` to the singular values."""

    result_type = SpectralResult
    ndim = MATRIX_NDIM
    symmetries = (
        Symmetry.PERMUTATION | Symmetry.SIGN_FLIP | Symmetry.ROTATION | Symmetry.CONJUGATION
    )

    def solve(self, batch: Batch) -> SpectralResult:
        """Decompose each matrix with LAPACK in double precision, and map its singular values.

        The only other iteration is that of `inner`; see "Method" in docs/sets.md.

        Returns:
            x and the decomposition.
        """
        units = _choose_units(batch.y)
        scaled_batch = divide_by_units(batch, self.inner.p, units)
        scaled_y = promote_to_double(scaled_batch.y)
        left, y_values, right = np.linalg.svd(scaled_y, full_matrices=False)
        x_values, projection = self.inner.solve(scaled_batch._replace(y=y_values))
        x = (left * x_values[:, None]) @ right
        if self.is_convex:
            is_unchanged = (x_values == y_values).all(axis=1)
        else:  # The last values of a low-rank matrix are rounding errors, which may be dropped.
            is_unchanged = _is_rounding_error(y_values - x_values, y_values)
        x = _finalize_x(x, units, is_unchanged, batch.y)
        return SpectralResult(x, units, left, right, y_values, x_values, projection)

    def compute_jvp(
        self,
        batch: Batch,
        result: SpectralResult,
        tangent: NumericArray,
        size_tangents: NumericArray,
    ) -> JvpResult:
        left = result.left
        right = result.right
        _, row_count, column_count = tangent.shape
        if is_wide := row_count < column_count:
            left, right = _get_adjoint(right), _get_adjoint(left)
            tangent = _get_adjoint(tangent)
        value_jacobian, _, symmetric, skew = self._compute_derivative(batch, result)
        right_rotated = tangent @ _get_adjoint(right)
        rotated = _get_adjoint(left) @ right_rotated
        value_jvp = value_jacobian.compute_jvp(_view_diagonals(rotated).real, size_tangents)
        # Outside the span of the left vectors, the tangent is scaled by t_j / s_j.
        ratios = _view_diagonals(skew)[:, None]
        core = ((symmetric + skew) / 2 - ratios) * rotated
        core = core + (symmetric - skew) / 2 * _get_adjoint(rotated)
        diagonals = _view_diagonals(core)
        diagonals += value_jvp.tangent - np.einsum("nii,nii->ni", symmetric, rotated.real)
        x_tangent = (left @ core + right_rotated * ratios) @ right
        if is_wide:
            x_tangent = _get_adjoint(x_tangent)
        return JvpResult(x_tangent, value_jvp.size_cotangent)

    def compute_divergence(self, batch: Batch, result: SpectralResult) -> NumericArray:
        _, value_trace, symmetric, skew = self._compute_derivative(batch, result)
        _, row_count, column_count = batch.y.shape
        ratio_sums = np.einsum("nii->n", skew)
        pair_sums = np.triu(symmetric + skew, 1).sum(axis=(1, 2))
        vector_trace = pair_sums + abs(row_count - column_count) * ratio_sums
        if batch.y.dtype.kind == "c":
            vector_trace = 2 * vector_trace + ratio_sums
        return np.asarray(value_trace + vector_trace)

    def _compute_derivative(self, batch: Batch, result: SpectralResult) -> _SpectralDerivative:
        """Compute the divided differences at `result`, with their limits where values coincide."""
        value_batch = divide_by_units(batch, self.inner.p, result.units)._replace(y=result.y_values)
        value_result = LpResult(result.x_values, result.projection)
        value_jacobian = self.inner.build_jacobian(value_batch, value_result)
        decomposition = value_jacobian.compute_decomposition()
        s = result.y_values[:, None]
        t = result.x_values[:, None]
        slopes = decomposition.diagonal[:, None]
        lower_bounds = np.minimum(slopes, slopes.mT)
        upper_bounds = np.maximum(slopes, slopes.mT)
        quotients = np.where(s == s.mT, lower_bounds, (t - t.mT) / (s - s.mT))
        # Along one branch the slope is monotone, so it brackets a quotient that cancels.
        is_same_branch = (lower_bounds > 0) | self.is_convex
        clipped_quotients = np.clip(quotients, lower_bounds, upper_bounds)
        symmetric = np.where(is_same_branch, clipped_quotients, quotients)
        skew = divide_with_limits(t + t.mT, s + s.mT, lower_bounds)
        return _SpectralDerivative(value_jacobian, decomposition.trace, symmetric, skew)


class SemidefiniteResult(NamedTuple):
    """x, and the eigenvectors and eigenvalues of y + yᴴ, the latter divided by a power of two."""

    x: NumericArray
    vectors: NumericArray
    values: NumericArray


class SemidefiniteProjection(Operator[SemidefiniteResult]):
    """The projection of a square matrix onto the positive semidefinite cone."""

    result_type = SemidefiniteResult
    ndim = MATRIX_NDIM
    supports_complex = True
    symmetries = Symmetry.CONJUGATION

    def solve(self, batch: Batch) -> SemidefiniteResult:
        """Decompose each symmetric part with LAPACK, and clip its eigenvalues at 0.

        Returns:
            x and the decomposition.

        Raises:
            InputError: The matrices are not square.
        """
        y = batch.y
        _, row_count, column_count = y.shape
        if row_count != column_count:
            raise InputError(f"y must be square, not {row_count} by {column_count}")
        units = _choose_units(y)
        scaled_y = promote_to_double(divide_by_units(batch, 1, units).y)
        # The skew part is orthogonal to the set, so it has no effect. These are twice the values.
        values, vectors = np.linalg.eigh(scaled_y + _get_adjoint(scaled_y))
        first_positive = int((values <= 0).sum(axis=1).min(initial=row_count))
        positive_vectors = vectors[:, :, first_positive:]
        half_values = np.maximum(values[:, None, first_positive:], 0) / 4
        half_x = (positive_vectors * half_values) @ _get_adjoint(positive_vectors)
        is_semidefinite = _is_rounding_error(np.minimum(values, 0), values)
        values[is_semidefinite] = np.maximum(values[is_semidefinite], 0)
        candidates = y[is_semidefinite]
        is_unchanged = is_semidefinite.copy()
        is_unchanged[is_semidefinite] = (candidates == _get_adjoint(candidates)).all(axis=(1, 2))
        x = _finalize_x(half_x + _get_adjoint(half_x), units, is_unchanged, y)
        return SemidefiniteResult(x, vectors, values)

    def compute_jvp(
        self,
        batch: Batch,
        result: SemidefiniteResult,
        tangent: NumericArray,
        size_tangents: NumericArray,
    ) -> JvpResult:
        vectors = result.vectors
        factors = _compute_clipping_quotients(result.values) / 2
        rotated = _get_adjoint(vectors) @ tangent @ vectors
        half_tangent = vectors @ (factors * rotated) @ _get_adjoint(vectors)
        return JvpResult(half_tangent + _get_adjoint(half_tangent), np.zeros(len(tangent)))

    def compute_divergence(self, batch: Batch, result: SemidefiniteResult) -> NumericArray:
        quotients = _compute_clipping_quotients(result.values)
        if batch.y.dtype.kind != "c":
            quotients = np.triu(quotients)
        return np.asarray(quotients.sum(axis=(1, 2)))


@dataclass(frozen=True, eq=False, repr=False)
class SchattenBall(NormBall):
    """The matrices in which the l_p norm of the singular values is at most the radius.

    >>> SchattenBall(1).project([[2, 1], [1, 2]]).round(12)
    array([[0.5, 0.5],
           [0.5, 0.5]])

    Args:
        p: Any value in [0, inf]. 1 gives the nuclear norm, and inf the spectral norm.
        radius: A non-negative number. At p = 0, the greatest rank allowed.
        d: The number of columns, or None for any number.

    Raises:
        InputError: A parameter is out of range.
    """

    kind = "schatten"
    operator_type = SpectralOperator

    p: float
    _: KW_ONLY
    radius: float = DEFAULT_RADIUS
    d: int | None = None


@dataclass(frozen=True, eq=False, repr=False)
class PositiveSemidefinite(Set):
    """The symmetric, or Hermitian, matrices with no negative eigenvalue. y need only be square.

    >>> PositiveSemidefinite().project([[0, 1], [1, 0]]).round(12)
    array([[0.5, 0.5],
           [0.5, 0.5]])

    Args:
        d: The number of columns, or None for any number.

    Raises:
        InputError: `d` is not a positive integer.
    """

    kind = "psd"

    d: int | None = None

    def _build_operator(self) -> SemidefiniteProjection:
        return SemidefiniteProjection()


def _compute_clipping_quotients(values: NumericArray) -> NumericArray:
    """Return the divided differences of max(s, 0) between `values`, without cancellation."""
    magnitudes = np.abs(values)[:, None]
    clipped = np.maximum(values, 0)[:, None]
    denominators = magnitudes + magnitudes.mT
    return divide_with_limits(clipped + clipped.mT, denominators, np.ones_like(denominators))


def _is_rounding_error(differences: NumericArray, values: NumericArray) -> NumericArray:
    """Return for each row whether `differences` are within LAPACK's rounding error of `values`."""
    return compute_row_norms(differences) <= _LAPACK_RELATIVE_ERROR * compute_row_norms(values)


def _get_adjoint(matrices: NumericArray) -> NumericArray:
    """Return the conjugate transpose of each matrix."""
    return matrices.mT.conj() if matrices.dtype.kind == "c" else matrices.mT


def _view_diagonals(matrices: NumericArray) -> NumericArray:
    """Return a writable view of each matrix's diagonal."""
    return np.asarray(np.einsum("nii->ni", matrices))


def _choose_units(y: NumericArray) -> NumericArray:
    """Return for each matrix of `y` a power of two that divides twice its norm into range."""
    if inputs.require_finite(y) < _MAX_UNSCALED_PART:
        return np.ones(len(y))
    is_huge = np.abs(y / 2).max(axis=(1, 2)) > _MAX_UNSCALED_HALF_MODULUS
    return np.where(is_huge, 2 * compute_safe_unit(2 * y[0].size), 1.0)


def _finalize_x(
    x: NumericArray, units: NumericArray, is_unchanged: NumericArray, y: NumericArray
) -> NumericArray:
    """Return `x` times `units` in the dtype of `y`, with `y` itself in the `is_unchanged` rows."""
    if is_scaled := units.max(initial=1) > 1:
        with np.errstate(over="ignore"):
            x *= units[:, None, None]
    x[is_unchanged] = y[is_unchanged]
    return cast_checked(x, y.dtype) if is_scaled or x.dtype != y.dtype else x
