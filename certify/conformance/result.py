"""What running a case produces, as plain data."""

from dataclasses import dataclass

from certify.arguments import Array
from certify.conformance.case import Fault, TestCase
from certify.conformance.expected_failures.failure_summary import Failure
from certify.conformance.marshalling import SubjectArray


@dataclass(frozen=True, kw_only=True, eq=False)
class CallResult:
    """The outcome of one call of a subject: an output, a fault, or neither if it was skipped.

    Attributes:
        x: The output, as real float64 in the shape of the case's y.
        complex_output: A complex output as the subject returned it.
        dtype: The dtype of the returned array, if it had one.
        fault: Why there is no usable output.
        reason: A description of the fault or of the skip.
        stdout: The start of anything that the subject printed.
        overwrote_input: Whether the call modified y.
        overwrote_earlier_answer: Whether it modified the array that the previous call returned.
        log_multiplier: The logarithm of the multiplier, if the subject reports one.
    """

    x: Array | None = None
    complex_output: SubjectArray | None = None
    dtype: str | None = None
    fault: Fault | None = None
    reason: str = ""
    stdout: str = ""
    overwrote_input: bool = False
    overwrote_earlier_answer: bool = False
    log_multiplier: float | None = None

    @property
    def is_skipped(self) -> bool:
        return self.x is None and self.fault is None


@dataclass(frozen=True)
class Measurement:
    """One check's result on one case.

    Attributes:
        case: The input.
        error_ratio: The error over the allowed error. Anything but a ratio of at most 1 fails.
        is_decisive: Whether the allowed error is small enough for a pass to be evidence.
        digits: The number of correct digits, if the check is agreement with the oracle.
        failure: The location and size of the error, if the check failed.
    """

    case: TestCase
    error_ratio: float
    is_decisive: bool = True
    digits: float | None = None
    failure: Failure | None = None

    @property
    def is_failure(self) -> bool:
        return not self.error_ratio <= 1  # A NaN fails too.


@dataclass(frozen=True)
class Unanswered:
    """A check that could not be evaluated, because a call was skipped or had a fault."""

    is_skipped: bool
    reason: str


@dataclass(frozen=True)
class WrongAnswer:
    """The magnitudes of a wrong output, from which `--atol`, `--scale` or `--tolerance` follows.

    Attributes:
        absolute_error: ‖x - exact‖∞, or infinity for a fault.
        y_max: ‖y‖∞, or 0 if no relative tolerance could make the output pass.
        scales: All the non-zero magnitudes that `--scale` bounds.
    """

    absolute_error: float
    y_max: float
    scales: tuple[float, ...]


@dataclass(frozen=True)
class CaseResult:
    """Everything that running one case established.

    Attributes:
        case: The input.
        measurements: Pairs of a check's id and a result, in the order of evaluation. A contract
            check has one for each call, and a check that does not apply has none.
        was_compared: Whether there was an output, and a solution to compare it with.
        wrong_answer: Present if the output failed screening, or the call had a fault.
    """

    case: TestCase
    measurements: tuple[tuple[str, Measurement | Unanswered], ...]
    was_compared: bool
    wrong_answer: WrongAnswer | None
