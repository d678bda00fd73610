"""The l_p projection and prox of real vectors about 0.

Those vectors may be the entries of y, the norms of its rows, or its singular values.
`LiftedOperator` is the base of the operators that reduce y to one of these.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from certify.arguments import NumericArray
from certify.errors import InputError
from certify.projection import inputs, kernels
from certify.projection.kernels.dispatch import project_rows
from certify.projection.kernels.solver_info import MULTIPLIER, allocate_solver_info
from certify.projection.operators.arrays import (
    FLOAT32_SAFE_MAX,
    as_readonly,
    cast_checked,
    promote_to_double,
)
from certify.projection.operators.base import Batch, Operator, Result, Symmetry
from certify.projection.operators.jacobian import (
    JacobianOperator,
    ProjectionJacobian,
    ProxJacobian,
    Surface,
)
from certify.projection.operators.schema import Parameter, Schema
from certify.tensors.device.problem import Problem

EUCLIDEAN_P = 2
DEFAULT_RADIUS = 1.0

EXPONENT = Parameter("p", 0, math.inf, example=2)
RADIUS = Parameter("radius", 0, math.inf, example=1, default=DEFAULT_RADIUS, scales_with_y=True)
STEP = Parameter("step", 0, math.inf, example=1, default=1.0, scales_with_y=True)

# A magnitude's rounding error, at most 3ε of it, is 1e-14 of a result that is this much smaller.
_NEAR_TIE_RATIO = 12
_POLYHEDRAL_SURFACES = {0: Surface.SUPPORT, 1: Surface.FACE, math.inf: Surface.BOX}

# Maps arrays of row and column indices to the exact entries of y minus the rounded ones.
type RoundingErrorFunction = Callable[[NumericArray, NumericArray], NumericArray]


class LpResult(NamedTuple):
    """The result of an `LpOperator`.

    Attributes:
        x: The minimisers.
        projection: The projection onto a ball about 0 from which x was derived; None if it is x.
    """

    x: NumericArray
    projection: NumericArray | None = None


@dataclass(frozen=True)
class LpOperator(JacobianOperator[LpResult]):
    """A projection or prox for the weighted l_p norm of real vectors. It ignores `Batch.center`."""

    result_type = LpResult

    p: float

    @property
    def is_convex(self) -> bool:
        return self.p >= 1

    @property
    def is_piecewise_linear(self) -> bool:
        return self.p in (0, 1, math.inf)

    @property
    def symmetries(self) -> Symmetry:
        return get_lp_symmetries(self.p)

    def build_device_problem(self, kind: str) -> Problem:
        """Describe this operator, applied to a set of the given `kind`, to the device solver."""
        p = self.p if self.is_projection else compute_conjugate_exponent(self.p)
        return Problem(kind, p, is_prox=not self.is_projection)

    def resolve_near_ties(
        self,
        batch: Batch,
        x: NumericArray,
        compute_rounding_errors: RoundingErrorFunction,
        center: NumericArray | None = None,
    ) -> None:
        """Correct `x` in place for the rounding of `batch.y`. Only the l_1 projection needs it."""


class LpProjection(LpOperator):
    """The projection onto ‖weights·x‖_p ≤ radius. At p = 0 the radius counts non-zeros."""

    schema = (EXPONENT, RADIUS)
    size_parameter = RADIUS

    def validate_sizes(self, sizes: float | NumericArray) -> None:
        """Raise InputError for a radius that is NaN, negative, or fractional at p = 0."""
        RADIUS.validate_range(sizes)
        if self.p == 0:
            is_integer = sizes == np.floor(sizes)
            inputs.require_entries(is_integer, sizes, "radius", "must be a whole count at p = 0")

    @property
    def scale_parameter_names(self) -> tuple[str, ...]:
        """The radius, except at p = 0, where it is a count."""
        return () if self.p == 0 else super().scale_parameter_names

    def solve(self, batch: Batch) -> LpResult:
        return LpResult(project_onto_ball(batch, self.p))

    def build_jacobian(self, batch: Batch, result: LpResult) -> ProjectionJacobian:
        projection = result.x if result.projection is None else result.projection
        return _build_ball_jacobian(batch, self.p, projection)

    def resolve_near_ties(
        self,
        batch: Batch,
        x: NumericArray,
        compute_rounding_errors: RoundingErrorFunction,
        center: NumericArray | None = None,
    ) -> None:
        """Correct `x` in place where y is so far from an l_1 ball that its last bits matter.

        The entries that compete for the radius are projected again, as exact differences from the
        largest magnitude of their row.

        Args:
            batch: The problems, whose y was rounded when it was computed.
            x: The projection of `batch.y`.
            compute_rounding_errors: Gives the rounding errors of chosen entries of y.
            center: The ball's centre, if any. An error of ε times its largest entry is harmless.
        """
        if self.p != 1 or batch.weights is not None:
            return
        flat_indices, max_magnitudes = kernels.row_norms.find_near_ties(
            as_readonly(batch.y), as_readonly(x), center, _NEAR_TIE_RATIO
        )
        if not len(flat_indices):
            return
        rows, columns = np.divmod(flat_indices, x.shape[1])
        tied_rows, gap_rows = np.unique(rows, return_inverse=True)
        entries = batch.y[rows, columns]
        corrections = np.sign(entries) * compute_rounding_errors(rows, columns)
        gaps = np.full((len(tied_rows), x.shape[1]), -math.inf)
        gaps[gap_rows, columns] = np.abs(entries) - max_magnitudes[rows] + corrections
        magnitudes = project_onto_simplex(Batch(gaps, batch.sizes[tied_rows]))[gap_rows, columns]
        x[rows, columns] = np.copysign(magnitudes, entries) + 0.0  # Adding 0 turns -0 into 0.


@dataclass(frozen=True)
class LpProx(LpOperator):
    """The prox of step·‖weights·x‖_p, for p ≥ 1."""

    schema = (Parameter("p", 1, math.inf, example=2), STEP)
    size_parameter = STEP
    is_projection = False

    def __post_init__(self) -> None:
        if self.p < 1:
            raise InputError(f"p must be at least 1 for a prox, got {self.p:g}")

    def solve(self, batch: Batch) -> LpResult:
        """Subtract from y its projection onto the dual ball of radius `step` (Moreau's identity).

        Where that subtraction would cancel, an entry comes from the optimality condition instead.
        The only iteration is that of `project_onto_ball`.

        Returns:
            x, and the projection onto the dual ball.
        """
        y = batch.y
        dual_batch = _invert_weights(batch)
        q = compute_conjugate_exponent(self.p)
        if q == 1:
            solver_info = allocate_solver_info(len(y))
            projection = project_onto_ball(dual_batch._replace(solver_info=solver_info), q)
            if batch.weights is not None:
                return LpResult(y - projection, projection)
            # The residual of a soft threshold is y clipped at that threshold.
            box_batch = dual_batch._replace(sizes=solver_info[:, MULTIPLIER].copy())
            return LpResult(project_onto_ball(box_batch, math.inf), projection)
        projection = project_onto_ball(dual_batch, q)
        if q == math.inf:
            return LpResult(y - projection, projection)
        x = np.empty_like(y)
        kernels.residual.compute_residual_rows(
            as_readonly(y), as_readonly(projection), q, *dual_batch.weights_and_stride, x
        )
        return LpResult(x, projection)

    def build_jacobian(self, batch: Batch, result: LpResult) -> ProxJacobian:
        assert result.projection is not None
        q = compute_conjugate_exponent(self.p)
        return ProxJacobian(_build_ball_jacobian(_invert_weights(batch), q, result.projection))


@dataclass(frozen=True)
class LiftedOperator[R: Result = Any](Operator[R]):
    """An operator that reduces y to real vectors, applies `inner` to them, and rebuilds x.

    It is a projection if `inner` is one, and otherwise a prox.
    """

    supports_complex = True

    inner: LpOperator

    @property
    def schema(self) -> Schema:
        return self.inner.schema

    @property
    def size_parameter(self) -> Parameter | None:
        return self.inner.size_parameter

    @property
    def scale_parameter_names(self) -> tuple[str, ...]:
        return self.inner.scale_parameter_names

    @property
    def is_projection(self) -> bool:
        return self.inner.is_projection

    @property
    def is_convex(self) -> bool:
        return self.inner.is_convex

    def validate_sizes(self, sizes: float | NumericArray) -> None:
        self.inner.validate_sizes(sizes)


def compute_conjugate_exponent(p: float) -> float:
    """Return the q of 1/p + 1/q = 1."""
    if p == 1:
        return math.inf
    if p == math.inf:
        return 1.0
    return p / (p - 1)


def get_lp_symmetries(p: float) -> Symmetry:
    """Return the maps of real vectors that preserve the l_p norm."""
    signed_permutations = Symmetry.PERMUTATION | Symmetry.SIGN_FLIP
    return signed_permutations | Symmetry.ROTATION if p == EUCLIDEAN_P else signed_permutations


def project_onto_ball(batch: Batch, p: float) -> NumericArray:
    """Project each row of `batch` onto its l_p ball about 0, or raise NonFiniteError."""
    y = batch.y
    weights = batch.weights
    if weights is None or len(weights) == 1:
        x = project_rows(y, p, batch.sizes, batch.solver_info, batch.workers, weights)
        if x is None:
            raise inputs.NonFiniteError
        return x
    x = np.empty_like(y)
    for index in range(len(y)):  # A kernel takes one vector of weights.
        row = slice(index, index + 1)
        row_batch = Batch(
            y[row], batch.sizes[row], weights=weights[row], solver_info=batch.solver_info[row]
        )
        x[row] = project_onto_ball(row_batch, p)
    return x


def project_onto_simplex(batch: Batch) -> NumericArray:
    """Project each row onto {x ≥ 0, Σx = size}. Entries of -inf are masked, unless all are."""
    may_overflow = batch.y.dtype == np.float32 and batch.sizes.max(initial=0) > FLOAT32_SAFE_MAX
    y = promote_to_double(batch.y) if may_overflow else batch.y
    x = project_rows(y, 1.0, batch.sizes, batch.solver_info, batch.workers, name="l1.simplex")
    if x is None or (len(y) and not y.size):
        # If y also has NaN or +inf, the caller replaces this message with that entry's.
        row = np.argmin(np.isfinite(y).any(axis=1))
        message = f"y must have a finite entry in each vector, but row {row} has none"
        raise inputs.NonFiniteError(message, allows_masks=True)
    return cast_checked(x, batch.y.dtype) if may_overflow else x


def _build_ball_jacobian(batch: Batch, p: float, projection: NumericArray) -> ProjectionJacobian:
    """Return the derivative of `projection`, the result of `project_onto_ball(batch, p)`."""
    if p == EUCLIDEAN_P and batch.weights is None:
        surface = Surface.L2_SPHERE
    else:
        surface = _POLYHEDRAL_SURFACES.get(p, Surface.LP_SPHERE)
    project = partial(project_onto_ball, p=p) if p else None
    return ProjectionJacobian(surface, batch, projection, p=p, is_ball=True, project=project)


def _invert_weights(batch: Batch) -> Batch:
    """Return `batch` with the weights of the dual norm."""
    return batch if batch.weights is None else batch._replace(weights=1 / batch.weights)
