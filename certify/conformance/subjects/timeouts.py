"""How long to wait for a subject and when to skip calls, so that a check ends in bounded time."""

import time
from typing import NamedTuple

from certify.conformance.case import TestCase
from certify.conformance.subjects.timings import MIN_SIZE_BOUND_CALL, Timings

_STARTUP_SECONDS = 10.0
_MAX_RESTART_SECONDS = 20.0
_MAX_RESTARTS_PER_SUITE = 3
_MAX_RESTARTS_WITHOUT_REPLY = 30
_SHRINKING_RESTARTS = 8
_MAX_SHRINKING_SUITES = 3
_MIN_TIMED_SIZE = 100


class Timeout(NamedTuple):
    """How long to wait for a call, and how long a wait must be to establish a hang."""

    wait_seconds: float
    hang_seconds: float


class TimeoutPolicy:
    """Limits the time lost to restarts after hangs or crashes. A suite is one p at one level.

    The first hang of each level gets the full timeout; later waits are short, and establish
    nothing. Once restarts have cost too much time, each suite may have only a few.
    """

    def __init__(self, timeout: float, time_limit: float) -> None:
        self.timeout = timeout
        self._time_limit = time_limit
        self._deadline = time.monotonic() + time_limit
        self._level = ""
        self._has_hung_at_level = False
        self._restart_count = 0
        self._restart_seconds = 0.0
        self._first_reply_seconds: float | None = None
        self._max_short_call_seconds = 0.0
        self._shrinking_suite_count = 0
        # These are reset for each suite.
        self._restarted_cases: list[TestCase] = []
        self._reply_count = 0
        self._extra_restarts = 0
        self._timings = Timings()

    def begin_suite(self, level: str) -> None:
        """Reset the counts of a suite, and forget earlier hangs if `level` is new."""
        self._has_hung_at_level = self._has_hung_at_level and level == self._level
        self._level = level
        self._restarted_cases = []
        self._reply_count = 0
        self._extra_restarts = 0
        self._timings = Timings()

    def begin_shrinking(self) -> None:
        """Allow a few more crashes, in the first suites that had any, to shrink their cases."""
        if self._restarted_cases and self._shrinking_suite_count < _MAX_SHRINKING_SUITES:
            self._extra_restarts = _SHRINKING_RESTARTS
            self._shrinking_suite_count += 1

    def get_skip_reason(self, case: TestCase) -> str | None:
        """Return why `case` must be skipped, or None if it may be run."""
        if time.monotonic() >= self._deadline:
            return (
                f"the time limit of {self._time_limit:g} s had passed; "
                "raise --time-limit, name fewer p, or lower --max-dimension"
            )
        if self._extra_restarts > 0:
            return None
        is_over_budget = self._restart_seconds >= min(_MAX_RESTART_SECONDS, 10 * self.timeout)
        is_likely_restart = len(self._restarted_cases) >= _MAX_RESTARTS_PER_SUITE or any(
            case.d == other.d or case.family == other.family for other in self._restarted_cases
        )
        limit = 2 * _MAX_RESTARTS_PER_SUITE if is_over_budget else _MAX_RESTARTS_WITHOUT_REPLY
        never_replies = self._first_reply_seconds is None and self._restart_count >= limit
        if never_replies or (is_over_budget and is_likely_restart):
            return "not asked, after repeated hangs or crashes"
        return None

    def compute_timeout(self, case: TestCase, is_new_process: bool) -> Timeout:
        """Compute the timeout of one call.

        Returns:
            `self.timeout`, extended for a long vector by ten times what earlier calls predict, and
            for the first call of a suite or of a new process by time to start and compile.
        """
        extra = 0.0
        if case.y.size >= MIN_SIZE_BOUND_CALL:
            extra = 10 * self._timings.predict_seconds(case.y.size)
        if is_new_process and self._first_reply_seconds is not None:
            extra += 2 * self._first_reply_seconds
        elif self._first_reply_seconds is None and not self._restart_count:
            extra = max(self.timeout, _STARTUP_SECONDS - self.timeout)
        elif not self._reply_count and not self._restart_count:
            extra = self.timeout
        wait = self.timeout
        if self._has_hung_at_level:
            wait = min(self.timeout, max(1, 3 * self._max_short_call_seconds))
        return Timeout(min(wait + extra, self._deadline - time.monotonic()), self.timeout + extra)

    def record_reply(self, case: TestCase, seconds: float) -> None:
        """Record that the subject replied to `case` after `seconds`."""
        if self._first_reply_seconds is None:
            self._first_reply_seconds = seconds
        elif case.y.size < _MIN_TIMED_SIZE and self._reply_count:
            self._max_short_call_seconds = max(self._max_short_call_seconds, seconds)
        if case.y.size >= _MIN_TIMED_SIZE:
            self._timings.record_call(case.y.size, seconds)
        self._reply_count += 1

    def record_restart(self, case: TestCase, seconds: float, timed_out: bool) -> None:
        """Record that `case` forced a restart of the process, at a cost of `seconds`."""
        self._restarted_cases.append(case)
        self._restart_count += 1
        self._extra_restarts = 0 if timed_out else self._extra_restarts - 1
        self._restart_seconds += seconds
        self._has_hung_at_level = self._has_hung_at_level or timed_out
