"""The control of every property of projection: a projector whose outputs have random errors."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from certify.claims.control import Control
from certify.conformance.case import TestCase
from certify.conformance.result import CallResult
from certify.conformance.subjects.subject import Subject
from certify.record import Outcome


@dataclass(frozen=True)
class PerturbedSubject:
    """Adds errors of 0.001 to 10 times ‖x‖∞, seeded by y, which violate every property."""

    subject: Subject

    def call(self, case: TestCase) -> CallResult:
        result = self.subject.call(case)
        if result.x is None:
            return result
        rng = np.random.default_rng(zlib.crc32(case.y.tobytes()))
        relative_errors = 10 ** rng.uniform(-3, 1) * rng.uniform(-1, 1, result.x.shape)
        with np.errstate(over="ignore"):
            return replace(result, x=result.x + relative_errors * np.abs(result.x).max(initial=0))

    def format_snippet(self, cases: Sequence[TestCase]) -> str:
        return self.subject.format_snippet(cases)


def make_perturbed_control(check: Callable[..., Outcome]) -> Control:
    """Return the control that runs `check` with `perturbed=True`."""
    return Control("the projection with erratic errors", partial(check, perturbed=True))
