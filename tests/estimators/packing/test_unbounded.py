"""Algorithm 2: sample splitting, the selection among candidates, and averaging."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from certify.errors import InputError
from certify.estimators.packing import SplitSample, algorithm_2, packing_estimator
from certify.estimators.packing.aggregate import select_candidates
from certify.sets import parse_set
from tests.sets.samples import SEEDED

POINTS = st.tuples(*[st.floats(-5, 5) | st.floats(-500, 500)] * 2).map(np.array)


@cache
def get_split_sample(name, sigma, packings="auto"):
    return SplitSample(parse_set(name), sigma, packings=packings)


def run_reference_walk(points, y, c):
    """Return the index of the point where the paper's walk over `points` is after 40 steps."""
    radius = pdist(points).max(initial=0)
    current = 0
    for _ in range(40):
        packing = []
        for j, point in enumerate(points):
            is_in_ball = np.linalg.norm(point - points[current]) <= radius
            if is_in_ball and all(np.linalg.norm(point - points[k]) > radius / c for k in packing):
                packing.append(j)
        current = min(packing, key=lambda j: (np.sum((points[j] - y) ** 2), j))
        radius /= 2
    return current


@SEEDED
@given(
    points=st.lists(st.integers(-100, 100) | st.integers(-2, 2), min_size=1, max_size=7),
    y=st.integers(-200, 200),
)
def test_select_candidates_matches_reference_walk(points, y):
    points = np.array(points, float)[:, None]
    y = np.array([[y / 2]])
    padded = np.vstack([points, y])[None]
    assert select_candidates(padded, np.array([len(points)]), y, 16.0) == run_reference_walk(
        points, y, 16
    )


@SEEDED
@given(
    name=st.sampled_from(["orthant:d=2", "monotone:d=2", "box:3,1"]),
    sigma=st.sampled_from([0.01, 1.0]),
    halves=st.tuples(POINTS, POINTS),
    mean=st.none() | POINTS,
    packings=st.sampled_from(["listed", "lattice"]),
)
def test_estimate_meets_pathwise_bound(name, sigma, halves, mean, packings):
    split = get_split_sample(name, sigma, packings)
    estimator = algorithm_2(split)
    mu = split.region.project(halves[0] if mean is None else mean)
    (estimate,) = split.from_halves(halves[0][None], halves[1][None])
    chi = np.linalg.norm(np.array(halves) - mu) / (2**0.5 * sigma)
    assert np.linalg.norm(estimate - mu) <= estimator.slope * sigma * chi + estimator.offset
    np.testing.assert_allclose(split.region.project(estimate), estimate, atol=1e-12)


def test_half_samples_are_uncorrelated_with_twice_the_variance(monkeypatch):
    split = SplitSample(parse_set("orthant:d=1"), 3.0)
    half_samples = []
    monkeypatch.setattr(
        split, "from_halves", lambda *halves: half_samples.extend(halves) or halves[0]
    )
    split.estimate(3 * np.random.default_rng(0).standard_normal((20_000, 1)))
    np.testing.assert_allclose(np.cov(np.hstack(half_samples).T), 18 * np.eye(2), atol=0.7)


def test_estimate_is_reproducible_and_depends_on_seed():
    cone = parse_set("monotone:d=2")
    y = np.random.default_rng(0).standard_normal((5, 4, 2))
    first, repeated, reseeded = (
        SplitSample(cone, 1.0, seed=seed).estimate(y) for seed in (0, 0, 1)
    )
    assert first.shape == y.shape
    assert np.array_equal(first, repeated)
    assert not np.array_equal(first, reseeded)


def test_averaging_reduces_splitting_noise():
    cone = parse_set("orthant:d=1")
    y = np.full((200, 1), 1.0)
    single, averaged = (SplitSample(cone, 0.05, splits=n).estimate(y) for n in (1, 25))
    assert averaged.std() < single.std() / 3
    assert averaged.mean() == pytest.approx(1, abs=0.01)


def test_packing_estimator_selects_algorithm_by_boundedness():
    bounded, unbounded = (
        packing_estimator(parse_set(name), 2.0) for name in ("box:1", "orthant:d=1")
    )
    assert (bounded.freedom, unbounded.freedom) == (1, 2)
    assert bounded.is_bounded_at(np.ones(1), 1.0)
    assert unbounded.is_bounded_at(np.ones(1), 2.0)
    assert not unbounded.is_bounded_at(np.ones(1), 1.0)


@pytest.mark.parametrize(
    ("d", "arguments", "message"),
    [
        (4, {"packings": "listed"}, "points along 4 axes"),
        (1, {"c": 12}, "c must"),
        (1, {"splits": 0}, "splits"),
        (1, {"seed": -1}, "seed"),
        (1, {"sigma": -1}, "sigma"),
    ],
)
def test_constructor_rejects_invalid_arguments(d, arguments, message):
    with pytest.raises(InputError, match=message):
        SplitSample(parse_set(f"orthant:d={d}"), **{"sigma": 1.0, **arguments})


def test_estimate_rejects_data_beyond_float64_resolution():
    with pytest.raises(InputError, match="float64"):
        get_split_sample("orthant:d=2", 1.0).estimate([1e100, 0])
