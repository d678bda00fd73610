"""Lets a subject work on the next long case while the checker compares the current one."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from itertools import chain, pairwise
from weakref import WeakKeyDictionary

from certify.conformance.case import MAX_CACHED_SIZE, TestCase
from certify.conformance.result import CallResult
from certify.conformance.subjects.subject import Subject


class LookaheadSubject:
    """Wraps `subject`, which gets one call at a time, in an order that no executor changes."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._started_calls: WeakKeyDictionary[TestCase, Future[CallResult]] = WeakKeyDictionary()
        self._latest_call: Future[CallResult] | None = None

    def iter_with_lookahead(
        self, cases: Iterable[TestCase], executor: Executor
    ) -> Iterator[TestCase]:
        """Yield each of `cases` after submitting the next, if long, to the serial `executor`."""
        for current, upcoming in pairwise(chain([None], cases, [None])):
            # A short case may be in the evaluator's cache, and costs less than a thread switch.
            if upcoming and upcoming.y.size > MAX_CACHED_SIZE:
                self._latest_call = executor.submit(self._subject.call, upcoming)
                self._started_calls[upcoming] = self._latest_call
            if current:
                yield current

    def call(self, case: TestCase) -> CallResult:
        """Return the result of the started call of `case`, or run it after all started calls."""
        if started_call := self._started_calls.pop(case, None):
            return started_call.result()
        if self._latest_call:
            self._latest_call.result()
            self._latest_call = None
        return self._subject.call(case)

    def format_snippet(self, cases: Sequence[TestCase]) -> str:
        return self._subject.format_snippet(cases)
