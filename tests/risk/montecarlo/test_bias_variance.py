import math

import numpy as np
import pytest

from certify.errors import InputError
from certify.estimators.base import Estimator
from certify.estimators.mle import mle
from certify.risk.measure import sparse_witness
from certify.risk.montecarlo import Simulation, Stream
from certify.risk.montecarlo.bias_variance import decompose_risk

SIMULATION = Simulation(Stream(0), 20_000)


def assert_decomposition(decomposition, variance, squared_bias, width):
    expected = (variance + squared_bias, variance, squared_bias)
    actual = (decomposition.risk, decomposition.variance, decomposition.squared_bias)
    for (low, high), expected_term in zip(actual, expected, strict=True):
        assert low <= expected_term <= high < low + width


def test_linear_rule_decomposition_matches_closed_form():
    halving = Estimator("half", lambda y: y / 2, nonexpansive=True)
    decomposition = decompose_risk(halving, np.array([3.0, 4.0]), 0.5, SIMULATION, 1e-6)
    assert_decomposition(decomposition, variance=0.125, squared_bias=6.25, width=0.2)


def test_positive_part_decomposition_matches_closed_form():
    positive = Estimator("positive", lambda y: np.maximum(y, 0), nonexpansive=True)
    decomposition = decompose_risk(positive, np.zeros(10), 1.0, SIMULATION, 1e-6)
    assert_decomposition(
        decomposition, variance=5 - 5 / math.pi, squared_bias=5 / math.pi, width=0.6
    )


def test_mle_decomposition_matches_independent_simulation():
    decomposition = decompose_risk(
        mle(1.5, 100), sparse_witness(1.5, 100), 100 ** (-1 / 3), SIMULATION, 1e-6
    )
    assert_decomposition(decomposition, variance=0.225, squared_bias=0.5995 - 0.225, width=0.04)


def test_decompose_risk_rejects_discontinuous_estimator():
    with pytest.raises(InputError, match="non-expansive"):
        decompose_risk(mle(0.5, 2), np.zeros(2), 1.0, SIMULATION, 1e-6)
