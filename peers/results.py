"""The check of one entry, with its failures confirmed and its result stored for resuming."""

import hashlib
import json
import time
from dataclasses import asdict, dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple, get_args

import certify
import lpref
from certify.conformance.check import check
from certify.conformance.selection import plan_checks
from certify.conformance.settings import Settings
from certify.conformance.statements import STATEMENTS
from certify.record import Certificate, Finding, Level, status_of
from certify.report import formatting
from certify.report.atomic import write_atomically
from peers.confirm import confirm_failure
from peers.entries import CheckOptions, Entry

_STATUS_LABELS = {"certified": "passes", "refuted": "fails", "inconclusive": "inconclusive"}
_RESULT_FILENAME = "result.json"


@dataclass(frozen=True)
class Result:
    """The stored result of one entry.

    Attributes:
        version: The library's version.
        made_from: A fingerprint of the code and options behind the result.
        max_dimension: The limit of --max-dimension, if it was given.
        seconds: How long the checks took.
        levels: The status at each level, and of "within" and "gradient" where they were checked.
        faults: The confirmed counterexamples, one for each cause.
    """

    version: str
    made_from: str
    max_dimension: int | None
    seconds: float
    levels: dict[str, str]
    faults: list[dict[str, str]]


class CertificateSummary(NamedTuple):
    """The `levels` and `faults` of a `Result`."""

    levels: dict[str, str]
    faults: list[dict[str, str]]


def load_result(entry: Entry, output_directory: Path) -> Result | None:
    """Load the result of `entry` from `output_directory`, or return None if there is none."""
    path = output_directory / entry.directory_name / _RESULT_FILENAME
    return Result(**json.loads(path.read_bytes())) if path.exists() else None


def is_current(entry: Entry, output_directory: Path, max_dimension: int | None) -> bool:
    """Return whether the stored result of `entry` comes from the present code and options."""
    result = load_result(entry, output_directory)
    return result is not None and result.made_from == _compute_fingerprint(entry, max_dimension)


def check_entry(entry: Entry, output_directory: Path, max_dimension: int | None) -> Result:
    """Run the checks of `entry`, and store certificates and result under `output_directory`."""
    directory = output_directory / entry.directory_name
    start_time = time.monotonic()
    (directory / _RESULT_FILENAME).unlink(missing_ok=True)
    limits = filter(None, (max_dimension, entry.options.get("max_dimension")))
    options: CheckOptions = entry.options | {"max_dimension": min(limits, default=None)}
    levels, faults = summarise_certificate(check(entry.subject, out=directory, **options), options)
    if entry.within and levels["standard"] != "passes":
        certificate = check(entry.subject, out=directory / "within", **options | entry.within)
        levels["within"] = _STATUS_LABELS[certificate.status]
    result = Result(
        version=version(entry.distribution),
        made_from=_compute_fingerprint(entry, max_dimension),
        max_dimension=max_dimension,
        seconds=round(time.monotonic() - start_time, 1),
        levels=levels,
        faults=faults,
    )
    write_atomically({directory / _RESULT_FILENAME: json.dumps(asdict(result), indent=1)})
    return result


def summarise_certificate(certificate: Certificate, options: CheckOptions) -> CertificateSummary:
    """Reduce `certificate` to a status for each level; "fails" needs a confirmed counterexample."""
    config = plan_checks(Settings(**options), True, STATEMENTS).specs[0].config
    set_parameters = dict(config.constraint_set.parameters)
    if config.is_prox:
        set_parameters.pop("radius", None)
    levels: dict[str, str] = {}
    faults_by_cause: dict[str, dict[str, str]] = {}
    for level, findings in _group_by_level(certificate).items():
        levels[level] = _STATUS_LABELS[status_of(findings)]
        is_confirmed = False
        for finding in findings:
            example = finding.counterexample
            if not example or (is_confirmed and example.cause in faults_by_cause):
                continue
            if symptom := confirm_failure(finding, config.constraint_set.kind, set_parameters):
                is_confirmed = True
                fields = formatting.format_counterexample(example)
                fault = {"level": level, **fields, "confirmed": symptom}
                faults_by_cause.setdefault(example.cause, fault)
        if levels[level] == "fails" and not is_confirmed:
            levels[level] = "unconfirmed"
    return CertificateSummary(levels, list(faults_by_cause.values()))


def _group_by_level(certificate: Certificate) -> dict[str, list[Finding]]:
    """Group the findings by level, with those about gradients under "gradient" instead."""
    groups: dict[str, list[Finding]] = {level: [] for level in get_args(Level)}
    for finding in certificate.findings:
        key = "gradient" if finding.claim.startswith("gradient") else str(finding.level)
        groups.setdefault(key, []).append(finding)
    return groups


def _compute_fingerprint(entry: Entry, max_dimension: int | None) -> str:
    """Hash all that a result depends on: the entry, the library's version and our source."""
    terms = entry.subject, entry.options, entry.within, max_dimension, version(entry.distribution)
    return hashlib.sha256(f"{terms}{_hash_source_code()}".encode()).hexdigest()


@cache
def _hash_source_code() -> str:
    """Return the SHA-256 of the source of certify, lpref and this package."""
    roots = (Path(file).parent for file in (certify.__file__, lpref.__file__, __file__))
    paths = (path for root in roots for path in sorted(root.rglob("*.py")))
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()
