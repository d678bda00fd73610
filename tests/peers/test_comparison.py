import math
from dataclasses import replace
from pathlib import Path

import mpmath
import numpy as np
import pytest

import lpref.sets
from certify.conformance.check import check
from certify.conformance.selection import plan_checks
from certify.conformance.settings import Settings
from certify.conformance.statements import STATEMENTS
from peers import comparison, results, textbook
from peers.entries import ENTRIES, Entry
from tests.conformance.thinned import reduce_inputs

ROOT = Path(__file__).parents[2]
VECTOR, MATRIX = [2.0, -1.5, 0.25, 1.0], [[2.0, -1.5], [0.25, 1.0]]


def test_every_entry_has_valid_options_and_unique_directory():
    for entry in ENTRIES:
        plan_checks(Settings(**entry.options | entry.within), True, STATEMENTS)
        module, _, name = entry.subject.partition(":")
        if module.startswith("peers."):
            source = (ROOT / f"{module.replace('.', '/')}.py").read_text("utf-8")
            assert f"\ndef {name}(" in source or f"\n{name} = " in source
    assert len({entry.directory_name for entry in ENTRIES}) == len(ENTRIES) >= 80


@pytest.mark.parametrize(
    ("kind", "parameters"),
    [
        *(("ball", {"p": p, "radius": 2}) for p in (0, 1, 1.5, 2, math.inf)),
        ("ball", {"p": 1, "radius": 2, "weights": [1, 2, 3, 0.5], "center": [1, 0, 0, 3]}),
        *(("sphere", {"p": p, "radius": 9}) for p in (1, 2)),
        ("simplex", {"total": 2, "cap": 0.9}),
        ("box", {"lower": -1, "upper": 0.5}),
        *((kind, {"normal": [1, 2, 0, 1], "offset": -1}) for kind in ("halfspace", "hyperplane")),
        *((kind, {}) for kind in ("orthant", "soc", "monotone", "psd")),
        *((kind, {"p": 1, "radius": 1}) for kind in ("group", "schatten")),
    ],
)
def test_textbook_formulas_match_reference(kind, parameters):
    y = MATRIX if kind in ("group", "schatten", "psd") else VECTOR[::-1]
    expected = lpref.sets.from_json({"kind": kind, **parameters}).project(y, digits=20).x
    with mpmath.workprec(80):
        mpf_parameters = {name: textbook.to_mpf(value) for name, value in parameters.items()}
        actual = textbook.solve_operator(kind, textbook.to_mpf(y), **mpf_parameters)
    np.testing.assert_allclose(np.array(actual, float), np.array(expected, float), atol=1e-15)


def test_comparison_shows_only_confirmed_failures(tmp_path, monkeypatch):
    reduce_inputs(monkeypatch)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("rescaling.py").write_text("def f(y, p, r): return y * r / max(r, abs(y).sum())")
    options = {"p": 1, "args": "y,p,radius", "only": "agreement"}
    entry = Entry("numpy", "<b>", "rescaling:f", options, {}, note="On these terms.")
    result = results.check_entry(entry, tmp_path, 8)
    assert results.is_current(entry, tmp_path, 8)
    assert not results.is_current(entry, tmp_path, 9)
    rows = [comparison.Row(entry, results.load_result(entry, tmp_path))]
    table, page = comparison.render_markdown(rows), comparison.render_page(rows)
    assert "| `<b>` (1) | ball, p = 1 | fails | fails | y = [" in table
    assert table.endswith("1. On these terms.")
    assert "<code>&lt;b&gt;</code>" in page
    assert result.faults[0]["confirmed"].startswith("off by")

    certificate = check("rescaling:f", **options)
    correct_snippet = (
        "import numpy as np\ny, radius = np.array([2.0, 1.0]), 1\nprint(np.array([1.0, 0.0]))"
    )
    findings = [
        replace(finding, counterexample=replace(finding.counterexample, snippet=correct_snippet))
        for finding in certificate.findings
        if finding.counterexample
    ]
    summary = results.summarise_certificate(replace(certificate, findings=findings), options)
    assert (summary.levels["standard"], summary.faults) == ("unconfirmed", [])
