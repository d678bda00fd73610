"""The solver as a JAX primitive, with its derivatives.

The solver needs float64 whether or not 64-bit mode is on. A transform would narrow its operations,
so they stay hidden in a primitive until lowering. For the same reason, a float64 constant reaches
the primitive packed: as its bits, in a last axis of uint32.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.core import ShapedArray
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir, xla

from .derivative import compute_tangents
from .jax_binding import bind_batched, bind_primitive, pack_bits
from .problem import NO_WEIGHT_GRADIENT, Array, Operands, Problem, has_saved_arrays
from .solver import solve_problem

_SOLVE = Primitive("certify_device_solve")
_NARROW = Primitive("certify_device_narrow")

type Names = tuple[str, ...]  # The fields of `Operands` that a flat argument list holds.


def solve(problem: Problem, operands: Operands) -> jax.Array:
    """Return the differentiable x of `problem`. Parameters may be floats or NumPy arrays."""
    y = operands.y
    arguments = {}
    for name, value in operands._asdict().items():
        if value is None:
            continue
        if isinstance(value, jax.Array):
            arguments[name] = value
            continue
        rank = y.ndim - problem.ndim if name == "size" else y.ndim
        # jnp.array copies: jnp.asarray may alias a NumPy array that the caller modifies later.
        arguments[name] = jnp.array(pack_bits(np.array(value, copy=None, ndmin=rank)))
    x, *_ = bind_primitive(_SOLVE, *arguments.values(), problem=problem, names=tuple(arguments))
    return x


def _build_operands(arguments: Sequence[Array], names: Names) -> Operands:
    """Return the flat `arguments` as `Operands`."""
    return Operands(**dict(zip(names, arguments, strict=True)))


def _unpack_bits(array: jax.Array) -> jax.Array:
    """Invert `pack_bits` if `array` is packed. It needs 64-bit mode."""
    return jax.lax.bitcast_convert_type(array, jnp.float64) if array.dtype == np.uint32 else array


def _narrow_packed(array: jax.Array, dtype: np.dtype) -> jax.Array:
    """Return a packed `array` rounded to `dtype`, in any mode; another array is unchanged."""
    return _NARROW.bind(array, dtype=dtype)[0] if array.dtype == np.uint32 else array


def _register_primitive(primitive: Primitive, function: Any, infer_shapes: Any) -> None:
    """Define `primitive` as `function`, which is traced in 64-bit mode when it is lowered."""
    lower_function = mlir.lower_fun(function)

    def lower_in_double(context: Any, *arguments: Any, **parameters: Any) -> Any:
        with jax.enable_x64(True):
            return lower_function(context, *arguments, **parameters)

    primitive.multiple_results = True
    primitive.def_impl(partial(xla.apply_primitive, primitive))
    primitive.def_abstract_eval(infer_shapes)
    mlir.register_lowering(primitive, lower_in_double)
    batching.primitive_batchers[primitive] = partial(bind_batched, primitive)


def _apply_with_automatic_sharding(
    function: Callable[..., list[jax.Array]], operands: Operands, *arguments: Any
) -> list[jax.Array]:
    """Call `function` with explicit mesh axes left to the compiler; shard its outputs like y."""
    sharding = jax.typeof(operands.y).sharding
    if sharding.mesh.explicit_axes:
        axes = sharding.mesh.explicit_axes
        function = jax.sharding.auto_axes(function, axes=axes, out_sharding=sharding)
    return function(operands, *arguments)


def _run_solver(*arguments: jax.Array, problem: Problem, names: Names) -> list[jax.Array]:
    """Evaluate `_SOLVE`."""
    operands = _build_operands([*map(_unpack_bits, arguments)], names)
    return _apply_with_automatic_sharding(partial(solve_problem, problem), operands)


def _infer_shapes(*arguments: ShapedArray, problem: Problem, names: Names) -> list[ShapedArray]:
    """Return the abstract outputs of `_SOLVE`."""
    operands = _build_operands(arguments, names)
    return [operands.y.update(weak_type=False)] * (3 if has_saved_arrays(problem, operands) else 1)


def _run_narrowing(array: jax.Array, *, dtype: np.dtype) -> list[jax.Array]:
    """Evaluate `_NARROW`."""
    return [_unpack_bits(array).astype(dtype)]


def _infer_narrowed_shape(array: ShapedArray, *, dtype: np.dtype) -> list[ShapedArray]:
    """Return the abstract output of `_NARROW`."""
    sharding = array.sharding.update(spec=jax.P(*tuple(array.sharding.spec)[:-1]))
    return [array.update(array.shape[:-1], dtype, sharding=sharding)]


@partial(jax.jit, static_argnums=0)
def _compute_tangents(problem: Problem, operands: Operands, *arguments: Any) -> list[jax.Array]:
    """Run `compute_tangents` as one compiled function, which eager differentiation reuses."""
    return _apply_with_automatic_sharding(partial(compute_tangents, problem), operands, *arguments)


def _differentiate_solve(
    arguments: Sequence[jax.Array], tangents: Sequence[jax.Array], *, problem: Problem, names: Names
) -> tuple[list[jax.Array], list[jax.Array]]:
    """Return the outputs of `_SOLVE` and their tangents."""
    nonzero_tangents = [None if type(tangent) is ad.Zero else tangent for tangent in tangents]
    operand_tangents = _build_operands(nonzero_tangents, names)
    if operand_tangents.weights is not None:
        raise NotImplementedError(NO_WEIGHT_GRADIENT)
    outputs = bind_primitive(_SOLVE, *arguments, problem=problem, names=names)
    x, *_ = outputs
    operands = _build_operands([_narrow_packed(array, x.dtype) for array in arguments], names)
    return outputs, _compute_tangents(problem, operands, outputs, operand_tangents)


_register_primitive(_SOLVE, _run_solver, _infer_shapes)
_register_primitive(_NARROW, _run_narrowing, _infer_narrowed_shape)
ad.primitive_jvps[_SOLVE] = _differentiate_solve
