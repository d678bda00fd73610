"""Section 3: the rates of boxes, ellipsoids, quadratically convex sets and the l_1 ball."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from flint import arb

from certify.claims.claim import (
    Claim,
    Condition,
    Context,
    Profile,
    at_least,
    at_most,
    per_profile,
    within_factor,
)
from certify.claims.constant import OUR_CONSTANT_LABEL
from certify.claims.neykov.named_sets import bound_minimax_risk, list_noise_levels, parse_body
from certify.record import Cell, Outcome
from certify.risk.entropy.bodies import compute_log_unit_volume
from certify.risk.interval import enclose_fraction
from certify.risk.model import EUCLIDEAN_P
from certify.risk.set_rates import box_index, closed_form_rate, width_index
from certify.sets import Box

# For a box, ρ(τ) ≥ 0.8τ²/(1 + τ²) and the classical sum below give 12.5.
RATE_FACTOR = 16.0


def _check_closed_form_rate(_: Context, region: str, sigma: float) -> Outcome:
    """Check that the minimax risk of the set is within `RATE_FACTOR` of its closed-form rate."""
    rate = closed_form_rate(parse_body(region), sigma)
    return within_factor(rate, bound_minimax_risk(region, sigma), RATE_FACTOR)


def _make_rate_claim(
    *, claim_id: str, section: str, title: str, rate: str, condition: Condition, regions: list[str]
) -> Claim:
    """Return the claim that the minimax risk is within `RATE_FACTOR` of a closed-form rate.

    `rate` is the formula in words, `condition` describes the sets to which it applies, and
    `regions` names those that are checked.
    """

    def iter_cells(profile: Profile) -> Iterator[Cell]:
        for region in regions[: per_profile(profile, 1, 2, 3)]:
            for sigma in list_noise_levels(profile):
                yield {"region": region, "sigma": sigma}

    return Claim(
        id=claim_id,
        title=title,
        source=f"Neykov, {section}",
        statement=f"The minimax risk is within a factor {RATE_FACTOR:g} of {rate}. "
        + OUR_CONSTANT_LABEL,
        conditions=(condition,),
        evidence="tested",
        quantity="factor between the rate and the minimax risk",
        method="The paper gives no constant. The minimax risk is bracketed by proof, from bounded "
        "normal means on an inscribed box to the worst risk of a rule that acts on each axis.",
        cells=iter_cells,
        check=_check_closed_form_rate,
    )


IS_BOX = Condition("K is a box", lambda region: parse_body(region).p == math.inf)
IS_ELLIPSOID = Condition("K is an ellipsoid", lambda region: parse_body(region).p == EUCLIDEAN_P)

BOX_RATE = _make_rate_claim(
    claim_id="box-rate",
    section="Section 3.1",
    title="The minimax rate of a box",
    rate="min((k + 2)σ², diam(K)²), where k is the last index with "
    "(k + 1)σ² ≤ Σ_{i ≤ n − k} a_{i}², and the sides a_{i} increase",
    condition=IS_BOX,
    regions=["box:3,1,0.5", "box:1,0.1x10,0.01x100,0.001x1000", "box:5,0.02x10000"],
)
ELLIPSOID_RATE = _make_rate_claim(
    claim_id="ellipsoid-rate",
    section="Section 3.2",
    title="The minimax rate of an ellipsoid",
    rate="min((k + 1)σ², diam(K)²), where k is the first index with a_{n − k} ≤ (k + 1)σ², and the "
    "squared semi-axes a_{i} increase; of diam(K)² if a_{n} ≤ σ²",
    condition=IS_ELLIPSOID,
    regions=["ellipsoid:10,1x9999", "ellipsoid:1,0.3x10,0.1x100,0.03x1000", "ellipsoid:3,1"],
)
QUADRATICALLY_CONVEX_RATE = _make_rate_claim(
    claim_id="quadratically-convex-rate",
    section="Section 3.3",
    title="The minimax rate of a quadratically convex set",
    rate="min((k + 1)σ², d_{0}²), where k is the first index with d_{k}² ≤ (k + 1)σ², and d_{k} is "
    "the Kolmogorov width left by the k longest axes",
    condition=Condition(
        "K is a weighted ball with 2 < p < ∞",
        lambda region: EUCLIDEAN_P < parse_body(region).p < math.inf,
    ),
    regions=["weighted:p=4,3,1x5", "weighted:p=3,1,0.3x10,0.1x100,0.03x1000", "ball:p=10,d=1000"],
)


def _check_classical_box_rate(context: Context, boxes: int) -> Outcome:
    """Check k + 1 ≤ Σ min(side², 1) ≤ 2k + 3 at σ = 1, on this number of random `boxes`."""
    generator = context.stream.make_generator()
    max_ratio = Fraction(0)
    for _ in range(boxes):
        # The side of 1.5 makes the diameter exceed σ.
        sides = np.append(10 ** generator.uniform(-1.5, 0.5, generator.integers(1, 40)), 1.5)
        k = box_index(Box(sides / 2), 1.0)
        classical_rate = sum(min(Fraction(side) ** 2, Fraction(1)) for side in sides)
        lower_ratio = Fraction(k + 1) / classical_rate
        upper_ratio = classical_rate / Fraction(2 * k + 3)
        max_ratio = max(max_ratio, lower_ratio, upper_ratio)
    return at_most(enclose_fraction(max_ratio), 1.0)


CLASSICAL_BOX_RATE = Claim(
    id="box-rate-is-classical",
    title="The rate of a box agrees with the classical sum over its sides",
    source="Neykov, Section 3.1",
    statement="(k + 1)σ² ≤ Σ min(a_{i}², σ²) ≤ (2k + 3)σ², for a box whose diameter exceeds σ.",
    evidence="tested",
    quantity="largest ratio of a left side to its right side",
    method="The boxes are random, and the sums are exact.",
    cells=lambda profile: [{"boxes": per_profile(profile, 50, 500, 20000)}],
    check=_check_classical_box_rate,
)


def _check_projection_bound(_: Context, region: str, sigma: float) -> Outcome:
    """Check that the minimax risk is at most (2k + 1)σ², for the first k with d_k² ≤ (k + 1)σ²."""
    k = width_index(parse_body(region), sigma)
    return at_most(bound_minimax_risk(region, sigma), (2 * k + 1) * arb(sigma) ** 2, k=k)


PROJECTION_BOUND = Claim(
    id="width-upper-bound",
    title="A linear projection bounds the minimax risk of any set",
    source="Neykov, Section 3.3.1",
    statement="If the Kolmogorov width has d_{k}² ≤ (k + 1)σ², the minimax risk is at most (2k + "
    "1)σ².",
    evidence="proof",
    quantity="minimax risk",
    method="The upper end of the proved minimax bracket is the worst risk of a diagonal linear "
    "rule, in ball arithmetic.",
    cells=lambda _: [
        {"region": "weighted:p=4,3,1x5", "sigma": 0.1},
        {"region": "ellipsoid:10,1x9999", "sigma": 1.0},
    ],
    check=_check_projection_bound,
)


def _check_cube_packing(_: Context, k: int, c: float) -> Outcome:
    """Check that the unit k-cube has at least (c/√(2πe))^k times the volume of a ball of √k/c."""
    log_volume_ratio = -compute_log_unit_volume(2, k) - k * (arb(k).sqrt() / c).log()
    return at_least(log_volume_ratio / k, (c / (2 * arb.pi() * arb(1).exp()).sqrt()).log())


CUBE_PACKING = Claim(
    id="cube-packing",
    title="A cube holds exponentially many well-separated points",
    source="Neykov, Lemma 3.1",
    statement="A k-dimensional cube of side σ has a packing at σ√k/c with at least (c/√(2πe))^{k} "
    "points.",
    conditions=(Condition("c > √(2πe)", lambda c: c * c > 2 * math.pi * math.e),),
    evidence="proof",
    quantity="log of the ratio of volumes, over k",
    method="A maximal packing has at least as many points as the cube's volume over a ball's.",
    cells=lambda _: [{"k": k, "c": 8.0} for k in (1, 2, 3, 10**6)],
    check=_check_cube_packing,
)


def _iter_l1_cells(profile: Profile) -> Iterator[Cell]:
    """Yield dimensions n of the l_1 ball, each at σ = n^(-1/2) and σ = n^(-1/4)."""
    for n in (10**4, 100, 10**6, 10**7)[: per_profile(profile, 1, 3, 4)]:
        for power in (0.5, 0.25):
            yield {"n": n, "sigma": float(f"{n**-power:.3g}")}


def _check_l1_rate(_: Context, n: int, sigma: float) -> Outcome:
    """Check that the minimax risk of the l_1 ball is within `RATE_FACTOR` of σ√(log n)."""
    rate = sigma * arb(n).log().sqrt()
    return within_factor(rate, bound_minimax_risk(f"ball:p=1,d={n}", sigma), RATE_FACTOR)


L1_RATE = Claim(
    id="l1-ball-rate",
    title="The minimax rate of the l_{1} ball",
    source="Neykov, Section 3.4",
    statement=f"The minimax risk is within a factor {RATE_FACTOR:g} of σ√(log n). "
    + OUR_CONSTANT_LABEL,
    conditions=(
        Condition(
            "n^{−1/2} ≤ σ√(log n) ≤ 1, so that log(nσ√(log n)) is of order log n",
            lambda n, sigma: n**-0.5 <= sigma * math.sqrt(math.log(n)) <= 1,
        ),
    ),
    evidence="tested",
    quantity="factor between the rate and the minimax risk",
    method="The paper gives no constant. The minimax risk is bracketed by proof.",
    cells=_iter_l1_cells,
    check=_check_l1_rate,
)
