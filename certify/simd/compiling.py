"""How kernels are compiled and cached."""

import ast
import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba

from certify.errors import InputError
from certify.simd.caching import KernelCache

if numba.config.DISABLE_JIT:
    raise InputError("NUMBA_DISABLE_JIT is set, but the kernels run only when compiled: unset it")

# Division by zero gives inf or NaN, as in NumPy; a check for it would slow every loop.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def helper(function: Callable[..., Any], **options: bool) -> Any:
    """Compile `function` for calls from compiled code only. It must not allocate arrays."""
    return numba.njit(no_cpython_wrapper=True, _nrt=False, **_OPTIONS, **options)(function)


def inlined(function: Callable[..., Any]) -> Any:
    """Compile `function` as an inlined `helper`, for when a call costs more than its work."""
    return helper(function, forceinline=True)


def kernel(function: Callable[..., Any], allocates: bool = True) -> Any:
    """Compile `function` for calls from Python. It releases the GIL and is cached on disk.

    Args:
        function: The Python function to compile on its first call.
        allocates: Whether it creates arrays. If not, its views need no reference counting.

    Returns:
        The numba dispatcher.
    """
    # numba watches only the kernel's own file. The name of the cache entry covers its callees.
    function.__qualname__ = f"{function.__name__}_{_hash_sources(function.__module__)}"
    dispatcher = numba.njit(nogil=True, _nrt=allocates, **_OPTIONS)(function)
    with suppress(RuntimeError, OSError):  # No directory is writable: each process compiles.
        dispatcher._cache = KernelCache(function)
    return dispatcher


@cache
def _hash_sources(module: str) -> str:
    """Hash the source of `module` and of all that it imports, in turn, from its own project.

    Imports are resolved to files without running them. The hash is therefore the same whether or
    not a lazy import has been used yet, and lazy imports may form a cycle.

    Returns:
        16 hexadecimal digits.
    """
    sources: dict[str, bytes] = {}
    pending = [module]
    while pending:
        name = pending.pop()
        if name not in sources:
            sources[name], imported_modules = _read_module(name)
            pending.extend(imported_modules)
    content = b"".join(hashlib.sha256(sources[name]).digest() for name in sorted(sources))
    return hashlib.sha256(content).hexdigest()[:16]


@cache
def _read_module(module: str) -> tuple[bytes, list[str]]:
    """Return the source of `module`, and the modules of its project that it imports."""
    path = _find_source_file(module)
    source = path.read_bytes() if path else b""
    imported_modules = []
    for node in ast.parse(source).body:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        for alias in node.names:
            parent = getattr(node, "module", None) or alias.name
            if _get_root_package(parent) in ("certify", _get_root_package(module)):
                child = f"{parent}.{alias.name}"
                imported_modules.append(child if _find_source_file(child) else parent)
    return source, imported_modules


def _get_root_package(module: str) -> str:
    """Return the first component of the dotted name `module`."""
    root_name, _, _ = module.partition(".")
    return root_name


def _find_source_file(module: str) -> Path | None:
    """Return the file of `module`, whose top-level package is imported, or None if it has none."""
    root_name, *parts = module.split(".")
    root = sys.modules[root_name]
    if not parts:
        filename = getattr(root, "__file__", None)
        return Path(filename) if filename else None
    for directory in getattr(root, "__path__", ()):
        stem = Path(directory, *parts)
        for path in (stem / "__init__.py", stem.with_suffix(".py")):
            if path.is_file():
                return path
    return None
