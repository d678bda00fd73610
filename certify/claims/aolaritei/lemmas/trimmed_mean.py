"""Lemma 7: the smaller half of the noise-only coordinates is still of constant size."""

from collections.abc import Iterator

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.claims.claim import (
    Claim,
    Condition,
    Context,
    Profile,
    at_least,
    at_most,
    between,
    per_profile,
    worse,
)
from certify.record import Cell, Outcome
from certify.risk import normal
from certify.risk.exact.gaussian import bound_expected_order_statistic, compute_binomial_tail
from certify.risk.interval import Interval

TRIMMED_MEAN_DEFINITION = (
    "Ξ is the mean of the m/4 smallest |ξ_{i}|^{q} with m/2 < i ≤ m, and m = 4⌊d/4⌋."
)


def compute_trimmed_mean(noise: Array, q: float) -> Array:
    """Return Ξ of equation (55) for each row of `noise`.

    With m = 4⌊d/4⌋, it is the mean of the m/4 smallest |ξ_i|^q with m/2 < i ≤ m.
    """
    quarter = noise.shape[1] // 4
    magnitudes = np.sort(np.abs(noise[:, 2 * quarter : 4 * quarter]), axis=1)
    means: Array = np.mean(magnitudes[:, :quarter] ** q, axis=1)
    return means


def _iter_probability_cells(profile: Profile) -> Iterator[Cell]:
    """Yield each dimension with t near both ends of (0, 1) and at its center."""
    standard = [4, 7, 8, 12, 1000, 10**15]
    for d in per_profile(profile, [4, 1000], standard, [*standard, 20, 100, 10**4, 10**6]):
        for t in (0.01, 0.5, 0.99):
            yield {"d": d, "t": t}


def _check_trimmed_mean_probability(context: Context, d: int, t: float) -> Outcome:
    """Check P(Ξ ≥ (3t/10)^q/2) ≥ (1 - t)²/80, through a binomial tail that is free of q."""
    entry_count = 2 * (d // 4)
    entry_probability = 2 * normal.normal_sf(3 * arb(t) / 10)
    required_count = (3 * entry_count + 3) // 4
    lower_bound = compute_binomial_tail(entry_count, entry_probability, required_count).low
    return at_least(Interval(lower_bound, 1.0), (1 - arb(t)) ** 2 / 80)


def _iter_even_count_cells(profile: Profile) -> Iterator[Cell]:
    """Return even numbers k of normal magnitudes, in increasing order."""
    extra_counts = per_profile(profile, [], [6, 14, 100, 10**9], [6, 8, 10, 14, 100, 1002, 10**9])
    return ({"k": k} for k in sorted([2, 4, 12, 1000, *extra_counts]))


@normal.use_128_bits
def _check_order_statistic_chain(context: Context, k: int) -> Outcome:
    """Check the inequalities (62) for the mean of the ⌈3k/4⌉-th largest of `k` magnitudes."""
    rank = (3 * k + 3) // 4
    rank_term = (arb.pi() / 2).sqrt() * (k + 1 - rank) / (k + 1)
    mean = bound_expected_order_statistic(k, rank)
    return worse(
        between(mean, rank_term, 2 * rank_term), at_most((arb.pi() / 32).sqrt(), rank_term)
    )


CLAIMS = (
    Claim(
        id="order-statistic-chain",
        title="The lower quartile of the noise's magnitudes is of constant size",
        source="Aolaritei et al., proof of Lemma 7, equation (62)",
        statement=(
            "√(π/32) ≤ √(π/2) a ≤ E|g_{j}| ≤ √(2π) a, where |g_{j}| is the j-th largest of k "
            "normal magnitudes, j = ⌈3k/4⌉ and a = (k + 1 − j)/(k + 1)."
        ),
        conditions=(Condition("k = m/2 is even and positive", lambda k: k > 0 and k % 2 == 0),),
        evidence="proof",
        quantity="E|g_{j}|",
        method=(
            "Jensen's inequality, twice, brackets the mean by normal quantiles. The printed rank "
            "3k/4 need not be whole, so it is rounded up."
        ),
        cells=_iter_even_count_cells,
        check=_check_order_statistic_chain,
    ),
    Claim(
        id="quiet-half-probability",
        title="The quieter half of the noise is large with fixed probability",
        source="Aolaritei et al., Lemma 7",
        statement=f"P(Ξ ≥ (3t/10)^{{q}}/2) ≥ (1 − t)²/80, for every q ≥ 2. "
        f"{TRIMMED_MEAN_DEFINITION}",
        conditions=(
            Condition("d ≥ 4", lambda d: d >= 4),  # noqa: PLR2004
            Condition("0 < t < 1", lambda t: 0 < t < 1),
        ),
        evidence="proof",
        quantity="probability",
        method=(
            "It is enough that three quarters of those m/2 entries reach 3t/10. That is a "
            "binomial tail and free of q, so the lemma's q ≤ 2 + log d is not needed."
        ),
        cells=_iter_probability_cells,
        check=_check_trimmed_mean_probability,
    ),
)
