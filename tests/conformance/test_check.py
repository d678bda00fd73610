import math
import sys

import numpy as np
import pytest

import certify
from certify.conformance.statements import contract
from certify.errors import InputError
from certify.report import storage
from tests.conformance.gallery.verdicts import list_detection_errors
from tests.conformance.gallery.wrong import WRONG
from tests.conformance.thinned import reduce_inputs

INF = math.inf
CONTRACT_CLAIMS = {
    statement.id for statement in (contract.VALID_ANSWER_STATEMENT, *contract.CONVENTIONS)
}
CLIP = """
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    y, radius = request["y"], request["radius"]
    reply = {"x": [max(-radius, min(radius, entry)) for entry in y]}
    %s
    print(json.dumps({"id": request["id"], **reply}), flush=True)
"""


@pytest.fixture(autouse=True)
def use_few_cases(monkeypatch):
    reduce_inputs(monkeypatch)


def clip(y, p, radius):
    return np.clip(y, -radius, radius)


def make_command(extra=""):
    return [sys.executable, "-IS", "-c", CLIP % extra]


def list_non_passing(certificate):
    return {
        (finding.claim, finding.level, finding.verdict)
        for finding in certificate.findings
        if finding.verdict != "holds"
    }


def test_closure_is_certified_and_report_round_trips(tmp_path):
    bounds = np.array([-1, 1])
    certificate = certify.check(
        lambda y, r: y.clip(*bounds * r),
        args="y,radius",
        p=INF,
        batched=True,
        level="extreme",
        out=tmp_path,
    )
    assert (certificate.status, list_non_passing(certificate)) == ("certified", set())
    assert certificate.findings[0].details["digits"]
    assert storage.load(tmp_path).findings == certificate.findings


def test_level_selects_gated_findings():
    def clip_in_input_dtype(y, p, radius):
        return np.clip(y, -radius, radius).astype(y.dtype)

    standard, extreme = (
        certify.check(clip_in_input_dtype, p=INF, level=level) for level in ("standard", "extreme")
    )
    assert (standard.exit_code, extreme.exit_code) == (0, 1)
    assert (
        list_non_passing(standard)
        == list_non_passing(extreme)
        >= {("agreement", "extreme", "refuted")}
    )


def test_explicit_p_is_gated():
    def ignore_p_below_two(y, p, radius):
        return y if p < 2 else y * (radius / max(np.linalg.norm(y), radius))

    certificate = certify.check(ignore_p_below_two, p=[2, 1.005], only="feasibility")
    assert certificate.status == "refuted"
    assert {finding.parameters["p"] for finding in certificate.findings if finding.gated} == {
        2,
        1.005,
    }


def test_tolerance_is_applied_reported_and_bounded():
    def clip_inaccurately(y, p, radius):
        return np.clip(y, -radius, radius) * (1 - 1e-7)

    strict, matching, vacuous = (
        certify.check(clip_inaccurately, p=INF, tolerance=tolerance, only="agreement")
        for tolerance in (None, 1e-6, 0.5)
    )
    assert [run.exit_code for run in (strict, matching, vacuous)] == [1, 0, 3]
    assert any("1e-06" in caveat for caveat in matching.caveats)
    assert matching.command[-4:] == ("--p", "inf", "--tolerance", "1e-06")


def test_skips_are_counted_and_prevent_pass():
    certificate = certify.check(
        command=make_command("if len(y) == 3: reply = {'skip': 'odd'}"), p=INF
    )
    assert certificate.status == "inconclusive"
    assert certificate.findings[0].details["skipped"] > 0


def test_fault_is_reported_despite_only_filter():
    failing = make_command(
        "if len(y) == 3: reply = {'error': 'odd'}; print('why', file=sys.stderr)"
    )
    certificate = certify.check(command=failing, p=INF, only="feasibility")
    assert certificate.status == "refuted"
    finding = certificate.findings[0]
    assert (finding.claim, len(finding.counterexample.inputs["y"])) == ("valid-answer", 3)
    assert any("why" in finding.details.get("stderr", "") for finding in certificate.findings)


def test_stdout_fails_program_at_standard_and_function_at_extreme():
    def clip_and_print(y, p, radius):
        if y.tolist() == [3] and radius == 1:
            print("three")
        return np.clip(y, -radius, radius)

    assert list_non_passing(certify.check(clip_and_print, p=INF)) == {
        ("no-stray-output", "extreme", "refuted")
    }
    assert certify.check(command=make_command("print('hello')"), p=INF).status == "refuted"


def test_function_without_radius_uses_unit_ball():
    certificate = certify.check(lambda y: y.clip(-1, 1), args="y", p=INF)
    assert certificate.status == "certified"
    assert any("radius 1" in caveat for caveat in certificate.caveats)


@pytest.mark.parametrize(
    "defect",
    [
        defect
        for defect in WRONG
        if defect.claim in CONTRACT_CLAIMS and "timeout" not in defect.options
    ],
    ids=lambda defect: defect.function.__name__,
)
def test_contract_violation_is_refuted_with_cause(defect):
    assert list_detection_errors(defect, certify.check(defect.function, **defect.options)) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"p": -1}, "p must"),
        ({"p": math.nan}, "p must"),
        ({"p": "one"}, "p must"),
        ({"tolerance": 0}, "tolerance"),
        ({"timeout": math.inf}, "timeout"),
        ({"dtype": "float8"}, "dtype"),
        ({"level": "hard"}, "level"),
        ({"seed": 1.5}, "seed"),
        ({"only": "kkkt"}, "did you mean kkt"),
        ({"only": "kkt", "p": 0}, "does not apply"),
        ({"args": "y,radius"}, "one --p"),
        ({"command": "cat"}, "one subject"),
    ],
)
def test_invalid_options_raise_before_report_is_written(options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        certify.check(clip, out=tmp_path / "report", **options)
    assert not (tmp_path / "report").exists()
