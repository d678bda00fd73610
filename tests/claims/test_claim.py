import math
from dataclasses import replace

import pytest
from flint import arb

from certify.claims.claim import Claim, Condition, at_least, at_most, between, within_factor
from certify.errors import InputError
from certify.record import Erratum
from certify.risk.interval import Interval


@pytest.mark.parametrize(
    ("value", "bound", "verdict", "expected_bound"),
    [
        (Interval(2, 3), 1.0, "holds", 1),
        (Interval(1, 3), 1.0, "holds", 1),
        (Interval(0, 3), 1.0, "inconclusive", 1),
        (Interval(0, 1), 1.0, "inconclusive", 1),
        (Interval(0, 0.5), 1.0, "refuted", 1),
        (Interval(2, math.inf), 1.0, "holds", 1),
        (Interval(3, 4), Interval(1, 2), "holds", 2),
        (Interval(1.5, 4), Interval(1, 2), "inconclusive", 2),
        (Interval(0, 1.5), Interval(1, 2), "inconclusive", 2),
        (Interval(0, 0.5), Interval(1, 2), "refuted", 1),
        (Interval(3, 2), 1.0, "inconclusive", 1),
        (Interval(3, 4), Interval(2, 1), "inconclusive", 1),
        (Interval(3, math.nan), 1.0, "inconclusive", 1),
    ],
)
def test_at_least_and_at_most_are_symmetric(value, bound, verdict, expected_bound):
    def negate_quantity(quantity):
        return (
            Interval(-quantity.high, -quantity.low) if isinstance(quantity, Interval) else -quantity
        )

    above = at_least(value, bound)
    below = at_most(negate_quantity(value), negate_quantity(bound))
    assert (above.verdict, above.relation, above.bound) == (verdict, ">=", expected_bound)
    assert (below.verdict, below.relation, below.bound) == (verdict, "<=", -expected_bound)
    assert repr(above.interval) == repr(tuple(map(float, value)))


def test_overlapping_or_nan_enclosures_are_inconclusive():
    assert at_least(arb(2).sqrt() ** 2, 2).verdict == "inconclusive"
    assert at_most(arb(-1).sqrt(), 2).verdict == "inconclusive"


# Its finding exposes the context: the value is the stream's first draw, and the bound is alpha.
RANDOM_CLAIM = Claim(
    id="echo",
    group="projector",
    title="",
    source="",
    statement="",
    evidence="statistical",
    conditions=(Condition("d ≥ 2", lambda d: d >= 2),),
    cells=lambda profile: [],
    check=lambda context, p, d: at_least(context.stream.make_generator().random(), context.alpha),
)


def test_examine_rejects_cell_outside_hypotheses():
    with pytest.raises(InputError, match="d ≥ 2"):
        RANDOM_CLAIM.examine({"p": 1, "d": 1})
    assert RANDOM_CLAIM.published().hypotheses == ("d ≥ 2",)


def test_stream_depends_on_seed_claim_and_cell():
    cell = {"p": 1, "d": 2}
    first = RANDOM_CLAIM.examine(cell)
    others = [
        RANDOM_CLAIM.examine(cell, seed=1),
        RANDOM_CLAIM.examine({"p": 1, "d": 3}),
        replace(RANDOM_CLAIM, id="other").examine(cell),
    ]
    assert RANDOM_CLAIM.examine({"d": 2, "p": 1}) == first
    assert len({finding.interval for finding in (first, *others)}) == 4


def test_only_statistical_claims_spend_alpha():
    for evidence, expected_alpha in (("statistical", 0.01), ("proof", 0), ("tested", 0)):
        finding = replace(RANDOM_CLAIM, evidence=evidence).examine({"p": 1, "d": 2}, alpha=0.01)
        assert (finding.alpha, finding.bound, finding.evidence) == (
            expected_alpha,
            expected_alpha,
            evidence,
        )


def test_erratum_that_holds_counts_as_failed():
    printed = replace(RANDOM_CLAIM, erratum=Erratum(kind="misprint", stands="The lemma."))
    assert printed.examine({"p": 1, "d": 2}).standing == "failed"


def test_default_alpha():
    assert RANDOM_CLAIM.examine({"p": 1, "d": 2}).alpha == 1e-6
    assert RANDOM_CLAIM.make_finding({}, at_least(1.0, 0.0)).alpha == 0


@pytest.mark.parametrize(
    ("value", "verdict", "relation"),
    [
        (1.5, "holds", "<="),
        (0.5, "refuted", ">="),
        (2.5, "refuted", "<="),
        (Interval(0.9, 1.1), "inconclusive", ">="),
    ],
)
def test_between_reports_worse_side(value, verdict, relation):
    outcome = between(value, 1.0, 2.0)
    assert (outcome.verdict, outcome.relation) == (verdict, relation)


@pytest.mark.parametrize(("rate", "factor"), [(0.5, (4, 8)), (3.0, (1, 1.5)), (16.0, (4, 8))])
def test_within_factor_uses_larger_ratio(rate, factor):
    assert within_factor(rate, Interval(2.0, 4.0), 5).interval == pytest.approx(factor)


def test_evidence_is_proof_for_integral_cell_without_draws():
    claim = replace(RANDOM_CLAIM, by_integrals=True)
    assert [claim.get_evidence(cell) for cell in ({}, {"draws": 9})] == ["proof", "statistical"]


def test_require_hypotheses_skips_pending_parameters():
    claim = replace(RANDOM_CLAIM, conditions=(Condition("d ≥ p", lambda p, d: d >= p),))
    claim.require_hypotheses({"p": 1}, pending={"d"})
    with pytest.raises(InputError, match="d ≥ 2"):
        RANDOM_CLAIM.require_hypotheses({"d": 1}, pending={"p"})


def test_with_repair_copies_claim_with_changes():
    erratum = Erratum(kind="misprint", stands="The lemma.", repair="repaired")
    _, repair = replace(RANDOM_CLAIM, erratum=erratum).with_repair(title="Repaired")
    assert (repair.id, repair.title, repair.expected) == ("repaired", "Repaired", "holds")
    for claim in (RANDOM_CLAIM, replace(RANDOM_CLAIM, erratum=replace(erratum, repair=None))):
        with pytest.raises(ValueError, match="names no repair"):
            claim.with_repair()
