"""The inputs that a subject declares it supports, and how its arrays are passed."""

import math
from dataclasses import dataclass

import numpy as np

from certify.arguments import Array

# Correct code often raises on these layouts: PyTorch accepts no negative strides, and a Cython
# memoryview no read-only array.
EXTREME_LAYOUTS = ("reversed", "readonly")
LAYOUTS = ("C", "F", "strided", *EXTREME_LAYOUTS)


@dataclass(frozen=True, kw_only=True)
class Capabilities:
    """The options of a check that decide which cases are generated, and their tolerance.

    Attributes:
        scale_range: The range of ‖y‖∞ and of the radius. Only y = 0 is tested outside it.
        atol: An absolute error that is added to the allowed error of every entry.
        batched: The subject accepts one vector a row as well as a single vector.
        batch_only: It accepts only batches, so a single vector is passed as a batch of one.
        vector_axes: The number of trailing axes that each vector spans.
        layouts: The memory layouts that its array type has.
        is_function: It is a Python function. A program gets no infinite radius, and fewer long
            inputs.
        has_typed_arrays: Its inputs have a dtype, which its outputs must preserve.
        has_explicit_p: The user chose p, so cases can be standard even if p is near 1 or huge.
        max_dimension: The greatest number of entries of a vector.
    """

    scale_range: tuple[float, float] | None = None
    atol: float = 0.0
    batched: bool = False
    batch_only: bool = False
    vector_axes: int = 1
    layouts: tuple[str, ...] = ("C",)
    is_function: bool = True
    has_typed_arrays: bool = False
    has_explicit_p: bool = False
    max_dimension: float = math.inf

    @property
    def accepts_batches(self) -> bool:
        return self.batched or self.batch_only

    @property
    def unit_scale(self) -> float:
        """1, or else a magnitude of which small multiples lie in `scale_range`."""
        low, high = self.scale_range or (0, math.inf)
        return min(max(1, 2 * low), high / 4)

    def are_in_scale_range(self, magnitudes: Array) -> bool:
        """Return whether all `magnitudes` lie in `scale_range`; True if none is declared."""
        low, high = self.scale_range or (0, math.inf)
        return bool(np.all((low <= magnitudes) & (magnitudes <= high)))

    def describe_limits(self) -> list[str]:
        """Return the headline's phrases for the declarations that narrow what is certified."""
        phrases = []
        if self.scale_range:
            phrases.append("scale {:g} to {:g}".format(*self.scale_range))
        if self.atol > 0:
            phrases.append(f"absolute error {self.atol:g}")
        return phrases
