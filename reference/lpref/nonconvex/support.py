"""Bisection for the marginal index m, such that a nearest point keeps m - 1 entries or m.

M(k) is the budget of the k largest entries at the λ for which keeping entry k and dropping it tie
in the Lagrangian. It increases with k, and m is the first k with M(k) ≥ 1, or d + 1.
"""

from bisect import bisect_left
from fractions import Fraction
from functools import cache
from itertools import accumulate

from lpref.interval import Interval, Real
from lpref.nonconvex.entry import Exponent, Run, UndecidedError
from lpref.nonconvex.path import Path, PathPoint


def find_marginal_indices(runs: list[Run], exponent: Exponent, tolerance: Real) -> list[int]:
    """Return [m], counting from 1, or [k, k + 1] if M(k) equals 1 to within `tolerance`."""
    run_ends = list(accumulate(run.count for run in runs))

    @cache
    def evaluate_threshold_point(index: int) -> PathPoint:
        """Enclose the point at which keeping and dropping run `index` tie in the Lagrangian."""
        path = Path(runs[: index + 1], Fraction(0), Fraction(0), exponent)
        return path.evaluate_at(runs[index].value * (exponent.exact / (2 - exponent.exact)))

    def compute_slack(k: int) -> Interval:
        """Enclose 1 - M(k)."""
        index = bisect_left(run_ends, k)
        return evaluate_threshold_point(index).slack + compute_budget(k) * (run_ends[index] - k)

    def compute_budget(k: int) -> Interval:
        """Enclose the budget of entry `k` at its own threshold."""
        return evaluate_threshold_point(bisect_left(run_ends, k)).entries[-1].budget

    low, high = 0, run_ends[-1] + 1
    while high - low > 1:
        k = (low + high) // 2
        if compute_slack(k).low > 0:
            low = k
        else:
            high = k
    if high > run_ends[-1]:
        return [high]
    slack_at_high = compute_slack(high)
    if slack_at_high.high <= 0:
        return [high]
    is_within_tolerance = slack_at_high.width <= tolerance * compute_budget(high).low
    if is_within_tolerance and (high == run_ends[-1] or compute_slack(high + 1) <= 0):
        return [high, high + 1]
    raise UndecidedError
