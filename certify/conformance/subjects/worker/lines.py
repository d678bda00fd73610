"""Measures line coverage of the subject's own files."""

from __future__ import annotations

import dis
import sys
from types import CodeType, FrameType
from typing import Any

from .subject_files import SubjectFiles
from .wire import Message

# Before Python 3.12 each traced line or call has a cost, which this limits to a few ms a call.
MAX_TRACE_EVENTS = 10_000
# The last of the sys.monitoring tool ids that Python does not reserve.
_MONITORING_TOOL_ID = 4


class LineTracer:
    """A context manager that records which lines of `subject_files` are executed.

    From Python 3.12 it uses `sys.monitoring`, where a line costs nothing after its first
    execution. Before that it uses `sys.settrace`.
    """

    def __init__(self, subject_files: SubjectFiles) -> None:
        self._subject_files = subject_files
        self._event_count = 0
        self._is_incomplete = False
        # Equal code objects in two files compare equal, so the file is part of each key.
        self._updated_functions: set[tuple[str, CodeType]] = set()
        self._unexecuted_lines: dict[tuple[str, CodeType], set[int]] = {}
        self._monitoring: Any = getattr(sys, "monitoring", None)
        if self._monitoring:
            self._monitoring.use_tool_id(_MONITORING_TOOL_ID, "lp-certify")
            self._monitoring.register_callback(
                _MONITORING_TOOL_ID, self._monitoring.events.LINE, self._handle_monitored_line
            )

    def __enter__(self) -> None:
        self._event_count = 0
        self._previous_tracer = sys.gettrace()
        # torch.compile would try to compile this tracer, and a debugger's tracer takes precedence.
        if "torch._dynamo" in sys.modules or self._previous_tracer:
            self._is_incomplete = True
        elif self._monitoring:
            self._monitoring.set_events(_MONITORING_TOOL_ID, self._monitoring.events.LINE)
        else:
            sys.settrace(self._trace_call)

    def __exit__(self, *exception: object) -> None:
        if not self._monitoring:
            sys.settrace(self._previous_tracer)

    def pop_coverage_update(self) -> Message:
        """Report the functions whose coverage has changed since the last report.

        Returns:
            "lines": the file, name, first line and unexecuted lines of each such function.
            "unwatched": whether any call so far was not traced to its end.
        """
        functions = [
            [file, code.co_name, code.co_firstlineno, sorted(self._unexecuted_lines[file, code])]
            for file, code in self._updated_functions
        ]
        self._updated_functions = set()
        return {"lines": functions, "unwatched": self._is_incomplete}

    def _get_unexecuted_lines(self, code: CodeType) -> set[int]:
        """Return the mutable set of the line numbers of `code` that have not yet run."""
        key = code.co_filename, code
        if key not in self._unexecuted_lines:
            lines = {line for _, line in dis.findlinestarts(code) if line}
            self._unexecuted_lines[key] = lines - {code.co_firstlineno}
        return self._unexecuted_lines[key]

    def _mark_executed(self, code: CodeType, line: int) -> None:
        """Record that `line` of `code` has run, for the next coverage update."""
        self._get_unexecuted_lines(code).discard(line)
        self._updated_functions.add((code.co_filename, code))

    def _handle_monitored_line(self, code: CodeType, line: int) -> object:
        """As the `sys.monitoring` callback, record `line` and disable further events for it."""
        if code.co_filename in self._subject_files:
            self._mark_executed(code, line)
        return self._monitoring.DISABLE

    def _count_trace_event(self) -> None:
        """Count one event, and stop tracing the current call after `MAX_TRACE_EVENTS`."""
        self._event_count += 1
        if self._event_count > MAX_TRACE_EVENTS:
            self._is_incomplete = True
            sys.settrace(None)

    def _trace_call(self, frame: FrameType, event: str, argument: object) -> Any:
        """As the `sys.settrace` callback, return a line tracer if `frame` has unexecuted lines."""
        code = frame.f_code
        self._count_trace_event()
        if code.co_filename not in self._subject_files:
            return None
        unexecuted_lines = self._get_unexecuted_lines(code)

        def trace_line(frame: FrameType, event: str, argument: object) -> object:
            self._count_trace_event()
            if event == "line" and frame.f_lineno in unexecuted_lines:
                self._mark_executed(code, frame.f_lineno)
            return trace_line

        return trace_line if unexecuted_lines else None
