"""The device solver's first and second derivatives, and its graphs."""

import ast
import io
import math
from pathlib import Path

import numpy as np
import pytest

import certify
from certify.sets import Simplex, parse_set
from certify.tensors import device
from tests.sets.samples import ALL_SET_NAMES, NORM_BALL_NAMES, make_inputs

pytestmark = pytest.mark.tensors
torch = pytest.importorskip("torch")
jax = pytest.importorskip("jax")

HOST_PATTERNS = "p=0.6", "schatten", "psd", "monotone", "p=1,radius=1.1,weights"
DEVICE_NAMES = [name for name in ALL_SET_NAMES if not any(map(name.__contains__, HOST_PATTERNS))]
PROX_NAMES = [name for name in NORM_BALL_NAMES if "schatten" not in name]
CURVED_NAMES = [
    *["ball:p=2", "ball:p=1.5,center=0.3", "ball:p=2,weights=[1,3,0.5,2,0.25]", "ball:p=4"],
    *["group:p=1", "sphere:p=2", "soc"],
]


def bind_size(constraint_set):
    name = constraint_set.size_parameter_name
    return lambda y, size: constraint_set.project(y, **({name: size} if name else {}))


def assert_derivatives_match(function, y, sizes, solution, level=1):
    """Compare both modes of `torch.func` with the kernels' derivative in `solution`."""
    v = np.random.default_rng(0).standard_normal(y.shape)
    y, sizes, tangent = map(torch.tensor, (y, sizes, v))
    _, x_tangent = torch.func.jvp(function, (y, sizes), (tangent, torch.ones_like(sizes)))
    np.testing.assert_allclose(x_tangent, solution.jvp(v, level=level), atol=1e-11)
    y_cotangent, size_cotangent = torch.func.vjp(function, y, sizes)[1](tangent)
    np.testing.assert_allclose(y_cotangent, solution.jvp(v), atol=1e-11)
    expected = (solution.jvp(level=level) * v).reshape(len(v), -1).sum(axis=1)
    np.testing.assert_allclose(size_cotangent, expected, atol=1e-11)


@pytest.mark.parametrize("name", DEVICE_NAMES)
def test_projection_derivatives_match_kernels_at_ties_zeros_and_size_zero(name):
    constraint_set = parse_set(name)
    size_name = constraint_set.size_parameter_name
    rows = make_inputs(constraint_set)
    y = np.concatenate([rows, rows, 1e200 * rows[:2]])
    size = getattr(constraint_set, size_name or "", 0.0)
    sizes = np.repeat([size, 0, size], [len(rows), len(rows), 2])
    solution = constraint_set.solve(y, **({size_name: sizes} if size_name else {}))
    assert_derivatives_match(bind_size(constraint_set), y, sizes, solution, int(bool(size_name)))


@pytest.mark.parametrize("name", PROX_NAMES)
def test_prox_derivatives_match_kernels(name):
    constraint_set = parse_set(name)
    y = np.concatenate([make_inputs(constraint_set)] * 2)
    steps = np.repeat([0.7, 0], len(y) // 2)
    assert_derivatives_match(constraint_set.prox, y, steps, constraint_set.solve(y, step=steps))


@pytest.mark.parametrize("method", ["project", "prox"])
def test_weighted_l1_derivatives_match_kernels_in_single_precision(method):
    p, keyword = (1, "radius") if method == "project" else ("inf", "step")
    ball = parse_set(f"ball:p={p},weights=[1,3,0.5,2,0.25]")
    y = np.float32(np.concatenate([make_inputs(ball)] * 2))
    sizes = np.repeat(np.float32([0.7, 0]), len(y) // 2)
    v = y[::-1] + 1

    def apply_method(y, size):
        return getattr(ball, method)(y, **{keyword: size})

    compute_jvp = jax.jit(
        lambda *arguments: jax.jvp(apply_method, arguments, (v, np.ones_like(sizes)))
    )
    assert "callback" not in compute_jvp.lower(y, sizes).as_text()
    expected = ball.solve(y, **{keyword: sizes}).jvp(v, level=1)
    np.testing.assert_allclose(compute_jvp(y, sizes)[1], expected, atol=1e-5)


def compute_hessian_by_differences(constraint_set, y, v):
    """Return the Hessian of ⟨v, x⟩ from central differences of the kernels' Jacobian."""
    steps = 1e-6 * np.eye(y.size).reshape(-1, *y.shape)
    above, below = (constraint_set.solve(y + sign * steps).jvp(v[None]) for sign in (1, -1))
    return ((above - below) / 2e-6).reshape(y.shape * 2)


@pytest.mark.parametrize("name", CURVED_NAMES)
def test_hessians_match_differences(name):
    constraint_set = parse_set(name)
    y, v = 2 * make_inputs(constraint_set)[:2]
    expected = compute_hessian_by_differences(constraint_set, y, v)
    assert np.abs(expected).max() > 1e-3

    def compute_loss(y):
        return (constraint_set.project(y) * torch.tensor(v)).sum()

    func = torch.func
    for outer, inner in [
        (func.jacfwd, func.jacfwd),
        (func.jacrev, func.jacfwd),
        (func.jacfwd, func.jacrev),
    ]:
        np.testing.assert_allclose(outer(inner(compute_loss))(torch.tensor(y)), expected, atol=1e-7)
    eager_hessian = torch.autograd.functional.hessian(compute_loss, torch.tensor(y))
    np.testing.assert_allclose(eager_hessian, expected, atol=1e-7)


@pytest.mark.parametrize("name", ["ball:p=2", "ball:p=1.5,center=0.3"])
def test_jax_hessian_matches_differences_in_single_precision(name):
    constraint_set = parse_set(name)
    y, v = 2 * make_inputs(constraint_set)[:2]
    expected = compute_hessian_by_differences(constraint_set, y, v)
    jax_hessian = jax.jit(jax.hessian(lambda y: (constraint_set.project(y) * v).sum()))
    np.testing.assert_allclose(jax_hessian(np.float32(y)), expected, atol=2e-5)


@pytest.mark.parametrize("function", [certify.project, certify.prox])
@pytest.mark.parametrize("p", [2, 3])
def test_second_derivatives_by_size_and_center(function, p):
    values = [[0.7, 0.5, -1.2], [0.1, 0.2, 0.05]], 0.6, [0.1, 0.0, 0.2]
    arguments = [torch.tensor(value, dtype=torch.float64, requires_grad=True) for value in values]
    assert torch.autograd.gradgradcheck(
        lambda y, size, center: function(y, p, size, center=center), arguments, fast_mode=True
    )


@pytest.mark.parametrize(
    "name", [name for name in DEVICE_NAMES if "radius=1.1" not in name] + CURVED_NAMES
)
def test_lowered_jax_program_has_no_callback(name):
    constraint_set = parse_set(name)
    y = np.float32(make_inputs(constraint_set))
    gradient = jax.grad(lambda y: (constraint_set.project(y) ** 2).sum())
    assert "callback" not in jax.jit(gradient).lower(y).as_text()


def test_lowered_jax_program_of_host_set_has_callback():
    assert "callback" in jax.jit(parse_set("monotone").project).lower(np.ones(3)).as_text()


@pytest.mark.parametrize("name", ["ball:p=2", "ball:p=3", "group:p=1"])
def test_jax_derivative_holds_where_reciprocal_norm_is_subnormal(name):
    constraint_set = parse_set(f"{name},radius=1e38")
    y, v = np.float32(make_inputs(constraint_set)[:2])
    y *= np.float32(1.5e38)
    _, tangent = jax.jvp(constraint_set.project, (y,), (v,))
    np.testing.assert_allclose(tangent, constraint_set.solve(np.float64(y)).jvp(v), atol=1e-5)


def test_jax_linearize_matches_kernels():
    y = np.float32([2, -1.5, 0.3])
    _, linear_map = jax.linearize(lambda y: certify.project(y, 2), jax.numpy.asarray(y))
    np.testing.assert_allclose(linear_map(y[::-1]), certify.solve(y, 2).jvp(y[::-1]), atol=1e-6)


@pytest.mark.parametrize("name", ["simplex", "ball:p=1", "ball:p=inf"])
def test_nan_at_any_index_of_long_row_gives_nan(name):
    indices = [0, 1, 17, 2500, 4991, 4999]
    y = np.zeros((len(indices) + 1, 5000), np.float32)
    y[range(len(indices)), indices] = math.nan
    project = parse_set(name).project
    for x in (jax.jit(project)(y), torch.vmap(project)(torch.tensor(y)).numpy()):
        assert np.isnan(x[:-1]).all()
        assert np.isfinite(x[-1]).all()


@pytest.mark.parametrize("cap", [None, 0.8])
def test_masked_entries_have_zero_gradient_and_empty_sets_give_nan(cap):
    y = torch.tensor([[1, 0.5, -math.inf], [-math.inf] * 3, [1, -math.inf, -math.inf]])
    x, pullback = torch.func.vjp(Simplex(cap=cap).project, y)
    (gradient,) = pullback(torch.tensor([1, 0, math.inf]).expand(3, 3))
    assert (x[0].tolist(), gradient[0].tolist()) == ([0.75, 0.25, 0], [0.5, -0.5, 0])
    assert x.isnan().all(dim=1).tolist() == [False, True, cap is not None]


def test_one_compiled_graph_serves_twenty_lengths():
    simplex = Simplex(cap=0.9)

    def compute_loss(y):
        return (simplex.project(y) * certify.project(y, 1, 0.5)).sum()

    compiled = torch.compile(compute_loss, backend="aot_eager", dynamic=True, fullgraph=True)
    for length in range(3, 23):
        y = torch.linspace(-1, 2, 2 * length).reshape(2, length).clone().requires_grad_()
        with torch.compiler.set_stance("default" if length == 3 else "fail_on_recompile"):
            losses = compiled(y), compute_loss(y)
        torch.testing.assert_close(*[(loss, *torch.autograd.grad(loss, y)) for loss in losses])


def test_fake_tensor_gives_shape():
    y = torch._subclasses.FakeTensorMode().from_tensor(torch.ones(4, 7))
    assert Simplex().project(y).shape == y.shape


def test_transforms_match_eager_gradients_of_broadcast_parameters():
    y = torch.tensor(make_inputs(Simplex())[:3])
    arguments = y, torch.tensor(0.7), torch.linspace(0, 1, 5)

    def compute_loss(y, size, center):
        return (
            certify.project(y, 1, size, center=center) * certify.prox(y, 2, size, center=center)
        ).sum()

    gradients = torch.func.grad(compute_loss, (0, 1, 2))(*arguments)
    leaves = [argument.clone().requires_grad_() for argument in arguments]
    torch.testing.assert_close(gradients, torch.autograd.grad(compute_loss(*leaves), leaves))


def test_meta_tensor_gives_shape_and_gradient():
    y = torch.empty(4, 7, device="meta", dtype=torch.bfloat16, requires_grad=True)
    x = certify.project(y, 1.5, center=0.1)
    x.sum().backward()
    assert (x.shape, x.dtype, x.device) == (y.grad.shape, y.dtype, y.device)


def test_exported_graph_is_self_contained_and_accepts_any_length():
    class Module(torch.nn.Module):
        def forward(self, y):
            return certify.project(y, 1)

    lengths = {"y": {0: torch.export.Dim("length")}}
    archive = io.BytesIO()
    program = torch.export.export(Module(), (torch.ones(3),), dynamic_shapes=lengths)
    torch.export.save(program, archive)
    program = torch.export.load(archive)
    assert program.module()(torch.tensor([2, -1.5])).tolist() == [0.75, -0.25]
    # The host operator `certify::run` would refer to an object of this process.
    assert "certify_device.solve" in str(program.graph)
    assert "certify.run" not in str(program.graph)


@pytest.mark.parametrize(
    "path", sorted(Path(device.__file__).parent.glob("*.py")), ids=lambda path: path.name
)
def test_device_package_parses_as_python_312_and_is_self_contained(path):
    tree = ast.parse(path.read_text("utf-8"), feature_version=(3, 12))
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 1 or (node.level == 0 and not node.module.startswith("certify"))


@pytest.mark.parametrize(("p", "uses_kernels"), [(1, False), (1.5, True)])
def test_large_cpu_array_uses_kernels_only_where_they_are_faster(p, uses_kernels):
    y = np.random.default_rng(0).standard_normal(2**14 + 1).astype(np.float32)
    expected = certify.project(y, p)
    project = jax.jit(lambda values: certify.project(values, p))
    assert ("callback" in project.lower(y).as_text()) == uses_kernels
    np.testing.assert_allclose(project(y), expected, atol=1e-6 * abs(expected).max())
    actual = torch.vmap(lambda values: certify.project(values, p))(torch.from_numpy(y)[None])
    np.testing.assert_array_equal(actual[0].numpy(), expected)
