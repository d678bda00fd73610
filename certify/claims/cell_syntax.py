"""The text form of a cell, as in `--at p=1.3,d=1e12,sigma=0.01`."""

import json
import re
from collections.abc import Collection, Mapping

from certify.errors import InputError
from certify.expressions import parse_expression


def format_cell(cell: Mapping[str, object]) -> str:
    """Return `cell` as `name=value,...`, the syntax of `--at`."""
    return ",".join(f"{name}={format_value(value)}" for name, value in cell.items())


def format_value(value: object) -> str:
    """Return one value of a cell as text: compact JSON for a list, and `str` otherwise."""
    is_list = isinstance(value, list | tuple)
    return json.dumps(value, separators=(",", ":")) if is_list else str(value)


def split_assignments(text: str, parameter_names: Collection[str]) -> dict[str, str]:
    """Split `name=value,...` into names and unparsed values.

    Args:
        text: The argument of `--at`.
        parameter_names: The claim's parameters. A set's name, such as `ball:p=1,d=7`, contains
            assignments too, and extends up to the next of these names.

    Returns:
        The text of each value, by name.

    Raises:
        InputError: If an item has no `=`, or a name is repeated.
    """
    assignments: dict[str, str] = {}
    previous_name = ""
    for item in re.split(r",(?=\s*\w+\s*=)", text):
        name, equals, value = (part.strip() for part in item.partition("="))
        follows_set_name = previous_name and re.match(r"[a-z]+:", assignments[previous_name])
        if follows_set_name and name not in parameter_names:
            assignments[previous_name] += f",{item}"
        elif not equals or name in assignments:
            raise InputError(f"at must be like p=1.5,d=1000, with no name twice, got {text!r}")
        else:
            assignments[name] = value
            previous_name = name
    return assignments


def parse_number(value: object, **variables: float) -> object:
    """Evaluate text such as 1000, 1/16 or 10*d^-1/3 at `variables`. Return non-text unchanged."""
    if not isinstance(value, str):
        return value
    # A float would round an integer above 2^53.
    if re.fullmatch("[0-9]{1,19}", value):
        return int(value)
    return parse_expression(value, variables)(**variables)
