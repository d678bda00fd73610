"""Stores the results of finished tasks on disk, so that a killed run can resume."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from certify.execution.sources import is_package_modified_since_import
from certify.report.atomic import raise_as_write_error, write_atomically
from certify.report.provenance import get_versions


@dataclass(frozen=True)
class CheckpointStore:
    """A directory with one JSON file for each finished task.

    A checkpoint is found only with the key, source code and library versions that produced it.
    Keys and results are JSON values.
    """

    directory: Path

    def load_result(self, key: object) -> object | None:
        """Return the result stored under `key`, or None if its file is missing or corrupt."""
        try:
            result: object = json.loads(self._get_path(key).read_bytes())
        except FileNotFoundError, ValueError:
            return None
        return result

    def save_result(self, key: object, result: object) -> None:
        """Store `result` as JSON under `key`, unless lp-certify's source changed since import."""
        if is_package_modified_since_import():
            return
        with raise_as_write_error(self.directory):
            self.directory.mkdir(parents=True, exist_ok=True)
        write_atomically({self._get_path(key): json.dumps(result)})

    def delete_results(self, keys: Iterable[object]) -> None:
        """Delete the checkpoints of `keys`, and the directory unless another run still uses it."""
        with suppress(OSError):
            for key in keys:
                self._get_path(key).unlink(missing_ok=True)
            self.directory.rmdir()

    def _get_path(self, key: object) -> Path:
        """Return the checkpoint file of `key`, named by a hash of `key` and the versions."""
        identity = json.dumps([key, get_versions()], sort_keys=True)
        return self.directory / f"{hashlib.sha256(identity.encode()).hexdigest()}.json"
