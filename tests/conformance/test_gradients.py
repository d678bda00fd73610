from types import SimpleNamespace

import pytest

from certify.conformance.schedule import list_gradient_checks
from certify.conformance.selection import plan_checks
from certify.conformance.settings import Settings
from certify.conformance.standalone.gradients import run_gradient_checks
from certify.conformance.subjects.function import Function
from certify.conformance.subjects.subject import validate_output
from certify.conformance.subjects.timeouts import TimeoutPolicy

# One process serves every subject, since importing PyTorch takes seconds. Each p has its own.
TORCH_SOURCE = """
import torch

def l1(y, radius):
    sizes = y.abs().sort(descending=True).values
    threshold = ((sizes.cumsum(0) - radius) / torch.arange(1, len(y) + 1)).max().clamp(min=0)
    return y.sign() * (y.abs() - threshold).clamp(min=0)

def project(y, p, radius):
    if p == 0:
        return y * torch.zeros_like(y).index_fill(0, y.abs().topk(min(radius, len(y))).indices, 1)
    if p == 1:
        return l1(y, radius)
    if p == 2:
        return y * (radius / y.norm().detach().clamp(min=radius))
    return y.clamp(-radius, radius)
"""
JAX_SOURCE = """
import jax, jax.numpy as jnp

@jax.jit
def project(y, p, radius):
    return y * jnp.minimum(1, radius / jnp.sqrt(jnp.sum(y * y)))
"""


def check_gradients(source, directory, **options):
    (directory / "differentiable.py").write_text(source)
    settings = Settings(gradient=True, **options)
    specs, convention, _ = plan_checks(settings, True, ())
    subject = Function(f"{directory}/differentiable.py:project", TimeoutPolicy(60, 600), convention)
    try:
        outcomes = run_gradient_checks(subject, list_gradient_checks(specs), 0, None)
        return {(check.spec.config.traits.p, check.claim): outcome for check, outcome in outcomes}
    finally:
        subject.stop()


@pytest.mark.tensors
def test_wrong_gradients_are_refuted_and_kinks_are_ignored(tmp_path):
    pytest.importorskip("torch")
    outcomes = check_gradients(TORCH_SOURCE, tmp_path, array="torch", p=[0, 1, 2, "inf"])
    causes = {
        key: outcome.counterexample.cause
        for key, outcome in outcomes.items()
        if outcome.verdict != "holds"
    }
    assert causes == {
        (1, "gradient-agreement"): "its gradient is wrong at zero entries, as when it goes "
        "through sign(y)·|y|",
        (2, "gradient-agreement"): "its gradient is wrong",
    }


@pytest.mark.tensors
def test_nan_gradient_at_zero_is_reproduced_by_snippet(tmp_path, capsys, monkeypatch):
    pytest.importorskip("jax")
    outcomes = check_gradients(
        JAX_SOURCE, tmp_path, array="jax", p=2, dtype="float32", max_dimension=3
    )
    assert outcomes[2, "gradient-agreement"].verdict == "holds"
    example = outcomes[2, "gradient-finite"].counterexample
    assert example.inputs["y"] == [0]
    monkeypatch.syspath_prepend(tmp_path)
    exec(example.snippet, {})
    assert capsys.readouterr().out == "[nan]\n"


def list_verdicts(factor, **options):
    """Return the verdicts on the projector's own derivative, times `factor`."""

    def call(case):
        solution = case.constraint_set.solve(case.y, **({"step": case.step} if case.step else {}))
        return validate_output(case, factor * solution.jvp(case.cotangent))

    subject = SimpleNamespace(call=call, format_snippet=str, timeouts=TimeoutPolicy(60, 600))
    specs, _, _ = plan_checks(Settings(gradient=True, array="torch", **options), True, ())
    outcomes = run_gradient_checks(subject, list_gradient_checks(specs), 0, None)
    return [outcome.verdict for _, outcome in outcomes]


@pytest.mark.parametrize(
    "options",
    [
        {"p": 1.9},
        {"p": 1.5, "prox": True, "dtype": "float32"},
        {"set": "simplex"},
        {"set": "schatten:p=1", "prox": True},
    ],
    ids=str,
)
def test_exact_derivative_passes_and_two_percent_error_fails(options):
    assert list_verdicts(1, max_dimension=6, **options) == ["holds", "holds"]
    assert list_verdicts(1.02, max_dimension=6, **options) == ["holds", "refuted"]
