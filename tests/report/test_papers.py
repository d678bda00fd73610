import os
import re
import subprocess
import sys
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest

from certify.claims.catalogue import CLAIMS_BY_ID
from certify.record import Erratum
from certify.report import papers, storage
from certify.report.html import render_page
from certify.report.summary import ClaimResult
from tests.samples import make_finding, make_statement


def make_erratum_result(kind, source):
    statement = make_statement(source=source, erratum=Erratum(kind=kind, stands="The rest."))
    return ClaimResult(statement, [make_finding("refuted", expected="refuted")])


def make_theorem_result(verdict):
    return ClaimResult(make_statement(covers=("Theorem 2",)), [make_finding(verdict)])


@pytest.mark.parametrize(
    ("results", "expected_prefix"),
    [
        ([make_theorem_result("holds")], "No main theorem is refuted."),
        (
            [
                make_theorem_result("holds"),
                make_erratum_result("false-step", "A, proof of Theorem 2"),
            ],
            "No main theorem",
        ),
        (
            [make_theorem_result("holds"), make_theorem_result("refuted")],
            "A check of Theorem 2 is refuted.",
        ),
        ([make_theorem_result("inconclusive")], "A check of Theorem 2 is inconclusive."),
        (
            [make_erratum_result("false-statement", "A, Theorem 3.1")],
            "A check of Theorem 3.1 is refuted.",
        ),
    ],
)
def test_summarize_theorems_reports_worst_result(results, expected_prefix):
    assert papers.summarize_theorems(results).startswith(expected_prefix)


def test_summarize_theorems_is_empty_without_theorem_checks():
    assert papers.summarize_theorems([ClaimResult(make_statement(), [make_finding()])]) == ""


def test_core_claim_ids_are_in_catalogue():
    assert {name for names in papers.CORE_CLAIM_IDS.values() for name in names} <= set(CLAIMS_BY_ID)


def test_figures_ignore_user_matplotlib_settings(tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nsvg.fonttype: path\n")
    baseline = Path(__file__).parents[2] / "reports/baseline"
    code = (
        "import sys; from certify.report import directory, storage; "
        "directory.publish(storage.load(sys.argv[1]), 'out')"
    )
    environment = os.environ | {"MPLBACKEND": "a_notebook_that_is_not_installed"}
    subprocess.run(
        [sys.executable, "-c", code, baseline], cwd=tmp_path, env=environment, check=True
    )
    assert "dimension d</text>" in (tmp_path / "out/index.html").read_text("utf-8")


@pytest.fixture(scope="module")
def baseline():
    return storage.load(Path(__file__).parents[2] / "reports/baseline")


def select_findings(certificate, predicate):
    """Return `certificate` with only the findings that satisfy `predicate`, and their claims."""
    findings = tuple(filter(predicate, certificate.findings))
    identifiers = {finding.claim for finding in findings}
    claims = tuple(claim for claim in certificate.claims if claim.id in identifiers)
    return replace(certificate, findings=findings, claims=claims)


GAP_HEADLINE = "leaves a gap in the proofs of Neykov's Theorems 2.9, 4.3 and 5.5."
GAP_ERRATUM = "walk-union-bound-as-printed"


@pytest.mark.parametrize("has_erratum", [True, False])
@pytest.mark.parametrize(
    "identifier", ["packing-risk-bound", "packing-risk-adapts", "split-sample-risk-bound"]
)
def test_proof_gap_is_in_the_headline_and_linked_from_its_theorem(
    baseline, identifier, has_erratum
):
    identifiers = {identifier, GAP_ERRATUM} if has_erratum else {identifier}
    page = unescape(
        render_page(select_findings(baseline, lambda finding: finding.claim in identifiers))
    )
    assert GAP_HEADLINE in page.split('<p class="finding">')[1].split("</p>")[0]
    anchor = f"{'claim' if has_erratum else 'gap'}-{GAP_ERRATUM}"
    assert f'href="#{anchor}"' in page.split(f'id="claim-{identifier}"')[1].split("</details>")[0]
    assert f'id="{anchor}"' in page
    assert "with its repair" not in page


def test_proof_gap_is_omitted_when_no_claim_depends_on_it(baseline):
    certificate = select_findings(baseline, lambda finding: finding.claim == "spike-lower-bound")
    assert GAP_HEADLINE not in unescape(render_page(certificate))


def test_figure_2b_caption_holds_for_both_curves_and_needs_no_panel_a(baseline):
    certificate = select_findings(
        baseline,
        lambda finding: (
            finding.claim == "figure-2-experiment" and finding.parameters["panel"] == "b"
        ),
    )
    ratios = [
        finding.details["mle"][-1][0] / finding.details["soft"][-1]
        for finding in certificate.findings
    ]
    (stated_ratio,) = re.findall(r"has at least ([\d.]+) times", render_page(certificate))
    assert len(ratios) == 2
    assert min(ratios) - 0.011 < float(stated_ratio) <= min(ratios)
