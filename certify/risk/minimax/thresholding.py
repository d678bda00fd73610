"""A proved bound on the worst risk of shrunken soft thresholding over a ball with p < 2.

If one coordinate's risk obeys r(t) ≤ base + slope·(t/T)^p on [0, T], then no mean in the ball
of radius T costs more than d·base + slope. The rule and the base are chosen in float64, and the
slope is then bounded in interval arithmetic. Everything is in units of the noise.
"""

import heapq
import math
from typing import NamedTuple

import numpy as np
import scipy
from flint import arb

from certify.arguments import Array
from certify.risk.exact.coordinatewise import approximate_soft_risk, compute_soft_risk
from certify.risk.interval import enclose
from certify.risk.minimax.bound import Bound
from certify.risk.normal import use_128_bits

# Tuned (minimax/test_ball.py): stopping sooner only loosens the bound.
_TOLERANCE = 2e-4
_MAX_SPLITS = 600
_MIN_EQUAL_SIZE = 0.05  # Below this, the only smaller mean that is tried is 0.
_MIN_LOG_SPARSITY = 0.1  # Below this, the search starts from the threshold for a dense mean.


class _Cell(NamedTuple):
    """A range of means in the heap. `excess` is the risk at `right` minus the base."""

    negated_slope: float
    left: float
    right: float
    excess: arb


@use_128_bits
def compute_thresholding_upper_bound(p: float, d: int, extent: arb) -> Bound:
    """Return the upper bound from shrunken soft thresholding, for 0 < p < 2 and radius `extent`.

    The cell that needs the greatest slope is bisected until that slope is within `_TOLERANCE` of
    one that a single mean needs, or `_MAX_SPLITS` times.
    """
    threshold, shrinkage, base = _tune_thresholding(p, d, float(extent))
    # A base a little above r(0) lets the cell next to 0 be closed.
    origin_risk = compute_soft_risk(arb(0), arb(threshold), shrinkage)
    intercept = arb(base).max(origin_risk).upper() * (1 + _TOLERANCE)

    def compute_excess(t: float) -> arb:
        return compute_soft_risk(arb(t), arb(threshold), shrinkage) - intercept

    def make_cell(left: float, right: float, right_excess: arb) -> _Cell:
        """Bound the slope on a cell: r increases, so use r(`right`) and the cost of `left`."""
        if right_excess <= 0:
            return _Cell(0.0, left, right, right_excess)
        return _Cell(-enclose(right_excess * (extent / left) ** p).high, left, right, right_excess)

    max_mean = enclose(extent).high
    cells = [make_cell(0.0, max_mean, compute_excess(max_mean))]
    required_slope = 0.0
    for _ in range(_MAX_SPLITS):
        if -cells[0].negated_slope <= required_slope * (1 + _TOLERANCE):
            break
        _, left, right, right_excess = heapq.heappop(cells)
        middle = math.sqrt(left * right) if left else min(right / 4, math.sqrt(right))
        middle_excess = compute_excess(middle)
        required_slope = max(
            required_slope, -make_cell(middle, middle, middle_excess).negated_slope
        )
        heapq.heappush(cells, make_cell(left, middle, middle_excess))
        heapq.heappush(cells, make_cell(middle, right, right_excess))
    parameters = {"kind": "soft", "threshold": threshold, "factor": 1 - shrinkage}
    return Bound(d * intercept - cells[0].negated_slope, "shrunken soft thresholding", parameters)


@use_128_bits
def compute_sparse_thresholding_upper_bound(d: int, count: int) -> Bound:
    """Return the upper bound from soft thresholding, for up to `count` non-zeros of any size.

    The risk of each non-zero entry is at most 1 + threshold².
    """

    def compute_worst_risk(threshold: float) -> arb:
        origin_risk = compute_soft_risk(arb(0), arb(threshold))
        return (d - count) * origin_risk + count * (1 + arb(threshold) ** 2)

    best = scipy.optimize.minimize_scalar(
        lambda threshold: float(compute_worst_risk(threshold)), bounds=(0, 10)
    )
    parameters = {"kind": "soft", "threshold": float(best.x), "factor": 1.0}
    return Bound(compute_worst_risk(best.x), "soft thresholding", parameters)


def _tune_thresholding(p: float, d: int, extent: float) -> tuple[float, float, float]:
    """Return the threshold and the shrinkage that minimize the bound in float64, and the base."""
    # Each coordinate has the fraction 1/d of the budget on average. The bound is the concave
    # envelope of r there: the highest chord from a smaller cost to a larger one.
    equal_size = extent * math.exp(-math.log(d) / p)
    near = np.linspace(0.25, 14, 111)
    larger = np.geomspace(max(equal_size, min(extent, 0.25) / 8), extent, 40)
    larger = np.concatenate([larger, near[(equal_size < near) & (near < extent)]])
    smaller = equal_size * np.linspace(0, 0.95, 20 if equal_size > _MIN_EQUAL_SIZE else 1)
    means = np.concatenate([smaller, larger])
    costs = (means / extent) ** p
    count = len(smaller)
    # At a tiny p, the costs round to the same number.
    cost_gaps = np.maximum(costs[count:] - costs[:count, None], 1e-15 * costs[count:])

    def approximate_bound(threshold: float, shrinkage: float) -> tuple[float, float]:
        risks = approximate_soft_risk(means, threshold, shrinkage)
        slopes = np.maximum(risks[count:] - risks[:count, None], 0) / cost_gaps
        bases = risks[:count, None] - slopes * costs[:count, None]
        totals = d * bases + slopes
        return float(totals.max()), float(bases.flat[totals.argmax()])

    def decode_parameters(point: Array) -> tuple[float, float]:
        threshold, logit = point
        return min(abs(threshold), 12.0), 1 / (1 + math.exp(-min(max(logit, -300), 20)))

    def compute_log_bound(point: Array) -> float:
        total, _ = approximate_bound(*decode_parameters(point))
        return math.log(max(total, 1e-300))

    log_sparsity = math.log(d) - p * math.log(extent)
    threshold = (
        0.8 * math.sqrt(2 * log_sparsity)
        if log_sparsity > _MIN_LOG_SPARSITY
        else 0.3 / max(1, equal_size)
    )
    logit = (
        -(1 - p / 2) * math.log(max(1, extent / (1 + threshold))) - 2 * math.log1p(equal_size) - 1
    )
    simplex = [[threshold, logit], [0.7 * threshold, logit], [threshold, logit + 1]]
    best = scipy.optimize.minimize(
        compute_log_bound,
        simplex[0],
        method="Nelder-Mead",
        options={"initial_simplex": simplex, "xatol": math.inf, "fatol": 1e-5, "maxfev": 200},
    )
    threshold, shrinkage = decode_parameters(best.x)
    _, base = approximate_bound(threshold, shrinkage)
    return float(threshold), shrinkage, base
