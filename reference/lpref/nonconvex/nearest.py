"""The local minima that could be global, and among them the nearest point and its ties."""

from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from lpref.interval import Interval, Real, get_context, iter_precisions
from lpref.nonconvex.bracket import narrow_bracket
from lpref.nonconvex.derivatives import differentiate_slack
from lpref.nonconvex.entry import Exponent, Run, UndecidedError
from lpref.nonconvex.path import Path, PathPoint
from lpref.nonconvex.subdivision import enclose_local_minima, is_within_tolerance
from lpref.nonconvex.support import find_marginal_indices

type Runs = list[tuple[Interval, int]]
"""A point as (magnitude, length) along the descending vector. All later entries are 0."""

_GUARD_BITS = 48


@dataclass(frozen=True)
class _Candidate:
    """A segment of the path that may contain a minimum, and the open entry `t` there."""

    segment: PathPoint
    t: Interval

    @property
    def squared_distance(self) -> Interval:
        return self.segment.compute_squared_distance(self.t)


def enclose_nearest_points(
    a: list[Fraction], counts: list[int], p: Fraction, bits: int
) -> tuple[list[Runs], Interval]:
    """Enclose the points of the unit l_p ball that may be nearest to `a`, for 0 < p < 1.

    The method is derived in docs/nonconvex.md. The working precision doubles until every
    comparison is decided.

    Args:
        a: Positive, strictly descending magnitudes of a vector outside the ball.
        counts: How often each entry of `a` repeats.
        p: The exponent.
        bits: No enclosure is wider than 2^-bits of its largest entry.

    Returns:
        The enclosures, and the multiplier of the first. Every nearest point lies in one of them,
        up to a permutation of equal entries. If there are several, their distances could not be
        told apart, and the lexicographically largest comes first.

    Raises:
        PrecisionError: A comparison was still undecided at the highest precision.
    """  # noqa: DOC501
    conditioning_bits = int(sum(counts) / p / (1 - p) ** 2).bit_length()
    for precision in iter_precisions(bits + _GUARD_BITS + conditioning_bits):
        # Dividing by an interval that contains 0 is another sign of too little precision.
        with suppress(UndecidedError, ZeroDivisionError):
            exponent = Exponent(p, precision)
            runs = [
                Run(value, Interval.from_value(value, precision), count)
                for value, count in zip(a, counts, strict=True)
            ]
            return _enclose_at_precision(runs, exponent, get_context(precision).ldexp(1, -bits))
    raise AssertionError("unreachable: iter_precisions raises PrecisionError")


def _enclose_at_precision(
    runs: list[Run], exponent: Exponent, tolerance: Real
) -> tuple[list[Runs], Interval]:
    """Run `enclose_nearest_points` at the precision of `exponent`, or raise UndecidedError."""
    marginal_indices = find_marginal_indices(runs, exponent, tolerance)
    if marginal_indices == [1]:
        return [[(exponent.one, 1)]], runs[0].value - 1
    candidates: list[_Candidate] = []
    upper_bound = get_context(exponent.bits).inf
    # The path of m = 1 is the one point at which that of m = 2 starts.
    for index, m in enumerate(m for m in marginal_indices if m > 1):
        path = _build_path(runs, m, exponent)
        start = path.evaluate_at(exponent.zero)
        if start.slack.low <= 0:
            start, end = narrow_bracket(start, path.end, _get_slack, _compute_slack_slope)
            upper_bound = min(upper_bound, _compute_distance_upper_bound(end))
            if index == 0:  # Otherwise this point is on the previous path.
                candidates.append(_Candidate(start.hull(end), exponent.zero))
        if path.exact_open_value:
            for low, high in enclose_local_minima(start, upper_bound, tolerance / 256):
                upper_bound = min(upper_bound, _compute_distance_upper_bound(high))
                segment = low.hull(high)
                candidates.append(_Candidate(segment, segment.t))

    nearest = _merge_candidates(
        [candidate for candidate in candidates if candidate.squared_distance.low <= upper_bound],
        tolerance,
    )
    if not nearest or not all(
        is_within_tolerance(candidate.segment, tolerance) for candidate in nearest
    ):
        raise UndecidedError
    return [_to_runs(candidate) for candidate in nearest], nearest[0].segment.multiplier


def _get_slack(point: PathPoint) -> Interval:
    """Return 1 minus the heads' budget at `point`, whose root `narrow_bracket` looks for."""
    return point.slack


def _compute_slack_slope(point: PathPoint) -> Interval:
    """Enclose the derivative of the slack with respect to the last head's budget, at `point`."""
    (slope,), _ = differentiate_slack(point, 1)
    return slope


def _compute_distance_upper_bound(point: PathPoint) -> Real:
    """Return an upper bound on the squared distance of `point`, or inf if it may be infeasible."""
    if point.slack.low >= 0:
        return point.compute_squared_distance(point.t).high
    return get_context(point.slack.bits).inf


def _build_path(runs: list[Run], m: int, exponent: Exponent) -> Path:
    """Build the path on which entry `m` of `runs` is open. Past the last run, that entry is 0."""
    heads = []
    remaining_count = m - 1
    open_value = remaining_squares = Fraction(0)
    for run in runs:
        head_count = min(run.count, remaining_count)
        remaining_count -= head_count
        if head_count:
            heads.append(replace(run, count=head_count))
        if head_count < run.count:
            open_value = max(open_value, run.exact)
            remaining_squares += run.exact**2 * (run.count - head_count)
    return Path(heads, open_value, remaining_squares - open_value**2, exponent)


def _merge_candidates(candidates: list[_Candidate], tolerance: Real) -> list[_Candidate]:
    """Merge adjacent `candidates` that are the same point to within `tolerance`."""
    merged = candidates[:1]
    for candidate in candidates[1:]:
        last = merged[-1]
        if last.segment.path is candidate.segment.path:
            segment = last.segment.hull(candidate.segment)
            if is_within_tolerance(segment, tolerance):
                merged[-1] = _Candidate(segment, last.t.hull(candidate.t))
                continue
        merged.append(candidate)
    return merged


def _to_runs(candidate: _Candidate) -> Runs:
    """Return the non-zero magnitudes of `candidate`: its heads, and then its open entry."""
    path = candidate.segment.path
    t = candidate.t
    heads = zip(path.heads, candidate.segment.entries, strict=True)
    runs = [(entry.x, head.count) for head, entry in heads]
    last_magnitude, last_count = runs[-1]
    if t.high == 0:
        return [(path.exponent.one, 1)] if len(runs) == last_count == 1 else runs
    if path.exact_open_value == path.heads[-1].exact and t.intersect(last_magnitude):
        return [*runs[:-1], (last_magnitude.hull(t), last_count + 1)]
    # An entry that may be 0 is centred on 0.
    return [*runs, (t if t.low > 0 else t.hull(-t), 1)]
