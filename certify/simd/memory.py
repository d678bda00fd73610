"""Moving Lanes to and from arrays, between precisions, and down to one number.

Plain forms make WIDTH doubles, `wide` forms WIDE doubles, and `single` forms WIDE singles.

    load(array, start), load_wide            Lanes past the end of `array` are 0.
    load_filled(array, start, fill)          They are `fill`; so too in load_wide_filled.
    load_until(array, start, fill, stop)     Lanes from index `stop` on are `fill`.
    store(array, start, lanes)               Stops at the end of `array`.
    store_until(array, start, lanes, stop)   Stops at index `stop`.
    load_unchecked, store_unchecked, ...     No bounds check, for padded scratch arrays.
    splat(value), to_wide, to_single         Broadcast a float, or convert the precision of Lanes.
    lane_sum(lanes), lane_max, any_lane      Reduce over the lanes.

Indices are flat. An `array` of None reads as `fill` throughout.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from certify.simd.elementary import maximum
from certify.simd.lanes import (
    BOOLEAN,
    DOUBLE,
    SINGLE,
    WIDTH,
    Lanes,
    Term,
    broadcast_scalar,
    call_intrinsic,
    convert_precision,
    get_type_suffix,
)

WIDE = 2 * WIDTH

_INDEX = ir.IntType(32)


class _Access(NamedTuple):
    """The LLVM values that describe one vector load or store."""

    stored_type: ir.VectorType
    address: ir.Value
    is_full: ir.Value  # Whether every lane is in bounds.
    mask: ir.Value  # Which lanes are in bounds.


def _emit_access(
    context: Any,
    builder: ir.IRBuilder,
    array_type: types.Array,
    operands: dict[str, ir.Value],
    lane_count: int,
) -> _Access:
    """Emit the address and bounds check for `operands` "array", "start" and optional "stop"."""
    array = context.make_array(array_type)(context, builder, operands["array"])
    start = operands["start"]
    stored_type = ir.VectorType(context.get_data_type(array_type.dtype), lane_count)
    address = builder.bitcast(builder.gep(array.data, [start]), stored_type.as_pointer())
    remaining = builder.sub(operands.get("stop", array.nitems), start)
    is_full = builder.icmp_signed(">=", remaining, remaining.type(lane_count))
    lane_indices = ir.VectorType(_INDEX, lane_count)(list(range(lane_count)))
    limit = broadcast_scalar(builder, builder.trunc(remaining, _INDEX), lane_count)
    return _Access(stored_type, address, is_full, builder.icmp_signed("<", lane_indices, limit))


def _is_supported(array_type: types.Type) -> bool:
    """Return whether `array_type` is None or a C-contiguous array."""
    return array_type == types.none or (
        isinstance(array_type, types.Array) and array_type.layout == "C"
    )


def _make_load(
    vector: ir.VectorType, *, checked: bool = True, has_fill: bool = False, has_stop: bool = False
) -> Any:
    """Return the intrinsic `load(array, start[, fill[, stop]])`, whose result is a `vector`."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        """Emit a plain load if every lane is in bounds, and a masked load otherwise."""
        operands = dict(zip(("array", "start", "fill", "stop"), values, strict=False))
        array_type, *_ = signature.args
        fill = (
            broadcast_scalar(builder, operands["fill"], vector.count) if has_fill else vector(None)
        )
        if array_type == types.none:
            return fill
        stored_type, address, is_full, mask = _emit_access(
            context, builder, array_type, operands, vector.count
        )
        if not checked:
            return convert_precision(
                builder, builder.load(address, align=1, typ=stored_type), vector
            )
        name = f"llvm.masked.load.{get_type_suffix(stored_type)}.p0"
        with builder.if_else(is_full, likely=True) as (full_branch, masked_branch):
            with full_branch:
                full_value = builder.load(address, align=1, typ=stored_type)
                full_block = builder.block
            with masked_branch:
                stored_fill = convert_precision(builder, fill, stored_type)
                masked_value = call_intrinsic(
                    builder, name, stored_type, address, _INDEX(1), mask, stored_fill
                )
                masked_block = builder.block
        result = builder.phi(stored_type)
        result.add_incoming(full_value, full_block)
        result.add_incoming(masked_value, masked_block)
        return convert_precision(builder, result, vector)

    def make_overload(array_type: types.Type, *optional_types: types.Type) -> Any:
        """Return numba's (signature, codegen) for `array_type`, or None if unsupported."""
        if not _is_supported(array_type):
            return None
        return Lanes(vector)(array_type, types.intp, *optional_types), codegen

    if has_stop:
        return intrinsic(
            lambda _, array, start, fill, stop: make_overload(array, types.float64, types.intp)
        )
    if has_fill:
        return intrinsic(lambda _, array, start, fill: make_overload(array, types.float64))
    return intrinsic(lambda _, array, start: make_overload(array))


def _make_store(*, checked: bool = True, has_stop: bool = False) -> Any:
    """Return the intrinsic `store(array, start, lanes[, stop])`."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        """Emit a plain store if every lane is in bounds, and a masked store otherwise."""
        operands = dict(zip(("array", "start", "lanes", "stop"), values, strict=False))
        array_type, *_ = signature.args
        stored_type, address, is_full, mask = _emit_access(
            context, builder, array_type, operands, operands["lanes"].type.count
        )
        name = f"llvm.masked.store.{get_type_suffix(stored_type)}.p0"
        value = convert_precision(builder, operands["lanes"], stored_type)
        condition = is_full if checked else BOOLEAN(1)
        with builder.if_else(condition, likely=True) as (full_branch, masked_branch):
            with full_branch:
                builder.store(value, address, align=1)
            with masked_branch:
                call_intrinsic(builder, name, ir.VoidType(), value, address, _INDEX(1), mask)

    def make_overload(array_type: types.Type, *other_types: types.Type) -> Any:
        """Return numba's (signature, codegen) for `array_type`, or None if unsupported."""
        if not _is_supported(array_type):
            return None
        return types.none(array_type, types.intp, *other_types), codegen

    if has_stop:
        return intrinsic(
            lambda _, array, start, lanes, stop: make_overload(array, lanes, types.intp)
        )
    return intrinsic(lambda _, array, start, lanes: make_overload(array, lanes))


def _make_conversion(vector: ir.VectorType) -> Any:
    """Return an intrinsic that makes a `vector` from a float or from Lanes of its length."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        """Emit a precision conversion of Lanes, or a broadcast of a scalar."""
        (value,) = values
        if isinstance(value.type, ir.VectorType):
            return convert_precision(builder, value, vector)
        return broadcast_scalar(
            builder, convert_precision(builder, value, vector.element), vector.count
        )

    def make_overload(_: Any, value: types.Type) -> Any:
        """Return numba's (signature, codegen) for an argument of type `value`."""
        return Lanes(vector)(value if isinstance(value, Lanes) else types.float64), codegen

    return intrinsic(make_overload)


@intrinsic
def transpose_block(_: Any, array: Any, start: Any) -> Any:
    """Transpose in place the WIDTH × WIDTH block at `start`, whose rows lie WIDE entries apart."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> None:
        """Emit the loads, three rounds of shuffles, and the stores."""
        operands = dict(zip(("array", "start"), values, strict=True))
        access = _emit_access(context, builder, array, operands, WIDTH)
        addresses = [builder.gep(access.address, [_INDEX(k * WIDE // WIDTH)]) for k in range(WIDTH)]
        rows = [builder.load(address, align=1, typ=access.stored_type) for address in addresses]
        for bit in (1, 2, 4):  # Swap this bit of the row's index with that of the lane's.
            indices = [i + WIDTH - bit if i & bit else i for i in range(WIDTH)]
            lower_order = ir.VectorType(_INDEX, WIDTH)(indices)
            upper_order = ir.VectorType(_INDEX, WIDTH)([i + bit for i in indices])
            rows = [
                builder.shuffle_vector(
                    rows[k & ~bit], rows[k | bit], upper_order if k & bit else lower_order
                )
                for k in range(WIDTH)
            ]
        for row, address in zip(rows, addresses, strict=True):
            builder.store(row, address, align=1)

    return types.none(array, types.intp), codegen


@intrinsic
def any_lane(_: Any, mask: Any) -> Any:
    """Return whether the comparison result `mask` is true in at least one lane."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        """Emit LLVM's `or` reduction over the lanes."""
        return call_intrinsic(
            builder, f"llvm.vector.reduce.or.{get_type_suffix(mask.vector)}", BOOLEAN, *values
        )

    return types.boolean(mask), codegen


def _make_reduction(combine: Callable[[Term, Term], Term]) -> Any:
    """Return an intrinsic that reduces Lanes to a float64 by applying `combine` to halves."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> ir.Value:
        """Emit shuffles that halve the vector until one lane is left."""
        (lanes,) = values
        count = lanes.type.count
        while count := count // 2:
            halves = [
                builder.shuffle_vector(lanes, lanes, ir.VectorType(_INDEX, count)(list(indices)))
                for indices in (range(count), range(count, 2 * count))
            ]
            lanes = combine(*(Term(builder, half, half.type) for half in halves)).value
        return convert_precision(builder, builder.extract_element(lanes, _INDEX(0)), DOUBLE)

    return intrinsic(lambda _, lanes: (types.float64(lanes), codegen))


_DOUBLES = ir.VectorType(DOUBLE, WIDTH)
_WIDE_DOUBLES = ir.VectorType(DOUBLE, WIDE)
_WIDE_SINGLES = ir.VectorType(SINGLE, WIDE)

load = _make_load(_DOUBLES)
load_filled = _make_load(_DOUBLES, has_fill=True)
load_until = _make_load(_DOUBLES, has_fill=True, has_stop=True)
load_unchecked = _make_load(_DOUBLES, checked=False)
load_wide = _make_load(_WIDE_DOUBLES)
load_wide_filled = _make_load(_WIDE_DOUBLES, has_fill=True)
load_wide_unchecked = _make_load(_WIDE_DOUBLES, checked=False)
load_single_unchecked = _make_load(_WIDE_SINGLES, checked=False)

store = _make_store()
store_until = _make_store(has_stop=True)
store_unchecked = _make_store(checked=False)

splat = _make_conversion(_DOUBLES)
to_wide = _make_conversion(_WIDE_DOUBLES)
to_single = _make_conversion(_WIDE_SINGLES)

lane_sum = _make_reduction(Term.__add__)
lane_max = _make_reduction(maximum)
