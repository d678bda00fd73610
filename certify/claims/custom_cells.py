"""Builds a complete, validated cell of a claim from the parameters that `--at` gives."""

import json
import math
from collections.abc import Mapping

from certify.arguments import MAX_SCALE, MIN_SCALE, require_choice, validate_integer, validate_real
from certify.claims.cell_syntax import format_cell, format_value, parse_number, split_assignments
from certify.claims.claim import Claim, Profile, per_profile
from certify.claims.constant import at_cell
from certify.errors import InputError
from certify.projection.operators.lp import compute_conjugate_exponent
from certify.record import Cell
from certify.risk.montecarlo import MAX_DIMENSION, MAX_ENTRIES

type CellSpec = str | Mapping[str, object]

# Above this d, integrals give a narrower interval than a profile's draws, and are faster.
_MAX_SAMPLED_DIMENSION = 10**6
# Fewer draws decide nothing at the default alpha.
_MIN_DRAWS = 20
_MIN_INTEGER = -(10**18)
# These are never copied from the claim's own cells, even if all of them have the same value.
_MODEL_PARAMETERS = ("p", "d", "sigma")
# These are converted first, because the expressions for other parameters may use them.
_EXPRESSION_VARIABLES = ("d", "p")


def build_cell(claim: Claim, at: CellSpec, profile: Profile) -> Cell:
    """Convert a user's parameters to a cell of `claim`, and fill in those that were omitted.

    Args:
        claim: Its own cells determine the names, types and signs of the parameters.
        at: A mapping, or text such as `p=1.5,d=1000`. It may omit `draws`, a parameter that has
            a default, and one that is the same in all of the profile's cells.
        profile: The profile that supplies omitted values.

    Returns:
        The cell, with its keys in the order of the claim's own cells.

    Raises:
        InputError: If a parameter is unknown, missing, invalid or outside the hypotheses.
    """
    profile_cells = list(claim.cells(profile))
    examples = _group_values_by_name([*profile_cells, *claim.cells("full")])
    if not examples:
        raise InputError(f"{claim.id} has no parameters to set, got at={at!r}")
    cell = _convert_parameters(claim, at, examples)
    for name in examples:
        if name not in cell and name not in claim.defaults and name != "draws":
            cell[name] = _get_fixed_value(claim, name, profile_cells)
    # A default may rely on the hypotheses that do not involve it.
    claim.require_hypotheses(cell, pending=claim.defaults.keys() - cell.keys())
    for name, default in claim.defaults.items():
        if name not in cell:
            cell[name] = at_cell(default, cell)
    if "draws" in examples:
        cell = _add_draws(claim, cell, profile_cells, profile)
    return {name: cell[name] for name in examples if name in cell}


def _group_values_by_name(cells: list[Cell]) -> dict[str, list[object]]:
    """Return, for each parameter name, all of its values in `cells`."""
    values: dict[str, list[object]] = {}
    for cell in cells:
        for name, value in cell.items():
            values.setdefault(name, []).append(value)
    return values


def _convert_parameters(claim: Claim, at: CellSpec, examples: dict[str, list[object]]) -> Cell:
    """Parse `at`, and convert each value to the type of that parameter's `examples`."""
    if not isinstance(at, str | Mapping):
        raise InputError(f"at must be a mapping, or text such as p=1.5,d=1000, got {at!r}")
    raw_values = split_assignments(at, examples) if isinstance(at, str) else at
    for name in raw_values:
        if name not in examples:
            raise InputError(f"{claim.id} has no parameter {name!r}; it has {', '.join(examples)}")
    cell: Cell = {}
    for name in sorted(raw_values, key=lambda name: name not in _EXPRESSION_VARIABLES):
        cell[name] = _convert_value(name, raw_values[name], examples[name], _get_variables(cell))
    return cell


def _get_variables(cell: Cell) -> dict[str, float]:
    """Return the variables that an expression may use: d and p from `cell`, and q if p ≥ 1."""
    variables = {name: cell[name] for name in _EXPRESSION_VARIABLES if name in cell}
    if cell.get("p", 0) >= 1:
        variables["q"] = compute_conjugate_exponent(cell["p"])
    return variables


def _convert_value(
    name: str, value: object, examples: list[object], variables: Mapping[str, float]
) -> object:
    """Return `value` validated and converted to the type and sign of parameter `name`.

    `examples` are its values in the claim's own cells. An expression is evaluated at `variables`.
    """
    if isinstance(examples[0], str):
        # A parameter that names a set accepts any set. Other strings name the claim's own cases.
        choices = sorted({str(example) for example in examples})
        if not any(":" in choice for choice in choices):
            require_choice(name, value, choices)
        return str(value)
    if isinstance(examples[0], list):
        entries = [entry for example in examples if isinstance(example, list) for entry in example]
        items = _parse_list(name, value, examples[0])
        return [_convert_value(name, item, entries, variables) for item in items]
    number = parse_number(value, **variables)
    is_positive = all(isinstance(example, int | float) and example > 0 for example in examples)
    if all(isinstance(example, int) for example in examples):
        return validate_integer(name, number, least=1 if is_positive else _MIN_INTEGER)
    if name == "p":
        return validate_real(name, number, 0, math.inf)
    return validate_real(name, number, MIN_SCALE if is_positive else -MAX_SCALE)


def _parse_list(name: str, value: object, example: object) -> list[object]:
    """Return `value`, a non-empty list or its JSON text, as a list. An error shows `example`."""
    try:
        items = json.loads(value) if isinstance(value, str) else value
    except ValueError:
        items = None
    if not (isinstance(items, list | tuple) and items):
        raise InputError(f"{name} must be a list such as {format_value(example)}, got {value!r}")
    return list(items)


def _get_fixed_value(claim: Claim, name: str, profile_cells: list[Cell]) -> object:
    """Return the value of omitted parameter `name` if all `profile_cells` agree; else raise."""
    values = [cell.get(name) for cell in profile_cells]
    if name in _MODEL_PARAMETERS or any(value != values[0] for value in values):
        example = {key: value for key, value in profile_cells[0].items() if key != "draws"}
        raise InputError(f"{claim.id} requires parameter {name}, as in --at {format_cell(example)}")
    return values[0]


def _add_draws(claim: Claim, cell: Cell, profile_cells: list[Cell], profile: Profile) -> Cell:
    """Return `cell` with its own `draws`, or as many as the budget of `profile` allows at its d.

    No `draws` are added where integrals replace sampling.

    Raises:
        InputError: If d or d·draws is too large to sample.
    """
    d = cell.get("d", 1)
    if "draws" not in cell:
        if claim.by_integrals and d > _MAX_SAMPLED_DIMENSION:
            return cell
        entry_budget = per_profile(profile, 10**6, 2 * 10**7, 2 * 10**8)
        max_profile_draws = max(example.get("draws", 0) for example in profile_cells)
        cell = cell | {"draws": min(max(_MIN_DRAWS, entry_budget // d), max_profile_draws)}
    if d > MAX_DIMENSION or d * cell["draws"] > MAX_ENTRIES:
        hint = "omit draws to use integrals" if claim.by_integrals else "it has no integrals"
        raise InputError(
            f"{claim.id} samples up to d = {MAX_DIMENSION:.0e} and d·draws = {MAX_ENTRIES:.0e}, "
            f"got d={d}, draws={cell['draws']}; {hint}"
        )
    return cell
