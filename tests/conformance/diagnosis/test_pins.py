"""A written file of expected failures waives its own defect under any seed, and no other."""

import math
from pathlib import Path

import numpy as np
import pytest

import certify
from certify.conformance.diagnosis.pins import attach_confirmed_pins
from certify.conformance.expected_failures import margins, reading
from certify.conformance.statements import STATEMENTS
from tests.conformance.diagnosis.subjects import project_psd_by_eig
from tests.conformance.diagnosis.suite import list_unwaived_findings, write_entries
from tests.conformance.direct import diagnose_claim, plan_spec, run_standard_cases
from tests.conformance.gallery import wrong
from tests.conformance.thinned import reduce_inputs

# An entry that the first release wrote for `project_psd_by_eig`, with a share for fewer cases.
RELEASED_TOML = """
[[failure]]
reason = "is only approximate; if it claims no more, pass its accuracy as --tolerance"
set = "psd"
dtype = "float64"
level = "standard"
length = [2, 400]
scale = [8e-09, 300000000]
max_error = 2
max_share = 0.9
"""


def add_defect(function):
    """Return `function` with a second defect, on inputs of 16 to 48 entries."""

    def project(y, *arguments):
        return function(y, *arguments) * (0.999 if 16 <= y.size <= 48 else 1)

    return project


@pytest.mark.parametrize(
    ("function", "options", "expected_traits", "expected_ranges"),
    [
        (project_psd_by_eig, {"set": "psd"}, {"spectral_ties"}, set()),
        (wrong.loses_signs, {"p": 1}, {"negatives", "permuted_result"}, set()),
        (wrong.nan_on_a_zero_entry, {"p": 2}, {"zeros"}, set()),
        (wrong.rescales, {"p": 1}, {"rescaled_result"}, {"distance"}),
        (wrong.guards_the_division_with_epsilon, {"p": 2}, set(), {"scale", "radius", "distance"}),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_written_pins_are_causal_and_hide_no_second_defect(
    tmp_path, function, options, expected_traits, expected_ranges
):
    entries = write_entries(tmp_path / "known.toml", function, options)
    pins = entries[0].pins
    assert set(pins.get("only_with", ())) - {"feasible_result"} == expected_traits
    assert pins.keys() & {"length", "scale", "radius", "distance"} == expected_ranges
    assert list_unwaived_findings(function, options, entries, seed=1) == []
    regression, *_ = list_unwaived_findings(add_defect(function), options, entries)
    assert 16 <= np.size(regression.counterexample.inputs["y"]) <= 48


def test_length_is_not_pinned_if_every_resized_input_passes():
    def project(y, p, radius):
        return np.clip(y, -radius, radius) * (0.999 if y.tolist() == [3, 1, 4, 1, 5] else 1)

    spec = plan_spec(p="inf")
    runner = run_standard_cases(project, spec, [spec.generator.build_case([3, 1, 4, 1, 5])])
    outcomes = {"agreement": diagnose_claim(runner)}
    outcomes = attach_confirmed_pins(outcomes, runner.evaluator, runner.statistics, (), 0)
    (group,) = outcomes["agreement"].details["failures"]
    assert "length" not in group["pins"]
    assert group["pins"]["max_error"] < 0.01


@pytest.mark.parametrize(
    ("max_error", "expected"), [(1e-6, 6e-6), (0.008, 0.06), (0.4, 0.6), (2, math.inf)]
)
def test_error_limit_is_infinite_once_it_would_admit_zero(max_error, expected):
    assert margins.widen_error(max_error) == pytest.approx(expected, rel=0.2)


def test_released_file_still_waives_its_failures(tmp_path):
    path = tmp_path / "known.toml"
    path.write_text(RELEASED_TOML)
    entries = reading.load_expected_failures(path, STATEMENTS)
    assert list_unwaived_findings(project_psd_by_eig, {"set": "psd"}, [])
    assert list_unwaived_findings(project_psd_by_eig, {"set": "psd"}, entries) == []


def test_check_shows_uncovered_failure_and_suggests_no_declaration(tmp_path, monkeypatch):
    reduce_inputs(monkeypatch)
    monkeypatch.chdir(tmp_path)
    Path("ball.py").write_text(
        "def f(y, p, radius): return y.clip(-radius, radius) * (1 - 1e-9 * len(y) ** 3)"
    )
    known = [{"reason": "known", "p": "inf", "length": [1, 2], "max_error": 1e-6}]
    options = {"p": "inf", "max_dimension": 4, "only": "agreement"}
    plain = certify.check("ball.py:f", **options)
    gated = certify.check("ball.py:f", expected_failures=known, **options)
    lengths = [len(run.findings[0].counterexample.inputs["y"]) for run in (plain, gated)]
    assert lengths == [1, 3]
    assert ["suggestion" in run.settings for run in (plain, gated)] == [True, False]
