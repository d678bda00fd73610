import pytest

from certify.conformance.subjects.timeouts import TimeoutPolicy
from certify.conformance.subjects.timings import Timings
from tests.conformance.answers import make_case


def make_sized_case(d, family=""):
    return make_case([1] * d, 2, family=family or str(d))


def make_warm_policy():
    timeouts = TimeoutPolicy(timeout=20, time_limit=1e6)
    timeouts.begin_suite("standard")
    timeouts.record_reply(make_sized_case(1), 0.01)
    return timeouts


def test_first_calls_and_long_vectors_get_longer_timeouts():
    assert TimeoutPolicy(1, 600).compute_timeout(make_sized_case(1), is_new_process=True) == (
        10,
        10,
    )
    timeouts = make_warm_policy()
    assert timeouts.compute_timeout(make_sized_case(2), is_new_process=False) == (20, 20)
    timeouts.record_reply(make_sized_case(1000), 2)
    assert timeouts.compute_timeout(make_sized_case(10_000), is_new_process=False) == (220, 220)
    timeouts.begin_suite("standard")
    assert timeouts.compute_timeout(make_sized_case(2), is_new_process=False) == (40, 40)


def test_fast_replies_do_not_shorten_timeout_of_slow_subject():
    timeouts = make_warm_policy()
    for d, seconds in ((2000, 2), (4000, 4), (4000, 1e-3), (8000, 1e-3)):
        timeouts.record_reply(make_sized_case(d), seconds)
    assert timeouts.compute_timeout(
        make_sized_case(100_000), is_new_process=False
    ) == pytest.approx((1020, 1020))


def test_prediction_ignores_single_stall_and_fixed_cost():
    stalled, compiling = Timings(), Timings()
    for seconds in (1e-3, 9, 1e-3):
        stalled.record_call(2000, seconds)
    for octave in range(10, 20):
        compiling.record_call(2**octave, 0.5)
    assert stalled.predict_seconds(4000) == pytest.approx(2e-3)
    assert compiling.predict_seconds(2**20) == 2


def test_only_first_hang_of_level_gets_full_timeout():
    timeouts = make_warm_policy()
    timeouts.record_restart(make_sized_case(1), 20, timed_out=True)
    assert timeouts.compute_timeout(make_sized_case(2), is_new_process=False) == (1, 20)
    timeouts.begin_suite("extreme")
    assert timeouts.compute_timeout(make_sized_case(2), is_new_process=False) == (20, 20)


def test_costly_restarts_skip_similar_cases_then_suite():
    timeouts = make_warm_policy()
    timeouts.record_restart(make_sized_case(1, "zeros"), 20, timed_out=True)
    is_skipped = [
        bool(timeouts.get_skip_reason(case))
        for case in (make_sized_case(1), make_sized_case(2, "zeros"), make_sized_case(2))
    ]
    assert is_skipped == [True, True, False]
    for d in (2, 3):
        timeouts.record_restart(make_sized_case(d), 1, timed_out=True)
    assert timeouts.get_skip_reason(make_sized_case(4))
    timeouts.begin_suite("standard")
    assert not timeouts.get_skip_reason(make_sized_case(4))


def test_shrinking_allows_extra_restarts():
    timeouts = make_warm_policy()
    timeouts.record_restart(make_sized_case(1), 20, timed_out=False)
    timeouts.begin_shrinking()
    for _ in range(8):
        assert not timeouts.get_skip_reason(make_sized_case(1))
        timeouts.record_restart(make_sized_case(1), 1, timed_out=False)
    assert timeouts.get_skip_reason(make_sized_case(1))


def test_subject_without_replies_is_skipped():
    timeouts = TimeoutPolicy(20, 600)
    for _ in range(30):
        timeouts.begin_suite("standard")
        assert not timeouts.get_skip_reason(make_sized_case(1))
        timeouts.record_restart(make_sized_case(1), 0.1, timed_out=False)
    assert "repeated" in timeouts.get_skip_reason(make_sized_case(2))


def test_time_limit_caps_timeout():
    assert (
        TimeoutPolicy(20, 3).compute_timeout(make_sized_case(1), is_new_process=True).wait_seconds
        <= 3
    )
    assert "--time-limit" in TimeoutPolicy(20, 0).get_skip_reason(make_sized_case(1))
