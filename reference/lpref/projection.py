"""The public projector: reduce to the unit ball, enclose, and raise the precision until proved."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from lpref import nonconvex, polyhedral, smooth
from lpref.assemble import (
    BallEnclosure,
    assemble_projection,
    assign_magnitudes,
    enclose_exact_point,
)
from lpref.interval import Interval, iter_precisions
from lpref.nonconvex import Runs
from lpref.problem import NumberLike, Problem, compute_initial_bits, read_problem
from lpref.result import Projection


class _UnitBallEnclosure(NamedTuple):
    """The nearest points of the unit ball, how far outside their intervals they may be, and λ."""

    points: list[Runs]
    distance: Interval
    multiplier: Interval | None


def project(
    y: Iterable[NumberLike],
    p: NumberLike,
    radius: NumberLike = 1,
    *,
    digits: int = 50,
    counts: Iterable[int] | None = None,
) -> Projection:
    """Minimise ‖x - y‖₂ over ‖x‖_p ≤ radius, with a proved bound on the error.

    Args:
        y: One vector. Floats, integers, Fractions, decimal strings and mpf are all taken as the
            exact numbers they are, here and in `p` and `radius`: 0.1 and "0.1" differ.
        p: Any value in [0, inf].
        radius: The ball's radius; at p = 0, the number of non-zeros allowed.
        digits: The error is at most 10^-digits of the largest entry of the answer.
        counts: How often each entry of y repeats. The time hardly depends on them.

    Returns:
        The nearest point, with its error bound, multiplier and ties.

    Raises:
        ValueError: An argument is not finite, is negative or is beyond the limits it names.
        PrecisionError: No proof was found at the highest precision allowed.

    Examples:
        >>> result = project([3, -4], 2)
        >>> [float(value) for value in result.x], result.error_bound < 1e-50
        ([0.6, -0.8], True)
    """  # noqa: DOC501
    problem = read_problem(y, p, radius, counts)
    for bits in iter_precisions(compute_initial_bits(digits)):
        if (enclosure := enclose_projection(problem, bits)) is None:
            continue
        if result := assemble_projection(problem, enclosure, int(digits), counts is not None):
            return result
    raise AssertionError("unreachable: iter_precisions raises PrecisionError")


def enclose_projection(problem: Problem, bits: int) -> BallEnclosure | None:
    """Enclose the solution of `problem` at precision `bits`; return None if that gives no bound."""
    y, counts = problem.y, problem.counts
    p, radius = problem.p, problem.radius
    if p is None or radius == 0:
        point = enclose_exact_point([min(abs(value), radius) for value in y], counts, bits)
        return BallEnclosure([point], inside=all(abs(value) <= radius for value in y))

    magnitude_counts: Counter[Fraction] = Counter()
    for value, count in zip(y, counts, strict=True):
        if value:
            magnitude_counts[abs(value)] += count
    magnitudes = sorted(magnitude_counts, reverse=True)
    a = [magnitude / radius for magnitude in magnitudes]
    multiplicities = [magnitude_counts[magnitude] for magnitude in magnitudes]
    if p == 0:
        selected_runs = polyhedral.select_largest_entries(magnitudes, multiplicities, int(radius))
        point = assign_magnitudes(
            problem,
            [(Interval.from_value(magnitude, bits), count) for magnitude, count in selected_runs],
            bits,
        )
        return BallEnclosure([point], inside=sum(multiplicities) <= radius)

    is_outside, relative_distance = smooth.classify_point(a, multiplicities, p, bits)
    if not is_outside:
        point = enclose_exact_point([abs(value) for value in y], counts, bits)
        if is_outside is None:
            squared_norm = sum(value**2 * count for value, count in zip(y, counts, strict=True))
            return BallEnclosure(
                [point],
                inside=None,
                distance=relative_distance * Interval.from_value(squared_norm, bits).sqrt(),
            )
        return BallEnclosure([point], inside=True, multiplier=Interval.from_value(0, bits))

    unit_points, distance, multiplier = _project_outside_point(a, multiplicities, p, bits)
    if multiplier is None:
        return None
    points = [
        assign_magnitudes(problem, [(x * radius, count) for x, count in runs], bits)
        for runs in unit_points
    ]
    multiplier *= Interval.from_value(radius, multiplier.bits) ** (2 - p)
    return BallEnclosure(points, inside=False, multiplier=multiplier, distance=distance * radius)


def _project_outside_point(
    a: list[Fraction], counts: list[int], p: Fraction, bits: int
) -> _UnitBallEnclosure:
    """Project the descending magnitudes `a`, which lie outside the unit l_p ball, onto it."""
    zero = Interval.from_value(0, bits)
    if sum(counts) == 1:
        unit_entry = [(Interval.from_value(1, bits), 1)]
        return _UnitBallEnclosure([unit_entry], zero, Interval.from_value(a[0] - 1, bits))
    if p < 1:
        points, multiplier = nonconvex.enclose_nearest_points(a, counts, p, bits)
        return _UnitBallEnclosure(points, zero, multiplier)
    if p == 1:
        threshold = polyhedral.compute_l1_threshold(a, counts)
        x = [Interval.from_value(max(value - threshold, 0), bits) for value in a]
        runs = list(zip(x, counts, strict=True))
        return _UnitBallEnclosure([runs], zero, Interval.from_value(threshold, bits))
    enclosure = smooth.enclose_smooth_projection(a, counts, p, bits)
    runs = list(zip(enclosure.z, counts, strict=True))
    return _UnitBallEnclosure([runs], enclosure.distance, enclosure.multiplier)
