"""JAX results under sharding, with invalid rows, and with NumPy operands."""

import os
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

import certify
from certify.errors import InputError
from certify.sets import LpBall, Simplex, parse_set
from tests.sets.samples import make_inputs

pytestmark = pytest.mark.tensors
jax = pytest.importorskip("jax")
jnp = jax.numpy

SET_NAMES = ["ball:p=1.5,center=0.5", "simplex:cap=0.6", "schatten:p=1", "group:p=1", "soc", "psd"]


@pytest.mark.parametrize("name", SET_NAMES)
def test_traced_invalid_row_gives_nan(name):
    constraint_set = parse_set(name)
    y = np.float32(make_inputs(constraint_set)[:4])
    expected = constraint_set.solve(y[::2])
    y[1].flat[0] = np.nan
    y[3].flat[1] = np.inf
    for transform in (jax.jit, jax.vmap):
        x, tangent = jax.jvp(
            transform(constraint_set.project), (jnp.array(y),), (jnp.ones(y.shape),)
        )
        assert np.isnan(x[1::2]).all()
        assert np.isnan(tangent[1::2]).all()
        np.testing.assert_array_equal(x[::2], expected.x)
        np.testing.assert_allclose(tangent[::2], expected.jvp(1.0), atol=1e-6)


@pytest.mark.parametrize(("key", "value"), [("radius", -1), ("center", np.inf), ("weights", 0)])
def test_traced_invalid_parameter_gives_nan(key, value):
    def project_with_parameters(parameter):
        return certify.project(np.array([4.0, 4.0]), np.inf, **{key: parameter})

    parameters = jnp.array([1.0, value])
    for x in (
        jax.jit(jax.vmap(project_with_parameters))(parameters),
        jax.lax.map(project_with_parameters, parameters),
    ):
        assert np.isfinite(x[0]).all()
        assert np.isnan(x[1]).all()
    with pytest.raises(InputError, match=key):
        project_with_parameters(parameters[1])


def test_invalid_dtype_raises_during_tracing():
    with pytest.raises(InputError, match="center must be real"):
        jax.jit(lambda y: certify.project(y, 2, center=1j))(jnp.ones(2))


@pytest.mark.parametrize("p", [1, 2, 3])
@pytest.mark.parametrize("center", [0.0, 0.1])
def test_feasible_holds_in_result_dtype(p, center):
    y = np.random.default_rng(0).standard_normal((200, 5))
    y[100:] = certify.project(y[100:], p, center=center, feasible=True)

    def project_with_parameters(radius):
        return certify.project(y, p, radius, center=center or None, feasible=True)

    for function in (project_with_parameters, jax.jit(project_with_parameters)):
        x = function(jnp.float32(1))
        assert x.dtype == np.float32
        for row in x.tolist():
            assert sum(abs(Fraction(entry) - Fraction(center)) ** p for entry in row) <= 1


def test_numpy_y_keeps_double_precision():
    def project_with_parameters(total):
        return Simplex().project(np.array([1e8 + 0.5, 1e8]), total=total)

    for function in (project_with_parameters, jax.jit(project_with_parameters)):
        assert function(jnp.float32(1)).tolist() == [0.75, 0.25]
        assert jax.jacrev(function)(jnp.float32(1)).tolist() == [0.5, 0.5]
    gradient = jax.grad(lambda r: certify.project(np.array([3e300j, 4e300]), 2, r).imag[0])(1.0)
    assert gradient == pytest.approx(0.6)


@pytest.mark.parametrize(("dtype", "total"), [("float16", 1e6), ("bfloat16", 3.4e38)])
def test_overflow_in_result_dtype_is_refused(dtype, total):
    y = jnp.ones(1, dtype)
    constraint_set = Simplex(total)
    with pytest.raises(InputError, match=f"too large for {dtype}"):
        constraint_set.project(y)
    assert np.isnan(jax.jit(constraint_set.project)(y)).all()
    with pytest.raises(InputError, match="too large for float32"):
        LpBall(2).project(np.ones(2), center=1e300, radius=jnp.float32(1))


def test_pullback_does_not_alias_numpy_operands():
    for _ in range(20):  # JAX adopts a buffer only if it happens to be aligned.
        weights = np.ones(2)
        pullback = jax.vjp(
            lambda y, weights=weights: certify.project(y, 1, weights=weights), jnp.array([2, 1.5])
        )[1]
        weights[0] = 5
        assert pullback(jnp.array([1.0, 0.0]))[0].tolist() == [0.5, -0.5]


def check_sharded_gradients():
    """Compare with an unsharded call, sharding each operand in turn. Needs two devices."""
    mesh = jax.make_mesh((2,), ("i",), axis_types=(jax.sharding.AxisType.Auto,))
    operands = jnp.array([[3.0, 4], [1, 7]]), jnp.array([1.0, 2]), jnp.array([[0.0, 0], [1, 2]])

    def project_with_parameters(y, radius, center):
        return certify.project(jnp.broadcast_to(y, (len(radius), 2)), 2, radius, center=center)

    def project_row(y, radius, center):
        return certify.project(y[0], 2, radius[0], center=center[0])[None]

    def make_gradient_function(function):
        return jax.grad(lambda *values: function(*values).sum(), (0, 1, 2))

    for index in range(3):
        specs = tuple(jax.P("i") if i == index else jax.P() for i in range(3))
        values = [a if i == index else a[:1] for i, a in enumerate(operands)]
        expected = make_gradient_function(
            lambda y, r, c: project_with_parameters(y, r * jnp.ones(2), c)
        )(*values)
        sharded = jax.shard_map(project_row, mesh=mesh, in_specs=specs, out_specs=jax.P("i"))
        functions = [jax.jit(make_gradient_function(sharded))]
        if index == 1:
            np.testing.assert_allclose(expected[1], [1.4, 1.4], rtol=1e-6)
            functions.append(make_gradient_function(sharded))
        for function in functions:
            for actual, reference in zip(function(*values), expected, strict=True):
                np.testing.assert_allclose(actual, reference, atol=1e-6)

    # These solvers have loops, whose state must vary over the same mesh axes as y.
    for name in ("simplex", "simplex:cap=0.6", "ball:p=1.5"):
        project = parse_set(name).project
        y = jnp.array([[0.3, 0.4, 2], [1, 0.7, 0.9]])
        sharded = jax.shard_map(project, mesh=mesh, in_specs=jax.P("i"), out_specs=jax.P("i"))
        np.testing.assert_allclose(jax.jit(sharded)(y), project(y), atol=1e-6)
        expected = project(y)
        with jax.set_mesh(jax.make_mesh((2,), ("i",))):
            x = jax.jit(project)(jax.device_put(y, jax.P("i")))
        np.testing.assert_allclose(x, expected, atol=1e-6)

    expected = make_gradient_function(project_with_parameters)(*operands)
    mapped = jax.pmap(make_gradient_function(project_row))(*(a[:, None] for a in operands))
    np.testing.assert_allclose(mapped[1][:, 0], expected[1], atol=1e-6)
    with jax.set_mesh(jax.make_mesh((2,), ("i",))):
        values = [jax.device_put(a, jax.P("i")) for a in operands]
        gradient = make_gradient_function(
            lambda y, radius, center: certify.project(y, 2, radius, center=center)
        )
        for function in (jax.jit(gradient), gradient):
            for actual, reference in zip(function(*values), expected, strict=True):
                np.testing.assert_allclose(actual, reference, atol=1e-6)


def test_sharded_gradients():
    code = f"import runpy; runpy.run_path({__file__!r})['check_sharded_gradients']()"
    environment = os.environ | {"JAX_NUM_CPU_DEVICES": "2", "JAX_PLATFORMS": "cpu"}
    subprocess.run([sys.executable, "-c", code], env=environment, check=True)
