"""A small standard-level check in this process, with expected failures and their pins."""

from functools import partial

import numpy as np

from certify.conformance import reporting
from certify.conformance.comparison.evaluator import Evaluator
from certify.conformance.diagnosis.pins import attach_confirmed_pins
from certify.conformance.expected_failures import entry, reading, writing
from certify.conformance.generation.design import Design, DesignSize
from certify.conformance.runner import SuiteRunner
from certify.conformance.schedule import Check
from certify.conformance.settings import Settings
from certify.conformance.statements import STATEMENTS
from certify.conformance.tolerance.answer import Accuracy
from tests.conformance.direct import DirectSubject, diagnose_claims, plan_spec


def run_design(function, options, seed=0, entries=(), max_dimension=64, stride=2):
    """Run the hard cases and every `stride`-th designed one. `entries` are expected failures."""
    spec = plan_spec(max_dimension=max_dimension, **options)
    is_standard = partial(spec.is_in_scope, level="standard")
    runner = SuiteRunner(
        Evaluator(
            DirectSubject(function), spec, Accuracy(), spec.oracle.solve_reference, is_standard
        )
    )
    if entries:
        for statistics in runner.statistics.values():
            statistics.is_expected = partial(entry.is_covered, entries)
    octaves = max_dimension.bit_length() - 1
    size = DesignSize(octaves=octaves, thorough=octaves, repeats=1)
    cases = list(Design(spec, seed, size).iter_standard_cases())[::stride]
    cases += spec.generator.iter_hard_cases(np.random.default_rng(seed))
    for case in filter(is_standard, cases):
        runner.run_case(case)
    return runner


def diagnose_all_claims(runner):
    return diagnose_claims(runner, ["agreement", "valid-answer", *runner.evaluator.spec.properties])


def build_findings(runner, outcomes):
    spec = runner.evaluator.spec
    checks = (Check(claim, spec, spec.config.dtype, "standard") for claim in outcomes)
    return reporting.build_findings(zip(checks, outcomes.values(), strict=True), Settings())


def write_entries(path, function, options):
    """Write the expected failures of `function` to `path`, and return them as they are read."""
    runner = run_design(function, options)
    outcomes = attach_confirmed_pins(
        diagnose_all_claims(runner), runner.evaluator, runner.statistics, (), 0
    )
    writing.write_expected_failures(path, build_findings(runner, outcomes), (), [])
    return reading.load_expected_failures(path, STATEMENTS)


def list_unwaived_findings(function, options, entries, seed=0):
    """Return the refuted findings of `function` that `entries` do not waive."""
    runner = run_design(function, options, seed, entries)
    findings = build_findings(runner, diagnose_all_claims(runner))
    findings, _ = entry.apply_expected_failures(findings, entries)
    return [finding for finding in findings if finding.gated and finding.verdict == "refuted"]
