"""The fast projections onto convex sets, on which every other claim here depends."""

from collections.abc import Iterator
from functools import partial

from certify.claims.claim import Claim, Profile, per_profile
from certify.claims.projector.properties import METHOD, QUANTITY, check_set
from certify.record import Cell


def _iter_set_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the sets of this paper's claims, each with a number of random inputs to project."""
    regions = ["ball:p=1.5,d=4", "box:3,1,0.5", "ellipsoid:100,1,0.01", "weighted:p=4,3,1,0.5"]
    regions += ["weighted:p=1,3,1,0.5", "orthant:d=5", "monotone:d=12"]
    if profile != "quick":
        regions += ["weighted:p=1.001,100,1,0.01", "weighted:p=1000,100,1,0.01"]
    for region in regions:
        yield {"region": region, "examples": per_profile(profile, 4, 12, 120)}


SET_PROJECTIONS = Claim(
    id="convex-set-projections",
    title="The fast projection onto each convex set matches the reference",
    source="Neykov, Section 3",
    statement="‖fast − exact‖∞ ≤ 10^{−13} times the larger of ‖y‖∞ and the size of the set.",
    evidence="tested",
    quantity=QUANTITY,
    method=METHOD,
    cells=_iter_set_cells,
    check=partial(check_set, "agreement"),
)
