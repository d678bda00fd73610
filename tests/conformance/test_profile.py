"""The quick profile, and how early a wrong calling convention is reported."""

import numpy as np
import pytest

import certify
from certify.conformance.subjects.function import Function
from certify.errors import InputError
from certify.report.summary import make_headline


def clip(y, p, radius):
    return y.clip(-radius, radius)


def test_quick_profile_is_named_and_omits_extreme_level():
    certificate = certify.check(clip, p="inf", profile="quick", batched=True)
    _, verdict, limits = make_headline(certificate)
    assert (verdict, limits) == ("Certified in part", "quick profile")
    assert {finding.level for finding in certificate.findings} == {"standard"}
    assert certificate.command[-2:] == ("--profile", "quick")


def test_quick_profile_refutes_defect_on_long_inputs():
    def clip_first_block(y, p, radius):
        return np.concatenate([y[:9000].clip(-radius, radius), y[9000:]])

    certificate = certify.check(clip_first_block, p="inf", profile="quick", only="agreement")
    assert certificate.status == "refuted"


def test_unknown_profile_is_rejected():
    with pytest.raises(InputError, match=r"profile.*thorough"):
        certify.check(clip, profile="thorough")


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda y, p, radius: (y, 0), "one array shaped like y"),
        (lambda y, p, radius: y[:, :].clip(-radius, radius), "pass --batch-only"),
    ],
)
def test_wrong_convention_is_reported_after_few_calls(monkeypatch, function, message):
    cases = []
    call = Function.call
    monkeypatch.setattr(Function, "call", lambda self, case: cases.append(case) or call(self, case))
    with pytest.raises(InputError, match=message):
        certify.check(function, p="inf")
    assert 20 <= len(cases) < 100
