"""`Operator`, and the records that it reads and returns."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from enum import Flag, auto
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from certify.arguments import NumericArray
from certify.projection.kernels.dispatch import NO_SOLVER_INFO
from certify.projection.operators.arrays import as_readonly
from certify.projection.operators.schema import Parameter, Schema
from certify.tensors.protocol import DeviceForm, JvpResult

VECTOR_NDIM = 1
MATRIX_NDIM = 2


class Batch(NamedTuple):
    """Validated problems for one operator. Row i of each array belongs to problem i.

    Attributes:
        y: The contiguous inputs, in single or double precision.
        sizes: Each row's value of `Operator.size_parameter`: its radius, total, offset or step.
        center: None, one row that all problems share, or one row for each.
        weights: As `center`.
        feasible_dtype: The name of the dtype in which x must lie in the set exactly, or None.
        workers: The number of threads.
        solver_info: The array that the kernels fill (see `kernels.solver_info`), or an empty one.
    """

    y: NumericArray
    sizes: NumericArray
    center: NumericArray | None = None
    weights: NumericArray | None = None
    feasible_dtype: str | None = None
    workers: int = 1
    solver_info: NumericArray = NO_SOLVER_INFO

    @property
    def weights_and_stride(self) -> tuple[NumericArray | None, int]:
        """The weights for a kernel, and the distance between those of consecutive rows."""
        if self.weights is None:
            return None, 0
        row_count, column_count = self.weights.shape
        return as_readonly(self.weights), column_count if row_count > 1 else 0


class Result(Protocol):
    """What `Operator.solve` returns: a NamedTuple of x and then the arrays for its derivative.

    Each array has one row for each problem and shares no memory with another, so that a tensor
    library can own it. Only trailing fields may be None.
    """

    @property
    def x(self) -> NumericArray:
        """The minimisers, with the shape and dtype of `Batch.y`."""

    def __iter__(self) -> Iterator[NumericArray | None]: ...


class PlainResult(NamedTuple):
    """The `Result` of an operator whose derivative follows from y and x alone."""

    x: NumericArray


class Symmetry(Flag):
    """Linear maps T with x(T·y) = T·x(y), wherever the minimiser is unique.

    Attributes:
        PERMUTATION: Reordering the entries of a vector, or the rows of a matrix.
        SIGN_FLIP: Negating any entries of a vector, or any rows of a matrix.
        ROTATION: y → y·Q for an orthogonal Q.
        CONJUGATION: y → Qᵀ·y·Q for an orthogonal Q and a square y.
    """

    NONE = 0
    PERMUTATION = auto()
    SIGN_FLIP = auto()
    ROTATION = auto()
    CONJUGATION = auto()


@dataclass(frozen=True, eq=False, repr=False)
class Operator[R: Result = Any]:
    """The map y → argmin ½‖x - y‖² + step·f(x). For a projection, f is a set's indicator.

    A subclass is an immutable value. It declares `schema`, overrides the traits that differ from
    those of a projection onto a convex set of real vectors, and implements `solve`, `compute_jvp`
    and `compute_divergence`. Its fields hold the constant parameters. The differentiable ones,
    which are the size parameter and a ball's centre and weights, arrive in the `Batch`.
    """

    result_type: ClassVar[type] = PlainResult

    @property
    def schema(self) -> Schema:
        """Its parameters, with the optional ones last."""
        return ()

    @property
    def size_parameter(self) -> Parameter | None:
        """The scalar parameter that may differ between rows: a radius, total, offset or step."""
        return None

    @property
    def scale_parameter_names(self) -> tuple[str, ...]:
        """The parameters to multiply by c > 0 along with y, in order to multiply x by c."""
        return tuple(parameter.name for parameter in self.schema if parameter.scales_with_y)

    @property
    def ndim(self) -> int:
        """The number of axes of one input: 1 for a vector, 2 for a matrix."""
        return VECTOR_NDIM

    @property
    def is_projection(self) -> bool:
        """Whether f is the indicator of a set."""
        return True

    @property
    def is_convex(self) -> bool:
        """Whether f is convex."""
        return True

    @property
    def is_piecewise_linear(self) -> bool:
        """Whether x is piecewise linear in real y, so that its second derivative is 0."""
        return False

    @property
    def symmetries(self) -> Symmetry:
        """The maps that commute with it, for a batch without `center` and `weights`."""
        return Symmetry.NONE

    @property
    def supports_complex(self) -> bool:
        """Whether y may be complex."""
        return False

    @property
    def supports_feasible(self) -> bool:
        """Whether `solve` honours `Batch.feasible_dtype`."""
        return False

    @property
    def has_multiplier(self) -> bool:
        """Whether `solve` writes the inside flag and the multiplier to `Batch.solver_info`."""
        return False

    @property
    def device_form(self) -> DeviceForm | None:
        """Its description for the device solver, or None if only the kernels implement it."""
        return None

    def validate_sizes(self, sizes: float | NumericArray) -> None:
        """Raise InputError for the first invalid value of `size_parameter` in `sizes`."""
        if parameter := self.size_parameter:
            parameter.validate_range(sizes)

    def solve(self, batch: Batch) -> R:
        """Solve each problem of `batch`, or raise `NonFiniteError` if y has an invalid entry."""
        raise NotImplementedError

    def compute_jvp(
        self, batch: Batch, result: R, tangent: NumericArray, size_tangents: NumericArray
    ) -> JvpResult:
        """Apply the derivative at `result` to a tangent of y and one of each row's size.

        A projection or a prox is a gradient, so J = ∂x/∂y is symmetric, and this linear map is its
        own adjoint. It therefore serves both forward and reverse mode.

        Returns:
            J·tangent + g·size_tangents, and ⟨g, tangent⟩ for each row, where g = ∂x/∂size.
        """
        raise NotImplementedError

    def compute_divergence(self, batch: Batch, result: R) -> NumericArray:
        """Return the trace of ∂x/∂y for each row of `batch`."""
        raise NotImplementedError

    def rebuild_result(self, batch: Batch, arrays: Sequence[NumericArray]) -> R:
        """Rebuild the result of `solve(batch)` from its `arrays` that are not None."""
        result: R = self.result_type(*arrays)
        return result

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and repr(other) == repr(self)

    def __hash__(self) -> int:
        return hash(repr(self))

    def __repr__(self) -> str:
        return self._signature

    @cached_property
    def _signature(self) -> str:
        """The class and the exact field values. JAX and PyTorch cache traced graphs under it."""
        arguments = (
            f"{field.name}={_format_exactly(getattr(self, field.name))}" for field in fields(self)
        )
        return f"{type(self).__qualname__}({', '.join(arguments)})"


def _format_exactly(value: object) -> str:
    """Return `repr(value)`, or a digest for an array, whose repr omits entries and digits."""
    if isinstance(value, np.ndarray):
        return f"<array {hashlib.sha256(value.tobytes()).hexdigest()}>"
    return repr(value)
