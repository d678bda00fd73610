"""Writes files so that a kill, a full disk or a concurrent writer leaves each whole or absent."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

lazy from filelock import FileLock

from certify.errors import WriteError

DISK_FULL_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def write_atomically(contents: Mapping[Path, str | bytes], obsolete: Iterable[Path] = ()) -> None:
    """Write all `contents` to temporary files, delete `obsolete`, then rename the files in order.

    Raises:
        WriteError: A file cannot be written. If the disk is full, no existing file has changed.
    """
    temporary_paths: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            # This turns a lone surrogate from a subject into a valid JSON escape.
            data = (
                content.encode(errors="backslashreplace") if isinstance(content, str) else content
            )
            with raise_as_write_error(path):
                target = path.resolve()
                if target.exists() and not target.is_file():
                    target.write_bytes(data)  # A rename would replace the device or pipe itself.
                    continue
                temporary = temporary_paths[target] = target.with_name(f".{uuid4().hex}.partial")
                with temporary.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                with suppress(OSError):  # A new file, or a file system without permissions.
                    shutil.copymode(target, temporary)
        for path in obsolete:
            path.unlink(missing_ok=True)
        for target, temporary in temporary_paths.items():
            with raise_as_write_error(target):
                temporary.replace(target)
    finally:
        for temporary in temporary_paths.values():
            with suppress(OSError):
                temporary.unlink()


@contextmanager
def lock_directory(directory: Path) -> Iterator[None]:
    """Create `directory`, and exclude other threads and processes that lock it. Not reentrant."""
    lock_path = directory / ".certify.lock"
    directory.mkdir(parents=True, exist_ok=True)
    with FileLock(lock_path):
        try:
            yield
        finally:
            # A waiter that locks the deleted file notices it, and retries on a new one.
            with suppress(OSError):
                lock_path.unlink()


@contextmanager
def raise_as_write_error(path: str | Path) -> Iterator[None]:
    """Convert an OSError to a WriteError that names `path`."""
    try:
        yield
    except WriteError:
        raise
    except OSError as error:
        raise WriteError(error.errno, error.strerror or str(error), str(path)) from error


@contextmanager
def attach_result(result: object) -> Iterator[None]:
    """Store `result` in any WriteError, so that the caller can still report it."""
    try:
        yield
    except WriteError as error:
        error.result = result
        raise


@contextmanager
def suppress_disk_full() -> Iterator[None]:
    """Ignore a full disk in a setup step, so that the result is still computed and printed."""
    try:
        yield
    except OSError as error:
        if error.errno not in DISK_FULL_ERRNOS:
            raise
