"""The interface between the call path and the adapters for PyTorch and JAX."""

from collections.abc import Callable, Sequence
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import DTypeLike

from certify.arguments import NumericArray
from certify.tensors.device import problem as device

# A number, anything array-like, a PyTorch tensor or a JAX array. Those libraries are optional.
type ArrayOrTensor = Any
type Shape = tuple[int, ...]

# On the CPU, the kernels repay the cost of reaching them from a transform above this many entries.
MAX_CPU_DEVICE_ENTRIES = 2**14

NO_SECOND_DERIVATIVE = "second derivatives are not supported for this call, which runs on the host"


class Operands(NamedTuple):
    """The array arguments of an operation. The batch axes come first, and broadcast to y's.

    Attributes:
        y: The input.
        size: The radius, total, offset or step: a float, or an array with only batch axes.
        center: A ball's centre, or None.
        weights: A ball's weights, or None.
    """

    y: ArrayOrTensor
    size: ArrayOrTensor
    center: ArrayOrTensor
    weights: ArrayOrTensor


OPERAND_COUNT = len(Operands._fields)


class JvpResult(NamedTuple):
    """The derivative applied to a tangent v of y and a tangent s of the size.

    With J = ∂x/∂y, which is symmetric, and g = ∂x/∂size, this map of (v, s) is its own adjoint.

    Attributes:
        tangent: J·v + g·s, with the shape of y.
        size_cotangent: ⟨g, v⟩ for each vector.
    """

    tangent: NumericArray
    size_cotangent: NumericArray


class DeviceForm(NamedTuple):
    """An operator as the device solver knows it: a problem, and the operands that are constant."""

    problem: device.Problem
    weights: float | NumericArray | None = None
    lower: float | NumericArray | None = None
    upper: float | NumericArray | None = None


type DeviceCall = tuple[device.Problem, device.Operands]


class Differentiable(Protocol):
    """A hashable, differentiable function of NumPy `Operands`, whose repr identifies it."""

    @property
    def ndim(self) -> int:
        """The number of axes of y that are not batch axes."""

    @property
    def is_piecewise_linear(self) -> bool:
        """Whether its second derivative on real y is 0."""

    def solve_to_arrays(self, operands: Operands) -> list[NumericArray]:
        """Return x, and then the arrays that `compute_jvp` needs, all with y's batch axes."""

    def solve_empty_batch(
        self, core_shape: Shape, dtype: DTypeLike, operands: Operands
    ) -> list[NumericArray]:
        """Return `solve_to_arrays` for zero rows, from which a compiler reads shapes and dtypes.

        `core_shape` and `dtype` describe one row of y. Only the presence of `operands.center` and
        `operands.weights` is used.
        """

    def compute_jvp(
        self,
        operands: Operands,
        arrays: Sequence[NumericArray],
        tangent: NumericArray,
        size_tangent: float | NumericArray,
    ) -> JvpResult:
        """Apply the derivative at `arrays`, the results of `solve_to_arrays(operands)`."""

    def build_device_call(self, operands: Operands) -> DeviceCall | None:
        """Return the device solver's arguments for a real y, or None if it has no exact method."""

    def validate_size(self, size: ArrayOrTensor) -> None:
        """Raise InputError if `size` is a float that is out of range."""

    def to_constants(self) -> tuple[object, ...]:
        """Return arguments for `from_constants` that TorchDynamo can pass as constants."""

    @classmethod
    def from_constants(cls, *constants: object) -> Differentiable:
        """Rebuild the operation whose `to_constants` returned `constants`."""


class Backend(Protocol):
    """A module that adapts one tensor library."""

    @property
    def xp(self) -> ModuleType:
        """The library's array namespace."""

    def convert_argument(
        self, value: ArrayOrTensor, convert_to_array: Callable[[], NumericArray]
    ) -> ArrayOrTensor:
        """Return `value` as floats or complex numbers, by `convert_to_array` if not a tensor."""

    def get_result_dtype_name(self, y: ArrayOrTensor) -> str:
        """Return the name of the dtype that `cast_like(x, y)` gives x."""

    def cast_like(self, x: ArrayOrTensor, y: ArrayOrTensor) -> ArrayOrTensor:
        """Return `x` as a tensor with the dtype and the device of `y`."""

    def is_traced(self, value: ArrayOrTensor) -> bool:
        """Return whether a tracer or transform would lose track of a NumPy copy of `value`."""

    def convert_to_numpy(self, value: ArrayOrTensor) -> ArrayOrTensor:
        """Return an untraced tensor as a NumPy array of at least single precision."""

    def disable_tracing[**P, T](self, function: Callable[P, T]) -> Callable[P, T]:
        """Return `function` in a form that the library's compiler runs without tracing it."""

    def apply_operation(self, operation: Differentiable, operands: Operands) -> ArrayOrTensor:
        """Solve `operation` for `operands`, and return x as a differentiable tensor."""

    def wrap_results(
        self, operation: Differentiable, operands: Operands, arrays: Sequence[NumericArray]
    ) -> ArrayOrTensor:
        """Return what `apply_operation` would, given the `arrays` that the solver has returned."""


@cache
def get_dtype_name(dtype: np.dtype) -> str:
    """Return `str(dtype)`, which NumPy takes microseconds to compute."""
    return str(dtype)
