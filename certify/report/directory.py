"""The report directory: the files of the latest run, and those of the run before in previous/."""

import os
from contextlib import suppress
from pathlib import Path

from certify.errors import InputError
from certify.record import Certificate
from certify.report import junit, storage
from certify.report.atomic import (
    attach_result,
    lock_directory,
    raise_as_write_error,
    suppress_disk_full,
    write_atomically,
)
from certify.report.storage import CERTIFICATE_FILENAME
lazy from certify.report import html

PAGE_FILENAME = "index.html"
JUNIT_FILENAME = "junit.xml"
# The text near the start of each file that shows that lp-certify wrote it.
_SIGNATURES = {
    PAGE_FILENAME: f'<meta name="generator" content="{storage.GENERATOR}">',
    JUNIT_FILENAME: f'<testsuites name="{storage.GENERATOR}">',
    CERTIFICATE_FILENAME: f'"generator": "{storage.GENERATOR}"',
}
_SIGNATURE_SEARCH_BYTES = 1024


def archive_previous_report(directory: Path) -> None:
    """Move the report in `directory` to previous/, so that a stale pass is never read as current.

    Raises:
        InputError: `directory` is read-only, or a file that would be moved or replaced was not
            written by lp-certify. No file has changed.
    """
    if directory.is_dir() and not os.access(directory, os.W_OK):
        raise InputError(f"cannot write to {directory}")
    with suppress_disk_full(), lock_directory(directory):
        _move_report_to_previous(directory)


def _move_report_to_previous(directory: Path) -> None:
    """Replace the report in previous/ by that in `directory`, whose lock the caller holds."""
    report_files = _list_report_files(directory)
    if not report_files:
        return
    archive_directory = directory / "previous"
    archived_files = _list_report_files(archive_directory)
    archive_directory.mkdir(exist_ok=True)
    for path in archived_files:
        path.unlink(missing_ok=True)
    for path in report_files:
        path.replace(archive_directory / path.name)


def publish(certificate: Certificate, folder: str | Path) -> Path:
    """Write a certificate as certificate.json, index.html and junit.xml.

    An existing report moves to the subdirectory previous/. Concurrent calls are serialized, so the
    directory and previous/ each hold the files of one run.

    Args:
        certificate: The certificate to write.
        folder: The output directory, which is created if necessary.

    Returns:
        The path of index.html.

    Raises:
        InputError: A file that would be replaced was not written by lp-certify.
        WriteError: A file cannot be written. Its `result` is the certificate.

    Examples:
        >>> import tempfile
        >>> import certify
        >>> certificate = certify.run(only=["cube-packing"])
        >>> with tempfile.TemporaryDirectory() as directory:
        ...     certify.publish(certificate, directory).name
        'index.html'
    """
    directory = Path(folder)
    certificate_path = directory / CERTIFICATE_FILENAME
    certificate_json = storage.serialize_certificate(certificate)
    with (
        attach_result(certificate),
        raise_as_write_error(certificate_path),
        lock_directory(directory),
    ):
        _move_report_to_previous(directory)
        # Write the certificate first, so that an exception in a view cannot lose it.
        write_atomically({certificate_path: certificate_json})
        write_atomically({directory / JUNIT_FILENAME: junit.render_xml(certificate)})
        write_atomically({directory / PAGE_FILENAME: html.render_page(certificate)})
    return directory / PAGE_FILENAME


def _list_report_files(directory: Path) -> list[Path]:
    """Return the report files in `directory`; raise InputError if one lacks our signature."""
    paths = []
    for filename, signature in _SIGNATURES.items():
        path = directory / filename
        with suppress(FileNotFoundError, NotADirectoryError), path.open("rb") as file:
            if signature.encode() not in file.read(_SIGNATURE_SEARCH_BYTES):
                raise InputError(f"{path} is not from lp-certify; move it or choose another --out")
            paths.append(path)
    return paths
