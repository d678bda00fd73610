import math

import numpy as np
import pytest
from flint import arb
from scipy.integrate import dblquad
from scipy.stats import binom

from certify.risk.exact.coordinatewise import approximate_soft_risk
from certify.risk.minimax.ball import compute_minimax_bracket
from certify.risk.minimax.hidden_spike import approximate_spike_risk, compute_spike_risk_lower_bound
from certify.risk.minimax.least_favourable import Prior
from certify.risk.minimax.moments import _bound_conditioning_loss
from certify.risk.minimax.priors import compute_smooth_lower_bound, compute_spikes_lower_bound
from certify.risk.minimax.thresholding import _tune_thresholding, compute_thresholding_upper_bound
from certify.risk.model import Model


def compute_bracket_ratio(model, sharp=False):
    low, high = compute_minimax_bracket(model, sharp).interval
    assert 0 < low <= high
    return high / low


@pytest.mark.parametrize("p", [0.5, 1, 1.5, 2, math.inf])
def test_one_dimension_is_the_bounded_normal_mean(p):
    assert compute_minimax_bracket(Model(p, 1, 1.0)).interval == pytest.approx(
        [0.44959951] * 2, abs=1e-8
    )


def test_brackets_are_narrow_in_every_noise_range():
    generator = np.random.default_rng(0)
    # The widest that a dense scan found, then a spread.
    models = [Model(1, 1e6, 1e-6), Model(1, 20, 1 / 30), Model(1, 5, 0.24), Model(1, 2, 0.4)]
    for p in (1, 1.2, 1.9, 2, 5, math.inf):
        for d in (3, 200, 10**6):
            models.append(Model(p, d, math.exp(generator.uniform(-1 - math.log(d) / p, 0.5))))
    assert max(map(compute_bracket_ratio, models)) <= 1.75
    assert (
        max(compute_bracket_ratio(model, sharp=True) for model in [*models, Model(1, 4, 1 / 2.35)])
        <= 1.35
    )


@pytest.mark.parametrize(
    ("p", "d", "budget"),
    [
        (1, 1e6, 1e4),
        (1, 1e6, 2.5e4),
        (1, 1e18, 1e4),
        (1.5, 1e6, 1e6),
        (1.1, 1e7, 4e7),
        (7, 1e9, 1e12),
    ],
)
def test_bracket_is_narrow_with_many_nonzero_entries(p, d, budget):
    assert compute_bracket_ratio(Model(p, d, budget ** (-1 / p)), sharp=True) <= 1.05


@pytest.mark.parametrize(("d", "radius"), [(2, 0.8), (2, 3), (3, 20), (100, 70), (101, 30)])
def test_euclidean_ball_bracket_is_within_1_percent(d, radius):
    assert compute_bracket_ratio(Model(2, d, 1, radius), sharp=True) <= 1.01


def test_bracket_contains_known_value_at_d_10():
    low, high = compute_minimax_bracket(Model(2, 10, 1, 10**0.5), sharp=True).interval
    assert low < 4.9192 < high


def test_conditioning_loss_bounds_exact_binomial_tail():
    # Entries are 0 or ±3, and the l_1 ball holds 130 of the latter.
    prior = Prior(np.array([0.0, 3]), np.array([0.9, 0.1]))
    counts = np.arange(131, 1001)
    exact_loss = binom.pmf(counts, 1000, 0.1) @ np.square(3 * 130**0.5 + 3 * counts**0.5)
    assert (
        exact_loss
        < float(_bound_conditioning_loss(Model(1, 1000, 1, 390), prior, prior.radii / 0.39))
        < 15 * exact_loss
    )


@pytest.mark.parametrize("power", [-1 / 3, -1 / 2])
@pytest.mark.parametrize("d", [100, 1000, 10_000])
def test_brackets_are_narrow_at_figure_2_settings(d, power):
    assert compute_bracket_ratio(Model(1.5, d, d**power)) <= 1.2


@pytest.mark.parametrize(
    "model",
    [
        Model(1.5, 1e18, 1e-7),
        Model(1e-9, 100, 0.1),
        Model(0.1, 1e6, 1e-30),
        Model(0, 1e15, 1, radius=1000),
        Model(0, 9, 1, radius=9),
        Model(1.5, 10, 1e-60, 1e60, 1e18),
        Model(1.5, 1e18, 1e60, 1e-60),
    ],
)
def test_brackets_are_narrow_at_extreme_parameters(model):
    assert compute_bracket_ratio(model, sharp=True) <= compute_bracket_ratio(model) < 1.4


def test_radius_and_samples_only_rescale_the_bracket():
    unit = np.array(compute_minimax_bracket(Model(1.5, 1000, 0.1)).interval)
    assert compute_minimax_bracket(Model(1.5, 1000, 3, 6, 25)).interval == pytest.approx(
        36 * unit, 1e-4
    )


def test_spike_risk_of_two_coordinates_matches_double_integral():
    mu = 1.3

    def evaluate_integrand(z2, z1):
        y1 = mu * (mu + z1)
        y2 = mu * z2
        total = math.cosh(y1) + math.cosh(y2)
        error = (1 - math.sinh(y1) / total) ** 2 + (math.sinh(y2) / total) ** 2
        return mu * mu * error * math.exp(-(z1 * z1 + z2 * z2) / 2) / (2 * math.pi)

    expected, _ = dblquad(evaluate_integrand, -8, 8, -8, 8)
    assert 0.998 * expected < compute_spike_risk_lower_bound(2, arb(mu)) <= expected


@pytest.mark.parametrize(("b", "mu"), [(2, 0.01), (10, 2), (3, 3), (10**6, 4.5), (10**18, 9)])
def test_spike_lower_bound_is_just_below_quadrature(b, mu):
    assert 0.995 < compute_spike_risk_lower_bound(b, arb(mu)) / approximate_spike_risk(b, mu) <= 1


def test_chosen_spikes_fit_in_ball():
    model = Model(1.5, 1000, 0.1)
    risk, _, parameters = compute_spikes_lower_bound(model)
    k = parameters["blocks"]
    # Estimating 0 costs the spikes' energy, which is largest when they use the whole budget.
    assert 39 < risk < k * (model.height(k) / model.noise) ** 2


def test_smooth_prior_bound_matches_fisher_information():
    # On [-T, T], the density ∝ (1 - θ²/T²)^m has information m(2m + 1)/((m - 1)T²).
    information = min(m * (2 * m + 1) / (m - 1) for m in (1 + 1.5**j for j in range(-2, 5))) / 9
    assert float(compute_smooth_lower_bound(Model(2, 1, 1, 3)).risk) == pytest.approx(
        1 / (1 + information)
    )
    # In high dimension it attains Pinsker's constant.
    assert float(compute_smooth_lower_bound(Model(2, 1e12, 1e-6)).risk) == pytest.approx(
        0.5e12, rel=1e-4
    )


@pytest.mark.parametrize(("p", "d", "extent"), [(1.5, 1000, 10), (1, 30, 25), (0.5, 1000, 400)])
def test_thresholding_upper_bound_is_valid_and_tight(p, d, extent):
    threshold, shrinkage, _ = _tune_thresholding(p, d, extent)
    k = np.arange(1.0, d + 1)
    risk = k * approximate_soft_risk(extent * k ** (-1 / p), threshold, shrinkage)
    risk += (d - k) * approximate_soft_risk(np.zeros(1), threshold, shrinkage)
    assert (
        risk.max() <= compute_thresholding_upper_bound(p, d, arb(extent)).risk < 1.02 * risk.max()
    )
