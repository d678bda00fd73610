"""Two steps in the proof of Lemma 5, and the shorter argument that replaces them."""

import math
from collections.abc import Iterator

from flint import arb

from certify.claims.aolaritei.lemmas import noise_norm
from certify.claims.claim import Claim, Condition, Context, Profile, at_least, per_profile
from certify.record import Cell, Erratum, Outcome
from certify.risk.exact.gaussian import compute_magnitude_quantile

_SOURCE = "Aolaritei et al., proof of Lemma 5"
_CONSEQUENCE = "Lemma 5 stands. In every cell checked, 0.27 can even replace its 1/√(32e) = 0.107."


def _iter_quantile_cells(profile: Profile) -> Iterator[Cell]:
    """Yield dimensions d and ranks s, from s = 1 up to about d/e."""
    cases = [(44, 1), (44, 16), (10**6, 1), (1000, 367), (10**15, 1), (10**6, 1000)]
    for d, s in cases[: per_profile(profile, 3, 6, 6)]:
        yield {"d": d, "s": s}


def _compute_tail_bound(d: int, s: int) -> arb:
    """Return √(2 log(d/s)), the Gaussian tail bound on the upper s/d quantile of |Z|."""
    return (2 * (arb(d) / s).log()).sqrt()


def _check_printed_quantile(context: Context, d: int, s: int) -> Outcome:
    """Check that the upper s/d quantile of |Z| is at least √(2 log(d/s))."""
    return at_least(compute_magnitude_quantile(arb(s) / d), _compute_tail_bound(d, s))


def _check_repaired_quantile(context: Context, d: int, s: int) -> Outcome:
    """Check that the upper s/d quantile of |Z| is at least 0.63√(2 log(d/s))."""
    return at_least(compute_magnitude_quantile(arb(s) / d), arb("0.63") * _compute_tail_bound(d, s))


def _check_printed_threshold(context: Context, d: int, r: float) -> Outcome:
    """Check √r d^(1/r)/√(32e) ≥ 1."""
    return at_least(noise_norm.compute_printed_threshold(d, r), 1.0)


def _check_repaired_threshold(context: Context, d: int, r: float) -> Outcome:
    """Check that one order statistic bounds the median of ‖ξ‖_r below by 0.27√r d^(1/r)."""
    # Any integer s from 1 to d bounds the median, so the rounding of this choice does not matter.
    s = max(1, math.floor(d * math.exp(-r / 2)))
    median_lower_bound = arb(s) ** (1 / arb(r)) * compute_magnitude_quantile(arb(s) / d)
    return at_least(median_lower_bound, arb("0.27") * noise_norm.compute_norm_scale(d, r), s=s)


QUANTILE_CLAIMS = Claim(
    id="normal-quantile-as-printed",
    title="The normal quantile is bounded the wrong way round",
    source=_SOURCE,
    statement="u⁻¹(s/d) ≥ √(2 log(d/s)), where u(t) = P(|Z| ≥ t).",
    conditions=(Condition("1 ≤ s ≤ d/2", lambda d, s: 1 <= s <= d / 2),),
    evidence="proof",
    quantity="u⁻¹(s/d)",
    method="The quantile is the inverse complementary error function, in ball arithmetic.",
    erratum=Erratum(kind="false-step", stands=_CONSEQUENCE, repair="normal-quantile-repaired"),
    cells=_iter_quantile_cells,
    check=_check_printed_quantile,
).with_repair(
    title="The normal quantile is at least 0.63 of its tail bound",
    statement=(
        "u⁻¹(s/d) ≥ 0.63 √(2 log(d/s)), where u(t) = P(|Z| ≥ t). The proof needs only s ≤ d/e."
    ),
    conditions=(Condition("1 ≤ s ≤ d/e", lambda d, s: 1 <= arb(s) <= d / arb.const_e()),),
    check=_check_repaired_quantile,
)

NORM_THRESHOLD_CLAIMS = Claim(
    id="norm-level-as-printed",
    title="√r d^{1/r} is taken to rise with r, and it falls",
    source=_SOURCE,
    statement="√r d^{1/r}/√(32e) ≥ 1, which pays for the step from the mean to the median.",
    conditions=noise_norm.CONDITIONS,
    evidence="proof",
    quantity="√r d^{1/r}/√(32e)",
    method="Both sides are closed forms, enclosed in ball arithmetic.",
    erratum=Erratum(kind="false-step", stands=_CONSEQUENCE, repair="norm-level-repaired"),
    cells=lambda profile: [{"d": d, "r": noise_norm.compute_max_exponent(d)} for d in (44, 10**6)],
    check=_check_printed_threshold,
).with_repair(
    title="One order statistic bounds the median of the norm directly",
    statement=(
        "s^{1/r} u⁻¹(s/d) ≥ 0.27 √r d^{1/r} for s = ⌊d e^{−r/2}⌋. Bin(d, s/d) has median s, "
        "so ‖ξ‖_{r} reaches the left side with probability at least 1/2."
    ),
    quantity="s^{1/r} u⁻¹(s/d)",
    cells=noise_norm.iter_cells,
    check=_check_repaired_threshold,
)
