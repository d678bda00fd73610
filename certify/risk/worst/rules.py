"""The worst-case risk of a coordinatewise rule.

The argument is in docs/proofs/coordinatewise-worst-case.md. Sizes are in units of the noise.
"""

import math
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise

import numpy as np
from flint import arb, ctx

from certify.errors import InputError
from certify.risk.exact.closed_form import Rule, exact_risk
from certify.risk.exact.means import RunLengthMean
from certify.risk.interval import Interval, enclose
from certify.risk.method import RiskMethod
from certify.risk.model import Model
from certify.risk.normal import use_128_bits
from certify.risk.rounding import round_down, round_up
from certify.risk.worst import WorstRisk
from certify.risk.worst.allocation import solve_allocation

BRANCH_AND_BOUND = "over the ball by branch and bound on the sizes of the entries"
# The cells cost at most three times this fraction, and the branching once more.
_TOLERANCE = 1.5e-3
# Past twice the threshold and this much more, a thresholding rule's risk has reached its limit.
_LIMIT_MARGIN = 40
_MAX_SIZE = 1e140  # Its square is still a float64.


def compute_worst_rule_risk(model: Model, rule: Rule) -> WorstRisk:
    """Return proved bounds, within 1%, on the worst-case risk of `rule` over the ball.

    Raises:
        InputError: The rule's threshold is too large for float64.

    >>> from certify.risk.exact.closed_form import thresholding_rule
    >>> model = Model(p=0, d=10**6, sigma=1.0, radius=10)
    >>> round(compute_worst_rule_risk(model, thresholding_rule(model)).interval.low)
    260
    """
    noise = float(model.noise)
    extent = round_up(float(model.extent))
    max_size = extent if model.p else 2 * rule.parameter / noise + _LIMIT_MARGIN
    if not max_size < _MAX_SIZE:
        raise InputError(f"threshold={rule.parameter} is too large to compute the worst-case risk")
    # The closed forms cancel two digits for each decade between the sizes and the noise.
    with ctx.workprec(128 + 2 * abs(round(math.log2(max_size)))):
        size_risk = cache(lambda size: enclose(rule.unit_risk(arb(size))).high)

        def bound_cell_risk(left: float, right: float) -> float:
            bound = rule.unit_ceiling
            return enclose(bound(arb(left), arb(right))).high if bound else size_risk(right)

        tail_bound = 0.0 if model.p else enclose(rule.unit_limit(arb(max_size))).high
        high, sizes = maximize_risk_sum(
            model, size_risk, bound_cell_risk, [0.0, max_size], tail_bound
        )
    mean = RunLengthMean.fit_to_ball(model, [(size * noise, count) for size, count in sizes])
    return WorstRisk(
        Interval(exact_risk(model, rule, mean.get_value_counts()).low, high),
        mean,
        RiskMethod.CLOSED_FORM,
        BRANCH_AND_BOUND,
    )


@use_128_bits
def _compute_cost(model: Model, size: float) -> float:
    """Return a lower bound on the fraction of the ball's budget that an entry of `size` uses."""
    if not (size and 0 < model.p < math.inf):
        return 0.0
    return round_down(enclose((size / model.extent).min(arb(1)) ** model.p).low)


def maximize_risk_sum(
    model: Model,
    size_risk: Callable[[float], float],
    cell_bound: Callable[[float, float], float],
    nodes: Iterable[float],
    tail_bound: float,
) -> tuple[float, list[tuple[float, int]]]:
    """Bound the worst-case risk of a coordinatewise rule, from one coordinate's risk.

    Cells are bisected until each overstates the risk by at most `_TOLERANCE`.

    Args:
        model: The model.
        size_risk: One coordinate's risk at a size.
        cell_bound: An upper bound on that risk between two sizes.
        nodes: The initial cell boundaries, from 0.
        tail_bound: An upper bound on that risk beyond the last node.

    Returns:
        The upper bound, and the (size, count) pairs of a mean that nearly attains it.
    """
    d = model.d
    cost = cache(lambda size: _compute_cost(model, size))
    cell_bound = cache(cell_bound)
    max_count = d if model.p else int(model.radius)
    sizes = sorted(set(nodes))
    while True:
        # A lower bound on the worst-case risk: as many equal entries as fit.
        lower_bound = max(
            size_risk(size) * min(max_count, 1 // max(cost(size), 1 / d)) for size in sizes
        )
        # With no budget to divide, only the highest cells matter.
        pruning_level = 0 if 0 < model.p < math.inf else lower_bound / max_count
        midpoints = {
            math.sqrt(left) * math.sqrt(right) if left else min(right / 4, math.sqrt(right))
            for left, right in pairwise(sizes)
            if cell_bound(left, right) > pruning_level
            and cell_bound(left, right) - size_risk(left)
            > _TOLERANCE * (size_risk(left) + lower_bound * (cost(left) + 1 / d))
        }
        if not (midpoints := {size for size in midpoints if size < sizes[-1]}.difference(sizes)):
            break
        sizes = sorted([*sizes, *midpoints])
    values = round_up(
        np.array(
            [
                *(cell_bound(*cell) for cell in pairwise(sizes)),
                max(size_risk(sizes[-1]), tail_bound),
            ]
        )
    )
    if 0 < model.p < math.inf:
        bound, counts = solve_allocation(values, np.array(list(map(cost, sizes))), d, _TOLERANCE)
        size_counts = [(sizes[cell], count) for cell, count in counts.items()]
        # The cells' lower ends leave part of the budget unused, so try scaling them up.
        total_cost = sum(count * cost(size) for size, count in size_counts)
        growth = (
            math.exp(min(0.01, -math.log(round_up(round_up(total_cost))) / model.p))
            if total_cost
            else 1
        )
        scaled_counts = [
            (min(size * max(growth, 1), sizes[-1]), count) for size, count in size_counts
        ]
        size_counts = max(
            size_counts,
            scaled_counts,
            key=lambda mean: sum(k * size_risk(size) for size, k in mean),
        )
    else:
        bound = max_count * values.max() + (d - max_count) * size_risk(0.0)
        size_counts = [(max(sizes, key=size_risk), max_count)]
    return round_up(float(bound) * float(model.noise**2)), size_counts
