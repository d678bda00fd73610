"""PyTorch and JAX adapters for a NumPy operation. Each loads only if its library is loaded.

`with_torch` and `with_jax` each implement `protocol.Backend`.
"""

import sys

import numpy as np

from certify.errors import InputError
from certify.tensors.protocol import Backend

_NON_TENSOR_TYPES = np.ndarray, float, int, list


def find_backend(*values: object) -> Backend | None:
    """Return the adapter for the tensors among `values`, or None if there are none."""
    for value in values:
        if value is not None and type(value) not in _NON_TENSOR_TYPES:
            break
    else:
        return None
    torch = sys.modules.get("torch")
    jax = sys.modules.get("jax")
    has_torch = torch is not None and any(isinstance(v, torch.Tensor) for v in values)
    # TorchDynamo cannot trace the metaclass of jax.Array, and its graphs hold no JAX arrays.
    is_compiling = torch is not None and has_torch and torch.compiler.is_dynamo_compiling()
    has_jax = not is_compiling and jax is not None and any(isinstance(v, jax.Array) for v in values)
    if has_torch and has_jax:
        raise InputError("one call cannot mix PyTorch tensors and JAX arrays")
    # These imports are local because TorchDynamo cannot resolve a `lazy import`.
    if has_torch:
        from certify.tensors import with_torch

        return with_torch
    if has_jax:
        from certify.tensors import with_jax

        return with_jax
    return None


def require_untraced(value: object, name: str) -> None:
    """Raise InputError if `value` is or lists a traced tensor, which NumPy would make constant."""
    if "torch" not in sys.modules and "jax" not in sys.modules:
        return
    entries = value if isinstance(value, list | tuple) else [value]
    if set(map(type, entries)) <= {float, int, np.ndarray, list}:
        return
    for entry in entries:
        if (backend := find_backend(entry)) and backend.is_traced(entry):
            raise InputError(f"{name} must be a constant here, but is a traced tensor")
