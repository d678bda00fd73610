"""The files are read as docs/risk.md describes them, and simulated with no code of the package."""

import json
import math

import numpy as np
import pytest
from scipy.special import ive, softmax

from certify.errors import InputError
from certify.risk.lab.assess import assess_grid, assess_risk


def export_and_load(directory, p, d, sigma):
    row = assess_risk(p, d, sigma, radius=3, estimator="linear", export=directory / "new")
    prior, rule = (json.loads((directory / f"new/{x}.json").read_text()) for x in ("prior", "rule"))
    assert (prior["bayes_risk_at_least"], rule["worst_risk_at_most"]) == row.minimax
    return prior, rule


def apply_step_rule(rule, y):
    norms = np.abs(y) if rule["dimension"] == 1 else np.linalg.norm(y, axis=1, keepdims=True)
    factors = np.append(rule["factors"], 1)
    return y * factors[np.minimum(norms // rule["step"], len(factors) - 1).astype(int)]


def compute_mean_loss_and_error(errors, per_draw=1):
    losses = per_draw * np.square(errors).sum(axis=1)
    return losses.mean(), 4 * losses.std() / math.sqrt(len(losses))


def assert_between(prior, rule, bayes_estimate, rule_estimate):
    """Assert that the Bayes risk is just above the lower bound, and the rule's in the bracket."""
    low, high = prior["bayes_risk_at_least"], rule["worst_risk_at_most"]
    bayes_risk, bayes_error = bayes_estimate
    rule_risk, rule_error = rule_estimate
    assert low - bayes_error <= bayes_risk <= 1.01 * low + bayes_error
    assert low - rule_error <= rule_risk <= high + rule_error


def simulate_posterior_errors(points, weights, sigma, draws):
    generator = np.random.default_rng(0)
    weights = np.divide(weights, np.sum(weights))
    theta = generator.choice(points, draws, p=weights)
    y = theta + sigma * generator.standard_normal(theta.shape)
    logs = np.log(weights) + (y @ points.T - np.square(points).sum(axis=1) / 2) / sigma**2
    return theta, y, softmax(logs, axis=1) @ points - theta


def test_exported_independent_prior_matches_simulation(tmp_path):
    d = 10**8
    sigma = 3e-8
    prior, rule = export_and_load(tmp_path, 1, d, sigma)
    assert (prior["kind"], prior["dimension"], prior["given_the_ball"]) == ("spheres", 1, True)
    radii = np.array(prior["radii"])
    weights = np.array(prior["weights"])
    assert 2.99 < d * weights @ radii < 3
    points = np.append(radii, -radii)[:, None]
    theta, y, errors = simulate_posterior_errors(points, np.tile(weights, 2), sigma, 100_000)
    rule_estimate = compute_mean_loss_and_error(apply_step_rule(rule, y) - theta, d)
    assert_between(prior, rule, compute_mean_loss_and_error(errors, d), rule_estimate)
    # Equal entries of any number, by quadrature: far from the prior's sizes too.
    z = np.arange(-9, 9, 1e-3) + 5e-4
    counts = np.geomspace(1, d, 200).round()
    sizes = np.append(0, 3 / counts)[:, None]
    losses = np.square(apply_step_rule(rule, sizes + sigma * z) - sizes)
    zero, *risks = np.average(losses, axis=1, weights=np.exp(-z * z / 2))
    assert (counts * risks + (d - counts) * zero).max() <= rule["worst_risk_at_most"]


def test_exported_block_prior_matches_simulation(tmp_path):
    prior, rule = export_and_load(tmp_path, 1, 3, 1.1)
    [block] = prior["blocks"]
    weights = np.array(block["weights"])
    points = np.array(block["values"])[np.argwhere(weights > 1e-7)]
    assert np.abs(points).sum(axis=1).max() <= 3
    theta, y, errors = simulate_posterior_errors(points, weights[weights > 1e-7], 1.1, 40_000)
    assert_between(
        prior,
        rule,
        compute_mean_loss_and_error(errors),
        compute_mean_loss_and_error(apply_step_rule(rule, y) - theta),
    )


def test_exported_sphere_prior_matches_simulation(tmp_path):
    prior, rule = export_and_load(tmp_path, 2, 4, 0.5)
    radii = np.array(prior["radii"])
    weights = prior["weights"]
    draws = 20_000
    assert (prior["dimension"], radii.max()) == (4, 3)
    generator = np.random.default_rng(0)
    theta, noise = generator.standard_normal((2, draws, 4))
    theta *= (generator.choice(radii, draws, p=weights) / np.linalg.norm(theta, axis=1))[:, None]
    y = theta + 0.5 * noise
    norms = np.linalg.norm(y, axis=1, keepdims=True)
    x = np.maximum(4 * norms * radii, 1e-9)
    probabilities = softmax(np.log(weights * ive(1, x) / x) + x - 2 * radii**2, axis=1)
    bayes = y / norms * np.sum(probabilities * radii * ive(2, x) / ive(1, x), axis=1, keepdims=True)
    assert_between(
        prior,
        rule,
        *(compute_mean_loss_and_error(z - theta) for z in (bayes, apply_step_rule(rule, y))),
    )


def test_grid_export_numbers_distinct_settings(tmp_path):
    assess_grid(p=[0, math.inf], d=9, sigma=1, estimator=["linear", "soft"], export=tmp_path)
    kinds = {path.stem: json.loads(path.read_text())["kind"] for path in tmp_path.iterdir()}
    assert kinds == {
        "prior-1": "hidden spikes",
        "rule-1": "soft",
        "prior-2": "spheres",
        "rule-2": "tanh",
    }
    with pytest.raises(InputError, match="export needs"):
        assess_risk(set="box:1", sigma=1, export=tmp_path)
