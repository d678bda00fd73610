"""Lists the objects that a Python object refers to."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial, partialmethod
from types import FunctionType, MemberDescriptorType, MethodType
from typing import Any

import numpy as np

# A longer container is data, not a list of thresholds or of helper functions.
_MAX_CONTAINER_LENGTH = 64


def list_elements(value: Any) -> list[object]:
    """Return the contents of a slice, a range, an enum member, or a short container or array."""
    if isinstance(value, (slice, range)):
        return [value.start, value.stop, value.step]
    if isinstance(value, Enum):
        return [value.value]
    if isinstance(value, (tuple, list, set, frozenset, deque, Mapping)):
        if len(value) > _MAX_CONTAINER_LENGTH:
            return []
        return [*value, *value.values()] if isinstance(value, Mapping) else list(value)
    is_tensor = type(value).__module__.partition(".")[0] in ("torch", "jax", "jaxlib")
    is_array = isinstance(value, np.ndarray) or (is_tensor and hasattr(value, "tolist"))
    if is_array and np.prod(value.shape) <= _MAX_CONTAINER_LENGTH:
        return [value.tolist()]
    return []


def read_attributes(value: object) -> dict[str, object]:
    """Return the attributes in the `__dict__` and `__slots__` of `value`. No property is run."""
    attributes = dict(getattr(value, "__dict__", {}))
    for base in type(value).__mro__:
        if "__slots__" not in vars(base):
            continue
        for name, member in vars(base).items():
            if isinstance(member, MemberDescriptorType):
                with suppress(AttributeError):
                    attributes[name] = member.__get__(value)
    return attributes


def list_wrapped_objects(value: object) -> list[object]:
    """Return the function and bound arguments behind a decorator, partial, method or property."""
    if isinstance(value, (partial, partialmethod)):
        return [value.func, value.args, value.keywords]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, (staticmethod, classmethod)):
        return [value.__func__]
    if isinstance(value, property):
        return [value.fget]
    if isinstance(value, cached_property):
        return [value.func]
    attributes = getattr(value, "__dict__", {}) if callable(value) else {}
    return [attributes[name] for name in ("__wrapped__", "py_func", "pyfunc") if name in attributes]


def iter_closure_values(function: FunctionType) -> Iterator[object]:
    """Yield the value of each variable that `function` captures, skipping unassigned ones."""
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:
            continue
