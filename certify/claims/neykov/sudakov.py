"""Remark 2.12: Gaussian width bounds local entropy."""

from fractions import Fraction

from flint import arb

from certify.claims.claim import Claim, Context, at_most
from certify.record import Outcome
from certify.risk.entropy.bodies import compute_sudakov_upper_bound
from certify.risk.entropy.local import compute_segment_packing_number
from certify.risk.interval import Interval, enclose


def compute_local_width(d: int, radius: float, epsilon: float) -> arb:
    """Return the largest Gaussian width of a ball's part within `epsilon` of one of its points.

    The ball is Euclidean, of this `radius`, in `d` dimensions.
    """
    mean_norm = arb(2).sqrt() * (arb(d + 1) / 2).gamma() / (arb(d) / 2).gamma()
    return min(radius, epsilon) * mean_norm


def _check_sudakov_bound(_: Context, d: int, radius: float, epsilon: float, c: float) -> Outcome:
    """Check that a Euclidean ball's local entropy is at most Sudakov's bound from its width."""
    if d == 1:
        packing_number = compute_segment_packing_number(2 * Fraction(radius), epsilon, c)
        entropy = enclose(arb(packing_number).log())
    else:
        volume_bound = d * (1 + 2 * min(radius, epsilon) * arb(c) / epsilon).log()
        entropy = Interval(0.0, enclose(volume_bound).high)
    width = compute_local_width(d, radius, epsilon)
    return at_most(entropy, compute_sudakov_upper_bound(width, epsilon / arb(c)))


SUDAKOV_BOUND = Claim(
    id="sudakov-bound",
    title="Gaussian width bounds local entropy",
    source="Neykov, Remark 2.12",
    statement="log M^{loc}(ε) ≤ −log P(Z > √2·cw/ε), where w is the largest Gaussian width of "
    "K ∩ B(θ, ε). For large cw/ε, that is about (cw/ε)².",
    evidence="proof",
    quantity="local entropy",
    method="K is a Euclidean ball. Its entropy is exact on a line, else bounded by volume.",
    cells=lambda _: [
        {"d": d, "radius": radius, "epsilon": 1.0, "c": 8.0}
        for d, radius in ((1, 0.0625), (1, 1.0), (2, 0.25), (100, 1.0))
    ],
    check=_check_sudakov_bound,
)
