"""The simplex, exactly: x = clip(y - τ, 0, cap), at the τ for which Σx is the total."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from math import inf

from lpref.problem import NumberLike
from lpref.sets.base import Enclosure, Set
from lpref.sets.box import clip_entries
from lpref.sets.parameters import (
    Number,
    Parameter,
    ParameterSpec,
    Role,
    broadcast_parameter,
    is_nonnegative,
    read_number,
    to_common_denominator,
)
from lpref.sets.traits import Input, ToleranceTraits, VectorSpec

TOTAL = ParameterSpec(
    "total",
    Role.SIZE,
    is_valid=lambda value: 0 <= value < inf,
    requirement="finite and not negative",
    is_scalar=True,
)
CAP = ParameterSpec("cap", Role.LENGTH, is_valid=is_nonnegative, requirement="in [0, inf]")

_HARD_INPUTS = (
    Input("textbook", [0.2, 0.1, -0.5]),
    Input("textbook", [2, 1.5]),
    Input("textbook", [0.25, 0.125]),
    Input("signs", [-3, -2.5, -7]),
    Input("signs", [1.5, -0.5]),
    Input("ties", [1, 1, 1]),
    Input("ties", [2, 1, 1, 0.5]),
    Input("one-dimension", [-3], {"total": 2}),
    Input("cap", [2, 1], {"cap": 0.6}),
    Input("cap", [3, 1, 0.9, 0.2, -1], {"cap": 0.4}),
    Input("cap", [5, 4, -3, -4], {"cap": 0.5}),
    Input("cap", [0.3, -2, 1, 7], {"cap": 0.25}),
    Input("cap", [1, 0.9, 0.1], {"cap": [0.25, 1, 0.5]}),
    Input("cap", [3, 0.5, 0.25], {"cap": [0, 1, 1]}),
    Input("cap", [0.7, 0.1], {"cap": 5}),
    Input("masked", [0.5, -inf, 0.25]),
    Input("masked", [-inf, -inf, -3]),
    Input("masked", [2, -inf, 1, 0.9], {"cap": 0.5}),
    Input("far", [1e17, 1]),
    Input("far", [-1e17, 0.5, 0.25]),
    Input("far", [2.0**22 + 0.5, 2.0**22, 0]),
    Input("far", [1e17, 0.5, 0.375], {"cap": 0.625}),
)


@dataclass(frozen=True)
class Simplex(Set):
    """0 ≤ x ≤ cap and Σx = total. An entry of y may be -inf, and then x is 0 there."""

    kind = "simplex"
    schema = (TOTAL, CAP)
    tolerance_traits = ToleranceTraits(can_cancel=False)
    vector_spec = VectorSpec(hard_inputs=_HARD_INPUTS)

    total: Number = 1.0
    _: KW_ONLY
    cap: Parameter | None = None

    def read(self, y: Iterable[NumberLike]) -> list[Fraction | None]:
        """Convert `y` to fractions, with None for each masked entry of -inf."""
        if isinstance(y, str | bytes) or not isinstance(y, Iterable):
            return super().read(y)
        values = list(y)
        masked_indices = {
            index for index, value in enumerate(values) if read_number(value, f"y[{index}]") == -inf
        }
        entries = super().read(
            0 if index in masked_indices else value for index, value in enumerate(values)
        )
        return [None if index in masked_indices else entry for index, entry in enumerate(entries)]

    def enclose(self, y: list[Fraction | None], bits: int) -> Enclosure:
        pairs = zip(y, broadcast_parameter(self.cap, "cap", len(y), inf), strict=True)
        # A masked entry is one whose cap is 0, and no entry can exceed the total anyway.
        caps = tuple(0.0 if value is None else min(cap, self.total) for value, cap in pairs)
        entries = [value or Fraction(0) for value in y]
        return Enclosure.from_exact(project_capped_simplex(entries, caps, self.total), bits)


def project_capped_simplex(
    y: Sequence[Fraction], caps: tuple[Number, ...], total: Number
) -> list[Number]:
    """Project `y` onto {0 ≤ x ≤ caps, Σx = total}, exactly. The caps must be finite.

    Σx is piecewise linear in τ. The search lowers τ through the breakpoints, where an entry leaves
    0 or reaches its cap, and ends on the piece where Σx reaches `total`.

    Returns:
        The nearest point.

    Raises:
        ValueError: The caps sum to less than `total`.
    """
    d = len(y)
    (*numerators, remaining_total), denominator = to_common_denominator([*y, *caps, total])
    if not remaining_total:
        return [0.0] * d
    values, integer_caps = numerators[:d], numerators[d:]
    breakpoints = [(value, 1) for value in values]
    breakpoints += [(value - cap, -1) for value, cap in zip(values, integer_caps, strict=True)]
    tau = 0
    free_count = 0  # The number of entries strictly between 0 and their cap.
    for next_tau, count_change in sorted(breakpoints, reverse=True):
        increase = free_count * (tau - next_tau)
        if increase >= remaining_total:
            threshold = Fraction(tau * free_count - remaining_total, free_count * denominator)
            return clip_entries([value - threshold for value in y], 0.0, caps)
        remaining_total -= increase
        tau = next_tau
        free_count += count_change
    raise ValueError(f"the set is empty: sum(cap)={sum(caps)} < total={total} on unmasked entries")
