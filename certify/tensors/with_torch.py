"""The `protocol.Backend` for PyTorch. Tensors on the CPU share their memory with NumPy."""

from collections.abc import Callable, Sequence

import numpy as np
import torch

from certify.arguments import NumericArray
from certify.errors import InputError
from certify.tensors.device import with_torch as device_solver
from certify.tensors.protocol import MAX_CPU_DEVICE_ENTRIES, ArrayOrTensor, Differentiable, Operands
from certify.tensors.torch_autograd import (
    EagerRunner,
    EagerSolveFunction,
    PrecomputedRunner,
    SolveFunction,
    is_dispatch_intercepted,
)
from certify.tensors.torch_autograd import is_traced as is_traced

xp = torch

_KERNEL_DTYPES = torch.float64, torch.float32, torch.complex128, torch.complex64
_FLOAT64_DEVICE_TYPES = "cpu", "cuda", "meta"


def convert_argument(
    value: ArrayOrTensor, convert_to_array: Callable[[], NumericArray]
) -> torch.Tensor:
    """Return `value` as a float or complex tensor. Integers and Python floats become float64."""
    if isinstance(value, torch.Tensor):
        if value.layout != torch.strided:
            raise InputError(
                f"a tensor with layout {value.layout} cannot be projected; pass tensor.to_dense()"
            )
    elif torch.compiler.is_compiling():
        value = torch.as_tensor(np.asarray(value))
    else:
        return torch.from_numpy(np.array(convert_to_array()))
    return value if value.is_floating_point() or value.is_complex() else value.double()


def get_result_dtype_name(y: torch.Tensor) -> str:
    """Return the name of the dtype that `cast_like(x, y)` gives x."""
    return str(y.dtype).removeprefix("torch.")


def cast_like(x: ArrayOrTensor, y: torch.Tensor) -> torch.Tensor:
    """Return `x` as a tensor with the dtype and the device of `y`."""
    return torch.as_tensor(x).to(y.device, y.dtype)


def convert_to_numpy(value: ArrayOrTensor) -> ArrayOrTensor:
    """Return a tensor as a NumPy array of at least single precision; other values are unchanged."""
    if not isinstance(value, torch.Tensor):
        return value
    if is_traced(value):
        raise InputError("solve needs concrete values; under a tracer or vmap, use project")
    return _prepare_for_kernel(value).numpy(force=True)


def disable_tracing[**P, T](function: Callable[P, T]) -> Callable[P, T]:
    """Return `function` in a form that `torch.compile` runs outside the graph."""
    return torch.compiler.disable(function) if torch.compiler.is_compiling() else function


def apply_operation(operation: Differentiable, operands: Operands) -> torch.Tensor:
    """Solve `operation` for `operands`, and return x as a differentiable tensor."""
    is_compiling = torch.compiler.is_compiling()
    is_eager = not (is_compiling or _has_traced_tensor(operands))
    y = operands.y
    if is_eager and y.is_cpu:
        return EagerSolveFunction.apply(EagerRunner(operation), *map(_prepare_for_kernel, operands))
    is_eligible = not y.is_complex() and y.device.type in _FLOAT64_DEVICE_TYPES
    # A compiled or traced graph must serve every length, so only a plain transform checks the size.
    is_recording = is_compiling or is_dispatch_intercepted()
    if y.is_cpu and not is_recording and y.numel() > MAX_CPU_DEVICE_ENTRIES:
        is_eligible = False
    if is_eligible and (device_call := operation.build_device_call(operands)):
        if is_eager:
            operation.validate_size(operands.size)
        return device_solver.solve(*device_call)
    cpu_operands = [_prepare_for_kernel(operand) for operand in operands]
    if is_compiling:
        from certify.tensors.torch_compile import add_to_graph

        return add_to_graph(operation, Operands(*cpu_operands))
    x, *_ = SolveFunction.apply(EagerRunner(operation), *cpu_operands)
    return x


def wrap_results(
    operation: Differentiable, operands: Operands, arrays: Sequence[NumericArray]
) -> torch.Tensor:
    """Return the x among the solver's `arrays` as a tensor that autograd links to `operands`."""
    runner = PrecomputedRunner(operation, arrays)
    x, *_ = SolveFunction.apply(runner, *map(_prepare_for_kernel, operands))
    return x


def _has_traced_tensor(operands: Operands) -> bool:
    """Return whether a transform is active, or `is_traced` holds for a tensor in `operands`."""
    if torch._C._are_functorch_transforms_active():
        return True
    return any(is_traced(value) for value in operands if isinstance(value, torch.Tensor))


def _prepare_for_kernel(value: ArrayOrTensor) -> ArrayOrTensor:
    """Move a tensor to the CPU and promote half precision; other values are unchanged."""
    if not isinstance(value, torch.Tensor):
        return value
    value = value.cpu()
    if value.dtype in _KERNEL_DTYPES:
        return value
    return value.to(torch.complex64 if value.is_complex() else torch.float32)
