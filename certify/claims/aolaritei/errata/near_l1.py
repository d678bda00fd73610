"""The last step in the proof of Theorem 1(ii), for p from 1 to 1 + 1/(1 + log d)."""

from collections.abc import Iterator

from flint import arb

from certify.claims.aolaritei.notation import (
    MIDDLE_NOISE_CONDITION,
    compute_middle_sigmas,
    round_below,
)
from certify.claims.claim import Claim, Condition, Context, Profile, at_most, per_profile
from certify.record import Cell, Erratum, Outcome
from certify.risk.minimax.rates import compute_minimax_rate, compute_threshold_exponent
from certify.risk.model import Model

_RADIUS_DEFINITION = "ε² = (σ² log(edσ^{p}))^{1−p/2}"


def _list_counterexamples(profile: Profile) -> list[Cell]:
    """Return the cells that refute the printed step. They are the same in every profile."""
    return [{"p": 1.0, "d": 10**4, "sigma": 0.1}, {"p": 1.0, "d": 10**9, "sigma": 1e-8}]


def _iter_repair_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the counterexamples, and both ends of the range of p across the middle noise range."""
    yield from _list_counterexamples(profile)
    for d in per_profile(profile, [], [2, 10**4, 10**15], [2, 10, 100, 10**4, 10**15]):
        for p in (1.0, round_below(compute_threshold_exponent(d))):
            for sigma in compute_middle_sigmas(p, d):
                yield {"p": p, "d": d, "sigma": sigma}


def _compute_width_ratio(p: float, d: int, sigma: float) -> arb:
    """Return σ² log(edε²)/ε² divided by ε², where ε² is the minimax rate."""
    rate = compute_minimax_rate(Model(p, d, sigma))
    return (sigma / rate) ** 2 * (1 + (d * rate).log())


def _check_printed_comparison(context: Context, p: float, d: int, sigma: float) -> Outcome:
    """Check σ²d ≤ ε², where ε² is the minimax rate."""
    return at_most(arb(sigma) ** 2 * d, compute_minimax_rate(Model(p, d, sigma)))


def _check_repaired_width_term(context: Context, p: float, d: int, sigma: float) -> Outcome:
    """Check σ² log(edε²)/ε² ≤ (1 + 1/e)ε², where ε² is the minimax rate."""
    return at_most(_compute_width_ratio(p, d, sigma), 1 + 1 / arb.const_e())


CLAIMS = Claim(
    id="near-l1-comparison-as-printed",
    title="σ²d is said to be below the rate, and it is above",
    source="Aolaritei et al., proof of Theorem 1(ii)",
    statement=f"σ²d ≤ ε², where {_RADIUS_DEFINITION}.",
    conditions=(
        Condition(
            "1 ≤ p ≤ 1 + 1/(1 + log d)", lambda p, d: 1 <= arb(p) <= compute_threshold_exponent(d)
        ),
        MIDDLE_NOISE_CONDITION,
    ),
    evidence="proof",
    quantity="σ²d",
    method="Both sides are enclosed in ball arithmetic. Their ratio is unbounded, so the step "
    "fails even if ≲ was meant.",
    erratum=Erratum(
        kind="false-step",
        stands="Theorem 1(ii) stands. Only its unnamed constant changes, by a factor below 1.2.",
        repair="near-l1-width-term-repaired",
    ),
    cells=_list_counterexamples,
    check=_check_printed_comparison,
).with_repair(
    title="The term that the step was to bound is at most 1 + 1/e times the rate",
    statement=f"σ² log(edε²)/ε² ≤ (1 + 1/e) ε², where {_RADIUS_DEFINITION}.",
    quantity="left side over ε²",
    method=(
        "With L = log(edσ^{p}) and y = (σ²L)^{p−1} ≤ 1, the ratio is "
        "y(L + (p/2) log L − log y)/L, which is at most 1 + p/(2e)."
    ),
    cells=_iter_repair_cells,
    check=_check_repaired_width_term,
)
