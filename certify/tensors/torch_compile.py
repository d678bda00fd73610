"""`torch.compile`: an operation enters the graph as one custom operator, with no graph break."""

import torch

from certify.tensors.protocol import Differentiable, Operands
from certify.tensors.torch_autograd import SolveFunction, TracedRunner, register_operation


def add_to_graph(operation: Differentiable, operands: Operands) -> torch.Tensor:
    """Record `operation` in the graph that TorchDynamo is tracing, and return its x."""
    key = _register_from_constants(type(operation), *operation.to_constants())
    y, size, center, weights = operands
    if not isinstance(size, torch.Tensor):
        size = torch.ones([1] * (y.ndim - operation.ndim), dtype=torch.float64) * size
    return _solve_in_graph(key, y, size, center, weights)


@torch.compiler.assume_constant_result
def _register_from_constants(operation_type: type[Differentiable], *constants: object) -> str:
    """Construct an operation that TorchDynamo holds only symbolically, and return its key."""
    return register_operation(operation_type.from_constants(*constants))


@torch.compiler.allow_in_graph
def _solve_in_graph(key: str, *operands: torch.Tensor | None) -> torch.Tensor:
    """Return x for the operation registered under `key`. TorchDynamo does not trace into this."""
    x, *_ = SolveFunction.apply(TracedRunner(key), *operands)
    return x
