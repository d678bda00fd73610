"""Theorem 1 and Corollaries 1 and 3: where the MLE's worst-case risk is of the minimax order."""

import math
from collections.abc import Iterator
from dataclasses import replace

from flint import arb

from certify.claims.aolaritei import controls
from certify.claims.aolaritei.lower_bounds import WITNESS_RISK_METHOD, measure_witness_risk
from certify.claims.aolaritei.notation import compute_middle_sigmas, round_below
from certify.claims.aolaritei.theorems.grids import iter_model_cells, round_to_3_digits
from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.record import Cell, Outcome
from certify.risk.exact.competitive import compute_ratio_upper_bound
from certify.risk.exact.mle_upper_bound import compute_mle_upper_bound
from certify.risk.interval import Interval, enclose
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.minimax.rates import (
    classify_noise_range,
    classify_regime,
    compute_minimax_rate,
    compute_threshold_exponent,
)
from certify.risk.model import EUCLIDEAN_P, Model

_CONSTANT_DEFINITION = (
    "C is the proof's constant: 4 for p ≥ 2 and for low or high noise, 48 at p = 0 and 540 for "
    "0 < p < 1. In the remaining case it is 8e²c² with an unspecified c ≥ 1, and 8e² is demanded."
)
_OPTIMAL_CONDITION = Condition(
    "p ≥ 2, or p ≤ 1 + 1/(1 + log d), or σ ≤ d^{−1/p}, or σ² ≥ 1/(1 + log d)",
    lambda p, d, sigma: classify_regime(Model(p, d, sigma)).optimal,
)

_SHARPENED_ID = "mle-order-optimal-sharp"
# Near p = 2, and at a small d, the raw data and zero can both be within 4m.
_SHARPENED_MAX_P = 1.5
_SHARPENED_MIN_D = 1000


def compute_printed_constant(
    p: float, d: int, sigma: float, radius: float = 1.0, n: int = 1
) -> arb:
    """Return the constant that the proof of Theorem 1 gives for this p and noise range."""
    if p < 1:
        return arb(540 if p else 48)
    if p >= EUCLIDEAN_P or classify_noise_range(Model(p, d, sigma, radius, n)) != "middle":
        return arb(4)
    return 8 * arb(2).exp()


def _check_worst_case_risk(
    context: Context, p: float, d: int, sigma: float, radius: float = 1.0, n: int = 1
) -> Outcome:
    """Check that the MLE's worst-case risk is at most the constant times the minimax rate."""
    model = Model(p, d, sigma, radius, n)
    worst_case = Interval(
        compute_minimax_bracket(model).interval.low, enclose(compute_mle_upper_bound(model)).high
    )
    return context.at_most(
        worst_case,
        compute_minimax_rate(model),
        case=classify_regime(model).result,
        ratio_at_most=compute_ratio_upper_bound(model),
    )


def _check_naive_worst_case_risk(
    context: Context, p: float, d: int, sigma: float, radius: float = 1.0, n: int = 1
) -> Outcome:
    """Check the control: the bound of `_check_worst_case_risk`, for the raw data or zero."""
    model = Model(p, d, sigma, radius, n)
    risk = controls.compute_naive_worst_case_risk(model)
    return context.at_most(risk, compute_minimax_rate(model))


def _iter_near_l1_cells(profile: Profile) -> Iterator[Cell]:
    """Yield case (ii) at its largest p and halfway to it, where no naive estimator is optimal."""
    for d in per_profile(profile, [10**6], [1000, 10**9], [1000, 10**6, 10**9, 10**15]):
        max_p = round_below(compute_threshold_exponent(d))
        for p in (round_to_3_digits((1 + max_p) / 2), max_p):
            sigmas = compute_middle_sigmas(p, d)
            for sigma in (sigmas.center, sigmas.high):
                yield {"p": p, "d": d, "sigma": sigma}


def _iter_optimal_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the cells of the shared grid that Theorem 1 covers, and those with p near 1."""
    quick = [0.5, 1.0, 1.5, math.inf]
    exponents = per_profile(profile, quick, [*quick, 2.0], [*quick, 0.3, 0.9, 1.1, 1.9, 2.0, 4.0])
    yield from filter(_OPTIMAL_CONDITION.is_satisfied, iter_model_cells(profile, exponents))
    yield from _iter_near_l1_cells(profile)


def _iter_sharpened_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the cells of Theorem 1 in which the control is refuted."""
    for cell in _iter_optimal_cells(profile):
        if cell["p"] <= _SHARPENED_MAX_P and cell["d"] >= _SHARPENED_MIN_D:
            yield cell


MLE_OPTIMAL, SHARP_MLE_OPTIMAL = Claim(
    id="mle-order-optimal",
    title="Outside one range of p and σ, the MLE attains the minimax rate",
    source="Aolaritei et al., Theorem 1",
    statement=f"The MLE's worst-case risk is at most C·m, m the minimax rate. "
    f"{_CONSTANT_DEFINITION}",
    conditions=(Condition("p > 0", lambda p: p > 0), _OPTIMAL_CONDITION),
    evidence="proof",
    quantity="worst-case risk of the MLE",
    method="The upper end holds at every mean: it splits the noise in the basic inequality at a "
    "level, and is evaluated in ball arithmetic. The lower end is a bound on the minimax risk, and "
    "their quotient bounds the competitive ratio.",
    cells=_iter_optimal_cells,
    check=_check_worst_case_risk,
    constant=Constant(paper=compute_printed_constant),
    control=Control(controls.NAIVE_ESTIMATOR, _check_naive_worst_case_risk, _SHARPENED_ID),
).with_sharpened(
    lambda p: 4 if p >= 1 else 16,
    title="In every case of Theorem 1, the constant can be 4, or 16 for p < 1",
    statement="The MLE's worst-case risk is at most 4m for p ≥ 1, and at most 16m for 0 < p < 1.",
    cells=_iter_sharpened_cells,
)

SPARSE_MLE_OPTIMAL = replace(
    MLE_OPTIMAL,
    id="mle-order-optimal-sparse",
    title="Keeping the s largest entries attains the minimax rate",
    source="Aolaritei et al., Theorem 1(iv)",
    statement="Over all means with at most s non-zeros, the MLE's risk is at most 48σ²s log(ed/s).",
    conditions=(Condition("1 ≤ s ≤ d", lambda s, d: 1 <= s <= d),),
    cells=lambda profile: (
        {"d": d, "s": s, "sigma": 0.5}
        for d in per_profile(profile, [1000], [10, 1000, 10**9], [2, 10, 1000, 10**6, 10**15])
        for s in (1, d // 2 + 1)
    ),
    check=lambda context, s, **cell: _check_worst_case_risk(context, p=0, radius=s, **cell),
    constant=Constant(paper=48),
    control=Control(
        "the raw data",
        lambda context, s, **cell: _check_naive_worst_case_risk(context, p=0, radius=s, **cell),
        "hard-sparse-risk-sharp",
    ),
)


def _iter_rescaled_cells(profile: Profile, radius: float, n: int) -> Iterator[Cell]:
    """Yield one cell for each case of Theorem 1, with σ rescaled to `radius` and `n` samples."""
    cases = [(3.0, 0.2), (1.0, 0.02), (1.5, 1e-7), (1.5, 0.6), (0.5, 0.02)]
    for d in per_profile(profile, [10**4], [10**4, 10**9], [100, 10**4, 10**6, 10**9]):
        for p, relative_noise in cases[: per_profile(profile, 3, 5, 5)]:
            sigma = round_to_3_digits(relative_noise * radius * math.sqrt(n))
            yield {"p": p, "d": d, "sigma": sigma, "radius": radius} | ({"n": n} if n > 1 else {})


ANY_RADIUS = replace(
    MLE_OPTIMAL,
    id="mle-order-optimal-any-radius",
    title="The MLE attains the rate in the same cases at any radius",
    source="Aolaritei et al., Corollary 1",
    conditions=(
        Condition(
            "p ≥ 2, or 0 < p ≤ 1 + 1/(1 + log d), or σ ≤ r·d^{−1/p}, or σ² ≥ r²/(1 + log d)",
            lambda p, d, sigma, radius: (
                p > 0 and classify_regime(Model(p, d, sigma, radius)).optimal
            ),
        ),
    ),
    cells=lambda profile: _iter_rescaled_cells(profile, radius=250.0, n=1),
)

N_SAMPLES = replace(
    MLE_OPTIMAL,
    id="mle-order-optimal-n-samples",
    title="The MLE attains the rate in the same cases with n samples",
    source="Aolaritei et al., Corollary 3",
    conditions=(
        Condition(
            "p ≥ 2, or p ≤ 1 + 1/(1 + log d), or n ≥ (σ/r)²d^{2/p}, or n ≤ (σ/r)²(1 + log d), "
            "where σ is one sample's noise level",
            lambda p, d, sigma, radius, n: classify_regime(Model(p, d, sigma, radius, n)).optimal,
        ),
    ),
    cells=lambda profile: [
        *_iter_rescaled_cells(profile, radius=0.3, n=500),
        {"p": 0.0, "d": 10**4, "sigma": 2.0, "radius": 12, "n": 500},
    ],
)


def _iter_sampled_cells(profile: Profile) -> Iterator[Cell]:
    """Yield sparse and dense means in 200 dimensions, in cases that Theorem 1 covers."""
    entry_budget = per_profile(profile, 10**5, 10**6, 3 * 10**7)
    for p, sigma in [(1.0, 0.05), (1.5, 0.005), (1.5, 0.5), (4.0, 0.3)]:
        for k in per_profile(profile, [1], [1, 200], [1, 14, 200]):
            yield {"p": p, "d": 200, "sigma": sigma, "k": k, "draws": entry_budget // 200}


def _check_witness_risk(
    context: Context, p: float, d: int, sigma: float, k: int, draws: int | None = None
) -> Outcome:
    """Check that the MLE's risk at `k` equal entries is at most the constant times the rate."""
    risk, details = measure_witness_risk(context, p, d, sigma, k, draws)
    return context.at_most(risk, compute_minimax_rate(Model(p, d, sigma)), **details)


def _check_naive_at_witness(
    context: Context, p: float, d: int, sigma: float, k: int, **_: int
) -> Outcome:
    """Check the control: the bound of `_check_witness_risk`, for the raw data or zero."""
    model = Model(p, d, sigma)
    return context.at_most(controls.compute_naive_risk(model, k), compute_minimax_rate(model))


SAMPLED = replace(
    MLE_OPTIMAL,
    id="mle-order-optimal-sampled",
    title="The fast projector's measured risk obeys Theorem 1",
    statement=f"At k equal entries on the sphere, the risk is at most C·m. {_CONSTANT_DEFINITION}",
    conditions=(*MLE_OPTIMAL.conditions, Condition("1 ≤ k ≤ d", lambda k, d: 1 <= k <= d)),
    evidence="statistical",
    quantity="risk at the k-sparse mean",
    method=f"A few means can refute a worst-case bound, and cannot prove it. {WITNESS_RISK_METHOD}",
    cells=_iter_sampled_cells,
    check=_check_witness_risk,
    control=Control(controls.NAIVE_ESTIMATOR, _check_naive_at_witness, _SHARPENED_ID),
    by_integrals=True,
)
