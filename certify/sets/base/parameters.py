"""A set as a value: its parameters, name, JSON form and equality, all derived from its schema."""

import math
from collections.abc import Hashable
from functools import cached_property
from itertools import groupby
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from certify.arguments import validate_integer
from certify.errors import InputError
from certify.projection.operators.schema import Schema

MAX_DIMENSION = 10**7

# As in typeshed: a result that may be None, but that most callers have already shown not to be.
type MaybeNone = Any


class SetParameters:
    """The members of `Set` that depend only on its kind and parameters."""

    kind: ClassVar[str]
    schema: ClassVar[Schema] = ()
    required_names: ClassVar[
        tuple[str, ...]
    ] = ()  # The names of the parameters that are always present.
    optional_names: ClassVar[tuple[str, ...]] = ()  # The names of the others.

    d: int | None

    def __init_subclass__(cls) -> None:
        cls.required_names = tuple(entry.name for entry in cls.schema if not entry.is_optional)
        cls.optional_names = tuple(entry.name for entry in cls.schema if entry.is_optional)

    def __post_init__(self) -> None:
        """Validate and freeze each parameter, and set `d` to the length of those that are lists."""
        lengths = {}
        for parameter in self.schema:
            value = getattr(self, parameter.name)
            if value is None and parameter.is_optional:
                continue
            value = parameter.validate_constant(value)
            object.__setattr__(self, parameter.name, value)
            if isinstance(value, np.ndarray):
                lengths[f"len({parameter.name})"] = len(value)
        if self.d is not None:
            lengths["d"] = validate_dimension(self.d)
        if len(set(lengths.values())) > 1:
            actual = ", ".join(f"{label}={length}" for label, length in lengths.items())
            raise InputError(f"d and the lists must have one length, got {actual}")
        object.__setattr__(self, "d", max(lengths.values(), default=None))

    @classmethod
    def format_example(cls) -> str:
        """Return the name of an ordinary set of this kind, such as `simplex:total=1`."""
        items = [f"{entry.name}={entry.example:g}" for entry in cls.schema if not entry.is_optional]
        return _join_name(cls.kind, items)

    @property
    def parameters(self) -> dict[str, Any]:
        """The parameters that are present, by name: floats, or read-only vectors."""
        names = self.required_names + self.optional_names
        return {name: value for name in names if (value := getattr(self, name)) is not None}

    @property
    def dimension(self) -> int | MaybeNone:
        """The length of its vectors, or None if it accepts any length."""
        return self.d

    @cached_property
    def name(self) -> str:
        """The text that `parse_set` converts back to this set."""
        items = []
        for name, value in self.parameters.items():
            text = format_run_lengths(value)
            items.append(f"{name}=[{text}]" if np.ndim(value) else f"{name}={text}")
        if self.d and not self._has_vector_parameter:
            items.append(f"d={self.d}")
        return _join_name(self.kind, items)

    def to_json(self) -> dict[str, Any]:
        """Convert the set to the form that `from_json` reads.

        >>> from certify.sets import LpBall
        >>> LpBall(math.inf).to_json()
        {'kind': 'ball', 'p': 'inf', 'radius': 1.0}

        Returns:
            The kind and the parameters as plain JSON, with infinity as a string.
        """
        encode = np.frompyfunc(lambda entry: entry if math.isfinite(entry) else str(entry), 1, 1)
        values = {
            name: np.asarray(encode(value)).tolist() for name, value in self.parameters.items()
        }
        return {"kind": self.kind, **values}

    def replace(self, **parameters: object) -> Self:
        """Copy the set with some parameters changed.

        >>> from certify.sets import Simplex
        >>> Simplex(cap=0.5).replace(total=2, cap=None)
        parse_set('simplex:total=2')

        Args:
            **parameters: New values of its parameters or of `d`. None removes an optional one.

        Returns:
            A new set of the same kind.

        Raises:
            InputError: A new value is invalid.
        """
        d = None if self._has_vector_parameter else self.d
        return type(self)(**{"d": d} | self.parameters | parameters)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SetParameters) and self._comparison_key == other._comparison_key

    def __hash__(self) -> int:
        return hash(self._comparison_key)

    def __repr__(self) -> str:
        return f"parse_set({self.name!r})"

    @property
    def _has_vector_parameter(self) -> bool:
        return any(isinstance(value, np.ndarray) for value in self.parameters.values())

    @cached_property
    def _comparison_key(self) -> Hashable:
        """The kind, the dimension and the bits of each parameter, with -0 converted to 0."""
        values = ((name, np.add(value, 0.0).tobytes()) for name, value in self.parameters.items())
        return self.kind, self.d, *values


def validate_dimension(d: int) -> int:
    """Return `d` as an int from 1 to `MAX_DIMENSION`, or raise InputError."""
    return validate_integer("d", d, MAX_DIMENSION)


def format_run_lengths(values: ArrayLike) -> str:
    """Format `values` for a set's name, separated by commas, with `1x3` for three ones in a row."""
    items = []
    for value, run in groupby(np.ravel(values).tolist()):
        text = repr(value + 0.0).removesuffix(".0")
        count = len(list(run))
        items.append(f"{text}x{count}" if count > 1 else text)
    return ",".join(items)


def _join_name(kind: str, items: list[str]) -> str:
    """Return the name `kind:item,item`, or `kind` alone if there are no `items`."""
    return f"{kind}:{','.join(items)}" if items else kind
