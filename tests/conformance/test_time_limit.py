"""A slow machine makes a check inconclusive. It changes neither the cases nor a verdict."""

import re
import time
from types import SimpleNamespace

import pytest

import certify
from certify.conformance import check_run
from certify.conformance.generation.design import DesignSize
from certify.conformance.subjects import timeouts
from certify.conformance.subjects.function import Function
from certify.conformance.subjects.time_budget import TimeBudget
from tests.conformance.thinned import reduce_inputs


def clip(y, p, radius):
    return y.clip(-radius, radius)


@pytest.fixture
def check_at_speed(monkeypatch):
    """Return a function that checks `clip` on a clock that only the subject's calls advance."""
    reduce_inputs(monkeypatch)
    monkeypatch.setitem(check_run.DESIGN_SIZES, "function", DesignSize(10, thorough=0, repeats=1))
    clock = SimpleNamespace(seconds=0.0, seconds_per_entry=0.0)
    clock.monotonic = lambda: clock.seconds
    monkeypatch.setattr(timeouts, "time", clock)
    monkeypatch.setattr(check_run, "time", clock)
    exchange_messages = Function._exchange_messages

    def exchange_slowly(self, child, case, deadline, stray_lines):
        clock.seconds += clock.seconds_per_entry * case.y.size
        return exchange_messages(self, child, case, time.monotonic() + 60, stray_lines)

    monkeypatch.setattr(Function, "_exchange_messages", exchange_slowly)

    def check_clip(seconds_per_entry, **options):
        clock.seconds_per_entry = seconds_per_entry
        return certify.check(clip, p="inf", **options)

    return check_clip


def test_slow_subject_that_fits_time_limit_gets_same_cases(check_at_speed):
    fast = check_at_speed(0)
    slow = check_at_speed(0.02)
    assert fast.status == "certified"
    assert (slow.findings, slow.settings) == (fast.findings, fast.settings)


def test_exceeded_time_limit_is_inconclusive_and_names_options_that_fit(check_at_speed):
    certificate = check_at_speed(0.02, time_limit=100)
    assert certificate.status == "inconclusive"
    assert {finding.verdict for finding in certificate.findings} == {"inconclusive"}
    advice = re.search(
        r"--max-dimension (\d+), or with --time-limit (\d+)", " ".join(certificate.caveats)
    )
    max_dimension, time_limit = map(int, advice.groups())
    assert check_at_speed(0.02, time_limit=100, max_dimension=max_dimension).status == "certified"
    assert check_at_speed(0.02, time_limit=time_limit).status == "certified"


def test_advice_omits_max_dimension_if_short_cases_do_not_fit():
    budget = TimeBudget(10)
    assert budget.format_advice().endswith("No case ran: raise --time-limit.")
    budget.record_case(1, 4, 10)
    for _ in range(30):
        budget.record_omitted_case(1, 4)
    assert budget.format_advice().endswith("would finish with --time-limit 700.")


def test_timeout_on_long_input_refutes_nothing(monkeypatch):
    def clip_slowly(y, p, radius):
        if len(y) > 4096:
            time.sleep(60)
        return y.clip(-radius, radius)

    reduce_inputs(monkeypatch)
    monkeypatch.setitem(check_run.DESIGN_SIZES, "function", DesignSize(13, thorough=0, repeats=1))
    certificate = certify.check(clip_slowly, p="inf", timeout=1, only="agreement")
    assert certificate.status == "inconclusive"
    assert "pass --max-dimension 4096" in certificate.findings[0].note
