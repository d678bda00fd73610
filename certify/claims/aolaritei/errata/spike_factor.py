"""The proof of Proposition 1 omits a factor 2 where it applies Lemma 5."""

from flint import arb

from certify.claims.aolaritei.lemmas import spike_event
from certify.claims.aolaritei.notation import compute_q
from certify.claims.claim import Claim, Context, at_most
from certify.record import Erratum, Outcome
from certify.risk.exact.gaussian import compute_norm_median_lower_bound


def _check_printed_factor(context: Context, p: float, d: int, sigma: float) -> Outcome:
    """Check 2/σ ≤ √q (d - 1)^(1/q)/√(32e), the threshold of Lemma 5."""
    q = compute_q(p)
    threshold = (q / (32 * arb.const_e())).sqrt() * arb(d - 1) ** (1 / q)
    return at_most(2 / arb(sigma), threshold, factor=float(2 / (sigma * threshold)))


def _check_repaired_factor(context: Context, p: float, d: int, sigma: float) -> Outcome:
    """Check that 2/σ is at most the median of ‖ξ‖_q in d - 1 dimensions."""
    median_lower_bound = compute_norm_median_lower_bound(d - 1, compute_q(p))
    return at_most(2 / arb(sigma), median_lower_bound, factor=2 / (sigma * median_lower_bound))


CLAIMS = Claim(
    id="spike-noise-factor-as-printed",
    title="A factor 2 is dropped where Proposition 1 appeals to Lemma 5",
    source="Aolaritei et al., proof of Proposition 1, inequality (53)(a)",
    statement="2/σ ≤ √q (d − 1)^{1/q}/√(32e).",
    conditions=spike_event.CONDITIONS,
    evidence="proof",
    quantity="2/σ",
    method=("The factor marked (∗) in the paper is twice as large as printed, and so above 1.865."),
    erratum=Erratum(
        kind="false-step",
        stands=(
            "Proposition 1 stands with its constant 10. The printed proof needs 18.87 there, "
            "and a sharper Lemma 5 makes up the difference."
        ),
        repair="spike-noise-factor-repaired",
    ),
    cells=spike_event.iter_min_sigma_cells,
    check=_check_printed_factor,
).with_repair(
    title="The true median of the noise's norm absorbs the dropped factor",
    statement=(
        "2/σ is at most the median of ‖ξ‖_{q} in d − 1 dimensions, which is all that (53) needs."
    ),
    method=(
        "The median is at least s^{1/q} u⁻¹(s/(d − 1)) for any whole s, where u(t) = P(|Z| ≥ t)."
    ),
    check=_check_repaired_factor,
)
