"""Boxes, of which the orthant is one: each entry is clipped, exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import inf

from lpref.sets.base import Enclosure, Set
from lpref.sets.parameters import Number, Parameter, ParameterSpec, Role, broadcast_parameter
from lpref.sets.traits import FloatParameters, Input, SampleRequest, ToleranceTraits, VectorSpec

LOWER = ParameterSpec(
    "lower", Role.LENGTH, is_valid=lambda value: value < inf, requirement="below inf"
)
UPPER = ParameterSpec(
    "upper", Role.LENGTH, is_valid=lambda value: value > -inf, requirement="above -inf"
)

_CLIPPING_TRAITS = ToleranceTraits(has_sums=False, can_cancel=False)
_BOX_INPUTS = (
    Input("textbook", [2, -3, 0.5], {"lower": -1, "upper": 1}),
    Input("bounds", [0, 0.5, 4], {"lower": 1, "upper": 2}),
    Input("bounds", [0, -5], {"lower": -3, "upper": -2}),
    Input("bounds", [3, -3], {"lower": 0.5, "upper": 0.5}),
    Input("bounds", [3, -3, 1], {"lower": [0, -2, 2], "upper": [1, 5, 2]}),
    Input("bounds", [3, -3], {"lower": 0, "upper": inf}),
    Input("bounds", [3, -3], {"lower": [-inf, -1], "upper": [2, inf]}),
)
_ORTHANT_INPUTS = (
    Input("textbook", [2, -1, 0]),
    Input("signs", [-1, -2]),
)


def add_random_bounds(request: SampleRequest, parameters: FloatParameters) -> FloatParameters:
    """Return `parameters` with a random `lower` and `upper` added."""
    lower = request.source.sample_uniform(-1, 0.25)
    upper = request.source.sample_uniform(0.25, 1)
    return {**parameters, "lower": lower, "upper": upper}


@dataclass(frozen=True)
class Box(Set):
    """lower ≤ x ≤ upper."""

    kind = "box"
    schema = (LOWER, UPPER)
    tolerance_traits = _CLIPPING_TRAITS
    vector_spec = VectorSpec(hard_inputs=_BOX_INPUTS, adjust_parameters=add_random_bounds)

    lower: Parameter
    upper: Parameter

    def enclose(self, y: list[Fraction], bits: int) -> Enclosure:
        return Enclosure.from_exact(clip_entries(y, self.lower, self.upper), bits)


class Orthant(Set):
    """x ≥ 0."""

    kind = "orthant"
    tolerance_traits = _CLIPPING_TRAITS
    vector_spec = VectorSpec(hard_inputs=_ORTHANT_INPUTS)

    def enclose(self, y: list[Fraction], bits: int) -> Enclosure:
        return Enclosure.from_exact(clip_entries(y, 0.0, None), bits)


def clip_entries(
    y: Sequence[Number], lower: Parameter | None, upper: Parameter | None
) -> list[Number]:
    """Clip each entry of `y` to [lower, upper]; a bound that is None is infinite."""
    lows = broadcast_parameter(lower, "lower", len(y), -inf)
    highs = broadcast_parameter(upper, "upper", len(y), inf)
    for index, (low, high) in enumerate(zip(lows, highs, strict=True)):
        if low > high:
            raise ValueError(f"the set is empty: lower={low} > upper={high} at index {index}")
    return [min(max(value, low), high) for value, low, high in zip(y, lows, highs, strict=True)]
