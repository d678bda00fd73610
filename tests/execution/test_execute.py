import sys

import pytest

from certify.errors import InputError
from certify.execution import processes
from certify.execution.execute import execute_tasks
from certify.risk.lab.assess import assess_grid, assess_risk
from certify.risk.montecarlo import Simulation, Stream

RISK_OPTIONS = {"p": 2, "d": 2, "sigma": 1, "estimator": "linear"}


@pytest.mark.parametrize(
    "call",
    [
        lambda workers: execute_tasks([], workers=workers),
        lambda workers: Simulation(Stream(0), 1, workers),
        lambda workers: assess_risk(**RISK_OPTIONS, workers=workers),
        lambda workers: assess_grid(**RISK_OPTIONS, workers=workers),
    ],
)
def test_workers_argument_is_validated_consistently(call):
    assert call(-1) is not None
    for invalid_workers in (0, -2, 1.5, "2", 257):
        with pytest.raises(InputError, match="workers"):
            call(invalid_workers)


@pytest.mark.parametrize("seed", [-1, 0.5, "1", 2**53 + 1])
def test_stream_rejects_invalid_seed(seed):
    with pytest.raises(InputError, match="seed must be"):
        Stream(seed)


def test_worker_count_is_capped_on_windows(monkeypatch):
    def raise_worker_count(workers, *_):
        raise LookupError(workers)

    monkeypatch.setattr(processes, "ProcessPoolExecutor", raise_worker_count)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(LookupError, match="61"):
        next(processes.run_on_processes({}, 200))
