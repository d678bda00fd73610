"""Theorem 3 and the rates (9): the minimax risk lies within constants of m."""

import math
from bisect import bisect_left
from collections.abc import Iterator

from flint import arb

from certify.claims.aolaritei.notation import compute_sparse_rate
from certify.claims.aolaritei.theorems.grids import iter_model_cells
from certify.claims.claim import (
    Claim,
    Condition,
    Context,
    Profile,
    per_profile,
    within_factor,
)
from certify.claims.constant import Constant
from certify.record import Cell, Outcome
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.minimax.rates import compute_minimax_rate
from certify.risk.model import EUCLIDEAN_P, Model

LOWER_CONSTANT = arb(1) / 868
# The factor allowed in a relation with no printed constants. Tuned: the cells need about 2.3.
ORDER_FACTOR = 3
PRIOR_CONSTANT = arb("0.006") / (1 + arb(2).log())
RATE_DEFINITION = (
    "For p ≥ 2, m = min(σ²d, d^{1−2/p}). For p < 2, m is σ²d up to σ = d^{−1/p}, then "
    "(σ² log(edσ^{p}))^{1−p/2}, and 1 from σ² = 1/(1 + log d)."
)
_BRACKET_METHOD = (
    "The interval runs from a prior's Bayes risk to an estimator's worst risk over the whole ball, "
    "both enclosed in ball arithmetic."
)
_CONVEX_CONDITION = Condition("p ≥ 1", lambda p: p >= 1)


def _iter_convex_cells(profile: Profile) -> Iterator[Cell]:
    """Return cells for 1 ≤ p ≤ ∞, at several dimensions and in every noise range."""
    standard = [1.0, 1.5, 2.0, math.inf]
    exponents = per_profile(profile, [1.5, math.inf], standard, [*standard, 1.1, 1.9, 4.0])
    return iter_model_cells(profile, exponents)


def _check_rate_lower_bound(context: Context, p: float, d: int, sigma: float) -> Outcome:
    """Check that the minimax risk is at least the constant times the rate m."""
    model = Model(p, d, sigma)
    bracket = compute_minimax_bracket(model)
    rate = compute_minimax_rate(model)
    return context.at_least(bracket.interval, rate, prior=bracket.prior)


def _check_rate_upper_bound(context: Context, p: float, d: int, sigma: float) -> Outcome:
    """Check that the minimax risk is at most the constant times the rate m."""
    model = Model(p, d, sigma)
    bracket = compute_minimax_bracket(model)
    rate = compute_minimax_rate(model)
    return context.at_most(bracket.interval, rate, rule=bracket.rule)


RATE_LOWER_BOUND = Claim(
    id="minimax-rate-lower-bound",
    title="No estimator beats the rate by more than a constant",
    source="Aolaritei et al., Theorem 3",
    statement=f"The minimax risk is at least m/868, and at least 2m/5 for p ≥ 2. {RATE_DEFINITION}",
    conditions=(_CONVEX_CONDITION,),
    evidence="proof",
    quantity="minimax risk",
    method=_BRACKET_METHOD,
    cells=_iter_convex_cells,
    check=_check_rate_lower_bound,
    constant=Constant(paper=lambda p: arb(2) / 5 if p >= EUCLIDEAN_P else LOWER_CONSTANT),
)

RATE_UPPER_BOUND = Claim(
    id="minimax-rate-upper-bound",
    title="Some estimator attains the rate",
    source="Aolaritei et al., Theorem 3",
    statement=f"The minimax risk is at most 6m, and at most m for p ≥ 2. {RATE_DEFINITION}",
    conditions=(_CONVEX_CONDITION,),
    evidence="proof",
    quantity="minimax risk",
    method=_BRACKET_METHOD,
    cells=_iter_convex_cells,
    check=_check_rate_upper_bound,
    constant=Constant(paper=lambda p: 1 if p >= EUCLIDEAN_P else 6),
)


def compute_best_sparsity_bound(p: float, d: int, sigma: float) -> arb:
    """Return an enclosure of the maximum over k ≤ d of min(k^(1-2/p), σ²k log(ed/k)).

    The first term decreases with k and the second increases, so bisection finds their crossing.
    """

    def compute_norm_term(k: int) -> arb:
        """Return k^(1-2/p), the squared norm of `k` equal entries on the unit sphere."""
        return arb(k) ** (1 - 2 / arb(p))

    def compute_noise_term(k: int) -> arb:
        """Return σ²k log(ed/k)."""
        return arb(sigma) ** 2 * compute_sparse_rate(d, k)

    def compute_minimum(k: int) -> arb:
        """Return the smaller of the two terms at `k`."""
        return compute_norm_term(k).min(compute_noise_term(k))

    crossing = 1 + bisect_left(
        range(1, d), True, key=lambda k: compute_norm_term(k) < compute_noise_term(k)
    )
    attained = compute_minimum(max(1, crossing - 1)).max(compute_minimum(crossing))
    # Rounding may shift the crossing. These bound every k before it and from it on regardless.
    bound_before = compute_noise_term(crossing - 1) if crossing > 1 else arb(0)
    bound_after = compute_norm_term(crossing) if crossing < d else compute_minimum(crossing)
    return attained.union(bound_before.max(bound_after))


def _check_sparsity_bound(context: Context, p: float, d: int, sigma: float) -> Outcome:
    """Check that the minimax risk is at least constant·max_k min(k^(1-2/p), σ²k log(ed/k))."""
    minimax = compute_minimax_bracket(Model(p, d, sigma)).interval
    return context.at_least(minimax, compute_best_sparsity_bound(p, d, sigma))


SPARSITY_LOWER_BOUND = Claim(
    id="minimax-sparsity-lower-bound",
    title="The hardest sparsity bounds the minimax risk from below",
    source="Aolaritei et al., display (76)",
    covers=("Theorem 3",),
    statement="The minimax risk is at least c·max_{k ≤ d} min(k^{1−2/p}, σ²k log(ed/k)), with "
    "c = 0.006/(1 + log 2).",
    conditions=(Condition("1 ≤ p < 2", lambda p: 1 <= p < 2),),  # noqa: PLR2004
    evidence="proof",
    quantity="minimax risk",
    method=_BRACKET_METHOD,
    cells=lambda profile: (cell for cell in _iter_convex_cells(profile) if cell["p"] < EUCLIDEAN_P),
    check=_check_sparsity_bound,
    constant=Constant(paper=PRIOR_CONSTANT),
)


def _check_rate_order(model: Model) -> Outcome:
    """Check that the minimax risk of `model` is within `ORDER_FACTOR` of its rate."""
    return within_factor(
        compute_minimax_rate(model), compute_minimax_bracket(model).interval, ORDER_FACTOR
    )


def _iter_sparse_cells(profile: Profile) -> Iterator[Cell]:
    """Yield s = 1, √d, d/2 and d for each dimension of `profile`."""
    for d in per_profile(profile, [1000], [10, 1000, 10**9], [2, 10, 1000, 10**6, 10**15]):
        for s in sorted({1, math.isqrt(d), d // 2, d}):
            yield {"d": d, "s": s, "sigma": 0.5}


_ORDER_METHOD = (
    f"{_BRACKET_METHOD} The relation has no printed constants, so it is held to a factor 3, "
    f"which is "
    "ours. Each cell is a proof, and the relation itself is only tested."
)

SPARSE_RATE = Claim(
    id="minimax-rate-sparse",
    title="The minimax rate for at most s non-zeros",
    source="Aolaritei et al., display (9c)",
    statement="The minimax risk is of order σ²s log(ed/s).",
    conditions=(Condition("1 ≤ s ≤ d", lambda s, d: 1 <= s <= d),),
    evidence="tested",
    quantity="factor between the minimax risk and the rate",
    method=_ORDER_METHOD,
    cells=_iter_sparse_cells,
    check=lambda _, d, s, sigma: _check_rate_order(Model(0, d, sigma, radius=s)),
)

WEAKLY_SPARSE_RATE = Claim(
    id="minimax-rate-weakly-sparse",
    title="The minimax rate for p < 1",
    source="Aolaritei et al., display (9b)",
    statement=f"The minimax risk is of order m. {RATE_DEFINITION}",
    conditions=(Condition("0 < p < 1", lambda p: 0 < p < 1),),
    evidence="tested",
    quantity="factor between the minimax risk and the rate",
    method=_ORDER_METHOD,
    cells=lambda profile: iter_model_cells(
        profile, per_profile(profile, [0.5], [0.5], [0.3, 0.5, 0.9])
    ),
    check=lambda _, **cell: _check_rate_order(Model(**cell)),
)
