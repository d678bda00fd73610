"""The simplex, with or without caps."""

import math
import sys
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from certify.arguments import Array, NumericArray
from certify.errors import InputError
from certify.projection import inputs, kernels
from certify.projection.kernels.dispatch import NO_SOLVER_INFO, project_rows
from certify.projection.operators.arrays import (
    FLOAT32_SAFE_MAX,
    as_readonly,
    cast_checked,
    promote_to_double,
)
from certify.projection.operators.base import Batch, PlainResult, Symmetry
from certify.projection.operators.jacobian import (
    JacobianOperator,
    ProjectionJacobian,
    Surface,
    multiply_on_simplex,
)
from certify.projection.operators.lp import project_onto_simplex
from certify.projection.operators.schema import MAX_FLOAT, Parameter, ParameterValue
from certify.sets.base import Set
from certify.sets.base.geometry import ENTRY_TOLERANCE, is_within_bounds
from certify.tensors.device.problem import Problem
from certify.tensors.protocol import ArrayOrTensor, DeviceForm

DEFAULT_TOTAL = 1.0
TOTAL = Parameter("total", 0, MAX_FLOAT, example=1, default=DEFAULT_TOTAL, scales_with_y=True)
CAP = Parameter(
    "cap", 0, math.inf, example=1, is_optional=True, is_per_entry=True, scales_with_y=True
)


@dataclass(frozen=True, eq=False, repr=False)
class SimplexProjection(JacobianOperator[PlainResult]):
    """The projection onto 0 ≤ x ≤ cap, Σx = total."""

    schema = (TOTAL, CAP)
    size_parameter = TOTAL
    is_piecewise_linear = True

    cap: ParameterValue | None

    @property
    def symmetries(self) -> Symmetry:
        return Symmetry.NONE if isinstance(self.cap, np.ndarray) else Symmetry.PERMUTATION

    @property
    def device_form(self) -> DeviceForm:
        return DeviceForm(Problem("simplex"), upper=self.cap)

    def solve(self, batch: Batch) -> PlainResult:
        return PlainResult(self._project_rows(batch))

    def build_jacobian(self, batch: Batch, result: PlainResult) -> ProjectionJacobian:
        x = result.x
        caps = None
        if self.cap is not None:
            caps = promote_to_double(np.full(x.shape[1], self.cap, x.dtype))
        return ProjectionJacobian(Surface.FACE, batch, x, caps=caps, project=self._project_rows)

    def _project_rows(self, batch: Batch) -> NumericArray:
        """Project each row without caps, and solve again the rows in which a cap binds.

        Each search ends at the threshold τ of x = clip(y - τ, 0, cap); see `kernels.capped`.

        Returns:
            x, in the dtype of `batch.y`.

        Raises:
            InputError: In some row, the caps of the finite entries sum to less than the total.
        """
        x = project_onto_simplex(batch)
        if self.cap is None:
            return x
        cap_vector, scalar_cap = (
            (None, self.cap) if isinstance(self.cap, float) else (self.cap, 0.0)
        )
        y = as_readonly(batch.y)
        if not kernels.capped.impose_caps(y, cap_vector, scalar_cap, batch.sizes, x):
            raise InputError(_describe_infeasible_row(batch, self.cap))
        return cast_checked(x, x.dtype)


def _describe_infeasible_row(batch: Batch, cap: ParameterValue) -> str:
    """Describe the row of `batch` with the least ratio of its sum of caps to its total."""
    with np.errstate(all="ignore"):
        cap_sums = np.where(np.isfinite(batch.y), cap, 0.0).sum(axis=1)
        row = np.argmin(np.where(batch.sizes > 0, cap_sums / batch.sizes, math.inf))
    return (
        f"infeasible simplex in row {row}: sum(cap)={cap_sums[row]} < total={batch.sizes[row]}, "
        "counting only the caps of finite entries of y"
    )


@dataclass(frozen=True, eq=False, repr=False)
class Simplex(Set):
    """The set 0 ≤ x ≤ cap, Σx = total. Where y is -inf, x is 0.

    >>> Simplex(cap=0.625).project([2, 1, -math.inf])
    array([0.625, 0.375, 0.   ])

    Args:
        total: A finite non-negative number.
        cap: One non-negative number, one for each entry, or None for no upper bound.
        d: The length of its vectors, or None for any length.

    Raises:
        InputError: A parameter is out of range, or the length of `cap` is not `d`.
    """

    kind = "simplex"
    schema = SimplexProjection.schema

    total: float = DEFAULT_TOTAL
    _: KW_ONLY
    cap: Any = None  # Any array-like on input, and a `ParameterValue` or None once it is validated.
    d: int | None = None

    def _build_operator(self) -> SimplexProjection:
        return SimplexProjection(self.cap)

    def _try_fast_path(self, y: ArrayOrTensor) -> ArrayOrTensor:
        torch = sys.modules.get("torch")
        if torch is None or type(y) is not torch.Tensor or self.cap is not None or self.d:
            return None
        if not 0 < self.total < FLOAT32_SAFE_MAX:
            return None
        from certify.tensors import torch_simplex  # It imports PyTorch.

        try:
            return torch_simplex.try_fast_path(y, self._project_plain_rows, multiply_on_simplex)
        except inputs.NonFiniteError:
            return None  # The general path names the entry.

    def _project_plain_rows(self, y: NumericArray) -> NumericArray:
        """Project the contiguous rows `y`, without caps and with a `total` that fits float32."""
        totals = np.empty(len(y))
        totals.fill(self.total)
        x = project_rows(y, 1.0, totals, NO_SOLVER_INFO, 1, name="l1.simplex")
        if x is None:
            raise inputs.NonFiniteError
        return x

    @property
    def diameter(self) -> float:
        """√2·total rounded up: the distance between two vertices, ignoring `cap`."""
        return math.nextafter(math.sqrt(2) * self.total, math.inf)

    @property
    def l1_bound(self) -> float:
        return self.total

    def contains(self, point: Array) -> bool:
        """Return whether `point` is within its bounds and sums to `total`, up to rounding."""
        upper = self.total if self.cap is None else np.minimum(self.cap, self.total)
        if not is_within_bounds(point, 0.0, upper):
            return False
        entry_sum = float(point.sum())
        return abs(entry_sum - self.total) <= ENTRY_TOLERANCE * (entry_sum + self.total)

    def hard_point(self, sigma: float) -> tuple[str, Array]:
        """Return `(description, mean)`, with `total` split into entries of about 2·`sigma`."""
        # Entries of about 2σ are too small to detect and too large to ignore.
        count = max(1, round(min(self.dimension, self.total / sigma / 2)))
        mean = np.where(np.arange(self.dimension) < count, self.total / count, 0.0)
        return f"{count} equal entries, as far as the caps allow", self.project(mean)
