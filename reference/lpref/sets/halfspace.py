"""Halfspaces and hyperplanes, exactly: x = y - normal·(⟨normal, y⟩ - offset) / ‖normal‖²."""

from dataclasses import dataclass
from fractions import Fraction

from lpref.sets.base import Enclosure, Set
from lpref.sets.parameters import Number, Parameter, ParameterSpec, Role, broadcast_fractions
from lpref.sets.traits import Input, VectorSpec

NORMAL = ParameterSpec("normal", Role.DIRECTION)
OFFSET = ParameterSpec("offset", Role.LENGTH, is_scalar=True)

_HARD_INPUTS = (
    Input("textbook", [2, 2], {"normal": [1, 2], "offset": 1}),
    Input("textbook", [-2, 0.5], {"normal": [3, 4], "offset": 1}),
    Input("textbook", [3, 1], {"normal": [1, -1], "offset": 0}),
    Input("zeros", [0, 0], {"normal": [3, -4], "offset": -2}),
    Input("zeros", [3, 2, 1], {"normal": [0, 0.5, 0], "offset": 0.25}),
    Input("one-dimension", [3], {"normal": [-2], "offset": -7}),
    Input("normal", [3, 1], {"normal": [0.003, 0.004], "offset": 0.001}),
    Input("normal", [3, 1], {"normal": [300, -400], "offset": 100}),
    Input("normal", [3, 1], {"normal": [3e-25, 4e-25], "offset": 1e-25}),
    Input("normal", [3, 1], {"normal": [3e200, 4e200], "offset": 1e200}),
    Input("far", [2.0**60, 2.0**61], {"normal": [1, 2], "offset": 1}),
)


@dataclass(frozen=True)
class Hyperplane(Set):
    """⟨normal, x⟩ = offset."""

    kind = "hyperplane"
    schema = (NORMAL, OFFSET)
    vector_spec = VectorSpec(hard_inputs=_HARD_INPUTS)

    normal: Parameter
    offset: Number

    def enclose(self, y: list[Fraction], bits: int) -> Enclosure:
        terms = list(zip(broadcast_fractions(self.normal, "normal", len(y)), y, strict=True))
        if not (squared_norm := sum(normal_i * normal_i for normal_i, _ in terms)):
            raise ValueError("normal must not be 0")
        violation = self.compute_violation(
            sum(normal_i * y_i for normal_i, y_i in terms) - Fraction(self.offset)
        )
        multiplier = violation / squared_norm
        return Enclosure.from_exact((y_i - normal_i * multiplier for normal_i, y_i in terms), bits)

    def compute_violation(self, residual: Fraction) -> Fraction:
        """Return the part of `residual` = ⟨normal, y⟩ - offset that the projection removes."""
        return residual


class Halfspace(Hyperplane):
    """⟨normal, x⟩ ≤ offset."""

    kind = "halfspace"

    def compute_violation(self, residual: Fraction) -> Fraction:
        return max(residual, Fraction(0))
