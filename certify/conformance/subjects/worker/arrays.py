"""Converts inputs to the subject's array library, and its results back to NumPy."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from .loading import CallingConventionError

# An array of NumPy, PyTorch, JAX or EagerPy, or whatever else a subject returns.
SubjectArray = Any

# Each expression gives y a memory layout. Reproduction snippets show the same expressions.
LAYOUTS = {
    "C": "y",
    "F": "np.asfortranarray(y)",
    "strided": "y.repeat(2, -1)[..., ::2]",
    "reversed": "y[..., ::-1].copy()[..., ::-1]",
    "readonly": "np.broadcast_to(y, y.shape)",
}
_COMPILED_LAYOUTS = {name: compile(text, "<layout>", "eval") for name, text in LAYOUTS.items()}


def to_subject_array(
    y: np.ndarray, dtype: str, layout: str, converter: Callable[[np.ndarray], SubjectArray]
) -> SubjectArray:
    """Give `y` a `layout` of `LAYOUTS`, then pass it through the library's `converter`."""
    # `y` already has `dtype`, except that bfloat16 arrives as float32, because NumPy lacks it.
    needs_bfloat16 = dtype == "bfloat16" and y.dtype.kind == "f"
    is_torch = getattr(converter, "__name__", "") == "from_numpy"
    if needs_bfloat16 and not is_torch:
        y = y.astype(_import_bfloat16())
    array = converter(eval(_COMPILED_LAYOUTS[layout], {"np": np, "y": y}))
    return array.bfloat16() if needs_bfloat16 and is_torch else array


def to_numpy(array: SubjectArray) -> np.ndarray:
    """Convert a NumPy, PyTorch, JAX or EagerPy array, or a list. bfloat16 becomes float32."""
    array = getattr(array, "raw", array)
    if hasattr(array, "detach"):
        array = array.detach().cpu()
        if get_dtype_name(array) == "bfloat16":
            array = array.float()
        if hasattr(array, "resolve_conj"):
            array = array.resolve_conj()
        result: np.ndarray = array.numpy()
        return result
    result = np.asarray(array)
    return result.astype(np.float32) if result.dtype.name == "bfloat16" else result


def get_dtype_name(array: SubjectArray) -> str | None:
    """Return the name of the dtype of `array`, such as "float32", or None if it has no dtype."""
    dtype = getattr(array, "dtype", None)
    return None if dtype is None else getattr(dtype, "name", str(dtype).rpartition(".")[-1])


def _import_bfloat16() -> type:
    """Return `ml_dtypes.bfloat16`, or raise CallingConventionError if it is not installed."""
    try:
        bfloat16: type = import_module("ml_dtypes").bfloat16
    except ImportError:
        raise CallingConventionError(
            "NumPy has no bfloat16: pass --array torch or --array jax, or install ml_dtypes"
        ) from None
    return bfloat16
