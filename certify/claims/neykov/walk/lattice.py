"""The guarantees of lattice packings: covering, near-optimality, size, and inequality (2.2)."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from flint import arb

from certify.claims.claim import Claim, Condition, Context, Profile, at_most, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.claims.intervals import enclose_maximum
from certify.claims.neykov import controls
from certify.claims.neykov.named_sets import parse_body
from certify.claims.neykov.walk.rates import LP_BALL, SOBOLEV_1, SOBOLEV_2
from certify.claims.neykov.walk.risks import measure_escape_probability
from certify.estimators.packing import PackingTree
from certify.estimators.packing.lattice.audit import LatticeAudit, audit_lattice_step
from certify.estimators.packing.lattice.plan import LatticePlanner, Relaxation
from certify.record import Cell, Outcome
from certify.risk.entropy import LocalEntropy
from certify.risk.interval import divide_intervals
from certify.risk.model import EUCLIDEAN_P
from certify.sets import parse_set


def _iter_cover_cells(profile: Profile) -> Iterator[Cell]:
    """Yield high-dimensional sets, each with a number of random observations."""
    regions = [SOBOLEV_1, "ball:p=1.5,d=1000", "simplex:d=1000", "box:1,0.1x10,0.001x1000"]
    regions += ["weighted:p=1,3,1x5,0.2x1000", "weighted:p=4,1,0.1x10,0.001x1000", LP_BALL]
    for region in regions[: per_profile(profile, 3, 7, 7)]:
        yield {"region": region, "c": 8.0, "depth": 8, "inputs": per_profile(profile, 8, 24, 400)}


def _check_cover(
    context: Context, region: str, c: float, depth: int, inputs: int, move_fraction: float = 1.0
) -> Outcome:
    """Check that no audit ratio exceeds 1, at any step of the walks for random observations."""
    tree = PackingTree(parse_set(region), c=c, depth=depth, packings="lattice")
    generator = context.stream.make_generator()
    n = tree.region.dimension
    noise_levels = np.geomspace(1e-2, 1e2, inputs)[:, None] * tree.diameter / n**0.5
    means = tree.region.project(generator.standard_t(1, (inputs, n)))
    y = means + noise_levels * generator.standard_normal((inputs, n))
    path = tree.path(y)
    audits = [
        audit_lattice_step(tree, k, path[k - 1], y, generator, move_fraction)
        for k in range(1, depth + 1)
    ]
    max_ratios = {
        name: max(getattr(audit, name) for audit in audits) for name in LatticeAudit._fields
    }
    return at_most(max(max_ratios.values()), 1.0, ratios=max_ratios)


LATTICE_COVER = Claim(
    id="lattice-packings-cover",
    title="Packings that are never listed cover the set, and their nearest point is nearly found",
    source="Neykov, Algorithm 1, on lattice packings",
    statement="At a step of radius r and δ = r/c, each point of K is within δ of a site of a fixed "
    "lattice. The site chosen is within r + 2δ of Υ_{k}, and its squared distance to Y exceeds by "
    "at most (δ/16)² that of any point of the step's relaxed set within r + δ of Υ_{k}.",
    evidence="tested",
    quantity="largest ratio of a distance or an excess to what it may be",
    method="The argument is in docs/proofs/lattice-packings.md. Here it is probed along walks, at "
    "points of K with few and with many large entries, and at points near the chosen site.",
    cells=_iter_cover_cells,
    check=_check_cover,
    control=Control("a step that goes half as far", partial(_check_cover, move_fraction=0.5)),
)


def _check_site_count(
    context: Context, region: str, c: float, depth: int, is_control: bool = False
) -> Outcome:
    """Check that each step's log number of sites is at most a multiple of the local entropy."""
    body = parse_body(region)
    entropy = LocalEntropy(body, c)
    plans = LatticePlanner(body, c).plan_steps(body.diameter, depth)
    if is_control:
        plans = [replace(plan, relaxation=Relaxation(body.dimension)) for plan in plans]
    max_ratio = enclose_maximum(
        divide_intervals(plan.bound_log_site_count(), entropy.bracket(plan.radius))
        for plan in plans
    )
    return context.at_most(max_ratio)


SITE_COUNT = Claim(
    id="lattice-count-follows-entropy",
    title="The lattice has no more sites near a point than local entropy allows",
    source="Neykov, Algorithm 1, on lattice packings",
    statement="At each step, the bound on log N_{k} is at most 16·log M^{loc}(r), where N_{k} "
    "counts the sites within 2r + 2δ of a point.",
    conditions=(
        Condition("K is an ellipsoid", lambda region: parse_body(region).p == EUCLIDEAN_P),
        Condition("c = 8", lambda c: c == 8),  # noqa: PLR2004
    ),
    evidence="proof",
    quantity="largest ratio over the steps",
    method="The sites are counted by volume (docs/proofs/lattice-packings.md), and the entropy is "
    "bracketed, both in ball arithmetic.",
    cells=lambda profile: [
        {"region": region, "c": 8.0, "depth": per_profile(profile, 6, 12, 24)}
        for region in (SOBOLEV_1, SOBOLEV_2)[: per_profile(profile, 1, 2, 2)]
    ],
    check=_check_site_count,
    constant=Constant(ours=16.0),
    control=Control("a lattice on all the axes", partial(_check_site_count, is_control=True)),
)


def _check_escape_probability(
    context: Context, region: str, j: int, c: float, draws: int, is_control: bool = False
) -> Outcome:
    """Check the union bound on the probability that the mean is outside the ball of step `j`."""
    body = parse_body(region)
    tree = PackingTree(body, c=c, depth=j - 1, packings="lattice")
    plans = LatticePlanner(body, c).plan_steps(body.diameter, j - 1)
    last_plan = plans[-1]
    # This σ makes the last term of the bound 1/e.
    z_score = float(8 * (last_plan.bound_log_site_count() + 1)) ** 0.5
    sigma = (c / 2 - 1) * last_plan.covering_radius / z_score
    probability = measure_escape_probability(
        context, tree, body.farthest_point(), sigma, last_plan.radius / 2, draws, is_control
    )
    log_terms = (
        plan.bound_log_site_count() - ((arb(c) / 2 - 1) * plan.covering_radius / sigma) ** 2 / 8
        for plan in plans
    )
    return at_most(probability, sum(log_term.exp() for log_term in log_terms), sigma=sigma)


ESCAPE_PROBABILITY = Claim(
    id="lattice-walk-keeps-the-mean",
    title="On lattice packings, inequality (2.2) has no gap",
    source="Neykov, inequality (2.2), repaired",
    covers=("Theorem 2.9",),
    statement="P(‖μ − Υ_{J}‖ > r_{J}) ≤ Σ_{k < J} N_{k}·exp(−(c/2 − 1)²δ_{k}²/(8σ²)), where r_{k} "
    "= diam(K)/2^{k−1}, δ_{k} = r_{k}/c, and N_{k} counts the sites within 2r_{k} + 2δ_{k} of μ.",
    conditions=(
        Condition("c > 2", lambda c: c > 2),  # noqa: PLR2004
        Condition("J ≥ 2", lambda j: j >= 2),  # noqa: PLR2004
    ),
    evidence="statistical",
    quantity="probability of losing the mean",
    method="Those sites do not depend on the data, so the union bound over them is valid "
    "(docs/proofs/lattice-risk.md). Here μ is the set's farthest point, and σ makes the last term "
    "1/e.",
    cells=lambda profile: [
        {"region": region, "j": j, "c": 8.0, "draws": per_profile(profile, 200, 200, 5000)}
        for region, j in [(SOBOLEV_1, 6), (SOBOLEV_2, 9), (LP_BALL, 3)][
            : per_profile(profile, 1, 3, 3)
        ]
    ],
    check=_check_escape_probability,
    control=Control(controls.ZERO_ESTIMATOR, partial(_check_escape_probability, is_control=True)),
)
