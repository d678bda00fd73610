"""Loads the current version of a user's function, in a process that may have run an older one.

An audit hook records each file that is executed or read while the function is imported or called.
"""

import importlib.util
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import psutil

from certify.errors import IncompleteError
from certify.execution.sources import (
    MISSING_FILE_STAMP,
    PROJECT_PACKAGES,
    Stamps,
    compute_stamp,
    find_changed_files,
    get_module_files,
    is_installed,
    is_modified_since,
)

# The arguments of an audit event; their types depend on the event.
type AuditArguments = tuple[Any, ...]

_NEVER_UNLOADED_PACKAGES = (*PROJECT_PACKAGES, "__main__", "__mp_main__")


class UserCodeLoader:
    """Caches the user's function that this process loaded last, and tracks its dependencies.

    Attributes:
        stamps: The hash or mtime (`compute_stamp`) of each file that the function depends on.
    """

    def __init__(self) -> None:
        self.stamps: Stamps = {}
        self._cached_key: object = None
        self._cached_value: object = None
        self._imported_modules: set[str] = set()
        self._tracked_thread_id: int | None = None
        sys.addaudithook(self._record_accessed_file)

    def load[T](self, key: object, load_function: Callable[[], T]) -> T:
        """Return `load_function()`, cached until `key` or a file that it depends on changes."""
        changed_files = find_changed_files(self.stamps)
        if key != self._cached_key or changed_files:
            self._unload_modules(changed_files)
            installed = {file: stamp for file, stamp in self.stamps.items() if is_installed(file)}
            self.stamps = _stamp_loaded_modules() | installed
            with self.track_files():
                self._cached_value = load_function()
            self._cached_key = key
        return cast("T", self._cached_value)

    @contextmanager
    def track_files(self) -> Iterator[None]:
        """Add to `stamps` each file that this thread reads or executes inside the context."""
        modules_before = set(sys.modules)
        previous_dont_write_bytecode = sys.dont_write_bytecode
        self._tracked_thread_id = threading.get_ident()
        # Cached bytecode looks valid after an edit that keeps the size, within the same second.
        sys.dont_write_bytecode = True
        try:
            yield
        finally:
            self._tracked_thread_id = None
            sys.dont_write_bytecode = previous_dont_write_bytecode
            self._imported_modules |= sys.modules.keys() - modules_before

    def find_conflicting_files(self, remote_stamps: Stamps) -> list[str]:
        """Return the user's source files in another process's `remote_stamps` that differ here."""
        local_stamps: dict[str, set[str]] = {}
        for file, stamp in self.stamps.items():
            local_stamps.setdefault(_get_portable_name(file), set()).add(stamp)

        def differs_locally(file: str, remote_stamp: str) -> bool:
            """Compare with the file at the same path, and with loaded files of the same name."""
            if compute_stamp(file) not in (remote_stamp, MISSING_FILE_STAMP):
                return True
            return remote_stamp not in local_stamps.get(_get_portable_name(file), {remote_stamp})

        return [
            file
            for file, stamp in remote_stamps.items()
            if _is_user_source(file) and differs_locally(file, stamp)
        ]

    def _unload_modules(self, changed_files: list[str]) -> None:
        """Remove from `sys.modules` what the cached function imported, and clear the cache.

        If any module of the user's is stale, remove all of them.

        Raises:
            IncompleteError: One of `changed_files` is a loaded module that cannot be reloaded.
        """
        module_files = get_module_files()
        process_start_time = psutil.Process().create_time()
        for file in set(changed_files) & set(module_files.values()):
            if not _is_user_source(file):
                raise IncompleteError(
                    f"{file} changed after this process loaded it; restart Python or the workers"
                )
        user_modules = {
            name: file
            for name, file in module_files.items()
            if _is_user_source(file) and name.partition(".")[0] not in _NEVER_UNLOADED_PACKAGES
        }
        stale_files = [
            file
            for file in user_modules.values()
            if file in changed_files
            or (file not in self.stamps and is_modified_since(file, process_start_time))
        ]
        for file in stale_files:
            with suppress(OSError):
                Path(importlib.util.cache_from_source(file)).unlink()
        for name in user_modules:
            if stale_files or name in self._imported_modules:
                del sys.modules[name]
        importlib.invalidate_caches()
        self._cached_key = None
        self._imported_modules = set()

    def _record_accessed_file(self, event: str, arguments: AuditArguments) -> None:
        """As an audit hook, stamp the file that `event` accesses, if this thread is tracked."""
        if self._tracked_thread_id is None or self._tracked_thread_id != threading.get_ident():
            return
        file = _get_accessed_file(event, arguments)
        if not isinstance(file, str | Path) or "__pycache__" in str(file):
            return
        path = Path(file).absolute()
        # Suspend tracking, because computing the stamp opens the file and reenters this hook.
        self._tracked_thread_id = None
        with suppress(OSError, ValueError):
            # The size test excludes the kernel's volatile files under /proc.
            if str(path) not in self.stamps and path.is_file() and path.stat().st_size:
                self.stamps[str(path)] = compute_stamp(str(path))
        self._tracked_thread_id = threading.get_ident()


@cache
def get_user_code_loader() -> UserCodeLoader:
    """Return this process's loader. It is a singleton because an audit hook cannot be removed."""
    return UserCodeLoader()


def _stamp_loaded_modules() -> Stamps:
    """Map each loaded module's file to its hash or mtime, except in lp-certify and the stdlib.

    Importing a loaded module raises no audit event, so each counts as a dependency.

    Returns:
        The stamps. An installed package has only that of its top-level file, which every
        reinstallation writes.
    """
    return {
        file: compute_stamp(file)
        for name, file in get_module_files().items()
        if name.partition(".")[0] not in (*PROJECT_PACKAGES, *sys.stdlib_module_names)
        and not ("." in name and is_installed(file))
    }


def _get_accessed_file(event: str, arguments: AuditArguments) -> object:
    """Return the path or descriptor that the audit `event` reads or executes, or None."""
    match event, arguments:
        case "exec", (code, *_):
            return getattr(code, "co_filename", None)
        case "import", (_, file, *_):
            return file
        case "open", (file, _, flags, *_) if not flags & (os.O_WRONLY | os.O_RDWR):
            return file
        case "ctypes.dlopen", (file, *_):
            return file
    return None


def _is_user_source(file: str) -> bool:
    """Return whether `file` is Python source outside the installed packages."""
    return file.endswith(".py") and not is_installed(file)


def _get_portable_name(file: str) -> str:
    """Return the stem of `file`, or its package's, which unlike a path is machine-independent."""
    path = Path(file)
    return path.parent.name if path.stem in ("__init__", "__main__") else path.stem
