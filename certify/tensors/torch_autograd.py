"""An operation under PyTorch's autograd, in both modes, under `vmap`, and under tracers.

A tracer records dispatcher calls and cannot see NumPy, so there the operation runs as the custom
operator `certify::run`. That takes only tensors and plain values, so it identifies its operation
by a digest.

PyTorch passes flat argument lists. Those of the two methods are:

    _SOLVE: *operands
    _JVP:   tangent, size_tangent, *operands, *results
"""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch._C._functorch import is_functorch_wrapped_tensor
from torch._functorch.autograd_function import VmapInfo
from torch._subclasses import FakeTensor
from torch.autograd import forward_ad
from torch.autograd.function import FunctionCtx

from certify.arguments import NumericArray
from certify.errors import InputError
from certify.tensors.device import with_torch as device_solver
from certify.tensors.device.problem import NO_WEIGHT_GRADIENT
from certify.tensors.protocol import (
    NO_SECOND_DERIVATIVE,
    OPERAND_COUNT,
    ArrayOrTensor,
    Differentiable,
    Operands,
)

type Tensors = tuple[torch.Tensor, ...]
type Gradients = tuple[torch.Tensor | None, ...]

_SOLVE = "solve"
_JVP = "jvp"
_X_INDEX = OPERAND_COUNT  # In the list [*operands, *results].
_PRE_DISPATCH = torch._C.DispatchKey.PreDispatch
_operations_by_key: dict[str, Differentiable] = {}


def is_dispatch_intercepted() -> bool:
    """Return whether a dispatch mode, such as that of `make_fx` or of fake tensors, is active."""
    mode_count = torch._C._len_torch_dispatch_stack()
    return bool(mode_count or torch._C._dispatch_tls_is_dispatch_key_included(_PRE_DISPATCH))


def is_traced(value: torch.Tensor) -> bool:
    """Return whether a tracer, a transform or forward-mode AD would lose track of a NumPy copy."""
    if is_dispatch_intercepted() or torch._C._is_tracing() or is_functorch_wrapped_tensor(value):
        return True
    if type(value) is FakeTensor:
        return True
    return forward_ad._current_level >= 0 and forward_ad.unpack_dual(value).tangent is not None


def register_operation(operation: Differentiable) -> str:
    """Store `operation`, and return the key by which the custom operator finds it."""
    key = hashlib.sha256(repr(operation).encode()).hexdigest()
    _operations_by_key[key] = operation
    return key


def get_operation(key: str) -> Differentiable:
    """Return the operation that `register_operation` stored under `key`."""
    if key not in _operations_by_key:
        raise InputError("this graph was traced in another process; trace it again in this one")
    return _operations_by_key[key]


class EagerRunner:
    """Runs an operation on tensors. It bypasses the dispatcher unless a tracer is active."""

    def __init__(self, operation: Differentiable) -> None:
        self.operation = operation

    def __repr__(self) -> str:
        """Omit the address: TorchScript's tracer compares the text of two traces."""
        return f"{type(self).__name__}({self.operation!r})"

    def run_method(self, method: str, arguments: Sequence[ArrayOrTensor]) -> Tensors:
        """Run `method`, which is `_SOLVE` or `_JVP`, on its flat list of `arguments`."""
        if is_dispatch_intercepted():
            return TracedRunner(register_operation(self.operation)).run_method(method, arguments)
        return _run_in_numpy(self.operation, method, arguments)


class PrecomputedRunner(EagerRunner):
    """An `EagerRunner` whose `_SOLVE` method returns `arrays`, which the solver already gave."""

    def __init__(self, operation: Differentiable, arrays: Sequence[NumericArray]) -> None:
        super().__init__(operation)
        self.arrays = arrays

    def run_method(self, method: str, arguments: Sequence[ArrayOrTensor]) -> Tensors:
        if method == _SOLVE:
            return _convert_to_tensors(self.arrays)
        return super().run_method(method, arguments)


class TracedRunner(EagerRunner):
    """Runs the operation registered under `key` as a custom operator, on tensors without data."""

    def __init__(self, key: str) -> None:
        super().__init__(get_operation(key))
        self.key = key

    def run_method(self, method: str, arguments: Sequence[ArrayOrTensor]) -> Tensors:
        tensors = [
            torch.full((), value, dtype=torch.float64) if type(value) is float else value
            for value in arguments
        ]
        with torch._C._AutoDispatchBelowAutograd():  # An autograd function is the caller.
            return tuple(torch.ops.certify.run(self.key, method, tensors))


def _run_in_numpy(
    operation: Differentiable, method: str, arguments: Sequence[ArrayOrTensor]
) -> Tensors:
    """Run `method` of `operation` on NumPy views of the tensors in `arguments`."""
    arrays = [
        value.numpy(force=True) if isinstance(value, torch.Tensor) else value for value in arguments
    ]
    if method == _SOLVE:
        return _convert_to_tensors(operation.solve_to_arrays(Operands._make(arrays)))
    tangent, size_tangent, *saved_values = arrays
    operands, results = _split_saved_values(saved_values)
    return _convert_to_tensors(operation.compute_jvp(operands, results, tangent, size_tangent))


def _convert_to_tensors(arrays: Iterable[NumericArray]) -> Tensors:
    """Return `arrays` as CPU tensors, which share the memory of the contiguous ones."""
    return tuple([torch.from_numpy(np.asarray(array, order="C")) for array in arrays])


def _split_saved_values(values: list[ArrayOrTensor]) -> tuple[Operands, list[ArrayOrTensor]]:
    """Split the flat list `[*operands, *results]`. The first of the results is x."""
    return Operands._make(values[:OPERAND_COUNT]), values[OPERAND_COUNT:]


class SolveFunction(torch.autograd.Function):
    """The autograd function from (runner, *operands) to x and the solver's other results."""

    @staticmethod
    def forward(*inputs: ArrayOrTensor) -> ArrayOrTensor:
        """Solve for `inputs` = (runner, *operands); return x and the auxiliary results."""
        # `apply` binds its arguments to this signature on each call; naming them is slower.
        runner, *operands = inputs
        return runner.run_method(_SOLVE, operands)

    @staticmethod
    def setup_context(ctx: FunctionCtx, inputs: Sequence[ArrayOrTensor], output: Tensors) -> None:
        """Save the operands and `output` in `ctx`, and mark all but x non-differentiable."""
        runner, *operands = inputs
        _, *auxiliary_results = output
        _save_values(ctx, runner, [*operands, *output])
        ctx.mark_non_differentiable(*auxiliary_results)

    @staticmethod
    def backward(ctx: FunctionCtx, cotangent: torch.Tensor | None, *_: object) -> Gradients:
        """Map the `cotangent` of x to those of y, the size and the centre."""
        _runner, _y, needs_size, needs_center, needs_weights = ctx.needs_input_grad
        if needs_weights:
            raise NotImplementedError(NO_WEIGHT_GRADIENT)
        if cotangent is None:
            return (None,) * len(ctx.needs_input_grad)
        y_cotangent, size_cotangent = _apply_adjoint(ctx, cotangent, needs_size)
        center_cotangent = None
        if needs_center:  # x = center + P(y - center).
            center_cotangent = cotangent - y_cotangent
            if not Operands._make(ctx.saved_tensors[:OPERAND_COUNT]).center.is_complex():
                center_cotangent = center_cotangent.real
        return None, y_cotangent, size_cotangent if needs_size else None, center_cotangent, None

    @staticmethod
    def jvp(ctx: FunctionCtx, *tangents: torch.Tensor | None) -> Gradients:
        """Map the `tangents` of y, the size and the centre to that of x."""
        _runner, tangent, size_tangent, center_tangent, weight_tangent = tangents
        if weight_tangent is not None:
            raise NotImplementedError(NO_WEIGHT_GRADIENT)
        operands, results = _load_detached_values(ctx)
        if tangent is None:
            tangent = torch.zeros_like(operands.y)
        if size_tangent is None:
            size_tangent = 0.0
        if center_tangent is not None:  # x = center + P(y - center).
            tangent = (tangent - center_tangent).to(tangent.dtype)
        x_tangent, _ = JvpFunction.apply(ctx.runner, tangent, size_tangent, *operands, *results)
        if center_tangent is not None:
            x_tangent = (x_tangent + center_tangent).to(tangent.dtype)
        return x_tangent, *[None] * (len(results) - 1)

    @staticmethod
    def vmap(
        info: VmapInfo, in_dims: Sequence[int | None], *inputs: ArrayOrTensor
    ) -> tuple[Tensors, tuple[int, ...]]:
        """Solve with the mapped axes `in_dims` as a leading batch axis."""
        return _apply_batched(SolveFunction, info.batch_size, in_dims, inputs)


class EagerSolveFunction(torch.autograd.Function):
    """`SolveFunction` outside `torch.func`, without its costly binding of arguments."""

    @staticmethod
    def forward(ctx: FunctionCtx, runner: EagerRunner, *operands: ArrayOrTensor) -> torch.Tensor:
        """Solve for `operands`, save the results in `ctx`, and return x."""
        results = _run_in_numpy(runner.operation, _SOLVE, operands)
        _save_values(ctx, runner, [*operands, *results])
        return results[0]

    backward = SolveFunction.backward


def _apply_adjoint(ctx: FunctionCtx, cotangent: torch.Tensor, needs_size: bool) -> Gradients:
    """Map the `cotangent` of x to those of y and the size, differentiably if autograd records."""
    operation = ctx.runner.operation
    if not (torch.is_grad_enabled() or is_traced(cotangent)):
        return tuple(ctx.runner.run_method(_JVP, [cotangent, 0.0, *_load_values(ctx)]))
    operands, _ = _split_saved_values(_load_values(ctx))
    is_curved = not (operation.is_piecewise_linear or cotangent.is_complex())
    if is_curved and (device_call := operation.build_device_call(operands)):
        # The kernels have no second derivative, and the device solver's formula has.
        problem, arguments = device_call
        gradients = device_solver.solve_for_cotangents(problem, arguments, cotangent, needs_size)
        return gradients.y, gradients.size
    operands, results = _load_detached_values(ctx)
    return tuple(JvpFunction.apply(ctx.runner, cotangent, 0.0, *operands, *results))


class JvpFunction(torch.autograd.Function):
    """The derivative, as a linear map of (tangent, size_tangent). It is its own adjoint."""

    @staticmethod
    def forward(*inputs: ArrayOrTensor) -> ArrayOrTensor:
        """Return the tangent of x and the cotangent of the size, as in `JvpResult`."""
        runner, *arguments = inputs
        return runner.run_method(_JVP, arguments)

    @staticmethod
    def setup_context(ctx: FunctionCtx, inputs: Sequence[ArrayOrTensor], output: Tensors) -> None:
        """Save the operands and the solver's results in `ctx`."""
        runner, _tangent, _size_tangent, *saved_values = inputs
        _save_values(ctx, runner, saved_values)

    @staticmethod
    def backward(ctx: FunctionCtx, *cotangents: torch.Tensor | None) -> Gradients:
        """Apply this map to `cotangents`, since it is its own adjoint."""
        _runner, _tangent, needs_size, *saved_flags = ctx.needs_input_grad
        y_cotangent, size_cotangent = JvpFunction.jvp(ctx, None, *cotangents)
        return None, y_cotangent, size_cotangent if needs_size else None, *[None] * len(saved_flags)

    @staticmethod
    def jvp(ctx: FunctionCtx, *tangents: torch.Tensor | None) -> ArrayOrTensor:
        """Apply this linear map to `tangents`, treating the saved values as constants."""
        _runner, tangent, size_tangent, *_ = tangents
        operands, results = _split_saved_values(_load_values(ctx))
        if tangent is None:
            tangent = torch.zeros_like(operands.y)
        if size_tangent is None:
            size_tangent = 0.0
        return JvpFunction.apply(ctx.runner, tangent, size_tangent, *operands, *results)

    @staticmethod
    def vmap(
        info: VmapInfo, in_dims: Sequence[int | None], *inputs: ArrayOrTensor
    ) -> tuple[Tensors, tuple[int, ...]]:
        """Differentiate with the mapped axes `in_dims` as a leading batch axis."""
        return _apply_batched(JvpFunction, info.batch_size, in_dims, inputs)


class _SecondDerivativeGuard(torch.autograd.Function):
    """The identity, whose derivative raises. Autograd reaches it only for a second derivative."""

    generate_vmap_rule = True

    @staticmethod
    def forward(*inputs: torch.Tensor) -> torch.Tensor:
        (x,) = inputs
        return x.view_as(x)

    @staticmethod
    def setup_context(ctx: FunctionCtx, inputs: Tensors, output: torch.Tensor) -> None:
        pass

    @staticmethod
    def backward(ctx: FunctionCtx, *cotangents: torch.Tensor) -> Gradients:
        raise NotImplementedError(NO_SECOND_DERIVATIVE)

    jvp = backward


def _apply_batched(
    function: type[torch.autograd.Function],
    batch_size: int,
    mapped_axes: Sequence[int | None],
    inputs: Sequence[ArrayOrTensor],
) -> tuple[Tensors, tuple[int, ...]]:
    """Apply `function` under `vmap`, by turning each input's mapped axis into a batch axis.

    Returns:
        The outputs, and the mapped axis of each, which is 0.
    """
    outputs = function.apply(*device_solver.move_mapped_axes(batch_size, mapped_axes, inputs))
    return outputs, (0,) * len(outputs)


def _save_values(ctx: FunctionCtx, runner: EagerRunner, values: Sequence[ArrayOrTensor]) -> None:
    """Save `runner` and `values`, which may include floats and None, for both modes of autograd."""
    tensors = [value if isinstance(value, torch.Tensor) else None for value in values]
    ctx.runner = runner
    ctx.constants = [None if isinstance(value, torch.Tensor) else value for value in values]
    ctx.save_for_backward(*tensors)
    ctx.save_for_forward(*tensors)
    ctx.set_materialize_grads(False)


def _load_values(ctx: FunctionCtx) -> list[ArrayOrTensor]:
    """Return the values that `_save_values` stored in `ctx`."""
    pairs = zip(ctx.saved_tensors, ctx.constants, strict=True)
    return [constant if tensor is None else tensor for tensor, constant in pairs]


def _load_detached_values(ctx: FunctionCtx) -> tuple[Operands, list[ArrayOrTensor]]:
    """Load the inputs and outputs of `SolveFunction`, detached from autograd.

    Returns:
        Those values. Where the second derivative is not 0, x stays attached through a guard, so
        that asking for that derivative raises an error and does not return 0.
    """
    values = _load_values(ctx)
    detached = [value.detach() if isinstance(value, torch.Tensor) else value for value in values]
    x = values[_X_INDEX]
    if x.is_complex() or not ctx.runner.operation.is_piecewise_linear:
        detached[_X_INDEX] = _SecondDerivativeGuard.apply(x)
    return _split_saved_values(detached)


def _run_kernel(key: str, method: str, arguments: list[torch.Tensor]) -> list[torch.Tensor]:
    """Implement `certify::run` on tensors that hold data."""
    return list(_run_in_numpy(get_operation(key), method, arguments))


def _run_with_autograd(key: str, method: str, arguments: list[torch.Tensor]) -> list[torch.Tensor]:
    """Implement `certify::run` under autograd and `vmap`, with the eager autograd functions."""
    runner = TracedRunner(key)
    y_or_tangent, *_ = arguments
    batch_rank = y_or_tangent.ndim - runner.operation.ndim
    # `_apply_batched` needs each scalar size or size tangent to have the rank of the batch.
    arguments = [
        value if value is None or value.ndim else value.reshape([1] * batch_rank)
        for value in arguments
    ]
    function = SolveFunction if method == _SOLVE else JvpFunction
    return list(function.apply(runner, *arguments))


def _infer_shapes(key: str, method: str, arguments: list[torch.Tensor]) -> list[torch.Tensor]:
    """Implement `certify::run` on fake tensors: return uninitialised outputs."""
    operation = get_operation(key)
    y, *_ = arguments  # For `_JVP` it is the tangent, which has the same shape and dtype.
    batch_shape = y.shape[: -operation.ndim]
    if method == _JVP:
        return [y.new_empty(y.shape), y.new_empty(batch_shape, dtype=torch.float64)]
    core_shape = tuple(map(int, y.shape[-operation.ndim :]))
    dtype_name = str(y.dtype).removeprefix("torch.")
    templates = operation.solve_empty_batch(core_shape, dtype_name, Operands._make(arguments))
    return [
        y.new_empty((*batch_shape, *array.shape[1:]), dtype=getattr(torch, array.dtype.name))
        for array in templates
    ]


_LIBRARY = torch.library.Library("certify", "DEF")
_LIBRARY.define("run(str key, str method, Tensor?[] arguments) -> Tensor[]")
_LIBRARY.impl("run", _run_kernel, "CompositeExplicitAutograd")
_LIBRARY.impl("run", _run_with_autograd, "Autograd")
_LIBRARY.impl("run", _run_with_autograd, "FuncTorchDynamicLayerFrontMode")
torch.library.register_fake("certify::run", _infer_shapes, lib=_LIBRARY)
