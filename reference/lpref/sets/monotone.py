"""Isotonic regression, by pooling adjacent violators in integer arithmetic.

Clipping the unbounded answer gives the bounded one, as both bounds are the same at every entry.
"""

from dataclasses import dataclass
from fractions import Fraction

from lpref.interval import Interval
from lpref.sets.base import Enclosure, Set
from lpref.sets.box import LOWER, UPPER, add_random_bounds, clip_entries
from lpref.sets.parameters import Number, to_common_denominator
from lpref.sets.traits import FloatParameters, Input, SampleRequest, VectorSpec

_HARD_INPUTS = (
    Input("textbook", [2, 1]),
    Input("textbook", [1, 3, 2, 4]),
    Input("pools", [3, 4, 5, -9]),
    Input("pools", [5, 4, 3, 2, 0.5]),
    Input("pools", [2, 1, 4, 3, 0.5, 6, -1]),
    Input("ties", [2, 2, 1, 1, 2]),
    Input("bounds", [5, -1, 0.5], {"lower": 0, "upper": 2}),
    Input("bounds", [0.5, -3, 4, 3], {"lower": -1}),
    Input("bounds", [-2, 4, 0], {"upper": 1.5}),
    Input("bounds", [0, 0], {"lower": 1, "upper": 2}),
)


def _add_bounds_at_odd_d(request: SampleRequest, parameters: FloatParameters) -> FloatParameters:
    """Add random bounds to `parameters` if `request.d` is odd, so that both forms are tested."""
    return add_random_bounds(request, parameters) if request.d % 2 else parameters


@dataclass(frozen=True, kw_only=True)
class Monotone(Set):
    """lower ≤ x_1 ≤ … ≤ x_d ≤ upper."""

    kind = "monotone"
    schema = (LOWER, UPPER)
    vector_spec = VectorSpec(hard_inputs=_HARD_INPUTS, adjust_parameters=_add_bounds_at_odd_d)

    lower: Number | None = None
    upper: Number | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, bound in self.parameters.items():
            if isinstance(bound, tuple):
                raise ValueError(f"{name} must be one number for a monotone set, got {len(bound)}")

    def enclose(self, y: list[Fraction], bits: int) -> Enclosure:
        numerators, denominator = to_common_denominator(y)
        pools = _pool_adjacent_violators(numerators)
        means = [Fraction(total, length * denominator) for total, length in pools]
        x: list[Interval] = []
        for mean, (_, length) in zip(
            clip_entries(means, self.lower, self.upper), pools, strict=True
        ):
            x += [Interval.from_value(mean, bits)] * length
        return Enclosure([x])


def _pool_adjacent_violators(values: list[int]) -> list[tuple[int, int]]:
    """Merge adjacent `values` into pools of increasing mean, and return each (total, length)."""
    pools: list[tuple[int, int]] = []
    for total in values:
        length = 1
        while pools:
            previous_total, previous_length = pools[-1]
            if previous_total * length < total * previous_length:
                break
            pools.pop()
            total += previous_total
            length += previous_length
        pools.append((total, length))
    return pools
