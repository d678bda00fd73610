import math

import numpy as np
import pytest
from scipy import stats

from certify.estimators.mle import mle
from certify.risk.exact.means import EqualEntries, Signal
from certify.risk.measure import losses
from certify.risk.model import Model
from certify.risk.montecarlo import Stream
from certify.risk.montecarlo.order_statistics import OrderStatisticLoss, plan_order_statistic_loss


def sample_losses(model, entries, order_count, count=3000):
    order_loss = OrderStatisticLoss(model, np.array(entries, dtype=float), order_count)
    return order_loss.compute_losses(
        np.random.default_rng(1).standard_normal((count, order_loss.draw_length))
    )


@pytest.mark.parametrize(
    ("model", "entries"),
    [
        (Model(1, 300, 0.05), [1.0]),
        (Model(1, 200, 0.04, radius=3, n=4), [1.0, -0.5]),
        (Model(1, 7, 0.01), []),
        (Model(0.9, 100, 0.03), [0.4]),
        (Model(0.5, 100, 0.002), [0.25, 1e-4]),
        (Model(0, 100, 1, radius=5), [2.5, -2.5]),
    ],
)
def test_order_statistic_loss_has_distribution_of_dense_loss(model, entries):
    theta = np.pad(entries, (0, model.d - len(entries)))
    noise = np.random.default_rng(0).standard_normal((3000, model.d))
    dense_losses = losses(mle(model.p, model.d, model.radius), theta, float(model.noise), noise)
    # One order statistic is too few in all of these, so every case uses the further draws.
    assert stats.ks_2samp(sample_losses(model, entries, 1), dense_losses).pvalue > 1e-3


def test_maximum_of_1e18_entries_has_exact_distribution():
    largest = np.sqrt(sample_losses(Model(0, 10**18, 1.0), [], 2))
    uniform = np.exp(-2e18 * stats.norm.sf(largest))
    assert stats.kstest(uniform, "uniform").pvalue > 1e-3


def test_order_statistics_are_used_only_for_sparse_estimates():
    def plan_loss(model, k=1):
        return plan_order_statistic_loss(model, EqualEntries(model, k), Stream(0))

    assert plan_loss(Model(1, 10**9, 0.01)).draw_length < 500
    assert plan_loss(Model(1, 1000, 1e-4), k=500) is None
    assert plan_loss(Model(1, 10**18, 1e-18), k=10**17) is None
    assert plan_loss(Model(1.01, 10**9, 0.01)) is None
    assert plan_loss(Model(math.inf, 10**9, 0.01)) is None
    signal = Signal(np.pad([0.0, -0.5], (0, 998)))
    assert plan_order_statistic_loss(Model(1, 1000, 0.3), signal, Stream(0)).entries.tolist() == [
        -0.5
    ]
