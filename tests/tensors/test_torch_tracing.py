"""PyTorch results under tracers, and in narrow dtypes."""

import subprocess
import sys

import numpy as np
import pytest

import certify
from certify.errors import InputError
from certify.sets import LpBall, Simplex, parse_set
from tests.sets.samples import make_inputs

torch = pytest.importorskip("torch")
make_fx = pytest.importorskip("torch.fx.experimental.proxy_tensor").make_fx

pytestmark = [
    pytest.mark.tensors,
    pytest.mark.filterwarnings("ignore:Attempted to insert a get_attr"),
]

SET_NAMES = ["ball:p=1.5,center=0.5,weights=2", "simplex", "schatten:p=1", "soc"]


def export_function(function, y):
    class Module(torch.nn.Module):
        def forward(self, y):
            return function(y)

    return torch.export.export(Module(), (y,)).module()


TRACERS = {
    "make_fx": lambda function, y: make_fx(function)(y),
    "symbolic": lambda function, y: make_fx(function, tracing_mode="symbolic")(y),
    "pre_dispatch": lambda function, y: make_fx(function, pre_dispatch=True)(y),
    "export": export_function,
}


@pytest.mark.parametrize("tracer", TRACERS)
@pytest.mark.parametrize("name", SET_NAMES)
def test_traced_graph_matches_eager_call_on_new_input(name, tracer):
    constraint_set = parse_set(name)
    example, y, v = torch.tensor(make_inputs(constraint_set)[:6]).split(2)
    graph = TRACERS[tracer](lambda y: constraint_set.project(y), example)
    expected = constraint_set.solve(y)
    x = graph(y.requires_grad_())
    torch.testing.assert_close(x, expected.x)
    torch.testing.assert_close(torch.autograd.grad(x, y, v)[0], expected.jvp(v))
    torch.testing.assert_close(torch.func.jvp(graph, (y,), (v,))[1], expected.jvp(v))
    if tracer != "symbolic":  # PyTorch has no batching rule for aten::sym_size.
        torch.testing.assert_close(torch.vmap(graph)(torch.stack([v, y]))[1], expected.x)


@pytest.mark.parametrize("name", SET_NAMES)
def test_linearize_and_traced_gradient_match_jvp(name):
    constraint_set = parse_set(name)
    example, y, v = torch.tensor(make_inputs(constraint_set)[:6]).split(2)
    expected = constraint_set.solve(y).jvp(v)
    torch.testing.assert_close(torch.func.linearize(constraint_set.project, y)[1](v), expected)
    gradient = make_fx(torch.func.grad(lambda y: (constraint_set.project(y) * v).sum()))(example)
    torch.testing.assert_close(gradient(y), expected)


@pytest.mark.parametrize("tracer", ["make_fx", "export"])
def test_solve_is_refused_under_tracer(tracer):
    with pytest.raises(InputError, match="use project"):
        TRACERS[tracer](lambda y: certify.solve(y, 2).x, torch.ones(2))


def test_solve_is_refused_under_vmap():
    with pytest.raises(InputError, match="use project"):
        torch.vmap(lambda y: certify.solve(y, 2).x)(torch.ones(2, 2))


@pytest.mark.parametrize(
    "function",
    [
        lambda value: LpBall(2, radius=value).project(torch.ones(2)),
        lambda value: certify.project(torch.ones(2), value),
        lambda value: certify.project(torch.ones(2), 2, center=[value, value]),
    ],
)
def test_traced_tensor_is_not_recorded_as_constant(function):
    value = torch.tensor(1.0)
    forward_ad = torch.autograd.forward_ad
    with pytest.raises(InputError, match="is a traced tensor"):
        make_fx(function)(value)
    with forward_ad.dual_level(), pytest.raises(InputError, match="is a traced tensor"):
        function(forward_ad.make_dual(value, value))


def test_first_call_compiles_after_jax_import():
    pytest.importorskip("jax")
    code = """
import jax, torch, certify
compiled = torch.compile(lambda y: certify.project(y, 2, 2.5), fullgraph=True, backend="eager")
assert compiled(torch.tensor([3.0, 4.0])).tolist() == [1.5, 2]
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_compile_converts_integer_operands_to_float64():
    y = np.array([3, 4])
    project = torch.compile(
        lambda radius: certify.project(y, 2, radius, center=[0, 0]), fullgraph=True, backend="eager"
    )
    torch.testing.assert_close(project(torch.tensor(1.0)), torch.tensor(y / 5))


@pytest.mark.parametrize(
    ("name", "dtype"),
    [
        ("simplex:total=1e6", "float16"),
        ("sphere:p=2,radius=1e6", "float16"),
        ("ball:p=2,center=-1e6", "float16"),
        ("box:lower=65520,upper=inf", "float16"),
        ("box:lower=3.4e38,upper=inf", "bfloat16"),
    ],
)
def test_overflow_in_result_dtype_is_refused(name, dtype):
    constraint_set = parse_set(name)
    y = torch.ones(2, dtype=getattr(torch, dtype))
    for function in (constraint_set.project, constraint_set.solve):
        with pytest.raises(InputError, match=f"too large for {dtype}"):
            function(y)


def test_largest_float16_result_is_accepted():
    assert Simplex(65519).project(torch.ones(1).half()).item() == 65504


def test_float8_is_refused():
    with pytest.raises(InputError, match="unsupported dtype float8_e4m3fn"):
        certify.project(torch.ones(2).to(torch.float8_e4m3fn), 2)


def test_editing_tensors_does_not_change_solution_derivative():
    y = torch.tensor([2.0, -1.5])
    radius = torch.tensor(1.0)
    solution = certify.solve(y, 1, radius)
    for tensor in (solution.x, y, radius):
        tensor.zero_()
    assert solution.jvp([1.0, 0.0]).tolist() == [0.5, 0.5]
