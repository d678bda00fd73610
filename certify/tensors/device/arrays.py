"""The operations in which PyTorch and JAX differ, and floating-point helpers for both.

A reduction acts on the last axis and keeps it, so that its result broadcasts against the rows.
"""

import sys
from collections.abc import Callable
from types import ModuleType

from .problem import Array

EPSILON = sys.float_info.epsilon
MANTISSA_BITS = 52
_EXPONENT_BIAS = 1023
_EXPONENT_MASK = 0x7FF << MANTISSA_BITS
_MAX_NORMAL_EXPONENT = 1022  # In both directions.
_MAX_UNIT = 2.0**1000  # The reciprocal of a unit must be normal, since XLA flushes subnormals.


def is_torch_tensor(array: Array) -> bool:
    """Return whether `array` belongs to PyTorch, and not to JAX."""
    return "torch" in sys.modules and isinstance(array, sys.modules["torch"].Tensor)


def get_namespace(array: Array) -> ModuleType:
    """Return `torch` or `jax.numpy`, whichever acts on `array`."""
    return sys.modules["torch" if is_torch_tensor(array) else "jax.numpy"]


def cast_array(array: Array, dtype: object) -> Array:
    """Return `array` with the given `dtype`."""
    return array.to(dtype) if is_torch_tensor(array) else array.astype(dtype)


def promote_to_double(array: Array) -> Array:
    """Return `array` as float64."""
    return cast_array(array, get_namespace(array).float64)


def is_double(array: Array) -> bool:
    """Return whether `array` is float64."""
    return bool(array.dtype == get_namespace(array).float64)


def stop_gradient(array: Array) -> Array:
    """Return `array` as a constant for differentiation."""
    return array.detach() if is_torch_tensor(array) else sys.modules["jax"].lax.stop_gradient(array)


def prevent_reassociation(array: Array) -> Array:
    """Return `array`, so that XLA cannot merge the operations before it with those after it."""
    return array if is_torch_tensor(array) else sys.modules["jax"].lax.optimization_barrier(array)


def prevent_hoisting(invariant: Array, state: Array) -> Array:
    """Return `invariant` as if it depended on a loop's `state`, so XLA stores no promoted copy."""
    if is_torch_tensor(invariant):
        return invariant
    return sys.modules["jax"].lax.optimization_barrier((invariant, state))[0]


def iterate_while_active[S](
    advance: Callable[[S], tuple[S, Array]], state: S, like: Array, max_iterations: int
) -> S:
    """Replace `state` by `advance(state)` until no row is active, at most `max_iterations` times.

    Args:
        advance: Returns the next state and a mask of the rows that are still active. It must leave
            an inactive row unchanged, so that no row depends on the others.
        state: An array or a tuple of arrays, whose shapes and dtypes `advance` preserves.
        like: An array of the library and on the device that run the loop.
        max_iterations: The iteration limit.

    Returns:
        The final state.
    """
    if is_torch_tensor(like):
        for _ in range(max_iterations):
            state, is_active = advance(state)
            if not is_active.any():
                break
        return state

    def advance_counter(carry: tuple[S, Array]) -> tuple[S, Array]:
        state, remaining_count = carry
        state, is_active = advance(state)
        return state, get_namespace(like).where(is_active.any(), remaining_count - 1, 0)

    while_loop = sys.modules["jax"].lax.while_loop
    # Under `shard_map`, the counter must vary over the same mesh axes as `like`.
    count = get_namespace(like).full_like(like, max_iterations, dtype="int32", shape=())
    state, _ = while_loop(lambda carry: carry[1] > 0, advance_counter, (state, count))
    return state


def sum_rows(array: Array) -> Array:
    """Return the sum of each row."""
    return array.sum(axis=-1, keepdims=True)


def sum_row_pairs(first: Array, second: Array) -> tuple[Array, Array]:
    """Return the row sums of two arrays. XLA takes one pass, whose error grows with the length."""
    if is_torch_tensor(first):
        return sum_rows(first), sum_rows(second)
    first_sums, second_sums = sys.modules["jax"].lax.reduce(
        (first, second), (0.0, 0.0), lambda a, b: (a[0] + b[0], a[1] + b[1]), (first.ndim - 1,)
    )
    return first_sums[..., None], second_sums[..., None]


def max_rows(array: Array) -> Array:
    """Return the largest entry of each row."""
    return get_namespace(array).amax(array, axis=-1, keepdims=True)


def all_rows(mask: Array) -> Array:
    """Return whether `mask` is true throughout each row."""
    return mask.all(axis=-1, keepdims=True)


def count_rows(mask: Array, like: Array) -> Array:
    """Return the number of true entries in each row of `mask`, in the dtype of `like`."""
    return sum_rows(cast_array(mask, like.dtype))


def divide_or_zero(numerators: Array, denominators: Array) -> Array:
    """Return the quotients, with 0 for the value and its derivatives where a denominator is 0."""
    xp = get_namespace(denominators)
    is_zero = denominators == 0
    return xp.where(is_zero, 0.0, numerators / xp.where(is_zero, 1.0, denominators))


def compute_unit(magnitudes: Array) -> Array:
    """Return the power of two at or below each float64 magnitude, clipped to 2^±1000."""
    xp = get_namespace(magnitudes)
    binades = (magnitudes.view(xp.int64) & _EXPONENT_MASK).view(xp.float64)
    return xp.clip(binades, 1 / _MAX_UNIT, _MAX_UNIT)


def divide_by_unit(array: Array, units: Array) -> Array:
    """Return `array / units`, for `units` from `compute_unit`. Only range errors can round it."""
    return prevent_reassociation(array * (1 / units))


def multiply_by_unit(array: Array, units: Array) -> Array:
    """Return `array * units`, after `array` has been rounded."""
    return prevent_reassociation(array) * units


def split_exponent(array: Array) -> tuple[Array, Array]:
    """Return the mantissas of `array`, from 0.5 to 1, and its binary exponents as float64."""
    mantissas, exponents = get_namespace(array).frexp(array)
    return mantissas, promote_to_double(exponents)


def apply_exponent(array: Array, exponents: Array) -> Array:
    """Return `array` times 2^`exponents`, for integer-valued float64 `exponents` of any size."""
    xp = get_namespace(array)
    halves = xp.floor(exponents / 2)
    for part in (halves, exponents - halves):
        clipped = cast_array(xp.clip(part, -_MAX_NORMAL_EXPONENT, _MAX_NORMAL_EXPONENT), xp.int64)
        factors = ((clipped + _EXPONENT_BIAS) << MANTISSA_BITS).view(xp.float64)
        array = multiply_by_unit(array, factors)
    return array


def find_largest_float(predicate: Callable[[Array], Array], like: Array) -> Array:
    """Find for each row the largest finite value ≥ 0 that satisfies `predicate`, or else 0.

    It decides one bit in each iteration, from the highest, so it needs no sort and no tolerance.

    Args:
        predicate: Maps a float64 column to a mask. It must be true up to some value, then false.
        like: The rows. The search covers the values of their dtype.

    Returns:
        A float64 column.
    """
    xp = get_namespace(like)
    bit_count = xp.finfo(like.dtype).bits - 1
    integer_dtype = xp.int64 if is_double(like) else xp.int32

    def decide_bit(state: tuple[Array, Array]) -> tuple[tuple[Array, Array], Array]:
        patterns, bits = state
        candidates = promote_to_double((patterns | bits).view(like.dtype))
        is_accepted = predicate(candidates) & xp.isfinite(candidates)
        return (xp.where(is_accepted, patterns | bits, patterns), bits >> 1), bits > 1

    zeros = xp.zeros_like(like[..., :1], dtype=integer_dtype)
    state = zeros, zeros + (1 << (bit_count - 1))
    patterns, _ = iterate_while_active(decide_bit, state, like, bit_count)
    return promote_to_double(patterns.view(like.dtype))
