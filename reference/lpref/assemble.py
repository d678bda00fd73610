"""Conversion of enclosed, sorted magnitudes to a result in the caller's order, signs and scale.

A run is a block of equal entries, stored once with its length.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, pairwise

import mpmath

from lpref.interval import Interval, Real, to_global_mpf
from lpref.nonconvex import Runs
from lpref.problem import Problem
from lpref.result import Projection

type Point = list[Runs]
"""For each run of y, the runs of |x| that it is mapped to."""

_ERROR_BOUND_BITS = 64


@dataclass(frozen=True)
class BallEnclosure:
    """Intervals for a projection onto the plain ball.

    Attributes:
        points: The nearest point, and then its ties.
        inside: Whether y is in the ball; None if the precision could not decide.
        multiplier: An interval that contains λ, where λ is defined.
        distance: How far each exact point may lie outside its intervals.
    """

    points: list[Point]
    inside: bool | None
    multiplier: Interval | None = None
    distance: Interval | int = 0


def enclose_exact_point(magnitudes: list[Fraction], counts: list[int], bits: int) -> Point:
    """Enclose the point whose run i has `counts[i]` entries of exactly `magnitudes[i]`."""
    runs = zip(magnitudes, counts, strict=True)
    return [[(Interval.from_value(magnitude, bits), count)] for magnitude, count in runs]


def assign_magnitudes(problem: Problem, descending: Runs, bits: int) -> Point:
    """Undo the sort: assign the `descending` magnitudes, then zeros, to the entries of y.

    Returns:
        The runs of |x| for each run of y, without signs. The largest |y_i| gets the largest
        magnitude, and equal entries are taken in order of index.
    """
    y = problem.y
    unassigned = [(Interval.from_value(0, bits), sum(problem.counts)), *reversed(descending)]
    point: Point = [[] for _ in y]
    for index in sorted(range(len(y)), key=lambda index: abs(y[index]), reverse=True):
        remaining_count = problem.counts[index]
        while remaining_count:
            magnitude, available_count = unassigned.pop()
            count = min(remaining_count, available_count)
            point[index].append((magnitude, count))
            remaining_count -= count
            if count < available_count:
                unassigned.append((magnitude, available_count - count))
    return point


def assemble_projection(
    problem: Problem, enclosure: BallEnclosure, digits: int, with_counts: bool
) -> Projection | None:
    """Build the public result from `enclosure`, or return None if it is too wide for `digits`."""
    points = enclosure.points
    nearest_point = points[0]
    multiplier = enclosure.multiplier
    zero = Interval.from_value(0, _ERROR_BOUND_BITS)
    width = max((x.width for point in points for runs in point for x, _ in runs), default=0)
    error_bound = (zero + width + enclosure.distance).high
    max_entry = max((x.low for runs in nearest_point for x, _ in runs), default=0)
    if not Interval.from_value(error_bound, _ERROR_BOUND_BITS) * (10**digits + 1) <= max_entry:
        return None
    if multiplier and problem.p is not None and problem.p >= 1:
        multiplier_width = Interval.from_value(multiplier.width, _ERROR_BOUND_BITS)
        if not multiplier_width * 10**digits <= multiplier:
            return None

    # Tied points share one list of counts, so a run ends wherever it does in any of them.
    run_ends = [
        sorted({end for runs in tied_runs for end in accumulate(count for _, count in runs)})
        for tied_runs in zip(*points, strict=True)
    ]
    counts = [end - start for ends in run_ends for start, end in pairwise([0, *ends])]
    x, *ties = (_restore_signs(problem.y, point, run_ends) for point in points)
    objective = zero
    for value, runs in zip(problem.y, nearest_point, strict=True):
        terms = (magnitude * (magnitude - 2 * abs(value)) * count for magnitude, count in runs)
        objective += sum(terms, zero)
    multiplier_estimate = multiplier_bounds = None
    if enclosure.inside is None:
        multiplier_estimate = mpmath.mpf(0)
    elif multiplier is not None:
        multiplier_estimate = to_global_mpf(multiplier.mid)
        multiplier_bounds = to_global_mpf(multiplier.low), to_global_mpf(multiplier.high)
    return Projection(
        x=x,
        error_bound=to_global_mpf(error_bound),
        inside=enclosure.inside,
        multiplier=multiplier_estimate,
        multiplier_bounds=multiplier_bounds,
        objective=to_global_mpf(objective.mid),
        ties=ties,
        counts=counts if with_counts else None,
    )


def _restore_signs(y: list[Fraction], point: Point, run_ends: list[list[int]]) -> list[Real]:
    """Return the midpoints of `point` with the signs of `y`, one for each of `run_ends`."""
    x = []
    for value, runs, ends in zip(y, point, run_ends, strict=True):
        remaining_runs = iter(runs)
        covered_count = 0
        for end in ends:
            if end > covered_count:
                magnitude, count = next(remaining_runs)
                covered_count += count
            x.append(to_global_mpf(-magnitude.mid if value < 0 else magnitude.mid))
    return x
