"""One module for each library, with the operators that `certify check` cannot call directly.

Each adapter calls its operator as the library's documentation shows. A module named after a library
does not shadow it, as imports are absolute.
"""

from typing import Any

type Value = Any
"""An array or a parameter, in whatever type the untyped library takes."""


def require_positive(size: Value) -> Value:
    """Return the radius, total or step `size`; at 0, make the checker skip the input."""
    if size == 0:
        raise NotImplementedError("the library documents a positive size")
    return size
