"""`Parameter`: the one declaration from which parsing, JSON, validation and examples derive."""

import math
import sys
from dataclasses import KW_ONLY, dataclass

import numpy as np

from certify.arguments import Array, NumericArray
from certify.errors import InputError
from certify.projection import inputs
from certify.tensors import require_untraced

MAX_FLOAT = sys.float_info.max  # As a bound, it admits every finite value and excludes infinity.

type ParameterValue = float | Array
type Schema = tuple[Parameter, ...]


@dataclass(frozen=True)
class Parameter:
    """One parameter of an operator.

    Attributes:
        name: The keyword in a constructor, in a set's name and in JSON.
        minimum: The least valid entry.
        maximum: The greatest valid entry.
        example: A valid value, for messages and for callers that need an ordinary instance.
        default: The value that a constructor assumes, or None if it has none.
        is_optional: Whether the parameter may be absent, as None.
        is_per_entry: Whether it may be a vector with one value for each entry of y.
        scales_with_y: Whether x(c·y) = c·x(y) for c > 0 requires multiplying it by c too.
    """

    name: str
    minimum: float
    maximum: float
    _: KW_ONLY
    example: float
    default: float | None = None
    is_optional: bool = False
    is_per_entry: bool = False
    scales_with_y: bool = False

    def describe_range(self) -> str:
        """Return the valid range as the end of an error message, such as "must be finite"."""
        if self.maximum == MAX_FLOAT:
            if self.minimum == -MAX_FLOAT:
                return "must be finite"
            return f"must be finite, and {self.minimum:g} or more"
        if self.maximum == math.inf and self.minimum > -math.inf:
            return f"must be {self.minimum:g} or more"
        return f"must be from {self.minimum:g} to {self.maximum:g}"

    def validate_range(self, values: float | NumericArray) -> None:
        """Raise InputError for the first entry of the real `values` that is NaN or out of range."""
        if isinstance(values, float):
            least = greatest = values
        elif values.size:
            least = float(values.min())
            greatest = float(values.max())
        else:
            return
        if self.minimum <= least and greatest <= self.maximum:
            return
        array = np.asarray(values)
        doubles = array.astype(np.float64)  # The bounds may overflow a narrower dtype.
        is_valid = (doubles >= self.minimum) & (doubles <= self.maximum)
        inputs.require_entries(is_valid, array, self.name, self.describe_range())

    def validate_constant(self, value: object) -> ParameterValue:
        """Validate a `value` that a set will store.

        Returns:
            A float, or a new read-only float64 vector.

        Raises:
            InputError: `value` has the wrong type, shape or range, or is a tensor whose gradient
                would be lost.
        """
        if type(value) is float:
            self.validate_range(value)
            return value
        if getattr(value, "requires_grad", False):
            raise InputError(
                f"a set holds {self.name} as a constant; for its gradient, pass it to project"
            )
        require_untraced(value, self.name)
        array = _try_copy_to_float64(value)
        max_rank = 1 if self.is_per_entry else 0
        if array is None or array.ndim > max_rank or not array.size:
            expected = "a number or a list of numbers" if self.is_per_entry else "a number"
            raise InputError(f"{self.name} must be {expected}, got {value!r:.40}")
        array.flags.writeable = False
        constant = array if array.ndim else float(array)
        self.validate_range(constant)
        return constant


def _try_copy_to_float64(value: object) -> Array | None:
    """Return `value` as a new float64 array, or None if it is not numeric or has masked entries."""
    try:
        if value is None or inputs.has_masked_entries(value):
            return None
        return np.array(value, dtype=np.float64)
    except TypeError, ValueError, OverflowError:
        return None
