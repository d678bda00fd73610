"""The standard level of a check, on a function that is called in this process."""

from dataclasses import replace
from functools import partial

import numpy as np

from certify.conformance.comparison.evaluator import Evaluator
from certify.conformance.diagnosis.diagnoser import diagnose_checks
from certify.conformance.result import CallResult
from certify.conformance.runner import SuiteRunner
from certify.conformance.selection import plan_checks
from certify.conformance.settings import Settings
from certify.conformance.statements import STATEMENTS
from certify.conformance.subjects.subject import validate_output
from certify.conformance.subjects.worker.arrays import LAYOUTS
from certify.conformance.tolerance.answer import Accuracy


def plan_spec(**options):
    """Return the first spec that `certify.check` plans for these options."""
    return plan_checks(Settings(**options), True, STATEMENTS).specs[0]


def marshal_arguments(case):
    """Return y, in the dtype and layout of `case`, and then its parameters."""
    y = eval(LAYOUTS[case.layout], {"np": np, "y": case.input_array.astype(case.input_dtype)})
    return y, *case.arguments.values()


class DirectSubject:
    def __init__(self, function):
        self.function = function

    def call(self, case):
        try:
            x = np.asarray(self.function(*marshal_arguments(case)))
        except (ValueError, TypeError, IndexError) as error:
            return CallResult(fault="exception", reason=str(error))
        return replace(validate_output(case, x), dtype=x.dtype.name)

    def format_snippet(self, cases):
        return ""


def run_standard_cases(function, spec, cases=(), tolerance=None):
    """Run those of `cases` that are standard, and return the runner."""
    is_standard = partial(spec.is_in_scope, level="standard")
    subject = DirectSubject(function)
    runner = SuiteRunner(
        Evaluator(subject, spec, Accuracy(tolerance), spec.oracle.solve_reference, is_standard)
    )
    for case in filter(is_standard, cases):
        runner.run_case(case)
    return runner


def diagnose_claims(runner, claims):
    return diagnose_checks(runner.evaluator, runner.statistics, claims)


def diagnose_claim(runner, claim="agreement"):
    return diagnose_claims(runner, [claim])[claim]
