"""One pytest test for each check of a projector."""

import os
import pickle
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

lazy import pytest
lazy from filelock import FileLock

from certify.conformance.check import check
from certify.conformance.expected_failures.entry import STALE_CAVEAT_PREFIX
from certify.conformance.schedule import Check
from certify.conformance.selection import plan_checks
from certify.conformance.settings import Settings
from certify.conformance.statements import STATEMENTS
from certify.record import Certificate
from certify.report import formatting

type Result = Certificate | Exception


def projector_tests(
    subject: str | Callable[..., object] | None = None,
    *,
    command: str | Sequence[str] | None = None,
    out: str | Path | None = None,
    **options: Any,
) -> Callable[..., None]:
    """Build a parametrized test, to be assigned to a name that pytest collects.

    >>> test_projection = projector_tests("mylib:project", p=[1, 1.5])

    `certify.check` runs once, when the first test needs it, even if pytest-xdist distributes the
    tests. A check that does not pass is an xfail if it is above `level` or an expected failure,
    and fails otherwise. With `expected_failures`, one more test fails while any entry is stale.

    Args:
        subject: As in `certify.check`.
        command: As in `certify.check`.
        out: Each test writes its report to a subdirectory of `out` named `MODULE.TEST-HASH`, so
            several tests can share one `out`.
        **options: As in `certify.check`.

    Returns:
        A test function with one case for each check.

    Raises:
        InputError: An option is invalid.
    """
    settings = Settings(**options)
    checks = plan_checks(settings, command is None, STATEMENTS).checks

    # A generator among the `options` is exhausted by now, so pass their normalized values.
    options.update(settings.get_overrides())

    @cache
    def run_check(output_directory: Path | None) -> Result:
        try:
            return check(subject, command=command, out=output_directory, **options)
        except Exception as error:
            # Kept, so that a subject that cannot be loaded is not tried again for every test.
            return error

    def test(index: int | None, request: Any) -> None:
        # `index` is that of a finding, or None for the test of stale expected failures.
        # `request` is the fixture of pytest, which is imported lazily.
        output_directory = None if out is None else Path(out) / _build_test_id(request)
        certificate = _run_once_across_workers(partial(run_check, output_directory), request)
        if isinstance(certificate, Exception):
            raise certificate
        if index is None:
            if stale := [
                line for line in certificate.caveats if line.startswith(STALE_CAVEAT_PREFIX)
            ]:
                pytest.fail("\n".join(stale), pytrace=False)
            return
        finding = certificate.findings[index]
        if finding.standing == "passed":
            return
        has_gated_findings = any(other.gated for other in certificate.findings)
        if not finding.gated and has_gated_findings:
            pytest.xfail(finding.waiver or f"above the {settings.level} level")
        lines = [
            f"{finding.verdict}: {formatting.format_label(finding)}",
            *formatting.explain_finding(finding),
        ]
        if finding.counterexample:
            lines += formatting.format_reproduction(finding.counterexample)
        pytest.fail("\n".join(lines), pytrace=False)

    cases = [
        pytest.param(index, id=_format_check_id(planned)) for index, planned in enumerate(checks)
    ]
    if settings.expected_failures is not None:
        cases.append(pytest.param(None, id="no-stale-expected-failures"))
    # Under collect_imported_tests = false, pytest takes only a module's own functions.
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    modules = (
        frame.f_globals.get("__name__") for frame in frames if frame.f_code.co_name == "<module>"
    )
    test.__module__ = next(modules, None) or __name__
    marked: Callable[..., None] = pytest.mark.parametrize("index", cases)(test)
    return marked


def _run_once_across_workers(run_check: Callable[[], Result], request: Any) -> Result:
    """Under pytest-xdist, the first worker to ask runs the check, and the others wait for it."""
    if not hasattr(request.config, "workerinput"):
        return run_check()
    shared_directory = request.getfixturevalue("tmp_path_factory").getbasetemp().parent
    result_path = shared_directory / f"{_build_test_id(request)}.pickle"
    # The operating system releases the lock if its holder dies.
    with FileLock(result_path.with_suffix(".lock")):
        if not result_path.exists():
            partial_path = result_path.with_suffix(".partial")
            partial_path.write_bytes(pickle.dumps(run_check()))
            partial_path.replace(result_path)
        stored: Result = pickle.loads(result_path.read_bytes())
    return stored


def _build_test_id(request: Any) -> str:
    """Build a file name that all cases of one test share, in every worker and every checkout.

    The hash separates modules with the same name in different directories.

    Returns:
        MODULE.TEST-HASH.
    """
    node = request.node
    module_path = Path(os.path.relpath(node.path, request.config.rootpath))
    key = f"{module_path.as_posix()}::{node.parent.name}::{node.originalname}"
    return f"{module_path.stem}.{node.originalname}-{sha256(os.fsencode(key)).hexdigest()[:8]}"


def _format_check_id(planned: Check) -> str:
    """Return the pytest id of a check, such as "standard-p1.5-agreement"."""
    p = planned.parameters.get("p")
    p_suffix = "" if p is None else f"-p{formatting.format_value(p)}"
    return f"{planned.level}{p_suffix}-{planned.claim}"
