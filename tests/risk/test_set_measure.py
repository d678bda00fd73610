import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from certify.errors import InputError
from certify.estimators.packing import PackingTree, algorithm_1, packing_estimator, set_mle
from certify.risk.montecarlo import Simulation, Stream
from certify.risk.set_measure import hard_mean, measure_set_risk, spread_of_means
from certify.sets import parse_set
from tests.sets.samples import Disc


def measure_with_seed_zero(estimator, constraint_set, mean, sigma, draws=20_000):
    return measure_set_risk(
        estimator, constraint_set, mean, sigma, Simulation(Stream(0), draws), 1e-6
    )


@pytest.mark.parametrize("sigma", [1e-5, 1.0])
def test_limits_contain_quadrature_risk_and_scale_with_noise(sigma):
    constraint_set = parse_set("box:1")
    estimator = packing_estimator(constraint_set, sigma)
    z = norm.ppf((np.arange(20_000) + 0.5) / 20_000)
    expected = np.mean((estimator.apply(0.3 + sigma * z[:, None]) - 0.3) ** 2)
    low, high = measure_with_seed_zero(estimator, constraint_set, [0.3], sigma).interval
    assert low < expected < high < low + sigma**2


def test_pathwise_bound_covers_excess_over_cap():
    # The error equals its bound.
    # Two draws are uninformative, so the limit is cap + E(Z² - cap)₊ at 1.
    line = parse_set("orthant:d=1")
    estimator = replace(
        packing_estimator(line, 1.0), on_axes=np.copy, slope=1.0, offset=0.0, freedom=1
    )
    assert measure_with_seed_zero(
        estimator, line, [0.0], 1.0, draws=2
    ).interval.high == pytest.approx(1 + 2 * norm.pdf(1))
    assert measure_with_seed_zero(estimator, line, [0.0], 1.0).interval == pytest.approx(
        (1, 1), abs=0.1
    )


def test_cap_does_not_hide_violation_of_pathwise_bound():
    constraint_set = parse_set("box:1")
    constant_estimator = replace(packing_estimator(constraint_set, 1e-3), on_axes=np.zeros_like)
    assert (
        measure_with_seed_zero(constant_estimator, constraint_set, [1.0], 1e-3).interval.high
        >= 1 - 1e-12
    )


def test_dropped_axes_add_constant_loss():
    constraint_set = parse_set("ellipsoid:10,1x999")
    estimator = packing_estimator(constraint_set, 1.0)
    mean = spread_of_means(constraint_set, 1.0)["shoulder"]
    y = mean + np.random.default_rng(0).standard_normal((2000, 1000))
    expected = np.sum((estimator.apply(y) - mean) ** 2, axis=1).mean()
    assert measure_with_seed_zero(estimator, constraint_set, mean, 1.0).mean == pytest.approx(
        expected, abs=0.12
    )


def test_algorithm_2_has_an_upper_limit_only_at_its_own_sigma():
    line = parse_set("orthant:d=1")
    assert (
        measure_with_seed_zero(packing_estimator(line, 1.0), line, [1.0], 1.0, 500).interval.high
        < math.inf
    )
    assert (
        measure_with_seed_zero(packing_estimator(line, 1.0), line, [1.0], 2.0, 500).interval.high
        == math.inf
    )


@pytest.mark.parametrize("options", [{"region": "box:1"}, {"region": "box:9", "within": 1.0}])
def test_pathwise_bound_is_unused_for_mean_outside_tree_set(options):
    tree = PackingTree(parse_set(options["region"]), sigma=0.01, within=options.get("within"))
    risk = measure_with_seed_zero(algorithm_1(tree), parse_set("box:9"), [5.0], 0.01, 500)
    assert risk.method == "empirical Bernstein"
    assert risk.interval.low < 16 < risk.interval.high


def test_mle_risk_at_end_of_half_line_is_half_variance():
    line = parse_set("orthant:d=1")
    low, high = measure_with_seed_zero(set_mle(line), line, [0.0], 2.0).interval
    assert 1.7 < low < 2 < high < 2.3


@pytest.mark.parametrize(
    "name", ["box:3,1", "weighted:p=1,3,1x5", "ellipsoid:10,1x99", "monotone:d=4"]
)
def test_proposed_means_are_in_the_set(name):
    constraint_set = parse_set(name)
    means = np.array(
        [hard_mean(constraint_set, 0.5), *spread_of_means(constraint_set, 0.5).values()]
    )
    np.testing.assert_allclose(constraint_set.project(means), means, atol=1e-13)


def test_measure_set_risk_rejects_mean_outside_set():
    disc = Disc()
    assert (
        measure_with_seed_zero(
            packing_estimator(disc, 1.0), disc, hard_mean(disc, 1.0), 1.0, 500
        ).mean
        > 0
    )
    with pytest.raises(InputError, match="must be in the set"):
        measure_with_seed_zero(set_mle(disc), disc, [0.0, 0.0], 1.0)
    thin_box = parse_set("box:1e10,1e-9")
    with pytest.raises(InputError, match="must be in the set"):
        measure_with_seed_zero(set_mle(thin_box), thin_box, [1e10, 1e-3], 1.0)
    with pytest.raises(InputError, match="length 2"):
        measure_with_seed_zero(set_mle(thin_box), thin_box, [0], 1.0)


def test_measure_set_risk_rejects_noise_below_resolution():
    box = parse_set("box:1,2")
    with pytest.raises(InputError, match="rounded away"):
        measure_with_seed_zero(set_mle(box), box, [1.0, 1.0], 1e-20)
