"""The plain ball's golden vectors on disk, one file for each p and dtype; and the export."""

import json
import math
from collections.abc import Iterable
from pathlib import Path

from lpref.vectors import files
from lpref.vectors.case import Case, encode_p
from lpref.vectors.files import DATA_DIRECTORY, LICENCE_FILENAME, MANIFEST_FILENAME, SCHEMA_FILENAME
from lpref.vectors.generation import FAMILIES, format_group_name, generate

_SCHEMA_VERSION = 1
_CONVEX_P = (1, 1 + 1e-9, 1.01, 1.1, 1.37, 1.5, 2, 2.718, 3, 4, 10, 100, 1e7, math.inf)
GOLDEN_P = {
    "float64": (0, 0.1, 0.37, 0.5, 0.9, *_CONVEX_P),
    "float32": (0, 0.5, 1, 1.37, 1.5, 2, 3, math.inf),
}


def stored() -> list[tuple[float, str]]:
    """List the groups of golden vectors of the plain ball.

    Returns:
        Every (p, dtype) that has a file.

    Examples:
        >>> (1.5, "float32") in stored()
        True
    """
    return [
        (float(entry["p"]), entry["dtype"]) for entry in files.read_manifest_entries(DATA_DIRECTORY)
    ]


def load(p: float | None = None, dtype: str | None = None) -> list[Case]:
    """Load golden vectors of the plain ball.

    Args:
        p: Load only the cases with this p; None for every p.
        dtype: Load only the cases of this type; None for both.

    Returns:
        The matching cases, which may be none.

    Raises:
        ValueError: A file fails its checksum.

    Examples:
        >>> load(1, "float64")[0].id
        'p1-float64-textbook-1'
    """
    return [
        Case.from_json(json.loads(line))
        for entry in files.read_manifest_entries(DATA_DIRECTORY)
        if p in (None, float(entry["p"])) and dtype in (None, entry["dtype"])
        for line in files.read_verified_lines(DATA_DIRECTORY, entry)
    ]


def cases(p: float, dtype: str = "float64") -> list[Case]:
    """Load the golden vectors at `p`, or generate the same families if none are stored.

    Args:
        p: Any value in [0, inf].
        dtype: The floating-point type of the inputs.

    Returns:
        The proved cases.

    Raises:
        ValueError: `p` or `dtype` is invalid, or a file fails its checksum.

    Examples:
        >>> cases(2)[0].y
        (2.0, 1.0)
    """
    return load(p, dtype) or generate(p, dtype)


def export(directory: str | Path) -> list[Path]:
    """Copy the vectors, licence, schemas and manifests into a directory.

    Args:
        directory: The destination, which is created if necessary. The plain ball's files go at
            its top, and those of the second schema in its subdirectory `sets`.

    Returns:
        The paths written.

    Raises:
        OSError: A file could not be written.

    Examples:
        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as directory:
        ...     export(directory)[-1].name
        'manifest.json'
    """
    output_directory = Path(directory)
    (output_directory / "sets").mkdir(parents=True, exist_ok=True)
    set_filenames = [
        *(entry["name"] for entry in files.read_manifest_entries(DATA_DIRECTORY / "sets")),
        SCHEMA_FILENAME,
        MANIFEST_FILENAME,
    ]
    ball_filenames = [
        *(entry["name"] for entry in files.read_manifest_entries(DATA_DIRECTORY)),
        LICENCE_FILENAME,
        SCHEMA_FILENAME,
        MANIFEST_FILENAME,
    ]
    names = [*(f"sets/{name}" for name in set_filenames), *ball_filenames]
    contents = {output_directory / name: (DATA_DIRECTORY / name).read_bytes() for name in names}
    files.write_atomically(contents)
    return list(contents)


def write_groups(directory: Path, groups: Iterable[tuple[float, str]]) -> int:
    """Generate each (p, dtype) into `directory`, with a manifest; return the number of cases."""
    entries = []
    for p, dtype in groups:
        records = [case.to_json() for case in generate(p, dtype)]
        path = directory / f"{format_group_name(p, dtype)}.jsonl"
        entries.append(files.write_cases(path, records, {"p": encode_p(float(p)), "dtype": dtype}))
    notes = {name: family.note for name, family in FAMILIES.items()}
    return files.write_manifest(directory, _SCHEMA_VERSION, notes, entries)
