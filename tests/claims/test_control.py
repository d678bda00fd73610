from dataclasses import replace
from fractions import Fraction

import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from certify.claims.claim import Claim, Context, at_least, at_most
from certify.claims.constant import Constant, best_constant
from certify.claims.control import Control
from certify.record import Outcome
from certify.risk.interval import Interval
from certify.risk.montecarlo import Stream

LOOSE_CLAIM, SHARP_CLAIM = Claim(
    id="loose",
    title="",
    source="Lemma 1",
    statement="",
    evidence="statistical",
    cells=lambda profile: [],
    check=lambda context, value, control_value: context.at_least(value, 2.0, alpha=context.alpha),
    constant=Constant(paper=arb(1) / 16),
    control=Control(
        "alternative",
        lambda context, value, control_value: context.at_least(control_value, 2.0),
        "sharp",
    ),
).with_sharpened(0.5)


@pytest.mark.parametrize(
    ("claim", "value", "control_value", "verdict", "control", "expected_note"),
    [
        (SHARP_CLAIM, 3.0, 0.5, "holds", "refuted", ""),
        (SHARP_CLAIM, 3.0, 1.5, "inconclusive", "holds", "passes too"),
        (SHARP_CLAIM, 3.0, Interval(0.5, 1.5), "inconclusive", "inconclusive", "is not refuted"),
        (SHARP_CLAIM, 0.5, 1.5, "refuted", "holds", ""),
        (LOOSE_CLAIM, 3.0, 0.5, "holds", "holds", "The sharper claim sharp does."),
        (LOOSE_CLAIM, 3.0, 0.1, "holds", "refuted", ""),
    ],
)
def test_control_must_be_refuted_unless_it_names_sharpened_claim(
    claim, value, control_value, verdict, control, expected_note
):
    finding = claim.examine({"value": value, "control_value": control_value})
    assert (finding.verdict, finding.details["control"]["verdict"]) == (verdict, control)
    assert expected_note in finding.note
    assert bool(finding.note) == bool(expected_note)


def test_control_does_not_change_verdict_of_custom_cell():
    finding = SHARP_CLAIM.examine({"value": 3.0, "control_value": 1.5}, asked=True)
    assert finding.verdict == "holds"
    assert "passes too" in finding.note


def test_details_contain_constants_slack_and_control():
    finding = SHARP_CLAIM.examine({"value": 2.9999, "control_value": 0.5}, alpha=0.01)
    assert (finding.source, finding.bound, finding.alpha) == ("Lemma 1, sharpened", 1, 0.01)
    assert finding.details == {
        "alpha": 0.005,
        "constant": {"paper": 1 / 16, "ours": 1.49},
        "slack": 2.99,
        "control": {"name": "alternative", "interval": [0.5, 0.5], "verdict": "refuted"},
    }


def test_cell_constant_overrides_claim_constant():
    assert (
        SHARP_CLAIM.examine({"value": 3.0, "control_value": 0.5, "constant": 2.0}).verdict
        == "refuted"
    )


@pytest.mark.parametrize(
    ("outcome", "slack"),
    [
        (at_most(Interval(1.0, 3.0), 10.0), 3.33),
        (at_least(Interval(2.0, 3.0), 0.3), 6.66),
        (at_least(1.0, 0.0), None),
        (at_most(0.0, 1.0), None),
        (at_least(-1.0, -2.0), None),
        (at_least(1.0, 2.0), None),
    ],
)
def test_slack_is_rounded_down_and_needs_two_positive_sides(outcome, slack):
    claim = replace(SHARP_CLAIM, control=None, constant=None, check=lambda context: outcome)
    assert claim.examine({}).details.get("slack") == slack


@settings(derandomize=True, deadline=None)
@given(st.floats(1e-300, 1e300))
def test_best_constant_rounds_conservatively_as_float_and_decimal(value):
    below, above = (best_constant(Interval(value, value), relation) for relation in (">=", "<="))
    assert 0.99 * value <= below <= value <= above <= 1.0101 * value
    assert Fraction(repr(below)) <= Fraction(value) <= Fraction(repr(above))


def test_with_sharpened_requires_sharpened_id():
    with pytest.raises(ValueError, match="names no sharpened"):
        SHARP_CLAIM.with_sharpened(1.0)


def test_examine_accepts_outcome_without_interval_or_bound():
    for outcome in (Outcome(verdict="inconclusive"), Outcome(verdict="holds", interval=(1, 2))):
        claim = replace(SHARP_CLAIM, control=None, check=lambda context, result=outcome: result)
        assert claim.examine({}).details == {}


def test_rate_and_constant_default_to_one():
    claim = replace(
        SHARP_CLAIM, control=None, constant=None, check=lambda context: context.at_most(0.5)
    )
    assert claim.examine({}).bound == Context(Stream(0), 0.0).at_least(2.0).bound == 1
