"""The registry of kinds, and the construction of sets from their names and their JSON."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from certify.arguments import Array, require_choice
from certify.errors import InputError
from certify.sets import ball, box, group, halfspace, monotone, simplex, soc, spectral, sphere
from certify.sets.base import Set
from certify.sets.base.parameters import validate_dimension

KINDS: dict[str, type[Set]] = {
    set_type.kind: set_type
    for set_type in (
        ball.LpBall,
        sphere.Sphere,
        simplex.Simplex,
        box.Box,
        halfspace.Halfspace,
        halfspace.Hyperplane,
        box.Orthant,
        soc.SecondOrderCone,
        monotone.MonotoneCone,
        group.GroupBall,
        spectral.SchattenBall,
        spectral.PositiveSemidefinite,
    )
}


class Shorthand(NamedTuple):
    """A second form of name for a set of one of the `KINDS`.

    Attributes:
        constructor: Takes the name's keywords, and its bare numbers, if any, as `semi_axes`.
        example: A valid name of this form.
    """

    constructor: Callable[..., Set]
    example: str


SHORTHANDS = {
    "box": Shorthand(lambda semi_axes: box.Box(semi_axes), "box:3,1,0.5"),
    "ellipsoid": Shorthand(ball.Ellipsoid, "ellipsoid:10,1x9999"),
    "weighted": Shorthand(ball.WeightedLpBall, "weighted:p=4,3,1x5"),
    "sobolev": Shorthand(ball.build_sobolev_ellipsoid, "sobolev:smoothness=1,d=20"),
}


def parse_set(name: str) -> Set:
    """Construct a set from its name.

    >>> parse_set("halfspace:normal=[1,2],offset=3").parameters
    {'normal': array([1., 2.]), 'offset': 3.0}

    Args:
        name: A kind, then a colon and comma-separated `parameter=value` items. A list is written
            `[1,2]`. Bare numbers are semi-axes, as in `ellipsoid:3,1`, and `1x9999` repeats one.

    Returns:
        A set that equals `parse_set` of its own `name`.

    Raises:
        InputError: The kind is unknown, the name is malformed, or a parameter is out of range.
    """
    kind, _, argument_text = str(name).partition(":")
    require_choice("set", kind, KINDS | SHORTHANDS)
    try:
        return _construct_set(kind, argument_text)
    except InputError as error:
        raise InputError(f"set {name!r:.80}: {error}") from None
    except ValueError, TypeError, KeyError:
        examples = " or ".join(list_examples(kind))
        raise InputError(f"set must be written like {examples}, got {name!r:.80}") from None


def from_json(form: Mapping[str, object]) -> Set:
    """Construct a set from its JSON form.

    >>> from_json({"kind": "simplex", "total": 2})
    parse_set('simplex:total=2')

    Args:
        form: The kind and the parameters, as `Set.to_json` returns them.

    Returns:
        A set whose `to_json` has those values.

    Raises:
        InputError: The kind is unknown, or a parameter is missing, unknown or out of range.
    """
    values = dict(form)
    kind = values.pop("kind", None)
    require_choice("kind", kind, KINDS)
    set_type = KINDS[str(kind)]
    try:
        return set_type(**values)
    except TypeError:
        expected = ", ".join([*(parameter.name for parameter in set_type.schema), "d"])
        actual = ", ".join(values) or "none"
        raise InputError(f"a {kind} has the parameters {expected}, got {actual}") from None


def list_examples(kind: str) -> list[str]:
    """Return one valid name for each form in which `kind` can be written."""
    examples = [KINDS[kind].format_example()] if kind in KINDS else []
    if kind in SHORTHANDS:
        examples.append(SHORTHANDS[kind].example)
    return examples


def _construct_set(kind: str, argument_text: str) -> Set:
    """Parse `argument_text`, the part of a name after its colon, and call the constructor."""
    items = [item.strip() for item in re.findall(r"(?:\[[^]]*]|[^,])+", argument_text)]
    pairs = [item.split("=") for item in items if "=" in item]
    values = {key.strip(): _parse_value(text.strip()) for key, text in pairs}
    if len(values) < len(pairs):
        raise ValueError("a parameter is repeated")
    if bare_items := [item for item in items if "=" not in item]:
        return SHORTHANDS[kind].constructor(semi_axes=_parse_run_lengths(bare_items), **values)
    if "semi_axes" in values:
        raise ValueError("semi-axes are written as bare numbers")
    constructor = KINDS[kind] if kind in KINDS else SHORTHANDS[kind].constructor
    return constructor(**values)


def _parse_value(text: str) -> float | Array:
    """Parse a number, or a list in square brackets."""
    if text.startswith("[") and text.endswith("]"):
        return _parse_run_lengths(text[1:-1].split(","))
    return float(text)


def _parse_run_lengths(items: list[str]) -> Array:
    """Expand `items` such as "2" and "1x3" to a vector: the inverse of `format_run_lengths`."""
    runs = [item.split("x") if "x" in item else [item, "1"] for item in items]
    counts = [validate_dimension(int(count)) for _, count in runs]
    validate_dimension(sum(counts))
    return np.repeat([float(value) for value, _ in runs], counts)
