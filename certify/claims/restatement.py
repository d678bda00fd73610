"""Rewords a claim so that it is true of the cells and the constant that a user chose."""

from dataclasses import replace

from certify.claims.claim import Claim
from certify.claims.constant import at_cell
from certify.record import Cell


def restate_claim(claim: Claim, cells: list[Cell]) -> Claim:
    """Return `claim` with the text and evidence that apply to the user's `cells`.

    An erratum's printed line is expected to hold there. With a constant or a witness that is not
    the paper's, the claim is a variant, whose verdict says nothing about the paper's result.
    """
    if claim.erratum:
        claim = replace(claim, erratum=None, covers=())
    if "constant" in cells[0]:
        constant = cells[0]["constant"]
        claim = replace(
            claim,
            title=f"{claim.title} (asked with the constant {constant})",
            statement=f"{claim.statement} Here {constant} stands in place of that constant, as a "
            "factor and never as a divisor.",
        )
    if not all(_matches_paper(claim, cell) for cell in cells):
        claim = replace(claim, source=claim.source.replace(", ", ", a variant of ", 1), covers=())
    if {claim.get_evidence(cell) for cell in cells} == {"proof"}:
        claim = replace(claim, evidence="proof")
    return claim


def _matches_paper(claim: Claim, cell: Cell) -> bool:
    """Return whether `cell` uses the paper's constant and its values for `claim.chooses`."""
    if "constant" in cell or (claim.constant and claim.constant.ours is not None):
        return False
    return all(cell[name] == at_cell(claim.defaults[name], cell) for name in claim.chooses)
