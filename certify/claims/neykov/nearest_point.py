"""Lemmas 2.5, 2.6 and 5.4: the point nearest to the data is rarely far from the mean.

`big_c` is the paper's C, which is distinct from its c.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from flint import arb

from certify.claims.claim import Claim, Condition, Context, Profile, at_most, per_profile
from certify.record import Cell, Outcome
from certify.risk.interval import enclose_fraction
from certify.risk.normal import normal_sf


def compute_error_probability_bound(big_c: float, delta: float, variance: arb) -> arb:
    """Return exp(-(C - 2)²δ²/(8·variance)), Lemma 2.5's bound on choosing the wrong point."""
    return (-((arb(big_c) - 2) ** 2) * arb(delta) ** 2 / (8 * variance)).exp()


def _iter_two_point_cells(profile: Profile) -> Iterator[Cell]:
    """Yield pairs of points at the least distance that Lemma 2.5 allows, Cδ, with δ = 1."""
    values = per_profile(profile, (2.5, 7.0), (2.0625, 3.0, 7.0), (2.0625, 2.5, 3.0, 7.0, 15.0))
    for big_c in values:
        for sigma in (0.25, 2.0):
            yield {"big_c": big_c, "gap": big_c, "delta": 1.0, "sigma": sigma}


def _check_two_point_test(
    _: Context, big_c: float, gap: float, delta: float, sigma: float
) -> Outcome:
    """Check Lemma 2.5's bound on the error probability, for two points that are `gap` apart."""
    max_error_probability = normal_sf((arb(gap) / 2 - delta) / sigma)
    bound = compute_error_probability_bound(big_c, delta, arb(sigma) ** 2)
    return at_most(max_error_probability, bound)


TWO_POINT_TEST = Claim(
    id="nearest-of-two-test",
    title="The nearer of two distant points is seldom the wrong one",
    source="Neykov, Lemma 2.5",
    statement="If μ is within δ of one of two points, the other is nearer to Y with probability "
    "at most exp(−(C − 2)²δ²/(8σ²)).",
    conditions=(
        Condition("C > 2", lambda big_c: big_c > 2),  # noqa: PLR2004
        Condition(
            "the gap between the points is ≥ Cδ", lambda gap, big_c, delta: gap >= big_c * delta
        ),
    ),
    evidence="proof",
    quantity="largest error probability",
    method="In every dimension the worst μ lies on the line between the points, where the error "
    "probability is P(Z > (gap/2 − δ)/σ).",
    cells=_iter_two_point_cells,
    check=_check_two_point_test,
)


def compute_far_choice_probability(
    points: list[float], mu: float, distance: float, sigma: arb
) -> arb:
    """Return the probability that the point nearest to Y is `distance` or more from `mu`.

    Y is normal with mean `mu` and standard deviation `sigma`, and the `points` increase.
    """
    probability = arb(0)
    for left, right in pairwise(Fraction(point) - Fraction(mu) for point in points):
        if left < distance <= right or left <= -distance < right:
            probability += normal_sf(abs(enclose_fraction(left + right)) / 2 / sigma)
    return probability


def _iter_cover_cells(profile: Profile) -> Iterator[Cell]:
    """Yield points on a line, of which the outermost are exactly C + 1 from the mean."""
    for big_c, sigma in ((7.0, 0.875), (3.0, 0.125), (31.0, 5.0))[: per_profile(profile, 2, 3, 3)]:
        for points in ([0.0, big_c + 2], [-big_c, -1.0, 0.0, 2.0, big_c + 2]):
            yield {"big_c": big_c, "points": points, "mu": 1.0, "sigma": sigma}


def _make_cover_claim(*, claim_id: str, lemma: str, title: str, variance_factor: int) -> Claim:
    """Return Lemma 2.6 or 5.4 at δ = 1, for data whose variance is `variance_factor`·σ²."""

    def check_far_choice(
        _: Context, big_c: float, points: list[float], mu: float, sigma: float
    ) -> Outcome:
        """Check the union bound on choosing one of the `points` that is C + 1 or more from `mu`."""
        variance = variance_factor * arb(sigma) ** 2
        probability = compute_far_choice_probability(points, mu, big_c + 1, variance.sqrt())
        bound = len(points) * compute_error_probability_bound(big_c, 1.0, variance)
        return at_most(probability, bound)

    return Claim(
        id=claim_id,
        title=title,
        source=f"Neykov, {lemma}",
        statement="Of M fixed points, one within δ of μ, the nearest to the data is (C + 1)δ or "
        f"more from μ with probability at most M·exp(−(C − 2)²δ²/({8 * variance_factor}σ²)).",
        conditions=(
            Condition("C > 2", lambda big_c: big_c > 2),  # noqa: PLR2004
            Condition(
                "the points are δ apart",
                lambda points: all(right - left >= 1 for left, right in pairwise(points)),
            ),
            Condition(
                "one is within δ of μ", lambda points, mu: any(abs(x - mu) <= 1 for x in points)
            ),
        ),
        evidence="proof",
        quantity="probability of a far choice",
        method="The points lie on a line and δ = 1, so the probability is a sum of normal tails. "
        "The far points are as near as they can be. In every cell the bound is below 1.",
        cells=_iter_cover_cells,
        check=check_far_choice,
    )


NEAREST_IN_COVER = _make_cover_claim(
    claim_id="nearest-in-a-cover",
    lemma="Lemma 2.6",
    title="A cover's nearest point is seldom far from the mean",
    variance_factor=1,
)
NEAREST_AFTER_SPLITTING = _make_cover_claim(
    claim_id="nearest-after-splitting",
    lemma="Lemma 5.4",
    title="On half of a split sample, the nearest point is still seldom far",
    variance_factor=2,
)
