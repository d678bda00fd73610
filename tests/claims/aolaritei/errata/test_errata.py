import math

import pytest
from flint import arb
from scipy import stats

from certify.claims.aolaritei import PAPER, errata
from certify.claims.catalogue import CLAIMS_BY_ID, find_claims

CLAIMS = [CLAIMS_BY_ID[claim.id] for claim in find_claims(errata)]
PRINTED_CLAIMS = [claim for claim in CLAIMS if claim.erratum]
LEMMA_6_CELL = {"p": 1.5, "d": 1000, "delta": 0.0016875}
NEAR_L1_CELL = {"p": 1.0, "d": 10**4, "sigma": 0.1}

# A claim, a cell, and its two sides as worked out without this package.
EXPECTED_SIDES = [
    ("near-l1-comparison-as-printed", NEAR_L1_CELL, 100, 0.1 * math.sqrt(1 + math.log(1000))),
    (
        "spike-noise-factor-as-printed",
        {"p": 2.0, "d": 45, "sigma": 1.0541},
        2 / 1.0541,
        math.sqrt(88 / (32 * math.e)),
    ),
    ("normal-quantile-as-printed", {"d": 44, "s": 1}, stats.norm.isf(1 / 88), 2.7511),
    ("norm-level-as-printed", {"d": 44, "r": 7.568}, 0.48632, 1),
    ("norm-level-repaired", {"d": 44, "r": 2.0}, 4 * stats.norm.isf(8 / 44), 0.27 * 88**0.5),
    ("minimax-constant-as-printed", {}, 1 / 1128.76, 1 / 868),
    ("minimax-constant-repaired", NEAR_L1_CELL, 0.25 / 0.28121 / 282.19, 1 / 868),
    ("weak-risk-constant-as-printed", {}, 1080, 540),
    ("ratio-display-as-printed", {"p": 1.5, "d": 10**6, "sigma": 1e-3}, math.sqrt(1000), 1),
    ("dimension-grid-as-printed", {"k": 10}, 11253, 10**4),
    ("dimension-grid-repaired", {"k": 10}, 255, 10**4),
    ("earlier-noise-level-as-printed", {"p": 1.5, "d": 1000}, 10, (1 + math.log(1000)) ** -0.5),
]


def test_printed_lines_are_refuted_and_repairs_hold_beyond_the_quick_profile():
    for claim in CLAIMS:
        quick = list(claim.cells("quick"))
        for cell in claim.cells("standard"):
            assert cell in quick or claim.examine(cell).verdict == claim.expected, claim.id


@pytest.mark.parametrize(("claim_id", "cell", "value", "bound"), EXPECTED_SIDES)
def test_both_sides_match_independent_values(claim_id, cell, value, bound):
    finding = CLAIMS_BY_ID[claim_id].examine(cell)
    assert (*finding.interval, finding.bound) == pytest.approx((value, value, bound), rel=1e-4)


@pytest.mark.parametrize(
    ("claim_id", "cell"),
    [
        ("weak-width-formula-as-printed", {"p": 0.5, "d": 100, "epsilon": 0.5}),
        ("l1-width-range-as-printed", {"d": 100, "epsilon": 0.5}),
        ("spike-noise-factor-as-printed", {"p": 2.0, "d": 45, "sigma": 1.8865 * 1.0541}),
        ("norm-level-as-printed", {"d": 44, "r": 2.0}),
        ("dimension-grid-as-printed", {"k": 9}),
    ],
)
def test_printed_line_holds_where_it_is_true(claim_id, cell):
    assert CLAIMS_BY_ID[claim_id].examine(cell).verdict == "holds"


@pytest.mark.parametrize(
    ("claim_id", "cell"),
    [
        ("normal-quantile-repaired", {"d": 44, "s": 22}),
        ("norm-level-repaired", {"d": 44, "r": 100.0}),
        ("spike-noise-factor-repaired", {"p": 2.0, "d": 45, "sigma": 0.25}),
        ("l1-width-range-repaired", {"d": 100, "epsilon": 0.061}),
        ("minimax-constant-repaired", {"p": 0.3, "d": 1000, "sigma": 0.35}),
        ("earlier-noise-level-repaired", {"p": 1.1, "d": 100}),
        ("dimension-grid-repaired", {"k": 50}),
        ("dimension-grid-repaired", {"k": -1}),
    ],
)
def test_repair_is_refuted_outside_its_range(claim_id, cell):
    assert CLAIMS_BY_ID[claim_id].check(None, **cell).verdict == "refuted"


@pytest.mark.parametrize(
    ("claim_id", "target", "wrong_value"),
    [
        ("weak-width-formula-repaired", "width_formulas.compute_weak_moment", arb(1000)),
        ("near-l1-width-term-repaired", "near_l1.compute_minimax_rate", arb(0.2)),
        ("weak-risk-constant-repaired", "constants.compute_sparse_rate", arb(10**4)),
        ("ratio-display-repaired", "ratio_display.compute_q", arb(2)),
    ],
)
def test_repair_is_refuted_with_faulty_dependency(monkeypatch, claim_id, target, wrong_value):
    monkeypatch.setattr(f"{errata.__name__}.{target}", lambda *arguments: wrong_value)
    claim = CLAIMS_BY_ID[claim_id]
    assert "refuted" in {claim.examine(cell).verdict for cell in claim.cells("quick")}


@pytest.mark.parametrize("claim", PRINTED_CLAIMS, ids=lambda claim: claim.id)
def test_erratum_has_repair_and_covers_no_result(claim):
    assert CLAIMS_BY_ID[claim.erratum.repair].expected == "holds"
    assert claim.evidence == "proof"
    assert claim.covers == ()


def test_repair_ids_are_unique():
    repairs = [claim.erratum.repair for claim in PRINTED_CLAIMS]
    assert len(set(repairs)) == len(repairs)


def test_numbers_in_remarks_match_lemma_6():
    # At p = 1.5 and σ = d^(-1/2), Lemma 6 asks for d^(1/6) ≥ 16/δ^(1/3), and k = 32√d/δ.
    delta = LEMMA_6_CELL["delta"]
    remarks = " ".join(PAPER.remarks.values())
    factor = 16 / delta ** (1 / 3)
    for text in (f"{factor:.1f} d", f"{factor**6 / 1e12:.1f}e12", f"{32 / delta:.0f}√d"):
        assert text in remarks
