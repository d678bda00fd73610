from dataclasses import replace

import numpy as np
import pytest

from certify.conformance.oracles import bounded
from certify.conformance.tolerance.answer import Accuracy, Answer, ReferenceSolution
from certify.conformance.tolerance.arithmetic import compute_error_norm
from tests.conformance.direct import plan_spec

OPTIONS = [
    *({"set": name} for name in ("simplex", "box", "orthant", "halfspace", "hyperplane", "soc")),
    *({"set": name} for name in ("psd", "sphere:p=1", "sphere:p=2", "group:p=1", "group:p=0")),
    *({"set": f"schatten:p={p}"} for p in (0.5, 1, 3, "inf")),
    *({"set": f"ball:p={p}", "args": "y,radius,center,weights"} for p in (1, 2, "inf")),
    *({"set": f"ball:p={p}", "args": "y,step,weights", "prox": True} for p in (1, 2, "inf")),
    {"set": "schatten:p=1.5", "prox": True},
    {"set": "simplex", "args": "y,total,cap"},
    {"set": "monotone", "args": "y,lower,upper"},
]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_bound_encloses_proved_solution_and_is_small(options):
    spec = plan_spec(**options)
    rng = np.random.default_rng(0)
    for size_ratio in (0.05, 0.5, 1, 2):
        case = spec.generator.make_case(rng.standard_normal(25), size_ratio)
        solution = bounded.solve_bounded(case)
        exact = spec.oracle.solve_reference(case, use_extended_budget=True).x
        rounding = np.finfo(float).eps * compute_error_norm(exact)
        assert compute_error_norm(solution.x - exact) <= solution.error_bound + rounding
        assert solution.error_bound < 1e-11 * compute_error_norm(case.y)


def test_bound_grows_with_error_of_decomposition(monkeypatch):
    case = plan_spec(set="psd").generator.make_case(np.arange(16.0), 0.5)
    exact = bounded.solve_bounded(case).x
    eigenvalues, eigenvectors = np.linalg.eigh(case.y)
    for factors in ((eigenvalues + 1e-3, eigenvectors), (eigenvalues, eigenvectors + 1e-3)):
        monkeypatch.setattr(np.linalg, "eigh", lambda y, factors=factors: factors)
        solution = bounded.solve_bounded(case)
        assert 1e-4 < compute_error_norm(solution.x - exact) <= solution.error_bound


def test_error_within_bound_is_not_confirmed():
    spec = plan_spec(set="orthant")
    case = spec.generator.build_case([1, -1])
    answer = Answer(case, np.array([1.001, 0]), spec.tolerance_rule, Accuracy())
    reference = ReferenceSolution([np.array([1.0, 0])], error_bound=9e-4)
    assert spec.oracle.measure_error(answer, reference) > 1
    assert spec.oracle.measure_error(answer, replace(reference, error_bound=1.1e-3)) <= 1
