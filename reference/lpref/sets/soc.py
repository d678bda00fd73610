"""The second-order cone. Which of its three cases holds is decided exactly, on squares."""

from fractions import Fraction

from lpref.interval import Interval
from lpref.sets.base import Enclosure, Set
from lpref.sets.traits import Input, VectorSpec

_HARD_INPUTS = (
    Input("textbook", [1, 3, 4]),
    Input("inside", [6, 3, -4]),
    Input("boundary", [5, 3, 4]),
    Input("polar", [-6, 3, 4]),
    Input("polar", [-5, 3, 4]),
    Input("polar", [-4.99, 3, 4]),
    Input("zeros", [0, 3, -4]),
    Input("zeros", [2, 0, 0]),
    Input("zeros", [-2, 0, 0]),
    Input("one-dimension", [2]),
    Input("one-dimension", [-2]),
)


class SecondOrderCone(Set):
    """‖x[1:]‖₂ ≤ x[0]."""

    kind = "soc"
    vector_spec = VectorSpec(hard_inputs=_HARD_INPUTS)

    def enclose(self, y: list[Fraction], bits: int) -> Enclosure:
        if not y:
            raise ValueError("y must have at least one entry, got none")
        height, *tail = y
        squared_norm = sum(value**2 for value in tail)
        if squared_norm <= height**2:
            return Enclosure.from_exact(y if height > 0 else [0.0] * len(y), bits)
        norm = Interval.from_value(squared_norm, bits).sqrt()
        new_height = (norm + height) / 2
        scale = new_height / norm
        return Enclosure([[new_height, *(scale * value for value in tail)]])
