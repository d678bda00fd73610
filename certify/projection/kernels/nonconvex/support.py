"""Finds the marginal entry, at which the Lagrangian dual peaks.

Let M(k) be the budget of the k largest entries at the λ that puts entry k on its threshold. It
increases with k. If m is the first k with M(k) ≥ 1, a nearest point keeps m - 1 entries or m.
"""

from certify.arguments import Array
from certify.projection.kernels.nonconvex.curve import Curve, ScaledProblem, scale_problem
from certify.projection.kernels.nonconvex.heads import Heads, solve_heads
from certify.simd.compiling import helper
from certify.simd.elementary import exp, log_ratio, two_sum, where
from certify.simd.lanes import WIDTH
from certify.simd.memory import lane_sum, load, splat, store

# Rounding hides any excess that smaller budgets could cause, so their entries are dropped.
_MIN_BUDGET = 1e-40
_STEPS_BEFORE_BISECTION = 6  # Tuned for speed.


@helper
def store_budgets(y: Array, budgets: Array, p: float, radius: float) -> tuple[float, int]:
    """Store (y_i/radius)^p in `budgets`; return their sum - 1, and how many are significant."""
    total = error = count = splat(0.0)
    for i in range(0, len(y), WIDTH):
        entries = load(y, i)
        budget = where(entries > 0.0, exp(p * log_ratio(entries, radius)), 0.0)
        store(budgets, i, budget)
        total, carry = two_sum(total, budget)
        error = error + carry
        count = count + where(budget > _MIN_BUDGET, 1.0, 0.0)
    return (lane_sum(total) - 1.0) + lane_sum(error), int(lane_sum(count))


@helper
def _guess_marginal_rank(y: Array, budgets: Array, curve: Curve) -> int:
    """Estimate the rank of the marginal entry of the descending `y`, from its entries' `budgets`.

    z^p is modelled as a quadratic in λ that is exact at 0 and at the threshold.

    Returns:
        The rank, counted from 1; len(y) + 1 if every entry is a head.
    """
    linear = curve.p * exp(curve.threshold_log_lambda)
    quadratic = 1.0 - curve.threshold_power - linear
    total = linear_sum = quadratic_sum = budgets[0]
    for i in range(1, len(y)):
        ratio = y[i] / y[i - 1]
        ratio *= ratio * (budgets[i - 1] / budgets[i])
        total += budgets[i]
        linear_sum = linear_sum * ratio + budgets[i]
        quadratic_sum = quadratic_sum * (ratio * ratio) + budgets[i]
        if total - linear * linear_sum - quadratic * quadratic_sum >= 1.0:
            return i + 1
    return len(y) + 1


@helper
def _refine_marginal_rank(
    y: Array, curve: Curve, problem: ScaledProblem, heads: Heads, rank: int, below: int, above: int
) -> int:
    """Estimate the rank of the marginal entry from a local model of the budget M around `rank`.

    `problem` and `heads` are the state at `rank`, which is one of the bounds `below` and `above`.

    Returns:
        A rank in (below, above].
    """
    z_power = curve.threshold_power
    excess = heads.excess + problem.weight * z_power
    stride = 1
    while above - below > 1:
        stride = min(stride, (above - below) // 2)
        k = below + stride if excess < 0 else above - stride
        log_relative = log_ratio(y[k - 1], problem.pivot)
        growth = exp(min((1.0 + curve.q) * log_relative, 200.0)) - 1.0
        weight = 0.5 * problem.weight * (1.0 + exp(curve.p * log_relative))
        entry_budget = weight * (z_power + 0.5 * (1.0 - z_power) * min(-growth, 1.0))
        if excess + (k - rank) * entry_budget < heads.slope * heads.multiplier * growth:
            below = k
        else:
            above = k
        stride *= 4
    return above


@helper
def find_marginal_entry(
    y: Array, z: Array, curve: Curve, radius: float
) -> tuple[int, bool, ScaledProblem, Heads]:
    """Find the rank m of the marginal entry: the first whose threshold gives a budget M(m) ≥ 1.

    A local model of M, safeguarded by bisection, narrows a bracket on m until it finds an open
    entry or the bracket closes. See docs/nonconvex.md.

    Args:
        y: The magnitudes in descending order, with M(1) < 1.
        z: On entry the budgets from `store_budgets`, and on return each head's x_i/y_i.
        curve: The characteristic points for p.
        radius: The radius of the ball.

    Returns:
        The number of heads, m - 1; whether entry m is open, meaning that the dual leaves a gap; the
        problem in units of entry m if it is open, and otherwise of the last head; and the heads at
        a threshold where they are within budget.
    """
    below, above = 1, len(y) + 1
    guess = _guess_marginal_rank(y, z, curve)
    steps = 0
    z[:] = 1.0
    while True:
        # Entry `above` is known not to be open, so guessing it means that all before it are heads.
        rank = min(guess, above - 1)
        head_count = guess - 1
        problem = scale_problem(curve, radius, y[rank - 1])
        heads = solve_heads(y[:head_count], z[:head_count], problem, curve.threshold_log_lambda)
        if head_count == rank:
            if heads.excess < 0 or rank == below:
                return head_count, False, problem, heads
            guess = rank
            continue
        if heads.excess >= 0:
            above = rank
        elif heads.excess + problem.weight * curve.threshold_power < 0:
            below = rank
        else:
            return head_count, True, problem, heads
        steps += 1
        if steps > _STEPS_BEFORE_BISECTION and steps % 2:
            guess = (below + above + 1) // 2
        else:
            guess = _refine_marginal_rank(y, curve, problem, heads, rank, below, above)
