import json

import numpy as np

from certify.conformance.grade import grade_answers
from certify.conformance.specs.golden import build_grading_spec, read_case
from lpref.vectors import sets


def grade_cases(tmp_path, cases, solve, **options):
    lines = (json.dumps({"id": case.id, "x": solve(case).tolist()}) for case in cases)
    (tmp_path / "answers.jsonl").write_text("\n".join(lines))
    return grade_answers(tmp_path / "answers.jsonl", **options)


def get_stored_answer(case):
    return np.array(case.x, float)


def test_fast_projections_pass_every_vector(tmp_path):
    def solve_with_certify(case):
        test_case = read_case(case)
        y = test_case.y.astype(case.dtype)
        return (
            test_case.constraint_set.project(y)
            if case.step is None
            else test_case.constraint_set.prox(y, case.step)
        )

    certificate = grade_cases(tmp_path, sets.load(), solve_with_certify, level="extreme")
    assert certificate.status == "certified"
    assert sum(finding.details["cases"] for finding in certificate.findings) == len(sets.load())


def test_checker_assigns_stored_level():
    assert [
        case.id
        for case in sets.load()[::3]
        if build_grading_spec(case).classify_level(read_case(case)) != case.level
    ] == []


def test_grading_requires_all_vectors_of_answered_sets(tmp_path):
    cases = sets.load("simplex")
    assert grade_cases(tmp_path, cases, get_stored_answer).status == "certified"
    assert grade_cases(tmp_path, cases[1:], get_stored_answer).status == "inconclusive"
    assert (
        grade_cases(tmp_path, cases, lambda case: get_stored_answer(case) * (1 + 1e-9)).status
        == "refuted"
    )
