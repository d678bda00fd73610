"""Binding a JAX primitive whose arguments share their leading batch axes."""

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.core import Primitive

from .problem import Array


def pack_bits(array: Array) -> Array:
    """Return the bits of the NumPy `array` in double precision, as a last axis of uint32."""
    dtype = np.complex128 if array.dtype.kind == "c" else np.float64
    return np.asarray(array, dtype, order="C")[..., None].view(np.uint32)


def bind_primitive(primitive: Primitive, *arguments: jax.Array, **parameters: Any) -> jax.Array:
    """Bind `primitive`, with all `arguments` varying over the same mesh axes.

    `shard_map` requires that. The transpose of the cast sums the cotangent of a replicated argument
    over the devices.

    Returns:
        The list of the primitive's outputs.
    """
    if jax.sharding.get_abstract_mesh().manual_axes:
        varying_axes = [jax.typeof(array).manual_axis_type.varying for array in arguments]
        all_axes = frozenset().union(*varying_axes)
        arguments = tuple(
            array
            if axes == all_axes
            else jax.lax.pcast(array, tuple(all_axes - axes), to="varying")
            for array, axes in zip(arguments, varying_axes, strict=True)
        )
    return primitive.bind(*arguments, **parameters)


def bind_batched(
    primitive: Primitive,
    arguments: Sequence[jax.Array],
    mapped_axes: Sequence[int | None],
    **parameters: Any,
) -> tuple[list[jax.Array], list[int]]:
    """Bind `primitive` under `vmap`, by turning each argument's mapped axis into a batch axis."""
    pairs = list(zip(arguments, mapped_axes, strict=True))
    batch_size = next(array.shape[axis] for array, axis in pairs if axis is not None)
    batched_arguments = (
        jnp.broadcast_to(array, (batch_size, *array.shape))
        if axis is None
        else jnp.moveaxis(array, axis, 0)
        for array, axis in pairs
    )
    outputs = bind_primitive(primitive, *batched_arguments, **parameters)
    return outputs, [0] * len(outputs)
