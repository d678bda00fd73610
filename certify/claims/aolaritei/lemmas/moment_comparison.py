"""Lemma 10: the first two moments of the local supremum are comparable."""

import math
from collections.abc import Iterator

from flint import arb

from certify.claims.aolaritei.lemmas import convex_sets
from certify.claims.aolaritei.lemmas.local_supremum import SUPREMUM_DEFINITION
from certify.claims.claim import Claim, Condition, Context, Profile, between, per_profile
from certify.claims.constant import Constant
from certify.record import Cell, Outcome
from certify.risk.geometry.widths import estimate_local_moments
from certify.risk.interval import Interval
from certify.risk.normal import use_128_bits
from certify.sets import parse_set


def _iter_ball_cells(profile: Profile) -> Iterator[Cell]:
    """Return the dimensions of the Euclidean balls to check, in increasing order."""
    extra_dimensions = per_profile(profile, [], [3, 10, 10**9], [3, 4, 10, 1000, 10**9])
    return ({"d": d} for d in sorted([1, 2, 100, *extra_dimensions]))


@use_128_bits
def _check_ball_moments(context: Context, d: int) -> Outcome:
    """Check 1 ≤ E‖ξ‖²/(E‖ξ‖)² ≤ 1 + π/2 in `d` dimensions."""
    mean_norm = arb(2).sqrt() * ((arb(d + 1) / 2).lgamma() - (arb(d) / 2).lgamma()).exp()
    return between(d / mean_norm**2, 1.0, 1 + arb.pi() / 2)


def _iter_set_cells(profile: Profile) -> Iterator[Cell]:
    """Yield each convex set with a radius ε for the local supremum."""
    # At ε = 3 a ball of that radius no longer fits in Θ - Θ, for any of the bounded sets.
    for cell in convex_sets.iter_pathwise_cells(profile):
        for epsilon in per_profile(profile, [3.0], [3.0], [1.0, 3.0]):
            yield {**cell, "epsilon": epsilon, "draws": per_profile(profile, 2000, 12_000, 50_000)}


def _check_set_moments(context: Context, region: str, epsilon: float, draws: int) -> Outcome:
    """Check EΦ_ε²/(EΦ_ε)² ≤ constant, where Φ_ε is the local supremum in the set `region`."""
    project = convex_sets.make_difference_projection(region)
    d = parse_set(region).dimension
    mean, second_moment = estimate_local_moments(
        project, d, epsilon, context.simulation(draws), context.alpha / 2
    )
    high = second_moment.high / mean.low**2 if mean.low else math.inf
    return context.at_most(Interval(second_moment.low / mean.high**2, high))


CLAIMS = (
    Claim(
        id="ball-supremum-moments",
        title="On a segment or a ball, the supremum's two moments are comparable",
        source="Aolaritei et al., Lemma 10",
        statement=(
            "1 ≤ EΦ_{ε}²/(EΦ_{ε})² ≤ 1 + π/2 when Θ is a Euclidean ball, "
            "where Φ_{ε} is a multiple of ‖ξ‖."
        ),
        conditions=(Condition("d ≥ 1", lambda d: d >= 1),),
        evidence="proof",
        quantity="EΦ_{ε}²/(EΦ_{ε})²",
        method="The moments of ‖ξ‖ are ratios of gamma functions. A segment gives π/2.",
        cells=_iter_ball_cells,
        check=_check_ball_moments,
    ),
    Claim(
        id="set-supremum-moments",
        title="On any set, the supremum's two moments are comparable",
        source="Aolaritei et al., Lemma 10",
        statement=f"EΦ_{{ε}}²/(EΦ_{{ε}})² ≤ 1 + π/2. {SUPREMUM_DEFINITION}",
        conditions=(*convex_sets.SET_CONDITIONS, Condition("ε > 0", lambda epsilon: epsilon > 0)),
        evidence="statistical",
        quantity="EΦ_{ε}²/(EΦ_{ε})²",
        method=(
            "Both moments get confidence limits. That the ratio is at least 1 is Jensen's "
            "inequality."
        ),
        cells=_iter_set_cells,
        check=_check_set_moments,
        constant=Constant(paper=1 + arb.pi() / 2),
    ),
)
