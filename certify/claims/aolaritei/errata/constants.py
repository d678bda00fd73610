"""Two constants that the printed arithmetic does not give, but that are valid."""

import math
from collections.abc import Iterator

from flint import arb

from certify.claims.aolaritei.lemmas.nonconvex import weak_risk
from certify.claims.aolaritei.lemmas.nonconvex.weak_error import NONCONVEX_CONDITION
from certify.claims.aolaritei.notation import (
    MIDDLE_NOISE_CONDITION,
    compute_middle_sigmas,
    compute_sparse_rate,
)
from certify.claims.aolaritei.theorems.minimax_rate import PRIOR_CONSTANT
from certify.claims.claim import Claim, Condition, Context, Profile, at_least, at_most, per_profile
from certify.record import Cell, Erratum, Outcome
from certify.risk.interval import enclose
from certify.risk.minimax.rates import compute_minimax_rate
from certify.risk.model import Model

_RATE_DEFINITION = "m = (σ² log(edσ^{p}))^{1−p/2}"


def _compute_sparsity(rate: arb, p: float, d: int) -> int:
    """Return ⌈τ^(-p)⌉, where τ^(2-p) = `rate`. It is clipped to d, which only rounding exceeds."""
    return min(d, math.ceil(enclose(rate ** (-p / (2 - arb(p)))).high))


def _check_printed_lower_constant(context: Context) -> Outcome:
    """Check c/4 ≥ 1/868, where c = 0.006/(1 + log 2)."""
    quarter = PRIOR_CONSTANT / 4
    return at_least(quarter, arb(1) / 868, reciprocal=float(1 / quarter))


def _iter_convex_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the ends and the center of the middle noise range, for 1 ≤ p < 2."""
    for p in per_profile(profile, [1.0], [1.0, 1.5, 1.99], [1.0, 1.1, 1.5, 1.99]):
        for d in per_profile(profile, [1000], [3, 10**9], [2, 3, 1000, 10**9]):
            for sigma in compute_middle_sigmas(p, d):
                yield {"p": p, "d": d, "sigma": sigma}


def _check_repaired_lower_constant(context: Context, p: float, d: int, sigma: float) -> Outcome:
    """Check c·min(k^(1-2/p), σ²k log(ed/k)) ≥ m/868 at k = ⌈m^(-p/(2-p))⌉, for the rate m."""
    rate = compute_minimax_rate(Model(p, d, sigma))
    k = _compute_sparsity(rate, p, d)
    term = (arb(k) ** (1 - 2 / arb(p))).min(arb(sigma) ** 2 * compute_sparse_rate(d, k))
    return at_least(PRIOR_CONSTANT * term / rate, arb(1) / 868, k=k)


def _check_printed_upper_constant(context: Context) -> Outcome:
    """Check 4·270 ≤ 540."""
    return at_most(4 * arb(270), 540.0)


def _check_repaired_upper_constant(context: Context, p: float, d: int, sigma: float) -> Outcome:
    """Check m + 4·54σ²s log(ed/s) ≤ 540m at s = ⌈m^(-p/(2-p))⌉, for the rate m."""
    rate = compute_minimax_rate(Model(p, d, sigma))
    s = _compute_sparsity(rate, p, d)
    return at_most((rate + 4 * 54 * arb(sigma) ** 2 * compute_sparse_rate(d, s)) / rate, 540.0, s=s)


MINIMAX_CONSTANT_CLAIMS = Claim(
    id="minimax-constant-as-printed",
    title="c/4 is 1/1129, which is below 1/868",
    source="Aolaritei et al., proof of Theorem 3, after equation (77c)",
    statement="c/4 ≥ 1/868, where c = 0.006/(1 + log 2).",
    evidence="proof",
    quantity="c/4",
    method="Ball arithmetic. A base-10 logarithm would give 1/867.35, and may be the cause.",
    erratum=Erratum(
        kind="false-step",
        stands="Theorem 3 stands with 1/868: rounding k loses a factor 2 and not 4.",
        repair="minimax-constant-repaired",
    ),
    cells=lambda profile: [{}],
    check=_check_printed_lower_constant,
).with_repair(
    title="The bound (76) still gives 1/868",
    statement=(
        "c min(k^{1−2/p}, σ²k log(ed/k)) ≥ m/868 at k = ⌈m^{−p/(2−p)}⌉, where "
        f"c = 0.006/(1 + log 2) and {_RATE_DEFINITION}."
    ),
    conditions=(Condition("1 ≤ p < 2", lambda p: 1 <= p < 2), MIDDLE_NOISE_CONDITION),  # noqa: PLR2004
    quantity="left side over m",
    method="Both terms are closed forms, enclosed in ball arithmetic at that k.",
    cells=_iter_convex_cells,
    check=_check_repaired_lower_constant,
)

WEAK_RISK_CONSTANT_CLAIMS = Claim(
    id="weak-risk-constant-as-printed",
    title="Lemma 2 and (36) give 1080 in (35), and not 540",
    source="Aolaritei et al., proof of Proposition 5(ii), equations (35) and (36)",
    statement="Lemma 2's factor 4 times the 270 of (36) is at most the 540 of (35).",
    evidence="proof",
    quantity="4 × 270",
    method="Exact arithmetic on the printed constants.",
    erratum=Erratum(
        kind="false-step",
        stands="Proposition 5 stands, and so does (35) with 540.",
        repair="weak-risk-constant-repaired",
    ),
    cells=lambda profile: [{}],
    check=_check_printed_upper_constant,
).with_repair(
    title="Equation (44a), whose 4 multiplies one term only, gives 540",
    statement=(
        "ε² + 4·54 σ² s log(ed/s) ≤ 540 m at ε² = m and s = ⌈ε^{−2p/(2−p)}⌉, where "
        f"{_RATE_DEFINITION}. By (44a) and Lemmas 3 and 11, "
        f"the left side bounds the worst-case risk."
    ),
    conditions=(NONCONVEX_CONDITION, MIDDLE_NOISE_CONDITION),
    quantity="left side over m",
    method="The left side is a closed form, enclosed in ball arithmetic at that ε.",
    cells=weak_risk.iter_middle_noise_cells,
    check=_check_repaired_upper_constant,
)
