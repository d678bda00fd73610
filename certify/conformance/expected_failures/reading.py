"""Reads and validates expected failures from a TOML file, or from mappings."""

import math
import tomllib
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import SupportsFloat, cast, get_args

from certify.arguments import require_choice, require_known_claims, validate_real
from certify.conformance.case import Fault
from certify.conformance.expected_failures.entry import (
    PIN_KEYS,
    SELECTOR_KEYS,
    ExpectedFailure,
    Pins,
)
from certify.conformance.expected_failures.failure_summary import COORDINATES, TRAITS
from certify.errors import InputError
from certify.record import Level
from lpref.tolerance import FORMATS

MAX_BYTES = 2**20
Source = str | Path | Iterable[Mapping[str, object]]
_CHOICES_BY_KEY = {
    "level": get_args(Level),
    "dtype": tuple(FORMATS),
    "fault": get_args(Fault),
    "only_with": TRAITS,
}


def load_expected_failures(source: Source, claim_ids: Collection[str]) -> list[ExpectedFailure]:
    """Parse and validate expected failures.

    Args:
        source: The path of a TOML file of `[[failure]]` tables, or such tables as mappings.
        claim_ids: The claims that an entry may name.

    Returns:
        One entry for each table, in order.

    Raises:
        InputError: The file cannot be read, or a table is invalid.
    """
    if isinstance(source, str | Path):
        source_name = str(source)
        tables = _read_tables(Path(source))
    else:
        source_name = "expected_failures"
        tables = list(source)
    entries = []
    for number, table in enumerate(tables, 1):
        try:
            entries.append(_parse_entry(table, claim_ids))
        except InputError as error:
            raise InputError(f"{source_name}, failure {number}: {error}") from None
    return entries


def _read_tables(path: Path) -> list[object]:
    """Return the unvalidated `[[failure]]` tables of the TOML file at `path`."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"it is larger than the limit of {MAX_BYTES >> 20} MiB")
        document = tomllib.loads(content.decode("utf-8-sig"))
    except RecursionError:
        raise InputError(f"{path} is nested too deeply") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path} as TOML in UTF-8: {error}") from None
    tables = document.pop("failure", [])
    if document or not isinstance(tables, list):
        raise InputError(f"{path} may hold only tables that begin with the line [[failure]]")
    return tables


def _parse_entry(table: object, claim_ids: Collection[str]) -> ExpectedFailure:
    """Validate one `[[failure]]` table, whose `claim` key may list only `claim_ids`."""
    required_keys = f"reason, and one or more of {', '.join(SELECTOR_KEYS)}"
    if not isinstance(table, Mapping) or not any(key in table for key in SELECTOR_KEYS):
        raise InputError(f"it needs the keys {required_keys}")
    for key in table:
        if key not in (*SELECTOR_KEYS, *PIN_KEYS, "reason"):
            raise InputError(
                f"{key!r} is not a key; the keys are {required_keys}, "
                f"and any of {', '.join(PIN_KEYS)}"
            )
    reason = table.get("reason")
    if not isinstance(reason, str) or not reason.strip():
        raise InputError(f"it needs a reason, which is a non-empty string; got {reason!r:.40}")
    selectors = {key: _parse_list(key, table[key]) for key in SELECTOR_KEYS if key in table}
    require_known_claims(map(str, selectors.get("claim", ())), claim_ids)
    pins = {key: _parse_pin(key, table[key]) for key in PIN_KEYS if key in table}
    return ExpectedFailure(selectors, " ".join(reason.split()), cast("Pins", pins))


def _parse_pin(key: str, value: object) -> object:
    """Validate `value` as the maximum, range or list of choices that the pin `key` takes."""
    if key.startswith("max_"):
        return validate_real(key, value, 0, math.inf)
    if key not in COORDINATES:
        return _parse_list(key, value)
    match [validate_real(key, endpoint, 0, math.inf) for endpoint in _as_list(value)]:
        case [low, high] if low <= high:
            return [low, high]
    raise InputError(f"{key} must be a range such as [1e-8, 0.1], got {value!r:.40}")


def _parse_list(key: str, value: object) -> list[object]:
    """Return `value`, which is one item or several, as a list of valid choices for `key`."""
    items = _as_list(value)
    if key == "p":
        return [_parse_p(item) for item in items]
    if key in _CHOICES_BY_KEY:
        for item in items:
            require_choice(key, item, _CHOICES_BY_KEY[key])
    return items


def _as_list(value: object) -> list[object]:
    """Return the items of a list or tuple, or else `[value]`."""
    return list(value) if isinstance(value, list | tuple) else [value]


def _parse_p(value: object) -> float:
    """Convert a number or a string such as "inf" to an exponent p ≥ 0, or raise InputError."""
    with suppress(TypeError, ValueError, OverflowError):
        p = float(cast("SupportsFloat", value))
        if p >= 0 and not isinstance(value, bool):
            return p
    raise InputError(f"p must be a number from 0 to inf, got {value!r:.40}")
