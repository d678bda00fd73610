"""The benchmark's bookkeeping and baselines. Nothing here is timed."""

import numpy as np
import pytest

import certify
from benchmarks import baselines, table
from benchmarks.__main__ import PAGE, TABLES


def test_limit_row_reports_worst_case():
    row = table.make_limit_row("case", {"a": 1.0, "b": 4.25, "c": 2.0}, 4, "passes")
    assert row.format_markdown() == "| case | 2 passes; worst 4.2 (b) | ≤ 4 | **MISSED** |"
    assert table.make_limit_row("case", {"a": 4.0}, 4, "s").met


def test_footer_does_not_count_unmeasured_target_as_met():
    rows = [table.Row("a", "", "≤ 1"), table.Row("b", "", "≤ 1", True), table.Row("c", "3 ms")]
    assert table.format_footer(rows).startswith("1 of 2 targets met.")


@pytest.mark.parametrize("name", TABLES)
def test_replace_table_preserves_other_tables(name):
    page = PAGE.read_text("utf-8")
    written = table.replace_table(page, name, [table.Row("only row", "1")])
    before, remainder = written.split(f"<!-- {name} -->")
    table_text, after = remainder.split("<!-- end -->", 1)
    assert page.startswith(before)
    assert page.endswith(after)
    assert written.count("<!-- end -->") == len(TABLES)
    assert table_text.splitlines()[3:5] == ["| only row | 1 |  |  |", ""]


def test_nested_brentq_matches_project():
    y = np.array([3.0, -2.0, 0.5])
    x = baselines.nested_brentq(y, 1.5, 1.0)()
    np.testing.assert_allclose(x, certify.project(y, 1.5), atol=1e-10)
