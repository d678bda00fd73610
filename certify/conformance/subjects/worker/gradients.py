"""Vector-Jacobian products (VJPs) of a subject, by reverse mode as in training."""

from __future__ import annotations

from collections.abc import Callable

from .arrays import SubjectArray


def compute_torch_vjp(
    function: Callable[[SubjectArray], SubjectArray], y: SubjectArray, cotangent: SubjectArray
) -> SubjectArray:
    """Return the gradient in `y` of <cotangent, function(y)>; 0 if the result is detached."""
    import torch

    y = y.requires_grad_()
    # Subjects may work in place, which PyTorch forbids on a leaf.
    x = function(y.clone())
    if x.requires_grad:
        x.backward(cotangent.to(x.dtype))
    return torch.zeros_like(y) if y.grad is None else y.grad


def compute_jax_vjp(
    function: Callable[[SubjectArray], SubjectArray], y: SubjectArray, cotangent: SubjectArray
) -> SubjectArray:
    """Return the gradient in `y` of <cotangent, function(y)>."""
    import jax

    x, pullback = jax.vjp(function, y)
    (gradient,) = pullback(cotangent.astype(x.dtype))
    return gradient


VJP_BY_LIBRARY = {"torch": compute_torch_vjp, "jax": compute_jax_vjp}
