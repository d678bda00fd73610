"""The l_1 and l_2 spheres."""

import math
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np

from certify.arguments import NumericArray
from certify.errors import InputError
from certify.projection import inputs
from certify.projection.operators.arrays import FLOAT32_SAFE_MAX, cast_checked, promote_to_double
from certify.projection.operators.base import Batch, PlainResult, Symmetry
from certify.projection.operators.groups import compute_row_norms, rescale_rows
from certify.projection.operators.jacobian import JacobianOperator, ProjectionJacobian, Surface
from certify.projection.operators.lp import (
    DEFAULT_RADIUS,
    EUCLIDEAN_P,
    EXPONENT,
    RADIUS,
    get_lp_symmetries,
    project_onto_simplex,
)
from certify.projection.operators.schema import MAX_FLOAT
from certify.sets.base import Set
from certify.tensors.device.problem import Problem
from certify.tensors.protocol import DeviceForm

# The bound on a norm, which is imprecise if subnormal, and on norm / radius, which is inverted.
_MIN_SAFE_NORM = 1e-290


@dataclass(frozen=True, eq=False, repr=False)
class SphereProjection(JacobianOperator[PlainResult]):
    """The projection onto ‖x‖_p = radius, for p = 1 or 2."""

    size_parameter = replace(RADIUS, maximum=MAX_FLOAT)
    schema = (EXPONENT, size_parameter)
    is_convex = False

    p: float

    def __post_init__(self) -> None:
        if self.p not in (1, EUCLIDEAN_P):
            raise InputError(f"p must be 1 or 2 for a sphere, got {self.p:g}")

    @property
    def is_piecewise_linear(self) -> bool:
        return self.p == 1

    @property
    def symmetries(self) -> Symmetry:
        return get_lp_symmetries(self.p)

    @property
    def device_form(self) -> DeviceForm:
        return DeviceForm(Problem("sphere", self.p))

    def solve(self, batch: Batch) -> PlainResult:
        return PlainResult(self._project_rows(batch))

    def build_jacobian(self, batch: Batch, result: PlainResult) -> ProjectionJacobian:
        surface = Surface.FACE if self.p == 1 else Surface.L2_SPHERE
        return ProjectionJacobian(surface, batch, result.x, project=self._project_rows)

    def _project_rows(self, batch: Batch) -> NumericArray:
        """Project each row of `batch` onto its sphere; raise InputError if rows are empty."""
        if not batch.y.shape[1]:
            raise InputError("y must have an entry, to lie on a sphere; got vectors of length 0")
        return _project_onto_l1_sphere(batch) if self.p == 1 else _project_onto_l2_sphere(batch)


def _project_onto_l1_sphere(batch: Batch) -> NumericArray:
    """Project the magnitudes of each row onto the simplex, and restore the signs."""
    y = batch.y
    inputs.require_finite(y)
    magnitudes = project_onto_simplex(batch._replace(y=np.abs(y)))
    return np.asarray(np.copysign(magnitudes, y + 0.0) + 0.0)  # Adding 0 turns -0 into 0.


def _project_onto_l2_sphere(batch: Batch) -> NumericArray:
    """Scale each row to its radius, after a scaling by a power of two if its norm is extreme."""
    y = batch.y
    radii = batch.sizes
    norms = compute_row_norms(y)
    is_extreme = ~((norms > _MIN_SAFE_NORM) & (norms < math.inf) & (radii * _MIN_SAFE_NORM < norms))
    if not is_extreme.any() and radii.max(initial=0) < FLOAT32_SAFE_MAX:
        return rescale_rows(y, norms, radii)
    y = promote_to_double(y).copy()
    _, exponents = np.frexp(np.abs(y[is_extreme]).max(axis=1, keepdims=True))
    y[is_extreme] = np.ldexp(y[is_extreme], 1 - exponents)
    y[norms == 0, 0] = 1
    return cast_checked(rescale_rows(y, compute_row_norms(y), radii), batch.y.dtype)


@dataclass(frozen=True, eq=False, repr=False)
class Sphere(Set):
    """The set ‖x‖_p = radius.

    Where several points are nearest, a zero of y counts as positive, and at p = 2 the vector 0
    is mapped to the first axis.

    >>> Sphere(1).project([0.5, 0])
    array([0.75, 0.25])

    Args:
        p: 1 or 2.
        radius: A finite non-negative number.
        d: The length of its vectors, or None for any length.

    Raises:
        InputError: A parameter is out of range.
    """

    kind = "sphere"
    schema = SphereProjection.schema

    p: float
    _: KW_ONLY
    radius: float = DEFAULT_RADIUS
    d: int | None = None

    def _build_operator(self) -> SphereProjection:
        return SphereProjection(self.p)

    @property
    def diameter(self) -> float:
        return 2 * self.radius
