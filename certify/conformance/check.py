"""`certify.check`: certifies anyone's projector."""

import os
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from certify.conformance import reporting
from certify.conformance.check_run import CheckRun
from certify.conformance.expected_failures import reading, writing
from certify.conformance.schedule import Check
from certify.conformance.selection import CheckPlan, plan_checks
from certify.conformance.settings import Settings
from certify.conformance.standalone.gradients import run_gradient_checks
from certify.conformance.standalone.signature_validation import validate_calling_convention
from certify.conformance.statements import STATEMENTS
from certify.conformance.statements.derivatives import GRADIENT_CLAIMS
from certify.conformance.subjects.function import Function
from certify.conformance.subjects.program import Program
from certify.conformance.subjects.remote import AnyRemoteSubject
from certify.conformance.subjects.timeouts import TimeoutPolicy
from certify.conformance.tolerance.answer import Accuracy
from certify.errors import IncompleteError, InputError
from certify.execution.task import ProgressCallback
from certify.record import Certificate, Outcome
from certify.report import directory
from certify.report.atomic import attach_result, raise_as_write_error
from lpref import PrecisionError


def check(
    subject: str | Callable[..., object] | None = None,
    *,
    command: str | Sequence[str] | None = None,
    out: str | Path | None = None,
    progress: ProgressCallback | None = None,
    **options: Any,
) -> Certificate:
    """Test a projector, which runs in a process of its own, against the reference.

    >>> def clip(y, radius):
    ...     return y.clip(-radius, radius)
    >>> check(clip, args="y,radius", p="inf", max_dimension=8).status
    'certified'

    Args:
        subject: Any callable, or "MODULE:FUNCTION", or "FILE.py:FUNCTION".
        command: Instead of `subject`, a program that implements the line protocol.
        out: A directory for certificate.json, index.html and junit.xml. By default none is written.
        progress: Called with the numbers of finished and planned checks.
        **options: Those of `certify check`, with _ for -. `p` and `only` take one value or
            several, `set` a name or a `Set`, `scale` a pair, and `expected_failures` a path or a
            list of mappings. `--with` is `with_`, a mapping from keywords to values.

    Returns:
        The certificate, with one finding for each claim, p and level.

    Raises:
        InputError: An option is invalid, or the subject cannot be loaded or called as described.
        IncompleteError: The reference could not prove a solution.
    """
    settings = Settings(**options)
    if (subject is None) == (command is None):
        raise InputError("name one subject: MODULE:FUNCTION, FILE.py:FUNCTION or --command")
    plan = plan_checks(settings, command is None, STATEMENTS)
    expected_failures = reading.load_expected_failures(settings.expected_failures or (), STATEMENTS)
    _validate_write_expected(settings)
    if out is not None:
        directory.archive_previous_report(Path(out))
    timeouts = TimeoutPolicy(settings.timeout, settings.time_limit)
    remote: AnyRemoteSubject
    if subject is None:
        remote = Program(command or "", timeouts)
    else:
        remote = Function(subject, timeouts, plan.convention, settings.python)
    try:
        remote.start()
        results, run_summary = _run_plan(remote, plan, settings, progress)
        remote.stop(grace_seconds=1)
    except PrecisionError as error:
        raise IncompleteError(f"the reference could not prove an answer: {error}") from None
    finally:
        remote.stop()

    subject_arguments = ["--command", remote.name] if subject is None else [remote.name]
    p_values = [p for spec in plan.specs if (p := spec.config.traits.p) is not None]
    findings = reporting.build_findings(reporting.attribute_failures_to_state(results), settings)
    certificate = reporting.build_certificate(
        subject=remote.name,
        command=["certify", "check", *subject_arguments, *settings.to_command_line()],
        seed=settings.seed,
        planned_count=len(plan.checks),
        findings=findings,
        expected_failures=expected_failures,
        caveats=[
            *settings.list_caveats(p_values),
            *reporting.iter_fixed_parameter_caveats(plan.specs[0]),
            *remote.observations.caveats,
        ],
        recorded_settings=settings.to_record(p_values) | run_summary | remote.observations.summary,
    )
    if out is not None:
        directory.publish(certificate, out)
    if path := settings.write_expected:
        with attach_result(certificate), raise_as_write_error(path):
            writing.write_expected_failures(
                Path(path), findings, reporting.INDEPENDENT_CLAIMS, expected_failures
            )
    return certificate


def _validate_write_expected(settings: Settings) -> None:
    """Raise InputError before the run if --write-expected is unwritable or another kind of file."""
    if not settings.write_expected:
        return
    path = Path(settings.write_expected)
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"--write-expected: cannot write in {path.parent}")
    if path.exists():
        reading.load_expected_failures(path, STATEMENTS)


def _run_plan(
    subject: AnyRemoteSubject,
    plan: CheckPlan,
    settings: Settings,
    progress: ProgressCallback | None,
) -> tuple[list[tuple[Check, Outcome]], dict[str, object]]:
    """Run the checks of `plan`. At the first failure, validate the calling convention.

    Returns:
        Each check with its outcome, and the summary of the run for the certificate.
    """
    run = CheckRun(
        subject,
        plan.specs,
        Accuracy(settings.tolerance),
        settings.seed,
        subject.observations.constants,
        settings.time_limit,
    )
    value_checks = [planned for planned in plan.checks if planned.claim not in GRADIENT_CLAIMS]
    gradient_checks = [planned for planned in plan.checks if planned.claim in GRADIENT_CLAIMS]
    results = []
    is_convention_valid = False
    for finished, outcome in chain(
        run.run_checks(value_checks),
        run_gradient_checks(subject, gradient_checks, settings.seed, settings.tolerance),
    ):
        if outcome.verdict == "refuted" and not is_convention_valid:
            validate_calling_convention(subject, plan.specs)
            is_convention_valid = True
        results.append((finished, outcome))
        if progress:
            progress(len(results), len(plan.checks))
    return results, run.summarize_run()
