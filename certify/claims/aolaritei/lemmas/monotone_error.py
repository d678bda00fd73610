"""Lemma 8 draw by draw on every kind of convex set, and the non-expansiveness behind it."""

from collections.abc import Iterator
from functools import partial

from certify.claims.aolaritei.lemmas import convex_sets
from certify.claims.claim import Claim, Condition, Profile, per_profile
from certify.claims.projector.perturbed import make_perturbed_control
from certify.claims.projector.properties import METHOD, QUANTITY, check_set
from certify.record import Cell
from certify.sets import parse_set

_CONDITIONS = (Condition("Θ is closed and convex", lambda region: parse_set(region).is_convex),)
# These properties need only the projection, so they run on sets whose widths are unknown too.
_EXTRA_SET_NAMES = (
    "simplex:cap=0.4",
    "halfspace:normal=[1,-2,3],offset=-1",
    "hyperplane:normal=[1,-2,3],offset=1",
    "soc",
    "monotone:lower=0,upper=1",
    "ball:p=1.5,center=[3,-1,2]",
    "group:p=1",
    "schatten:p=1",
    "psd",
)


def _iter_cells(profile: Profile) -> Iterator[Cell]:
    """Yield one cell for each of the shared convex sets, and for each further kind of set."""
    shared_names = [cell["region"] for cell in convex_sets.iter_pathwise_cells(profile)]
    for set_name in (*shared_names, *_EXTRA_SET_NAMES):
        yield {"region": set_name, "examples": per_profile(profile, 10, 100, 600)}


CLAIMS = (
    Claim(
        id="set-error-grows-with-noise",
        title="On any convex set, scaling the noise up never shrinks the error",
        source="Aolaritei et al., Lemma 8, equation (58a)",
        statement="‖Π(θ + σξ) − θ‖² ≤ ‖Π(θ + νξ) − θ‖² for every ξ and 0 < σ ≤ ν.",
        hypotheses=("θ lies in Θ",),
        conditions=_CONDITIONS,
        evidence="tested",
        quantity=QUANTITY,
        method=METHOD,
        cells=_iter_cells,
        check=partial(check_set, "pathwise-monotonicity"),
        control=make_perturbed_control(partial(check_set, "pathwise-monotonicity")),
    ),
    Claim(
        id="set-projection-nonexpansive",
        title="Projection onto any convex set is firmly non-expansive",
        source="Aolaritei et al., proof of Lemma 8, equation (64)",
        statement="‖Πa − Πb‖² ≤ ⟨Πa − Πb, a − b⟩ for all a and b, and so ‖Πa − Πb‖ ≤ ‖a − b‖.",
        conditions=_CONDITIONS,
        evidence="tested",
        quantity=QUANTITY,
        method=METHOD,
        cells=_iter_cells,
        check=partial(check_set, "firm-non-expansiveness"),
        control=make_perturbed_control(partial(check_set, "firm-non-expansiveness")),
    ),
)
