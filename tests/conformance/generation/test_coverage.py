import pytest

import certify
from certify.conformance import check_run
from certify.conformance.generation.design import DesignSize
from tests.conformance.thinned import reduce_inputs


@pytest.mark.parametrize("error_type", [NotImplementedError, ValueError])
def test_coverage_counts_only_compared_cases(monkeypatch, error_type):
    def project(y, p, radius):
        if len(y) > 50:
            raise error_type
        return y.clip(-radius, radius)

    reduce_inputs(monkeypatch)
    monkeypatch.setitem(
        check_run.DESIGN_SIZES, "function", DesignSize(octaves=8, thorough=8, repeats=1)
    )
    settings = certify.check(project, p="inf", only="agreement").settings
    counts = settings["coverage_counts"]
    assert 32 <= counts["longest"] <= 50
    assert counts["triples_met"] <= 7 / 9 * counts["triples"]
    assert f"over {counts['longest']} entries" in settings["not_tried"]
