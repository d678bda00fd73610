"""Lemma 5: the l_r norm of Gaussian noise is large with probability at least one half."""

from collections.abc import Iterator

from flint import arb

from certify.claims.claim import Claim, Condition, Context, Profile, at_least, per_profile
from certify.claims.constant import Constant, best_constant
from certify.record import Cell, Outcome
from certify.risk.exact.gaussian import (
    compute_norm_median_lower_bound,
    compute_norm_tail_lower_bound,
)
from certify.risk.interval import Interval, divide_intervals, enclose

PRINTED_CONSTANT = (32 * arb.const_e()).rsqrt()
CONDITIONS = (
    Condition("d ≥ 44", lambda d: d >= 44),  # noqa: PLR2004
    Condition("2 ≤ r ≤ 2 log d", lambda d, r: 2 <= arb(r) <= 2 * arb(d).log()),  # noqa: PLR2004
)


def compute_max_exponent(d: int) -> float:
    """Return 2 log d rounded down: the largest norm exponent r that Lemma 5 allows."""
    return enclose(2 * arb(d).log()).low


def compute_norm_scale(d: int, r: float) -> arb:
    """Return √r d^(1/r), the order of ‖ξ‖_r in `d` dimensions."""
    return arb(r).sqrt() * arb(d) ** (1 / arb(r))


def compute_printed_threshold(d: int, r: float) -> arb:
    """Return √r d^(1/r)/√(32e), which Lemma 5 says that ‖ξ‖_r exceeds with probability ≥ 1/2."""
    return compute_norm_scale(d, r) * PRINTED_CONSTANT


def iter_cells(profile: Profile) -> Iterator[Cell]:
    """Yield both ends of the range of r, and a point between them, from the smallest d on."""
    standard = [44, 45, 1000, 10**6, 10**15]
    for d in per_profile(profile, [44, 10**9], standard, [*standard, 60, 100, 10**4, 10**9]):
        for r in (2.0, 5.0, compute_max_exponent(d)):
            yield {"d": d, "r": r}


def _check_norm_median(context: Context, d: int, r: float) -> Outcome:
    """Check P(‖ξ‖_r ≥ constant·√r d^(1/r)) ≥ 1/2, and record the best such constant."""
    scale = compute_norm_scale(d, r)
    probability = Interval(compute_norm_tail_lower_bound(d, r, context.constant * scale), 1.0)
    best = best_constant(divide_intervals(compute_norm_median_lower_bound(d, r), scale), ">=")
    return at_least(probability, 0.5, constant={"ours": best})


CLAIMS = (
    Claim(
        id="noise-norm-median",
        title="Gaussian noise has a large ℓ_{r} norm at least half the time",
        source="Aolaritei et al., Lemma 5",
        statement="For ξ ~ N(0, I_{d}), P(‖ξ‖_{r} ≥ √r d^{1/r}/√(32e)) ≥ 1/2.",
        conditions=CONDITIONS,
        evidence="proof",
        quantity="probability",
        method=(
            "The norm reaches t if s entries reach t/s^{1/r}, which is a binomial tail. "
            "The best constant is one proved to work in place of 1/√(32e) = 0.107."
        ),
        cells=iter_cells,
        check=_check_norm_median,
        constant=Constant(paper=PRINTED_CONSTANT),
    ),
)
