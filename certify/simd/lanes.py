"""Explicit SIMD for numba: `Lanes` holds several floats, and a `formula` computes on them.

LLVM will not vectorise a loop with an inner iteration or a compensated sum, so the kernels are
vectorised by hand. LLVM then maps the lanes onto whatever registers the CPU has.
"""

import inspect
import operator
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 8
Real = Any  # A float or Lanes in compiled code; a Term while a formula is being traced.

DOUBLE = ir.DoubleType()
SINGLE = ir.FloatType()
BOOLEAN = ir.IntType(1)


class Lanes(types.Type):  # type: ignore[misc]
    """The numba type of an LLVM vector of doubles, singles or truth values."""

    def __init__(self, vector: ir.VectorType) -> None:
        self.vector = vector
        super().__init__(f"Lanes({vector.count} {vector.element})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, lanes.vector)


def broadcast_scalar(builder: ir.IRBuilder, value: ir.Value, count: int) -> ir.Value:
    """Emit a vector of `count` copies of the scalar `value`."""
    index = ir.IntType(32)
    first = builder.insert_element(ir.VectorType(value.type, count)(None), value, index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, count)(None))


def convert_precision(builder: ir.IRBuilder, value: ir.Value, target: ir.Type) -> ir.Value:
    """Emit a conversion of `value` to the float type `target`; none if it has that type."""
    widens = getattr(target, "element", target) == DOUBLE
    return builder.fpext(value, target) if widens else builder.fptrunc(value, target)


def get_type_suffix(float_type: ir.Type) -> str:
    """Return `float_type` as the names of LLVM's intrinsics write it, such as `v8f64`."""
    if isinstance(float_type, ir.VectorType):
        return f"v{float_type.count}{float_type.element.intrinsic_name}"
    return str(float_type.intrinsic_name)


def call_intrinsic(
    builder: ir.IRBuilder, name: str, return_type: ir.Type, *arguments: ir.Value
) -> ir.Value:
    """Emit a call to the LLVM intrinsic `name`, and return its value."""
    signature = ir.FunctionType(return_type, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _make_binary_operator(
    instruction: str, *options: str, swap: bool = False
) -> Callable[..., Any]:
    """Return a `Term` method that emits `instruction`; with `swap`, on reversed operands."""

    def apply_operator(self: Term, other: Real) -> Term:
        """Emit the instruction on this term and `other`."""
        operands = [self.value, self.as_term(other).value]
        if swap:
            operands.reverse()
        return self.as_term(getattr(self.builder, instruction)(*options, *operands))

    return apply_operator


class Term:
    """A value inside a formula. Operating on it emits LLVM instructions, in IEEE arithmetic."""

    def __init__(self, builder: ir.IRBuilder, value: ir.Value, float_type: ir.Type) -> None:
        """Wrap `value`. The formula computes in `float_type`; a comparison has another type."""
        self.builder = builder
        self.value = value
        self.float_type = float_type

    __add__ = __radd__ = _make_binary_operator("fadd")
    __mul__ = __rmul__ = _make_binary_operator("fmul")
    __sub__ = _make_binary_operator("fsub")
    __rsub__ = _make_binary_operator("fsub", swap=True)
    __truediv__ = _make_binary_operator("fdiv")
    __rtruediv__ = _make_binary_operator("fdiv", swap=True)
    __lt__ = _make_binary_operator("fcmp_ordered", "<")
    __le__ = _make_binary_operator("fcmp_ordered", "<=")
    __gt__ = _make_binary_operator("fcmp_ordered", ">")
    __ge__ = _make_binary_operator("fcmp_ordered", ">=")
    __and__ = _make_binary_operator("and_")
    __or__ = _make_binary_operator("or_")

    def __bool__(self) -> bool:
        raise TypeError("a formula cannot branch; use where()")

    def __invert__(self) -> Term:
        return self.as_term(self.builder.not_(self.value))

    def __neg__(self) -> Term:
        return self.as_term(self.builder.fneg(self.value))

    def __abs__(self) -> Term:
        return self.apply_intrinsic("fabs")

    def as_term(self, other: Real) -> Term:
        """Convert `other`, a number, an LLVM value or a term, to a term of this formula."""
        if isinstance(other, Term):
            return other
        value = (
            other if isinstance(other, ir.Value) else _make_constant(self.float_type, float(other))
        )
        return Term(self.builder, value, self.float_type)

    def apply_intrinsic(self, name: str, *others: Real) -> Term:
        """Call the LLVM intrinsic `name` on this term and `others`."""
        operands = [self.value, *(self.as_term(other).value for other in others)]
        name = f"llvm.{name}.{get_type_suffix(self.float_type)}"
        return self.as_term(call_intrinsic(self.builder, name, self.float_type, *operands))

    def shuffle(self, other: Term, lanes: list[int]) -> Term:
        """Select the indices `lanes` from this term's lanes followed by those of `other`."""
        order = ir.VectorType(ir.IntType(32), len(lanes))(lanes)
        return self.as_term(self.builder.shuffle_vector(self.value, other.value, order))

    def apply_to_bits(self, instruction: str, other: Term | int) -> Term:
        """Apply the integer `instruction` to the bit patterns, and read the result as a float."""
        integers = ir.IntType(32 if getattr(self.float_type, "element", None) == SINGLE else 64)
        if isinstance(self.float_type, ir.VectorType):
            integers = ir.VectorType(integers, self.float_type.count)
        if isinstance(other, Term):
            right = self.builder.bitcast(other.value, integers)
        else:
            right = _make_constant(integers, other)
        bits = getattr(self.builder, instruction)(self.builder.bitcast(self.value, integers), right)
        return self.as_term(self.builder.bitcast(bits, self.float_type))


def _make_constant(llvm_type: ir.Type, number: float) -> ir.Constant:
    """Return `number` as a constant of `llvm_type`, in every lane if that is a vector."""
    return llvm_type([number] * llvm_type.count if isinstance(llvm_type, ir.VectorType) else number)


def formula(function: Callable[..., Any], *, lanes_only: bool = False) -> Callable[..., Any]:
    """Let compiled code call the branch-free `function`, inline, on floats or on Lanes.

    Floats are broadcast to the Lanes among the arguments, which must all be of one precision.

    Args:
        function: Takes terms and returns a term or a tuple of terms. It may call other formulas.
        lanes_only: Whether to leave calls with no Lanes argument to numba's own implementation.

    Returns:
        `function` itself, now registered with numba.
    """

    def infer_signature(*argument_types: Any) -> Any:
        """Return numba's signature for a call with `argument_types`, or None to decline it."""
        if lanes_only and not any(isinstance(t, Lanes) for t in argument_types):
            return None
        accepted_types = [
            t if isinstance(t, Lanes | types.Boolean) else types.float64 for t in argument_types
        ]
        return _infer_result_type(function, *accepted_types)(*accepted_types)

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Any:
        """Emit the formula's instructions on the LLVM `values`, and return its result."""
        result = _trace_formula(function, builder, values)
        if isinstance(result, Term):
            return result.value
        return context.make_tuple(builder, signature.return_type, [t.value for t in result])

    infer_signature.__signature__ = signature = inspect.signature(function)  # type: ignore[attr-defined]
    type_callable(function)(lambda _: infer_signature)
    if lanes_only:
        for operand_types in product((Lanes, types.float64), repeat=len(signature.parameters)):
            if Lanes in operand_types:
                lower_builtin(function, *operand_types)(codegen)
    else:
        lower_builtin(function, types.VarArg(types.Any))(codegen)
    return function


def _trace_formula(
    function: Callable[..., Any], builder: ir.IRBuilder, values: list[ir.Value]
) -> Any:
    """Call `function` on the LLVM `values` as terms of one type, emitting into `builder`."""
    vectors = [value.type for value in values if isinstance(value.type, ir.VectorType)]
    if not vectors:
        return function(*(Term(builder, value, DOUBLE) for value in values))
    element = SINGLE if any(vector.element == SINGLE for vector in vectors) else DOUBLE
    float_type = ir.VectorType(element, vectors[0].count)
    terms = []
    for value in values:
        if value.type == DOUBLE:
            value = convert_precision(builder, value, element)
        if not isinstance(value.type, ir.VectorType):
            value = broadcast_scalar(builder, value, float_type.count)
        terms.append(Term(builder, value, float_type))
    return function(*terms)


@cache
def _infer_result_type(function: Callable[..., Any], *argument_types: Any) -> Any:
    """Return the numba type of the formula `function`, by tracing it into a scratch function."""

    def get_numba_type(term: Term) -> Any:
        """Return the numba type of `term`: Lanes, boolean or float64."""
        if isinstance(term.value.type, ir.VectorType):
            return Lanes(term.value.type)
        return types.boolean if term.value.type == BOOLEAN else types.float64

    scalars = {types.float64: DOUBLE, types.boolean: BOOLEAN}
    signature = ir.FunctionType(ir.VoidType(), [scalars.get(t) or t.vector for t in argument_types])
    scratch = ir.Function(ir.Module(), signature, "scratch")
    result = _trace_formula(function, ir.IRBuilder(scratch.append_basic_block()), scratch.args)
    if isinstance(result, Term):
        return get_numba_type(result)
    return types.Tuple([get_numba_type(term) for term in result])


for _name in (
    "add",
    "sub",
    "mul",
    "truediv",
    "neg",
    "lt",
    "le",
    "gt",
    "ge",
    "and_",
    "or_",
    "invert",
):
    formula(getattr(operator, _name), lanes_only=True)
formula(abs, lanes_only=True)
