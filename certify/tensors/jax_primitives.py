"""Two JAX primitives, the solver and its derivative, with rules for `jit`, `vmap` and `grad`.

Their flat argument lists omit an absent centre or weights:

    SOLVE: *operands
    JVP:   tangent, size_tangent, *operands, *results

JAX narrows 64-bit arrays unless 64-bit mode is on. So a radius from Python, and all results but x,
pass through it *packed*: as their bits, in a last axis of uint32. So does a NumPy y in double
precision, and then the results hold x twice: rounded, and packed for the derivative.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.core import ShapedArray
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir
from numpy.typing import DTypeLike

from certify.arguments import NumericArray
from certify.errors import InputError
from certify.tensors.device.jax_binding import bind_batched, bind_primitive, pack_bits
from certify.tensors.device.problem import NO_WEIGHT_GRADIENT
from certify.tensors.invalid_rows import differentiate_valid_rows, solve_valid_rows
from certify.tensors.protocol import (
    NO_SECOND_DERIVATIVE,
    ArrayOrTensor,
    Differentiable,
    Operands,
    Shape,
)

SOLVE = Primitive("certify_solve")
JVP = Primitive("certify_jvp")

_WORD_BYTES = 4  # Of a uint32.
_WORDS_PER_FLOAT64 = 2

type HostFunction = Callable[..., list[NumericArray]]
type ShapeFunction = Callable[..., list[ShapedArray]]


class StaticOptions(NamedTuple):
    """The static parameters of both primitives.

    Attributes:
        operation: The function to solve or differentiate.
        has_center: Whether the operands include a centre.
        has_weights: Whether the operands include weights.
        x_dtype: The dtype of the first result.
        is_traced: Whether an invalid row gives NaN instead of InputError.
    """

    operation: Differentiable
    has_center: bool
    has_weights: bool
    x_dtype: np.dtype
    is_traced: bool


def _unpack_bits(value: ArrayOrTensor) -> NumericArray:
    """Return `value` as a NumPy array, and invert `pack_bits` if it is packed."""
    array = np.asarray(value)
    if array.dtype != np.uint32:
        return array
    dtype = np.float64 if array.shape[-1] == _WORDS_PER_FLOAT64 else np.complex128
    return np.ascontiguousarray(array).view(dtype)[..., 0]


def _is_double(array: ArrayOrTensor) -> bool:
    """Return whether `array` is float64 or complex128."""
    return array.dtype in (np.float64, np.complex128)


def _split_operands(
    values: Sequence[ArrayOrTensor], options: StaticOptions
) -> tuple[Operands, list[ArrayOrTensor]]:
    """Split flat `values` into the leading `Operands` and the values that follow them."""
    y, size, *remaining = values
    center = remaining.pop(0) if options.has_center else None
    weights = remaining.pop(0) if options.has_weights else None
    return Operands(y, size, center, weights), remaining


def _solve_on_host(*arguments: ArrayOrTensor, options: StaticOptions) -> list[NumericArray]:
    """Evaluate `SOLVE` in NumPy: return x, and then the packed results for the derivative."""
    operands, _ = _split_operands([*map(_unpack_bits, arguments)], options)
    try:
        results = options.operation.solve_to_arrays(operands)
    except InputError:
        if not options.is_traced:
            raise
        results = solve_valid_rows(options.operation, operands)
    x, *auxiliary_results = results
    if x.dtype == options.x_dtype:
        return [x, *map(pack_bits, auxiliary_results)]
    return [x.astype(options.x_dtype), *map(pack_bits, results)]


def _compute_jvp_on_host(*arguments: ArrayOrTensor, options: StaticOptions) -> list[NumericArray]:
    """Evaluate `JVP` in NumPy: return the tangent of x and the cotangent of the size."""
    tangent, size_tangent, *saved_values = map(_unpack_bits, arguments)
    operands, results = _split_operands(saved_values, options)
    if operands.y.dtype != options.x_dtype:
        _rounded_x, *results = results  # The next result is x in double precision.
    jvp = differentiate_valid_rows(options.operation, operands, results, tangent, size_tangent)
    with np.errstate(over="ignore"):
        x_tangent = jvp.tangent.astype(tangent.dtype, copy=False)
        return [x_tangent, jvp.size_cotangent.astype(size_tangent.dtype)]


def _infer_solve_shapes(*arguments: ShapedArray, options: StaticOptions) -> list[ShapedArray]:
    """Return the abstract outputs of `SOLVE`."""
    operands, _ = _split_operands(arguments, options)
    y = operands.y
    is_packed = y.dtype == np.uint32
    x_shape = y.shape[:-1] if is_packed else y.shape
    solver_dtype = np.promote_types(options.x_dtype, np.float64) if is_packed else y.dtype
    batch_shape = x_shape[: -options.operation.ndim]
    core_shape = x_shape[-options.operation.ndim :]

    def make_abstract_array(shape: Shape, dtype: DTypeLike, shared_rank: int) -> ShapedArray:
        """Return an abstract array whose first `shared_rank` axes are sharded like those of y."""
        spec = jax.P(*tuple(y.sharding.spec)[:shared_rank])
        return y.update(shape, np.dtype(dtype), False, sharding=y.sharding.update(spec=spec))

    templates = options.operation.solve_empty_batch(core_shape, solver_dtype, operands)
    if not is_packed:
        _x, *templates = templates
    packed_outputs = [
        make_abstract_array(batch_shape + array.shape[1:], array.dtype, len(batch_shape))
        for array in map(pack_bits, templates)
    ]
    return [make_abstract_array(x_shape, options.x_dtype, len(x_shape)), *packed_outputs]


def _infer_jvp_shapes(
    tangent: ShapedArray, size_tangent: ShapedArray, *_: ShapedArray, options: StaticOptions
) -> list[ShapedArray]:
    """Return the abstract outputs of `JVP`."""
    return [tangent.update(weak_type=False), size_tangent.update(weak_type=False)]


def _evaluate_eagerly(
    run_on_host: HostFunction,
    infer_shapes: ShapeFunction,
    *arguments: jax.Array,
    options: StaticOptions,
) -> list[jax.Array]:
    """Evaluate a primitive on concrete `arguments`, and shard its outputs like the first one."""
    outputs = run_on_host(*arguments, options=options)
    first_argument, *_ = arguments
    sharding = first_argument.sharding if getattr(first_argument, "committed", False) else None
    if isinstance(sharding, jax.NamedSharding) and sharding.mesh.explicit_axes:
        # Explicit sharding is part of an array's type, so each output must match its abstract one.
        abstract_outputs = infer_shapes(*map(jax.typeof, arguments), options=options)
        shardings = [sharding.update(spec=output.sharding.spec) for output in abstract_outputs]
        return list(jax.device_put(outputs, shardings))
    first_output, *other_outputs = outputs
    return [jax.device_put(first_output, sharding), *map(jnp.asarray, other_outputs)]


def _evaluate_by_callback(
    run_on_host: HostFunction,
    infer_shapes: ShapeFunction,
    *arguments: jax.Array,
    options: StaticOptions,
) -> list[jax.Array]:
    """Evaluate a primitive from compiled code, through `jax.pure_callback`.

    A callback runs on another thread, where `jax.enable_x64` has no effect, so doubles are packed
    in both directions.

    Returns:
        The primitive's outputs, unpacked.
    """
    options = options._replace(is_traced=True)  # JAX leaves an exception in a callback undefined.
    abstract_outputs = infer_shapes(*map(jax.typeof, arguments), options=options)

    def run_packed(*arrays: ArrayOrTensor) -> list[NumericArray]:
        outputs = run_on_host(*arrays, options=options)
        return [pack_bits(output) if _is_double(output) else output for output in outputs]

    packed_arguments = [
        array[..., None].view(np.uint32) if _is_double(array) else array for array in arguments
    ]
    packed_types = [
        jax.ShapeDtypeStruct((*output.shape, output.dtype.itemsize // _WORD_BYTES), np.uint32)
        if _is_double(output)
        else jax.ShapeDtypeStruct(output.shape, output.dtype)
        for output in abstract_outputs
    ]
    packed_outputs = jax.pure_callback(run_packed, packed_types, *packed_arguments)
    return [
        output.view(abstract.dtype)[..., 0] if _is_double(abstract) else output
        for output, abstract in zip(packed_outputs, abstract_outputs, strict=True)
    ]


def _differentiate_solve(
    arguments: Sequence[jax.Array], tangents: Sequence[jax.Array], *, options: StaticOptions
) -> tuple[list[jax.Array], list[jax.Array]]:
    """Return the outputs of `SOLVE` and their tangents. Only x has a non-zero one."""
    results = bind_primitive(SOLVE, *arguments, options=options)
    x, *auxiliary_results = results
    nonzero_tangents = [None if type(tangent) is ad.Zero else tangent for tangent in tangents]
    operand_tangents, _ = _split_operands(nonzero_tangents, options)
    tangent, size_tangent, center_tangent, weight_tangent = operand_tangents
    if weight_tangent is not None:
        raise NotImplementedError(NO_WEIGHT_GRADIENT)
    if center_tangent is not None:  # x = center + P(y - center).
        center_tangent = jnp.broadcast_to(center_tangent.astype(x.dtype), x.shape)
        tangent = -center_tangent if tangent is None else tangent - center_tangent
    if tangent is None:
        tangent = jnp.zeros_like(x)
    real_dtype = jnp.finfo(x.dtype).dtype
    size_tangent = jnp.asarray(0.0 if size_tangent is None else size_tangent, real_dtype)
    size_tangent = jnp.broadcast_to(size_tangent, x.shape[: -options.operation.ndim])
    x_tangent, _ = bind_primitive(JVP, tangent, size_tangent, *arguments, *results, options=options)
    if center_tangent is not None:
        x_tangent = x_tangent + center_tangent
    zeros = (ad.Zero(jax.typeof(array).to_tangent_aval()) for array in auxiliary_results)
    return results, [x_tangent, *zeros]


def _differentiate_jvp(
    arguments: Sequence[jax.Array], tangents: Sequence[jax.Array], *, options: StaticOptions
) -> tuple[list[jax.Array], list[jax.Array]]:
    """Return the outputs of `JVP` and their tangents, unless that needs a second derivative."""
    direction, _size_direction, *saved_values = arguments
    tangent, size_tangent, *saved_tangents = tangents
    is_locally_constant = options.operation.is_piecewise_linear and direction.dtype.kind != "c"
    if not (is_locally_constant or all(type(saved) is ad.Zero for saved in saved_tangents)):
        raise NotImplementedError(NO_SECOND_DERIVATIVE)
    linear_tangents = map(ad.instantiate_zeros, (tangent, size_tangent))
    output_tangents = bind_primitive(JVP, *linear_tangents, *saved_values, options=options)
    return bind_primitive(JVP, *arguments, options=options), output_tangents


def _transpose_jvp(
    cotangents: Sequence[jax.Array],
    tangent: jax.Array,
    size_tangent: jax.Array,
    *saved_values: jax.Array,
    options: StaticOptions,
) -> list[jax.Array | None]:
    """Transpose `JVP`. It is its own adjoint, and JAX's transpose is the conjugate of that."""
    x_cotangent, scalar_cotangent = map(ad.instantiate_zeros, cotangents)
    y_cotangent, size_cotangent = bind_primitive(
        JVP, jnp.conj(x_cotangent), scalar_cotangent, *saved_values, options=options
    )
    return [
        jnp.conj(y_cotangent) if ad.is_undefined_primal(tangent) else None,
        size_cotangent if ad.is_undefined_primal(size_tangent) else None,
        *[None] * len(saved_values),
    ]


def _register_rules(
    primitive: Primitive, run_on_host: HostFunction, infer_shapes: ShapeFunction
) -> None:
    """Register the evaluation, shape, lowering and batching rules of `primitive`."""
    primitive.multiple_results = True
    primitive.def_impl(partial(_evaluate_eagerly, run_on_host, infer_shapes))
    primitive.def_abstract_eval(infer_shapes)
    lowering = mlir.lower_fun(partial(_evaluate_by_callback, run_on_host, infer_shapes))
    mlir.register_lowering(primitive, lowering)
    batching.primitive_batchers[primitive] = partial(bind_batched, primitive)


_register_rules(SOLVE, _solve_on_host, _infer_solve_shapes)
_register_rules(JVP, _compute_jvp_on_host, _infer_jvp_shapes)
ad.primitive_jvps[SOLVE] = _differentiate_solve
ad.primitive_jvps[JVP] = _differentiate_jvp
ad.primitive_transposes[JVP] = _transpose_jvp
