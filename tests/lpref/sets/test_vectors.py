import json
import subprocess
import sys
from math import inf

import jsonschema
import numpy as np
import pytest
from mpmath import mp

from lpref.sets import KINDS, tolerance
from lpref.vectors import sets
from tests.lpref.sets import oracle

GOLDEN = sets.load()


def is_case_confirmed(case):
    """Return whether the oracle finds the x of `case`, or an equally near point if it ties."""
    expected = oracle.solve_operator(case.set, case.y, case.step, bits=400)
    with mp.workprec(400):
        x, y = np.frompyfunc(mp.mpf, 1, 1)(np.array(case.x)), oracle.to_mpf(case.y)
        allowed_error = max(abs(x).max(), abs(y[y > -inf]).max() / 10**25) / 10**19
        if case.unique is False:
            return (
                abs(
                    oracle.compute_norm((x - y).ravel())
                    - oracle.compute_norm((expected - y).ravel())
                )
                <= allowed_error
            )
        return abs(x - expected).max() <= allowed_error + mp.mpf(1e-45) * (not y.any())


def test_stored_cases_cover_all_families_and_groups():
    assert len({case.id for case in GOLDEN}) == len(GOLDEN) > 1500
    assert {case.family for case in GOLDEN} == set(sets.FAMILIES)
    for group in sets.GROUPS:
        decisive = {(case.dtype, case.level) for case in sets.load(group) if case.decisive}
        assert len(decisive) == 4, group
    assert set(KINDS) < set(sets.GROUPS)


@pytest.mark.parametrize("group", sets.GROUPS)
def test_oracle_confirms_vectors(group):
    cases = sets.load(group)
    sample = [
        case for i, case in enumerate(cases) if case.set.get("p") not in (1.5, 2) or i % 9 == 0
    ]
    assert [case.id for case in sample if not is_case_confirmed(case)] == []


def test_oracle_rejects_error_in_19th_digit():
    case = sets.load("simplex")[0]
    assert not is_case_confirmed(
        sets.SetCase(**case.to_json() | {"x": ["0.5500000000000000029", *case.x[1:]]})
    )


def test_export_is_complete_and_matches_schema(tmp_path):
    subprocess.run([sys.executable, "-m", "lpref.vectors", tmp_path], check=True)
    manifest = json.loads((tmp_path / "sets/manifest.json").read_bytes())
    schema = json.loads((tmp_path / "sets" / manifest["schema"]).read_bytes())
    validator = jsonschema.Draft202012Validator(schema)
    validator.check_schema(schema)
    files = [tmp_path / "sets" / entry["name"] for entry in manifest["files"]]
    records = [json.loads(line) for path in files for line in path.read_bytes().splitlines()]
    assert len(records) == manifest["cases"]
    for record in {(r["set"]["kind"], r["family"], *r): r for r in records}.values():
        validator.validate(record)
    assert not validator.is_valid(records[0] | {"p": 2})


def test_regeneration_reproduces_stored_bytes(tmp_path):
    sets.write_groups(tmp_path, sets.GROUPS)
    assert [
        p.name
        for p in tmp_path.iterdir()
        if p.read_bytes() != (sets.DATA_DIRECTORY / p.name).read_bytes()
    ] == []


def test_far_inputs_have_tight_feasibility_limit():
    far_cases = [
        case for case in GOLDEN if case.family == "far" and not case.decisive and not case.step
    ]
    bounded_cases = [
        case
        for case in far_cases
        if tolerance.has_size_parameter(case.set) and np.array(case.x, float).any()
    ]
    assert len(bounded_cases) > 20
    assert [case.id for case in bounded_cases if not case.allowed_off_set < 1e-3] == []


@pytest.mark.parametrize(
    ("parameters", "y", "level"),
    [
        ({"total": 1}, [2, -1], "standard"),
        ({"total": 1}, [2, -inf], "extreme"),
        ({"total": 1}, [1e5, 0], "extreme"),
        ({"total": 0}, [2, 1], "extreme"),
        ({"lower": 0, "upper": inf}, [1e6, -1e6], "standard"),
        ({"lower": -1, "upper": 1}, [1e6, -1e6], "extreme"),
        ({"normal": [1e-4, 1], "offset": 1}, [2, 1], "extreme"),
        ({"p": 2, "radius": 1, "center": [1e3, 0]}, [1e3, 2], "standard"),
        ({"p": 2, "radius": 1, "center": [1e5, 0]}, [1e5, 2], "extreme"),
        ({"p": 100, "radius": 1, "weights": [1e3, 1]}, [1e-3, 1], "extreme"),
        ({"p": 1, "step": 1}, [2, 1], "standard"),
        ({}, [1e8, -1e8], "extreme"),
    ],
)
def test_classify_level(parameters, y, level):
    assert tolerance.classify_level(parameters, y, 1, "float64", 2) == level


def test_only_symmetric_input_is_standard_for_psd_cone():
    actual = [tolerance.is_symmetric([[1, 2], [v, 1]], "float64") for v in (2, 2 + 1e-15, 2.01)]
    assert actual == [True, True, False]
    assert {case.level for case in sets.load("psd") if case.family == "asymmetric"} == {"extreme"}
