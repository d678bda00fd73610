"""The options with which a user describes a file, and the callback that reports what is skipped."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

type AddNote = Callable[[str], None]
"""Records a sentence about a part of the file that was skipped."""


@dataclass(frozen=True, kw_only=True)
class Layout:
    """The user's description of a file. The reader infers each field that is None.

    Attributes:
        decimal: The decimal mark, "." or ",".
        delimiter: The character between values, or NUL for one value a line.
        header: The number of lines above the numbers.
        labels: The columns that hold labels, numbered from 1.
        skip_blank: Whether to skip rows of empty cells, which are otherwise an error.
        totals: Whether to "skip" or "keep" rows and columns that may be totals.
        variable: The name of one array in an .npz or .mat file.
    """

    decimal: str | None = None
    delimiter: str | None = None
    header: int | None = None
    labels: tuple[int, ...] | None = None
    skip_blank: bool = False
    totals: Literal["skip", "keep"] | None = None
    variable: str | None = None
