from dataclasses import replace

import numpy as np
import pytest

import certify
from certify.claims.projector import CLAIMS, sets
from certify.claims.projector.properties import build_projector_claims
from certify.errors import InputError
from certify.sets.names import KINDS

CELL = {"p": 1.5, "dtype": "float64", "examples": 3}


def list_verdicts(project, solve, names):
    claims = {claim.id: claim for claim in build_projector_claims(project, solve)}
    return [claims[name].examine(CELL).verdict for name in names]


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim.id)
def test_fast_projector_passes(claim):
    assert claim.examine(next(iter(claim.cells("quick"))) | {"examples": 3}).verdict == "holds"


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_rescaling_is_refuted():
    def rescale(y, p, radius):
        return y * min(1, radius / np.linalg.norm(y, p)) if y.any() else y

    names = ["agreement", "kkt", "multiplier-norm", "variational-inequality"]
    assert list_verdicts(rescale, rescale, names) == ["refuted"] * 4


@pytest.mark.parametrize("error", [1e-7, 3e-14])
def test_small_relative_error_is_refuted(error):
    def project_inaccurately(y, p, radius):
        return certify.project(y, p, radius) * (1 + error)

    assert (
        list_verdicts(project_inaccurately, project_inaccurately, ["agreement", "feasibility"])
        == ["refuted"] * 2
    )


def test_wrong_multiplier_is_refuted():
    def solve(y, p, radius):
        solution = certify.solve(y, p, radius)
        return replace(solution, log_multiplier=solution.log_multiplier + 1e-11)

    assert list_verdicts(certify.project, solve, ["kkt", "multiplier-norm"]) == ["refuted"] * 2


def test_exception_prevents_pass():
    def fail_at_zero_radius(y, p, radius):
        return certify.project(y, p, radius) if radius else 1 / 0

    assert list_verdicts(
        fail_at_zero_radius, fail_at_zero_radius, ["agreement", "feasibility"]
    ) == ["refuted", "inconclusive"]


def test_cell_outside_hypotheses_raises():
    claim = next(claim for claim in CLAIMS if claim.id == "firm-non-expansiveness")
    with pytest.raises(InputError, match="p ≥ 1"):
        claim.examine(CELL | {"p": 0.5})


def test_set_agreement_covers_every_kind():
    regions = {cell["region"].split(":")[0] for cell in sets.SET_AGREEMENT.cells("quick")}
    assert regions == set(KINDS)
