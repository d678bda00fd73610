"""A sharp bound on the MLE's risk at every mean in the ball, for 1 < p ≤ 2.

Each mean has one multiplier λ at which the shrunken observation lies on the sphere on average.
For λ in a short range, the risk is bounded by a sum over the coordinates, under two constraints
that are sums too. The steps are those of docs/proofs/mle-worst-case.md, in units of the noise.
"""

import heapq
import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.risk.exact.gaussian import compute_moment_norm
from certify.risk.interval import enclose
from certify.risk.model import EUCLIDEAN_P, Model
from certify.risk.normal import compute_absolute_moment, use_128_bits
from certify.risk.rounding import ROUNDING_MARGIN, round_down, round_up, to_float_array
from certify.risk.worst.allocation import CoordinateGroup, solve_relaxation
from certify.risk.worst.shrinkage import ShrinkageTable

# Nearer to p = 1, or in a smaller ball, the argument gives nothing that simpler ones do not.
_MIN_P = 1.01
_MIN_EXTENT = 0.01
# None of these affects validity. Tuned: test_worst_case_is_within_10_percent.
_MIN_RANGE_RATIO = 1.001
_TARGET_RATIO = 1.01
_MAX_SPLITS = 80
_MAX_DUAL_STEPS = 16
_CELLS_PER_DOUBLING = 400


class _Tangent(NamedTuple):
    """A tangent to the Lagrangian bound, as a function of the dual variable."""

    intercept: float
    slope: float


class _FractionalSolution(NamedTuple):
    """An upper bound `value`, and the `cells` and `counts` of the fractional mean at it."""

    value: float
    cells: list[int]
    counts: Array

    def compute_total(self, values: Array) -> float:
        """Return the sum over the mean's coordinates of `values`, which has one entry a cell."""
        return float(self.counts @ values[self.cells])


@use_128_bits
def compute_multiplier_upper_bound(model: Model, lower_bound: float) -> arb:
    """Return an upper bound on the MLE's worst-case risk, or inf where the argument fails.

    The range of λ with the greatest bound is bisected until that bound is within `_TARGET_RATIO` of
    `lower_bound`, the range is narrower than `_MIN_RANGE_RATIO`, or after `_MAX_SPLITS` splits.
    """
    p = arb(model.p)
    extent = model.extent
    if not _MIN_P <= model.p <= EUCLIDEAN_P:
        return arb(math.inf)
    is_binding = extent**p < model.d * compute_absolute_moment(p)
    if not (is_binding and extent > _MIN_EXTENT):
        return arb(math.inf)
    q = p / (p - 1)
    max_multiplier = enclose(
        (extent + model.d ** (1 / q) * compute_moment_norm(q)) / extent ** (p - 1)
    ).high
    program = _LinearProgram(model, _TARGET_RATIO * lower_bound / float(model.noise) ** 2)
    ranges = [(-math.inf, 0.0, max_multiplier, 0.1)]
    for _ in range(_MAX_SPLITS):
        negated_bound, low, high, young_epsilon = ranges[0]
        if -negated_bound <= program.target or high <= low * _MIN_RANGE_RATIO:
            break
        heapq.heappop(ranges)
        middle = math.sqrt(low * high) if low else high / 16
        for subrange in ((low, middle), (middle, high)):
            bound, next_epsilon = program.compute_bound(*subrange, young_epsilon)
            heapq.heappush(ranges, (max(negated_bound, -bound), *subrange, next_epsilon))
    negated_bound, _, _, _ = ranges[0]
    return -negated_bound * model.noise**2


class _LinearProgram:
    """The linear program that bounds the risk of all means whose λ is in a given range.

    Its variables are the numbers of coordinates in each cell of sizes from 0 to T. A search may
    stop once its bound is below `target`.
    """

    def __init__(self, model: Model, target: float) -> None:
        self.model = model
        self.target = target
        max_size = enclose(model.extent).high
        equal_size = float(model.height(model.d) / model.noise)
        shrinkage = ShrinkageTable(model.p, max_size, 1e-8 * equal_size)
        self.get_expectations = lru_cache(maxsize=16)(shrinkage.compute_expectations)
        # Below a hundredth of `equal_size`, all d squares together are negligible.
        nodes = shrinkage.nodes
        doublings = math.log2(100 / equal_size)
        small_sizes = np.geomspace(equal_size / 100, 1, math.ceil(doublings * _CELLS_PER_DOUBLING))
        cell_starts = np.concatenate([[0.0], small_sizes, nodes[nodes > 1]])
        self.cell_starts = cell_starts[cell_starts < max_size]
        self.cell_ends = np.append(self.cell_starts[1:], max_size)
        self.start_nodes = nodes.searchsorted(self.cell_starts, "right") - 1
        self.end_nodes = nodes.searchsorted(self.cell_ends)
        extent = model.extent
        p = arb(model.p)
        self.costs = round_down(
            to_float_array((size / extent) ** p for size in self.cell_starts.tolist())
        )
        self.budget = float(extent**p)

    def compute_bound(self, low: float, high: float, young_epsilon: float) -> tuple[float, float]:
        """Return the risk bound for λ from `low` to `high`, and an improved `young_epsilon`.

        `young_epsilon` is the ε of Young's inequality (a + b)² ≤ (1 + ε)a² + (1 + 1/ε)b².
        """
        at_low = self.get_expectations(low)
        at_high = self.get_expectations(high)
        end_nodes = self.end_nodes
        start_nodes = self.start_nodes
        stein_risk = round_up(at_high.shrinkage + 2 * at_low.slope)[end_nodes] - 1
        expanded_risk = (
            round_up(self.cell_ends**2 + at_low.square[end_nodes])
            - 2 * self.cell_starts * at_high.min_mean[start_nodes]
        )
        risk = np.minimum(stein_risk, expanded_risk)
        drift = round_up(self._compute_drift_factor(high) * at_low.gradient[end_nodes])
        divergence_bound = self._solve_budget_only(
            round_up(
                (1 + young_epsilon) * at_low.slope[end_nodes] + (1 + 1 / young_epsilon) * drift
            )
        )
        if divergence_bound.value <= self.target:
            return divergence_bound.value, young_epsilon
        solution = self._solve_constrained(
            round_up((1 + young_epsilon) * risk + (1 + 1 / young_epsilon) * drift),
            round_down(at_high.min_power[start_nodes] / self.budget),
            round_up(at_low.power[end_nodes] / self.budget),
        )
        optimal_epsilon = min(
            1.0, math.sqrt(solution.compute_total(drift) / solution.compute_total(risk))
        )
        next_epsilon = math.sqrt(young_epsilon * max(optimal_epsilon, 1e-4))
        return min(solution.value, divergence_bound.value), next_epsilon

    def _compute_drift_factor(self, multiplier: float) -> float:
        """Return (p·c·T^(1-p))², where the MLE is within T·c·|h| of the shrunken point (step 2)."""
        p = arb(self.model.p)
        extent = self.model.extent
        root = (1 + (1 + 4 * p * multiplier * extent ** (p - 2)).sqrt()) / 2
        return enclose((root * extent ** (1 - p)) ** 2).high

    def _solve_constrained(
        self, values: Array, min_powers: Array, max_powers: Array
    ) -> _FractionalSolution:
        """Return a bound on Σ `values` subject to the budget and Σ min_powers ≤ 1 ≤ Σ max_powers.

        The inequality that the unconstrained solution violates gets a dual variable, found by
        intersecting tangents for at most `_MAX_DUAL_STEPS` steps.
        """
        best = self._solve_budget_only(values)
        sign, powers = (1, max_powers) if best.compute_total(max_powers) < 1 else (-1, min_powers)
        # The bound is convex in the dual variable, so its minimum is near where two tangents meet.
        falling = _Tangent(best.value, sign * (best.compute_total(powers) - 1))
        rising: _Tangent | None = None
        dual_variable = self.target / 8
        for _ in range(_MAX_DUAL_STEPS if falling.slope < 0 else 0):
            if rising:
                dual_variable = (rising.intercept - falling.intercept) / (
                    falling.slope - rising.slope
                )
            else:
                dual_variable = 8 * dual_variable
            dual_variable = abs(dual_variable)
            solution = self._solve_budget_only(values + sign * dual_variable * powers)
            value = (
                solution.value
                - sign * dual_variable
                + ROUNDING_MARGIN * (dual_variable + abs(solution.value))
            )
            best = min(best, solution._replace(value=value), key=lambda bound: bound.value)
            lower_bound = falling.intercept + falling.slope * dual_variable if rising else 0
            if best.value <= max(self.target, lower_bound * (1 + 1e-4)):
                break
            slope = sign * (solution.compute_total(powers) - 1)
            tangent = _Tangent(value - slope * dual_variable, slope)
            if slope < 0:
                falling = tangent
            else:
                rising = tangent
        return best

    def _solve_budget_only(self, values: Array) -> _FractionalSolution:
        """Return a bound on Σ `values` over the d coordinates, subject to the budget alone."""
        d = float(self.model.d)
        costs = self.costs
        value, [cheap_cell], [costly_cell] = solve_relaxation(
            values, costs, [CoordinateGroup(self.model.d, 0, len(values))]
        )
        costly_count = (
            (1 - d * costs[cheap_cell]) / (costs[costly_cell] - costs[cheap_cell])
            if costly_cell > cheap_cell
            else 0
        )
        return _FractionalSolution(
            value, [cheap_cell, costly_cell], np.array([d - costly_count, costly_count])
        )
