import math

import numpy as np
import pytest

from certify.estimators.mle import mle
from certify.risk.exact.mle_upper_bound import compute_nonconvex_loss_cap
from certify.risk.measure import losses
from certify.risk.model import Model
from certify.risk.montecarlo import Simulation, Stream
from certify.risk.montecarlo.sampler import make_dense_sampler


def measure_interval(model, theta, draws, alpha=1e-6, seed=0):
    sampler = make_dense_sampler(model, mle(model.p, model.d, model.radius), np.array(theta), True)
    return sampler.measure(Simulation(Stream(seed), draws), alpha).interval


def test_interval_is_narrow_at_tiny_noise():
    # In one dimension the MLE clips, so at the edge its risk is σ²/2.
    low, high = measure_interval(Model(0.5, 1, 1e-6), [1.0], 100_000)
    # Without the control variate the lower limit would be 0.478e-12.
    assert 0.487e-12 < low < 0.5e-12 < high < 0.6e-12


def test_unbounded_loss_has_finite_upper_limit():
    # Keeping the larger of two pure noise entries costs E max(Z₁², Z₂²) = 1 + 2/π.
    low, high = measure_interval(Model(0, 2, 1.0, radius=1), [0.0, 0.0], 100_000)
    assert 1.55 < low < 1 + 2 / math.pi < high < 1.75


def test_interval_contains_risk_with_few_draws():
    intervals = [measure_interval(Model(0, 2, 1.0), [0.0, 0.0], 5, 0.1, seed) for seed in range(30)]
    assert all(low <= 1 + 2 / math.pi <= high for low, high in intervals)


@pytest.mark.parametrize("model", [Model(0, 30, 0.1, 3), Model(0.5, 30, 1e-3), Model(0.9, 30, 5)])
@pytest.mark.parametrize("entries", [[0.5], [1.0], [0.1, -0.1, 0.1]])
def test_sampled_loss_is_below_cap(model, entries):
    cap, remainder = compute_nonconvex_loss_cap(model, np.array(entries))
    noise = np.random.default_rng(0).standard_normal((3000, 30))
    theta = np.pad(entries, (0, 30 - len(entries)))
    loss = losses(mle(model.p, 30, model.radius), theta, model.sigma, noise)
    assert cap / 100 < loss.max() <= cap
    assert remainder < 1e-3 * model.sigma**2


def test_cap_scales_with_noise_on_sphere():
    model = Model(0.5, 10**9, 1e-9)
    boundary_cap, _ = compute_nonconvex_loss_cap(model, np.ones(1))
    interior_cap, _ = compute_nonconvex_loss_cap(model, np.ones(1) / 2)
    assert boundary_cap < 1e3 * model.sigma**2
    assert interior_cap > 1e5 * model.sigma**2
