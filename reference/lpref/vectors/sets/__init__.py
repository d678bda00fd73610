"""The golden vectors of the second schema: every set but the plain ball, and every prox."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from lpref.sets import KINDS
from lpref.sets.parameters import Role
from lpref.sets.tolerance import DIRECTION_PARAMETERS, list_parameter_names
from lpref.sets.traits import Input
from lpref.tolerance import get_format
from lpref.vectors import files
from lpref.vectors.generation import format_group_name
from lpref.vectors.sets.case import SetCase, solve_set_case
from lpref.vectors.sets.families import FAMILIES, Nested, list_inputs, map_nested

__all__ = ["FAMILIES", "GROUPS", "SetCase", "generate_cases", "list_inputs", "load"]

DATA_DIRECTORY = files.DATA_DIRECTORY / "sets"

_SCHEMA_VERSION = 2
_PROX_PREFIX = "prox-"
_FLOAT32_P = (None, 1, 2)

GROUPS: dict[str, tuple[float | None, ...]] = {
    **{kind: set_class.vector_spec.p_values for kind, set_class in KINDS.items()},
    **{
        _PROX_PREFIX + kind: set_class.vector_spec.prox_p_values
        for kind, set_class in KINDS.items()
        if set_class.vector_spec.prox_p_values
    },
}
"""The stem of each file, with its p in float64. Those in _FLOAT32_P come in float32 too."""


def generate_cases(group: str, p: float | None = None, dtype: str = "float64") -> Iterator[SetCase]:
    """Yield the proved cases of `group`, which is a kind or "prox-" and a kind, at any `p`."""
    kind = group.removeprefix(_PROX_PREFIX)
    is_prox = kind != group
    required_names = set() if is_prox else set(KINDS[kind].vector_spec.needs_any_of)
    round_number = get_format(dtype).round
    id_prefix = f"{group}-{dtype if p is None else format_group_name(p, dtype)}"
    family_counts: Counter[str] = Counter()
    for family, y, parameters in list_inputs(kind, p, dtype, prox=is_prox):
        family_counts[family] += 1
        if required_names and required_names.isdisjoint(parameters):
            continue
        rounded: dict[str, Nested] = {
            name: value if name == "p" else map_nested(round_number, value)
            for name, value in parameters.items()
        }
        directions = (entry for name in DIRECTION_PARAMETERS for entry in rounded.get(name, ()))
        if any(math.isinf(entry) for entry in directions):  # It overflowed in `dtype`.
            continue
        case_input = Input(family, map_nested(round_number, y), rounded)
        case_id = f"{id_prefix}-{family}-{family_counts[family]}"
        yield solve_set_case(kind, case_input, dtype, case_id)


def load(group: str | None = None) -> list[SetCase]:
    """Load the stored cases of `group`, or of all `GROUPS`. A wrong checksum raises ValueError."""
    return [
        SetCase(**json.loads(line))
        for entry in files.read_manifest_entries(DATA_DIRECTORY)
        if group in (None, entry["group"])
        for line in files.read_verified_lines(DATA_DIRECTORY, entry)
    ]


def write_groups(directory: Path, groups: Iterable[str]) -> int:
    """Generate `groups` into `directory`, with their schema and manifest; return the case count."""
    entries = []
    for group in groups:
        records = [
            case.to_json()
            for dtype in ("float64", "float32")
            for p in GROUPS[group]
            if dtype == "float64" or p in _FLOAT32_P
            for case in generate_cases(group, p, dtype)
        ]
        entries.append(files.write_cases(directory / f"{group}.jsonl", records, {"group": group}))
    files.write_atomically({directory / files.SCHEMA_FILENAME: _render_schema().encode()})
    return files.write_manifest(directory, _SCHEMA_VERSION, FAMILIES, entries)


def _render_schema() -> str:
    """Return the stored JSON Schema, with its kinds and parameter names taken from the registry."""
    text = (DATA_DIRECTORY / files.SCHEMA_FILENAME).read_text("utf-8")
    enums = {"kind": list(KINDS), "propertyNames": ["kind", *list_parameter_names(*Role)]}
    for key, names in enums.items():
        text = re.sub(rf'(?<="{key}": {{"enum": )\[.*?\]', json.dumps(names), text)
    return text
