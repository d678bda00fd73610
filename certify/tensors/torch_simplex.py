"""The fast path for the plain simplex in eager PyTorch, where a short call is mostly overhead."""

from collections.abc import Callable

import numpy as np
import torch
from torch.autograd.function import FunctionCtx

from certify.arguments import NumericArray
from certify.tensors.device.derivative import compute_cotangents
from certify.tensors.device.problem import Operands, Problem
from certify.tensors.torch_autograd import is_traced

type RowFunction = Callable[[NumericArray], NumericArray]
type JacobianProduct = Callable[[NumericArray, NumericArray], NumericArray]

_REAL_DTYPES = torch.float32, torch.float64


def try_fast_path(
    y: torch.Tensor, project_rows: RowFunction, multiply_rows: JacobianProduct
) -> torch.Tensor | None:
    """Project `y` along its last axis if it is a dense, untraced CPU tensor in a kernel's dtype.

    Args:
        y: The input.
        project_rows: Maps a contiguous matrix to its projection, for a positive total.
        multiply_rows: Maps the matrices x and v to the product of the Jacobian at x with v.

    Returns:
        The projection, or None if the caller must take the general path.
    """
    if torch.compiler.is_compiling() or torch._C._are_functorch_transforms_active():
        return None
    is_plain = y.is_cpu and y.dtype in _REAL_DTYPES and y.layout is torch.strided
    if not (is_plain and y.ndim and y.numel()) or is_traced(y):
        return None
    return _SimplexFunction.apply(y, project_rows, multiply_rows)


def _view_as_rows(tensor: torch.Tensor) -> NumericArray:
    """Return `tensor` as a contiguous NumPy matrix, without a copy if it is contiguous."""
    array = np.ascontiguousarray(tensor.numpy(force=True))
    return array.reshape(-1, array.shape[-1])


class _SimplexFunction(torch.autograd.Function):
    """The projection, whose Jacobian depends only on the support of x."""

    @staticmethod
    def forward(
        ctx: FunctionCtx, y: torch.Tensor, project_rows: RowFunction, multiply_rows: JacobianProduct
    ) -> torch.Tensor:
        x = torch.from_numpy(project_rows(_view_as_rows(y)).reshape(y.shape))
        ctx.multiply_rows = multiply_rows
        ctx.save_for_backward(x)
        return x

    @staticmethod
    def backward(ctx: FunctionCtx, cotangent: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        """Apply the Jacobian to `cotangent`, in PyTorch's operations if they are being recorded."""
        (x,) = ctx.saved_tensors
        if torch.is_grad_enabled() or is_traced(cotangent):
            operands = Operands(x, x.sum(dim=-1))
            gradients = compute_cotangents(Problem("simplex"), operands, [x], [cotangent], False)
            return gradients.y, None, None
        product = ctx.multiply_rows(_view_as_rows(x), _view_as_rows(cotangent))
        return torch.from_numpy(product.reshape(x.shape)), None, None
