"""`TestCase`: one input for a subject, as plain data."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from certify.arguments import Array
from certify.conformance import marshalling
from certify.conformance.capabilities import Capabilities
from certify.conformance.marshalling import SubjectArray
from certify.errors import InputError
from certify.sets import Set
from lpref.sets.tolerance import SCALE_PARAMETERS, SIZE_PARAMETERS

type Parameter = float | Array  # One number, or one for each entry or row.
type Parameters = dict[str, Parameter]
# The ways in which a case can get no usable output.
Fault = Literal["exception", "hang", "crash", "garbled", "shape", "non-finite"]

MAX_CACHED_SIZE = 4096  # A case with more entries is released once it has been evaluated.
VECTOR_PARAMETERS = ("center", "weights", "normal")  # Always passed as one number for each entry.
RADII = "radii"  # The role of an argument that takes the size as an array, one for each row.

# Families that the multi-call properties treat specially; see `properties.relations`.
EVERY_LENGTH_FAMILY = "every-length"
DESIGNED_FAMILY = "designed"

_MAX_EXACT_INTEGER = 2**53


@dataclass(frozen=True, eq=False)
class TestCase:
    """Project `y` onto `constraint_set`; with a `step`, take the prox of the set's norm.

    A case solves nothing and refers to no spec. Cases compare by identity; `key` compares values.

    Attributes:
        y: Real float64 entries; in a complex dtype, signed moduli. Any axes before those of the
            set are a batch.
        constraint_set: The set, with this case's parameter values.
        dtype: The floating-point format, in which y and the parameters are exact.
        family: The name of the group of inputs that generated it.
        step: The step of a prox, or None for a projection.
        is_integer: Whether y is passed as int64.
        layout: The memory layout in which y is passed.
        radii: One radius for each row of a batch, if they differ.
        cotangent: If present, the subject returns the gradient of ⟨cotangent, x⟩ in y, not x.
        allows_masks: Whether an entry of y may be -inf.
        capabilities: The subject's, which decide the shape in which y is passed.
    """

    __test__ = False  # pytest must not collect this class.

    y: Array
    constraint_set: Set
    dtype: str = "float64"
    family: str = ""
    step: float | None = None
    is_integer: bool = False
    layout: str = "C"
    radii: Array | None = None
    cotangent: Array | None = None
    allows_masks: bool = False
    capabilities: Capabilities = field(default_factory=Capabilities)

    @property
    def d(self) -> int:
        """The number of entries of one vector or matrix."""
        return math.prod(self.y.shape[-self.constraint_set.ndim :])

    @property
    def batch_shape(self) -> tuple[int, ...]:
        """The shape of the batch axes; empty for a single vector or matrix."""
        return self.y.shape[: -self.constraint_set.ndim]

    @property
    def unmasked_y(self) -> Array:
        """y, with 0 for each entry that is masked by -inf."""
        return np.where(self.y == -np.inf, 0.0, self.y) if self.allows_masks else self.y

    @cached_property
    def y_max(self) -> float:
        """‖y‖∞ over all rows, without masked entries."""
        return float(max(self.unmasked_y.max(), -self.unmasked_y.min())) + 0.0

    @cached_property
    def row_max(self) -> Array:
        """‖y‖∞ of each row."""
        if not self.batch_shape:
            return np.array([self.y_max])
        return np.asarray(np.abs(self.unmasked_y).reshape(-1, self.d).max(axis=1))

    @cached_property
    def nonzero_count(self) -> int:
        return int(np.count_nonzero(self.y != 0))

    @property
    def is_finite(self) -> bool:
        return math.isfinite(self.y_max)

    @cached_property
    def p(self) -> float:
        """The exponent of the set, which must have one."""
        return float(self.constraint_set.parameters["p"])

    @cached_property
    def radius(self) -> float:
        """The radius of the set, which must have one. With `radii`, the largest."""
        return float(self.constraint_set.parameters["radius"])

    @cached_property
    def is_l0(self) -> bool:
        """Whether p = 0, so that the radius is a number of non-zeros."""
        return bool(self.constraint_set.parameters.get("p") == 0)

    @cached_property
    def arguments(self) -> Parameters:
        """The parameters as the subject gets them. An l_0 radius is an int, for use as an index."""
        values: Parameters = dict(self.constraint_set.parameters)
        if self.step is not None:
            values.pop("radius", None)
            values["step"] = self.step
        elif self.radii is not None:
            values["radius"] = self.radii.astype(np.int64) if self.is_l0 else self.radii
        elif self.is_l0:
            values["radius"] = int(values["radius"])
        return values

    @property
    def scale_parameters(self) -> Parameters:
        """The arguments that scale with y."""
        return {
            name: value for name, value in self.arguments.items() if self.is_scale_parameter(name)
        }

    @cached_property
    def set_size(self) -> float | None:
        """The radius, total or step, if it scales with y. With `radii`, the largest."""
        sizes = (value for name, value in self.scale_parameters.items() if name in SIZE_PARAMETERS)
        return next((float(np.max(size)) for size in sizes), None)

    @cached_property
    def key(self) -> tuple[object, ...]:
        """A hashable value that is equal for cases that make the same call."""
        buffers = (np.asarray(value).tobytes() for value in (self.y, *self.arguments.values()))
        shapes = self.y.shape, np.shape(self.arguments.get("radius", 0))
        return *buffers, *self.arguments, *shapes, self.input_dtype, self.layout

    @property
    def input_dtype(self) -> str:
        """The dtype in which y is passed."""
        return "int64" if self.is_integer else self.dtype

    @property
    def is_complex(self) -> bool:
        return self.input_dtype.startswith("complex")

    @property
    def input_shape(self) -> tuple[int, ...]:
        """The shape in which y is passed."""
        batch_shape = self.batch_shape
        if not batch_shape and self.capabilities.batch_only:
            batch_shape = (1,)
        if self.constraint_set.ndim > 1:
            return *batch_shape, *self.y.shape[-self.constraint_set.ndim :]
        return *batch_shape, *marshalling.factorize_shape(self.d, self.capabilities.vector_axes)

    @property
    def input_array(self) -> SubjectArray:
        """y in `input_shape`, as float64, complex128 or int64."""
        if self.is_complex:
            return marshalling.to_complex(self.y, self.dtype).reshape(self.input_shape)
        if self.is_integer:
            return self.y.astype(np.int64).reshape(self.input_shape)
        return self.y.reshape(self.input_shape)

    def is_scale_parameter(self, name: str) -> bool:
        """Return whether the parameter `name` scales with y. An l_0 radius does not."""
        return name in SCALE_PARAMETERS and not (self.is_l0 and name == "radius")

    def marshal(self, x: Array) -> SubjectArray:
        """Return the real array `x` in the shape, and with the phases, of `input_array`."""
        if self.is_complex:
            return (x * marshalling.compute_phases(self.y, self.dtype)).reshape(self.input_shape)
        return x.reshape(self.input_shape)

    def select_row(self, index: int) -> TestCase:
        """Return row `index` of a batch as an unbatched case in C order, with its own radius."""
        parameters = {} if self.radii is None else {"radius": self.radii.flat[index]}
        return replace(self, layout="C").with_values(self.y[index], **parameters)

    def select_rows(self, indices: Sequence[int] | NDArray[np.intp]) -> TestCase:
        """Return the batch of the rows at `indices`."""
        index_array = np.asarray(indices, np.intp)
        radii = None if self.radii is None else self.radii[index_array]
        return replace(self, y=self.y[index_array], radii=radii)

    def rescale(self, exponent: int) -> TestCase:
        """Return the case with y and the scale parameters multiplied by 2^`exponent`."""
        scaled = {name: np.ldexp(value, exponent) for name, value in self.scale_parameters.items()}
        return self.with_values(np.ldexp(self.y, exponent), **scaled)

    def with_values(self, y: ArrayLike, **parameters: ArrayLike) -> TestCase:
        """Copy the case with a new `y` and `parameters`, all rounded to `dtype`.

        Returns:
            The copy. Its `is_finite` is False if the parameters overflow or describe no set.
        """
        entries = marshalling.round_to_dtype(y, self.dtype)
        values: Parameters = {}
        radii = self.radii
        for name, value in parameters.items():
            is_count = self.is_l0 and name == "radius"
            rounded = marshalling.round_to_dtype(value, "float64" if is_count else self.dtype)
            if not _is_in_range(name, value, rounded):
                return replace(self, y=entries * np.nan)
            if name == "radius":
                radii = rounded if rounded.ndim else None
                values[name] = float(rounded.max())
            else:
                values[name] = rounded if rounded.ndim else float(rounded)
        step = float(values.pop("step")) if "step" in values else self.step
        try:
            new_set = self.constraint_set.replace(**values) if values else self.constraint_set
        except InputError:
            return replace(self, y=entries * np.nan)
        is_integer = self.is_integer and _are_exact_integers(entries)
        return replace(
            self, y=entries, constraint_set=new_set, step=step, is_integer=is_integer, radii=radii
        )


def _is_in_range(name: str, value: ArrayLike, rounded: Array) -> bool:
    """Return whether `rounded` is finite. A bound, but no size, may have an infinite `value`."""
    is_infinite_bound = np.isinf(np.asarray(value, float)) & (name not in SIZE_PARAMETERS)
    return bool(np.all(np.isfinite(rounded) | is_infinite_bound))


def _are_exact_integers(entries: Array) -> bool:
    return bool(np.all((entries == np.rint(entries)) & (abs(entries) < _MAX_EXACT_INTEGER)))
