"""A false step and a gap in the proof of Theorem 2.9."""

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from flint import arb

from certify.claims.claim import Claim, Condition, Context, at_most
from certify.claims.neykov.nearest_point import compute_error_probability_bound
from certify.record import Erratum, Outcome
from certify.risk.interval import enclose_fraction
from certify.risk.normal import normal_sf


class Point(NamedTuple):
    """A point of the plane with exact coordinates. Points compare lexicographically."""

    x: Fraction
    y: Fraction


# A thin strip [0, STRIP_WIDTH] × [0, STRIP_HEIGHT], whose diameter is exactly 1.
STRIP_WIDTH = Fraction(2000**2 - 1, 2000**2 + 1)
STRIP_HEIGHT = Fraction(4000, 2000**2 + 1)
ORIGIN = Point(Fraction(0), Fraction(0))


def compute_squared_distance(first: Point, second: Point) -> Fraction:
    return (first.x - second.x) ** 2 + (first.y - second.y) ** 2


def build_strip_packing(centre: Point, radius: Fraction, c: int, top_x: Fraction) -> list[Point]:
    """Return a packing of the strip within `radius` of `centre`, at δ = radius/`c`.

    One point is on the top edge, at x = `top_x`. The others are on the bottom edge, 1.2δ apart.

    Raises:
        ArithmeticError: If the points are not both a δ-packing and a δ-cover.
    """
    delta = radius / c
    points = []
    for j in range(-2 * c, 2 * c + 1):
        point = Point(top_x + j * delta * 6 / 5, STRIP_HEIGHT if j == 0 else Fraction(0))
        if 0 <= point.x <= STRIP_WIDTH and compute_squared_distance(point, centre) <= radius**2:
            points.append(point)
    gaps = [right.x - left.x for left, right in pairwise(points)]
    left_margin = points[0].x - max(ORIGIN.x, centre.x - radius)
    right_margin = min(STRIP_WIDTH, centre.x + radius) - points[-1].x
    max_x_distance = max(left_margin, right_margin, max(gaps) / 2)
    if min(gaps) < delta or max_x_distance**2 + STRIP_HEIGHT**2 > delta**2:
        raise ArithmeticError(f"top_x={top_x} gives no δ-packing and δ-cover for δ = {delta}")
    return points


def _check_final_distance(_: Context, lures: list[str], y: list[int], j: int, c: int) -> Outcome:
    """Check ‖ν* − μ‖ ≤ 2r on the strip, where μ is the origin and r is the radius of step `j`.

    `lures` holds, for each step, the x of the packing point on the top edge, which the observation
    `y` selects.

    Returns:
        The outcome, which allows for all steps after those of `lures`.

    Raises:
        ArithmeticError: If the hypothesis ‖Υ_J − μ‖ < r fails.
    """
    observation = Point(Fraction(y[0]), Fraction(y[1]))
    path = [ORIGIN]
    for k, top_x in enumerate(lures, 1):
        packing = build_strip_packing(path[-1], Fraction(1, 2 ** (k - 1)), c, Fraction(top_x))
        path.append(
            min(packing, key=lambda point: (compute_squared_distance(point, observation), point))
        )
    radius = Fraction(1, 2 ** (j - 1))
    if not compute_squared_distance(path[j - 1], ORIGIN) < radius**2:
        raise ArithmeticError(f"the mean is already outside the ball of step j={j}")
    later_moves = enclose_fraction(Fraction(1, 2 ** (len(lures) - 1)))
    distance = enclose_fraction(compute_squared_distance(path[-1], ORIGIN)).sqrt()
    return at_most(
        (distance - later_moves).union(distance + later_moves),
        enclose_fraction(2 * radius),
        first_coordinates=[float(point.x) for point in path],
    )


FINAL_DISTANCE = Claim(
    id="walk-distance-as-printed",
    title="Algorithm 1 can end farther from the mean than the proof allows",
    source="Neykov, proof of Theorem 2.9",
    covers=("Theorem 2.9",),
    statement="If ‖Υ_{J} − μ‖ < r = diam(K)/2^{J−1}, then ‖ν* − μ‖ ≤ 2ε_{J}(C + 1)/(C − 2) = 2r.",
    erratum=Erratum(
        kind="false-step",
        stands="This costs Theorem 2.9 only a larger C̄: the steps after J can add up to 2r, so "
        "the factor is 3 and not 2. The proof of Lemma 5.2 sums them in the same way, and its "
        "bound holds all the same.",
        repair="remaining-movement",
    ),
    evidence="proof",
    quantity="‖ν* − μ‖",
    method="K is a thin strip of diameter 1, μ is a corner, and Y is far above. Each packing has "
    "one point on the top edge, which Y chooses. Separation at δ, covering at δ and every choice "
    "are checked in exact fractions; all later steps are allowed for in the interval.",
    cells=lambda _: [
        {"lures": ["0", "0.24", "0.49", "0.615", "0.6775"], "y": [1, 1000], "j": 3, "c": 8}
    ],
    check=_check_final_distance,
)


def _check_conditional_union_bound(_: Context, reached: int, sigma: float, c: int) -> Outcome:
    """Check Lemma 2.6's bound at step 2, given that step 1 moved to the point `reached`/`c`.

    The set is [0, 1], Υ_1 = μ = 0, and step k packs its ball with the multiples of δ_k.

    Returns:
        The outcome for the conditional probability of a far choice.
    """

    def compute_probability(low: Fraction, high: Fraction) -> arb:
        """Return P(low < Y < high)."""
        return normal_sf(enclose_fraction(low) / sigma) - normal_sf(enclose_fraction(high) / sigma)

    centre = Fraction(reached, c)
    radius = Fraction(1, 2)
    delta = Fraction(1, 2 * c)
    points = [j * delta for j in range(2 * c + 1) if abs(j * delta - centre) <= radius]
    # Step 1 moves to `centre` when Y is within δ_2 of it. Step 2 then moves to the nearest point.
    y_min = centre - delta
    y_max = centre + delta
    reach_probability = compute_probability(y_min, y_max)
    joint_probability = sum(
        compute_probability(max(y_min, point - delta / 2), min(y_max, point + delta / 2))
        for point in points
        if point >= radius / 2 and abs(point - centre) <= delta
    )
    bound = len(points) * compute_error_probability_bound(c / 2 - 1, float(delta), arb(sigma) ** 2)
    return at_most(
        joint_probability / reach_probability, bound, chance_of_reaching=float(reach_probability)
    )


CONDITIONAL_UNION_BOUND = Claim(
    id="walk-union-bound-as-printed",
    title="Inequality (2.2) treats a packing that the data chose as fixed, which leaves a gap",
    source="Neykov, inequality (2.2)",
    covers=("Theorem 2.9",),
    statement="Lemma 2.6 holds for the packing M_{k} that the walk has reached: given M_{k}, with "
    "μ in its ball, the next point is (C + 1)δ or more from μ with probability at most "
    "|M_{k}|·exp(−(C − 2)²δ²/(8σ²)).",
    conditions=(
        Condition("μ is in the second ball", lambda reached, c: 0 < reached <= c / 2),
        Condition("c is 8, 16, 32 or 64", lambda c: c in (8, 16, 32, 64)),
    ),
    erratum=Erratum(
        kind="false-step",
        stands="No counterexample to (2.2) or to Theorem 2.9 is known, since the packings at fault "
        "are seldom reached. Repaired: where each step's packings are cut from one fixed set, as "
        "our lattices are, the candidates near μ do not depend on the data, and (2.2) and Theorem "
        "2.9 follow with their number for M^{loc}. Not repaired: packings built anew around each "
        "centre, as in the paper and in our listed ones, where a union over all paths costs a "
        "factor J in the entropy; and the same step in Theorems 4.3 and 5.5.",
        repair="lattice-walk-keeps-the-mean",
    ),
    evidence="proof",
    quantity="probability of a far choice, given the packing",
    method="K is [0, 1], the walk starts at μ = 0, and each packing is the multiples of δ in its "
    "ball. Step 1 reaches the point reached/c only if Y is near it, and step 2 then stays near it. "
    "The probabilities are normal tails, in ball arithmetic.",
    cells=lambda _: [{"reached": 3, "sigma": 0.01, "c": 8}],
    check=_check_conditional_union_bound,
)
