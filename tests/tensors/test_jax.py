import numpy as np
import pytest

import certify
from certify.errors import InputError
from certify.sets import parse_set
from tests.sets.samples import ALL_SET_NAMES, NORM_BALL_NAMES, make_inputs

pytestmark = pytest.mark.tensors
jax = pytest.importorskip("jax")
jnp = jax.numpy
check_grads = pytest.importorskip("jax.test_util").check_grads


@pytest.fixture
def x64():
    with jax.enable_x64(True):
        yield


def assert_gradients(function, *arguments, order=1):
    check_grads(lambda *values: function(*map(jnp.asarray, values)), arguments, order, eps=1e-6)


@pytest.mark.parametrize("name", ALL_SET_NAMES)
def test_check_grads_of_every_projection(name, x64):
    constraint_set = parse_set(name)
    keys = [
        key
        for key in (constraint_set.size_parameter_name, "center")
        if key in constraint_set.parameters
    ]
    keys = keys if getattr(constraint_set, "p", 1) else []

    def project_with_parameters(y, *values):
        return constraint_set.project(y, **dict(zip(keys, values, strict=True)))

    assert_gradients(
        project_with_parameters,
        make_inputs(constraint_set)[:3],
        *(np.array(getattr(constraint_set, key)) for key in keys),
    )


@pytest.mark.parametrize("name", NORM_BALL_NAMES)
def test_check_grads_of_every_prox(name, x64):
    constraint_set = parse_set(name)
    assert_gradients(constraint_set.prox, make_inputs(constraint_set)[:3], np.array([0.7, 0.2, 1]))


def test_check_grads_under_jit_over_several_axes_of_complex_entries(x64):
    y = np.random.default_rng(0).standard_normal((2, 3, 2, 2)).view(complex)[..., 0]
    project_with_parameters = jax.jit(
        lambda y, r, c: certify.project(y, 1.5, r, axis=(0, 2), center=c)
    )
    assert_gradients(project_with_parameters, y, np.array([0.5, 1, 9]), np.array([0.1, -0.3]))


@pytest.mark.parametrize("name", ["ball:p=1.5,weights=[1,2,3,1,1]", "simplex", "schatten:p=1"])
def test_transforms_compose_in_single_precision(name):
    constraint_set = parse_set(name)
    y = np.float32(make_inputs(constraint_set)[:3])
    sizes = np.float32([0.5, 1, 2])
    expected = constraint_set.solve(y, **{constraint_set.size_parameter_name: sizes})

    def project_with_parameters(y, size):
        return constraint_set.project(y, **{constraint_set.size_parameter_name: size})

    x = jax.jit(jax.vmap(project_with_parameters, (1, 0)))(np.moveaxis(y, 0, 1), sizes)
    np.testing.assert_array_equal(x, expected.x, strict=True)
    for jacobian in (jax.jacfwd, jax.jacrev):
        slopes = jax.jit(jax.vmap(jacobian(project_with_parameters, 1)))(y, sizes)
        np.testing.assert_allclose(slopes, expected.jvp(level=1), atol=1e-6)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])
def test_result_and_gradient_preserve_dtype(dtype):
    y = jnp.array([300, 400], dtype)
    x = certify.project(y, 2, 2.5)
    gradient = jax.grad(lambda y: certify.project(y, 2, 2.5)[0])(y)
    assert isinstance(x, jax.Array)
    assert x.dtype == gradient.dtype == y.dtype
    assert x.tolist() == [1.5, 2]
    assert gradient.tolist() == pytest.approx([0.0032, -0.0024], rel=0.01)


def test_python_radius_keeps_double_precision():
    x = jax.jit(lambda y: certify.project(y, np.inf, 0.1, feasible=True))(jnp.ones(1))
    assert 0.0999999 < float(x[0]) <= 0.1 < float(np.float32(0.1))


def test_jacobian_at_zero_is_identity():
    assert jax.jacrev(lambda y: certify.project(y, 2))(jnp.zeros(2)).tolist() == [[1, 0], [0, 1]]


def test_unsupported_derivatives_and_invalid_input_raise(x64):
    y = jnp.array([0.7, 0.5, -1])
    assert_gradients(parse_set("simplex").project, y, order=2)
    with pytest.raises(NotImplementedError, match="second derivatives"):
        jax.hessian(lambda y: certify.project(y, 0.5).sum())(y)
    with pytest.raises(NotImplementedError, match="weights"):
        jax.grad(lambda w: certify.project(y, 2, weights=w).sum())(jnp.ones(3))
    with pytest.raises(InputError, match=r"y\[2, 0\] is inf, but must be finite$"):
        certify.project(y[:, None].at[2].set(np.inf), 1, axis=0)
    with pytest.raises(InputError, match="use project"):
        jax.jit(lambda y: certify.solve(y, 2).x)(y)
    with pytest.raises(InputError, match=r"y\[0\] is nan, but must be finite"):
        certify.project(y.at[0].set(np.nan), 1)
