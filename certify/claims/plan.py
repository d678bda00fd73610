"""Selects the cells that a run checks, and divides the error probability alpha among them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from certify.arguments import require_alpha, require_choice, require_known_claims, validate_real
from certify.claims.cell_syntax import parse_number
from certify.claims.claim import Claim, Profile
from certify.claims.custom_cells import CellSpec, build_cell
from certify.errors import InputError
from certify.record import Cell


@dataclass(frozen=True)
class PlannedCell:
    """One `cell` of a `claim` to check, and the probability `alpha` with which it may err."""

    claim: Claim
    cell: Cell
    alpha: float


def plan_cells(
    claims: Collection[Claim],
    profile: Profile,
    alpha: float,
    only: Collection[str] = (),
    at: Sequence[CellSpec] = (),
    constant: float | str | None = None,
) -> list[PlannedCell]:
    """List the cells of a run, each with its error probability.

    Args:
        claims: The catalogue.
        profile: The profile that supplies the cells.
        alpha: The total error probability. It is divided among the profile's cells before `only`
            filters them, so that the filter changes no finding.
        only: The ids of the claims to check, or empty for all.
        at: The user's cells, which replace the profile's.
        constant: A number or an expression that replaces the claims' constants.

    Returns:
        The cells, in the order of `claims`.

    Raises:
        InputError: If an argument is invalid, a cell is outside its claim's hypotheses, or a claim
            in `only` has no cell.
    """
    require_choice("profile", profile, get_args(Profile))
    require_alpha(alpha)
    require_known_claims(only, [claim.id for claim in claims])
    if (at or constant is not None) and not only:
        raise InputError("--at and --constant need a claim, named with --only")
    if at:
        cells = _build_distinct_cells([claim for claim in claims if claim.id in only], at, profile)
    else:
        cells = [(claim, cell) for claim in claims for cell in claim.cells(profile)]
    selected = [
        planned for planned in _allocate_alpha(cells, alpha) if not only or planned.claim.id in only
    ]
    for planned in selected:
        planned.claim.require_hypotheses(planned.cell)
    if missing_ids := set(only) - {planned.claim.id for planned in selected}:
        raise InputError(f"the {profile} profile has no cell for {', '.join(sorted(missing_ids))}")
    return selected if constant is None else _override_constant(selected, constant)


def _build_distinct_cells(
    claims: list[Claim], at: Sequence[CellSpec], profile: Profile
) -> list[tuple[Claim, Cell]]:
    """Return `(claim, cell)` for each of `claims` and each item of `at`, without duplicates."""
    pairs = [(claim, build_cell(claim, spec, profile)) for claim in claims for spec in at]
    return [pair for index, pair in enumerate(pairs) if pair not in pairs[:index]]


def _allocate_alpha(cells: list[tuple[Claim, Cell]], alpha: float) -> list[PlannedCell]:
    """Divide `alpha` equally among the statistical `cells`, rounding down. The others get 0."""
    statistical_count = sum(claim.get_evidence(cell) == "statistical" for claim, cell in cells)
    cell_alpha = math.nextafter(alpha / max(1, statistical_count), 0)
    return [
        PlannedCell(claim, cell, cell_alpha if claim.get_evidence(cell) == "statistical" else 0.0)
        for claim, cell in cells
    ]


def _override_constant(cells: list[PlannedCell], constant: float | str) -> list[PlannedCell]:
    """Return `cells` with the key "constant" set. Each of their claims must have a constant."""
    for planned in cells:
        if not planned.claim.constant:
            raise InputError(f"{planned.claim.id} has no constant to replace with {constant}")
    value = validate_real("constant", parse_number(constant))
    return [replace(planned, cell=planned.cell | {"constant": value}) for planned in cells]
