"""Arrays and views for compiled code that need no heap allocation."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

_CACHE_LINE = 64


@intrinsic(prefer_literal=True)
def allocate_on_stack(_: Any, size: Any, like: Any) -> Any:
    """Allocate an uninitialised 1-D array that lives until the calling function returns.

    `size` is a compile-time constant, and `like` is a scalar or an array of the required dtype.

    Returns:
        The array, aligned to a cache line.
    """
    if not isinstance(size, types.IntegerLiteral):
        return None
    array_type = types.Array(getattr(like, "dtype", like), 1, "C")

    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Emit an `alloca` in the entry block, and wrap it as an array."""
        element_type = context.get_data_type(array_type.dtype)
        with builder.goto_entry_block():
            buffer = builder.alloca(ir.ArrayType(element_type, size.literal_value))
            buffer.align = _CACHE_LINE
        array = context.make_array(array_type)(context, builder)
        itemsize = cgutils.intp_t(context.get_abi_sizeof(element_type))
        data = builder.bitcast(buffer, element_type.as_pointer())
        size_value, _like_value = values
        return populate_array(array, data, [size_value], [itemsize], itemsize, None)._getvalue()

    return array_type(size, like), codegen


@intrinsic
def view_as_matrix(_: Any, array: Any, row_count: Any, column_count: Any) -> Any:
    """View the start of the 1-D `array` as a matrix. Unlike `reshape`, check no bounds."""
    array_type = array.copy(ndim=2)

    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Emit a 2-D array header over the data of `array`."""
        array_value, rows_value, columns_value = values
        flat = context.make_array(array)(context, builder, array_value)
        strides = [builder.mul(columns_value, flat.itemsize), flat.itemsize]
        matrix = context.make_array(array_type)(context, builder)
        populate_array(matrix, flat.data, [rows_value, columns_value], strides, flat.itemsize, None)
        return matrix._getvalue()

    return array_type(array, types.intp, types.intp), codegen


@intrinsic
def as_readonly(_: Any, array: Any) -> Any:
    """Return `array` typed as read-only, like a kernel's input, so that callees compile once."""

    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Return the argument unchanged; only its type differs."""
        (array_value,) = values
        return impl_ret_borrowed(context, builder, signature.return_type, array_value)

    return array.copy(readonly=True)(array), codegen


@intrinsic
def replace_unless_none(_: Any, optional: Any, array: Any) -> Any:
    """Return None if `optional` is None, and otherwise `array` with the type of `optional`."""

    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        """Return the argument that the type of `optional` selects."""
        optional_value, array_value = values
        result = optional_value if optional == types.none else array_value
        return impl_ret_borrowed(context, builder, optional, result)

    return optional(optional, array), codegen
