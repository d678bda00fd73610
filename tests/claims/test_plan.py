from dataclasses import replace
from fractions import Fraction

import pytest

from certify.claims.aolaritei.lower_bounds import SPIKE_LOWER_BOUND
from certify.claims.catalogue import CLAIMS
from certify.claims.plan import plan_cells
from certify.errors import InputError


@pytest.mark.parametrize("alpha", [1e-6, 0.05, 0.3])
def test_cell_alphas_sum_to_just_below_alpha(alpha):
    cells = plan_cells(CLAIMS, "standard", alpha)
    assert (
        alpha * (1 - 1e-12) < sum(Fraction(planned.alpha) for planned in cells) <= Fraction(alpha)
    )
    assert all(
        (planned.alpha > 0) == (planned.claim.get_evidence(planned.cell) == "statistical")
        for planned in cells
    )


def test_only_does_not_change_cell_alpha():
    expected = [
        planned
        for planned in plan_cells(CLAIMS, "quick", 1e-6)
        if planned.claim.id == SPIKE_LOWER_BOUND.id
    ]
    assert plan_cells(CLAIMS, "quick", 1e-6, [SPIKE_LOWER_BOUND.id]) == expected


def test_misspelled_claim_id_gets_suggestion():
    with pytest.raises(InputError, match="did you mean spike-lower-bound"):
        plan_cells(CLAIMS, "quick", 1e-6, ["spike-lowerbound"])


def test_plan_rejects_cell_outside_hypotheses():
    claim = replace(SPIKE_LOWER_BOUND, cells=lambda profile: [{"p": 1.5, "d": 3, "sigma": 9.0}])
    with pytest.raises(InputError, match="d ≥ 45"):
        plan_cells([claim], "quick", 1e-6)


def test_plan_rejects_selected_claim_without_cells():
    with pytest.raises(InputError, match="no cell"):
        plan_cells(
            [replace(SPIKE_LOWER_BOUND, cells=lambda profile: [])],
            "quick",
            1e-6,
            [SPIKE_LOWER_BOUND.id],
        )


def test_single_statistical_cell_gets_all_of_alpha():
    first = next(iter(SPIKE_LOWER_BOUND.cells("quick")))
    (planned,) = plan_cells(
        [replace(SPIKE_LOWER_BOUND, cells=lambda profile: [first])], "quick", 0.01
    )
    assert planned.alpha == pytest.approx(0.01)


def test_plan_rejects_unknown_profile_or_claim():
    with pytest.raises(InputError, match="profile"):
        plan_cells(CLAIMS, "thorough", 1e-6)
    with pytest.raises(InputError, match="lists them"):
        plan_cells(CLAIMS, "quick", 1e-6, ["?"])


def test_custom_cells_are_deduplicated_and_get_constant():
    at = ["p=1.5,d=100", "d=100,p=1.5", "p=2,d=100", "p=2,d=1e9"]
    cells = plan_cells(CLAIMS, "quick", 0.01, [SPIKE_LOWER_BOUND.id], at, "1/4")
    assert [planned.alpha for planned in cells] == pytest.approx([0.005, 0.005, 0])
    assert {planned.cell["constant"] for planned in cells} == {0.25}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"at": ["p=1.5,d=100"]}, "need a claim"),
        ({"constant": 2}, "need a claim"),
        ({"constant": 2, "only": ["kkt"]}, "kkt has no constant"),
    ],
)
def test_at_and_constant_require_suitable_claim(options, message):
    with pytest.raises(InputError, match=message):
        plan_cells(CLAIMS, "quick", 0.01, **options)
