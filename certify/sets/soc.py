"""The second-order cone."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from certify.arguments import Array, NumericArray
from certify.errors import InputError
from certify.projection import inputs, kernels
from certify.projection.operators.arrays import as_readonly, cast_checked
from certify.projection.operators.base import Batch, Operator
from certify.sets.base import Set
from certify.tensors.device.problem import Problem
from certify.tensors.protocol import DeviceForm, JvpResult


class ConeResult(NamedTuple):
    """The result of a `ConeProjection`.

    Attributes:
        x: The projections.
        slopes: y[0] / ‖y[1:]‖₂ for each row, clipped to [-1, 1]: 1 in the cone, -1 in its polar.
        norms: ‖y[1:]‖₂ for each row.
    """

    x: NumericArray
    slopes: NumericArray
    norms: NumericArray


class ConeProjection(Operator[ConeResult]):
    """The projection onto ‖x[1:]‖₂ ≤ x[0], which has a closed form."""

    result_type = ConeResult

    @property
    def device_form(self) -> DeviceForm:
        return DeviceForm(Problem("soc"))

    def solve(self, batch: Batch) -> ConeResult:
        y = batch.y
        if not y.shape[1]:
            raise InputError(
                "y must have an entry, to lie in a second-order cone; got vectors of length 0"
            )
        x = np.empty(y.shape, y.dtype)
        slopes = np.empty(len(y))
        norms = np.empty(len(y))
        if not kernels.cone.project_onto_cones(as_readonly(y), x, slopes, norms):
            raise inputs.NonFiniteError
        return ConeResult(cast_checked(x, y.dtype), slopes, norms)

    def compute_jvp(
        self, batch: Batch, result: ConeResult, tangent: NumericArray, size_tangents: NumericArray
    ) -> JvpResult:
        slopes = result.slopes
        is_on_surface = np.abs(slopes) < 1
        directions = batch.y[:, 1:] / np.where(is_on_surface, result.norms, math.inf)[:, None]
        axial = tangent[:, 0]
        radial = np.vecdot(directions, tangent[:, 1:])
        x_tangent = tangent * ((1 + slopes) / 2)[:, None]
        x_tangent[:, 0] = np.where(is_on_surface, (axial + radial) / 2, x_tangent[:, 0])
        x_tangent[:, 1:] += directions * ((axial - slopes * radial) / 2)[:, None]
        return JvpResult(x_tangent, np.zeros(len(tangent)))

    def compute_divergence(self, batch: Batch, result: ConeResult) -> NumericArray:
        slopes = result.slopes
        d = batch.y.shape[1]
        return np.asarray(d * (1 + slopes) / 2 - slopes * (np.abs(slopes) < 1))


@dataclass(frozen=True, eq=False, repr=False)
class SecondOrderCone(Set):
    """The set ‖x[1:]‖₂ ≤ x[0].

    >>> SecondOrderCone().project([0, 3, 4])
    array([2.5, 1.5, 2. ])

    Args:
        d: The length of its vectors, or None for any length.

    Raises:
        InputError: `d` is not a positive integer.
    """

    kind = "soc"
    is_cone = True

    d: int | None = None

    def _build_operator(self) -> ConeProjection:
        return ConeProjection()

    def inner_point(self, depth: float) -> Array:
        """Return the point on the cone's axis at distance `depth` from its boundary."""
        return math.sqrt(2) * depth * np.eye(1, self.dimension).ravel()
