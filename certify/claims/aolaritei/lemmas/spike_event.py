"""Equations (49) to (53): the event on which the MLE halves a single spike."""

from collections.abc import Iterator

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.claims.aolaritei import lower_bounds
from certify.claims.aolaritei.lemmas.pathwise import (
    EventAndRatio,
    Solver,
    check_draws_in_event,
    make_raw_data_control,
    solve_mle,
)
from certify.claims.aolaritei.notation import compute_min_spike_sigma, compute_q, round_above
from certify.claims.claim import Claim, Condition, Context, Profile, at_least, per_profile
from certify.record import Cell, Outcome
from certify.risk.exact.gaussian import compute_moment_norm, compute_norm_tail_lower_bound
from certify.risk.interval import Interval
from certify.risk.measure import sparse_witness
from certify.risk.minimax.rates import compute_threshold_exponent

CONDITIONS = lower_bounds.SPIKE_LOWER_BOUND.conditions


def iter_min_sigma_cells(profile: Profile) -> Iterator[Cell]:
    """Yield Proposition 1's smallest σ, at both ends of its range of p and between them."""
    standard = [45, 1000, 10**6, 10**15]
    for d in per_profile(profile, [45, 10**9], standard, [*standard, 46, 100, 10**4, 10**9]):
        for p in (round_above(compute_threshold_exponent(d)), 1.5, 2.0):
            yield {"p": p, "d": d, "sigma": round_above(compute_min_spike_sigma(p, d))}


def _check_event_probability(context: Context, p: float, d: int, sigma: float) -> Outcome:
    """Check P(‖Y‖_q ≥ 2 and ξ₁ ≤ 0) ≥ 1/4 for Y = e₁ + σξ."""
    large_noise_probability = compute_norm_tail_lower_bound(d - 1, compute_q(p), 2 / arb(sigma))
    return at_least(Interval(large_noise_probability / 2, 0.5), 0.25)


def _iter_pathwise_cells(profile: Profile) -> Iterator[Cell]:
    """Yield cells at a σ that puts ‖Y‖_q near 2, and at Proposition 1's smallest σ."""
    for d in per_profile(profile, [45], [2, 45, 1000], [2, 10, 45, 1000, 10**4]):
        for p in (1.2, 1.5, 2.0):
            q = compute_q(p)
            # ‖Y‖_q is near 2 at this σ, where the inequalities are tightest.
            tight_sigma = 2 / (arb(d) ** (1 / q) * compute_moment_norm(q))
            for sigma in (tight_sigma, compute_min_spike_sigma(p, d)):
                draws = per_profile(profile, 10**5, 5 * 10**5, 10**7) // max(d, 10)
                yield {"p": p, "d": d, "sigma": round_above(sigma), "draws": draws}


def _check_spike_is_halved(
    context: Context, p: float, d: int, sigma: float, draws: int, solver: Solver = solve_mle
) -> Outcome:
    """Check that ‖Y‖_q ≥ 2 and ξ₁ ≤ 0 imply λ* ≥ 1 and Π(Y)₁ ≤ 1/2, for Y = e₁ + σξ."""

    def compute_event_and_ratio(noise: Array) -> EventAndRatio:
        """Return whether ‖Y‖_q ≥ 2 and ξ₁ ≤ 0, and max(1/λ*, 2Π(Y)₁), for each row."""
        y = sparse_witness(p, d) + sigma * noise
        # Clipped, the powers cannot overflow at a large q.
        powers = np.minimum(np.abs(y) / 2, 1) ** float(compute_q(p))
        is_in_event = (powers.sum(axis=1) >= 1) & (noise[:, 0] <= 0)
        x, multiplier = solver(y, p)
        # Both bounds at once, as 1/λ* and as Π₁/(1/2). The multiplier is 0 inside the ball.
        reciprocal = 1 / np.maximum(multiplier, 1e-100)
        return is_in_event, np.maximum(reciprocal, 2 * x[:, 0])

    return check_draws_in_event(context, d, draws, compute_event_and_ratio)


CLAIMS = (
    Claim(
        id="spike-halved-on-event",
        title="Large noise elsewhere makes the MLE halve a spike",
        source="Aolaritei et al., proof of Proposition 1, equations (49) to (52)",
        statement=(
            "For Y = e₁ + σξ with ‖Y‖_{q} ≥ 2 and ξ₁ ≤ 0, the multiplier has λ* ≥ 1, and "
            "Π(Y)₁ ≤ 1/2. So the squared error is at least 1/4."
        ),
        conditions=(Condition("1 < p ≤ 2", lambda p: 1 < p <= 2),),  # noqa: PLR2004
        evidence="tested",
        quantity="largest of 1/λ* and 2Π(Y)₁ on the event",
        method=(
            "Half the cells use Proposition 1's least σ, and half a σ that puts ‖Y‖_{q} near 2. "
            "Neither bound needs or gets a rounding allowance."
        ),
        cells=_iter_pathwise_cells,
        check=_check_spike_is_halved,
        control=make_raw_data_control(_check_spike_is_halved),
    ),
    Claim(
        id="spike-event-probability",
        title="The event that halves the spike has probability at least 1/4",
        source="Aolaritei et al., proof of Proposition 1, equation (53)",
        statement="For Y = e₁ + σξ, P(‖Y‖_{q} ≥ 2 and ξ₁ ≤ 0) ≥ 1/4.",
        conditions=CONDITIONS,
        evidence="proof",
        quantity="probability",
        method=(
            "It is at least half the probability that the other d − 1 entries have "
            "‖σξ‖_{q} ≥ 2, which a binomial tail bounds. Lemma 5 is not used."
        ),
        cells=iter_min_sigma_cells,
        check=_check_event_probability,
    ),
)
