"""One test case: an input, its proved answer and the error allowed."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from decimal import ROUND_HALF_UP, Context
from itertools import accumulate
from typing import Any

import mpmath

from lpref import tolerance as tolerance_rules
from lpref.interval import Real, get_context, to_fraction
from lpref.projection import project

type JsonValue = Any
"""What `json.loads` returns."""

DIGITS = 32
"""Significant digits written. Each entry is within 1e-30·‖exact‖∞ of the exact one."""

_ZERO_THRESHOLD = mpmath.ldexp(1, -1400)  # far below 1e-30 of the smallest float64


@dataclass(frozen=True)
class Case:
    """An input and its nearest point.

    Attributes:
        id: A unique name, which is stable between releases.
        family: The name of the input family.
        level: "standard" or "extreme".
        p: The ball's exponent.
        radius: The ball's radius; at p = 0, the number of non-zeros allowed.
        dtype: The floating-point type in which y and the radius are exact.
        y: The input.
        integer: Whether to pass y as an array of integers.
        counts: How often each entry of y and of x repeats; None if each comes once.
        x: The answer, as decimals. For p < 1 any rearrangement among equal |y_i| is right too.
        ties: For 0 < p < 1, the other nearest points.
        objective: For p < 1, the least value of ‖x‖² - 2⟨x, y⟩ on the ball.
        allowed_error: The most that ‖x - exact‖∞ may be at this case's level.
        decisive: False if that is over 1% of the answer, so that a pass shows nothing.
    """

    id: str
    family: str
    level: str
    p: float
    radius: float
    dtype: str
    y: tuple[float, ...]
    x: tuple[str, ...]
    allowed_error: float
    decisive: bool
    counts: tuple[int, ...] | None = None
    integer: bool = False
    objective: str | None = None
    ties: tuple[tuple[str, ...], ...] = ()

    @property
    def d(self) -> int:
        """The dimension."""
        return sum(self.counts) if self.counts else len(self.y)

    def expand(self, runs: Iterable[float | str]) -> list[float]:
        """Return `runs`, which is `y`, `x` or one of `ties`, as d floats repeated by `counts`."""
        values: list[float] = []
        for value, count in zip(runs, self.counts or [1] * len(self.y), strict=True):
            values += [float(value)] * count
        return values

    def input(self) -> list[float]:
        """Return the vector to project, as d floats."""
        return self.expand(self.y)

    def answer(self) -> list[float]:
        """Return the nearest point, as d floats."""
        return self.expand(self.x)

    def allowed(self, tolerance: float | None = None) -> float:
        """Return the allowed error, with `tolerance` in place of T if it is given."""
        return tolerance_rules.compute_allowed_error(
            _compute_max_norm(self.y),
            _compute_max_norm(self.x),
            self.p,
            self.dtype,
            self.d,
            self.level,
            tolerance,
        )

    def to_json(self) -> dict[str, object]:
        """Return the case as case.schema.json describes it, without empty optional fields."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        record = {name: value for name, value in values.items() if value not in (None, ())}
        if not self.integer:
            del record["integer"]
        return record | {"p": encode_p(self.p)}

    @classmethod
    def from_json(cls, record: dict[str, JsonValue]) -> Case:
        """Build a case from `record`, one parsed line of a vector file."""
        values = {name: _convert_to_tuples(value) for name, value in record.items()}
        values["p"] = float(record["p"])
        return cls(**values)


def encode_p(p: float) -> float | str:
    """Return `p` for JSON, in which infinity is the string "inf"."""
    return "inf" if p == math.inf else p


def solve_case(
    y: Iterable[float],
    p: float,
    radius: float,
    dtype: str = "float64",
    *,
    counts: Sequence[int] | None = None,
    integer: bool = False,
    family: str = "custom",
    id: str = "custom",
    level: str | None = None,
) -> Case:
    """Project any input with the reference, and return it as a test case.

    Args:
        y: The input, whose entries should be exact in `dtype`.
        p: Any value in [0, inf].
        radius: The ball's radius; at p = 0, the number of non-zeros allowed.
        dtype: The floating-point type that the allowed error is for.
        counts: How often each entry of y repeats.
        integer: Whether y is to be passed as an array of integers.
        family: The case's family name.
        id: The case's id.
        level: "standard" or "extreme"; by default, the level that the input belongs to.

    Returns:
        The case, with its proved answer and allowed error.

    Raises:
        ValueError: An argument is invalid.
        PrecisionError: No proof was found at the highest precision allowed.

    Examples:
        >>> case = solve_case([3, -4], p=2, radius=1)
        >>> case.x, case.level
        (('0.6', '-0.8'), 'standard')
    """
    entries = [float(value) for value in y]
    p = float(p)
    radius = float(radius)
    solution = project(entries, p, radius, digits=DIGITS + 4, counts=counts)
    if level is None:
        level = (
            "extreme"
            if integer
            else tolerance_rules.classify_level(entries, p, radius, dtype, counts)
        )
    if counts is not None and solution.counts is not None:
        entries = _split_runs(entries, counts, solution.counts)
    x = tuple(map(_format_entry, solution.x))
    d = sum(counts) if counts else len(entries)
    allowed_error = tolerance_rules.compute_allowed_error(
        _compute_max_norm(entries), _compute_max_norm(x), p, dtype, d, level
    )
    return Case(
        id=id,
        family=family,
        level=level,
        p=p,
        radius=radius,
        dtype=dtype,
        y=tuple(entries),
        x=x,
        allowed_error=allowed_error,
        decisive=tolerance_rules.is_decisive(allowed_error, _compute_max_norm(x)),
        counts=tuple(solution.counts) if solution.counts else None,
        integer=integer,
        objective=format_decimal(solution.objective, DIGITS) if p < 1 else None,
        ties=tuple(tuple(map(_format_entry, tie)) for tie in solution.ties),
    )


def _split_runs(y: list[float], counts: Sequence[int], split_counts: list[int]) -> list[float]:
    """Return the value of `y` on each run of `split_counts`, a refinement of its `counts`."""
    run_ends = list(accumulate(counts))
    values = []
    index = 0
    for end in accumulate(split_counts):
        if end > run_ends[index]:
            index += 1
        values.append(y[index])
    return values


def format_decimal(value: Real, digits: int) -> str:
    """Format `value` with `digits` digits, rounding half up as mpmath 1.3 does and 1.5 does not."""
    rounded = Context(digits, ROUND_HALF_UP).divide(*to_fraction(value).as_integer_ratio())
    return str(mpmath.nstr(get_context(8 * digits).mpf(str(rounded)), digits))


def _format_entry(value: Real) -> str:
    """Format an entry of an answer with DIGITS digits, or as 0.0 if it is negligible."""
    return format_decimal(value, DIGITS) if abs(value) > _ZERO_THRESHOLD else "0.0"


def _compute_max_norm(values: Iterable[float | str]) -> float:
    return max((abs(float(value)) for value in values), default=0.0)


def _convert_to_tuples(value: JsonValue) -> JsonValue:
    """Replace each list in the JSON `value` by a tuple, recursively."""
    return tuple(map(_convert_to_tuples, value)) if isinstance(value, list) else value
