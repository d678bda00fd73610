"""Two misprinted settings: the dimensions of Figure 2, and the noise level of earlier work."""

from flint import arb

from certify.claims.aolaritei.notation import compute_high_noise_limit, compute_low_noise_limit
from certify.claims.claim import Claim, Condition, Context, between
from certify.record import Erratum, Outcome


def _check_printed_grid(context: Context, k: int) -> Outcome:
    """Check that the k-th printed dimension, ⌊10^(2+8k/39)⌋, lies in [10², 10⁴]."""
    return between((10 ** (2 + arb(8 * k) / 39)).floor(), 1e2, 1e4)


def _check_repaired_grid(context: Context, k: int) -> Outcome:
    """Check that the k-th repaired dimension, ⌊10^(2+2k/49)⌋, lies in [10², 10⁴]."""
    return between((10 ** (2 + arb(2 * k) / 49)).floor(), 1e2, 1e4)


def _check_printed_noise(context: Context, p: float, d: int) -> Outcome:
    """Check that σ = d^(1-1/p) lies in the middle noise range."""
    return between(
        arb(d) ** (1 - 1 / arb(p)), compute_low_noise_limit(p, d), compute_high_noise_limit(d)
    )


def _check_repaired_noise(context: Context, p: float, d: int) -> Outcome:
    """Check that σ = d^(1/p-1) lies in the middle noise range."""
    return between(
        arb(d) ** (1 / arb(p) - 1), compute_low_noise_limit(p, d), compute_high_noise_limit(d)
    )


GRID_CLAIMS = Claim(
    id="dimension-grid-as-printed",
    title="The experiment's grid of dimensions leaves its stated range",
    source="Aolaritei et al., Appendix B",
    statement="⌊10^{2+8k/39}⌋ lies in [10², 10⁴].",
    conditions=(Condition("0 ≤ k ≤ 49", lambda k: 0 <= k <= 49),),  # noqa: PLR2004
    evidence="proof",
    quantity="dimension",
    method="The power is enclosed in ball arithmetic, and then rounded down.",
    erratum=Erratum(
        kind="misprint",
        stands="No theorem depends on the grid.",
        repair="dimension-grid-repaired",
    ),
    cells=lambda profile: [{"k": 10}, {"k": 49}],
    check=_check_printed_grid,
).with_repair(
    title="The exponent 2 + 2k/49 spreads 50 dimensions over the stated range",
    statement="⌊10^{2+2k/49}⌋ lies in [10², 10⁴].",
    cells=lambda profile: [{"k": 0}, {"k": 10}, {"k": 49}],
    check=_check_repaired_grid,
)

NOISE_CLAIMS = Claim(
    id="earlier-noise-level-as-printed",
    title="The noise level quoted from earlier work has its exponent's sign reversed",
    source="Aolaritei et al., Section 3.3",
    statement=(
        "σ = d^{1−1/p}, at which the MLE is said to be suboptimal for large d, lies in "
        "the range (13), from d^{−1/p} to 1/√(1 + log d). Outside it the MLE is optimal by "
        "Theorem 1(iii)."
    ),
    conditions=(Condition("1 < p < 2", lambda p: 1 < p < 2),),  # noqa: PLR2004
    evidence="proof",
    quantity="σ",
    method="σ and the two ends of the range are enclosed in ball arithmetic.",
    erratum=Erratum(
        kind="misprint",
        stands="No theorem depends on it, and Appendix B has the right exponent.",
        repair="earlier-noise-level-repaired",
    ),
    cells=lambda profile: [{"p": 1.5, "d": 10**4}, {"p": 1.1, "d": 10**15}],
    check=_check_printed_noise,
).with_repair(
    title="With the sign restored, the noise level lies in the suboptimal range",
    statement="For large d, σ = d^{1/p−1} lies in the range (13), from d^{−1/p} to 1/√(1 + log d).",
    check=_check_repaired_noise,
)
