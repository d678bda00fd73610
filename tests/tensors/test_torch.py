import inspect
import math
import subprocess
import sys

import numpy as np
import pytest

import certify
from certify.errors import InputError
from certify.projection.kernels.dispatch import project_rows
from certify.projection.operators.lp import project_onto_ball
from certify.sets import parse_set
from tests.sets.samples import ALL_SET_NAMES, NORM_BALL_NAMES, make_inputs

pytestmark = pytest.mark.tensors
torch = pytest.importorskip("torch")
BOTH_MODES = {"check_forward_ad": True, "check_batched_grad": False}


def make_leaf(values):
    return torch.tensor(np.array(values), requires_grad=True)


@pytest.mark.parametrize("name", ALL_SET_NAMES)
def test_gradcheck_of_every_projection(name):
    constraint_set = parse_set(name)
    keys = [
        key
        for key in (constraint_set.size_parameter_name, "center")
        if key in constraint_set.parameters
    ]
    keys = keys if getattr(constraint_set, "p", 1) else []

    def project_with_parameters(y, *values):
        return constraint_set.project(y, **dict(zip(keys, values, strict=True)))

    arguments = (
        make_leaf(make_inputs(constraint_set)[1:3]),
        *(make_leaf(getattr(constraint_set, key)) for key in keys),
    )
    assert torch.autograd.gradcheck(project_with_parameters, arguments, **BOTH_MODES)


@pytest.mark.parametrize("name", NORM_BALL_NAMES)
def test_gradcheck_of_every_prox(name):
    constraint_set = parse_set(name)
    arguments = make_leaf(make_inputs(constraint_set)[:2]), make_leaf([0.7, 0.2])
    assert torch.autograd.gradcheck(constraint_set.prox, arguments, fast_mode=True, **BOTH_MODES)


def test_gradcheck_over_several_axes_of_complex_entries():
    y = np.random.default_rng(0).standard_normal((2, 3, 2, 2)).view(complex)[..., 0]

    def project_with_parameters(y, radius, center):
        return certify.project(y, 1.5, radius, axis=(0, 2), center=center)

    arguments = make_leaf(y), make_leaf([0.5, 1, 9]), make_leaf([0.1, -0.3])
    assert torch.autograd.gradcheck(project_with_parameters, arguments, **BOTH_MODES)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64", "complex64"])
def test_result_and_gradient_preserve_dtype(dtype):
    y = torch.tensor([300, 400], dtype=getattr(torch, dtype), requires_grad=True)
    x = certify.project(y, 2, 2.5)
    x.real[0].backward()
    assert x.dtype == y.grad.dtype == y.dtype
    assert x.tolist() == [1.5, 2]
    assert y.grad.real.tolist() == pytest.approx([0.0032, -0.0024], rel=0.01)


def test_feasible_holds_in_bfloat16():
    y = torch.randn(200, 7, generator=torch.Generator().manual_seed(0)).bfloat16()
    norms = [
        certify.project(y, 2, 0.3, feasible=feasible).double().norm(dim=1)
        for feasible in (False, True)
    ]
    assert norms[0].max() > 0.3 >= norms[1].max() >= norms[1].min() > 0.297


@pytest.mark.parametrize("name", ["ball:p=1.5,weights=[1,2,3,1,1]", "simplex", "schatten:p=1"])
def test_functional_transforms_match_solve(name):
    constraint_set = parse_set(name)
    y = torch.tensor(make_inputs(constraint_set)[:3])
    sizes = torch.tensor([0.5, 1, 2]).double()

    def project_with_parameters(y, size):
        return constraint_set.project(y, **{constraint_set.size_parameter_name: size})

    torch.testing.assert_close(
        torch.vmap(project_with_parameters, (1, 0))(y.movedim(0, 1), sizes),
        project_with_parameters(y, sizes),
        rtol=0,
        atol=1e-14,
    )
    forward, reverse = (
        torch.vmap(jacobian(project_with_parameters, (0, 1)))(y, sizes)
        for jacobian in (torch.func.jacfwd, torch.func.jacrev)
    )
    torch.testing.assert_close(forward, reverse)
    torch.testing.assert_close(
        forward[1],
        constraint_set.solve(y, **{constraint_set.size_parameter_name: sizes}).jvp(level=1),
    )


def test_second_derivatives_are_correct_or_raise():
    y = make_leaf([0.7, 0.5, -1])
    assert torch.autograd.gradgradcheck(parse_set("simplex").project, y)
    expected = certify.solve(y, 0.5).jvp(y)
    # This takes a second backward pass, but only of the linear map.
    actual = torch.autograd.functional.jvp(lambda y: certify.project(y, 0.5), y, y)[1]
    torch.testing.assert_close(actual, expected)
    for hessian in (
        torch.func.hessian,
        lambda f: lambda y: torch.autograd.functional.hessian(f, y),
    ):
        with pytest.raises(NotImplementedError, match="second derivatives"):
            hessian(lambda y: certify.project(y, 0.5).sum())(y)


def test_unsupported_gradient_raises():
    with pytest.raises(NotImplementedError, match="weights"):
        certify.project(torch.ones(2), 2, weights=make_leaf([1.0, 2.0])).sum().backward()
    with pytest.raises(InputError, match="for its gradient"):
        parse_set("simplex").replace(total=make_leaf(1.0))
    assert certify.project([3.0, 4.0], 2, make_leaf(1.0)).requires_grad


@pytest.mark.parametrize("function", [certify.project, certify.solve])
@pytest.mark.parametrize("value", [math.nan, math.inf])
def test_error_names_non_finite_entry(function, value):
    with pytest.raises(InputError, match=rf"y\[1, 0\] is {value}, but must be finite$"):
        function(torch.tensor([[1, 2], [value, 0]]), 1.5, axis=0)


def test_host_error_under_vmap_names_entry_of_mapped_batch():
    with pytest.raises(InputError, match=r"y\[1, 0\] is nan, but must be finite"):
        torch.vmap(lambda y: certify.project(y, 0.5))(torch.tensor([[1, 2], [math.nan, 0]]))


def test_error_names_fully_masked_row():
    with pytest.raises(InputError, match="a finite entry in each vector"):
        parse_set("simplex").project(torch.tensor([[1, -math.inf], [-math.inf, -math.inf]]))


@pytest.fixture
def kernel_calls(monkeypatch):
    """The list of `(y, x)` for each call of the l_p kernel."""
    calls = []

    def record_call(y, *arguments):
        x = project_rows(y, *arguments)
        calls.append((y, x))
        return x

    monkeypatch.setattr(inspect.getmodule(project_onto_ball), "project_rows", record_call)
    return calls


def test_cpu_data_is_not_copied(kernel_calls):
    y = torch.ones(4, 3, 2, requires_grad=True)
    x = certify.project(y, 1, axis=(1, 2))
    (arrays,) = kernel_calls
    assert [array.ctypes.data for array in arrays] == [y.data_ptr(), x.data_ptr()]


def test_solve_runs_kernel_once_and_returns_differentiable_x(kernel_calls):
    y = make_leaf([2.0, -1.5])
    radius = make_leaf(1.0)
    certify.solve(y, 1, radius).x[0].backward()
    assert len(kernel_calls) == 1
    assert (y.grad.tolist(), radius.grad.item()) == ([0.5, 0.5], 0.5)


def test_compile_captures_full_graph_and_distinguishes_sets():
    def compute_loss(y, radius, constraint_set):
        x = certify.project(y, 1.5, radius, axis=None, center=0.1) + constraint_set.project(2 * y)
        return (x * certify.prox(y, 2, 0.1)).sum()

    compiled = torch.compile(compute_loss, fullgraph=True, backend="aot_eager")
    for name in (
        "simplex",
        "simplex:cap=[1,0.3,0.3,1,0]",
        "schatten:p=1",
        "ball:p=1,weights=[1,2,3,1,1]",
    ):
        arguments = make_leaf(np.random.default_rng(0).standard_normal((3, 5))), make_leaf(0.8)
        results = [function(*arguments, parse_set(name)) for function in (compute_loss, compiled)]
        torch.testing.assert_close(
            *[(loss, *torch.autograd.grad(loss, arguments)) for loss in results]
        )


def test_compile_runs_solve_outside_the_graph():
    solve = torch.compile(lambda y: certify.solve(2 * y, 1), backend="eager")
    solution = solve(torch.tensor([1, -0.75]))
    assert (solution.x.tolist(), solution.multiplier, solution.divergence) == (
        [0.75, -0.25],
        1.25,
        1,
    )


def test_numpy_call_imports_no_tensor_library():
    code = "import sys, certify; certify.sets.LpBall(2).solve([3, 4]).jvp(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numba" in modules
    assert not {"torch", "jax"} & set(modules)


def test_sparse_tensor_error_suggests_to_dense():
    with pytest.raises(InputError, match="to_dense"):
        certify.project(torch.eye(2).to_sparse(), 1)


def test_simplex_fast_path_matches_general_path():
    y = make_leaf(np.random.default_rng(0).standard_normal((2, 5, 3))).transpose(1, 2)
    simplex = parse_set("simplex:total=2")
    fast, general = simplex.project(y), simplex.project(y, total=2.0)
    assert type(fast.grad_fn) is not type(general.grad_fn)
    assert torch.equal(fast, general)
    assert torch.equal(*[torch.autograd.grad(x, y, y.detach())[0] for x in (fast, general)])
    with pytest.raises(InputError, match=r"y\[0, 1\] is nan"):
        simplex.project(torch.tensor([[0, math.nan]]))
