"""The definition of the standard level.

A case is standard if it is passed as floats in a common layout, and its smallest and largest rows
meet every condition of the spec's `StandardLimits`. Every other case is extreme. All the conditions
are in this file.

The limits of the l_p ball include every golden vector that `lpref` stores as standard. They add the
cases that are ordinary only because they are long, or because the user chose p.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np

from certify.arguments import Array
from certify.conformance.capabilities import EXTREME_LAYOUTS
from certify.conformance.case import TestCase
from certify.conformance.fast_solution import solve_fast
from certify.conformance.operator_config import OperatorConfig
from certify.conformance.tolerance.arithmetic import norm
from certify.record import Level
from lpref import tolerance
from lpref.sets import tolerance as set_tolerance

type Condition = Callable[[TestCase, StandardLimits], bool]


@dataclass(frozen=True, kw_only=True, eq=False)
class StandardLimits:
    """The limits of one spec's standard level.

    Attributes:
        conditions: What a standard row must satisfy. Each may assume those before it.
        scale_range: The range of ‖y‖∞ and of the size of the set.
        max_distance_ratio: The greatest ‖y‖∞ / ‖exact‖∞.
        max_power_base: The greatest ratio of magnitudes whose powers stay in range.
        vector_parameters: The scale parameters that may have one value for each entry.
        is_well_posed: Whether a case has a solution that its dtype can represent.
    """

    conditions: tuple[Condition, ...]
    scale_range: tuple[float, float]
    max_distance_ratio: float
    max_power_base: float = math.inf
    vector_parameters: frozenset[str] = frozenset()
    is_well_posed: Callable[[TestCase], bool] = lambda case: True
    _levels: WeakKeyDictionary[TestCase, Level] = field(
        default_factory=WeakKeyDictionary, init=False, repr=False
    )

    def classify(self, case: TestCase) -> Level:
        """Return the level of `case`, which is cached for as long as the case lives."""
        level = self._levels.get(case)
        if level is None:
            level = self._levels[case] = "standard" if self._is_standard(case) else "extreme"
        return level

    def _is_standard(self, case: TestCase) -> bool:
        if case.is_integer or case.layout in EXTREME_LAYOUTS:
            return False
        if not case.batch_shape:
            return all(condition(case, self) for condition in self.conditions)
        smallest = int(np.where(case.row_max > 0, case.row_max, np.inf).argmin())
        largest = int(case.row_max.argmax())
        return all(self._is_standard(case.select_row(index)) for index in {smallest, largest})


def make_ball_limits(config: OperatorConfig) -> StandardLimits:
    """Return the limits for an l_p ball about 0.

    At `max_distance_ratio`, a method that subtracts a threshold from y keeps nine digits of the
    solution in float64, three in float32, and a bit or two in 16 bits.

    Returns:
        Limits whose scales are narrowed so that p-th and q-th powers stay in range.
    """
    form = config.float_format
    low, high = _compute_scale_range(form)
    max_base = set_tolerance.compute_max_ratio(config.template_case.p, config.dtype)
    return StandardLimits(
        conditions=(
            has_finite_positive_radius,
            has_standard_p,
            has_standard_ball_scales,
            has_bounded_spread,
            has_representable_powers,
            is_near_ball,
        ),
        scale_range=(max(low, 1 / max_base), min(high, max_base)),
        max_distance_ratio=0.5 / form.eps if form.is_half else 100 * form.max_distance_ratio,
        max_power_base=max_base,
    )


def make_set_limits(
    config: OperatorConfig,
    is_well_posed: Callable[[TestCase], bool],
    extra_conditions: tuple[Condition, ...] = (),
) -> StandardLimits:
    """Return the limits for any other set or prox, with any `extra_conditions` of its own."""
    return StandardLimits(
        conditions=(
            has_standard_parameter_shapes,
            is_unmasked_and_well_posed,
            *extra_conditions,
            has_standard_set_magnitudes,
        ),
        scale_range=_compute_scale_range(config.float_format),
        max_distance_ratio=config.float_format.max_distance_ratio,
        vector_parameters=frozenset(
            filter(config.is_vector_parameter, set_tolerance.SCALE_PARAMETERS)
        ),
        is_well_posed=is_well_posed,
    )


def has_finite_positive_radius(case: TestCase, limits: StandardLimits) -> bool:
    return 0 < case.radius < math.inf


def has_standard_p(case: TestCase, limits: StandardLimits) -> bool:
    """Return whether the user chose p, or it is neither very near 1 nor huge."""
    is_listed = any(low <= case.p <= high for low, high in tolerance.STANDARD_P)
    return is_listed or case.capabilities.has_explicit_p


def has_standard_ball_scales(case: TestCase, limits: StandardLimits) -> bool:
    """Return whether ‖y‖∞ and the radius for each entry lie in `limits.scale_range`."""
    low, high = limits.scale_range
    return all(low <= scale <= high for scale in _list_ball_scales(case, limits))


def has_bounded_spread(case: TestCase, limits: StandardLimits) -> bool:
    """Return whether every non-zero entry is within a factor MAX_SPREAD of the largest."""
    magnitudes = np.abs(case.y)
    return not magnitudes[magnitudes < case.y_max / tolerance.MAX_SPREAD].any()


def has_representable_powers(case: TestCase, limits: StandardLimits) -> bool:
    """Return whether the powers that a textbook method takes of y and the radius stay in range."""
    if not (case.y_max and case.p):
        return True
    scales = _list_ball_scales(case, limits)
    max_radius = set_tolerance.compute_max_ratio(1, case.dtype)
    return max(scales) <= limits.max_power_base * min(scales) and case.radius <= max_radius


def is_near_ball(case: TestCase, limits: StandardLimits) -> bool:
    """Return whether ‖y‖∞ / ‖exact‖∞ is at most `limits.max_distance_ratio`."""
    if not (case.y_max and case.p):
        return True
    # The first test implies the second, and needs no projection.
    if case.y_max * case.d ** (1 / max(case.p, 1)) <= limits.max_distance_ratio * case.radius:
        return True
    return case.y_max <= limits.max_distance_ratio * norm(solve_fast(case), math.inf)


def is_standard_golden_vector(case: TestCase, limits: StandardLimits) -> bool:
    """Return whether `lpref` stores this input to the l_p ball as standard."""
    entries, counts = np.unique(case.y, return_counts=True)
    level = tolerance.classify_level(
        entries.tolist(), case.p, case.radius, case.dtype, counts.tolist()
    )
    return level == "standard"


def has_standard_parameter_shapes(case: TestCase, limits: StandardLimits) -> bool:
    """Return whether only `limits.vector_parameters` are vectors; correct code may need scalars."""
    return all(
        np.ndim(case.arguments.get(name, 0)) == 0
        for name in set_tolerance.SCALE_PARAMETERS
        if name not in limits.vector_parameters
    )


def is_unmasked_and_well_posed(case: TestCase, limits: StandardLimits) -> bool:
    return bool(np.isfinite(case.y).all()) and limits.is_well_posed(case)


def is_symmetric_matrix(case: TestCase, limits: StandardLimits) -> bool:
    """Return whether y equals its transpose, up to rounding."""
    return set_tolerance.is_symmetric(case.y.tolist(), case.dtype)


def has_standard_set_magnitudes(case: TestCase, limits: StandardLimits) -> bool:
    """Return whether y, the parameters and the solution have magnitudes that `lpref` allows."""
    solution_max = norm(solve_fast(case) - case.arguments.get("center", 0), math.inf)
    level = set_tolerance.classify_level(
        summarize_arguments(case),
        _compute_magnitude_range(case.y),
        solution_max,
        case.dtype,
        case.d,
        limits.scale_range,
    )
    return level == "standard"


def summarize_arguments(case: TestCase) -> dict[str, object]:
    """Return the arguments for `lpref`, with each array reduced to its range of magnitudes."""
    return {
        name: _compute_magnitude_range(np.asarray(value)) if np.ndim(value) else value
        for name, value in case.arguments.items()
    }


def _compute_magnitude_range(values: Array) -> list[float]:
    """Return the smallest and the largest finite non-zero magnitude, or [] if there is none."""
    magnitudes = np.abs(values[np.isfinite(values) & (values != 0)])
    return [float(magnitudes.min()), float(magnitudes.max())] if magnitudes.size else []


def _compute_scale_range(form: tolerance.Format) -> tuple[float, float]:
    """Return scales within the normal numbers, with a margin for smaller entries and for a norm."""
    low = max(tolerance.MIN_STANDARD_SCALE, 16 * form.smallest / form.eps)
    return low, min(tolerance.MAX_STANDARD_SCALE, form.largest / 4)


def _list_ball_scales(case: TestCase, limits: StandardLimits) -> list[float]:
    """Return ‖y‖∞ unless it is 0, and the scale of the radius unless it is a count."""
    scales = [case.y_max] if case.y_max else []
    if case.p:
        # A ball that holds d ordinary entries is ordinary, though its radius grows as d^(1/p).
        radius_per_entry = case.radius * math.exp(-math.log(case.d) / case.p)
        min_scale, _ = limits.scale_range
        scales.append(max(radius_per_entry, min(case.radius, case.y_max or min_scale)))
    return scales
