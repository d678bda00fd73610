import math

import numpy as np
import pytest
from flint import arb
from scipy.integrate import quad

from certify.risk.exact import closed_form
from certify.risk.exact.coordinatewise import approximate_soft_risk, compute_soft_risk
from certify.risk.model import Model

MODEL = Model(math.inf, 3, 1.4, radius=1.1, n=4)


def integrate_risk(apply, mean, noise, kink):
    """Return the risk of the scalar rule `apply`, which is smooth except at ±`kink`."""

    def evaluate_integrand(y):
        density = math.exp(-(((y - mean) / noise) ** 2) / 2) / (noise * math.sqrt(2 * math.pi))
        return (apply(np.array([[y]]))[0, 0] - mean) ** 2 * density

    return quad(evaluate_integrand, -12, 12, points=[-kink, kink])[0]


@pytest.mark.parametrize(
    "rule",
    [
        closed_form.thresholding_rule(MODEL, threshold=0.9),
        closed_form.thresholding_rule(MODEL, hard=True, threshold=0.9),
        closed_form.best_linear_rule(MODEL),
        closed_form.clipping_rule(MODEL),
    ],
    ids=lambda rule: rule.estimator.name,
)
def test_exact_risk_matches_quadrature(rule):
    expected = sum(
        integrate_risk(rule.estimator.apply, t, 0.7, rule.parameter) for t in (1, -0.3, 0)
    )
    low, high = closed_form.exact_risk(MODEL, rule, [(1.0, 1), (-0.3, 1)])
    assert (low, high) == pytest.approx((expected, expected), rel=1e-9)


def test_soft_risk_matches_quadrature_and_increases():
    def apply_rule(y):
        return 0.6 * (y - np.clip(y, -1.2, 1.2))

    means = np.linspace(0, 5, 11)
    expected = [integrate_risk(apply_rule, mean, 1, 1.2) for mean in means]
    assert [float(compute_soft_risk(arb(mean), arb(1.2), 0.4)) for mean in means] == pytest.approx(
        expected
    )
    assert approximate_soft_risk(means, 1.2, 0.4) == pytest.approx(expected)
    assert expected == sorted(expected)


def test_default_threshold_matches_paper_formula():
    printed = 0.1 * math.sqrt(2 * math.log(math.e * 1000 * 0.1**1.5))
    assert closed_form.default_threshold(Model(1.5, 1000, 0.1)) == pytest.approx(printed)
    assert closed_form.default_threshold(Model(1.5, 1000, 3, 6, 25)) == pytest.approx(6 * printed)
    assert closed_form.default_threshold(Model(1.5, 1000, 1e-4)) == 0


def test_best_linear_rule_attains_linear_minimax_risk():
    model = Model(4, 100, 0.3)
    risk = closed_form.exact_risk(model, closed_form.best_linear_rule(model), [(100**-0.25, 100)])
    assert risk.high == pytest.approx(9 * 10 / (9 + 10))


def test_only_continuous_rules_are_nonexpansive():
    assert closed_form.thresholding_rule(MODEL).estimator.nonexpansive
    assert not closed_form.thresholding_rule(MODEL, hard=True).estimator.nonexpansive
