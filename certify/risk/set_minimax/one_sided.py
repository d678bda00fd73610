"""The rule (y - λ)₊ for a mean θ ≥ 0 in unit noise, and straight lines that lie above its risk."""

from itertools import pairwise

import numpy as np
from flint import arb
lazy from scipy.special import ndtr

from certify.risk.interval import enclose
from certify.risk.normal import compute_tail_second_moment, normal_sf

_GRID_RATIO = 1.01  # A grid of means this fine overstates the slope by about 2%.


def compute_risk_line(count: float, total: float, max_mean: arb) -> tuple[arb, float]:
    """Return `(intercept, slope)` of a linear upper bound on the risk of (y - λ)₊ at the mean θ.

    It holds for 0 ≤ θ ≤ `max_mean` and one λ, which may be -inf, for y itself. λ and the line are
    tuned for `count` means that sum to `total`.
    """
    max_mean_bound = enclose(max_mean).high
    threshold, approximate_intercept, slope = _tune_risk_line(count, total, max_mean_bound)
    # The risk increases in θ, by at most θ², and stays below 1 + λ².
    intercept = _compute_one_sided_risk(threshold, 0.0).max(arb(approximate_intercept))
    end = min(max_mean_bound, (2 + threshold**2) / slope)
    if slope < end:
        means = np.geomspace(
            slope, end, 2 + int(np.log(end / slope) / np.log(_GRID_RATIO))
        ).tolist()
        for mean, next_mean in pairwise(means):
            slope = max(
                slope,
                enclose((_compute_one_sided_risk(threshold, next_mean) - intercept) / mean).high,
            )
    return (intercept, slope) if count * intercept + slope * total < count else (arb(1), 0.0)


def _compute_one_sided_risk(threshold: float, mean: float) -> arb:
    """Return the risk of (y - `threshold`)₊ at `mean`."""
    cutoff = arb(threshold) - mean
    risk: arb = arb(mean) ** 2 * normal_sf(-cutoff) + compute_tail_second_moment(
        cutoff, -arb(threshold)
    )
    return risk


def _tune_risk_line(count: float, total: float, max_mean: float) -> tuple[float, float, float]:
    """Return the `(threshold, intercept, slope)` that minimize count·intercept + slope·total.

    The line lies above the risk on a float64 grid of means up to `max_mean`. The caller proves the
    bound, so the accuracy of this search does not affect validity.
    """
    thresholds = np.linspace(0, 8, 81)[:, None]
    means = np.linspace(0, min(max_mean, 12), 61)
    slopes = np.geomspace(0.01, 1, 60) * min(max_mean, 7)
    cutoffs = thresholds - means
    risks = means**2 * ndtr(cutoffs) + (1 + thresholds**2) * ndtr(-cutoffs)
    risks -= (thresholds + means) * np.exp(-(cutoffs**2) / 2) / np.sqrt(2 * np.pi)
    intercepts = (risks[:, None] - slopes[:, None] * means).max(axis=2)
    row, column = np.unravel_index((count * intercepts + slopes * total).argmin(), intercepts.shape)
    return float(thresholds[row, 0]), float(intercepts[row, column]), float(slopes[column])
