import json
import math
from pathlib import Path

import numpy as np
import pytest
from jsonschema import Draft202012Validator

from certify.errors import InputError
from certify.record import Counterexample, Erratum, Paper
from certify.report import storage
from tests.samples import make_certificate, make_finding, make_statement

FULL_CERTIFICATE = make_certificate(
    make_finding(parameters={"p": math.inf}, interval=(0.1, math.inf), relation=">=", bound=0.0),
    make_finding(
        "refuted",
        level="extreme",
        gated=False,
        waiver="known",
        details={"curve": [1.0, -math.inf]},
        counterexample=Counterexample(
            inputs={"p": math.inf}, given="a", right="b", cause="c", snippet="d"
        ),
    ),
    claims=(make_statement(erratum=Erratum(kind="misprint", stands="All."), covers=("Lemma 1",)),),
    papers=(Paper(key="k", authors="A", title="T", results=("Lemma 1",)),),
    settings={"p": [math.inf]},
    caveats=("one",),
)


def write_certificate_text(tmp_path, text, encoding="utf-8"):
    (tmp_path / "certificate.json").write_text(text, encoding)
    return tmp_path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_certificate_round_trips(tmp_path, encoding):
    assert (
        storage.load(
            write_certificate_text(
                tmp_path, storage.serialize_certificate(FULL_CERTIFICATE), encoding
            )
        )
        == FULL_CERTIFICATE
    )


def test_serialized_certificate_is_strict_json_and_matches_schema():
    data = json.loads(storage.serialize_certificate(FULL_CERTIFICATE), parse_constant=pytest.fail)
    Draft202012Validator.check_schema(storage.load_schema())
    Draft202012Validator(storage.load_schema()).validate(data)
    assert data["findings"][0]["interval"] == [0.1, "inf"]


def test_to_strict_json_converts_numpy_values():
    assert (
        json.dumps(storage.to_strict_json([np.int64(1), np.array([np.inf]), np.True_]))
        == '[1, ["inf"], true]'
    )


@pytest.mark.parametrize(
    ("corrupt", "expected_message"),
    [
        (lambda text: text[: len(text) // 2], "not a readable certificate"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer lp-certify"),
        (lambda text: text.replace('"gated": false', '"gated": true'), "disagrees"),
        (lambda text: text.replace('"completed": 2', '"completed": 3'), "disagrees"),
        (lambda text: text.replace('"tested"', '"obvious"'), "evidence"),
        (lambda text: "[]", "object"),
        (lambda text: "[" * 100_000, "nested too deeply"),
    ],
)
def test_load_rejects_corrupt_file(tmp_path, corrupt, expected_message):
    with pytest.raises(InputError, match=expected_message):
        storage.load(
            write_certificate_text(
                tmp_path, corrupt(storage.serialize_certificate(FULL_CERTIFICATE))
            )
        )


def test_load_rejects_oversized_file(tmp_path):
    with (tmp_path / "certificate.json").open("wb") as file:
        file.truncate(storage.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit"):
        storage.load(tmp_path)


def test_load_reads_every_field_of_format_1():
    # Never regenerate this file: it represents those that users have kept.
    assert storage.load(Path(__file__).with_name("format-1.json")) == FULL_CERTIFICATE
