"""The other failures of a check, on which a candidate cause is tested before it is stated."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from certify.conformance.case import MAX_CACHED_SIZE, TestCase
from certify.conformance.comparison.comparison import Comparison
from certify.conformance.expected_failures.failure_summary import Failure

type Rerun = Callable[[TestCase], Comparison | None]
"""Returns the subject's call on a case, or None if that case cannot be run or compared."""

_SAMPLE_SIZE = 16
_LONG_SAMPLE_SIZE = 2
_MAX_SAMPLED_ENTRIES = 2**17
# Many formulas coincide on fewer entries.
_MIN_INFORMATIVE_LENGTH = 3
_FLOAT_FACTORS = (1.03, 1.1, 1.3)
_INTEGER_FACTORS = (3, 5, 7)


@dataclass(frozen=True)
class Evidence:
    """What is known of the failures that have the same fault as `comparison`, or none as it has.

    Attributes:
        comparison: The call that is to be explained.
        failed_cases: Failed cases of the check, with any fault.
        all_failures: The summary of every failure that the cause must account for.
        rerun: Evaluates a case.
        can_rerun: Whether `rerun` accepts new cases.
    """

    comparison: Comparison
    failed_cases: Sequence[TestCase]
    all_failures: Sequence[Failure]
    rerun: Rerun
    can_rerun: bool

    @cached_property
    def failures(self) -> list[Failure]:
        """The summaries of `comparison` and of the failures with its fault."""
        fault = self.comparison.call.fault
        others = (failure for failure in self.all_failures if failure.fault == fault)
        return [self.comparison.failure, *others]

    @cached_property
    def sample(self) -> list[Comparison]:
        """Failing calls on unshrunk inputs from all over the suite, perturbed where possible."""
        cases = [case for case in self.failed_cases if case.d >= _MIN_INFORMATIVE_LENGTH]
        cases = cases or list(self.failed_cases)
        short_cases = [case for case in cases if case.y.size <= MAX_CACHED_SIZE]
        long_cases = [
            case for case in cases if MAX_CACHED_SIZE < case.y.size <= _MAX_SAMPLED_ENTRIES
        ]
        if self.comparison.call.fault:
            # Without an output, a perturbed call shows nothing more, and a crash is expensive.
            short_cases = short_cases[:: max(1, len(short_cases) // _LONG_SAMPLE_SIZE)]
        stride = max(1, len(short_cases) // _SAMPLE_SIZE)
        sample = []
        for case in short_cases[::stride] or long_cases[:_LONG_SAMPLE_SIZE]:
            variants = [next(iter_perturbed_cases(case)), case] if self.can_rerun else [case]
            if call := next(filter(self.is_similar_failure, map(self.rerun, variants)), None):
                sample.append(call)
        return sample

    def is_similar_failure(self, call: Comparison | None) -> bool:
        """Return whether `call` fails, with the same fault as `comparison` or likewise none."""
        if call is None or call.call.fault != self.comparison.call.fault:
            return False
        return call.max_error_ratio > 1


def iter_perturbed_cases(case: TestCase) -> Iterator[TestCase]:
    """Yield multiples of y, which keep its zeros, ties, signs and type, but round differently."""
    for factor in _INTEGER_FACTORS if case.is_integer else _FLOAT_FACTORS:
        yield case.with_values(case.y * factor)
