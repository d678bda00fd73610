"""Finds the titles and headers above the numbers of a text table, from its first rows."""

from certify.errors import InputError
from certify.tables.cells import YEARS, Row, are_consecutive_integers, is_date, is_word
from certify.tables.numerals import is_number


def count_header_rows(rows: list[Row]) -> int:
    """Return how many leading `rows` are titles and headers. A malformed data row is neither.

    Raises:
        InputError: If no row holds data.
    """
    last_cells = next((row.cells for row in reversed(rows) if any(row.cells)), [])
    for index, row in enumerate(rows):
        if any(row.cells) and not _is_header_row(row.cells, last_cells):
            count = index
            while count and _is_malformed_data_row(rows[count - 1].cells, last_cells):
                count -= 1
            # Blank rows belong to the body, where they may represent missing values.
            while count and not any(rows[count - 1].cells):
                count -= 1
            return count
    raise InputError("found no row of numbers")


def reject_ambiguous_first_row(rows: list[Row], number_columns: list[int]) -> None:
    """Raise InputError if `rows[0]` may be a header: 0, 1, 2, … as in pandas, or years."""
    first_row, *later_rows = rows
    first_cells = [first_row.cells[column] for column in number_columns]
    if len(first_cells) > 1:
        is_ambiguous = bool(later_rows) and are_consecutive_integers(first_cells, (0, *YEARS))
    else:
        later_cells = [row.cells[number_columns[0]] for row in later_rows]
        are_decimals = len(later_cells) > 1 and all("." in cell for cell in later_cells)
        is_ambiguous = first_cells == ["0"] and are_decimals
    if is_ambiguous:
        line_number = first_row.line_number
        raise InputError(
            f"line {line_number} may name the columns; "
            f"pass --header {line_number} to skip it, or --header {line_number - 1} to read it"
        )


def reject_short_header(header_row: Row, column_count: int) -> None:
    """Raise InputError if `header_row` has too few names, as when the numbers contain commas."""
    line_number, names = header_row
    if 1 < len(names) < column_count - 1 and all(names):
        raise InputError(
            f"line {line_number} names {len(names)} columns, but the rows have {column_count}; "
            f"if it is a title, pass --header {line_number}"
        )


def _is_header_row(cells: list[str], last_cells: list[str]) -> bool:
    """Return whether `cells` are a title or header, compared with the data row `last_cells`."""
    has_empty_first_cell = not cells[0] and bool(last_cells[0])
    if has_empty_first_cell and len(cells) > 1 and are_consecutive_integers(cells[1:], [0]):
        return True  # pandas' default header is an empty cell and then 0, 1, 2, ...
    word_count = sum(map(is_word, cells))
    numbers = list(filter(is_number, cells))
    if not numbers:
        return word_count > 0
    if word_count == 1 and not numbers[0].isdecimal():
        return False  # "about 3.5"
    if len(cells) == len(last_cells) and all(cells):
        return False  # The last row may be a total without a label.
    return word_count >= len(numbers) and sum(map(bool, cells)) != sum(map(bool, last_cells))


def _is_malformed_data_row(cells: list[str], last_cells: list[str]) -> bool:
    """Return whether `cells` have a label like `last_cells`, and no name above their numbers."""
    if len(cells) != len(last_cells) or not (is_word(cells[0]) and is_word(last_cells[0])):
        return False
    values = [cell for cell, below in zip(cells, last_cells, strict=True) if is_number(below)]
    return bool(values) and not any(is_word(cell) or is_date(cell) for cell in values)
