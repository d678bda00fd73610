"""One suite of a check, with the subject in this process."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from certify.conformance.comparison.evaluator import Evaluator
from certify.conformance.generation.corpus import Corpus
from certify.conformance.runner import SuiteRunner
from certify.conformance.selection import plan_checks
from certify.conformance.settings import Settings
from certify.conformance.statements import STATEMENTS
from certify.conformance.subjects.convention import Convention
from certify.conformance.subjects.in_process import capture_call
from certify.conformance.tolerance.answer import Accuracy
from tests.conformance.direct import diagnose_claims


@dataclass(frozen=True)
class ConventionSubject:
    """Calls `function` with the arguments of `convention`."""

    function: Callable
    convention: Convention

    def call(self, case):
        values = self.convention.marshal_arguments(case)
        return capture_call(case, partial(self.function, values.pop("y").copy(), *values.values()))

    def format_snippet(self, cases):
        return ""


def list_hard_cases(spec):
    return list(spec.generator.iter_hard_cases(np.random.default_rng(0)))


def run_suite(function, options, level, corpus_size=None):
    """Return the outcomes by claim. Without a `corpus_size`, run only the spec's hard cases."""
    settings = Settings(**options)
    (spec,), convention, _ = plan_checks(settings, True, STATEMENTS)
    hard_cases = list_hard_cases(spec)
    cases = Corpus(spec, 0, corpus_size).cases if corpus_size else hard_cases
    evaluator = Evaluator(
        ConventionSubject(function, convention),
        spec,
        Accuracy(settings.tolerance),
        spec.oracle.solve_reference,
        partial(spec.is_in_scope, level=level),
    )
    runner = SuiteRunner(evaluator)
    for case in cases:
        if spec.classify_level(case) == level and spec.supports_case(case):
            runner.run_case(case, use_reference=case in hard_cases)
    return diagnose_claims(runner, ["agreement", "valid-answer", *spec.properties])
