"""Accumulates the measurements of one check, and decides its verdict."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from certify.conformance.case import MAX_CACHED_SIZE, TestCase
from certify.conformance.expected_failures.failure_summary import Failure, summarize_failures
from certify.conformance.result import Measurement, Unanswered
from certify.record import Counterexample, Outcome, Verdict

_MAX_LONG_FAILED_CASES = 3


@dataclass
class CheckStatistics:
    """The counts of one check. One failure refutes. A pass needs a decisive case, and no skip.

    Attributes:
        faults_reported: Whether another check reports faults. If not, any fault prevents a pass;
            if so, only faults on most cases do.
        is_unconfirmed: Whether the reference confirmed none of the failures, which then neither
            refute nor pass.
        failed_cases: The short failed cases and the shortest few long ones, for shrinking.
        failures: The location and size of every failure.
        min_digits: The fewest correct digits in each family of cases.
    """

    faults_reported: bool = False
    is_unconfirmed: bool = False

    case_count: int = 0
    failure_count: int = 0
    decisive_count: int = 0
    skip_count: int = 0
    fault_count: int = 0
    skip_reason: str = ""
    max_error_ratio: float = 0.0
    failed_cases: list[TestCase] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    min_digits: dict[str, float] = field(default_factory=dict)

    def add(self, result: Measurement | Unanswered) -> None:
        """Count one result."""
        if isinstance(result, Measurement):
            self._add_measurement(result)
        elif result.is_skipped:
            self.skip_count += 1
            self.skip_reason = self.skip_reason or result.reason
        else:
            self.fault_count += 1

    @property
    def has_hang(self) -> bool:
        return any(failure.fault == "hang" for failure in self.failures)

    @property
    def verdict(self) -> Verdict:
        if self.failure_count:
            return "inconclusive" if self.is_unconfirmed else "refuted"
        max_fault_count = self.case_count if self.faults_reported else 0
        is_incomplete = self.skip_count or self.fault_count > max_fault_count
        return "inconclusive" if is_incomplete or not self.decisive_count else "holds"

    def to_outcome(self, counterexample: Counterexample | None = None) -> Outcome:
        details: dict[str, object] = {"cases": self.case_count, "skipped": self.skip_count}
        if self.min_digits:
            details["digits"] = dict(sorted(self.min_digits.items()))
        if self.failures:
            details["failures"] = summarize_failures(self.failures)
        return Outcome(
            verdict=self.verdict,
            interval=(self.max_error_ratio, self.max_error_ratio) if self.case_count else None,
            relation="<=",
            bound=1.0,
            note=self._format_note(),
            details=details,
            counterexample=counterexample,
        )

    def _add_measurement(self, measurement: Measurement) -> None:
        self.case_count += 1
        self.decisive_count += measurement.is_decisive
        self.max_error_ratio = max(self.max_error_ratio, measurement.error_ratio)
        if measurement.is_failure:
            self.failure_count += 1
            self._keep_failed_case(measurement.case)
        if measurement.failure:
            self.failures.append(measurement.failure)
        if (digits := measurement.digits) is not None:
            family = measurement.case.family
            self.min_digits[family] = min(digits, self.min_digits.get(family, digits))

    def _keep_failed_case(self, case: TestCase) -> None:
        """Append `case` to `failed_cases`, and drop the longest if too many are long."""
        self.failed_cases.append(case)
        if case.y.size > MAX_CACHED_SIZE:
            self.failed_cases.sort(key=lambda failed: failed.y.size)
            short_count = sum(failed.y.size <= MAX_CACHED_SIZE for failed in self.failed_cases)
            del self.failed_cases[short_count + _MAX_LONG_FAILED_CASES :]

    def _format_note(self) -> str:
        """Return the sentences that say why the verdict is not a plain pass."""
        sentences = []
        counts = f"{self.failure_count:,} of {self.case_count:,} cases"
        if self.failure_count and self.is_unconfirmed:
            sentences.append(
                f"Differs from the fast projector on {counts}, "
                "but the reference could confirm no failure."
            )
        elif self.failure_count:
            sentences.append(f"Fails on {counts}.")
        if self.skip_count:
            sentences.append(f"{self.skip_count:,} skipped: {self.skip_reason.rstrip('.')}.")
        if self.fault_count:
            sentences.append(
                f"{self.fault_count:,} could not be judged, for lack of a valid answer."
            )
        if not sentences and not self.decisive_count:
            sentences.append("No case has an allowed error under 1% of its answer.")
        return " ".join(sentences)


def collect_statistics(
    results: Iterable[Measurement | Unanswered | None], faults_reported: bool = False
) -> CheckStatistics:
    """Return the statistics of `results`. None means that the check did not apply."""
    statistics = CheckStatistics(faults_reported)
    for result in filter(None, results):
        statistics.add(result)
    return statistics
