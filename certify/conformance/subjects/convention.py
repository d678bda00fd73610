"""A function's calling convention: its arguments, their shapes and their array type."""

import keyword
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from certify.conformance.case import RADII, VECTOR_PARAMETERS, Parameters, TestCase
from certify.conformance.marshalling import SubjectArray
from certify.conformance.subjects.target import Target
from certify.errors import InputError
from lpref.sets.tolerance import SIZE_PARAMETERS

# A keyword, or "" for a positional argument, and a role: y or the name of a parameter. It is sent
# to the worker, so it is a plain tuple.
type Argument = tuple[str, str]

_CONVERTERS = {
    "jax": "jax.numpy:asarray",
    "torch": "torch:from_numpy",
    "list": "numpy:ndarray.tolist",
}


@dataclass(frozen=True, kw_only=True)
class Convention:
    """How a function is called.

    Attributes:
        arguments: The arguments that vary between cases, the positional ones first.
        is_explicit: Whether the user gave them with --args.
        keywords: Constant keyword arguments.
        array: numpy, jax, torch, list, or a MODULE:FUNCTION that converts a NumPy array.
        dtype: The dtype of y.
    """

    arguments: Sequence[Argument] = (("", "y"), ("", "p"), ("", "radius"))
    is_explicit: bool = False
    keywords: Mapping[str, object] = field(default_factory=dict)
    array: str = "numpy"
    dtype: str = "float64"

    @property
    def converter(self) -> Target | None:
        """The function that converts a NumPy array to the subject's array type, if any."""
        description = f"--array must be numpy, {', '.join(_CONVERTERS)} or a converter, which"
        name = _CONVERTERS.get(self.array, self.array)
        return None if name == "numpy" else Target.parse(name, description)

    @property
    def environment(self) -> dict[str, str]:
        """The variables to set before any import. Without one, JAX rounds to float32."""
        needs_x64 = self.array == "jax" and self.dtype in ("float64", "complex128")
        return {"JAX_ENABLE_X64": "1"} if needs_x64 else {}

    def marshal_arguments(self, case: TestCase) -> dict[str, float | SubjectArray]:
        """Return the value of each argument by role, in the subject's shapes and dtype."""
        parameters = broadcast_vector_parameters(case.arguments, case.d)
        values: dict[str, float | SubjectArray] = {}
        value: float | SubjectArray
        for _, role in self.arguments:
            if role == "y":
                value = case.input_array
            elif role == RADII:
                size = next(parameters[name] for name in SIZE_PARAMETERS if name in parameters)
                value = np.resize(size, case.input_shape[0])
            elif role not in SIZE_PARAMETERS and np.ndim(parameters[role]):
                vector_shape = case.input_shape[-case.capabilities.vector_axes :]
                value = np.reshape(parameters[role], vector_shape)
            else:
                value = parameters[role]
            values[role] = _cast_array(np.asarray(value), case.dtype) if np.ndim(value) else value
        if case.cotangent is not None:
            values["cotangent"] = _cast_array(case.marshal(case.cotangent), case.dtype)
        return values


def parse_arguments(text: str, parameters: Sequence[str]) -> list[Argument]:
    """Parse the value of --args.

    Returns:
        The arguments, the positional ones first.

    Raises:
        InputError: `text` lacks y, repeats a name, or has a role that is not among `parameters`.
    """
    parts = [part.rpartition("=") for part in text.split(",")]
    arguments = [(name.strip(), role.strip()) for name, _, role in parts]
    roles = [role for _, role in arguments]
    names = [name for name, _ in arguments if name]
    if (
        "y" not in roles
        or not set(roles) <= {"y", *parameters}
        or len({*roles}) + len({*names}) < len(roles) + len(names)
        or not all(name.isidentifier() and not keyword.iskeyword(name) for name in names)
    ):
        example = ""
        if parameters:
            example = f", such as y,{parameters[-1]} or y,keyword={parameters[-1]}"
        raise InputError(
            f"--args lists y and those of ({', '.join(parameters)}) that the function takes, "
            f"each once{example}; got {text!r}"
        )
    positional = [(name, role) for name, role in arguments if not name]
    return positional + [(name, role) for name, role in arguments if name]


def broadcast_vector_parameters(parameters: Parameters, d: int) -> Parameters:
    """Return `parameters`, with a scalar repeated `d` times where a subject expects a vector."""
    return parameters | {
        name: np.full(d, parameters[name])
        for name in VECTOR_PARAMETERS
        if name in parameters and not np.ndim(parameters[name])
    }


def _cast_array(values: SubjectArray, dtype: str) -> SubjectArray:
    """Cast to the precision of `dtype`, or float32 for bfloat16. Reals and integers stay so."""
    if values.dtype.kind == "i":
        return values
    target = np.dtype("float32" if dtype == "bfloat16" else dtype)
    return values.astype(target if values.dtype.kind == "c" else np.finfo(target).dtype, copy=False)
