"""The schema of a set's parameters, and their conversion to exact numbers."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto
from fractions import Fraction

from lpref.problem import NumberLike, read_fraction

type Number = Fraction | float
"""An exact number or an infinity. Floats stay floats until a proof needs them as fractions."""

type Parameter = Number | tuple[Number, ...]
"""One number, or one for each entry of y."""

type JsonParameter = float | str | list[JsonParameter]

_INFINITIES = {"inf": math.inf, "infinity": math.inf, "-inf": -math.inf, "-infinity": -math.inf}


class Role(Enum):
    """How a parameter behaves when the set is multiplied by c."""

    SIZE = auto()  # It is multiplied by c, and alone sets the scale: a radius or a total.
    LENGTH = auto()  # It is multiplied by c: a centre, a bound or an offset.
    DIRECTION = auto()  # It is unchanged, and multiplies the entries of x: weights or a normal.
    SHAPE = auto()  # It is unchanged: p.


def _is_finite(value: Number) -> bool:
    return -math.inf < value < math.inf


@dataclass(frozen=True)
class ParameterSpec:
    """The declaration of one parameter. A name has the same declaration in every kind.

    Attributes:
        name: Its dataclass field, and its key in JSON.
        role: How it scales with the set.
        is_valid: Tests one number.
        requirement: What `is_valid` requires, as an error message states it.
        is_scalar: Whether it must be one number, and not one for each entry of y.
        min_p: The smallest p at which it may be given.
    """

    name: str
    role: Role
    _: KW_ONLY
    is_valid: Callable[[Number], bool] = _is_finite
    requirement: str = "finite"
    is_scalar: bool = False
    min_p: float = 0

    def parse_value(self, value: NumberLike | Iterable[NumberLike]) -> Parameter:
        """Convert `value` to exact numbers; a ValueError names the invalid one and its index."""
        if not isinstance(value, Iterable) or isinstance(value, str | bytes):
            return self._parse_number(value, self.name)
        if self.is_scalar:
            raise ValueError(f"{self.name} must be one number, got {value!r:.60}")
        return tuple(
            self._parse_number(entry, f"{self.name}[{index}]") for index, entry in enumerate(value)
        )

    def _parse_number(self, value: NumberLike, label: str) -> Number:
        """Convert and validate one number, which an error message calls `label`."""
        number = read_number(value, label)
        if not self.is_valid(number):
            raise ValueError(f"{label} must be {self.requirement}, got {value!s:.60}")
        return number


def is_nonnegative(value: Number) -> bool:
    return value >= 0


P = ParameterSpec(
    "p", Role.SHAPE, is_valid=is_nonnegative, requirement="in [0, inf]", is_scalar=True
)
RADIUS = ParameterSpec(
    "radius", Role.SIZE, is_valid=is_nonnegative, requirement="in [0, inf]", is_scalar=True
)


def read_number(value: NumberLike, name: str) -> Number:
    """Convert `value` as `read_fraction` does, but allow an infinity, as a number or a string."""
    if type(value) is float and not math.isnan(value):
        return value
    if isinstance(value, int | Fraction):
        return read_fraction(value, name)
    return _INFINITIES.get(str(value).strip().lower().lstrip("+")) or read_fraction(value, name)


def broadcast_parameter(
    value: Parameter | None, name: str, d: int, default: Number = 0.0
) -> Sequence[Number]:
    """Return the parameter `name` at each of `d` entries, using `default` if `value` is None."""
    if not isinstance(value, tuple):
        return [default if value is None else value] * d
    if len(value) != d:
        raise ValueError(f"{name} has {len(value)} entries, but y has {d}")
    return value


def broadcast_fractions(value: Parameter | None, name: str, d: int) -> list[Fraction]:
    """Return the finite parameter `name` as `d` fractions, which are 0 if `value` is None."""
    return [Fraction(number) for number in broadcast_parameter(value, name, d)]


def parameter_to_json(value: Parameter) -> JsonParameter:
    """Convert `value` to the nearest floats, with "inf" and "-inf" as strings."""
    if isinstance(value, tuple):
        return list(map(parameter_to_json, value, strict=True))
    return str(value) if abs(value) == math.inf else float(value)


def to_common_denominator(values: Sequence[Number]) -> tuple[list[int], int]:
    """Return numerators and one denominator; integers add and sort much faster than fractions."""
    ratios = [value.as_integer_ratio() for value in values]
    common = math.lcm(*{denominator for _, denominator in ratios})
    return [numerator * (common // denominator) for numerator, denominator in ratios], common
