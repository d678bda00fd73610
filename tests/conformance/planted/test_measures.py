"""Both measures of the checker, on one small set each."""

import signal

import numpy as np
import pytest

from tests.conformance.gallery.sets import right
from tests.conformance.planted import mutated
from tests.conformance.planted.detection import is_refuted
from tests.conformance.planted.faults import draw_planted_subjects
from tests.conformance.planted.sets import SetSetup


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs POSIX timers")
@np.errstate(all="ignore")
def test_every_wrong_mutant_of_cone_projection_is_refuted():
    wrong_count, missed = mutated.count_refuted(right.soc, [SetSetup("soc")], "gallery", (), 0)
    assert wrong_count > 15
    assert missed == []


@np.errstate(all="ignore")
def test_planted_faults_in_group_ball_are_refuted_and_correct_subject_is_not():
    setup = SetSetup("group:p=1")
    cases = mutated.plan_cases(setup, 64, 0)
    subjects = [
        subject
        for subject in draw_planted_subjects(0, 16, [setup])
        if not any(condition.depends_only_on_shape for condition in subject.conditions)
    ]
    assert subjects
    assert all(is_refuted(subject, setup, cases) for subject in subjects)
    assert not is_refuted(right.group, setup, cases[:50])
