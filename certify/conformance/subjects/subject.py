"""What the checker requires of a subject, and the validation of its output."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from certify.conformance import marshalling
from certify.conformance.case import TestCase
from certify.conformance.marshalling import SubjectArray
from certify.conformance.result import CallResult


class Subject(Protocol):
    """An implementation under test."""

    def call(self, case: TestCase) -> CallResult:
        """Run `case`. An exception, a hang or a crash of the subject is a result, not an error."""

    def format_snippet(self, cases: Sequence[TestCase]) -> str:
        """Return code that runs the `cases` in order and prints the outputs."""


def validate_output(case: TestCase, x: SubjectArray) -> CallResult:
    """Return the result of a call that returned `x`: a fault unless finite and shaped like y."""
    if x.shape != case.input_shape:
        reason = f"shape {x.shape} for y of shape {case.input_shape}"
        return CallResult(fault="shape", reason=reason)
    if not np.isfinite(x).all():
        return CallResult(fault="non-finite", reason=marshalling.format_array(x))
    if case.is_complex:
        phases = marshalling.compute_phases(case.y, case.dtype)
        return CallResult(x=marshalling.to_real(x.reshape(case.y.shape), phases), complex_output=x)
    return CallResult(x=np.asarray(x, np.float64).reshape(case.y.shape))
