"""One test case of the second schema: any set or prox."""

import math
from dataclasses import dataclass, fields

from lpref import sets, tolerance
from lpref.interval import Real
from lpref.sets import tolerance as set_tolerance
from lpref.sets.base import MATRIX_NDIM
from lpref.sets.parameters import parameter_to_json
from lpref.sets.tolerance import ParameterValues
from lpref.sets.traits import Input
from lpref.vectors.case import format_decimal
from lpref.vectors.sets.families import Nested, map_nested

DIGITS = 20
"""Significant digits written, which leaves each entry within 1e-19 of the problem's size."""

_GUARD_DIGITS = 2


@dataclass(frozen=True)
class SetCase:
    """An input and its answer, field for field as in the JSON.

    Attributes:
        id: A unique name, which is stable between releases.
        family: The name of the input family.
        level: "standard" or "extreme".
        dtype: The type in which y and the parameters are exact.
        set: The JSON form that `lpref.sets.from_json` reads.
        y: A vector or a list of rows, with numbers of `dtype`, and "-inf" for a masked entry.
        x: The answer, as decimals.
        allowed_error: The most that x may be off: in any entry, or for a matrix in Frobenius norm.
        decisive: False if that is over 1% of the answer, so that a pass shows nothing.
        step: If present, x is the prox of step times the set's norm.
        allowed_off_set: If present, x must also be this close to some point of the set.
        ties: Other nearest points.
        unique: False if points besides x and `ties` may be as near.
    """

    id: str
    family: str
    level: str
    set: ParameterValues
    dtype: str
    y: list[Nested]
    x: list[Nested]
    allowed_error: float
    decisive: bool
    step: float | None = None
    allowed_off_set: float | None = None
    ties: list[list[Nested]] | None = None
    unique: bool | None = None

    def to_json(self) -> dict[str, object]:
        """Return the fields that are not None, as sets/case.schema.json describes them."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if value is not None}


def solve_set_case(kind: str, case_input: Input, dtype: str, case_id: str) -> SetCase:
    """Solve `case_input`, whose numbers are exact in `dtype`, and derive its allowed error."""
    y = case_input.y
    parameters: dict[str, Nested] = dict(case_input.parameters)
    step = parameters.pop("step", None)
    constraint_set = sets.from_json({"kind": kind} | parameters)
    if step is None:
        solution = constraint_set.project(y, DIGITS + _GUARD_DIGITS)
    else:
        solution = constraint_set.prox(y, step, DIGITS + _GUARD_DIGITS)

    is_matrix = constraint_set.ndim == MATRIX_NDIM
    flat_y = _flatten_point(y, is_matrix)
    flat_x = _flatten_point(solution.x, is_matrix)
    d = len(flat_y)
    center = parameters.get("center", [0] * d)
    exact_max = max(abs(x_i - center_i) for x_i, center_i in zip(flat_x, center, strict=True))
    level = set_tolerance.classify_level(case_input.parameters, flat_y, exact_max, dtype, d)
    if constraint_set.tolerance_traits.expects_symmetric_input:
        rows: Nested = y
        if not set_tolerance.is_symmetric(rows, dtype):
            level = "extreme"

    shape = (len(y), d // len(y)) if is_matrix else (d,)
    relative = set_tolerance.compute_relative_tolerance(kind, shape, dtype)
    x_size = _compute_size(flat_x, is_matrix)
    solution_size = max(x_size, *(abs(center_i) for center_i in center))
    allowed_error, allowed_off_set = (
        set_tolerance.compute_allowed_error(kind, size, solution_size, dtype, d, level, relative)
        for size in (_compute_size(flat_y, is_matrix), solution_size)
    )
    has_feasibility_limit = (
        level == "extreme"
        and set_tolerance.has_size_parameter(case_input.parameters)
        and allowed_off_set < allowed_error
    )

    def format_entry(value: Real) -> str:
        """Format `value`, or 0 if it is within the error bound of 0, where its digits are noise."""
        return format_decimal(value, DIGITS) if abs(value) > solution.error_bound else "0.0"

    description = constraint_set.to_json()
    return SetCase(
        id=case_id,
        family=case_input.family,
        level=level,
        set={key: value for key, value in description.items() if key in ("kind", *parameters)},
        dtype=dtype,
        y=map_nested(parameter_to_json, y),
        x=map_nested(format_entry, solution.x),
        allowed_error=allowed_error,
        decisive=tolerance.is_decisive(allowed_error, x_size),
        step=step,
        allowed_off_set=allowed_off_set if has_feasibility_limit else None,
        ties=map_nested(format_entry, solution.ties) or None,
        unique=None if solution.complete else False,
    )


def _flatten_point(point: Nested, is_matrix: bool) -> list[float]:
    """List the entries of a vector or matrix `point` as floats, row after row."""
    rows = point if is_matrix else [point]
    return [float(value) for row in rows for value in row]


def _compute_size(entries: list[float], is_matrix: bool) -> float:
    """Return the Frobenius norm of a matrix's finite `entries`, or the max norm of a vector's."""
    magnitudes = [abs(value) for value in entries if math.isfinite(value)]
    return math.hypot(*magnitudes) if is_matrix else max(magnitudes)
