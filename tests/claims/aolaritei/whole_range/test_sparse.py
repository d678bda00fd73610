import math

import numpy as np
import pytest

from certify.claims.aolaritei.whole_range.sparse import PROOF, WHOLE_RANGE_CLAIM
from tests.claims.aolaritei.whole_range.independent import (
    assert_partition,
    compute_upper_limit,
    project_by_bisection,
)


def bound_multiplier(x):
    """Return the proof's ℓ(x)."""
    return np.clip(math.sqrt(3) / 2 * (x - 4 / 27), 0, 1)


def bound_loss(x):
    """Return the proof's h(ℓ(x)), by minimising over a grid of w."""
    return np.min(
        [
            w * (bound_multiplier(x) / (w + bound_multiplier(x))) ** 2
            for w in np.linspace(0.5, 1, 9)
        ],
        axis=0,
    )


def compute_left_side(x):
    """Return h(ℓ(x)) + c((x - x₀)² - E(A - x₀)²)."""
    second_moment = (math.sqrt(2 / math.pi) - 27 / 16) ** 2 + (1 - 2 / math.pi) / 3
    return bound_loss(x) + ((x - 27 / 16) ** 2 - second_moment) / 8


def test_boxes_partition_domain_and_bounds_are_below_function():
    cover = PROOF.subdivide_domain(0.1)
    assert_partition([box for _, box in cover], [(0, 3)])
    assert len(cover) == 18
    for lower_bound, [interval] in cover:
        assert 0.1 <= lower_bound <= compute_left_side(np.linspace(*interval, 50)).min()
    cube, tail = map(float, PROOF.bound_outside().values())
    assert 0.1 <= tail <= compute_left_side(np.geomspace(3, 1e6, 500)).min() + 1e-12
    z, weights = np.polynomial.hermite_e.hermegauss(60)
    for tau in np.linspace(1 / 9, 1, 30):
        assert 0.1 <= cube <= tau * (1 - weights @ np.tanh(tau * (tau + z)) / weights.sum())


@pytest.mark.parametrize("n", [3, 4, 10, 100])
def test_simulation_confirms_step_5(n):
    means = np.abs(np.random.default_rng(n).standard_normal((20_000, n))).mean(axis=1)
    assert bound_loss(means).mean() > 0.108


# f ≥ 9 and s ≤ 1 together need d^(2/p - 1) ≥ 9.
@pytest.mark.parametrize(("p", "d"), [(1.02, 10), (1.1, 40), (1.3, 100), (1.5, 800)])
@pytest.mark.parametrize("fraction", [0, 0.5, 0.97, 1])
def test_simulation_confirms_steps_2_to_4(p, d, fraction):
    s = (9 * d ** (1 - 2 / p)) ** (1 - fraction)
    sigma = s * d ** (1 / p - 1)
    k = math.ceil(s ** (-p / (2 - p)))
    a = k ** (-1 / p)
    theta = a * (np.arange(d) < k)
    y = theta + sigma * np.random.default_rng(d).standard_normal((8000 // d, d))
    x, multiplier = project_by_bisection(y, p)
    w = k * a * a / s
    mean_magnitude = np.abs(y[:, 1:]).mean(axis=1) / sigma
    assert 0.5 <= w <= 1 + 1e-12
    assert np.all(multiplier >= s * bound_multiplier(mean_magnitude))
    bound = np.maximum(
        1 - np.maximum(y[:, 0] / a, 0) / (1 + bound_multiplier(mean_magnitude) / w), 0
    )
    assert np.all(np.abs(x[:, 0] / a - 1) >= bound - 1e-6)
    assert compute_upper_limit(np.square(x - theta).sum(axis=1)) >= s / 10


@pytest.mark.parametrize("p", [1.05, 1.5, 1.99])
@pytest.mark.parametrize("d", [4, 50])
@pytest.mark.parametrize("f", [1, 9, 1000])
def test_simulated_risk_reaches_lower_bound(p, d, f):
    sigma = f * d ** (-1 / p)
    s = min(1, sigma * d ** (1 - 1 / p))
    k = min(d, math.ceil(s ** (-p / (2 - p))))
    theta = k ** (-1 / p) * (np.arange(d) < k)
    x, _ = project_by_bisection(
        theta + sigma * np.random.default_rng(d).standard_normal((2000 // d, d)), p
    )
    assert np.square(x - theta).sum(axis=1).mean() >= s / 10


@pytest.mark.parametrize(
    ("constant", "verdict"), [(0.108, "holds"), (0.11, "inconclusive"), (1.17, "refuted")]
)
def test_verdicts_match_proof_page(constant, verdict):
    assert WHOLE_RANGE_CLAIM.examine({"constant": constant}).verdict == verdict
