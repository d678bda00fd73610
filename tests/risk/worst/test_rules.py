import math

import numpy as np
import pytest

from certify.errors import InputError
from certify.estimators.custom import wrap_function
from certify.risk.exact import closed_form
from certify.risk.model import Model
from certify.risk.worst.black_box import BlackBoxRule
from certify.risk.worst.rules import compute_worst_rule_risk

RULES = {
    "soft": closed_form.thresholding_rule,
    "hard": lambda model: closed_form.thresholding_rule(model, hard=True),
    "linear": closed_form.best_linear_rule,
    "clip": closed_form.clipping_rule,
}
Z = np.arange(-8, 8, 1e-3) + 5e-4
WEIGHTS = np.exp(-Z * Z / 2) / np.exp(-Z * Z / 2).sum()


@pytest.mark.parametrize(
    ("name", "model"),
    [
        ("soft", Model(1.5, 1e9, 1e-3)),
        ("soft", Model(1, 1e18, 0.07)),
        ("soft", Model(0.1, 1e6, 1e-30)),
        ("hard", Model(0.5, 1000, 0.03)),
        ("hard", Model(0, 1e6, 1, radius=10)),
        ("hard", Model(3, 7, 2, radius=5, n=4)),
        ("linear", Model(4, 100, 0.3)),
        ("clip", Model(math.inf, 10, 1e60, 1e-60)),
        ("clip", Model(math.inf, 10, 1e-60, 1e60)),
    ],
)
def test_worst_rule_risk_is_within_1_percent(name, model):
    worst = compute_worst_rule_risk(model, RULES[name](model))
    assert 0 < worst.interval.low <= worst.interval.high <= 1.01 * worst.interval.low
    assert worst.mean.k <= (model.d if model.p else model.radius)
    if 0 < model.p < math.inf:
        assert (
            sum(k * (x / model.radius) ** model.p for x, k in worst.mean.value_counts) <= 1 + 1e-15
        )


@pytest.mark.parametrize(
    ("name", "p", "radius"), [("soft", 1, 3.5), ("hard", 0.7, 9), ("hard", 2, 3), ("clip", 99, 0.8)]
)
def test_worst_rule_risk_matches_grid_search_at_d_3(name, p, radius):
    model = Model(math.inf if name == "clip" else p, 3, 1.0, radius)
    rule = (
        RULES[name](model)
        if name == "clip"
        else closed_form.thresholding_rule(model, name == "hard", 2)
    )
    sizes = radius * (
        np.linspace(0, 1, 121) if name == "clip" else np.linspace(0, 1, 121) ** (1 / p)
    )
    r = np.square(rule.estimator.apply(sizes[:, None] + Z) - sizes[:, None]) @ WEIGHTS
    i, j, k = np.ogrid[:121, :121, :121]
    best = (r[i] + r[j] + r[k])[(i + j + k <= 120) | (name == "clip")].max()
    low, high = compute_worst_rule_risk(model, rule).interval
    assert best <= high * (1 + 1e-4)
    assert low <= best * 1.005


@pytest.mark.parametrize(
    ("name", "model"), [("hard", Model(1, 1e15, 1e-3)), ("soft", Model(0, 1e6, 2, radius=10))]
)
def test_black_box_rule_matches_closed_form(name, model):
    rule = RULES[name](model)
    proved = compute_worst_rule_risk(model, rule).interval
    tested = BlackBoxRule(model, rule.estimator).compute_worst_risk()
    assert tested.interval.low <= proved.high
    assert proved.low <= tested.interval.high <= 1.01 * tested.interval.low


def make_black_box_rule(function, model):
    return BlackBoxRule(model, wrap_function(function, "f", {}))


def test_asymmetric_function_is_worst_at_negative_mean():
    worst = make_black_box_rule(lambda y: np.maximum(y, 0), Model(1, 1, 1, 10)).compute_worst_risk()
    assert worst.mean.value_counts == ((pytest.approx(-10), 1),)
    assert worst.interval == pytest.approx((100, 100), rel=0.005)


def test_unbounded_risk_has_infinite_upper_bound():
    assert (
        make_black_box_rule(lambda y: y / 2, Model(0, 10, 1)).compute_worst_risk().interval.high
        == math.inf
    )


@pytest.mark.parametrize(
    "function",
    [
        lambda y: y / max(1, np.linalg.norm(y)),
        lambda y: y * (np.abs(y) > math.sqrt(2 * math.log(len(y)))),
        lambda y: y / np.arange(1, len(y) + 1),
        np.sort,
    ],
)
def test_black_box_rule_rejects_non_coordinatewise_function(function):
    with pytest.raises(InputError, match="not coordinatewise"):
        make_black_box_rule(function, Model(1, 10, 1))
