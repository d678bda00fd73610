import math
import os
import subprocess
import sys

import numpy as np
import psutil
import pytest

from certify.errors import InputError
from certify.estimators.base import Estimator
from certify.risk.lab.assess import assess_grid, assess_risk
from certify.risk.method import RiskMethod

SMALL = {"p": 1.5, "d": 20, "sigma": 0.2}


def get_method_and_evidence(row):
    return row.risk_method_kind, row.risk_evidence


def do_intervals_overlap(first, second):
    return max(first.low, second.low) <= min(first.high, second.high)


def test_assess_risk_uses_integrals_at_large_d():
    row = assess_risk(1.5, 1e9, 1e-3)
    assert get_method_and_evidence(row) == ("integrals", "proof")
    assert 8 < row.ratio_at_least <= row.risk.low / row.minimax.high < row.ratio_at_most
    assert (row.regime, row.regime_result, row.draws) == ("suboptimal", "Theorem 2", None)
    assert "float64 quadrature" in row.estimate_method


def test_integrals_do_not_import_numba():
    script = "import sys, certify; certify.assess_risk(1.5, 1e9, 1e-3); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "flint" in loaded
    assert "numba" not in loaded


def test_assess_risk_samples_small_d_to_2_percent():
    row = assess_risk(1.5, 100, 100 ** (-1 / 3))
    assert get_method_and_evidence(row) == ("sampling", "statistical")
    assert row.risk.low < 0.5995 < row.risk.high < 1.025 * row.risk.low


def test_grid_rows_keep_method_kinds_out_of_json():
    setting = {"p": 1, "d": [9, 10], "sigma": 1.0, "estimator": "soft", "worst": True}
    for row in assess_grid(**setting):
        assert row.risk_method_kind is row.worst_risk_method_kind is RiskMethod.CLOSED_FORM
        assert not [key for key in row.to_dict() if key.endswith("_kind")]


def test_sampling_depends_on_the_seed_and_not_on_workers():
    first = assess_risk(**SMALL, draws=10_000)
    assert assess_risk(**SMALL, draws=10_000, workers=2) == first
    assert assess_risk(**SMALL, draws=10_000, seed=1).risk != first.risk


@pytest.mark.parametrize(
    "setting",
    [
        {"estimator": "soft"},
        {"estimator": "hard", "threshold": 0.3},
        {"estimator": "linear", "signal": [0.9, -0.4] + [0] * 18},
        {"p": math.inf, "sparsity": 7},
        {"d": 20_000, "sigma": 0.1, "sparsity": 500},
    ],
)
def test_proved_and_sampled_risks_agree_at_any_radius_and_n(setting):
    setting = SMALL | {"radius": 3.0, "n": 4} | setting
    proved = assess_risk(**setting, method="integrals")
    sampled = assess_risk(**setting, method="sampling", draws=10**6 // setting["d"])
    assert (proved.risk_evidence, sampled.risk_evidence) == ("proof", "statistical")
    assert do_intervals_overlap(proved.risk, sampled.risk)
    assert sampled.estimate == pytest.approx(proved.estimate or proved.risk.low, rel=0.02)


def test_signal_matches_equivalent_sparsity():
    sparse = assess_risk(**SMALL, sparsity=8, draws=500)
    with_signal = assess_risk(p=1.5, sigma=0.2, signal=[0.25] * 8 + [0] * 12, draws=500)
    assert with_signal.risk == pytest.approx(sparse.risk)


def test_signal_outside_by_rounding_error_gives_valid_ratio():
    row = assess_risk(math.inf, sigma=1e-20, signal=[1 + 1e-13])
    assert row.risk == pytest.approx((0.5e-40, 0.5e-40), rel=1e-9, abs=0)
    assert row.ratio_at_least < row.ratio_at_most


@pytest.mark.parametrize(("sigma", "radius", "risk"), [(1e-60, 3, 1.5e-120), (1e60, 1e-60, 3e-120)])
def test_closed_form_is_accurate_at_extreme_scales(sigma, radius, risk):
    row = assess_risk(math.inf, 2, sigma, radius=radius)
    assert row.risk == pytest.approx((risk, risk), rel=1e-9, abs=0)


@pytest.mark.filterwarnings("error")
def test_minimax_bracket_accepts_tiny_p():
    assert do_intervals_overlap(
        *(assess_risk(p, 1, 1.0, estimator="soft").minimax for p in (1e-300, 2))
    )


@pytest.mark.parametrize("setting", [{"estimator": "soft"}, {"draws": 2000}, {"d": 1e12}])
def test_worst_sparsity_has_higher_risk_than_single_spike(setting):
    setting = {"p": 1.5, "d": 300} | setting
    setting["sigma"] = setting["d"] ** -0.6
    worst = assess_risk(**setting, sparsity="worst")
    assert worst.risk.low > 1.1 * assess_risk(**setting).risk.high
    assert worst.ratio_at_least > 0.9


def test_upper_limit_is_finite_only_for_declared_estimator():
    row = assess_risk(**SMALL, estimator=lambda y: y, draws=3000)
    assert (row.risk.high, row.ratio_at_most) == (math.inf, None)
    assert 0.7 < row.risk.low < 0.8
    known = Estimator("identity", lambda y: y, nonexpansive=True)
    low, high = assess_risk(**SMALL, estimator=known, draws=3000).risk
    assert 0.7 < low < 0.8 < high < 0.9


def test_assess_risk_handles_nonconvex_balls_at_small_and_large_d():
    sparse = assess_risk(0, 50, 1.0, radius=3, draws=2000)
    assert sparse.sparsity == 3
    assert sparse.risk.low < sparse.estimate < sparse.risk.high < 2 * sparse.risk.low
    assert 0.5 < sparse.ratio_at_least < sparse.ratio_at_most
    spike = assess_risk(0.5, 1e12, 1e-3, draws=5000)
    assert get_method_and_evidence(spike) == ("sampling", "statistical")
    assert 0.3e-6 < spike.risk.low < 0.5e-6 < spike.risk.high
    dense = assess_risk(0.5, 1e12, 1e-3, sparsity=1e9)
    assert (get_method_and_evidence(dense), dense.risk.low, dense.ratio_at_least) == (
        ("uniform bound", "proof"),
        0,
        0,
    )


def test_l1_spike_is_sampled_to_2_percent_at_large_d():
    row = assess_risk(1, 1e15, 0.01)
    proved = assess_risk(1, 1e15, 0.01, method="integrals")
    assert proved.risk.low < row.risk.low < row.risk.high < proved.risk.high
    assert row.risk.high < 1.025 * row.risk.low


def test_assess_risk_accepts_set_name():
    box = assess_risk(set="box:1,1", sigma=2.0, n=4, draws=20_000)
    cube = assess_risk(math.inf, 2, 1.0, sparsity=2)
    assert do_intervals_overlap(box.risk, cube.risk)
    assert do_intervals_overlap(box.minimax, cube.minimax)
    packing = assess_risk(set="box:1,1", sigma=1.0, estimator="packing", draws=2000)
    assert 0 < packing.risk.low < packing.risk.high < 8


def test_weighted_ball_risk_is_accurate_at_high_noise():
    # The estimate is (±3, 0) if 3|ξ₁| > |ξ₂|, and else (0, ±1); the mean is (3, 0).
    expected = 10 + 8 * math.atan(3) * 2 / math.pi
    low, high = assess_risk(set="weighted:p=1,3,1", sigma=1e17).risk
    assert 0.97 * expected < low < expected < high < 1.03 * expected


def test_assess_grid_divides_alpha_among_settings():
    rows = assess_grid(p=1.5, d=np.array([20, 40]), sigma=lambda d: 4 / d, draws=100, alpha=0.01)
    assert rows == [assess_risk(1.5, d, 4 / d, draws=100, alpha=0.005) for d in (20, 40)]


def test_threshold_axis_applies_only_to_thresholding_estimators():
    rows = assess_grid(**SMALL, estimator=["linear", "soft"], threshold=[0.1, 0.2])
    assert [row.estimator for row in rows] == ["linear", "soft", "soft"]
    assert [row.parameter for row in rows[1:]] == [0.1, 0.2]


def test_grid_rows_are_equal_on_processes_and_after_worker_loss():
    distributed = pytest.importorskip("distributed")
    grid = {"p": [1, 2, math.inf], "d": [20, 400], "sigma": [0.1, 0.2], "draws": 500}
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        with distributed.Client(cluster, set_as_default=False) as client:
            worker_process = psutil.Process(min(client.run(os.getpid).values()))

        def kill_midway(finished, total):
            if finished == 2:
                worker_process.kill()

        remote = assess_grid(**grid, scheduler=cluster.scheduler_address, progress=kill_midway)
        assert not worker_process.is_running()
    assert remote == assess_grid(**grid) == assess_grid(**grid, workers=2)


@pytest.mark.parametrize(
    ("invalid_options", "message"),
    [
        ({"sigma": None}, "sigma is required"),
        ({"sparsity": 21}, "sparsity must be"),
        ({"sparsity": "best"}, "sparsity must be"),
        ({"p": 0, "radius": 2, "sparsity": 3}, "sparsity must be"),
        ({"signal": [1.0] * 20}, "must lie in the ball"),
        ({"p": 0, "signal": [1e-9] * 20}, "must lie in the ball"),
        ({"signal": [0.1] * 3}, "3 entries"),
        ({"signal": [0.0, math.nan]}, r"signal\[1\]"),
        ({"signal": [[0.0]]}, "one vector"),
        ({"signal": np.ma.masked_equal([0.5] + [0.0] * 19, 0.5)}, "masked"),
        ({"signal": [0.0] * 20, "sparsity": 1}, "not both"),
        ({"estimator": "lasso"}, "estimator must be mle"),
        ({"estimator": "numpy:nothing"}, "has no nothing"),
        ({"estimator": abs, "d": 1e9}, "sampling needs d"),
        ({"method": "sampling", "p": 1, "d": 1e9, "sparsity": 1e8}, "sampling needs d"),
        ({"estimator": Estimator("far", lambda y: 9 * y, reach=1)}, "beyond its reach"),
        ({"threshold": 1.0}, "threshold is for"),
        ({"estimator": "soft", "threshold": -1}, "threshold must be"),
        ({"method": "exact"}, "method must be"),
        ({"method": "integrals", "p": 0.5}, "integrals need"),
        ({"method": "integrals", "draws": 5}, "draws has no meaning"),
        ({"draws": 0}, "draws must be"),
        ({"alpha": 1}, "alpha must be"),
        ({"seed": -1}, "seed must be"),
        ({"sigma": 1e-20}, "too small to sample"),
        ({"set": "box:1"}, "together with set"),
    ],
)
def test_assess_risk_rejects_invalid_options(invalid_options, message):
    with pytest.raises(InputError, match=message):
        assess_risk(**SMALL | invalid_options)


@pytest.mark.parametrize(
    ("invalid_options", "message"),
    [
        ({"d": range(1, 200), "n": range(1, 200)}, "up to 10000 settings"),
        ({"d": []}, "d has no values"),
        ({"d": [1, 2], "alpha": 1.5}, "alpha must be"),
        ({"d": [1, 2], "estimator": abs, "workers": 2}, "name the estimator"),
    ],
)
def test_assess_grid_rejects_invalid_options(invalid_options, message):
    with pytest.raises(InputError, match=message):
        assess_grid(**SMALL | invalid_options)
