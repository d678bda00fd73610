"""Reads delimited text: infers its structure, parses its numbers, and drops its totals."""

import numpy as np

from certify.arguments import Array
from certify.errors import InputError
from certify.tables.body import InvalidCellError, TableBody
from certify.tables.cells import decode_lines
from certify.tables.inference import infer_table_body
from certify.tables.layout import AddNote, Layout
from certify.tables.numerals import OTHER_MARK, NumberGrid
from certify.tables.totals import drop_totals


def read_delimited(content: bytes, layout: Layout, exact: bool, add_note: AddNote) -> NumberGrid:
    """Return the numbers of the text table `content`: floats, or if `exact` decimal strings.

    `layout` holds the user's options, and `add_note` is called for each part that is skipped.
    """
    body = infer_table_body(content, layout, add_note)
    grid = _parse_numbers(body, exact)
    if layout.totals == "keep":
        return grid
    skip_ambiguous = layout.totals == "skip"
    grid = drop_totals(grid, body.read_row_labels(), "row", skip_ambiguous, add_note)
    return drop_totals(grid.T, body.get_column_labels(), "column", skip_ambiguous, add_note).T


def _parse_numbers(body: TableBody, exact: bool) -> NumberGrid:
    """Return the numbers of `body`, read with the one decimal mark that is valid for all of them.

    Raises:
        InvalidCellError: If no mark is valid. It is the error of the mark that parsed most cells.
        InputError: If both marks are valid, and give different numbers.
    """
    stated_mark = body.layout.decimal
    default_mark = stated_mark or ("," if body.delimiter == ";" else ".")
    other_mark = OTHER_MARK[default_mark]
    if default_mark == "." and not exact and (values := _try_fast_path(body)) is not None:
        return values

    numbers_by_mark: dict[str, NumberGrid] = {}
    errors = []
    for mark in [stated_mark] if stated_mark else [default_mark, other_mark]:
        numbers = body.iter_numbers(mark)
        try:
            if exact:
                numbers_by_mark[mark] = np.fromiter(numbers, object)
            else:
                numbers_by_mark[mark] = np.fromiter(map(float, numbers), float)
        except InvalidCellError as error:
            errors.append(error)
        if default_mark in numbers_by_mark and not body.contains_mark(other_mark):
            break
    if not numbers_by_mark:
        latest_error = max(errors, key=lambda error: error.parsed_count)
        raise latest_error
    if len(numbers_by_mark) > 1:
        raise InputError(
            f"every '{other_mark}' may mark decimals or thousands; "
            "name the decimal mark with --decimal point or --decimal comma"
        )
    (flat_numbers,) = numbers_by_mark.values()
    return flat_numbers.reshape(-1, len(body.number_columns))


def _try_fast_path(body: TableBody) -> Array | None:
    """Parse `body` with NumPy's much faster reader, or return None unless all cells are plain."""
    if body.number_columns != list(range(body.used_columns.stop)):
        return None
    try:
        values = np.loadtxt(
            decode_lines(body.content),
            comments=None,
            delimiter=None if body.delimiter == " " else body.delimiter,
            skiprows=body.header_line_count,
            ndmin=2,
        )
    except ValueError:
        return None
    line_count = body.content.rstrip().count(b"\n") + 1 - body.header_line_count
    has_every_line = values.shape == (line_count, len(body.number_columns))
    # NumPy splits at any Unicode space, including those that separate thousands.
    is_split_correctly = body.content.isascii() or body.delimiter != " "
    return values if is_split_correctly and has_every_line and np.isfinite(values).all() else None
