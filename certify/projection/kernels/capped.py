"""The simplex with caps: x = clip(y - τ, 0, cap).

A search finds an `anchor` above τ with no entry between the two. On the entries from there up,
Σ min(y - anchor + s, cap) is concave in s, so Newton's method increases to s = anchor - τ. Every
term is a sum of two non-negative numbers, so nothing cancels, however large y is.
"""

import math
from functools import partial
from typing import NamedTuple

from certify.arguments import Array
from certify.projection.kernels.shared.constants import OVERFLOW_THRESHOLD
from certify.projection.kernels.shared.rows import sum_lane_pairs
from certify.simd.compiling import inlined, kernel
from certify.simd.elementary import EPSILON, maximum, minimum, two_sum, where
from certify.simd.lanes import WIDTH, Real
from certify.simd.memory import any_lane, lane_max, lane_sum, load, load_filled, splat, store

_STEPS_BEFORE_BISECTION = 8  # After these, every other step halves the bracket; tuned for speed.


class Problem(NamedTuple):
    """One row of the capped simplex."""

    y: Array
    caps: Array | None  # One cap for each entry.
    cap: float  # The cap of every entry if `caps` is None.
    total: float  # Already multiplied by `scale`.
    scale: float  # A power of two that keeps sums of caps in range.


@inlined
def _load_entries_and_caps(problem: Problem, i: int) -> tuple[Real, Real]:
    """Return WIDTH scaled entries of `problem.y` from index `i` on, and their scaled caps."""
    y, caps, cap, total, scale = problem
    limit = minimum(load_filled(caps, i, cap) * scale, 2 * total)
    return load_filled(y, i, -math.inf) * scale, limit


@inlined
def _compute_deficit(
    problem: Problem, anchor: float, shift: float
) -> tuple[float, float, float, float]:
    """Evaluate x_i = min(y_i - anchor + shift, cap_i) over the entries y_i ≥ `anchor`.

    Returns:
        total - Σx in doubled precision; the number of those entries that are below their caps; and
        the nearest entries strictly below and strictly above `anchor`.
    """
    sums = errors = counts = splat(0.0)
    next_below = splat(-math.inf)
    next_above = splat(math.inf)
    for i in range(0, len(problem.y), WIDTH):
        entries, cap = _load_entries_and_caps(problem, i)
        uncapped = (entries - anchor) + shift
        is_kept = entries >= anchor
        sums, carry = two_sum(sums, where(is_kept, minimum(uncapped, cap), 0.0))
        errors = errors + carry
        counts = where(is_kept & (uncapped < cap), counts + 1.0, counts)
        next_below = where(is_kept, next_below, maximum(entries, next_below))
        next_above = where(entries > anchor, minimum(entries, next_above), next_above)
    high, low = sum_lane_pairs(sums, errors)
    return (
        (problem.total - high) - low,
        lane_sum(counts),
        lane_max(next_below),
        -lane_max(-next_above),
    )


@inlined
def _find_anchor(problem: Problem, lowest: float, highest: float, guess: float) -> float:
    """Return a value above the threshold τ with no entry of `problem.y` between the two.

    Safeguarded Newton steps start at `guess`. Each removes at least one entry from the range
    `lowest` to `highest`, and the search ends when that range is empty.

    Returns:
        The anchor, in the scaled units of `problem`.
    """
    total = problem.total
    anchor = highest
    steps = 0
    while lowest <= highest:
        trial = min(max(guess, lowest), highest)
        deficit, free_count, next_below, next_above = _compute_deficit(problem, trial, 0.0)
        # Newton's step for log Σx, which is nearly linear in a tail.
        guess = trial + (total - deficit) / free_count * math.log1p(-deficit / total)
        steps = steps + 1
        if deficit > 0:
            anchor = trial
            highest = next_below
            is_bracketed = guess >= lowest
        else:
            lowest = next_above
            is_bracketed = guess <= highest
        if not is_bracketed or (steps > _STEPS_BEFORE_BISECTION and steps % 2):
            guess = lowest / 2 + highest / 2
    return anchor


@partial(kernel, allocates=False)
def impose_caps(y: Array, caps: Array | None, cap: float, totals: Array, x: Array) -> bool:
    """Correct `x`, the simplex projection without caps, in each row that reaches a cap.

    Newton's method on the piecewise linear Σx ends when the number of entries below their caps
    stops falling, which is exact. The module's docstring derives the method.

    Args:
        y: The input vectors, one in each row.
        caps: One cap for each column, or None.
        cap: The cap of every entry if `caps` is None.
        totals: The required sum of each row.
        x: On entry the projection without caps, and on return the one with them.

    Returns:
        False if the caps of the finite entries sum to less than a total by more than rounding.
    """
    for row in range(len(y)):
        scale = 2.0**-64 if totals[row] > OVERFLOW_THRESHOLD else 1.0
        target = x[row]
        total = totals[row] * scale
        problem = Problem(y[row], caps, cap, total, scale)
        highest = splat(-math.inf)
        lowest = splat(math.inf)
        max_uncapped = splat(0.0)
        reaches_cap = max_uncapped < 0.0
        for i in range(0, len(target), WIDTH):
            entries, limit = _load_entries_and_caps(problem, i)
            uncapped = load(target, i) * scale
            highest = maximum(entries, highest)
            max_uncapped = maximum(uncapped, max_uncapped)
            lowest = where(entries > -math.inf, minimum(entries, lowest), lowest)
            reaches_cap = reaches_cap | ((uncapped >= limit) & (entries > -math.inf))
        if not (total and any_lane(reaches_cap)):
            continue
        max_entry = lane_max(highest)
        anchor = _find_anchor(
            problem, -lane_max(-lowest), max_entry, max_entry - lane_max(max_uncapped)
        )
        shift = 0.0
        previous_count = math.inf
        while True:
            deficit, free_count, _, _ = _compute_deficit(problem, anchor, shift)
            if not 0 < free_count < previous_count:
                break
            shift = shift + deficit / free_count
            previous_count = free_count
        if free_count == 0 and deficit > 2 * EPSILON * total:
            return False
        for i in range(0, len(target), WIDTH):
            entries, limit = _load_entries_and_caps(problem, i)
            clipped = minimum((entries - anchor) + shift, limit)
            is_positive = (entries >= anchor) & (clipped > 0.0)
            store(target, i, where(is_positive, clipped * (1 / scale), 0.0))
    return True
