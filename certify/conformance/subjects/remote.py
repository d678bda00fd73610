"""A subject in a process of its own. Whatever it does there becomes a `CallResult`."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from certify.conformance.case import TestCase
from certify.conformance.result import CallResult
from certify.conformance.subjects import protocol
from certify.conformance.subjects.observations import Observations
from certify.conformance.subjects.process.child import Child, StderrBuffer
from certify.conformance.subjects.process.watchdog import SIGNAL_EXIT_BASE
from certify.conformance.subjects.timeouts import Timeout, TimeoutPolicy

_SIGNAL_NUMBERS = range(1, 32)


class RemoteSubject[Message](ABC):
    """Starts its process when it needs one, and again after a hang or a crash.

    Attributes:
        has_output: Whether any call has returned numbers in the shape of y.
        first_fault: The first call that had a fault.
    """

    def __init__(self, name: str, timeouts: TimeoutPolicy) -> None:
        self.name = name
        self.timeouts = timeouts
        self.stderr = StderrBuffer()
        self.observations = Observations()
        self.has_output = False
        self.first_fault: CallResult | None = None
        self._child: Child[Message] | None = None
        self._request_count = 0
        self._is_new_process = True
        self._startup_seconds = 0.0

    @abstractmethod
    def format_snippet(self, cases: Sequence[TestCase]) -> str:
        """Return code that runs the `cases` in order and prints the outputs."""

    @abstractmethod
    def _launch_process(self) -> Child[Message]:
        """Start a process that is ready for requests, or raise InputError."""

    @abstractmethod
    def _diagnose_first_request(self, child: Child[Message], timed_out: bool) -> None:
        """Raise InputError if the first request got no reply because of a setup mistake."""

    @abstractmethod
    def _exchange_messages(
        self, child: Child[Message], case: TestCase, deadline: float, stray_lines: list[str]
    ) -> CallResult:
        """Send `case` and read its reply. Append the first unrelated line to `stray_lines`."""

    def start(self) -> Child[Message]:
        """Return the process, launching it if it is not running."""
        if self._child is None:
            start_time = time.monotonic()
            self._child = self._launch_process()
            self._is_new_process = True
            self._startup_seconds = time.monotonic() - start_time
        return self._child

    def stop(self, grace_seconds: float = 0.0) -> int | None:
        """Terminate the process, and return its exit code if it exits within `grace_seconds`."""
        child, self._child = self._child, None
        return child.terminate(grace_seconds) if child else None

    def call(self, case: TestCase) -> CallResult:
        """Run `case`, unless the timeout policy skips it."""
        result = self._call_with_timeout(case)
        self.has_output |= result.x is not None or result.fault == "non-finite"
        if result.fault and not self.first_fault:
            self.first_fault = result
        return result

    def _call_with_timeout(self, case: TestCase) -> CallResult:
        """Run `case`, and report its duration and any restart to the timeout policy."""
        if reason := self.timeouts.get_skip_reason(case):
            return CallResult(reason=reason)
        child = self.start()
        self._request_count += 1
        timeout = self.timeouts.compute_timeout(case, self._is_new_process)
        self._is_new_process = False
        start_time = time.monotonic()
        stray_lines: list[str] = []
        try:
            deadline = start_time + timeout.wait_seconds
            result = self._exchange_messages(child, case, deadline, stray_lines)
        except (TimeoutError, EOFError) as error:
            timed_out = isinstance(error, TimeoutError)
            if self._request_count == 1 and not stray_lines:
                self._diagnose_first_request(child, timed_out)
            exit_code = self.stop(grace_seconds=0 if timed_out else 1)
            seconds = time.monotonic() - start_time + self._startup_seconds
            self.timeouts.record_restart(case, seconds, timed_out)
            return _report_timeout(timeout, stray_lines) if timed_out else _report_crash(exit_code)
        if self._child is None:
            self.timeouts.record_restart(case, time.monotonic() - start_time, timed_out=False)
        else:
            self.timeouts.record_reply(case, time.monotonic() - start_time)
        return replace(result, stdout=stray_lines[0]) if stray_lines else result


type AnyRemoteSubject = RemoteSubject[bytes] | RemoteSubject[protocol.Message]


def _report_crash(exit_code: int | None) -> CallResult:
    """Return the result of a call whose process exited or closed its stdout."""
    event = "closed its output"
    if exit_code is not None:
        event = f"ended with {describe_exit_code(exit_code)}"
    advice = "; it must answer every line until its input closes" if exit_code == 0 else ""
    return CallResult(fault="crash", reason=f"the process {event} before it replied{advice}")


def _report_timeout(timeout: Timeout, stray_lines: list[str]) -> CallResult:
    """Return the result of a call that timed out: a skip if the wait was shortened."""
    if timeout.wait_seconds < timeout.hang_seconds:
        return CallResult(
            reason="no answer within a wait cut short by an earlier hang or --time-limit"
        )
    if stray_lines:
        return CallResult(fault="garbled", reason=f"{stray_lines[0]} (and no reply)")
    return CallResult(fault="hang", reason="no answer within the timeout")


def describe_exit_code(exit_code: int) -> str:
    """Return "signal N" or "exit code N", for an exit code of the watchdog."""
    signal_number = exit_code - SIGNAL_EXIT_BASE
    if signal_number in _SIGNAL_NUMBERS:
        return f"signal {signal_number}"
    return f"exit code {exit_code}"
