import pytest

from certify.claims.projector import stein
from certify.errors import InputError
from certify.risk import measure

CELL = {"region": "ball:p=inf", "d": 6, "sigma": 0.1, "draws": 100_000}


def test_both_intervals_contain_risk_of_clipping():
    # Of the six means, four are deep inside, one is on the face and one is 0.4σ from it.
    risk = 0.01 * (4 + 0.5 + 0.5633)
    details = stein.UNBIASED.examine(CELL).details
    for low, high in (details["risk"], details["estimate"]):
        assert 0.95 * risk < low < risk < high < 1.05 * risk


def test_wrong_noise_scale_is_refuted(monkeypatch):
    losses = measure.losses
    monkeypatch.setattr(
        measure, "losses", lambda rule, theta, sigma, noise: losses(rule, theta, 1.1 * sigma, noise)
    )
    assert stein.UNBIASED.examine(CELL, seed=1).verdict == "refuted"


def test_nonconvex_set_is_rejected():
    with pytest.raises(InputError, match="convex"):
        stein.UNBIASED.examine(CELL | {"region": "ball:p=0.5"})
