"""Properties of Algorithm 1 that hold on every input: of its packings, its moves and its error."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from certify.arguments import Array
from certify.claims.claim import Claim, Condition, Context, Profile, at_most, per_profile
from certify.claims.control import Control
from certify.claims.neykov import controls
from certify.claims.neykov.named_sets import PLANE_DIMENSION, parse_body
from certify.estimators.packing import PackingTree, algorithm_1
from certify.estimators.packing.listed.audit import audit_packing
from certify.record import Cell, Outcome
from certify.sets import ConvexSet, parse_set

_FIGURE_DEPTH = 3  # The report draws the planar walk with this number of steps.


def _sample_means_and_data(
    context: Context, constraint_set: ConvexSet, count: int
) -> tuple[Array, Array]:
    """Return `count` means in the set, many on its boundary, and data at σ from 0.001 to 100."""
    shape = (2, count, constraint_set.dimension)
    unprojected_means, noise = context.stream.make_generator().standard_normal(shape)
    means = constraint_set.project(2 * unprojected_means)
    return means, means + np.geomspace(1e-3, 100, count)[:, None] * noise


def _compute_distances(first: Array, second: Array) -> Array:
    """Return the Euclidean distances between `first` and `second` along the last axis."""
    distances: Array = np.linalg.norm(first - second, axis=-1)
    return distances


def _iter_packing_cells(profile: Profile) -> Iterator[Cell]:
    """Yield sets, each with the observation whose walk selects the packings to audit."""
    yield {"region": "weighted:p=4,3,2", "y": [3.2, 1.6], "c": 4.0, "depth": 3}
    yield {"region": "ellipsoid:10,1x99", "y": [9.0] + [1.0] * 3, "c": 8.0, "depth": 2}
    if profile != "quick":
        yield {"region": "ball:p=1,d=2", "y": [1.0, 0.7], "c": 8.0, "depth": 20}
        yield {"region": "box:3,1,0.5", "y": [4.0, 0.9, -2.0], "c": 8.0, "depth": 6}
        yield {"region": "ellipsoid:2,1x3", "y": [1.0, 1.0, -1.0, 0.5], "c": 8.0, "depth": 3}


def _check_packings(
    context: Context,
    region: str,
    y: list[float],
    c: float,
    depth: int,
    omitted_fraction: float = 0.0,
) -> Outcome:
    """Check that no audit ratio exceeds 1, for the listed packings along the walk for `y`."""
    tree = PackingTree(parse_body(region), c=c, depth=depth, packings="listed")
    path = tree.path(np.pad(y, (0, tree.region.dimension - len(y))))
    generator = context.stream.make_generator()
    audits = [
        audit_packing(tree, k, path[k - 1], generator, omitted_fraction=omitted_fraction)
        for k in range(1, depth + 1)
    ]
    max_ratio = max(audit.max_ratio for audit in audits)
    sizes = [audit.point_count for audit in audits]
    if tree.region.dimension == PLANE_DIMENSION and depth == _FIGURE_DEPTH:
        return at_most(max_ratio, 1.0, sizes=sizes, picture=_make_figure_data(tree, path))
    return at_most(max_ratio, 1.0, sizes=sizes)


def _make_figure_data(tree: PackingTree, path: Array) -> dict[str, object]:
    """Return the set's outline, the `path`, and each step's radius and packing, for a figure."""
    angles = np.linspace(0, 2 * math.pi, 97)
    circle = tree.diameter / 2 * np.column_stack([np.cos(angles), np.sin(angles)])
    return {
        "outline": tree.region.project(circle * 1.01).round(3).tolist(),
        "path": path.round(3).tolist(),
        "radii": [round(step.radius, 3) for step in tree.steps],
        "packings": [tree.packing(k, path[k - 1]).round(2).tolist() for k in range(1, len(path))],
    }


LISTED_PACKINGS = Claim(
    id="packings-separate-and-cover",
    title="Algorithm 1's listed packings are separated, and cover the set",
    source="Neykov, Algorithm 1",
    statement="At step k, with r = diam(K)/2^{k−1} and δ = r/c, the points lie in K ∩ B(Υ_{k}, r), "
    "are at least δ/2 apart, and leave no point of that set farther than δ away.",
    evidence="tested",
    quantity="largest ratio of a distance to what it may be",
    method="The packings are those that the data y, padded with zeros, lead to. Every pair is "
    "checked for separation. Covering holds by construction, and is probed at random points. "
    "The paper separates by δ; half of that is what lets a finite construction prove the cover.",
    cells=_iter_packing_cells,
    check=_check_packings,
    control=Control(
        "packings that lack a third of their points",
        partial(_check_packings, omitted_fraction=1 / 3),
    ),
)


def _iter_random_input_cells(profile: Profile) -> Iterator[Cell]:
    """Yield low-dimensional sets, each with a number of random observations."""
    regions = ["ellipsoid:3,1", "weighted:p=4,3,2", "weighted:p=1.5,2,1"]
    for region in regions[: per_profile(profile, 1, 3, 3)]:
        yield {"region": region, "c": 8.0, "inputs": per_profile(profile, 100, 500, 1000)}
    if profile == "full":
        yield {"region": "ellipsoid:3,1,0.5", "c": 8.0, "inputs": 100}


def _check_remaining_movement(
    context: Context, region: str, c: float, inputs: int, is_control: bool = False
) -> Outcome:
    """Check ‖ν* − Υ_J‖ ≤ diameter/2^(J−2) at every J, on this number of random `inputs`."""
    tree = PackingTree(parse_body(region), c=c, depth=16)
    _, y = _sample_means_and_data(context, tree.region, inputs)
    path = tree.path(y)
    if is_control:
        path[-1] = y
    distances = _compute_distances(path, path[-1])
    j = np.arange(1, len(path) + 1)
    bounds = tree.diameter / 2.0 ** (j - 2)
    return at_most(float((distances / bounds[:, None]).max()), 1.0)


REMAINING_MOVEMENT = Claim(
    id="remaining-movement",
    title="Algorithm 1 ends within twice the current radius",
    source="Neykov, proof of Theorem 2.9, repaired",
    statement="‖ν* − Υ_{J}‖ ≤ diam(K)/2^{J−2}. So that step of the proof holds with κ = 3(C + "
    "1)/(C − 2).",
    evidence="tested",
    quantity="largest distance over its bound",
    method="Step k moves at most diam(K)/2^{k−1}, and these sum to the bound. ν* is Υ_{17}.",
    cells=_iter_random_input_cells,
    check=_check_remaining_movement,
    control=Control(
        "the raw data, for the end of the walk", partial(_check_remaining_movement, is_control=True)
    ),
)


def _check_pathwise_error(
    context: Context, region: str, c: float, inputs: int, is_control: bool = False
) -> Outcome:
    """Check ‖estimate − μ‖ ≤ slope·‖Y − μ‖ + δ, on this number of random `inputs`."""
    body = parse_body(region)
    estimator = algorithm_1(PackingTree(body, c=c, depth=16))
    means, y = _sample_means_and_data(context, body, inputs)
    estimates = np.zeros_like(y) if is_control else estimator.apply(y)
    errors = _compute_distances(estimates, means)
    bounds = estimator.slope * _compute_distances(y, means) + estimator.offset
    return at_most(float((errors / bounds).max()), 1.0)


PATHWISE_ERROR = Claim(
    id="packing-error-follows-noise",
    title="Algorithm 1's error is at most a multiple of the noise",
    source="Neykov, Algorithm 1",
    statement="‖ν − μ‖ ≤ (2c + 4)/(c − 2)·‖Y − μ‖ + δ for every μ in K, where δ is that of the "
    "last step.",
    conditions=(Condition("c > 2", lambda c: c > 2),),  # noqa: PLR2004
    evidence="tested",
    quantity="largest error over its bound",
    method="The bound is not in the paper; it follows from the covering alone. The upper "
    "confidence limits of the packing estimators' risks rest on it.",
    cells=_iter_random_input_cells,
    check=_check_pathwise_error,
    control=Control(controls.ZERO_ESTIMATOR, partial(_check_pathwise_error, is_control=True)),
)


def _iter_cone_cells(profile: Profile) -> Iterator[Cell]:
    """Yield planar cones, each with the exponent m of the confining ball's radius 2^m."""
    for region in ("orthant:d=2", "monotone:d=2")[: per_profile(profile, 1, 2, 2)]:
        for m in per_profile(profile, [10], [10, 14], [10, 12, 14]):
            yield {
                "region": region,
                "m": m,
                "c": 16.0,
                "inputs": per_profile(profile, 50, 200, 2000),
            }


def _check_distance_to_projection(
    context: Context, region: str, m: int, c: float, inputs: int, is_control: bool = False
) -> Outcome:
    """Check ‖estimate − ΠY‖ ≤ 2c·‖Y − ΠY‖, for the walk on the cone within the radius 2^`m`."""
    cone = parse_set(region)
    tolerance = 1e-3
    _, y = _sample_means_and_data(context, cone, inputs)
    y = y[np.linalg.norm(y, axis=1) <= 2**m]
    tree = PackingTree(cone, c=c, tolerance=tolerance, within=2.0**m)
    estimates = np.zeros_like(y) if is_control else tree.estimate(y)
    projections = cone.project(y)
    distances = _compute_distances(estimates, projections)
    bounds = 2 * c * _compute_distances(y, projections) + tolerance
    return at_most(float((distances / bounds).max()), 1.0)


DISTANCE_TO_PROJECTION = Claim(
    id="estimates-stay-near-the-projection",
    title="On every large ball, Algorithm 1 ends near the projection of the data",
    source="Neykov, proof of Lemma 5.2",
    statement="Once B(ν, 2^{m}) holds the projection ΠY, ‖ν_{m} − ΠY‖ ≤ 4(C + 1)·‖Y − ΠY‖. In "
    "particular ν_{m} = Y for Y in K.",
    conditions=(Condition("C ≥ 2, where c = 2(C + 1)", lambda c: c >= 6),),  # noqa: PLR2004
    evidence="tested",
    quantity="largest distance over its bound",
    method="The walk stops within 0.001 of its limit, which is added to the bound.",
    cells=_iter_cone_cells,
    check=_check_distance_to_projection,
    control=Control(
        controls.ZERO_ESTIMATOR, partial(_check_distance_to_projection, is_control=True)
    ),
)
