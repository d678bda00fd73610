import json

import pytest

from certify.cli import main
from certify.conformance.grade import grade_answers
from certify.errors import InputError
from lpref import vectors

CASES = vectors.load(1, "float64")


def format_answers(cases=CASES):
    return [json.dumps({"id": case.id, "x": list(map(float, case.x))}) for case in cases]


@pytest.fixture
def grade_content(tmp_path):
    def grade_content(content, **options):
        data = content if isinstance(content, bytes) else "\n".join(content).encode()
        (tmp_path / "answers.jsonl").write_bytes(data)
        return grade_answers(tmp_path / "answers.jsonl", **{"p": 1} | options)

    return grade_content


def test_answers_to_exported_vectors_are_certified(tmp_path, capsys):
    assert main(["vectors", "export", str(tmp_path)]) == 0
    answers = []
    for case in map(json.loads, (tmp_path / "p1-float64.jsonl").read_text().splitlines()):
        counts = case.get("counts", [1] * len(case["x"]))
        x = [float(value) for value, n in zip(case["x"], counts, strict=True) for _ in range(n)]
        answers.append(json.dumps({"id": case["id"], "x": x}))
    (tmp_path / "answers").write_bytes("\r\n\r\n".join(answers).encode("utf-8-sig"))
    options = ["--p", "1", "--level", "extreme", "--out", str(tmp_path / "report")]
    assert main(["vectors", "grade", str(tmp_path / "answers"), *options]) == 0
    assert "Only the golden vectors" in capsys.readouterr().out


def test_counterexample_names_case_id(grade_content):
    wrong_answer = json.dumps({"id": CASES[0].id, "x": [7] * CASES[0].d})
    certificate = grade_content([wrong_answer, *format_answers(CASES[1:])])
    assert certificate.status == "refuted"
    assert CASES[0].id in certificate.findings[0].counterexample.snippet


def test_missing_and_skipped_answers_never_pass(grade_content):
    skip = json.dumps({"id": CASES[0].id, "skip": "no"})
    assert grade_content(format_answers(CASES[1:])).status == "inconclusive"
    assert grade_content([skip, *format_answers(CASES[1:])]).status == "inconclusive"
    assert grade_content(format_answers(), p=[1, 2]).status == "inconclusive"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ([], "no answers"),
        (['{"id": "mine", "x": [1]}'], "line 1: the id"),
        (format_answers(CASES[:1] * 2), "line 2: a second answer"),
        ([json.dumps({"id": CASES[0].id})], 'needs "x"'),
        ([json.dumps({"id": CASES[0].id, "x": ["1,5"]})], "not a list of numbers"),
        (["[" * 10**5], "one JSON object a line"),
        ([" " * 2**26], "limit"),
        (format_answers()[0].encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_file_raises_input_error(grade_content, content, message):
    with pytest.raises(InputError, match=message):
        grade_content(content)


def test_p_without_vectors_raises_input_error(grade_content):
    with pytest.raises(InputError, match="no golden vectors"):
        grade_content(format_answers(), p=1.234)
