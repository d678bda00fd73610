"""The gallery on each set's hard cases. `python -m tests.conformance.gallery.sets` runs all."""

import pytest

from certify.conformance.generation.corpus import CorpusSize
from certify.sets.names import KINDS
from tests.conformance.gallery.sets.right import RIGHT
from tests.conformance.gallery.sets.verdicts import SUBJECTS, format_label, list_problems
from tests.conformance.gallery.sets.wrong import WRONG
from tests.conformance.specs.in_process import run_suite
from tests.conformance.thinned import reduce_inputs


def test_gallery_covers_every_kind_and_prox():
    expected = {(kind, False) for kind in KINDS} | {
        (k, True) for k in ("ball", "group", "schatten")
    }
    for all_options in ([options for _, options in RIGHT], [defect.options for defect in WRONG]):
        assert {
            (options["set"].split(":")[0], "prox" in options) for options in all_options
        } >= expected


@pytest.mark.parametrize("subject", SUBJECTS[: len(RIGHT)], ids=format_label)
def test_correct_projector_passes(subject):
    outcomes = run_suite(subject.function, subject.options, "standard")
    assert {
        claim: outcome for claim, outcome in outcomes.items() if outcome.verdict != "holds"
    } == {}


@pytest.mark.parametrize("defect", WRONG, ids=format_label)
def test_defect_is_refuted_with_cause(defect):
    corpus_size = CorpusSize(1, 0, 300) if "long" in defect.cause else None
    outcome = run_suite(defect.function, defect.options, defect.level, corpus_size)["agreement"]
    assert outcome.verdict == "refuted"
    assert defect.cause in outcome.counterexample.cause
    if defect.level == "extreme":
        assert (
            run_suite(defect.function, defect.options, "standard")["agreement"].verdict == "holds"
        )


@pytest.mark.parametrize("name", ["right capped_by_bisection", "wrong thresholds_each_entry"])
def test_gallery_subject_as_program(name, monkeypatch):
    reduce_inputs(monkeypatch)
    assert (
        list_problems(
            next(subject for subject in SUBJECTS if name in format_label(subject)), program=True
        )
        == []
    )
