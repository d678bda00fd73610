"""Boundary values on both sides of the constants in a subject's code, where it may branch."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

_MAX_CONSTANTS = 40
_MAX_MAGNITUDE = 1e100  # No standard case has such a number, and sums of it could overflow.
_RELATIVE_STEP = 1e-3
_MAX_LENGTH = 2**22
_MAX_ROWS = 2**17
_COVERED_CONSTANTS = (1, 2)  # Every check tests both sides of these already.


class Overrides(TypedDict, total=False):
    """Exact values that a case must have, instead of the random ones of its recipe."""

    length: float
    row_count: float
    y_max: float
    set_size: float
    size_ratio: float
    entry: float
    relative_entry: float  # One entry, as a fraction of ‖y‖∞.


def list_boundary_values(constants: Sequence[float], accepts_batches: bool) -> list[Overrides]:
    """Return overrides that use each of `constants` as a count, a magnitude and a ratio."""
    usable = [
        constant
        for constant in constants
        if constant not in _COVERED_CONSTANTS and 1 / _MAX_MAGNITUDE < constant < _MAX_MAGNITUDE
    ]
    return [
        overrides
        for constant in usable[:_MAX_CONSTANTS]
        for overrides in _iter_overrides(constant, accepts_batches)
    ]


def _iter_overrides(constant: float, accepts_batches: bool) -> Iterator[Overrides]:
    """Yield values around `constant` as a count, as a magnitude and as a ratio."""
    if constant == int(constant):
        for count in (constant - 1, constant, constant + 1, 2 * constant, 2 * constant + 1):
            if count <= _MAX_LENGTH:
                yield {"length": count}
            if count <= _MAX_ROWS and accepts_batches:
                yield {"row_count": count}
    for value in (constant * (1 - _RELATIVE_STEP), constant, constant * (1 + _RELATIVE_STEP)):
        yield {"y_max": value}
        yield {"set_size": value}
        yield {"entry": value}
    fraction = min(constant, 1 / constant)
    for value in (fraction * 0.9, fraction * 1.1):
        for size_ratio in (value, 1 / value, abs(1 - value), 1 + value):
            yield {"size_ratio": size_ratio}
        yield {"relative_entry": value}
