import pytest

from certify.record import Erratum
from tests.samples import make_certificate, make_finding, make_statement

HOLDS = make_finding("holds")
REFUTED = make_finding("refuted")
INCONCLUSIVE = make_finding("inconclusive")


@pytest.mark.parametrize(
    ("findings", "status", "code"),
    [
        ([HOLDS, HOLDS], "certified", 0),
        ([HOLDS, REFUTED], "refuted", 1),
        ([HOLDS, INCONCLUSIVE], "inconclusive", 3),
        ([INCONCLUSIVE, REFUTED], "refuted", 1),
        ([], "inconclusive", 3),
        ([make_finding("refuted", expected="refuted")], "certified", 0),
        ([make_finding("holds", expected="refuted")], "refuted", 1),
        ([make_finding("inconclusive", expected="refuted")], "inconclusive", 3),
        ([HOLDS, make_finding("refuted", gated=False)], "certified", 0),
        ([make_finding("holds", gated=False)], "inconclusive", 3),
    ],
)
def test_status_and_exit_code(findings, status, code):
    certificate = make_certificate(*findings)
    assert (certificate.status, certificate.exit_code) == (status, code)


@pytest.mark.parametrize("planned", [0, 2])
def test_unplanned_finding_count_is_never_certified(planned):
    assert make_certificate(HOLDS, planned=planned).status == "inconclusive"
    assert make_certificate(REFUTED, planned=planned).status == "refuted"


def test_only_erratum_expects_refutation():
    assert make_statement().expected == "holds"
    assert (
        make_statement(erratum=Erratum(kind="misprint", stands="The lemma.")).expected == "refuted"
    )
