"""Section 1.1.1: where linear estimators attain the minimax rate, and where thresholding does."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from certify.claims.aolaritei import controls
from certify.claims.aolaritei.notation import MIDDLE_NOISE_CONDITION, compute_middle_sigmas
from certify.claims.aolaritei.theorems.grids import round_to_3_digits
from certify.claims.aolaritei.theorems.growth import check_growth
from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.record import Cell, Outcome
from certify.risk.exact.closed_form import thresholding_rule
from certify.risk.interval import Interval, divide_intervals
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.minimax.rates import classify_noise_range
from certify.risk.model import EUCLIDEAN_P, Model
from certify.risk.worst.rules import compute_worst_rule_risk

_METHOD = (
    "By symmetry the best linear estimator is a multiple of Y. Its worst-case risk is "
    "σ²dR²/(σ²d + R²), where R is the largest Euclidean norm in the ball. Priors and rules "
    "bracket the minimax risk, in ball arithmetic."
)


def compute_linear_ratio(model: Model) -> Interval:
    """Return the smallest worst-case risk of a linear estimator, over the minimax risk."""
    risk = 1 / (1 / (model.d * model.noise**2) + 1 / model.largest_norm**2)
    return divide_intervals(risk, compute_minimax_bracket(model).interval)


def _check_ratio_upper_bound(
    compute_ratio: Callable[[Model], Interval], context: Context, p: float, d: int, sigma: float
) -> Outcome:
    """Check that `compute_ratio` of the model (p, d, sigma) is at most the constant."""
    return context.at_most(compute_ratio(Model(p, d, sigma)))


def _iter_optimal_cells(profile: Profile) -> Iterator[Cell]:
    """Yield cells where a linear estimator is rate-optimal: p ≥ 2, low noise or high noise."""
    for d in per_profile(profile, [10**6], [100, 10**12], [10, 100, 10**6, 10**12]):
        for p in per_profile(profile, [4.0], [2.0, 4.0, math.inf], [2.0, 3.0, 4.0, math.inf]):
            for factor in (0.1, 0.6, 10):
                yield {"p": p, "d": d, "sigma": round_to_3_digits(factor * d ** (-1 / p))}
        for p in per_profile(profile, [1.5], [0.5, 1.5], [0.5, 1.0, 1.5]):
            for sigma in (round_to_3_digits(d ** (-1 / p) / 5), 3.0):
                yield {"p": p, "d": d, "sigma": sigma}


ORDER_OPTIMAL = Claim(
    id="linear-order-optimal",
    title="For p ≥ 2, and at low or high noise, a linear estimator attains the minimax rate",
    source="Aolaritei et al., Section 1.1.1, display (3b) and the one after it",
    statement="The best linear estimator's worst-case risk is at most 1.3 times the minimax risk "
    "for p ≥ 2, and at most 2.25 times for p < 2.",
    conditions=(
        Condition("p > 0", lambda p: p > 0),
        Condition(
            "p ≥ 2, or σ ≤ d^{−1/p}, or σ² ≥ 1/(1 + log d)",
            lambda p, d, sigma: (
                p >= EUCLIDEAN_P or classify_noise_range(Model(p, d, sigma)) != "middle"
            ),
        ),
    ),
    evidence="proof",
    quantity="worst-case risk of the best linear estimator ÷ minimax risk",
    method=_METHOD,
    cells=_iter_optimal_cells,
    check=partial(_check_ratio_upper_bound, compute_linear_ratio),
    # For p < 2 at low noise, the risk is below σ²d, and a prior on ±σ has Bayes risk 0.4496σ²d.
    constant=Constant(ours=lambda p: 1.3 if p >= EUCLIDEAN_P else 2.25),
    control=Control(
        controls.NAIVE_ESTIMATOR, partial(_check_ratio_upper_bound, controls.compute_naive_ratio)
    ),
)

ASYMPTOTICALLY_MINIMAX = replace(
    ORDER_OPTIMAL,
    id="linear-asymptotically-minimax",
    title="For p ≥ 2, a linear estimator is minimax in the limit",
    source="Aolaritei et al., Section 1.1.1, display (3a)",
    statement="At σ = C/√d, the best linear estimator's worst-case risk over the minimax risk "
    "tends to 1. Under these hypotheses it is at most 1.001.",
    conditions=(
        Condition("p = 2, or 3 ≤ p < ∞", lambda p: p == 2 or 3 <= p < math.inf),  # noqa: PLR2004
        Condition("d ≥ 1e15", lambda d: d >= 10**15),
        Condition("0.4 ≤ C ≤ 2.5", lambda d, sigma: 0.4 <= sigma * math.sqrt(d) <= 2.5),  # noqa: PLR2004
    ),
    evidence="tested",
    method=f"A limit can only be tested. {_METHOD}",
    cells=lambda profile: (
        {"p": p, "d": 10**15, "sigma": round_to_3_digits(c * 10**-7.5)}
        for p in per_profile(profile, [2.0], [2.0, 4.0], [2.0, 3.0, 4.0, 10.0])
        for c in (0.5, 2)
    ),
    constant=Constant(ours=1.001),
)


def _check_ratio_growth(
    compute_ratio: Callable[[Model], Interval], context: Context, p: float, power: float
) -> Outcome:
    """Check that `compute_ratio` grows by the constant from d = 1e3 to 1e15, at σ = d^(-power)."""
    models = [Model(p, d, d**-power) for d in (10**3, 10**9, 10**15)]
    return check_growth(context, models, compute_ratio)


def _iter_growth_cells(profile: Profile) -> Iterator[Cell]:
    """Yield pairs of p < 2 and a power for which σ = d^(-power) is in the middle noise range."""
    paths = [(1.5, 0.5), (0.5, 0.5), (1.0, 0.25), (1.0, 0.75)]
    for p, power in paths[: per_profile(profile, 1, 4, 4)]:
        yield {"p": p, "power": power}


SUBOPTIMAL = Claim(
    id="linear-ratio-grows",
    title="For p < 2 and moderate noise, every linear estimator falls far behind",
    source="Aolaritei et al., Section 1.1.1, display (3a) and the one before (5)",
    statement="At σ = d^{−power}, the best linear estimator's worst-case risk over the minimax "
    "risk tends to infinity with d. It grows at least tenfold from d = 1e3 to d = 1e15.",
    conditions=(
        Condition("0 < p < 2", lambda p: 0 < p < 2),  # noqa: PLR2004
        Condition("0 < power < 1/p", lambda p, power: 0 < power < 1 / p),
        # Up to a logarithm, the ratio is d to this exponent.
        Condition(
            "min((2 − p)·power, 1 − p·power) ≥ 1/4",
            lambda p, power: min((2 - p) * power, 1 - p * power) >= 1 / 4,
        ),
    ),
    evidence="tested",
    quantity="ratio at d = 1e15 ÷ that at d = 1e3",
    method=f"A limit can only be tested: the ratio must grow tenfold. {_METHOD}",
    cells=_iter_growth_cells,
    check=partial(_check_ratio_growth, compute_linear_ratio),
    constant=Constant(ours=10),
    control=Control(
        controls.BEST_RULE, partial(_check_ratio_growth, controls.compute_best_rule_ratio)
    ),
)


def _compute_soft_ratio(model: Model) -> Interval:
    """Return the worst-case risk of soft thresholding at σ√(2 log(dσ^p)), over the minimax risk."""
    log_sparsity = max(0.0, math.log(model.d) + model.p * math.log(model.sigma))
    rule = thresholding_rule(model, threshold=model.sigma * math.sqrt(2 * log_sparsity))
    return divide_intervals(
        compute_worst_rule_risk(model, rule).interval, compute_minimax_bracket(model).interval
    )


def _iter_middle_noise_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the center of the middle noise range, for p < 2."""
    for p in per_profile(profile, [1.5], [0.5, 1.0, 1.5], [0.5, 1.0, 1.25, 1.5, 1.8]):
        for d in per_profile(profile, [10**9], [10**4, 10**15], [10**4, 10**9, 10**15]):
            yield {"p": p, "d": d, "sigma": round_to_3_digits(compute_middle_sigmas(p, d).center)}


SOFT_THRESHOLDING = Claim(
    id="soft-thresholding-near-minimax",
    title="For p < 2 and moderate noise, soft thresholding is nearly minimax",
    source="Aolaritei et al., Section 1.1.1, display (5)",
    statement="The worst-case risk of soft thresholding at σ√(2 log(dσ^{p})) is at most 1.25 times "
    "the minimax risk, or 1.6 times for p < 1. The paper cites this as a limit in d.",
    conditions=(
        Condition("1/2 ≤ p < 2", lambda p: 0.5 <= p < 2),  # noqa: PLR2004
        Condition("d ≥ 10⁴", lambda d: d >= 10**4),
        MIDDLE_NOISE_CONDITION,
        # As dσ^p falls to 1 the threshold falls to 0, and the ratio approaches 2 for p near 2.
        Condition("dσ^{p} ≥ 30", lambda p, d, sigma: d * sigma**p >= 30),  # noqa: PLR2004
    ),
    evidence="proof",
    quantity="worst-case risk of soft thresholding ÷ minimax risk",
    method="The risk is a sum over coordinates, so one multiplier bounds it at every mean of the "
    "ball. A prior's Bayes risk bounds the minimax risk from below. Both are in ball arithmetic.",
    cells=_iter_middle_noise_cells,
    check=partial(_check_ratio_upper_bound, _compute_soft_ratio),
    constant=Constant(ours=lambda p: 1.25 if p >= 1 else 1.6),
    control=Control(
        "the best linear estimator", partial(_check_ratio_upper_bound, compute_linear_ratio)
    ),
)
