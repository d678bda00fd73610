"""The number of workers changes neither the order of a subject's calls nor a certificate."""

import numpy as np
import pytest

import certify
from certify.conformance import check_run
from certify.conformance.generation.design import DesignSize
from certify.conformance.subjects.function import Function
from certify.errors import InputError
from certify.execution.threads import iter_prefetched, open_serial_executor
from tests.conformance.thinned import reduce_inputs


def clip_all_but_tail(y, p, radius):
    return np.concatenate([y[:5000].clip(-radius, radius), y[5000:]])


def test_workers_change_no_call_and_no_finding(monkeypatch):
    reduce_inputs(monkeypatch)
    monkeypatch.setitem(check_run.DESIGN_SIZES, "function", DesignSize(15, thorough=0, repeats=1))
    call = Function.call

    def check_with_workers(workers):
        keys = []
        monkeypatch.setattr(
            Function, "call", lambda self, case: keys.append(hash(case.key)) or call(self, case)
        )
        certificate = certify.check(clip_all_but_tail, p="inf", only="agreement", workers=workers)
        assert certificate.status == "refuted"
        return keys, certificate.findings, certificate.settings, certificate.command

    assert check_with_workers(1) == check_with_workers(2)


def test_invalid_worker_count_is_rejected():
    with pytest.raises(InputError, match="workers"):
        certify.check(clip_all_but_tail, workers=0)


@pytest.mark.parametrize("use_thread", [False, True])
def test_prefetching_keeps_order_and_raises_producer_errors(use_thread):
    with open_serial_executor(use_thread) as executor:
        assert list(iter_prefetched(range(9), executor, 2)) == list(range(9))
        with pytest.raises(ZeroDivisionError):
            list(iter_prefetched((1 / n for n in (2, 1, 0)), executor, 2))
