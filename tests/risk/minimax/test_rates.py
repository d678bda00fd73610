import math

import pytest

from certify.errors import InputError
from certify.risk.minimax.rates import classify_regime, compute_minimax_rate
from certify.risk.model import Model


@pytest.mark.parametrize(
    ("model", "rate"),
    [
        (Model(1.5, 1000, 0.1), (0.01 * math.log(math.e * 1000 * 0.1**1.5)) ** 0.25),
        (Model(1.5, 1000, 0.001), 0.001),
        (Model(1.5, 1000, 0.4), 1),
        (Model(1, 4, 0.25), 0.25),
        (Model(4, 100, 0.3), 9),
        (Model(4, 100, 0.4), 10),
        (Model(math.inf, 7, 5, radius=2), 28),
        (Model(0, 100, 2, radius=5, n=4), 5 * math.log(20 * math.e)),
    ],
)
def test_minimax_rate_matches_formula(model, rate):
    assert float(compute_minimax_rate(model)) == pytest.approx(rate)


def test_radius_and_samples_only_rescale_the_rate():
    rescaled = compute_minimax_rate(Model(1.5, 1000, 3.0, radius=6, n=25))
    assert float(rescaled) == pytest.approx(36 * float(compute_minimax_rate(Model(1.5, 1000, 0.1))))


@pytest.mark.parametrize(
    ("model", "optimal", "result"),
    [
        (Model(2, 1000, 0.1), True, "Theorem 1(i)"),
        (Model(1.126, 1000, 0.1), True, "Theorem 1(ii)"),
        (Model(1.127, 1000, 0.1), False, "Theorem 2"),
        (Model(1.5, 1000, 0.0099), True, "Theorem 1(iii)"),
        (Model(1.5, 1000, 0.0101), False, "Theorem 2"),
        (Model(1.5, 1000, 0.355), False, "Theorem 2"),
        (Model(1.5, 1000, 0.356), True, "Theorem 1(iii)"),
        (Model(0, 1000, 0.1, radius=3), True, "Theorem 1(iv)"),
        (Model(1.5, 1000, 1.0, radius=10), False, "Corollary 2"),
        (Model(1.5, 1000, 0.1, radius=100), True, "Corollary 1(iii)"),
        (Model(1.5, 1000, 1.0, n=100), False, "Corollary 4"),
        (Model(1.5, 1000, 1.0, n=2), True, "Corollary 3(iii)"),
    ],
)
def test_classify_regime_names_theorem(model, optimal, result):
    assert (classify_regime(model).optimal, classify_regime(model).result) == (optimal, result)


@pytest.mark.parametrize(
    "invalid_fields",
    [
        {"p": -1},
        {"p": math.nan},
        {"p": "2"},
        {"d": 0},
        {"d": 2.5},
        {"d": math.inf},
        {"sigma": 0},
        {"sigma": math.nan},
        {"radius": -1},
        {"radius": 1.5, "p": 0},
        {"radius": 11, "p": 0},
        {"n": 0},
    ],
)
def test_model_error_names_invalid_field(invalid_fields):
    with pytest.raises(InputError, match=f"^{next(iter(invalid_fields))}"):
        Model(**{"p": 1.5, "d": 10, "sigma": 1.0} | invalid_fields)
