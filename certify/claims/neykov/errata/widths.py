"""Two steps of the lower bound for quadratically convex sets, checked exactly on ellipsoids.

An ellipsoid is given by `squares`, its squared semi-axes a_i.
"""

from fractions import Fraction

from certify.claims.claim import Claim, Condition, Context, at_least
from certify.record import Erratum, Outcome
from certify.risk.interval import enclose_fraction


def compute_squared_width(squares: list[int], k: int) -> Fraction:
    """Return the squared Kolmogorov width d_k²: the largest of `squares` after the `k` largest."""
    return Fraction(sorted([*squares, 0], reverse=True)[k])


def compute_relaxed_width(squares: list[int], k: int) -> Fraction:
    """Return the minimum of max_i (1 - w_i)·squares[i], over weights in [0, 1] that sum to `k`.

    The optimal weights make the m largest terms equal, to (m - k)/Σ 1/a_i, for the m at which that
    value is largest.
    """
    descending = sorted(squares, reverse=True)
    candidates = (
        Fraction(m - k) / sum(Fraction(1, a) for a in descending[:m])
        for m in range(1, len(descending) + 1)
    )
    return max(Fraction(0), *candidates)


def find_rate_index(squares: list[int], variance: Fraction) -> int:
    """Return the k with d_k² ≤ (k + 1)σ² and d_(k-1)² > kσ², where σ² is `variance`."""
    return next(
        k
        for k in range(len(squares) + 1)
        if compute_squared_width(squares, k) <= (k + 1) * variance
    )


def _check_width_relaxation(_: Context, squares: list[int], k: int) -> Outcome:
    """Check that the minimum over fractional weights is at least d_k², as printed."""
    relaxed_width = compute_relaxed_width(squares, k)
    squared_width = compute_squared_width(squares, k)
    return at_least(enclose_fraction(relaxed_width), enclose_fraction(squared_width))


WIDTH_RELAXATION = Claim(
    id="width-relaxation-as-printed",
    title="Fractional weights can do better than a choice of coordinates",
    source="Neykov, Section 3.3.2",
    covers=("Section 3.3",),
    statement="The minimum of max_{t ∈ K²} (1 − w)·t over vectors w with k ones and the rest 0 "
    "equals its minimum over their convex hull.",
    erratum=Erratum(
        kind="false-step",
        stands="The rate of Section 3.3 stands: the repair costs only constant factors.",
        repair="width-relaxation",
    ),
    evidence="proof",
    quantity="minimum over the hull",
    method="K is an ellipsoid with these squared semi-axes. The maximum is convex in w, so the "
    "hull's minimum need not be at a vertex: on the unit disc it is 1/2 against 1.",
    cells=lambda _: [{"squares": [1, 1], "k": 1}, {"squares": [9, 4, 4, 1], "k": 2}],
    check=_check_width_relaxation,
)

_WIDTH_EXCEEDS_NOISE = Condition(
    "d_{0}² > σ²", lambda squares, variance: max(squares) > Fraction(variance)
)


def _check_printed_width_index(_: Context, squares: list[int], variance: str) -> Outcome:
    """Check d_k² ≥ kσ² at the index k of the rate, as printed."""
    k = find_rate_index(squares, Fraction(variance))
    squared_width = compute_squared_width(squares, k)
    return at_least(enclose_fraction(squared_width), enclose_fraction(k * Fraction(variance)), k=k)


def _check_repaired_width_index(_: Context, squares: list[int], variance: str) -> Outcome:
    """Check that the relaxed width at ⌊(k − 1)/2⌋ is at least kσ²/2, at the index k of the rate."""
    k = find_rate_index(squares, Fraction(variance))
    relaxed_width = compute_relaxed_width(squares, (k - 1) // 2)
    bound = k * Fraction(variance) / 2
    return at_least(enclose_fraction(relaxed_width), enclose_fraction(bound), k=k)


WIDTH_INDEX = Claim(
    id="width-index-as-printed",
    title="The lower bound assumes of d_{k} what is known only of d_{k−1}",
    source="Neykov, Section 3.3.2",
    covers=("Section 3.3",),
    statement="For the k of the rate, d_{k}² ≥ kσ².",
    conditions=(_WIDTH_EXCEEDS_NOISE,),
    erratum=Erratum(
        kind="misprint",
        stands="The rate of Section 3.3 stands: read k − 1 for the width's index.",
        repair="width-relaxation",
    ),
    evidence="proof",
    quantity="d_{k}²",
    method="On the unit disc with σ² = 0.4, k is 2 and the width is 0.",
    cells=lambda _: [{"squares": [1, 1], "variance": "0.4"}],
    check=_check_printed_width_index,
).with_repair(
    title="At half the index, the relaxed width is large enough",
    source="Neykov, Section 3.3.2, repaired",
    statement="With weights that sum to ⌊(k − 1)/2⌋, the minimum over the hull is at least kσ²/2.",
    quantity="minimum over the hull",
    method="At most k − 1 such weights reach 1/2. Rounding them shows that the minimum is at "
    "least d_{k−1}²/2, and that exceeds kσ²/2.",
    cells=lambda _: [
        {"squares": [1, 1], "variance": "0.4"},
        {"squares": [9, 4, 4, 1], "variance": "1"},
        {"squares": [1] * 9, "variance": "0.11"},
    ],
    check=_check_repaired_width_index,
)
