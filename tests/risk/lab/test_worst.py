import math

import numpy as np
import pytest

from certify.errors import InputError
from certify.risk.lab.assess import assess_risk


def test_ratio_bounds_are_within_10_percent_at_large_d():
    row = assess_risk(1.5, 1e9, 1e-3, worst=True)
    assert (row.worst_risk_evidence, row.ratio_evidence) == ("proof", "proof")
    assert row.worst_mean == [{"value": 1, "count": 1}]
    assert row.worst_risk.low == row.risk.low
    assert row.ratio_at_least <= row.worst_risk.low / row.minimax.high
    assert row.worst_risk.high / row.minimax.low <= row.ratio_at_most < 1.1 * row.ratio_at_least


def test_search_finds_entry_size_at_p_0_and_origin_of_cube():
    sparse = assess_risk(0, 1e6, 1.0, radius=10, sparsity="worst")
    assert 278 < sparse.risk.low < 286
    cube = assess_risk(math.inf, 10, 0.2, sparsity="worst")
    assert cube.risk.low == pytest.approx(0.4, rel=1e-3)


def test_worst_option_preserves_risk_at_signal():
    setting = {"p": 1.5, "d": 30, "sigma": 0.1, "draws": 2000, "signal": [0.0] * 30}
    row = assess_risk(**setting, worst=True)
    assert (row.mean, row.worst_risk_evidence, row.alpha) == (
        "the given signal",
        "statistical",
        1e-6,
    )
    assert row.estimate == assess_risk(**setting).estimate
    assert row.risk.low <= row.worst_risk.low < row.worst_risk.high < math.inf


def test_coordinatewise_function_has_tested_evidence_at_large_d():
    def apply_universal_threshold(y, sigma, d):
        return y * (np.abs(y) > sigma * math.sqrt(2 * math.log(d)))

    setting = {"p": 1, "d": 1e12, "sigma": 0.01, "worst": True}
    row = assess_risk(**setting, estimator=apply_universal_threshold, coordinatewise=True)
    hard = assess_risk(**setting, estimator="hard", threshold=0.01 * math.sqrt(2 * math.log(1e12)))
    assert (row.risk_evidence, row.worst_risk_evidence, row.ratio_evidence) == ("tested",) * 3
    assert row.worst_risk == pytest.approx(hard.worst_risk, rel=0.005)


def test_sampled_lower_bound_leaves_upper_bound_evidence_tested():
    row = assess_risk(2, 5, 1.0, estimator=np.tanh, coordinatewise=True, worst=True, draws=200)
    assert row.risk_evidence == "statistical"
    assert (row.worst_risk_evidence, row.ratio_evidence) == ("tested", "tested")


def test_general_function_has_only_lower_bound():
    row = assess_risk(2, 5, 1.0, estimator=lambda y: 0 * y, worst=True, draws=2000)
    assert 0.9 < row.worst_risk.low <= 1
    assert (row.worst_risk.high, row.ratio_at_most) == (math.inf, None)


def test_worst_option_rejects_set_name():
    with pytest.raises(InputError, match="need an l_p ball"):
        assess_risk(set="box:1", sigma=1, worst=True)
