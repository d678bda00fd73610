import numpy as np
import pytest

from certify.conformance.check import check
from certify.conformance.generation.corpus import CorpusSize
from certify.errors import IncompleteError, InputError
from tests.conformance.specs.in_process import run_suite
from tests.conformance.thinned import reduce_inputs

SETS = """
import numpy as np

class Cube:
    dimension, diameter = 3, 2 * 3**0.5

    def __init__(self, perturb=lambda x, y: x):
        self.perturb = perturb

    def project(self, y):
        return self.perturb(np.clip(y, 4, 6), y)

CUBE = Cube()
INACCURATE = Cube(lambda x, y: x + 1e-4 * np.sin(1e3 * y))
RAISING = Cube(lambda x, y: 1 / 0)
NUMBER = 3
"""


@pytest.fixture
def get_set_name(tmp_path):
    (tmp_path / "own_sets.py").write_text(SETS)
    return lambda name: f"{tmp_path / 'own_sets.py'}:{name}"


def clip(y):
    return np.clip(y, 4, 6)


def test_correct_subject_is_certified_with_unproved_caveat(get_set_name, monkeypatch):
    reduce_inputs(monkeypatch)
    certificate = check(clip, set=get_set_name("CUBE"), level="extreme")
    assert certificate.status == "certified"
    assert any("not proved" in caveat and "1e-06" in caveat for caveat in certificate.caveats)
    claims = {"idempotence", "firm-non-expansiveness", "variational-inequality"}
    assert claims | {"pathwise-monotonicity"} < {finding.claim for finding in certificate.findings}


def test_tolerance_option_decides_verdict(get_set_name):
    def get_verdict(**options):
        outcomes = run_suite(
            lambda y: clip(y) + 1e-4, {"set": get_set_name("CUBE")} | options, "standard"
        )
        return outcomes["agreement"].verdict

    assert get_verdict() == "refuted"
    assert get_verdict(tolerance=1e-4) == "holds"


def test_properties_refute_without_reference(get_set_name):
    def rescale(y):
        return 5 + (y - 5) / max(1, abs(y - 5).max())

    outcomes = run_suite(rescale, {"set": get_set_name("CUBE")}, "standard", CorpusSize(10, 0, 3))
    assert outcomes["variational-inequality"].verdict == outcomes["agreement"].verdict == "refuted"
    assert outcomes["feasibility"].verdict == "holds"


def test_inconsistent_reference_raises_incomplete_error(get_set_name):
    with pytest.raises(IncompleteError, match="raise --tolerance"):
        run_suite(clip, {"set": get_set_name("INACCURATE")}, "standard")


@pytest.mark.parametrize(
    ("name", "message"),
    [("RAISING", "ZeroDivisionError"), ("NUMBER", "must be a ConvexSet"), ("ABSENT", "ABSENT")],
)
def test_invalid_set_is_rejected(get_set_name, name, message):
    with pytest.raises(InputError, match=message):
        check(clip, set=get_set_name(name))
