"""The balls whose projection is rational, and so exact: p = 0 and p = 1."""

from collections.abc import Sequence
from fractions import Fraction


def compute_l1_threshold(a: list[Fraction], counts: Sequence[int | Fraction]) -> Fraction:
    """Return the λ with Σ counts·max(a - λ, 0) = 1, for descending `a` outside the unit ball."""
    total = support_size = Fraction(0)
    for value, count in zip(a, counts, strict=True):
        if support_size and value * support_size <= total - 1:
            break
        total += value * count
        support_size += count
    return (total - 1) / support_size


def select_largest_entries(
    magnitudes: list[Fraction], counts: list[int], max_count: int
) -> list[tuple[Fraction, int]]:
    """Return the first `max_count` entries of the descending runs, as (magnitude, length)."""
    selected_runs = []
    for magnitude, count in zip(magnitudes, counts, strict=True):
        if max_count > 0:
            selected_runs.append((magnitude, min(count, max_count)))
        max_count -= count
    return selected_runs
