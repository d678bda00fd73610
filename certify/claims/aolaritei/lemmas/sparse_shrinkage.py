"""Lemma 6: noise outside its support makes the MLE halve a sparse mean.

The transcribed k is a floor. These claims use the ceiling, which its proof needs.
"""

import math
from collections.abc import Iterator

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.claims.aolaritei import controls
from certify.claims.aolaritei.lemmas.pathwise import (
    EventAndRatio,
    Solver,
    check_draws_in_event,
    make_raw_data_control,
    solve_mle,
)
from certify.claims.aolaritei.lemmas.trimmed_mean import (
    TRIMMED_MEAN_DEFINITION,
    compute_trimmed_mean,
)
from certify.claims.aolaritei.notation import (
    compute_low_noise_limit,
    compute_mle_rate,
    compute_multiplier_lower_bound,
    compute_q,
    round_above,
)
from certify.claims.claim import Claim, Condition, Context, Profile, at_least, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.estimators.mle import mle
from certify.record import Cell, Outcome
from certify.risk.interval import Interval, enclose, map_monotone
from certify.risk.measure import measure_risk, sparse_witness
from certify.risk.model import Model
from certify.risk.montecarlo import limits

_MULTIPLIER_DEFINITION = "λ₀ = (σ/2)(mδ/4)^{1/q}, where m = 4⌊d/4⌋."
_WITNESS_DEFINITION = "θ has k = ⌈λ₀^{−p/(2−p)}⌉ entries equal to k^{−1/p} and the rest 0."


def _compute_min_sigma(p: float, d: int, delta: float) -> arb:
    """Return 16 δ^(-1/q) d^(-1/p), the smallest σ that Lemma 6 allows."""
    return 16 * compute_low_noise_limit(p, d) / arb(delta) ** (1 / compute_q(p))


_CONDITIONS = (
    Condition("1 < p < 2", lambda p: 1 < p < 2),  # noqa: PLR2004
    Condition("0 < δ < 1", lambda delta: 0 < delta < 1),
    Condition("d ≥ 4", lambda d: d >= 4),  # noqa: PLR2004
    Condition(
        "σ ≥ 16 δ^{−1/q} d^{−1/p}",
        lambda p, d, delta, sigma: _compute_min_sigma(p, d, delta) <= sigma,
    ),
)


def _compute_unrounded_sparsity(p: float, d: int, delta: float, sigma: float) -> arb:
    """Return λ₀^(-p/(2-p)), where λ₀ is Lemma 6's lower bound on the multiplier."""
    return compute_multiplier_lower_bound(p, d, sigma, arb(delta)) ** (-arb(p) / (2 - arb(p)))


def compute_sparsity(p: float, d: int, delta: float, sigma: float) -> int:
    """Return k = ⌈λ₀^(-p/(2-p))⌉, the number of nonzero entries of Lemma 6's witness."""
    return math.ceil(enclose(_compute_unrounded_sparsity(p, d, delta, sigma)).high)


def _iter_min_sigma_cells(profile: Profile, dimensions: list[int]) -> Iterator[Cell]:
    """Yield the smallest σ, for Proposition 2's δ and for a δ that Ξ only sometimes reaches."""
    for d in dimensions:
        for p in per_profile(profile, [1.5], [1.2, 1.5, 1.9], [1.1, 1.2, 1.5, 1.9, 1.99]):
            q = float(compute_q(p))
            for delta in (0.15**q / 2, 0.67**q / (q + 1)):
                sigma = round_above(_compute_min_sigma(p, d, delta))
                yield {"p": p, "d": d, "delta": delta, "sigma": sigma}


def _iter_exact_cells(profile: Profile) -> Iterator[Cell]:
    """Return the cells for the check in closed form, with d up to 1e9."""
    return _iter_min_sigma_cells(profile, [4, 7, 10**9])


def _iter_sampled_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the cells for the checks that sample, with as many draws as `profile` allows."""
    dimensions = per_profile(profile, [4, 1000], [4, 103, 2000], [4, 7, 103, 2000, 20_000])
    for cell in _iter_min_sigma_cells(profile, dimensions):
        entry_budget = per_profile(profile, 10**6, 2 * 10**6, 10**7)
        yield {**cell, "draws": entry_budget // max(cell["d"], 100)}


def _check_witness_fits(context: Context, p: float, d: int, delta: float, sigma: float) -> Outcome:
    """Check λ₀^(p/(2-p)) ≥ 1/⌊d/4⌋, so that the witness uses at most a quarter of the entries."""
    return at_least(1 / _compute_unrounded_sparsity(p, d, delta, sigma), 1 / arb(d // 4))


def _check_witness_is_halved(
    context: Context,
    p: float,
    d: int,
    delta: float,
    sigma: float,
    draws: int,
    solver: Solver = solve_mle,
) -> Outcome:
    """Check that Ξ ≥ δ implies λ* ≥ λ₀, and x_i ≤ θ_i/2 wherever θ_i > 0 and ξ_i < 0."""
    k = compute_sparsity(p, d, delta, sigma)
    multiplier_lower_bound = float(compute_multiplier_lower_bound(p, d, sigma, arb(delta)))
    theta = sparse_witness(p, d, k)

    def compute_event_and_ratio(noise: Array) -> EventAndRatio:
        """Return whether Ξ ≥ δ, and the largest of λ₀/λ* and 2x_i/θ_i, for each row."""
        x, multiplier = solver(theta + sigma * noise, p)
        retained_fraction = np.where(noise[:, :k] < 0, x[:, :k] / theta[:k], 0).max(axis=1)
        # The multiplier is 0 inside the ball.
        multiplier_ratio = multiplier_lower_bound / np.maximum(multiplier, 1e-100)
        is_in_event = compute_trimmed_mean(noise, float(compute_q(p))) >= delta
        return is_in_event, np.maximum(multiplier_ratio, 2 * retained_fraction)

    return check_draws_in_event(context, d, draws, compute_event_and_ratio)


def _estimate_rate(
    context: Context, p: float, d: int, delta: float, sigma: float, draws: int
) -> Interval:
    """Return limits, at `context.alpha / 2`, for P(Ξ ≥ δ) δ^(1/q) min(1, σd^(1/q))."""
    q = compute_q(p)
    events = context.simulation(draws, "event").sample(
        lambda noise: compute_trimmed_mean(noise, float(q)) >= delta, d
    )
    scale = arb(delta) ** (1 / q) * compute_mle_rate(p, d, sigma)
    return map_monotone(
        limits.compute_binomial_limits(events, context.alpha / 2),
        lambda probability: probability * scale,
    )


def _check_witness_risk(
    context: Context, p: float, d: int, delta: float, sigma: float, draws: int
) -> Outcome:
    """Check that the MLE's risk at Lemma 6's witness is at least the constant times its rate."""
    k = compute_sparsity(p, d, delta, sigma)
    theta = sparse_witness(p, d, k)
    risk = measure_risk(mle(p, d), theta, sigma, context.simulation(draws), context.alpha / 2)
    return context.at_least(risk.interval, _estimate_rate(context, p, d, delta, sigma, draws), k=k)


def _check_soft_at_witness(
    context: Context, p: float, d: int, delta: float, sigma: float, draws: int
) -> Outcome:
    """Check the control: the bound of `_check_witness_risk`, for soft thresholding."""
    risk = controls.compute_soft_risk(Model(p, d, sigma), compute_sparsity(p, d, delta, sigma))
    return context.at_least(risk, _estimate_rate(context, p, d, delta, sigma, draws))


CLAIMS = (
    Claim(
        id="sparse-witness-fits",
        title="The sparse witness takes at most a quarter of the coordinates",
        source="Aolaritei et al., proof of Lemma 6, equation (59)",
        statement=f"λ₀^{{p/(2−p)}} ≥ 4/m, and so k = ⌈λ₀^{{−p/(2−p)}}⌉ ≤ m/4. "
        f"{_MULTIPLIER_DEFINITION}",
        conditions=_CONDITIONS,
        evidence="proof",
        quantity="λ₀^{p/(2−p)}",
        method="Both sides are closed forms, enclosed in ball arithmetic at the least σ.",
        cells=_iter_exact_cells,
        check=_check_witness_fits,
    ),
    Claim(
        id="sparse-witness-halved",
        title="Noise in the empty coordinates makes the MLE halve the signal",
        source="Aolaritei et al., proof of Lemma 6",
        statement=(
            "If Ξ ≥ δ then λ* ≥ λ₀, and Π(θ + σξ)_{i} ≤ θ_{i}/2 for each i ≤ k with ξ_{i} < 0. "
            f"{TRIMMED_MEAN_DEFINITION} λ₀ = (σ/2)(mδ/4)^{{1/q}}. {_WITNESS_DEFINITION}"
        ),
        conditions=_CONDITIONS,
        evidence="tested",
        quantity="largest of λ₀/λ* and 2Π_{i}/θ_{i} on the event",
        method="Neither bound needs or gets a rounding allowance.",
        cells=_iter_sampled_cells,
        check=_check_witness_is_halved,
        control=make_raw_data_control(_check_witness_is_halved),
    ),
    Claim(
        id="sparse-witness-risk",
        title="With k rounded up, the sparse witness has a large risk",
        source="Aolaritei et al., Lemma 6, equation (57)",
        statement=(
            "E‖Π(θ + σξ) − θ‖² ≥ P(Ξ ≥ δ) δ^{1/q} min(1, σd^{1/q})/(8√32). "
            f"{TRIMMED_MEAN_DEFINITION} λ₀ = (σ/2)(mδ/4)^{{1/q}}. {_WITNESS_DEFINITION}"
        ),
        conditions=_CONDITIONS,
        evidence="statistical",
        quantity="risk at the k-sparse witness",
        method="The risk and the probability get confidence limits.",
        cells=_iter_sampled_cells,
        check=_check_witness_risk,
        constant=Constant(paper=1 / (8 * arb(32).sqrt())),
        control=Control(
            controls.SOFT_THRESHOLDING, _check_soft_at_witness, "sparse-lower-bound-sharp"
        ),
    ),
)
