"""Algorithm 1 on listed packings: their geometry, the walk, the cache and invalid arguments."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from certify.errors import InputError
from certify.estimators.packing import PackingTree, algorithm_1
from certify.estimators.packing.listed.audit import audit_packing
from certify.estimators.packing.listed.kernels import find_nearest_points
from certify.sets import parse_set
from tests.sets.samples import SEEDED, Diagonal, Disc

PLANAR_SETS = [
    "ball:p=1.5,d=2",
    "ellipsoid:3,0.01",
    "box:3,1",
    "weighted:p=1,2,1",
    "weighted:p=4,3,1",
]
CUSTOM_SETS = {"disc": Disc(), "diagonal": Diagonal()}
POINTS = st.tuples(*[st.floats(-4, 4) | st.floats(-1e6, 1e6)] * 2).map(np.array)
SETS = st.sampled_from([*PLANAR_SETS, *CUSTOM_SETS])
CONSTANTS = st.sampled_from([2.5, 8.0, 16.0])


@cache
def get_planar_tree(name, c, separation=0.5):
    return PackingTree(
        CUSTOM_SETS.get(name) or parse_set(name), c=c, tolerance=1e-4, separation=separation
    )


@SEEDED
@given(
    name=SETS,
    c=CONSTANTS,
    separation=st.sampled_from([0.5, 0.75]),
    y=POINTS,
    step_number=st.integers(1, 15),
)
def test_packings_are_separated_and_cover_fine_grid(name, c, separation, y, step_number):
    tree = get_planar_tree(name, c, separation)
    step = tree.steps[step_number - 1]
    centre = tree.path(y)[step_number - 1]
    points = tree.packing(step_number, centre)
    assert step.radius == tree.region.diameter / 2 ** (step_number - 1)
    nearest = KDTree(points)
    assert nearest.query(points, k=2)[0][:, 1].min() >= separation * step.radius / c * (1 - 1e-9)
    assert np.linalg.norm(points - centre, axis=1).max() <= step.radius * (1 + 1e-9)
    np.testing.assert_allclose(tree.region.project(points), points, atol=1e-13)
    coordinates = np.linspace(-step.radius, step.radius, 91)
    grid = tree.region.project(
        centre + np.dstack(np.meshgrid(coordinates, coordinates)).reshape(-1, 2)
    )
    grid = grid[np.linalg.norm(grid - centre, axis=1) <= step.radius]
    assert nearest.query(grid)[0].max() <= step.radius / c


@pytest.mark.parametrize(
    ("name", "depth"),
    [
        ("box:1", 12),
        ("ball:p=1,d=3", 4),
        ("ellipsoid:2,1x3", 2),
        ("box:9,7,0.01x200", 3),
        ("ellipsoid:10,1x99", 2),
    ],
)
def test_packings_pass_audit_in_other_dimensions(name, depth):
    tree = PackingTree(parse_set(name), depth=depth)
    generator = np.random.default_rng(0)
    path = tree.path(5 * generator.standard_normal(tree.region.dimension))
    for step_number in range(1, depth + 1):
        audit = audit_packing(tree, step_number, path[step_number - 1], generator, sample_count=500)
        assert audit.max_ratio <= 1


@pytest.mark.parametrize(
    ("inject_fault", "ratio_name"),
    [
        (lambda points: points[np.linalg.norm(points, axis=1) > 1], "covering_ratio"),
        (lambda points: np.vstack([points, 0.99 * points[:1]]), "separation_ratio"),
        (lambda points: 1.01 * points, "feasibility_ratio"),
    ],
)
def test_audit_detects_each_fault(monkeypatch, inject_fault, ratio_name):
    tree = PackingTree(parse_set("box:2,2"), depth=1)
    faulty_packing = inject_fault(tree.packing(1, tree.start))
    monkeypatch.setattr(tree, "packing", lambda *_: faulty_packing)
    audit = audit_packing(tree, 1, tree.start, np.random.default_rng(0))
    assert audit.max_ratio >= getattr(audit, ratio_name) > 1


@SEEDED
@given(name=SETS, c=CONSTANTS, y=POINTS, mean=POINTS)
def test_estimate_meets_pathwise_bounds(name, c, y, mean):
    tree = get_planar_tree(name, c)
    estimator = algorithm_1(tree)
    estimate = tree.estimate(y)
    mu, nearest = tree.region.project(np.array([mean, y]))
    assert (
        np.linalg.norm(estimate - mu) <= estimator.slope * np.linalg.norm(y - mu) + estimator.offset
    )
    bound = 24 * c / (c * c - 4) * np.linalg.norm(y - nearest) + 1e-4
    assert np.linalg.norm(estimate - nearest) <= bound
    assert np.linalg.norm(tree.estimate(mu) - mu) <= estimator.offset


@SEEDED
@given(name=SETS, y=POINTS)
def test_step_chooses_nearest_point_of_data_independent_packing(name, y):
    path = get_planar_tree(name, 8.0).path(y)
    fresh_tree = PackingTree(get_planar_tree(name, 8.0).region, depth=5)
    for step_number in range(1, 6):
        points = fresh_tree.packing(step_number, path[step_number - 1])
        assert (points == path[step_number]).all(axis=1).any()
        min_distance = np.linalg.norm(points - y, axis=1).min()
        assert np.linalg.norm(path[step_number] - y) <= min_distance * (1 + 1e-12) + 1e-14


@SEEDED
@given(
    points=st.lists(st.tuples(*[st.integers(-2, 2)] * 3), min_size=1, max_size=30),
    doubled_target=st.tuples(*[st.integers(-6, 6)] * 3),
)
def test_find_nearest_points_breaks_ties_lexicographically(points, doubled_target):
    target = np.array([doubled_target]) / 2
    chosen = np.empty((1, 3))
    find_nearest_points(np.array(points, float), target, np.array([0]), chosen)
    assert tuple(chosen[0]) == min(points, key=lambda p: (np.sum((p - target) ** 2), p))


def test_results_do_not_depend_on_batch_cache_or_threads():
    constraint_set = parse_set("ellipsoid:3,1")
    y = 2 * np.random.default_rng(0).standard_normal((60, 2))
    expected = PackingTree(constraint_set, depth=8).estimate(y)
    for cache_bytes in (0, 20_000, 2**26):
        tree = PackingTree(constraint_set, depth=8, cache_bytes=cache_bytes)
        with ThreadPoolExecutor(2) as pool:
            assert np.array_equal(list(pool.map(tree.estimate, y[::-1])), expected[::-1])
        caches = tree.steps[0]._cache.packings_by_step
        sizes = [packing.nbytes for packings in caches for packing in packings.values()]
        assert sum(sizes) <= cache_bytes
    assert tree.estimate(np.empty((0, 2))).shape == (0, 2)


def test_packings_are_built_lazily_and_once():
    class CountingDisc(Disc):
        row_count = 0

        def project(self, y):
            self.row_count += len(y)
            return super().project(y)

    disc = CountingDisc()
    tree = PackingTree(disc, depth=10)
    assert disc.row_count < 30
    tree.estimate([9.0, 9.0])
    first_row_count = disc.row_count
    disc.row_count = 0
    tree.estimate([9.0, 9.0])
    assert disc.row_count < first_row_count / 20


def test_estimate_is_within_tolerance_of_limit_and_differs_from_mle():
    constraint_set = parse_set("ellipsoid:3,1")
    y = 30 * np.random.default_rng(0).standard_normal((100, 2))
    early, late = (PackingTree(constraint_set, tolerance=t).estimate(y) for t in (1e-2, 1e-7))
    assert 0 < np.linalg.norm(early - late, axis=1).max() <= 1e-2
    assert np.linalg.norm(late - constraint_set.project(y), axis=1).max() > 1e-2


@pytest.mark.parametrize("sigma", [1e-4, 0.02, 0.5])
def test_walk_stops_at_first_covering_radius_below_sigma(sigma):
    last_step = PackingTree(parse_set("ellipsoid:3,1"), sigma=sigma).steps[-1]
    assert sigma / 2 < last_step.covering_radius <= sigma


def test_only_long_axes_are_packed_at_any_index():
    tree = PackingTree(parse_set("ellipsoid:1x5000,10,1x4999"), sigma=1.0)
    y = np.random.default_rng(0).standard_normal((3, 10_000)) + 4
    assert np.flatnonzero(tree.estimate(y).any(axis=0)).tolist() == tree.axes.tolist() == [5000]
    assert np.array_equal(tree.estimate(y)[:, tree.axes], tree.estimate_on_axes(y[:, tree.axes]))


def test_confined_walk_covers_its_ball_and_stays_inside():
    tree = PackingTree(parse_set("orthant:d=2"), within=2.0, depth=8)
    y = 3 * np.random.default_rng(0).standard_normal((300, 2))
    estimates = tree.estimate(y)
    is_inside = (y.min(axis=1) >= 0) & (np.linalg.norm(y, axis=1) <= 2)
    assert estimates.min() >= 0
    assert np.linalg.norm(estimates, axis=1).max() <= 2 + 1e-12
    assert np.linalg.norm(estimates - y, axis=1)[is_inside].max() <= tree.steps[-1].covering_radius


def test_in_place_projection_gives_same_estimates():
    class InPlaceDisc(Disc):
        def project(self, y):
            y[:] = super().project(y)
            return y

    y = 5 * np.random.default_rng(0).standard_normal((20, 2))
    expected = PackingTree(Disc(), depth=6).estimate(y)
    assert np.array_equal(PackingTree(InPlaceDisc(), depth=6).estimate(y), expected)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        (
            "ball:p=2,d=5",
            {"depth": 1, "packings": "listed"},
            r"step 1 .* about 1\.3e7 points along 5 axes",
        ),
        (
            "ellipsoid:10,1x9999",
            {"sigma": 0.1, "packings": "listed"},
            r"step 3 .* along 10000 axes",
        ),
        ("ellipsoid:10,1x9999", {"tolerance": 1e-3, "packings": "listed"}, "step 3"),
        ("box:1", {"depth": 1, "packings": "any"}, "packings"),
        ("box:1", {"tolerance": 1e-14, "packings": "lattice"}, "float64"),
        ("box:1", {"tolerance": 1e-14}, "float64"),
        ("box:1", {"depth": 10**12}, "float64"),
        ("box:1", {}, "exactly one"),
        ("box:1", {"sigma": 1, "depth": 2}, "exactly one"),
        ("box:1", {"depth": 0}, "exactly one"),
        ("box:1", {"sigma": 0}, "sigma"),
        ("box:1", {"tolerance": np.nan}, "tolerance"),
        ("box:1", {"depth": 1, "c": 2}, "c must"),
        ("box:1", {"depth": 1, "separation": 1}, "separation"),
        ("orthant:d=1", {"depth": 1}, "finite diameter"),
    ],
)
def test_constructor_rejects_invalid_arguments(name, arguments, message):
    with pytest.raises(InputError, match=message):
        PackingTree(parse_set(name), **arguments)


def test_tree_rejects_invalid_set_or_centre():
    disc = Disc()
    disc.diameter = 2.0
    with pytest.raises(InputError, match="diameter"):
        PackingTree(disc, depth=1)
    with pytest.raises(InputError, match="region must"):
        PackingTree("box:1", depth=1)
    with pytest.raises(InputError, match="centre"):
        PackingTree(Disc(), depth=1).packing(1, [0, 0])
