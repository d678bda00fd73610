"""Streams the rows below the header of a text table whose structure is known."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from certify.errors import InputError
from certify.tables.cells import (
    COMMENT,
    Row,
    decode_lines,
    is_label,
    is_missing_value,
    is_word,
    split_line,
    split_rows,
)
from certify.tables.layout import Layout
from certify.tables.numerals import is_number, normalize_number


class InvalidCellError(InputError):
    """A cell is not a number with the decimal mark being tried; `parsed_count` earlier ones are."""

    def __init__(self, message: str, parsed_count: int) -> None:
        super().__init__(message)
        self.parsed_count = parsed_count


@dataclass(frozen=True, kw_only=True)
class TableBody:
    """A text table, with the positions of its numbers.

    Attributes:
        content: The whole file.
        header_line_count: The number of lines above the body.
        delimiter: The character between cells.
        used_columns: The indices of the columns, without the empty ones at either edge.
        number_columns: The indices of the columns that hold numbers.
        column_names: The cells of the last header row, if there is one.
        layout: The options that the user stated.
    """

    content: bytes
    header_line_count: int
    delimiter: str
    used_columns: range
    number_columns: list[int]
    column_names: list[str]
    layout: Layout

    def iter_numbers(self, decimal_mark: str) -> Iterator[str]:
        """Yield each number in Python's notation, row by row.

        Raises:
            InvalidCellError: If a cell is not a number with this `decimal_mark`.
        """
        parsed_count = 0
        for row in self.iter_rows():
            for column in self.number_columns:
                number = normalize_number(row.cells[column], decimal_mark)
                if not number:
                    is_first_row = parsed_count < len(self.number_columns)
                    reason = self._describe_invalid_cell(row, column, is_first_row)
                    message = f"line {row.line_number}, column {column + 1}: {reason}"
                    raise InvalidCellError(message, parsed_count)
                parsed_count += 1
                yield number

    def iter_rows(self) -> Iterator[Row]:
        """Yield the rows that have a non-empty cell.

        A row of empty cells may represent missing values. Below the last number, however, rows of
        bare delimiters are what a spreadsheet writes for cleared cells.

        Raises:
            InputError: If a row has the wrong length, or may represent missing values.
        """
        first_empty_row: Row | None = None
        for row in split_rows(self._iter_lines(), self.delimiter, self.header_line_count + 1):
            has_values = any(row.cells)
            if row.cells and not has_values and not self.layout.skip_blank:
                first_empty_row = first_empty_row or row
            if first_empty_row and (has_values or len(first_empty_row.cells) == 1):
                raise InputError(
                    f"line {first_empty_row.line_number} has only empty cells, which may be "
                    "missing values; fill them in, or pass --skip-blank"
                )
            if has_values:
                validate_row_length(row, self.used_columns)
                yield row

    def read_row_labels(self) -> dict[int, str]:
        """Return the text of each row outside its number columns, by row index."""
        columns = sorted(set(self.used_columns) - set(self.number_columns))
        if not columns:
            return {}
        labels = [
            " ".join(row.cells[column] for column in columns).strip() for row in self.iter_rows()
        ]
        # In a file of word vectors, "total" and "mean" are ordinary words.
        is_vocabulary = self.delimiter == " " and not self.column_names
        return {
            index: label
            for index, label in enumerate(labels)
            if not (is_vocabulary and label.islower() and index < len(labels) - 1)
        }

    def get_column_labels(self) -> dict[int, str]:
        """Return the name of each number column by its index among them, if the header has all."""
        names = self.column_names
        if names and len(names) == self.used_columns.stop - 1:
            names = ["", *names]  # R writes no name above its row names.
        if len(names) < self.used_columns.stop:
            return {}
        return {index: names[column] for index, column in enumerate(self.number_columns)}

    def contains_mark(self, mark: str) -> bool:
        """Return whether any cell of a number column contains the character `mark`."""
        return any(
            mark in row.cells[column] for row in self.iter_rows() for column in self.number_columns
        )

    def _iter_lines(self) -> Iterator[str]:
        """Yield the lines below the header, with comments and whitespace-only lines made empty."""
        for line in islice(decode_lines(self.content), self.header_line_count, None):
            is_comment = COMMENT.match(line) and not self._is_labelled_row(line)
            yield "\n" if is_comment or not line.strip() else line

    def _is_labelled_row(self, line: str) -> bool:
        """Return whether `line` is a label and numbers. Among such rows, "% 3 4" is no comment."""
        cells = split_line(line, self.delimiter)
        return (
            len(cells) == self.used_columns.stop
            and is_label(cells[0])
            and 0 not in self.number_columns
            and all(is_number(cells[column]) for column in self.number_columns)
        )

    def _describe_invalid_cell(self, row: Row, column: int, is_first_row: bool) -> str:
        """Return why the cell of `row` at index `column` is invalid, with options that may help."""
        cell = row.cells[column]
        if not cell:
            if is_first_row:
                return (
                    f"a value is missing; if the line is a title, pass --header {row.line_number}"
                )
            return "a value is missing"
        if is_number(cell):
            reference = "--decimal" if self.layout.decimal else "the rest"
            return f"{cell[:40]!r} has another decimal mark than {reference}"
        message = f"{cell[:40]!r} is not a finite number"
        if is_missing_value(cell):
            return message
        if len(self.number_columns) > 1:
            message += f"; --labels {column + 1} skips the column"
        if is_first_row:
            message += f"; --header {row.line_number} skips the line"
        return message


def validate_row_length(row: Row, used_columns: range) -> None:
    """Raise InputError unless `row` has all the `used_columns`, and no value outside them."""
    cells = row.cells
    has_extra_values = any(cells[used_columns.stop :]) or any(cells[: used_columns.start])
    if len(cells) >= used_columns.stop and not has_extra_values:
        return
    message = (
        f"line {row.line_number} ({' '.join(cells)[:30]!r}) has {len(cells)} value(s), but "
        f"another has {used_columns.stop}"
    )
    if any(map(is_word, cells)):
        raise InputError(f"{message}; --header N skips titles")
    if row.line_number == 1:
        message += "; --header 1 skips it"
    raise InputError(f"{message}; for one number a line, pass --decimal comma or --delimiter none")
