import json
import re

import pytest

from certify.claims.catalogue import CLAIMS, CLAIMS_BY_ID, PAPERS
from certify.claims.plan import plan_cells
from certify.report.papers import map_results_to_claims


def test_claim_ids_are_unique_and_kebab_case():
    assert len(CLAIMS_BY_ID) == len(CLAIMS)
    assert [
        name for name in CLAIMS_BY_ID if not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name)
    ] == []


@pytest.mark.parametrize("profile", ["quick", "standard", "full"])
def test_every_claim_has_distinct_cells_within_its_hypotheses(profile):
    cells = plan_cells(CLAIMS, profile, 1e-6)
    keys = [json.dumps([planned.claim.id, planned.cell], sort_keys=True) for planned in cells]
    assert len(set(keys)) == len(keys)
    assert {planned.claim.id for planned in cells} == set(CLAIMS_BY_ID)


@pytest.mark.parametrize("paper", PAPERS, ids=lambda paper: paper.key)
def test_every_numbered_result_has_a_claim_or_a_reason(paper):
    unchecked = {
        result for result, claims in map_results_to_claims(paper, CLAIMS).items() if not claims
    }
    assert unchecked == set(paper.exempt)
    assert all(paper.exempt.values())


def test_covers_and_repair_ids_exist():
    results = {"projector": PAPERS[0].results} | {paper.key: paper.results for paper in PAPERS}
    for claim in CLAIMS:
        assert set(claim.covers) <= set(results[claim.group]), claim.id
        if claim.erratum and claim.erratum.repair:
            assert CLAIMS_BY_ID[claim.erratum.repair].expected == "holds"


def test_sharpened_claim_requires_control_to_fail():
    for claim in CLAIMS:
        if claim.control and claim.control.sharpened:
            assert CLAIMS_BY_ID[claim.control.sharpened].control.sharpened == "", claim.id


def test_every_proof_names_its_method():
    assert [claim.id for claim in CLAIMS if claim.evidence == "proof" and not claim.method] == []


def test_every_claim_about_an_estimator_has_a_control():
    estimator_pattern = re.compile(
        r"Π|MLE|Algorithm|linear estimator|thresholding|worst-case risk|ν\*|Υ"
    )
    repairs = {claim.erratum.repair for claim in CLAIMS if claim.erratum}
    estimator_claims = [
        claim
        for claim in CLAIMS
        if not (claim.erratum or claim.id in repairs)
        and (
            claim.group == "projector"
            or estimator_pattern.search(f"{claim.statement} {claim.quantity}")
        )
    ]
    assert [claim.id for claim in estimator_claims if not claim.control] == []
