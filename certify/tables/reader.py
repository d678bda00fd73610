"""Reads vectors from a file: one a row, or a single column as one vector."""

import re
import sys
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from certify.errors import InputError
from certify.tables.arrays import try_read_array
from certify.tables.bracketed import is_bracketed, read_bracketed
from certify.tables.delimited import read_delimited
from certify.tables.layout import AddNote, Layout
from certify.tables.numerals import NumberGrid

MAX_BYTES = 256 * 2**20
MAX_FIELDS = 10_000_000

_FIELD_SEPARATOR = re.compile(rb"[,;|\t\n] *(?=.)|\r(?!\n)| +", re.DOTALL)
# Octave's text format keeps its structure in comments, and lists a sparse matrix by its indices.
_UNSUPPORTED_OCTAVE_FILE = re.compile(
    rb"\A(#.*\n)?# name: .*\n# type: (?!matrix\r?\n# rows: (?![\s\S]*# name:))"
)


@dataclass(frozen=True)
class Table:
    """The vectors of a file.

    Attributes:
        entries: One vector a row, as numbers, or as decimal strings if they were read exactly.
        is_column: Whether the file held a single column, which `entries` holds as one row.
        skip_notes: A sentence on each part of the file that was skipped.
    """

    entries: NumberGrid
    is_column: bool
    skip_notes: tuple[str, ...]

    def to_floats(self) -> NumberGrid:
        """Return the vectors in float64, or in float32 if the file holds that.

        Raises:
            InputError: If an entry is not finite in that type.
        """
        is_float32 = self.entries.dtype.type is np.float32
        with np.errstate(over="ignore"):
            values = self.entries.astype(np.float32 if is_float32 else np.float64, copy=False)
        if not np.isfinite(values).all():
            row, column = np.argwhere(~np.isfinite(values))[0]
            raise InputError(
                f"entry {column + 1} of vector {row + 1}, {self.entries[row, column]!s:.40}, "
                "is not a finite float64"
            )
        return values


def read_table(path: str | Path, layout: Layout | None = None, exact: bool = False) -> Table:
    """Read the vectors of a file, whose format is detected from its content.

    Args:
        path: The file, or "-" for standard input.
        layout: The user's description of the file.
        exact: Whether to keep the decimals of a text file as strings, with every digit.

    Returns:
        The vectors, with notes on what was skipped.

    Raises:
        InputError: If the file is malformed, ambiguous or too large.
    """
    if str(path) == "-":
        source_name = "standard input"
        content = sys.stdin.buffer.read(MAX_BYTES + 1)
    else:
        source_name = str(path)
        with Path(path).open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    notes: list[str] = []
    try:
        grid = _parse_content(content, layout or Layout(), exact, notes.append)
        is_column = grid.shape[1] == 1
        table = Table(grid.T if is_column else grid, is_column, tuple(notes))
        if grid.dtype != object:
            table.to_floats()  # Raises for a non-finite entry while the message can name the file.
    except InputError as error:
        raise InputError(f"{source_name}: {error}") from None
    return table


def _parse_content(content: bytes, layout: Layout, exact: bool, add_note: AddNote) -> NumberGrid:
    """Detect the format of the file `content`, and return its numbers in the file's orientation."""
    if len(content) > MAX_BYTES:
        raise InputError(f"the limit on a file's size is {MAX_BYTES // 2**20} MiB")
    if (array := try_read_array(content, layout.variable, exact)) is not None:
        _reject_delimited_text_options(layout)
        return array
    _validate_text(content)
    if is_bracketed(content):
        _reject_delimited_text_options(layout)
        return read_bracketed(content, exact)
    return read_delimited(content, layout, exact, add_note)


def _validate_text(content: bytes) -> None:
    """Raise InputError if `content` is binary, has too many fields, or is an unsupported format."""
    if b"\0" in content:
        raise InputError("this is not UTF-8 text, .npy, .npz or .mat; save it as UTF-8 CSV")
    # Counting bytes is much faster than matching, and gives an upper bound.
    may_exceed_limit = sum(map(content.count, b",;|\t\r\n ")) > MAX_FIELDS
    if may_exceed_limit and any(islice(_FIELD_SEPARATOR.finditer(content), MAX_FIELDS, None)):
        raise InputError(f"the limit for text is {MAX_FIELDS:,} fields; use .npy for more")
    if b"%matrixmarket" in content[:1024].lower():
        raise InputError("a Matrix Market file must start with %%MatrixMarket on line 1")
    if _UNSUPPORTED_OCTAVE_FILE.search(content):
        raise InputError("this Octave file is not one full matrix; save one with -ascii or -v7")


def _reject_delimited_text_options(layout: Layout) -> None:
    """Raise InputError if `layout` skips rows or columns, which only delimited text supports."""
    # Ignoring these options would project the numbers that the user asked to skip.
    if layout.header or layout.labels or layout.totals == "skip":
        raise InputError("--header, --labels and --totals apply only to delimited text")
