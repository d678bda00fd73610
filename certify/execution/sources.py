"""Detects changes to the files that a result depends on.

A file's *stamp* is its content hash, or its size and modification time (`compute_stamp`).
"""

import hashlib
import sys
import sysconfig
import time
from pathlib import Path

# Maps a file's path to the stamp that it had when it was read.
type Stamps = dict[str, str]

PROJECT_PACKAGES = ("certify", "lpref")
MISSING_FILE_STAMP = "missing"
_MAX_HASHED_BYTES = 2**24
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


def compute_stamp(file: str) -> str:
    """Return the SHA-256 of `file`, or its size and modification time if installed or large."""
    try:
        status = Path(file).stat()
        if is_installed(file) or status.st_size > _MAX_HASHED_BYTES:
            return f"{status.st_size} {status.st_mtime_ns}"
        return hashlib.sha256(Path(file).read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    except OSError:
        return MISSING_FILE_STAMP


def is_installed(file: str) -> bool:
    """Return whether `file` belongs to an installed package or to the standard library."""
    return "site-packages" in file or "dist-packages" in file or file.startswith(_STANDARD_LIBRARY)


def find_changed_files(stamps: Stamps) -> list[str]:
    """Return the files whose current stamp differs from the one recorded in `stamps`."""
    return [file for file, stamp in stamps.items() if compute_stamp(file) != stamp]


def get_module_files() -> dict[str, str]:
    """Map the name of each loaded module that has a file to that file's path."""
    # Read __dict__, because a lazy module imports itself on access to a missing attribute.
    files = {
        name: getattr(module, "__dict__", {}).get("__file__")
        for name, module in sys.modules.copy().items()
    }
    return {name: file for name, file in files.items() if isinstance(file, str)}


def is_modified_since(file: str, timestamp: float) -> bool:
    """Return whether `file` was modified between the Unix time `timestamp` and now."""
    try:
        # A modification time in the future comes from another machine's clock, and is ignored.
        return timestamp < Path(file).stat().st_mtime <= time.time()
    except OSError:
        return False


def is_package_modified_since_import() -> bool:
    """Return whether a loaded module of certify or lpref was modified after certify was imported.

    Returns:
        True if the code fingerprint, which is read from disk, may not match the running code.
    """
    import_time = sys.modules["certify"].IMPORTED_AT
    return any(
        name.partition(".")[0] in PROJECT_PACKAGES and is_modified_since(file, import_time)
        for name, file in get_module_files().items()
    )
