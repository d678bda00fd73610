"""The error allowed to an answer, for every set but the plain ball and for every prox.

T is that of `lpref.tolerance`. A size is the largest entry of a vector and the Frobenius norm of a
matrix. The problem's size is the largest of those of y, the exact answer and the centre.

    standard    ‖x - exact‖ ≤ T·(the problem's size), which a backward-stable method attains
    extreme     also, x is within T·(its own size) of the set, however far away y is

A cone is invariant under scaling, so no y is far from it. `docs/proofs/set-errors.md` derives the
rules. They depend on a kind only through its `schema` and its `tolerance_traits`.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from lpref import tolerance
from lpref.sets import KINDS, Set
from lpref.sets.parameters import Role
from lpref.sets.traits import ToleranceTraits

type ParameterValues = Mapping[str, Any]
"""A set's parameters, and the `step` of a prox. Callers pass Python or NumPy numbers."""


def list_parameter_names(*roles: Role) -> tuple[str, ...]:
    """List the parameters of all kinds that have one of `roles`, in the order of the registry."""
    specs = (spec for set_class in KINDS.values() for spec in set_class.schema)
    return tuple(dict.fromkeys(spec.name for spec in specs if spec.role in roles))


SCALE_PARAMETERS = ("step", *list_parameter_names(Role.SIZE, Role.LENGTH))
"""The parameters that are multiplied by c when the set is."""

SIZE_PARAMETERS = ("step", *list_parameter_names(Role.SIZE))
"""Those that alone set the scale. A set or a prox has at most one."""

DIRECTION_PARAMETERS = list_parameter_names(Role.DIRECTION)
MAX_DIRECTION_RATIO = 1e3
"""At `standard`, non-zero weights and entries of a normal lie within this factor of 1."""

# Standard normal entries, a unit radius and their ratio all lie within this factor of 1.
_TYPICAL_RATIO = 16.0

# Reading one triangle of a matrix that is symmetric to this many eps changes x by less than T.
_SYMMETRY_ROUNDINGS = 16


def get_traits(kind: str) -> ToleranceTraits:
    """Return the tolerance traits of `kind`, or the defaults if it is not registered."""
    return KINDS.get(kind, Set).tolerance_traits


def compute_relative_tolerance(kind: str, shape: Sequence[int], dtype: str) -> float:
    """Return T for an input of `shape`. A sum spans a vector, or a row and a column of a matrix."""
    term_count = sum(shape) if get_traits(kind).has_sums else 0
    return tolerance.compute_relative_tolerance(dtype, term_count)


def compute_allowed_error(
    kind: str, size: float, solution_size: float, dtype: str, d: int, level: str, relative: float
) -> float:
    """Compute the limit on ‖x - exact‖.

    Args:
        kind: The kind of set.
        size: The size of y.
        solution_size: The larger of the sizes of the exact answer and the centre.
        dtype: The floating-point type.
        d: The number of entries.
        level: "standard" or "extreme".
        relative: The relative tolerance T.

    Returns:
        T times the size that applies at `level`, plus d subnormals.
    """
    is_relative_to_answer = level == "extreme" and not get_traits(kind).can_cancel
    scale = solution_size if is_relative_to_answer else max(size, solution_size)
    return relative * scale + d * tolerance.get_format(dtype).smallest


def has_size_parameter(parameters: ParameterValues) -> bool:
    """Return whether `parameters` give the set a scale; a cone and a prox have none."""
    if "step" in parameters or (parameters.get("p") == 0 and "center" not in parameters):
        return False
    return any(_list_magnitudes(parameters.get(name, ())) for name in SCALE_PARAMETERS)


def compute_max_ratio(p: float, dtype: str) -> float:
    """Bound the numbers that a textbook method can raise to its powers without overflow.

    It takes p-th powers, and q-th powers to bracket the multiplier, in at least float32.

    Returns:
        The largest such number in `dtype`, or 16 if that is larger.
    """
    float_format = tolerance.get_format("float32" if tolerance.get_format(dtype).is_half else dtype)
    power = max(p, p / (p - 1)) if 1 < p < math.inf else 1
    return max(_TYPICAL_RATIO, float((float_format.largest * float_format.eps) ** (1 / power)))


def classify_level(
    parameters: ParameterValues,
    y: Sequence[float],
    exact_max: float,
    dtype: str,
    d: int,
    scales: tuple[float, float] = (tolerance.MIN_STANDARD_SCALE, tolerance.MAX_STANDARD_SCALE),
) -> str:
    """Classify an input. Only the extreme non-zero magnitudes of y and of each parameter count.

    Args:
        parameters: The set's parameters, with `step` for a prox.
        y: The flattened input.
        exact_max: ‖exact - center‖∞.
        dtype: The floating-point type.
        d: The number of entries.
        scales: The smallest and the largest standard scale.

    Returns:
        "standard" or "extreme".
    """
    sizes = [parameters[name] for name in SIZE_PARAMETERS if name in parameters]
    if not (all(math.isfinite(y_i) for y_i in y) and all(0 < size < math.inf for size in sizes)):
        return "extreme"
    float_format = tolerance.get_format(dtype)
    p = parameters.get("p")
    y_magnitudes = _list_magnitudes(y)
    lengths = {
        name: max(magnitudes)
        for name in SCALE_PARAMETERS
        if (magnitudes := _list_magnitudes(parameters.get(name, ())))
    }
    if p == 0:
        del lengths["radius"]
    directions = [
        value
        for name in DIRECTION_PARAMETERS
        for value in _list_magnitudes(parameters.get(name, ()))
    ]
    y_max = max(y_magnitudes, default=0)
    min_scale, max_scale = scales
    is_standard = (
        (not y_max or min_scale <= y_max <= max_scale)
        and all(value * tolerance.MAX_SPREAD >= y_max for value in y_magnitudes)
        # A total, a radius or an offset is a sum over d entries.
        and all(min_scale <= length <= d * max_scale for length in lengths.values())
        and all(1 / MAX_DIRECTION_RATIO <= value <= MAX_DIRECTION_RATIO for value in directions)
    )
    center_max = lengths.pop("center", 0)
    if lengths and "step" not in lengths:
        set_size = max(exact_max, max(lengths.values()) / max(directions, default=1) / d)
        is_standard &= max(y_max, center_max) <= float_format.max_distance_ratio * set_size
    if p and 1 < p < math.inf:
        max_ratio = compute_max_ratio(p, dtype)
        bases = [*sizes, *directions]
        if y_max:
            bases += [y_max, y_max / sizes[0]]
        is_standard &= all(1 / max_ratio <= base <= max_ratio for base in bases)
    return "standard" if is_standard else "extreme"


def is_symmetric(y: Sequence[Sequence[float]], dtype: str) -> bool:
    """Return whether the matrix `y` is symmetric to within 16·eps of its largest entry."""
    y_max = max(abs(value) for row in y for value in row)
    max_difference = _SYMMETRY_ROUNDINGS * tolerance.get_format(dtype).eps * y_max
    return all(abs(y[i][j] - y[j][i]) <= max_difference for i in range(len(y)) for j in range(i))


def _list_magnitudes(value: float | Sequence[float]) -> list[float]:
    """List the absolute values in a number or sequence, except for 0 and infinity."""
    entries = value if isinstance(value, Sequence) else [value]
    return [abs(entry) for entry in entries if 0 < abs(entry) < math.inf]
