"""Finds the columns of a text table that hold numbers, from its first rows."""

import re

from certify.errors import InputError
from certify.tables.cells import YEARS, Row, are_consecutive_integers, is_date, is_label, is_word
from certify.tables.layout import AddNote

_INDEX_NAMES = ("", "#", "id", "idx", "index", "no", "no.", "row", "unnamed: 0")
_DATE_NAMES = ("date", "datetime", "datum", "day", "month", "time", "timestamp", "week", "year")
_COMPACT_DATE = re.compile(r"(19|20)[0-9]{2}(0[1-9]|1[0-2])([0-2][0-9]|3[01])?")
_MIN_SEQUENCE_LENGTH = 3  # Fewer consecutive integers are likely to be data.


def find_used_columns(rows: list[Row], column_names: list[str], add_note: AddNote) -> range:
    """Return the indices of the columns of `rows`, without the empty ones at either edge.

    Raises:
        InputError: If a single row without `column_names` starts with an empty cell.
    """
    first_row = rows[0]
    start = min(_count_leading_empty_cells(row.cells) for row in rows)
    stop = max(len(row.cells) - _count_leading_empty_cells(row.cells[::-1]) for row in rows)
    if all(column_names) and 1 < len(column_names) == len(first_row.cells):
        # An empty column with a name holds missing values.
        start = 0
        stop = max(stop, len(column_names))
    if start and len(rows) == 1 and not column_names:
        raise InputError(
            f"line {first_row.line_number} starts with an empty cell, which may be a missing "
            "value; fill it in or delete it"
        )
    if start or stop < len(first_row.cells):
        add_note("empty columns at the edge were skipped")
    return range(start, stop)


def find_number_columns(
    rows: list[Row],
    column_names: list[str],
    used_columns: range,
    is_first_cell_quoted: bool,
    add_note: AddNote,
) -> list[int]:
    """Return the `used_columns` that hold neither labels, nor dates, nor row numbers.

    `is_first_cell_quoted` says that the first row quotes its first cell and no other, as R does.
    """
    columns: list[int] = []
    for column in used_columns:
        cells = [row.cells[column] for row in rows]
        if len(rows) > 1 and all(map(is_label, cells)) and any(map(is_word, cells)):
            add_note(f"column {column + 1} was skipped as text")
        # To the right of a number, a date is more likely a number that a spreadsheet converted.
        elif not columns and _is_date_column(cells):
            add_note(f"column {column + 1} was skipped as dates")
        else:
            columns.append(column)
    if len(columns) > 1 and _holds_row_numbers(
        rows, column_names, columns[0], is_first_cell_quoted
    ):
        index_column = columns.pop(0)
        add_note(f"column {index_column + 1} was skipped as row numbers")
    return columns or list(used_columns)


def exclude_label_columns(used_columns: range, label_numbers: tuple[int, ...]) -> list[int]:
    """Return the `used_columns` without those that --labels gave as `label_numbers`, from 1.

    Raises:
        InputError: If no column remains, or a label number is beyond the last column.
    """
    columns = [column for column in used_columns if column + 1 not in label_numbers]
    if not columns or max(label_numbers, default=0) > used_columns.stop:
        raise InputError(
            f"--labels must name some, not all, of the {used_columns.stop} column(s), "
            f"got {','.join(map(str, label_numbers))}"
        )
    return columns


def _count_leading_empty_cells(cells: list[str]) -> int:
    """Return the index of the first non-empty cell, or 0 if all `cells` are empty."""
    return next((index for index, cell in enumerate(cells) if cell), 0)


def _is_date_column(cells: list[str]) -> bool:
    """Return whether some of the `cells` are dates, and the others are labels such as "Total"."""
    return any(map(is_date, cells)) and all(is_date(cell) or is_label(cell) for cell in cells)


def _holds_row_numbers(
    rows: list[Row], column_names: list[str], column: int, is_first_cell_quoted: bool
) -> bool:
    """Return whether the header or the quoting marks `column` as row numbers, as R or pandas do.

    Raises:
        InputError: If the column could be either row labels or data.
    """
    first_cells = rows[0].cells
    cells = [row.cells[column] for row in rows]
    is_consecutive = are_consecutive_integers(cells, (0, 1))
    # R writes no name above its column of row names.
    is_unnamed = column == 0 and len(column_names) == len(first_cells) - 1 and bool(first_cells[-1])
    if is_unnamed:
        has_several_names = len(column_names) > 1  # A single name may be a title.
        if is_first_cell_quoted or (is_consecutive and has_several_names):
            return True
        is_ambiguous = is_consecutive or (has_several_names and all(map(str.isdecimal, cells)))
    else:
        has_index_name = (
            len(column_names) > max(1, column) and column_names[column].lower() in _INDEX_NAMES
        )
        if has_index_name and is_consecutive:
            return True
        is_quoted_integer = column == 0 and is_first_cell_quoted and cells[0].isdecimal()
        is_long_sequence = is_consecutive and len(rows) >= _MIN_SEQUENCE_LENGTH
        is_ambiguous = has_index_name or is_quoted_integer or is_long_sequence
    has_date_name = (
        len(column_names) == len(first_cells) and column_names[column].lower() in _DATE_NAMES
    )
    if is_ambiguous or has_date_name or _are_numeric_dates(cells):
        raise InputError(
            f"column {column + 1} may label the rows; "
            f"pass --labels {column + 1} to skip it, or --labels none to read it"
        )
    return False


def _are_numeric_dates(cells: list[str]) -> bool:
    """Return whether `cells` are dates such as 20240131, or consecutive years in either order."""
    are_years = len(cells) >= _MIN_SEQUENCE_LENGTH and (
        are_consecutive_integers(cells, YEARS) or are_consecutive_integers(cells[::-1], YEARS)
    )
    return are_years or (len(cells) > 1 and all(map(_COMPACT_DATE.fullmatch, cells)))
