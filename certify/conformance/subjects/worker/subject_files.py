"""Distinguishes the subject's own source files from those of the libraries that it uses."""

from __future__ import annotations

import numbers
from pathlib import Path

from .introspection import list_wrapped_objects

_STANDARD_LIBRARY = Path(numbers.__file__).resolve().parent
_MAX_WRAPPER_DEPTH = 5


class SubjectFiles:
    """The files of the top-level package of `function`, or of a standalone module's directory."""

    def __init__(self, function: object) -> None:
        source_file = _find_source_file(function, _MAX_WRAPPER_DEPTH)
        self._root = None if source_file is None else _find_root(Path(source_file).resolve())
        self._membership_cache: dict[str, bool] = {}

    def __contains__(self, file: str) -> bool:
        if file not in self._membership_cache:
            path = Path(file).resolve()
            root = _find_root(path)
            is_under_root = root == self._root or (
                root.parent == self._root and not _is_installed(path)
            )
            self._membership_cache[file] = is_under_root and path.is_file()
        return self._membership_cache[file]


def _find_source_file(function: object, max_depth: int) -> str | None:
    """Return the file that defines `function`, after unwrapping up to `max_depth` wrappers."""
    wrapped = [value for value in list_wrapped_objects(function) if callable(value)]
    if wrapped and max_depth:
        return _find_source_file(wrapped[0], max_depth - 1)
    method = getattr(function, "forward", None) or type(function).__call__
    code = getattr(function, "__code__", None) or getattr(method, "__code__", None)
    return code.co_filename if code else None


def _find_root(file: Path) -> Path:
    """Return the top-level package of `file`; with none, its directory, or itself if installed."""
    root = file
    while (root.parent / "__init__.py").exists() and root != root.parent:
        root = root.parent
    return root.parent if root == file and not _is_installed(file) else root


def _is_installed(file: Path) -> bool:
    """Return whether `file` belongs to an installed package or to the standard library."""
    is_in_site_packages = not {"site-packages", "dist-packages"}.isdisjoint(file.parts)
    return is_in_site_packages or _STANDARD_LIBRARY in file.parents
