"""The l_1 and l_2 spheres. They are not convex, and some y have many nearest points."""

from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from math import inf

from lpref.interval import Interval
from lpref.sets.base import Enclosure, Set
from lpref.sets.parameters import RADIUS, Number, P
from lpref.sets.simplex import project_capped_simplex
from lpref.sets.traits import Input, ToleranceTraits, VectorSpec

_EUCLIDEAN_P = 2
_SUPPORTED_P = (1, _EUCLIDEAN_P)

_HARD_INPUTS = (
    Input("textbook", [2, 1]),
    Input("textbook", [0.1, -0.2]),
    Input("zeros", [0.5, 0]),
    Input("zeros", [0, -0.125, 0, 0], {"radius": 2}),
    Input("zeros", [3, 0, -2.5]),
    Input("ties", [1, -1, 1]),
    Input("one-dimension", [-0.25]),
)


@dataclass(frozen=True)
class Sphere(Set):
    """‖x‖_p = radius, for p = 1 or 2."""

    kind = "sphere"
    schema = (P, RADIUS)
    tolerance_traits = ToleranceTraits(can_cancel=False)
    vector_spec = VectorSpec(hard_inputs=_HARD_INPUTS, p_values=_SUPPORTED_P)

    p: Number
    _: KW_ONLY
    radius: Number = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.p not in _SUPPORTED_P or self.radius == inf:
            raise ValueError(
                "a sphere must have p = 1 or 2, and a finite radius; "
                f"got p={self.p}, radius={self.radius}"
            )

    def enclose(self, y: list[Fraction], bits: int) -> Enclosure:
        if not y:
            raise ValueError("y must have at least one entry, got none")
        if self.p == _EUCLIDEAN_P and any(y):
            scale = self.radius / Interval.from_value(sum(value**2 for value in y), bits).sqrt()
            return Enclosure([[scale * value for value in y]])
        if self.p == _EUCLIDEAN_P:
            x = [self.radius] + [0.0] * (len(y) - 1)
            return Enclosure.from_exact(x, bits)._replace(complete=not self.radius)
        # A nearest point has the signs of y, so |x| is the nearest point of a simplex to |y|.
        magnitudes = project_capped_simplex(
            [abs(value) for value in y], (self.radius,) * len(y), self.radius
        )
        point = [
            Interval.from_value(-magnitude if value < 0 else magnitude, bits)
            for magnitude, value in zip(magnitudes, y, strict=True)
        ]
        # Where y is 0 and x is not, both signs are equally near.
        free_sign_indices = [i for i, value in enumerate(y) if magnitudes[i] and not value]
        ties = [[*point[:i], -point[i], *point[i + 1 :]] for i in free_sign_indices[:1]]
        return Enclosure([point, *ties], complete=len(free_sign_indices) <= 1)
