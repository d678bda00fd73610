"""Decides which designed cases there is time for, if a subject is too slow for them all."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from time import monotonic

from certify.conformance.case import TestCase
from certify.conformance.result import CallResult
from certify.conformance.subjects.subject import Subject
from certify.conformance.subjects.timings import Timings

# One call may take this fraction of the remaining time, so that some is left for others.
_MAX_FRACTION_PER_CALL = 1 / 8
_MAX_SHORT_ROW_LENGTH = 16


@dataclass
class TimeBudget:
    """Wraps `subject` to time its calls: by entries, and by rows in case it loops over them."""

    subject: Subject
    _deadline: float = 0.0
    _entry_timings: Timings = field(default_factory=Timings)
    _row_timings: Timings = field(default_factory=Timings)

    def set_remaining_time(self, seconds: float) -> None:
        self._deadline = monotonic() + seconds

    def call(self, case: TestCase) -> CallResult:
        """Run `case` on the subject, and record its duration if it has an output."""
        start_time = monotonic()
        result = self.subject.call(case)
        if result.x is not None:
            seconds = monotonic() - start_time
            self._entry_timings.record_call(case.y.size, seconds)
            if case.d <= _MAX_SHORT_ROW_LENGTH:
                self._row_timings.record_call(case.y.size // case.d, seconds)
        return result

    def format_snippet(self, cases: Sequence[TestCase]) -> str:
        return self.subject.format_snippet(cases)

    def has_time_for(self, row_count: int, d: int) -> bool:
        """Return whether a call on `row_count` rows of length `d` is predicted to fit."""
        seconds = max(
            self._entry_timings.predict_seconds(row_count * d),
            self._row_timings.predict_seconds(row_count),
        )
        return seconds <= _MAX_FRACTION_PER_CALL * (self._deadline - monotonic())
