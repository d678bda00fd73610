"""Trusted code as a subject in this process, which is how `certify run` calls the projector."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from certify.conformance.case import TestCase
from certify.conformance.result import CallResult
from certify.conformance.subjects.convention import Convention
from certify.conformance.subjects.snippets import format_python_snippet
from certify.conformance.subjects.subject import validate_output


@dataclass(frozen=True)
class InProcessSubject:
    """A function under test that runs in this process.

    `function(y, p, radius)` returns x, or a solution with `x` and `log_multiplier`.

    Snippets call it as `certify.<name>`.
    """

    function: Callable[..., object]
    name: str = "project"

    def call(self, case: TestCase) -> CallResult:
        y = case.y.astype(case.input_dtype)
        return capture_call(case, partial(self.function, y, *case.arguments.values()))

    def format_snippet(self, cases: Sequence[TestCase]) -> str:
        name = f"certify.{self.name}"
        return format_python_snippet(["import certify"], name, Convention(), cases)


class InProcessSet:
    """The projection or the prox of each case's own set."""

    def call(self, case: TestCase) -> CallResult:
        y = case.y.astype(case.input_dtype)
        if case.step is None:
            return capture_call(case, partial(case.constraint_set.project, y))
        return capture_call(case, partial(case.constraint_set.prox, y, case.step))

    def format_snippet(self, cases: Sequence[TestCase]) -> str:
        lines = ["from numpy import array, inf", "from certify.sets import parse_set"]
        for case in cases:
            y = f"array({case.y.tolist()}, {case.input_dtype!r})"
            call = f"project({y})" if case.step is None else f"prox({y}, {case.step!r})"
            lines.append(f"print(parse_set({case.constraint_set.name!r}).{call})")
        return "\n".join(lines)


def capture_call(case: TestCase, function: Callable[[], object]) -> CallResult:
    """Call `function`, and return its output for `case`, or its exception as a fault."""
    try:
        output = function()
    except Exception as error:
        return CallResult(fault="exception", reason=f"{type(error).__name__}: {error}")
    log_multiplier = getattr(output, "log_multiplier", None)
    result = validate_output(case, np.asarray(getattr(output, "x", output), np.float64))
    return replace(result, log_multiplier=None if log_multiplier is None else float(log_multiplier))
