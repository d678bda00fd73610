"""The disk cache of compiled kernels. No state of it can stop a kernel, or make one wrong.

numba numbers the files of a function through a shared index, so two processes that compile two
signatures at once can write one file; and it trusts what it reads. Here a file is named after all
that its code depends on, appears in one step, and carries a checksum.
"""

import hashlib
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps


class KernelCache(FunctionCache):  # type: ignore[misc]
    """One file for each signature, CPU and version of numba."""

    def _get_entry_path(self, signature: Any, codegen: Any) -> Path:
        """Return the cache file for `signature` on the CPU that `codegen` targets."""
        key = repr(([*map(str, signature)], codegen.magic_tuple(), numba.__version__))
        digest = hashlib.sha256(key.encode()).hexdigest()[:16]
        return Path(self.cache_path, f"{self._impl.filename_base}.{digest}.nbc")

    def _load_overload(self, signature: Any, context: Any) -> Any:
        """Return the cached code for `signature`, or None if its file is missing or corrupt."""
        path = self._get_entry_path(signature, context.codegen())
        with suppress(OSError):
            checksum, _, content = path.read_bytes().partition(b"\n")
            if checksum == _compute_checksum(path, content):
                return self._impl.rebuild(context, pickle.loads(content))
        return None

    def _save_overload(self, signature: Any, compiled: Any) -> None:
        """Write `compiled` to the file for `signature` atomically, ignoring I/O errors."""
        if not self._impl.check_cachable(compiled):
            return
        path = self._get_entry_path(signature, compiled.codegen)
        content = dumps(self._impl.reduce(compiled))
        temporary_path = path.with_name(uuid4().hex)
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                temporary_path.write_bytes(_compute_checksum(path, content) + b"\n" + content)
                temporary_path.replace(path)
            finally:
                temporary_path.unlink(missing_ok=True)


def _compute_checksum(path: Path, content: bytes) -> bytes:
    """Return the SHA-256 of the name of `path` and `content`, so a renamed file is invalid."""
    return hashlib.sha256(path.name.encode() + content).hexdigest().encode()
