"""Examples 1 and 2: how fast the competitive ratio grows with the sample size."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from certify.claims.aolaritei import controls
from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.claims.intervals import enclose_maximum, round_outward
from certify.record import Cell, Outcome
from certify.risk.exact.competitive import compute_competitive_ratio
from certify.risk.interval import Interval
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.model import Model


class PrintedOrders(NamedTuple):
    """An example's dimension, and its orders of the minimax risk and the MLE's worst-case risk."""

    d: float
    minimax: float
    worst_case: float


class RiskBounds(NamedTuple):
    """Intervals for the minimax risk, an estimator's worst-case risk, and their ratio."""

    minimax: Interval
    worst_case: Interval
    ratio: Interval


# Called as (delta, n).
type Example = Callable[[float, int], PrintedOrders]


def compute_logarithmic_orders(delta: float, n: int) -> PrintedOrders:
    """Return Example 1's dimension and orders of risk, at p = 1 + `delta` with `n` samples."""
    log_n = math.log(n)
    return PrintedOrders(
        d=n ** ((1 + delta) / 2) * log_n,
        minimax=(math.log(log_n) / n) ** ((1 - delta) / 2),
        worst_case=log_n ** (delta / (1 + delta)) / n ** ((1 - delta) / 2),
    )


def compute_polynomial_orders(delta: float, n: int) -> PrintedOrders:
    """Return Example 2's dimension and orders of risk, at p = 1 + `delta` with `n` samples."""
    return PrintedOrders(d=math.exp(math.sqrt(n)), minimax=n ** (-(1 - delta) / 4), worst_case=1.0)


def _bound_mle_risks(model: Model) -> RiskBounds:
    """Return proved intervals for the minimax risk, the MLE's worst-case risk and their ratio."""
    bounds = compute_competitive_ratio(model)
    return RiskBounds(bounds.minimax, bounds.worst_case, bounds.ratio)


def _bound_minimax_estimator_risks(model: Model) -> RiskBounds:
    """Return the intervals for a minimax estimator, whose worst-case risk is the minimax risk."""
    minimax = compute_minimax_bracket(model).interval
    return RiskBounds(minimax=minimax, worst_case=minimax, ratio=Interval(1.0, 1.0))


def _bound_factor(interval: Interval, order: float) -> Interval:
    """Return an interval for max(x/order, order/x), where x lies in `interval`."""
    low, high = interval
    return Interval(max(1, low / order, order / high), max(high / order, order / low))


def check_orders(
    example: Example,
    context: Context,
    delta: float,
    samples: list[int],
    bound_risks: Callable[[Model], RiskBounds] = _bound_mle_risks,
) -> Outcome:
    """Check that the orders of `example` are within the constant factor, at each n in `samples`."""
    factors = []
    ratios = []
    for n in samples:
        orders = example(delta, n)
        bounds = bound_risks(Model(1 + delta, round(orders.d), 1.0, n=n))
        ratios.append(bounds.ratio)
        factors += [
            _bound_factor(bounds.minimax, orders.minimax),
            _bound_factor(bounds.worst_case, orders.worst_case),
            _bound_factor(bounds.ratio, orders.worst_case / orders.minimax),
        ]
    return context.at_most(enclose_maximum(factors), ratio=round_outward(ratios))


def _iter_cells(deltas: list[float], samples: list[int], profile: Profile) -> Iterator[Cell]:
    """Yield as many of `deltas` and of the sample sizes `samples` as `profile` allows.

    At each δ, the last ratio's printed order exceeds the factor allowed, so the control fails.
    """
    for delta in deltas[: per_profile(profile, 1, 2, 3)]:
        yield {"delta": delta, "samples": samples[:: per_profile(profile, 4, 2, 1)]}


def _make_control(example: Example) -> Control:
    """Return the control that compares a minimax estimator with the orders of `example`."""
    return Control(
        controls.MINIMAX_ESTIMATOR,
        partial(check_orders, example, bound_risks=_bound_minimax_estimator_risks),
    )


# The paper allows 0 < δ < 1, with constants that depend on δ. The factor 2.4 fails near both ends.
_DELTA_CONDITION = Condition("0.3 ≤ δ ≤ 0.7", lambda delta: 0.3 <= delta <= 0.7)  # noqa: PLR2004
_FACTOR_STATEMENT = "Both orders, and that of their ratio, hold within a factor 2.4."

LOGARITHMIC = Claim(
    id="logarithmic-suboptimality",
    title="With d just above n^{p/2}, the MLE loses a power of log n",
    source="Aolaritei et al., Example 1",
    statement="With r = σ = 1, p = 1 + δ and d = n^{p/2} log n, the minimax risk is of order "
    "(log log n/n)^{(1−δ)/2} and the MLE's worst-case risk of order (log n)^{δ/p}/n^{(1−δ)/2}. "
    + _FACTOR_STATEMENT,
    conditions=(_DELTA_CONDITION, Condition("each n ≥ 3", lambda samples: min(samples) >= 3)),  # noqa: PLR2004
    evidence="tested",
    quantity="largest factor between a printed order and the true value",
    method="The orders have no printed constants. Both risks and their ratio are bracketed by "
    "proof at each n, and must stay within a factor 2.4 of them.",
    cells=partial(_iter_cells, [0.5, 0.6, 0.55], [10**2, 10**6, 10**10, 10**14, 10**18]),
    check=partial(check_orders, compute_logarithmic_orders),
    constant=Constant(ours=2.4),
    control=_make_control(compute_logarithmic_orders),
)

POLYNOMIAL = replace(
    LOGARITHMIC,
    id="polynomial-suboptimality",
    title="With d = exp √n, the MLE loses a power of n",
    source="Aolaritei et al., Example 2",
    statement="With r = σ = 1, p = 1 + δ and d = exp √n, the minimax risk is of order "
    "n^{−(1−δ)/4} and the MLE's worst-case risk of order 1. " + _FACTOR_STATEMENT,
    conditions=(
        _DELTA_CONDITION,
        Condition("each n ≤ 1700, so that d ≤ 1e18", lambda samples: max(samples) <= 1700),  # noqa: PLR2004
    ),
    cells=partial(_iter_cells, [0.3, 0.5, 0.4], [100, 200, 400, 800, 1600]),
    check=partial(check_orders, compute_polynomial_orders),
    control=_make_control(compute_polynomial_orders),
)
