import math

import numpy as np
import pytest
from scipy.optimize import brentq

from certify import assess_risk
from certify.risk.exact.means import EqualEntries
from certify.risk.exact.witness.bounds import witness_risk
from certify.risk.model import Model
from certify.risk.worst.multipliers import compute_multiplier_upper_bound
from certify.risk.worst.search import find_hardest_mean
from certify.risk.worst.shrinkage import ShrinkageTable


def apply_shrinkage(y, multiplier):
    """Return Ψ(y) at p = 1.5, where it has a closed form."""
    return np.sign(y) * np.square(2 * y / (multiplier + np.sqrt(multiplier**2 + 4 * np.abs(y))))


def simulate_risk(theta, sigma, draws):
    """Return the MLE's mean loss at p = 1.5 and 4 standard errors, with no package code."""
    losses = []
    for y in theta + sigma * np.random.default_rng(0).standard_normal((draws, len(theta))):

        def compute_norm_excess(multiplier, y=y):
            return np.sum(np.abs(apply_shrinkage(y, multiplier)) ** 1.5) - 1

        x = (
            y
            if compute_norm_excess(1e-12) <= 0
            else apply_shrinkage(y, brentq(compute_norm_excess, 1e-12, 1e3, rtol=1e-8))
        )
        losses.append(np.sum(np.square(x - theta)))
    return np.mean(losses), 4 * np.std(losses) / math.sqrt(draws)


@pytest.mark.parametrize(
    "model",
    [
        Model(1.5, 1e9, 1e-3),
        Model(1.25, 1e8, 0.016),
        Model(1.25, 1e8, 5.2e-7),
        Model(1.9, 1e18, 1e-9),
    ],
)
def test_worst_case_is_within_10_percent(model):
    row = assess_risk(model.p, model.d, model.sigma, worst=True)
    low, high = row.worst_risk
    assert row.worst_risk_evidence == "proof"
    assert low <= high <= 1.1 * low


@pytest.mark.parametrize("sigma", [0.0014, 0.04])
def test_simulated_risks_agree_with_worst_case_bounds(sigma):
    d = 20_000
    generator = np.random.default_rng(1)
    row = assess_risk(1.5, d, sigma, worst=True, method="integrals")
    entries = [entry["value"] for entry in row.worst_mean for _ in range(entry["count"])]
    hardest = np.pad(np.array(entries, float), (0, d - len(entries)))
    risk, error = simulate_risk(hardest, sigma, 20)
    assert row.worst_risk.low - error <= risk <= row.worst_risk.high + error
    assert row.worst_risk.high < 1.15 * risk
    # Means that are not equal entries: the hardest one disturbed, and a heavy tail.
    for theta in (
        hardest * generator.uniform(0.7, 1.3, d) + 1e-9,
        generator.standard_t(2, d),
    ):
        risk, error = simulate_risk(theta / np.linalg.norm(theta, 1.5), sigma, 5)
        assert risk - error <= row.worst_risk.high


@pytest.mark.parametrize(("d", "sigma"), [(2, 1.0), (100, 0.15)])
def test_multiplier_bound_holds_at_small_d(d, sigma):
    upper_bound = float(compute_multiplier_upper_bound(Model(1.5, d, sigma), 0.5))
    for k in (0, 1, d):
        theta = np.pad(np.full(k, max(k, 1) ** (-2 / 3)), (0, d - k))
        risk, error = simulate_risk(theta, sigma, 200)
        assert risk + error < upper_bound < math.inf


@pytest.mark.parametrize("multiplier", [0.0, 0.3, 40.0])
def test_shrinkage_table_encloses_quadrature_tightly(multiplier):
    table = ShrinkageTable(1.5, 3000, 1e-12)
    z = np.arange(-10, 10, 1e-4) + 5e-5
    bounds = table.compute_expectations(multiplier)
    weights = np.exp(-z * z / 2) * 1e-4 / math.sqrt(2 * math.pi)
    for node in (0, 300, 2048, 2049, 5000, len(table.nodes) - 1):
        y = table.nodes[node] + z
        psi = apply_shrinkage(y, multiplier)
        slope = 1 / (1 + multiplier / 2 / np.sqrt(np.abs(psi)))
        power = np.abs(psi) ** 1.5
        expected = np.array(
            [power, psi, power, psi**2, (y - psi) ** 2, slope, np.abs(psi) * slope**2]
        )
        expected = expected @ weights
        actual = np.array(bounds)[:, node]
        assert (actual[:2] <= expected[:2] + 1e-15).all()
        assert (actual[2:] >= expected[2:]).all()
        assert actual == pytest.approx(expected, rel=0.01, abs=1e-14)


@pytest.mark.parametrize(("k", "size"), [(0, None), (500, 0.004)])
@pytest.mark.parametrize("sigma", [1e-4, 0.005])
def test_integrals_hold_inside_the_ball(k, size, sigma):
    model = Model(1.5, 20_000, sigma)
    low, high = witness_risk(model, k, size).interval
    risk, error = simulate_risk(EqualEntries(model, k, size).to_vector(), sigma, 10)
    assert low - error <= risk <= high + error
    assert high < 1.2 * low


@pytest.mark.parametrize(("model", "k"), [(Model(1, 1e6, 1e-6), 10**6), (Model(0, 99, 1e-7, 5), 5)])
def test_search_finds_entry_size_inside_ball(model, k):
    def compute_peaked_risk(mean):
        return sum(
            n * math.exp(-((float(x) / 4e-7 - 1) ** 2) * 9) for x, n in mean.get_value_counts()
        )

    mean = find_hardest_mean(model, compute_peaked_risk)
    assert (mean.k, mean.size) == (k, pytest.approx(4e-7, rel=0.04))
    assert find_hardest_mean(model, lambda mean: -mean.k).k == 0
