import math

import pytest

from certify.conformance.comparison.statistics import CheckStatistics
from certify.conformance.expected_failures.failure_summary import Failure
from certify.conformance.result import Measurement, Unanswered
from tests.conformance.answers import make_case

CASE = make_case([2], 2, family="plain")


def compute_outcome(*errors, unanswered=(), **options):
    statistics = CheckStatistics(**options)
    for error in errors:
        statistics.add(Measurement(CASE, error))
    for result in unanswered:
        statistics.add(result)
    return statistics.to_outcome()


@pytest.mark.parametrize("error", [1.0001, math.inf, math.nan])
def test_one_failure_refutes(error):
    outcome = compute_outcome(0.5, error, unanswered=[Unanswered(is_skipped=True, reason="later")])
    assert outcome.verdict == "refuted"
    assert outcome.note == "Fails on 1 of 2 cases. 1 skipped: later."


def test_pass_records_maximum_ratio():
    outcome = compute_outcome(0.25, 1.0, 0.5)
    assert (outcome.verdict, outcome.interval, outcome.bound) == ("holds", (1, 1), 1)
    assert (outcome.details, outcome.note) == ({"cases": 3, "skipped": 0}, "")
    assert compute_outcome(0).interval == (0, 0)


def test_skips_prevent_pass():
    outcome = compute_outcome(
        0,
        0,
        unanswered=[
            Unanswered(is_skipped=True, reason="too long"),
            Unanswered(is_skipped=True, reason=""),
        ],
        faults_reported=True,
    )
    assert (outcome.verdict, outcome.details["skipped"]) == ("inconclusive", 2)
    assert outcome.note == "2 skipped: too long."


def test_fault_prevents_pass_unless_reported_elsewhere():
    fault = [Unanswered(is_skipped=False, reason="crash")]
    assert compute_outcome(0, unanswered=fault).verdict == "inconclusive"
    reported = compute_outcome(0, unanswered=fault, faults_reported=True)
    assert reported.verdict == "holds"
    assert reported.note.startswith("1 could not be judged")
    assert compute_outcome(unanswered=fault, faults_reported=True).verdict == "inconclusive"


def test_majority_of_faults_prevents_pass():
    faults = [Unanswered(is_skipped=False, reason="exception")] * 3
    assert compute_outcome(0, 0, unanswered=faults, faults_reported=True).verdict == "inconclusive"
    assert compute_outcome(0, 0, 0, unanswered=faults, faults_reported=True).verdict == "holds"


def test_unconfirmed_failure_is_inconclusive():
    outcome = compute_outcome(0, 5, is_unconfirmed=True)
    assert outcome.verdict == "inconclusive"
    assert "could confirm no failure" in outcome.note


def test_only_shortest_long_failed_cases_are_kept():
    statistics = CheckStatistics()
    for d in (9000, 4096, 5000, 8000, 2, 7000, 4097):
        statistics.add(Measurement(make_case([1] * d, 2), 2))
    assert [case.d for case in statistics.failed_cases] == [2, 4096, 4097, 5000, 7000]
    assert statistics.to_outcome().note == "Fails on 7 of 7 cases."


def test_pass_requires_decisive_case():
    statistics = CheckStatistics()
    assert (statistics.to_outcome().verdict, statistics.to_outcome().interval) == (
        "inconclusive",
        None,
    )
    statistics.add(Measurement(CASE, 0, is_decisive=False))
    assert statistics.to_outcome().verdict == "inconclusive"
    assert "1%" in statistics.to_outcome().note


def test_outcome_summarizes_failures():
    statistics = CheckStatistics(failures=[Failure.from_case(CASE, 0.5)])
    assert statistics.to_outcome().details["failures"][0]["error"] == 0.5


def test_digits_are_minimum_per_family():
    statistics = CheckStatistics()
    for digits in (9, 4, 12):
        statistics.add(Measurement(CASE, 0, digits=digits))
    assert statistics.to_outcome().details["digits"] == {"plain": 4}
