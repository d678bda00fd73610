"""The derivative of a map whose Jacobian is a diagonal matrix minus one of rank one.

On the surface g(x) = size with normal n, differentiating y = x + λ·n(x) gives

    J = D - m·mᵀ / ⟨n, m⟩,    ∂x/∂size = m / ⟨n, m⟩,    D = (I + λ·∇n)⁻¹,    m = D·n.

Each type of surface has its own D and n, and all of them follow from y and x.
"""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from certify.arguments import NumericArray
from certify.projection import kernels
from certify.projection.operators.arrays import as_readonly, promote_to_double
from certify.projection.operators.base import Batch, Operator, Result
from certify.tensors.protocol import JvpResult

# A set this much smaller than y gives the derivative at size 0 to within rounding.
_NEAR_ZERO_SIZE = 2.0**-400

_SIZE_COTANGENT, _RANK_ONE_TRACE = range(2)  # The rows of the scalars that a kernel writes.

type Projector = Callable[[Batch], NumericArray]


class Surface(Enum):
    """The type of surface on which x lies."""

    FACE = auto()  # Of a simplex or an l_1 ball: D is 1 where x is free, and n = weights·sign(x).
    BOX = auto()  # D is 1 where x = y. The other entries depend on the size alone.
    L2_SPHERE = auto()  # D = ‖x‖/‖y‖ and n = x.
    LP_SPHERE = auto()  # n = y - x, and D = x / (x + (p - 1)·n).
    SUPPORT = auto()  # A coordinate subspace: D is 1 on it.


class Decomposition(NamedTuple):
    """For each row, the diagonal of D and the trace of the rank-one term D - J."""

    diagonal: NumericArray
    rank_one_trace: NumericArray

    @property
    def trace(self) -> NumericArray:
        """The trace of J for each row."""
        return np.asarray(self.diagonal.sum(axis=1) - self.rank_one_trace)


class ProjectionJacobian(NamedTuple):
    """The derivative of `x`, the projection of `batch.y`.

    Attributes:
        surface: The type of surface on which x lies.
        batch: The problems.
        x: Their projections.
        p: The exponent of an `LP_SPHERE`.
        is_ball: Whether the set is a ball. Then J = I where x = y, on the boundary too.
        caps: The upper bounds of a `FACE`, or None.
        project: The projection, if the set is its size times a fixed set. It gives ∂x/∂size at 0.
    """

    surface: Surface
    batch: Batch
    x: NumericArray
    p: float = 1.0
    is_ball: bool = False
    caps: NumericArray | None = None
    project: Projector | None = None

    def compute_jvp(self, tangent: NumericArray, size_tangents: NumericArray) -> JvpResult:
        """Return J·tangent + g·size_tangents and ⟨g, tangent⟩, where g = ∂x/∂size."""
        no_diagonal = np.empty((len(tangent), 0))
        x_tangent, size_cotangent, _ = self._run_kernel(tangent, size_tangents, no_diagonal)
        if self.project and not self.batch.sizes.all():
            rows = self.batch.sizes == 0
            slopes = self._compute_slopes_at_zero(self.project, rows)
            x_tangent[rows] = slopes * size_tangents[rows, None]
            size_cotangent[rows] = np.vecdot(slopes, tangent[rows])
        return JvpResult(x_tangent, size_cotangent)

    def compute_decomposition(self) -> Decomposition:
        """Return the diagonal of D and the trace of D - J."""
        diagonal = np.zeros(self.x.shape)
        _, _, rank_one_trace = self._run_kernel(self.x, self.batch.sizes, diagonal)
        if self.project:  # At size 0 the set is a point, so J = 0.
            diagonal[self.batch.sizes == 0] = rank_one_trace[self.batch.sizes == 0] = 0
        return Decomposition(diagonal, rank_one_trace)

    def _run_kernel(
        self, tangent: NumericArray, size_tangents: NumericArray, diagonal: NumericArray
    ) -> tuple[NumericArray, NumericArray, NumericArray]:
        """Run the kernel for `surface`, which also writes D to `diagonal` if that has columns.

        Returns:
            J·tangent + g·size_tangents, ⟨g, tangent⟩, and the trace of D - J.
        """
        batch = self.batch
        row_scalars = np.zeros((2, len(tangent)))
        size_cotangent = row_scalars[_SIZE_COTANGENT]
        rank_one_trace = row_scalars[_RANK_ONE_TRACE]
        if self.surface is Surface.SUPPORT:
            has_spare_capacity = np.count_nonzero(self.x, axis=1) < batch.sizes
            is_free = (self.x != 0) | has_spare_capacity[:, None]
            diagonal[...] = is_free[:, : diagonal.shape[1]]
            return np.where(is_free, tangent, 0), size_cotangent, rank_one_trace
        x_tangent = np.empty_like(self.x)
        input_arrays = map(as_readonly, (batch.y, self.x, tangent, size_tangents))
        arrays = *input_arrays, x_tangent, diagonal, row_scalars
        if self.surface is Surface.FACE:
            kernels.derivative.differentiate_face(
                *arrays, self.is_ball, *batch.weights_and_stride, self.caps
            )
        elif self.surface is Surface.BOX:
            kernels.derivative.differentiate_box(*arrays, *batch.weights_and_stride)
        elif self.surface is Surface.L2_SPHERE:
            kernels.derivative.differentiate_sphere(*arrays, self.is_ball, batch.sizes)
        else:
            kernels.curved.differentiate_smooth_ball(
                *arrays, float(self.p), batch.sizes, *batch.weights_and_stride
            )
        return x_tangent, size_cotangent, rank_one_trace

    def _compute_slopes_at_zero(self, project: Projector, rows: NumericArray) -> NumericArray:
        """Return the derivative from above of x by the size, for the `rows` whose size is 0."""
        y = promote_to_double(self.batch.y[rows])
        max_magnitudes = np.abs(y).max(axis=1, keepdims=True, initial=0, where=np.isfinite(y))
        weights = self.batch.weights
        if weights is not None and len(weights) > 1:
            weights = weights[rows]
        sizes = np.full(len(y), _NEAR_ZERO_SIZE)
        _, exponents = np.frexp(max_magnitudes)
        x = project(Batch(np.ldexp(y, -exponents), sizes, weights=weights))
        return np.asarray(x / sizes[:, None])


def multiply_on_simplex(x: NumericArray, tangent: NumericArray) -> NumericArray:
    """Return J·tangent at `x`, a projection onto a simplex without caps, with little overhead."""
    row_count = len(x)
    x_tangent = np.empty_like(x)
    x = as_readonly(x)
    size_tangents = np.zeros(row_count)
    size_tangents.setflags(write=False)
    outputs = x_tangent, np.empty((row_count, 0)), np.empty((2, row_count))
    kernels.derivative.differentiate_face(
        x, x, as_readonly(tangent), size_tangents, *outputs, False, None, 0, None
    )
    return x_tangent


class ProxJacobian(NamedTuple):
    """The derivative of a prox x = y - P(y), from that of the projection P onto the dual ball."""

    dual: ProjectionJacobian

    def compute_jvp(self, tangent: NumericArray, size_tangents: NumericArray) -> JvpResult:
        """Return J·tangent + g·size_tangents and ⟨g, tangent⟩, where g = ∂x/∂step."""
        dual_jvp = self.dual.compute_jvp(tangent, size_tangents)
        x_tangent = np.subtract(tangent, dual_jvp.tangent, out=dual_jvp.tangent)
        return JvpResult(x_tangent, -dual_jvp.size_cotangent)

    def compute_decomposition(self) -> Decomposition:
        """Return the diagonal of D and the trace of D - J."""
        dual = self.dual.compute_decomposition()
        return Decomposition(1 - dual.diagonal, -dual.rank_one_trace)


type Jacobian = ProjectionJacobian | ProxJacobian


class JacobianOperator[R: Result](Operator[R]):
    """An operator on real vectors whose derivatives all follow from `build_jacobian`."""

    def build_jacobian(self, batch: Batch, result: R) -> Jacobian:
        """Return the derivative at `result`, the output of `solve(batch)`."""
        raise NotImplementedError

    def compute_jvp(
        self, batch: Batch, result: R, tangent: NumericArray, size_tangents: NumericArray
    ) -> JvpResult:
        return self.build_jacobian(batch, result).compute_jvp(tangent, size_tangents)

    def compute_divergence(self, batch: Batch, result: R) -> NumericArray:
        return self.build_jacobian(batch, result).compute_decomposition().trace
