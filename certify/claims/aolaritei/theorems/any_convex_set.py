"""Lemmas 12 and 13: lower bounds on the minimax risk of any convex set."""

import math
from collections.abc import Iterator

from flint import arb

from certify.claims.aolaritei.theorems.grids import round_to_3_digits
from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.record import Cell, Outcome
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.model import Model


def _check_segment_lower_bound(context: Context, diameter: float, sigma: float) -> Outcome:
    """Check that a segment's minimax risk is at least constant·min(σ², diameter²)."""
    segment = compute_minimax_bracket(Model(math.inf, 1, sigma, radius=diameter / 2)).interval
    return context.at_least(segment, arb(min(sigma, diameter)) ** 2)


TWO_POINTS = Claim(
    id="minimax-diameter-lower-bound",
    title="Two points bound the minimax risk of a convex set",
    source="Aolaritei et al., Lemma 12",
    statement="The minimax risk of a convex set is at least min(σ², diameter²)/16.",
    evidence="proof",
    quantity="minimax risk of a segment",
    method="A convex set holds segments as near its diameter as one likes, so a segment is the "
    "easiest set of that diameter, and a cell settles them all. The bound is tightest at "
    "diameter σ.",
    cells=lambda profile: (
        {"diameter": diameter, "sigma": 1.0}
        for diameter in per_profile(
            profile,
            [0.01, 1.0, 100.0],
            [0.01, 0.5, 1.0, 2.0, 6.0, 1e6],
            [1e-6, 0.01, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 4.0, 6.0, 20.0, 1e6],
        )
    ),
    check=_check_segment_lower_bound,
    constant=Constant(paper=arb(1) / 16),
)


def _has_large_packing(p: float, d: int, sigma: float, c: list[float], delta: float) -> bool:
    """Return whether Lemma 13's hypothesis is proved for the unit l_p ball, with c = [c₁, c₂, c₃].

    By volume, a Euclidean ball of radius R contains (R/ε)^d points more than ε apart.
    """
    c1, c2, c3 = c
    inscribed_radius = arb(1).min(arb(d) ** (0.5 - 1 / arb(p)))
    log_packing = d * (inscribed_radius.min(arb(c3) * delta) * c2 / delta).log()
    return bool(arb(delta) ** 2 / (c1 * arb(sigma) ** 2) <= log_packing)


def _iter_packing_cells(profile: Profile) -> Iterator[Cell]:
    """Yield cells in which δ is about the largest that Lemma 13's hypothesis allows."""
    standard = [(2.0, 1), (2.0, 30), (1.5, 30)]
    for p, d in per_profile(profile, [(2.0, 30)], standard, standard):
        for c1, c2, c3 in [(16.0, math.sqrt(8), 2.0), (1.01, 1.5, 1.01)]:
            c = [c1, c2, c3]
            for sigma in per_profile(profile, [0.01], [0.01, 1.0], [1e-4, 0.01, 0.1, 1.0]):
                candidates = (round_to_3_digits(c2 * 0.9**step) for step in range(200))
                delta = next(
                    candidate
                    for candidate in candidates
                    if _has_large_packing(p, d, sigma, c, candidate)
                )
                yield {"p": p, "d": d, "sigma": sigma, "c": c, "delta": delta}


def compute_packing_constant(c: list[float]) -> arb:
    """Return c₄ = 8c₁c₂²c₃²/(1 - √(15/16)) of display (82), for c = [c₁, c₂, c₃]."""
    c1, c2, c3 = c
    return 8 * c1 * (arb(c2) * c3) ** 2 / (1 - (arb(15) / 16).sqrt())


def _check_packing_lower_bound(
    context: Context, p: float, d: int, sigma: float, c: list[float], delta: float
) -> Outcome:
    """Check that the minimax risk is at least constant·δ². `c` enters through the constant."""
    minimax = compute_minimax_bracket(Model(p, d, sigma)).interval
    return context.at_least(minimax, arb(delta) ** 2)


LOCAL_PACKING = Claim(
    id="minimax-packing-lower-bound",
    title="A large local packing bounds the minimax risk of a convex set",
    source="Aolaritei et al., Lemma 13",
    statement="The minimax risk is at least δ²/c₄, where c₄ = 8c₁c₂²c₃²/(1 − √(15/16)).",
    conditions=(
        Condition("p ≥ 1", lambda p: p >= 1),
        Condition("c₁, c₂, c₃ > 1", lambda c: len(c) == 3 and min(c) > 1),  # noqa: PLR2004
        Condition(
            "some ball of radius c₃δ holds exp(δ²/(c₁σ²)) points of the set more than δ/c₂ apart",
            _has_large_packing,
        ),
    ),
    evidence="proof",
    quantity="minimax risk of the unit ℓ_{p} ball",
    method="A volume argument in the inscribed Euclidean ball proves the hypothesis.",
    cells=_iter_packing_cells,
    check=_check_packing_lower_bound,
    constant=Constant(paper=lambda c: 1 / compute_packing_constant(c)),
)
