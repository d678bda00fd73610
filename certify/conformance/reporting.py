"""The last stage: from the outcomes of checks to findings and a certificate."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace

import numpy as np

from certify.conformance.expected_failures import entry
from certify.conformance.schedule import Check
from certify.conformance.settings import Settings
from certify.conformance.specs.spec import OperatorSpec
from certify.conformance.standalone.history import STATEFUL_CAUSE
from certify.conformance.statements import STATEMENTS
from certify.conformance.statements.contract import CONVENTIONS, HISTORY_INDEPENDENCE
from certify.conformance.statements.derivatives import GRADIENT_CLAIMS
from certify.record import Certificate, Finding, Outcome
from certify.report import formatting
from certify.report.provenance import issue_certificate

# These fail for reasons of their own, which an expected failure of wrong answers does not cover.
INDEPENDENT_CLAIMS = {*(statement.id for statement in CONVENTIONS), *GRADIENT_CLAIMS}


def build_findings(results: Iterable[tuple[Check, Outcome]], settings: Settings) -> list[Finding]:
    """Return a finding for each result. Those up to `settings.level` set the exit code."""
    return [
        Finding(
            claim=check.claim,
            source=STATEMENTS[check.claim].source,
            parameters=check.parameters,
            expected="holds",
            evidence="tested",
            level=check.level,
            gated=check.level in ("standard", settings.level),
            **{field.name: getattr(outcome, field.name) for field in fields(outcome)},
        )
        for check, outcome in results
    ]


def build_certificate(
    *,
    subject: str,
    command: list[str],
    seed: int,
    planned_count: int,
    findings: list[Finding],
    expected_failures: list[entry.ExpectedFailure],
    caveats: list[str],
    recorded_settings: dict[str, object],
) -> Certificate:
    """Apply the `expected_failures` to the `findings`, and issue their certificate."""
    findings, notices = entry.apply_expected_failures(
        findings, expected_failures, INDEPENDENT_CLAIMS
    )
    claims = {finding.claim for finding in findings}
    return issue_certificate(
        subject=subject,
        command=command,
        seed=seed,
        alpha=0.0,
        settings=recorded_settings,
        caveats=[*caveats, *notices],
        planned=planned_count,
        claims=[statement for statement in STATEMENTS.values() if statement.id in claims],
        findings=findings,
    )


def iter_fixed_parameter_caveats(spec: OperatorSpec) -> Iterator[str]:
    """Yield a caveat for each parameter but p that the subject has built in."""
    arguments = spec.make_simplest_case().arguments
    for name in sorted(arguments.keys() - spec.config.variable_parameters - {"p"}):
        value = formatting.format_value(np.asarray(arguments[name]).tolist())
        yield f"Only {name} {value:.60} was tried, as the function takes no other."


def attribute_failures_to_state(
    results: list[tuple[Check, Outcome]],
) -> Iterator[tuple[Check, Outcome]]:
    """Yield `results`; if outputs depend on earlier calls, with that as every cause."""
    is_stateless = not any(
        outcome.counterexample and outcome.counterexample.cause == STATEFUL_CAUSE
        for check, outcome in results
        if check.claim == HISTORY_INDEPENDENCE
    )
    for check, outcome in results:
        if is_stateless or not outcome.counterexample or check.claim == HISTORY_INDEPENDENCE:
            yield check, outcome
        else:
            note = f"{outcome.note} A single call may not show it: see {HISTORY_INDEPENDENCE}."
            counterexample = replace(outcome.counterexample, cause=STATEFUL_CAUSE)
            yield check, replace(outcome, note=note, counterexample=counterexample)
