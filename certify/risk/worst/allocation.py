"""A multiple-choice knapsack: the greatest total value of d coordinates under one budget.

A coordinate in cell i has a value of at most values[i], and a cost of at least costs[i] out of a
budget of 1. The costs increase from 0, and both arrays are rounded outwards by the caller. The
argument is in docs/proofs/coordinatewise-worst-case.md.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from certify.arguments import Array
from certify.risk.rounding import ROUNDING_MARGIN

# Stopping sooner only loosens the bound. Tuned: worst/test_allocation.py.
_MAX_MULTIPLIER_STEPS = 60
_MAX_BRANCHES = 400


class CoordinateGroup(NamedTuple):
    """`size` coordinates that are confined to the cells in range(`start`, `stop`)."""

    size: int
    start: int
    stop: int


class Relaxation(NamedTuple):
    """An upper `bound`, and each group's best cell at either side of the optimal multiplier."""

    bound: float
    cheap_cells: list[int]
    costly_cells: list[int]


def solve_relaxation(values: Array, costs: Array, groups: list[CoordinateGroup]) -> Relaxation:
    """Return the Lagrangian relaxation of the knapsack, with the coordinates in `groups`.

    With a Lagrange multiplier on the budget each coordinate chooses its cell independently, and any
    multiplier gives an upper bound. The multiplier moves to where the best feasible and infeasible
    choices tie, until the choice repeats or for `_MAX_MULTIPLIER_STEPS` steps. The bound is -inf if
    no choice is feasible.
    """
    sizes = np.array([float(group.size) for group in groups])

    def evaluate_dual(multiplier: float) -> tuple[float, list[int]]:
        gains = values - multiplier * costs
        cells = [start + int(gains[start:stop].argmax()) for _, start, stop in groups]
        terms = np.append(sizes * gains[cells], multiplier)
        return float(terms.sum() + ROUNDING_MARGIN * np.abs(terms).sum()), cells

    cheap_cells = [group.start for group in groups]
    if sizes @ costs[cheap_cells] > 1:
        return Relaxation(-math.inf, cheap_cells, cheap_cells)
    bound, costly_cells = evaluate_dual(0.0)
    if sizes @ costs[costly_cells] <= 1:
        return Relaxation(bound, costly_cells, costly_cells)
    for _ in range(_MAX_MULTIPLIER_STEPS):
        # Just past the multiplier at which the two choices tie: d multiplies any shortfall.
        tie_multiplier = (
            sizes
            @ (values[costly_cells] - values[cheap_cells])
            / (sizes @ (costs[costly_cells] - costs[cheap_cells]))
        )
        dual_bound, cells = evaluate_dual(max(0.0, float(tie_multiplier)) * (1 + ROUNDING_MARGIN))
        bound = min(bound, dual_bound)
        if cells in (cheap_cells, costly_cells):
            break
        if sizes @ costs[cells] > 1:
            costly_cells = cells
        else:
            cheap_cells = cells
    return Relaxation(bound, cheap_cells, costly_cells)


def solve_allocation(
    values: Array, costs: Array, d: int, tolerance: float
) -> tuple[float, Counter[int]]:
    """Return an upper bound on the total of `values`, and a nearly optimal count per cell.

    A relaxation may split one of the `d` coordinates between two cells. Branching on that
    coordinate, by its rank in size, stops at the relative gap `tolerance` or after `_MAX_BRANCHES`
    branches.
    """
    all_coordinates = [CoordinateGroup(d, 0, len(values))]
    root = solve_relaxation(values, costs, all_coordinates)
    pending = [(-root.bound, all_coordinates, root)]
    best_total = -math.inf
    best_counts = Counter[int]()
    for _ in range(_MAX_BRANCHES):
        _, groups, relaxation = pending[0]
        counts, cut = _round_relaxation(costs, groups, relaxation)
        if (total := sum(values[cell] * count for cell, count in counts.items())) > best_total:
            best_total = total
            best_counts = counts
        if cut is None or relaxation.bound <= best_total + tolerance * abs(best_total):
            break
        heapq.heappop(pending)
        for branch in _iter_branches(groups, *cut):
            child = solve_relaxation(values, costs, branch)
            heapq.heappush(pending, (-min(child.bound, relaxation.bound), branch, child))
    negated_bound, _, _ = pending[0]
    return -negated_bound, +best_counts


def _round_relaxation(
    costs: Array, groups: list[CoordinateGroup], relaxation: Relaxation
) -> tuple[Counter[int], tuple[int, int] | None]:
    """Return feasible counts per cell from `relaxation`, and where to branch.

    The second result is the rank of the fractional coordinate and the cell at which to split its
    range, or None if the relaxation is integral.
    """
    choices = list(zip(groups, relaxation.cheap_cells, relaxation.costly_cells, strict=True))
    remaining_budget = 1.0 - sum(
        group.size * float(costs[cheap_cell]) for group, cheap_cell, _ in choices
    )
    counts = Counter[int]()
    cut = None
    preceding_count = 0
    for (size, _, _), cheap_cell, costly_cell in choices:
        extra_cost = float(costs[costly_cell] - costs[cheap_cell])
        if cut:
            upgraded_count = 0
        elif size * extra_cost <= remaining_budget:
            upgraded_count = size
        else:
            upgraded_count = min(size, int(max(remaining_budget, 0) / extra_cost))
        remaining_budget -= upgraded_count * extra_cost
        counts[costly_cell] += upgraded_count
        counts[cheap_cell] += size - upgraded_count
        if upgraded_count < size and costly_cell > cheap_cell and not cut:
            last_feasible_cell = (
                int(costs.searchsorted(costs[cheap_cell] + remaining_budget, "right")) - 1
            )
            middle_cell = min(max(last_feasible_cell, cheap_cell), costly_cell - 1)
            counts[cheap_cell] -= 1
            counts[middle_cell] += 1
            cut = preceding_count + upgraded_count + 1, middle_cell + 1
        preceding_count += size
    return counts, cut


def _iter_branches(
    groups: list[CoordinateGroup], rank: int, cell: int
) -> Iterator[list[CoordinateGroup]]:
    """Yield the two branches of `groups` at `cell`, omitting any that is empty.

    Either the `rank` largest coordinates all reach the cell, or none from that rank on does.

    Yields:
        The groups of one branch.
    """
    for reaches_cell in (True, False):
        branch = []
        leading_count = rank if reaches_cell else rank - 1
        for size, start, stop in groups:
            head_size = min(size, max(leading_count, 0))
            branch.append(
                CoordinateGroup(head_size, max(start, cell) if reaches_cell else start, stop)
            )
            branch.append(
                CoordinateGroup(size - head_size, start, stop if reaches_cell else min(stop, cell))
            )
            leading_count -= size
        branch = [group for group in branch if group.size]
        if all(start < stop for _, start, stop in branch):
            yield branch
