import math

from scipy.integrate import quad
from scipy.stats import norm

from certify.claims.aolaritei import monotone_risk
from certify.estimators.base import Estimator

CELL = {"p": math.inf, "d": 1, "k": 1, "sigma": 0.5, "nu": 1.0, "draws": 100_000}


def test_risk_increase_matches_quadrature():
    def integrate_risk(sigma):
        return quad(lambda z: min(sigma * z, 2) ** 2 * norm.pdf(z), 0, 12, points=[2 / sigma])[0]

    finding = monotone_risk.MONOTONE_RISK.examine(CELL)
    assert finding.verdict == "holds"
    assert finding.interval[0] < integrate_risk(1.0) - integrate_risk(0.5) < finding.interval[1]


def test_estimator_with_decreasing_risk_is_refuted(monkeypatch):
    # It returns 0 near θ = 1 and 1 elsewhere, so more noise lowers its risk.
    estimator = Estimator("wrong", lambda y: 1.0 * (abs(y - 1) > 0.5), reach=1)
    monkeypatch.setattr(monotone_risk, "mle", lambda p, d: estimator)
    assert monotone_risk.MONOTONE_RISK.examine(CELL).verdict == "refuted"
