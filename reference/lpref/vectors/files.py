"""A directory of vectors: JSON Lines files, their schema, and a manifest with their checksums."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NotRequired, TypedDict
from uuid import uuid4

DATA_DIRECTORY = Path(__file__).parent / "data"
MANIFEST_FILENAME = "manifest.json"
SCHEMA_FILENAME = "case.schema.json"
LICENCE_FILENAME = "LICENSE"


class FileLabels(TypedDict):
    """What a file holds: a p and a dtype in the first schema, and a group in the second."""

    p: NotRequired[float | str]
    dtype: NotRequired[str]
    group: NotRequired[str]


class ManifestEntry(FileLabels):
    """One file in a manifest, with its number of cases and its checksum."""

    name: str
    cases: int
    sha256: str


def read_manifest_entries(directory: Path) -> list[ManifestEntry]:
    """Read the manifest of `directory`, and return its entry for each file."""
    return list(json.loads((directory / MANIFEST_FILENAME).read_bytes())["files"])


def read_verified_lines(directory: Path, entry: ManifestEntry) -> list[bytes]:
    """Read the lines of the file that `entry` names. A wrong checksum raises ValueError."""
    content: bytes = (directory / entry["name"]).read_bytes()
    if hashlib.sha256(content).hexdigest() != entry["sha256"]:
        raise ValueError(f"{entry['name']} fails its checksum: reinstall lp-certify")
    return content.splitlines()


def write_atomically(contents: Mapping[Path, bytes]) -> None:
    """Write all files under temporary names, then rename them, so a full disk changes none."""
    temporary_paths = {path: path.with_name(f".{uuid4().hex}.partial") for path in contents}
    try:
        for path, content in contents.items():
            with temporary_paths[path].open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for path, temporary_path in temporary_paths.items():
            temporary_path.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        for temporary_path in temporary_paths.values():
            temporary_path.unlink(missing_ok=True)


def write_cases(path: Path, records: list[dict[str, object]], labels: FileLabels) -> ManifestEntry:
    """Write `records` to `path` as JSON Lines, and return its manifest entry with `labels`."""
    texts = (json.dumps(record, separators=(",", ":"), allow_nan=False) for record in records)
    content = "".join(f"{text}\n" for text in texts).encode()
    write_atomically({path: content})
    checksum = hashlib.sha256(content).hexdigest()
    return {"name": path.name, **labels, "cases": len(records), "sha256": checksum}


def write_manifest(
    directory: Path, version: int, notes: dict[str, str], entries: list[ManifestEntry]
) -> int:
    """Write the manifest of the file `entries` and the family `notes`; return the case count."""
    total: int = sum(entry["cases"] for entry in entries)
    header = {"format": version, "schema": SCHEMA_FILENAME, "cases": total, "families": notes}
    text = json.dumps(header | {"files": entries}, indent=1) + "\n"
    write_atomically({directory / MANIFEST_FILENAME: text.encode()})
    return total
