"""Hyperplanes and halfspaces."""

import math
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from certify.arguments import Array, NumericArray
from certify.errors import InputError
from certify.projection import inputs, kernels
from certify.projection.operators.arrays import as_readonly, cast_checked
from certify.projection.operators.base import Batch, Operator, Symmetry
from certify.projection.operators.schema import MAX_FLOAT, Parameter, ParameterValue
from certify.sets.base import Set
from certify.sets.base.geometry import compute_entry_tolerance
from certify.tensors.device.problem import Problem
from certify.tensors.protocol import DeviceForm, JvpResult

DEFAULT_OFFSET = 0.0
_MAX_DEVICE_NORMAL = 1e30  # The device derivative rounds the normal to float32.
NORMAL = Parameter("normal", -MAX_FLOAT, MAX_FLOAT, example=1, is_per_entry=True)
OFFSET = Parameter(
    "offset", -MAX_FLOAT, MAX_FLOAT, example=0, default=DEFAULT_OFFSET, scales_with_y=True
)


class HyperplaneResult(NamedTuple):
    """x, and for each row 1.0 if the constraint is active and 0.0 otherwise."""

    x: NumericArray
    is_active: NumericArray


@dataclass(frozen=True, eq=False, repr=False)
class HyperplaneProjection(Operator[HyperplaneResult]):
    """The projection onto ⟨normal, x⟩ = offset, or ≤ offset if `is_one_sided`."""

    schema = (NORMAL, OFFSET)
    size_parameter = OFFSET
    result_type = HyperplaneResult
    is_piecewise_linear = True

    normal: ParameterValue
    is_one_sided: bool
    _has_moderate_normal: bool = field(init=False)

    def __post_init__(self) -> None:
        if not np.any(self.normal):
            raise InputError("normal must not be 0")
        is_moderate = 1 / _MAX_DEVICE_NORMAL < np.abs(self.normal).max() < _MAX_DEVICE_NORMAL
        object.__setattr__(self, "_has_moderate_normal", bool(is_moderate))

    @property
    def symmetries(self) -> Symmetry:
        return Symmetry.NONE if np.ndim(self.normal) else Symmetry.PERMUTATION

    @property
    def device_form(self) -> DeviceForm | None:
        if not self._has_moderate_normal:
            return None
        return DeviceForm(Problem("halfspace" if self.is_one_sided else "hyperplane"), self.normal)

    def solve(self, batch: Batch) -> HyperplaneResult:
        """Apply the closed form to each row, until x lies on the plane at its own scale.

        See `kernels.plane` for the iteration.

        Returns:
            x, and which rows have an active constraint.
        """
        y = batch.y
        normal, exponent = _split_normal(self.normal, y.shape[1])
        inputs.require_finite(y)
        x = y.astype(np.float64)
        has_moved = np.empty(len(y))
        kernels.plane.project_onto_hyperplanes(
            x, as_readonly(normal), batch.sizes, exponent, self.is_one_sided, has_moved
        )
        is_active = has_moved if self.is_one_sided else np.ones(len(y))
        return HyperplaneResult(cast_checked(x, y.dtype), is_active)

    def compute_jvp(
        self,
        batch: Batch,
        result: HyperplaneResult,
        tangent: NumericArray,
        size_tangents: NumericArray,
    ) -> JvpResult:
        normal, exponent = _split_normal(self.normal, tangent.shape[1])
        factors = result.is_active / (normal @ normal)
        normal_components = factors * (tangent @ normal)
        steps = np.ldexp(factors * size_tangents, -exponent) - normal_components
        return JvpResult(tangent + steps[:, None] * normal, np.ldexp(normal_components, -exponent))

    def compute_divergence(self, batch: Batch, result: HyperplaneResult) -> NumericArray:
        return np.asarray(batch.y.shape[1] - result.is_active)


@dataclass(frozen=True, eq=False, repr=False)
class Hyperplane(Set):
    """The set ⟨normal, x⟩ = offset.

    >>> Hyperplane([1, 1], 1).project([2, 1])
    array([1., 0.])

    Args:
        normal: One number, or one for each entry. It must not be 0.
        offset: Any finite number.
        d: The length of its vectors, or None for any length.

    Raises:
        InputError: A parameter is not finite, `normal` is 0, or its length is not `d`.
    """

    kind = "hyperplane"
    schema = HyperplaneProjection.schema

    normal: Any  # Any array-like on input, and a `ParameterValue` once it is validated.
    offset: float = DEFAULT_OFFSET
    _: KW_ONLY
    d: int | None = None

    def _build_operator(self) -> HyperplaneProjection:
        # `is_cone` is true only in the subclass `Halfspace`.
        return HyperplaneProjection(self.normal, is_one_sided=self.is_cone)

    def contains(self, point: Array) -> bool:
        """Return whether ⟨normal, point⟩ = offset up to rounding; ≤ for a `Halfspace`."""
        normal, exponent = _split_normal(self.normal, len(point))
        residual = (normal * point).sum() - np.ldexp(self.offset, -exponent)
        violation = residual if self.is_cone else abs(residual)
        return bool(violation <= np.abs(normal) @ compute_entry_tolerance(point))


class Halfspace(Hyperplane):
    """The set ⟨normal, x⟩ ≤ offset.

    >>> Halfspace([1, 1], 1).project([[2, 1], [0, 0]])
    array([[1., 0.],
           [0., 0.]])

    Args:
        normal: One number, or one for each entry. It must not be 0.
        offset: Any finite number.
        d: The length of its vectors, or None for any length.

    Raises:
        InputError: A parameter is not finite, `normal` is 0, or its length is not `d`.
    """

    kind = "halfspace"
    is_cone = True

    def inner_point(self, depth: float) -> Array:
        """Return `anchor` moved by the distance `depth` against `normal`."""
        normal, _ = _split_normal(self.normal, self.dimension)
        return self.anchor - depth * normal / np.linalg.norm(normal)


def _split_normal(normal: ParameterValue, d: int) -> tuple[Array, int]:
    """Return (n, k) with normal = n·2^k, where n has length `d` and 1 ≤ max|n| < 2."""
    if not d:
        raise InputError("y must have an entry, to have a normal; got vectors of length 0")
    _, exponent = math.frexp(np.abs(normal).max())
    exponent -= 1
    return np.ldexp(np.full(d, normal), -exponent), exponent
