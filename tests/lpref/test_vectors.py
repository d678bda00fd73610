import hashlib
import json
import math
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import jsonschema
import mpmath
import pytest

from lpref import vectors
from lpref.vectors import store
from tests.lpref import oracle

GOLDEN = vectors.load()


def test_stored_cases_cover_all_families_and_groups():
    assert len({case.id for case in GOLDEN}) == len(GOLDEN) >= 2000
    assert {case.family for case in GOLDEN} == set(vectors.FAMILIES)
    assert {1, 100_000} <= {case.d for case in GOLDEN}
    assert any(case.ties for case in GOLDEN)
    assert vectors.stored() == [
        (p, dtype) for dtype, p_values in store.GOLDEN_P.items() for p in p_values
    ]


def test_export_is_complete_and_matches_schema(tmp_path):
    paths = [path for path in vectors.export(tmp_path / "new") if path.parent.name == "new"]
    manifest = json.loads(paths[-1].read_bytes())
    schema = json.loads(paths[-1].with_name(manifest["schema"]).read_bytes())
    validator = jsonschema.Draft202012Validator(schema)
    validator.check_schema(schema)
    lines = [line for path in paths[:-3] for line in path.read_bytes().splitlines()]
    assert paths[-3].read_bytes() == (Path(__file__).parents[2] / "LICENSE").read_bytes()
    assert len(lines) == manifest["cases"]
    assert manifest["families"] == {name: family.note for name, family in vectors.FAMILIES.items()}
    for line in lines[::7] + [line for line in lines if b'"ties":' in line]:
        validator.validate(json.loads(line))
    assert not validator.is_valid(json.loads(lines[0]) | {"x": [0.5]})


def test_first_schema_files_are_unchanged():
    """The manifest holds the checksum of every other file."""
    manifest = (store.DATA_DIRECTORY / "manifest.json").read_bytes()
    assert hashlib.sha256(manifest).hexdigest().startswith("258c648b30e8254b9712")


def test_load_rejects_wrong_checksum(tmp_path, monkeypatch):
    vectors.export(tmp_path)
    monkeypatch.setattr(store, "DATA_DIRECTORY", tmp_path)
    path = tmp_path / "p2-float64.jsonl"
    path.write_bytes(path.read_bytes().replace(b'"0.6"', b'"0.7"'))
    with pytest.raises(ValueError, match="checksum"):
        vectors.load(2, "float64")


def test_flint_confirms_sample_to_30_digits():
    sample = random.Random(0).sample([case for case in GOLDEN if len(case.y) < 40], 150)
    assert [case.id for case in sample if not oracle.is_case_confirmed(case)] == []


@pytest.mark.parametrize("p", [0, 0.5, 1, 1.37, 3, math.inf])
def test_flint_rejects_error_in_30th_digit(p):
    case = next(case for case in GOLDEN if case.id.endswith("float64-textbook-5") and case.p == p)
    with mpmath.workdps(50):
        first = mpmath.nstr(mpmath.mpf(case.x[0]) + mpmath.mpf("2e-30"), 40)
    assert oracle.is_case_confirmed(case)
    assert not oracle.is_case_confirmed(replace(case, x=(first, *case.x[1:])))


def test_stored_allowed_errors_match_current_rules():
    assert [
        case.id for case in GOLDEN if not math.isclose(case.allowed(), case.allowed_error)
    ] == []


@pytest.mark.parametrize(("p", "dtype"), [(1, "float64"), (1.37, "float32"), (0.5, "float64")])
def test_regeneration_reproduces_stored_bytes(p, dtype, tmp_path):
    store.write_groups(tmp_path, [(p, dtype)])
    (path,) = tmp_path.glob("*.jsonl")
    assert path.read_bytes() == (store.DATA_DIRECTORY / path.name).read_bytes()


def test_generation_accepts_any_p_and_depends_on_seed():
    assert vectors.load(6.5) == []
    assert Counter(case.level for case in vectors.cases(6.5))["standard"] > 90
    golden = {case.y for case in vectors.load(1, "float64") if case.family == "gaussian"}
    seeded = {case.y for case in vectors.generate(1, seed=1) if case.family == "gaussian"}
    assert seeded
    assert not seeded & golden


def test_small_root_cases_use_small_root():
    cases = [case for case in GOLDEN if case.family == "small-root"]
    assert {case.p for case in cases} == {p for p, _ in vectors.stored() if 0 < p < 1}
    for case in cases:
        x, y = min((abs(x), abs(y)) for x, y in zip(case.answer(), case.y, strict=True) if x)
        assert x < y * (1 - case.p) / (2 - case.p)


def test_solve_case_splits_runs_of_y_with_x():
    case = vectors.solve_case([1, -2], 0, 2, counts=[2, 3])
    assert case.input() == [1, 1, -2, -2, -2]
    assert case.answer() == [0, 0, -2, -2, 0]
    assert float(case.objective) == -8


@pytest.mark.parametrize(("p", "dtype"), [(-1, "float64"), (math.nan, "float64"), (2, "int")])
def test_generate_rejects_invalid_arguments(p, dtype):
    with pytest.raises(ValueError, match="must be"):
        vectors.generate(p, dtype)
