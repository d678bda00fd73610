"""The lattice packings against brute force, the listed packings and plain simulation."""

import itertools
import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from certify.errors import InputError
from certify.estimators.packing import PackingTree, algorithm_1, packing_without_sigma
from certify.estimators.packing.lattice.audit import audit_lattice_step
from certify.estimators.packing.lattice.bounds import WalkBounds, _bound_step_error
from certify.estimators.packing.lattice.plan import LatticePlanner, LatticeStepPlan, Relaxation
from certify.estimators.packing.lattice.rounding import round_towards_data
from certify.estimators.packing.step import WalkCache
from certify.risk.set_measure import means_at_the_noise
from certify.sets import LpBall, parse_set
from tests.sets.samples import SEEDED, Disc

PLANAR_SETS = ["ball:p=1.5,d=2", "ellipsoid:3,0.01", "box:1,3", "weighted:p=1,2,1", "simplex:d=2"]
LARGE_SETS = [
    "sobolev:smoothness=1,d=300",
    "ball:p=1.5,d=300",
    "ball:p=1,d=300",
    "weighted:p=1.3,0.2x290,3,1x9",
    "weighted:p=4,0.001x290,1,0.1x9",
    "box:lower=[1x2,5x298],upper=[3x2,5.001x298]",
    "simplex:d=300,cap=0.1",
    "monotone:d=300,lower=0,upper=1",
]
POINTS = st.tuples(*[st.floats(-4, 4) | st.floats(-1e4, 1e4)] * 2).map(np.array)


@cache
def get_tree(name, packings="lattice", c=8.0):
    return PackingTree(parse_set(name), depth=9, c=c, packings=packings)


@SEEDED
@given(
    pairs=st.lists(st.tuples(st.floats(-2, 2), st.floats(-3, 3)), min_size=1, max_size=8),
    dense_count=st.integers(0, 2),
)
def test_rounding_is_no_worse_than_random_rounding_and_preserves_l1_norm(pairs, dense_count):
    x, y = np.array(pairs).T.copy()
    dense_count = min(dense_count, len(x))
    (site,) = round_towards_data(x[None], y[None], dense_count, 1.0, 1.0)
    assert ((site == np.floor(x)) | (site == np.ceil(x))).all()
    assert np.abs(site[dense_count:]).sum() <= math.ceil(np.abs(x[dense_count:]).sum() + 1e-12)
    fractional_parts = x - np.floor(x)
    random_rounding_loss = np.sum((y - x) ** 2 + fractional_parts * (1 - fractional_parts))
    assert np.sum((y - site) ** 2) <= random_rounding_loss + 1e-9


@SEEDED
@given(name=st.sampled_from(PLANAR_SETS), y=POINTS, step_number=st.integers(1, 9))
def test_sites_cover_listed_packing_and_chosen_site_is_nearly_optimal(name, y, step_number):
    listed_tree = get_tree(name, "listed")
    tree = get_tree(name)
    centre = listed_tree.path(y)[step_number - 1]
    step = tree.steps[step_number - 1]
    points = listed_tree.packing(step_number, centre)

    def embed_in_plane(rows):
        points_in_plane = np.zeros((len(rows), 2))
        points_in_plane[:, step.axes] = rows
        return points_in_plane

    relaxed = step.project_relaxed(points[:, step.axes])
    data = y[None, step.axes]
    sites = step.round_to_lattice(relaxed, np.repeat(data, len(points), axis=0))
    assert np.linalg.norm(embed_in_plane(sites) - points, axis=1).max() <= step.covering_radius
    site = step.choose_sites(centre[None, step.axes], data, WalkCache())
    assert np.linalg.norm(site - centre[step.axes]) <= step.radius + 2 * step.covering_radius
    excess = np.sum((relaxed - site) * (2 * data - site - relaxed), axis=1).max()
    assert excess <= (step.covering_radius / 16) ** 2 + 1e-14 * np.abs(y).max() ** 2


@pytest.mark.parametrize("name", ["ellipsoid:3,1", "weighted:p=1,2,1"])
def test_listed_and_lattice_packings_have_similar_risk(name):
    mean = parse_set(name).farthest_point()
    y = mean + 0.3 * np.random.default_rng(0).standard_normal((500, 2))
    listed_loss, lattice_loss = (
        np.sum((get_tree(name, kind).estimate(y) - mean) ** 2) for kind in ("listed", "lattice")
    )
    assert lattice_loss == pytest.approx(listed_loss, rel=0.03)


@pytest.mark.parametrize("dense_count", [1, 2])
def test_site_count_bound_is_tight_on_dense_axes(dense_count):
    plan = LatticeStepPlan(1.0, 1 / 3, Relaxation(dense_count))
    spacing = plan.spacings.dense
    coordinates = (np.arange(-400, 401) + 0.3) * spacing
    count = np.sum(sum(np.meshgrid(*[coordinates**2] * dense_count)) <= (2 + 2 / 3) ** 2)
    assert count <= math.exp(plan.bound_log_site_count()) <= 1.05 * count


def test_site_count_bound_holds_on_sparse_axes():
    plan = LatticeStepPlan(8.0, 1.0, Relaxation(0, 3, 0.1))
    units = math.ceil(0.1 / plan.spacings.sparse)
    cube = itertools.product(range(-units, units + 1), repeat=3)
    count = sum(sum(map(abs, site)) <= units for site in cube)
    assert 100 < count <= math.exp(plan.bound_log_site_count()) <= 3 * count


@pytest.mark.parametrize(
    "name", ["ball:p=1.5,d=3000", "ball:p=1,d=300", LARGE_SETS[3], LARGE_SETS[0]]
)
def test_relaxation_approximation_error_is_valid_and_tight(name):
    body = parse_set(name)
    axes = body.semi_axes[body.longest_first]
    generator = np.random.default_rng(0)
    for plan in LatticePlanner(body, 8.0).plan_steps(4 * body.diameter, 6):
        relaxation = plan.relaxation
        max_distance = 0.0
        for k in np.geomspace(1, max(1, len(axes) - relaxation.dense_count), 40).astype(int):
            for weights in (np.ones(k), generator.random(k) ** 4):
                semi_axes = axes[relaxation.dense_count :][:k]
                tail = (semi_axes * (weights / weights.sum()) ** (1 / body.p))[None]
                projection = 0
                if relaxation.sparse_count:
                    projection = LpBall(1, radius=relaxation.l1_radius).project(tail)
                max_distance = max(max_distance, np.linalg.norm(tail - projection))
        error = relaxation.approximation_error
        assert 0.9 * error <= max_distance <= error <= 15 / 16 * plan.covering_radius


@pytest.mark.parametrize("c", [2.5, 8.0])
@pytest.mark.parametrize("name", LARGE_SETS)
def test_steps_pass_audit_and_walk_meets_pathwise_bound(name, c):
    tree = get_tree(name, c=c)
    generator = np.random.default_rng(0)
    means = tree.region.project(tree.origin + generator.standard_t(1, (8, 300)))
    y = means + np.geomspace(1e-4, 30, 8)[:, None] * generator.standard_normal((8, 300))
    path = tree.path(y)
    estimator = algorithm_1(tree)
    for step_number in (1, 2, 5, 9):
        assert max(audit_lattice_step(tree, step_number, path[step_number - 1], y, generator)) <= 1
    assert all(map(tree.region.contains, path[-1]))
    errors, noise = (np.linalg.norm(rows - means, axis=1) for rows in (path[-1], y))
    assert (errors <= estimator.slope * noise + estimator.offset).all()
    np.testing.assert_allclose(tree.estimate(y[3]), path[-1, 3], atol=1e-12)


@pytest.mark.parametrize("stopping_rule", [{"sigma": 0.03}, {"tolerance": 0.03}, {"depth": 2}])
@pytest.mark.parametrize("name", LARGE_SETS[:5])
def test_simulated_losses_respect_risk_bound_and_caps(name, stopping_rule):
    body = parse_set(name)
    sigma = 0.03
    tree = PackingTree(body, packings="lattice", **stopping_rule)
    generator = np.random.default_rng(0)
    bounds = tree.bounds(sigma)
    max_risk = 0.0
    for mean in means_at_the_noise(body, sigma, len(tree.axes)).values():
        y = mean + sigma * generator.standard_normal((40, 300))
        losses = np.sum((tree.estimate(y) - mean) ** 2, axis=1)
        assert all(
            np.mean(np.maximum(losses - cap, 0)) <= excess_bound
            for cap, excess_bound in bounds.list_loss_caps()
        )
        max_risk = max(max_risk, losses.mean())
    assert max_risk <= bounds.ceiling() <= max_risk * (4 if "sigma" in stopping_rule else 200)


@pytest.mark.parametrize(
    "relaxation", [Relaxation(3, approximation_error=0.9), Relaxation(2, 200, 0.5, 0.9)]
)
def test_step_error_tail_bounds_hold_in_simulation(relaxation):
    sigma = 0.7
    noise = np.random.default_rng(0).standard_normal((20_000, 202))
    error = _bound_step_error(LatticeStepPlan(8.0, 1.0, relaxation), sigma)
    radius = relaxation.l1_radius
    # The projection of pure noise about a vertex, or about 0, gains the most from the noise.
    for start in (0.0, radius):
        tail = sigma * noise[:, 2:] + start * np.eye(1, 200)
        displacement = LpBall(1, radius=radius).project(tail) - start * np.eye(1, 200)
        gain = np.sum(displacement * (2 * sigma * noise[:, 2:] - displacement), axis=1)
        pathwise_bound = np.sqrt(
            0.81 + sigma**2 * np.sum(noise[:, : relaxation.dense_count] ** 2, axis=1) + gain
        )
        pathwise_bound += 1 / 16
        assert np.mean(pathwise_bound**2) <= error.rms_error**2 <= 4 * np.mean(pathwise_bound**2)
        for z in (1, 2, 3):
            threshold = float(error.compute_quantile(z))
            assert np.mean(pathwise_bound > threshold) <= math.exp(-z * z / 2)
            tail_loss = error.bound_tail_loss(threshold, 5)
            assert np.mean((pathwise_bound + 5) ** 2 * (pathwise_bound > threshold)) <= tail_loss
            expected = (threshold + 5) ** 2 * (1 + 2 / z**2) / math.exp(z * z / 2)
            assert float(tail_loss) == pytest.approx(expected)


def test_risk_bound_includes_later_moves_at_high_noise():
    plans = LatticePlanner(parse_set(LARGE_SETS[0]), 8.0).plan_steps(2.0, 6)
    finite_bound = WalkBounds(plans, 10.0, is_infinite=False).ceiling()
    infinite_bound = WalkBounds(plans, 10.0, is_infinite=True).ceiling()
    assert 2.5**2 < finite_bound < infinite_bound


def test_smaller_tolerance_extends_same_path():
    body = parse_set(LARGE_SETS[0])
    y = np.random.default_rng(0).standard_normal((5, 300))
    early, late = (PackingTree(body, tolerance=t, packings="lattice").path(y) for t in (0.1, 1e-5))
    np.testing.assert_allclose(late[: len(early)], early, atol=1e-12)
    assert np.linalg.norm(late[-1] - early[-1], axis=1).max() <= 0.1


def test_walk_without_sigma_has_less_bias_than_mle_on_long_axis():
    body = parse_set("ellipsoid:300,1x999")
    y = np.array([[300.0] + [500.0] * 999])
    walk = packing_without_sigma(body, 0.1).apply(y)
    mle = body.project(y)
    assert 300 - walk[0, 0] < (300 - mle[0, 0]) / 2


def test_auto_lists_affordable_packings_and_lattices_support_custom_sets():
    assert PackingTree(parse_set("ellipsoid:3,1"), sigma=0.1).packings == "listed"
    for name in ("simplex:d=5", "ellipsoid:1,0.5,0.33,0.25,0.2,0.17,0.14,0.125"):
        tree = PackingTree(parse_set(name), sigma=0.01)
        assert tree.packings == "lattice"
        with pytest.raises(InputError, match="never listed"):
            tree.packing(1, tree.start)
    disc = Disc()
    y = np.array([[9.0, 9.0], [5.0, -3.5]])
    walk = PackingTree(disc, tolerance=1e-6, packings="lattice")
    np.testing.assert_allclose(walk.estimate(y), disc.project(y), atol=1e-6)
    assert walk.estimate(np.empty((0, 2))).shape == (0, 2)
