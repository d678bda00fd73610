"""Two formulas for local Gaussian widths: one lacks a factor ε, one fails for small ε."""

from collections.abc import Iterator

from flint import arb

from certify.claims.aolaritei.lemmas.nonconvex import weak_width
from certify.claims.aolaritei.notation import round_above
from certify.claims.claim import (
    Claim,
    Condition,
    Context,
    Profile,
    at_least,
    at_most,
    between,
    per_profile,
)
from certify.record import Cell, Erratum, Outcome
from certify.risk.geometry.widths_sparse import compute_l1_width, compute_weak_moment
from certify.risk.interval import divide_intervals
from certify.risk.normal import use_128_bits

_SET_DEFINITION = "C = {x : ‖x‖_{p}^{p} ≤ 2, ‖x‖₂ ≤ ε}."


def _compute_printed_width(p: float, d: int, epsilon: float) -> arb:
    """Return ε^(-p/(2-p)) √(log(edε^(2p/(2-p)))), the width as printed after Lemma 3."""
    root = arb(epsilon) ** (p / (2 - arb(p)))
    return (1 + (d * root**2).log()).sqrt() / root


def _list_small_radius_cells(profile: Profile) -> list[Cell]:
    """Return cells with ε = 1/d, where the missing factor ε is far below 1."""
    return [{"p": 0.5, "d": 10**j, "epsilon": 10.0**-j} for j in (4, 8, 12)]


def _check_printed_weak_width(context: Context, p: float, d: int, epsilon: float) -> Outcome:
    """Check that the localised l_p ball's width is at least 1/1000 of the printed formula."""
    ratio = divide_intervals(
        compute_weak_moment(p, d, epsilon, 1), _compute_printed_width(p, d, epsilon)
    )
    return at_least(ratio, arb(1) / 1000)


def _check_repaired_weak_width(context: Context, p: float, d: int, epsilon: float) -> Outcome:
    """Check that the localised l_p ball's width is 1/2 to 4 times ε times the printed formula."""
    ratio = divide_intervals(
        compute_weak_moment(p, d, epsilon, 1), epsilon * _compute_printed_width(p, d, epsilon)
    )
    return between(ratio, 0.5, 4.0)


@use_128_bits
def _compute_l1_width_formula(d: int, epsilon: float) -> arb:
    """Return √(log(edε²))."""
    return (1 + (d * arb(epsilon) ** 2).log()).sqrt()


def _list_vanishing_bound_cells(profile: Profile) -> list[Cell]:
    """Return cells with ε² just above 1/(ed), where √(log(edε²)) is almost 0."""
    return [{"d": d, "epsilon": round_above((arb.const_e() * d).rsqrt())} for d in (1, 10**4)]


def _iter_repaired_l1_cells(profile: Profile) -> Iterator[Cell]:
    """Yield both ends of the range d^(-1/2) ≤ ε ≤ 1, and their geometric mean."""
    for d in per_profile(profile, [10**4], [2, 100, 10**12], [2, 10, 100, 10**4, 10**12]):
        for epsilon in (round_above(arb(d).rsqrt()), d**-0.25, 1.0):
            yield {"d": d, "epsilon": epsilon}


def _check_printed_l1_width(context: Context, d: int, epsilon: float) -> Outcome:
    """Check w(εB₂ ∩ B₁) ≤ 10⁶ √(log(edε²)), where w is the Gaussian width."""
    return at_most(compute_l1_width(d, epsilon), 10**6 * _compute_l1_width_formula(d, epsilon))


def _check_repaired_l1_width(context: Context, d: int, epsilon: float) -> Outcome:
    """Check w(εB₂ ∩ B₁) ≤ 2 √(log(edε²)), where w is the Gaussian width."""
    return at_most(compute_l1_width(d, epsilon), 2 * _compute_l1_width_formula(d, epsilon))


WEAK_WIDTH_CLAIMS = Claim(
    id="weak-width-formula-as-printed",
    title="The width formula after Lemma 3 lacks a factor ε",
    source="Aolaritei et al., remark after Lemma 3",
    statement=(
        "w(C) ≍ ε^{−p/(2−p)} √(log(edε^{2p/(2−p)})), read as a ratio of at least 1/1000. "
        f"{_SET_DEFINITION}"
    ),
    conditions=weak_width.CONDITIONS,
    evidence="proof",
    quantity="w(C) over the formula",
    method="The ratio is of order ε in each cell, so a smaller constant would fail further on.",
    erratum=Erratum(
        kind="false-statement",
        stands="Lemma 3 stands, and no proof uses this formula.",
        repair="weak-width-formula-repaired",
    ),
    cells=_list_small_radius_cells,
    check=_check_printed_weak_width,
).with_repair(
    title="With its factor ε, the formula gives the width within a constant",
    statement=(
        f"w(C) is between 1/2 and 4 times ε^{{(2−2p)/(2−p)}} √(log(edε^{{2p/(2−p)}})). "
        f"{_SET_DEFINITION}"
    ),
    method="Sparse vectors in C bound the width from below, and an ℓ₁ ball around C from above, "
    "both in closed form.",
    cells=lambda profile: [
        *_list_small_radius_cells(profile),
        *weak_width.iter_exact_cells(profile),
    ],
    check=_check_repaired_weak_width,
)

L1_WIDTH_CLAIMS = Claim(
    id="l1-width-range-as-printed",
    title="The bound on the ℓ₁ ball's local width fails for small ε",
    source="Aolaritei et al., proof of Theorem 1, after equation (31)",
    statement="w(εB₂ ∩ B₁) ≤ c √(log(edε²)) for all ε in (0, 1], read with c = 10^{6}.",
    conditions=(Condition("0 < ε ≤ 1", lambda epsilon: 0 < epsilon <= 1),),
    evidence="proof",
    quantity="w(εB₂ ∩ B₁)",
    method=(
        "ε² is just above 1/(ed). At that point the right side is 0 for every c, and below it "
        "the root is undefined."
    ),
    erratum=Erratum(
        kind="false-step",
        stands="Theorem 1 stands: its proof uses the bound only at an ε of at least d^{−1/2}.",
        repair="l1-width-range-repaired",
    ),
    cells=_list_vanishing_bound_cells,
    check=_check_printed_l1_width,
).with_repair(
    title="From ε = d^{−1/2} on, the bound on the ℓ₁ ball's local width holds",
    statement="w(εB₂ ∩ B₁) ≤ 2 √(log(edε²)).",
    conditions=(Condition("d^{−1/2} ≤ ε ≤ 1", lambda d, epsilon: arb(d).rsqrt() <= epsilon <= 1),),
    method="Splitting the noise at a level bounds the width in closed form.",
    cells=_iter_repaired_l1_cells,
    check=_check_repaired_l1_width,
)
