"""Propositions 1 and 2: sparse means at which the MLE's risk is large."""

import math
from collections.abc import Iterator

from flint import arb

from certify.claims.aolaritei import controls
from certify.claims.aolaritei.notation import (
    compute_low_noise_limit,
    compute_min_spike_sigma,
    compute_mle_rate,
    compute_multiplier_lower_bound,
    compute_q,
    compute_worst_sparsity,
    round_above,
)
from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.estimators.mle import mle
from certify.record import Cell, Outcome
from certify.risk.exact.witness.bounds import witness_risk
from certify.risk.interval import Interval, enclose
from certify.risk.measure import measure_risk, sparse_witness
from certify.risk.minimax.rates import compute_threshold_exponent
from certify.risk.model import Model

_MAX_SAMPLED_DIMENSION = 10**6
WITNESS_RISK_METHOD = (
    "A cell with draws samples the projector. One without is proved by enclosed one-dimensional "
    "integrals at a fixed multiplier, and a bound on how far the MLE's own can lie from it."
)


def compute_witness_sparsity(p: float, d: int, sigma: float) -> int:
    """Return Lemma 6's sparsity k = ⌈λ₀^(-p/(2-p))⌉ at δ = (3/20)^q/2, clipped to [1, d/2]."""
    delta = (arb(3) / 20) ** compute_q(p) / 2
    k = compute_multiplier_lower_bound(p, d, sigma, delta) ** (-arb(p) / (2 - arb(p)))
    return max(1, math.ceil(min(enclose(k).low, d // 2)))


def measure_witness_risk(
    context: Context, p: float, d: int, sigma: float, k: int, draws: int | None
) -> tuple[Interval, dict[str, float]]:
    """Return `(interval, details)` for the MLE's risk at `k` equal entries on the unit sphere.

    If `draws` is None, the interval is proved by integrals. Otherwise it is a confidence interval
    at `context.alpha`, and the details hold the sample mean.
    """
    if draws is None:
        return witness_risk(Model(p, d, sigma), k).interval, {}
    theta = sparse_witness(p, d, k)
    risk = measure_risk(mle(p, d), theta, sigma, context.simulation(draws), context.alpha)
    return risk.interval, {"sample_mean": risk.mean}


def _choose_draws(profile: Profile, d: int) -> Cell:
    """Return `{"draws": count}` within the budget of `profile`, or `{}` if d is too large."""
    if d > _MAX_SAMPLED_DIMENSION:
        return {}
    entry_budget = per_profile(profile, 10**6, 10**7, 15 * 10**7)
    max_draws = per_profile(profile, 10**4, 10**5, 10**6)
    return {"draws": min(max_draws, entry_budget // d)}


def _iter_min_sigma_cells(profile: Profile, p_and_d: list[tuple[float, int]]) -> Iterator[Cell]:
    """Yield a cell at Proposition 1's smallest σ for each pair in `p_and_d`."""
    for p, d in p_and_d:
        sigma = round_above(compute_min_spike_sigma(p, d))
        yield {"p": p, "d": d, "sigma": sigma, **_choose_draws(profile, d)}


def _iter_suboptimal_spike_cells(profile: Profile) -> Iterator[Cell]:
    """Yield cells where soft thresholding is far better than the MLE. None has a small d."""
    quick = [(1.8, 10**4), (1.5, 10**12)]
    standard = [*quick, (1.6, 10**5), (1.9, 10**4), (1.3, 10**15), (1.7, 10**9), (1.8, 10**18)]
    full = [*standard, (1.5, 10**6), (1.2, 10**18), (1.5, 10**18), (1.95, 10**18)]
    return _iter_min_sigma_cells(profile, per_profile(profile, quick, standard, full))


def _iter_spike_cells(profile: Profile) -> Iterator[Cell]:
    """Yield both ends of Proposition 1's range of p, one large σ, and the suboptimal cells."""
    for d in per_profile(profile, [45], [45, 1000], [45, 1000, 10**4, 10**5, 10**6]):
        min_p = round_above(compute_threshold_exponent(d))
        yield from _iter_min_sigma_cells(profile, [(min_p, d), (2.0, d)])
    yield {"p": 1.5, "d": 45, "sigma": 1000.0, **_choose_draws(profile, 45)}
    yield from _iter_suboptimal_spike_cells(profile)


def _check_spike_risk(
    context: Context, p: float, d: int, sigma: float, draws: int | None = None
) -> Outcome:
    """Check that the MLE's risk at e₁ is at least the constant. No `draws` means integrals."""
    risk, details = measure_witness_risk(context, p, d, sigma, 1, draws)
    return context.at_least(risk, **details)


def _check_soft_at_spike(context: Context, p: float, d: int, sigma: float, **_: int) -> Outcome:
    """Check the control: that soft thresholding's risk at e₁ is at least the constant."""
    return context.at_least(controls.compute_soft_risk(Model(p, d, sigma), 1))


SPIKE_LOWER_BOUND, SHARP_SPIKE_LOWER_BOUND = Claim(
    id="spike-lower-bound",
    title="At a single spike, the MLE's risk stays above a constant",
    source="Aolaritei et al., Proposition 1",
    statement="E‖Π(e₁ + σξ) − e₁‖² ≥ 1/16.",
    conditions=(
        Condition("d ≥ 45", lambda d: d >= 45),  # noqa: PLR2004
        Condition(
            "1 + 1/(1 + log d) ≤ p ≤ 2",
            lambda p, d: compute_threshold_exponent(d) <= p <= 2,  # noqa: PLR2004
        ),
        Condition(
            "σ ≥ 10/(√q d^{1/q})", lambda p, d, sigma: compute_min_spike_sigma(p, d) <= sigma
        ),
    ),
    evidence="statistical",
    quantity="risk at e₁",
    method=f"By Lemma 8, the least σ settles every larger one. {WITNESS_RISK_METHOD}",
    cells=_iter_spike_cells,
    check=_check_spike_risk,
    constant=Constant(paper=arb(1) / 16),
    control=Control(
        controls.SOFT_THRESHOLDING, _check_soft_at_spike, sharpened="spike-lower-bound-sharp"
    ),
    defaults={"sigma": lambda p, d: round_above(compute_min_spike_sigma(p, d))},
    by_integrals=True,
).with_sharpened(
    arb(7) / 10,
    title="At a single spike, the MLE's risk is above 0.7 where soft thresholding's is small",
    statement="E‖Π(e₁ + σξ) − e₁‖² ≥ 0.7.",
    cells=_iter_suboptimal_spike_cells,
)


def _iter_sparse_cells(profile: Profile) -> Iterator[Cell]:
    """Yield cells at multiples of Proposition 2's smallest σ, with Lemma 6's sparsity k."""
    extra_dimensions = per_profile(profile, [], [10**5], [100, 10**4, 10**5, 10**6])
    for d in (4, 1000, *extra_dimensions):
        for p in (round_above(compute_threshold_exponent(d)), 1.5, 1.99):
            # The proof names its witness only from 151 times the smallest σ upwards.
            for factor in per_profile(profile, (1, 151), (1, 10, 151), (1, 3, 10, 50, 151)):
                sigma = round_above(factor * compute_low_noise_limit(p, d))
                k = compute_witness_sparsity(p, d, sigma)
                yield {"p": p, "d": d, "sigma": sigma, "k": k, **_choose_draws(profile, d)}


def _iter_suboptimal_sparse_cells(profile: Profile) -> Iterator[Cell]:
    """Yield cells with d^(-1/p) < σ < d^(-1/q), at the sparsity that is worst for the MLE."""
    quick = [(1.5, 10**4, 15), (1.5, 10**12, 100)]
    standard = [*quick, (1.3, 10**5, 200), (1.7, 10**5, 6), (1.2, 10**15, 10**6), (1.8, 10**18, 30)]
    full = [*standard, (1.5, 10**6, 30), (1.1, 10**18, 10**12), (1.9, 10**18, 5)]
    for p, d, factor in per_profile(profile, quick, standard, full):
        sigma = round_above(factor * compute_low_noise_limit(p, d))
        k = compute_worst_sparsity(p, d, sigma)
        yield {"p": p, "d": d, "sigma": sigma, "k": k, **_choose_draws(profile, d)}


def _check_witness_risk(
    context: Context, p: float, d: int, sigma: float, k: int, draws: int | None = None
) -> Outcome:
    """Check that the MLE's risk at `k` equal entries is at least constant·min(1, σd^(1/q))."""
    risk, details = measure_witness_risk(context, p, d, sigma, k, draws)
    return context.at_least(risk, compute_mle_rate(p, d, sigma), **details)


def _check_soft_at_witness(
    context: Context, p: float, d: int, sigma: float, k: int, **_: int
) -> Outcome:
    """Check the control: the bound of `_check_witness_risk`, for soft thresholding."""
    risk = controls.compute_soft_risk(Model(p, d, sigma), k)
    return context.at_least(risk, compute_mle_rate(p, d, sigma))


_SPARSE_CONDITIONS = (
    Condition("d ≥ 4", lambda d: d >= 4),  # noqa: PLR2004
    Condition("1 + 1/(1 + log d) < p < 2", lambda p, d: compute_threshold_exponent(d) < p < 2),  # noqa: PLR2004
    Condition("σ ≥ d^{−1/p}", lambda p, d, sigma: compute_low_noise_limit(p, d) <= sigma),
)
_WITNESS_DEFINITION = "for some k, where θ has k entries equal to k^{−1/p} and the rest 0."

SPARSE_LOWER_BOUND, SHARP_SPARSE_LOWER_BOUND = Claim(
    id="sparse-lower-bound",
    title="At a sparse mean, the MLE's risk is of order σ·d^{1/q}",
    source="Aolaritei et al., Proposition 2",
    statement=f"E‖Π(θ + σξ) − θ‖² ≥ (3/409600)·min(1, σd^{{1/q}}), {_WITNESS_DEFINITION}",
    conditions=(*_SPARSE_CONDITIONS, Condition("1 ≤ k ≤ d/2", lambda k, d: 1 <= k <= d / 2)),
    evidence="statistical",
    quantity="risk at the k-sparse witness",
    method=f"k is Lemma 6's, rounded up and clipped to [1, d/2]. {WITNESS_RISK_METHOD}",
    cells=_iter_sparse_cells,
    check=_check_witness_risk,
    constant=Constant(paper=arb(3) / 409600),
    control=Control(
        controls.SOFT_THRESHOLDING, _check_soft_at_witness, sharpened="sparse-lower-bound-sharp"
    ),
    defaults={"k": compute_witness_sparsity},
    chooses=("k",),
    by_integrals=True,
).with_sharpened(
    arb(1) / 4,
    title="At the right sparsity, the MLE's risk is a quarter of σ·d^{1/q} or more",
    statement=f"E‖Π(θ + σξ) − θ‖² ≥ min(1, σd^{{1/q}})/4, {_WITNESS_DEFINITION}",
    conditions=(*_SPARSE_CONDITIONS, Condition("1 ≤ k ≤ d", lambda k, d: 1 <= k <= d)),
    method=f"k = ⌈(σd^{{1/q}})^{{−p/(2−p)}}⌉, the order formula of Section 2.2.1. "
    f"{WITNESS_RISK_METHOD}",
    cells=_iter_suboptimal_sparse_cells,
    defaults={"k": compute_worst_sparsity},
)
