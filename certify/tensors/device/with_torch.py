"""The solver as the PyTorch operator `certify_device::solve`, with its derivatives.

The operator takes only tensors and plain values, so a graph that holds it serves every length, and
runs in any process that has imported this module.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch.autograd import forward_ad
from torch.autograd.function import FunctionCtx

from .derivative import compute_cotangents, compute_tangents
from .problem import NO_WEIGHT_GRADIENT, Array, Operands, Problem, has_saved_arrays
from .solver import solve_problem

type Tensors = tuple[torch.Tensor, ...]

_OPERAND_COUNT = len(Operands._fields)


def solve(problem: Problem, operands: Operands) -> torch.Tensor:
    """Return the differentiable x of `problem`, on the device of y and with NaN in invalid rows."""
    x, *_ = torch.ops.certify_device.solve(*_convert_operands(problem, operands), *problem)
    return x.to(operands.y.dtype)


def solve_for_cotangents(
    problem: Problem, operands: Operands, cotangent: torch.Tensor, needs_size: bool
) -> Operands:
    """Solve `problem`, and map the `cotangent` of x to differentiable ones of the operands."""
    operands = _convert_operands(problem, operands)
    outputs = torch.ops.certify_device.solve(*operands, *problem)
    return compute_cotangents(problem, operands, outputs, [cotangent], needs_size)


def _convert_operands(problem: Problem, operands: Operands) -> Operands:
    """Return `operands` as tensors on the device of y, with all of the batch axes of y."""
    y, size, *parameters = operands
    return Operands(
        y if y.dtype == torch.float64 else y.float(),
        _convert_parameter(size, y, y.ndim - problem.ndim),
        *[_convert_parameter(value, y, y.ndim) for value in parameters],
    )


def _convert_parameter(value: Array, y: torch.Tensor, rank: int) -> torch.Tensor | None:
    """Return `value` as a tensor with `rank` axes on the device of `y`, or None if it is None."""
    if value is None:
        return None
    if isinstance(value, float):  # A product keeps a float symbolic under torch.compile.
        return y.new_ones([1] * rank, dtype=torch.float64) * value
    if not isinstance(value, torch.Tensor):
        value = torch.as_tensor(value.copy())
    return value.to(y.device)[(None,) * (rank - value.ndim)]


def _split_arguments(arguments: Sequence[Any]) -> tuple[Problem, Operands]:
    """Split the operator's flat `arguments`."""
    return Problem(*arguments[_OPERAND_COUNT:]), Operands(*arguments[:_OPERAND_COUNT])


class _SolveFunction(torch.autograd.Function):
    """The autograd function from the operator's arguments to its outputs."""

    @staticmethod
    def forward(*arguments: Any) -> Tensors:
        with torch._C._AutoDispatchBelowAutograd():
            return tuple(torch.ops.certify_device.solve(*arguments))

    @staticmethod
    def setup_context(ctx: FunctionCtx, inputs: Sequence[Any], output: Tensors) -> None:
        ctx.problem, operands = _split_arguments(inputs)
        ctx.save_for_backward(*operands, *output)
        ctx.save_for_forward(*operands, *output)
        ctx.set_materialize_grads(False)

    @staticmethod
    def backward(ctx: FunctionCtx, *cotangents: torch.Tensor | None) -> tuple[Array, ...]:
        """Map the `cotangents` of the outputs to those of y, the size and the centre."""
        _, is_needed = _split_arguments(ctx.needs_input_grad)
        if is_needed.weights:
            raise NotImplementedError(NO_WEIGHT_GRADIENT)
        if all(cotangent is None for cotangent in cotangents):
            return (None,) * len(ctx.needs_input_grad)
        saved = ctx.saved_tensors
        operands = Operands(*saved[:_OPERAND_COUNT])
        outputs = saved[_OPERAND_COUNT:]
        gradients = compute_cotangents(ctx.problem, operands, outputs, cotangents, is_needed.size)
        return *gradients, *[None] * len(Problem._fields)

    @staticmethod
    def jvp(ctx: FunctionCtx, *arguments: torch.Tensor | None) -> Tensors:
        """Map the tangents of y, the size and the centre to those of the outputs."""
        _, tangents = _split_arguments(arguments)
        if tangents.weights is not None:
            raise NotImplementedError(NO_WEIGHT_GRADIENT)
        # PyTorch disables forward mode here, which would make an enclosing `jvp` return 0.
        with forward_ad._set_fwd_grad_enabled(True):
            saved = [
                None if tensor is None else forward_ad.unpack_dual(tensor).primal
                for tensor in ctx.saved_tensors
            ]
            operands = Operands(*saved[:_OPERAND_COUNT])
            results = compute_tangents(ctx.problem, operands, saved[_OPERAND_COUNT:], tangents)
            return tuple(result.clone() for result in results)

    @staticmethod
    def vmap(info: Any, in_dims: Sequence[int | None], *arguments: Any) -> tuple[Tensors, int]:
        """Solve with the mapped axes `in_dims` as a leading batch axis."""
        return _SolveFunction.apply(*move_mapped_axes(info.batch_size, in_dims, arguments)), 0


def move_mapped_axes(
    batch_size: int, mapped_axes: Sequence[int | None], arguments: Sequence[Any]
) -> list[Any]:
    """Give each tensor in `arguments` a first axis of `batch_size`: its mapped axis, if any."""

    def move_axis_to_front(value: Any, axis: int | None) -> Any:
        if not isinstance(value, torch.Tensor):
            return value
        return value.expand(batch_size, *value.shape) if axis is None else value.movedim(axis, 0)

    return [move_axis_to_front(*pair) for pair in zip(arguments, mapped_axes, strict=True)]


def _run_solver(*arguments: Any) -> list[torch.Tensor]:
    """Implement the operator on tensors that hold data."""
    return [output.contiguous() for output in solve_problem(*_split_arguments(arguments))]


def _run_with_autograd(*arguments: Any) -> list[torch.Tensor]:
    """Implement the operator under autograd and the transforms of `torch.func`."""
    return list(_SolveFunction.apply(*arguments))


def _infer_shapes(*arguments: Any) -> list[torch.Tensor]:
    """Implement the operator on fake and meta tensors: return uninitialised outputs."""
    problem, operands = _split_arguments(arguments)
    output_count = 3 if has_saved_arrays(problem, operands) else 1
    return [operands.y.new_empty(operands.y.shape) for _ in range(output_count)]


_LIBRARY = torch.library.Library("certify_device", "DEF")
_LIBRARY.define(
    "solve(Tensor y, Tensor size, Tensor? center, Tensor? weights, Tensor? lower, Tensor? upper, "
    "str kind, float p, bool is_prox, float overflow_threshold) -> Tensor[]"
)
_LIBRARY.impl("solve", _run_solver, "CompositeExplicitAutograd")
_LIBRARY.impl("solve", _run_with_autograd, "Autograd")
_LIBRARY.impl("solve", _run_with_autograd, "FuncTorchDynamicLayerFrontMode")
torch.library.register_fake("certify_device::solve", _infer_shapes, lib=_LIBRARY)
