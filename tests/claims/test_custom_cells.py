import pytest

from certify.claims.catalogue import CLAIMS, CLAIMS_BY_ID
from certify.claims.cell_syntax import format_cell
from certify.claims.custom_cells import build_cell
from certify.claims.run import run
from certify.cli import main
from certify.errors import InputError
from certify.report.papers import list_theorems
from certify.report.storage import load

SPIKE_ID = "spike-lower-bound"


def test_build_cell_inverts_format_cell_for_every_claim():
    for claim in CLAIMS:
        if cell := next(iter(claim.cells("quick"))):
            assert build_cell(claim, format_cell(cell), "quick") == cell, claim.id


def test_large_d_uses_integrals_and_small_d_uses_sampling():
    at = ["p=1.5,d=1e12,sigma=0.01", {"p": 1.5, "d": 100}]
    large, small = run("quick", only=SPIKE_ID, at=at).findings
    assert (large.evidence, large.alpha, large.parameters["d"]) == ("proof", 0, 10**12)
    assert (small.evidence, small.alpha) == ("statistical", pytest.approx(1e-6))
    assert small.parameters["sigma"] == pytest.approx(10 / 3**0.5 / 100 ** (1 / 3))


@pytest.mark.parametrize(("constant", "exit_code"), [("9/10", 0), ("1.1", 1)])
def test_run_command_reports_verdict_and_records_options(tmp_path, capsys, constant, exit_code):
    options = ["--at", "p=1.5,d=1e12,sigma=0.01", "--constant", constant]
    assert main(["run", "--only", SPIKE_ID, *options, "--out", str(tmp_path)]) == exit_code
    assert "best constant established here: 1\n" in capsys.readouterr().out
    certificate = load(tmp_path)
    assert list(certificate.command[-4:]) == options
    # Another constant is not the paper's result.
    assert certificate.claims[0].covers == ()
    assert "in place of that constant" in certificate.claims[0].statement
    assert "asked with the constant" in certificate.claims[0].title


@pytest.mark.parametrize(
    ("only", "at", "constant"),
    [
        ("sparse-lower-bound", "p=1.5,d=1e18,sigma=1e-6,k=5e17", None),
        ("mle-suboptimal", "p=1.5,d=1e9,sigma=1e-3,factor=9", None),
        ("minimax-rate-lower-bound", "p=2,d=1,sigma=1", 0.5),
    ],
)
def test_custom_witness_or_constant_does_not_refute_paper(only, at, constant):
    certificate = run("quick", only=only, at=at, constant=constant)
    [claim] = certificate.claims
    assert certificate.status == "refuted"
    assert "a variant of" in claim.source
    assert (claim.covers, list_theorems(claim)) == ((), [])


def test_default_witness_and_constant_cover_paper_result():
    certificate = run("quick", only="sparse-lower-bound", at="p=1.5,d=1e18,sigma=1e-6")
    assert (certificate.status, certificate.claims[0].covers) == ("certified", ("Proposition 2",))


def test_erratum_is_expected_to_hold_at_custom_cell():
    assert run(only="norm-level-as-printed", at="d=44,r=2").status == "certified"
    assert run(only="norm-level-as-printed", at="d=44,r=7.5").status == "refuted"


def test_build_cell_evaluates_expressions():
    at = "k=floor(sqrt(d)),sigma=2*d^-1/q,p=3/2,d=10^9"
    cell = build_cell(CLAIMS_BY_ID["sparse-lower-bound"], at, "quick")
    assert cell == {"p": 1.5, "d": 10**9, "sigma": pytest.approx(2e-3), "k": 31622}


def test_build_cell_accepts_commas_in_set_name():
    cell = build_cell(
        CLAIMS_BY_ID["set-variational-inequality"], "region=ball:p=1.2,d=7,draws=50", "quick"
    )
    assert cell == {"region": "ball:p=1.2,d=7", "draws": 50}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"at": "p=1.5"}, "requires parameter d"),
        ({"at": "p=1.5,d=10"}, "outside the hypothesis d ≥ 45"),
        ({"at": "p=1.5,d=1000,sigma=1e-9"}, "outside the hypothesis σ"),
        ({"at": "p=1.5,d=1000,tau=1"}, "no parameter 'tau'"),
        ({"at": "p=1.5,d=1000,p=2"}, "no name twice"),
        ({"at": "p=1.5,d=100.5"}, "whole number"),
        ({"at": "p=nan,d=100"}, "cannot read 'nan'"),
        ({"at": "p=1.5,d=1e12,draws=10"}, "omit draws"),
        ({"at": [3]}, "must be a mapping"),
        ({"constant": "-1"}, "constant must be"),
        ({"constant": "1/0"}, "has no value"),
        ({"at": "p=1.5,d=100,sigma=__import__('os')"}, "cannot read"),
        ({"at": "region=orthant", "only": "set-variational-inequality"}, "with its d"),
        ({"at": "region=ball:p=0.5,d=3", "only": "set-variational-inequality"}, "convex"),
        ({"at": "delta=0.5,samples=[9999]", "only": "polynomial-suboptimality"}, "n ≤ 1700"),
        (
            {"at": "p=0.5,d=3,sigma=1,c=[16,3,2],delta=0.1", "only": "minimax-packing-lower-bound"},
            "p ≥ 1",
        ),
        ({"at": "panel=z,k=1", "only": "figure-2-experiment"}, "panel must be a or b"),
    ],
)
def test_run_rejects_invalid_at_or_constant(settings, message):
    with pytest.raises(InputError, match=message):
        run("quick", **{"only": SPIKE_ID} | settings)
