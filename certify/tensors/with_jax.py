"""The `protocol.Backend` for JAX."""

import math
from collections.abc import Callable, Sequence

import jax
import jax.numpy as jnp
import numpy as np

from certify.arguments import NumericArray
from certify.errors import InputError
from certify.tensors.device import with_jax as device_solver
from certify.tensors.device.jax_binding import bind_primitive, pack_bits
from certify.tensors.device.problem import EUCLIDEAN_P
from certify.tensors.jax_primitives import SOLVE, StaticOptions
from certify.tensors.protocol import (
    MAX_CPU_DEVICE_ENTRIES,
    ArrayOrTensor,
    DeviceCall,
    Differentiable,
    Operands,
    get_dtype_name,
)

xp = jnp

_FLOAT32_BYTES = 4
_FLOAT64_PLATFORMS = "cpu", "gpu"


def convert_argument(
    value: ArrayOrTensor, convert_to_array: Callable[[], NumericArray]
) -> ArrayOrTensor:
    """Return `value` with a float or complex dtype. Only a JAX array gives a JAX array."""
    if not isinstance(value, jax.Array):
        return convert_to_array()
    return value if jnp.issubdtype(value.dtype, jnp.inexact) else value.astype(float)


def get_result_dtype_name(y: ArrayOrTensor) -> str:
    """Return the name of the dtype that `cast_like(x, y)` gives x."""
    return get_dtype_name(jax.dtypes.canonicalize_dtype(y.dtype))


def cast_like(x: ArrayOrTensor, y: ArrayOrTensor) -> jax.Array:
    """Return `x` as a JAX array with the dtype of `y`, narrowed unless 64-bit mode is on."""
    return jnp.asarray(x, jax.dtypes.canonicalize_dtype(y.dtype))


def is_traced(value: ArrayOrTensor) -> bool:
    """Return whether `value` is an abstract value of a JAX transform."""
    return isinstance(value, jax.core.Tracer)


def convert_to_numpy(value: ArrayOrTensor) -> ArrayOrTensor:
    """Return a JAX array as a NumPy array of at least single precision; others are unchanged."""
    if is_traced(value):
        raise InputError("solve needs concrete values; under jit, vmap or grad, use project")
    return np.asarray(_promote_half_precision(value)) if isinstance(value, jax.Array) else value


def disable_tracing[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Return `function` unchanged, since JAX traces values and not code."""
    return function


def apply_operation(operation: Differentiable, operands: Operands) -> jax.Array:
    """Solve `operation`, and return x. An invalid row gives NaN unless eager kernels solve it."""
    has_tracer = any(map(is_traced, operands))
    y = operands.y
    if isinstance(y, jax.Array) and y.dtype.kind != "c":
        platform = jax.default_backend() if has_tracer else next(iter(y.devices())).platform
        if platform in _FLOAT64_PLATFORMS and (has_tracer or platform != "cpu"):
            promoted = operands._replace(y=_promote_half_precision(y))
            device_call = operation.build_device_call(promoted)
            if device_call and not (platform == "cpu" and _is_faster_on_host(device_call)):
                if not has_tracer:
                    operation.validate_size(operands.size)
                return device_solver.solve(*device_call)
    return _apply_on_host(operation, operands)


def _is_faster_on_host(device_call: DeviceCall) -> bool:
    """Return whether, on the CPU, a callback to the kernels is faster than the device solver."""
    problem, operands = device_call
    has_caps = problem.kind == "simplex" and operands.upper is not None
    is_general_ball = problem.is_norm_ball and (
        problem.p not in (1, EUCLIDEAN_P, math.inf) or operands.weights is not None
    )
    # A symbolic size, as under `jax.export`, cannot be compared.
    size = operands.y.size
    return (has_caps or is_general_ball) and isinstance(size, int) and size > MAX_CPU_DEVICE_ENTRIES


def _apply_on_host(operation: Differentiable, operands: Operands) -> jax.Array:
    """Solve `operation` with the kernels, which compiled code reaches through a callback."""
    y, size, center, weights = operands
    if type(size) is float:
        size = np.full((1,) * (y.ndim - operation.ndim), size)
    # jnp.array copies: jnp.asarray may alias a NumPy array that the caller modifies later.
    parameters = [
        _promote_half_precision(value)
        if isinstance(value, jax.Array)
        else jnp.array(pack_bits(value))
        for value in (size, center, weights)
        if value is not None
    ]
    y = _promote_half_precision(y)
    x_dtype = y.dtype
    if not isinstance(y, jax.Array):
        x_dtype = jax.dtypes.canonicalize_dtype(x_dtype)
        y = jnp.array(y if y.dtype == x_dtype else pack_bits(y))
    options = StaticOptions(
        operation,
        has_center=center is not None,
        has_weights=weights is not None,
        x_dtype=x_dtype,
        is_traced=any(map(is_traced, (y, *parameters))),
    )
    x, *_ = bind_primitive(SOLVE, y, *parameters, options=options)
    return x


def wrap_results(
    operation: Differentiable, operands: Operands, arrays: Sequence[NumericArray]
) -> jax.Array:
    """Return the x among the solver's `arrays`, sharded like y. No operand is traced here."""
    x, *_ = arrays
    y = operands.y
    return jax.device_put(x, y.sharding if getattr(y, "committed", False) else None)


def _promote_half_precision(array: ArrayOrTensor) -> ArrayOrTensor:
    """Return a float16 or bfloat16 `array` as float32, and any wider one unchanged."""
    return array.astype(jnp.float32) if array.dtype.itemsize < _FLOAT32_BYTES else array
