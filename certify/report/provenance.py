"""Records the machine, time and code versions that produced a certificate."""

import hashlib
import platform
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

from certify.arguments import count_available_cores
from certify.record import Certificate, Finding, Paper, Statement

_LIBRARIES = ("lp-certify", "numpy", "scipy", "numba", "mpmath", "python-flint")


@cache
def compute_code_fingerprint() -> str:
    """Hash this project's source and data files, which a version number does not identify."""
    digest = hashlib.sha256()
    for package in ("certify", "lpref"):
        root = Path(str(files(package)))
        for path in sorted(root.rglob("*"), key=Path.as_posix):
            if path.suffix in (".py", ".json", ".jsonl"):
                digest.update(path.relative_to(root).as_posix().encode())
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


@cache
def get_versions() -> dict[str, str]:
    """Return the versions of Python, the libraries and our code, on which findings depend."""
    libraries = {name: version(name) for name in _LIBRARIES}
    return {"python": platform.python_version(), **libraries, "code": compute_code_fingerprint()}


def issue_certificate(
    *,
    subject: str,
    command: Iterable[str],
    seed: int,
    alpha: float,
    settings: Mapping[str, object],
    caveats: Iterable[str],
    planned: int,
    claims: Iterable[Statement],
    findings: Iterable[Finding],
    papers: Iterable[Paper] = (),
) -> Certificate:
    """Build a `Certificate` from these fields and the current time, versions and machine.

    Returns:
        The certificate. Its `command` should omit `--only`, which `settings["only"]` lists.
    """
    return Certificate(
        subject=subject,
        command=tuple(command),
        seed=seed,
        alpha=alpha,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        versions=dict(get_versions()),
        machine={
            "system": platform.system(),
            "processor": platform.machine(),
            "cores": str(count_available_cores()),
        },
        settings=dict(settings),
        caveats=tuple(caveats),
        planned=planned,
        papers=tuple(papers),
        claims=tuple(claims),
        findings=tuple(findings),
    )
