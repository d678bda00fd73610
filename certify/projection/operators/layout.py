"""Moving the axes of each vector to the end of an array, and back, in NumPy, PyTorch or JAX."""

import math
import operator
from types import ModuleType

from certify.errors import InputError
from certify.projection.operators.base import MATRIX_NDIM
from certify.tensors.protocol import ArrayOrTensor, Shape

type Axis = int | tuple[int, ...] | None


class Layout:
    """The division of y's axes into those of one vector or matrix, and batch axes.

    An *arranged* array has shape `batch_shape + core_shape`. In the methods, `xp` is the array's
    library: `numpy`, `torch` or `jax.numpy`.

    Attributes:
        shape: The shape of y.
        ndim: 1 for an operator on vectors, 2 for one on matrices.
        item_axes: The axes of y that hold one vector or matrix, in increasing order.
        trailing_axes: The last `len(item_axes)` axes of y.
        item_shape: The lengths of `item_axes`.
        batch_shape: The lengths of the other axes.
        core_shape: `item_shape`, with the axes of a vector merged into one.
    """

    def __init__(self, shape: Shape, axis: Axis, ndim: int) -> None:
        rank = len(shape)
        is_matrix = ndim == MATRIX_NDIM
        if not rank and axis is not None:
            raise InputError("y must be a vector or a batch of vectors, not a single number")
        if is_matrix and rank < MATRIX_NDIM:
            raise InputError(f"y must be a matrix or a batch of matrices, but has shape {shape}")
        self.shape = shape
        self.ndim = ndim
        self.item_axes = _normalize_axes((-2, -1) if is_matrix else axis, rank)
        self.trailing_axes = tuple(range(rank - len(self.item_axes), rank))
        self.item_shape = tuple([shape[i] for i in self.item_axes])
        self.batch_shape = tuple([shape[i] for i in range(rank) if i not in self.item_axes])
        self.core_shape = self.item_shape if is_matrix else (math.prod(self.item_shape),)

    def arrange_input(self, xp: ModuleType, y: ArrayOrTensor) -> ArrayOrTensor:
        """Return `y` with shape `batch_shape + core_shape`."""
        if self.item_axes != self.trailing_axes:
            y = xp.moveaxis(y, self.item_axes, self.trailing_axes)
        if len(self.item_axes) != self.ndim:
            y = y.reshape(self.batch_shape + self.core_shape)
        return y

    def restore_output(self, xp: ModuleType, x: ArrayOrTensor) -> ArrayOrTensor:
        """Return the arranged array `x` with the shape of y: the inverse of `arrange_input`."""
        if len(self.item_axes) != self.ndim:
            x = x.reshape(self.batch_shape + self.item_shape)
        if self.item_axes != self.trailing_axes:
            x = xp.moveaxis(x, self.trailing_axes, self.item_axes)
        return x

    def arrange_per_row(self, value: ArrayOrTensor, name: str) -> ArrayOrTensor:
        """Pad `value`, one number or one for each vector, to the rank of `batch_shape`."""
        shape = tuple(value.shape)
        if shape == self.batch_shape:
            return value
        if not _can_broadcast(shape, self.batch_shape):
            raise InputError(
                f"{name} has shape {shape}, but must be one number "
                f"or one for each vector, shape {self.batch_shape}"
            )
        return value.reshape(_pad_shape(shape, self.batch_shape))

    def arrange_per_entry(self, xp: ModuleType, value: ArrayOrTensor, name: str) -> ArrayOrTensor:
        """Arrange the argument `name`, whose `value` broadcasts to one vector, or else to y.

        Returns:
            An array that ends in `core_shape` and broadcasts to the arranged y.

        Raises:
            InputError: `value` broadcasts to neither.
        """
        shape = tuple(value.shape)
        if shape == self.item_shape:
            return value.reshape((1,) * len(self.batch_shape) + self.core_shape)
        has_batch_axes = len(shape) > len(self.item_shape)
        if not _can_broadcast(shape, self.shape if has_batch_axes else self.item_shape):
            raise InputError(
                f"{name} has shape {shape}, but must fit one vector, shape {self.item_shape}, "
                f"or all of y, shape {self.shape}"
            )
        value = value.reshape(_pad_shape(shape, self.shape))
        if has_batch_axes:
            value = xp.moveaxis(value, self.item_axes, self.trailing_axes)
        batch_shape = tuple(value.shape[: len(self.batch_shape)])
        value = xp.broadcast_to(value, batch_shape + self.item_shape)
        return value.reshape(batch_shape + self.core_shape)


def _normalize_axes(axis: Axis, rank: int) -> tuple[int, ...]:
    """Return `axis` as sorted non-negative axes of an array of `rank`, or raise InputError."""
    if type(axis) is int and -rank <= axis < rank:
        return (axis % rank,)
    if axis is None:
        return tuple(range(rank))
    items = axis if isinstance(axis, tuple | list) else [axis]
    try:
        axes = [operator.index(item) for item in items]
    except TypeError:
        raise InputError(f"axis is {axis!r}, but must be an integer, a tuple or None") from None
    for index in axes:
        if not -rank <= index < rank:
            raise InputError(f"axis is {axis}, but y has {rank} dimension(s)")
    distinct_axes = {index % rank for index in axes}
    if len(distinct_axes) < len(axes):
        raise InputError(f"axis is {axis}, which names an axis twice")
    return tuple(sorted(distinct_axes))


def _pad_shape(shape: Shape, target: Shape) -> Shape:
    """Prepend ones to `shape` until it has the rank of `target`."""
    return (1,) * (len(target) - len(shape)) + shape


def _can_broadcast(shape: Shape, target: Shape) -> bool:
    """Return whether an array of `shape` broadcasts to `target`."""
    pairs = zip(shape[::-1], target[::-1], strict=False)
    return len(shape) <= len(target) and all(n == 1 or n == m for n, m in pairs)
