"""Infers the structure of a text table from a sample of its first lines.

A choice is made only if it is unambiguous. Otherwise the InputError names the option that decides.
"""

import re
from itertools import islice

from certify.errors import InputError
from certify.tables.body import TableBody, validate_row_length
from certify.tables.cells import (
    COMMENT,
    Row,
    decode_lines,
    detect_delimiter,
    split_line,
    split_rows,
)
from certify.tables.columns import exclude_label_columns, find_number_columns, find_used_columns
from certify.tables.header import (
    count_header_rows,
    reject_ambiguous_first_row,
    reject_short_header,
)
from certify.tables.layout import AddNote, Layout
from certify.tables.numerals import normalize_number

# The sample counts only lines that are neither blank nor comments.
_MIN_SAMPLE_LINES = 4
_MAX_SAMPLE_LINES = 1000
_MAX_SAMPLE_CHARACTERS = 2**18
_ONLY_FIRST_CELL_QUOTED = re.compile(r'"[^",]*"[^"]+')


def infer_table_body(content: bytes, layout: Layout, add_note: AddNote) -> TableBody:
    """Find the delimiter, the header and the number columns of a text table.

    Args:
        content: The whole file.
        layout: The options that the user stated, which are not inferred.
        add_note: Called for each part of the file that is skipped.

    Returns:
        The table, ready to be streamed.

    Raises:
        InputError: If the table has no numbers, is malformed or is ambiguous.
    """
    stated_header = layout.header or 0
    sample = _read_sample(content, skipped_count=stated_header)
    delimiter, sample_rows = _split_sample(sample, layout)

    header_row_count = count_header_rows(sample_rows) if layout.header is None else 0
    header_row = sample_rows[header_row_count - 1] if header_row_count else None
    column_names = header_row.cells if header_row else []
    rows = [row for row in sample_rows[header_row_count:] if any(row.cells)]
    if not rows:
        raise InputError("found no row of numbers")
    first_row = rows[0]
    if header_row:
        add_note(f"lines up to {header_row.line_number} were skipped as a title or header")

    header_confirms_commas = delimiter == "," and len(column_names) == len(first_row.cells) > 1
    if layout.delimiter is None and delimiter in ", " and not header_confirms_commas:
        lines = {row.line_number: sample[row.line_number].strip() for row in rows}
        _reject_ambiguous_delimiter(lines, delimiter, layout.decimal)

    used_columns = find_used_columns(rows, column_names, add_note)
    for row in rows:
        validate_row_length(row, used_columns)
    if header_row and delimiter == ",":
        reject_short_header(header_row, used_columns.stop)
    if layout.labels is None:
        is_quoted = bool(_ONLY_FIRST_CELL_QUOTED.fullmatch(sample[first_row.line_number].strip()))
        number_columns = find_number_columns(rows, column_names, used_columns, is_quoted, add_note)
    else:
        number_columns = exclude_label_columns(used_columns, layout.labels)

    is_single_column = len(used_columns) == 1
    # Fewer names than this are a title, so the header may be still to come.
    min_name_count = 1 if is_single_column else max(2, len(number_columns))
    if layout.header is None and len(column_names) < min_name_count:
        reject_ambiguous_first_row(rows, number_columns)
    if is_single_column and rows[-1].line_number - first_row.line_number >= len(rows):
        add_note("blank lines in the column were skipped")
    if re.search(f"[\r\n][{delimiter}]+[\r\n]*$".encode(), content[-_MAX_SAMPLE_CHARACTERS:]):
        add_note("empty rows at the end were skipped")

    if not header_row:
        header_line_count = stated_header
    elif sum(map(bool, column_names)) < len(number_columns):
        # Empty cells below a title are only spacing. Below a header they may be missing values.
        header_line_count = first_row.line_number - 1
    else:
        header_line_count = header_row.line_number
    if stated_header:
        last_header_line = next(islice(decode_lines(content), stated_header - 1, None))
        column_names = split_line(last_header_line, delimiter)
    return TableBody(
        content=content,
        header_line_count=header_line_count,
        delimiter=delimiter,
        used_columns=used_columns,
        number_columns=number_columns,
        column_names=column_names,
        layout=layout,
    )


def _read_sample(content: bytes, skipped_count: int) -> dict[int, str]:
    """Return the first lines of `content` after `skipped_count` lines, by line number from 1."""
    sample = {}
    line_count = 0
    character_count = 0
    for line_number, line in islice(enumerate(decode_lines(content), 1), skipped_count, None):
        sample[line_number] = line
        if line.strip() and not COMMENT.match(line):
            line_count += 1
            character_count += len(line)
        is_large = character_count > _MAX_SAMPLE_CHARACTERS and line_count >= _MIN_SAMPLE_LINES
        if is_large or line_count >= _MAX_SAMPLE_LINES:
            break
    return sample


def _split_sample(sample: dict[int, str], layout: Layout) -> tuple[str, list[Row]]:
    """Return the stated or detected delimiter, and the rows of `sample` with comments made blank.

    Raises:
        InputError: If every line is blank or a comment.
    """
    lines = ["\n" if COMMENT.match(line) else line for line in sample.values()]
    nonblank_lines = [line for line in lines if line.strip()]
    if not nonblank_lines:
        raise InputError("found no row of numbers")
    delimiter = layout.delimiter or detect_delimiter(nonblank_lines, layout.decimal)
    return delimiter, list(split_rows(lines, delimiter, first_line_number=min(sample)))


def _reject_ambiguous_delimiter(
    lines: dict[int, str], delimiter: str, decimal_mark: str | None
) -> None:
    """Reject a comma or space `delimiter` that may lie inside numbers: 3,25 or 1,034.5 or 1 234,5.

    `lines` maps line numbers to data lines, and `decimal_mark` is the one stated, if any.

    Raises:
        InputError: If a line can be read both as one number and as several.
    """
    marks = decimal_mark or ".,"
    # A single line such as 3,4 is two numbers, since a vector of one entry is unlikely.
    is_each_line_a_number = len(lines) > 1 and any(
        all(normalize_number(line, mark) for line in lines.values()) for mark in marks
    )
    may_be_decimal_mark = delimiter in marks
    leading_zero = "0[0-9]" if may_be_decimal_mark else "0[0-9][0-9](?![0-9])"
    for line_number, line in lines.items():
        splits_number = is_each_line_a_number and re.search(f"[0-9]{delimiter}[0-9]", line)
        has_leading_zero = re.search(f"(?<![0-9.])[0-9]+{delimiter}{leading_zero}", line)
        has_negative_zero = may_be_decimal_mark and re.fullmatch("-0,[0-9]+", line)
        if splits_number or has_leading_zero or has_negative_zero:
            name = "comma" if delimiter == "," else "space"
            is_decimal_comma = may_be_decimal_mark and "." not in line
            option = "--decimal comma" if is_decimal_comma else "--delimiter none"
            raise InputError(
                f"line {line_number}: a {name} in {line[:40]!r} may lie inside a number or between "
                f"two; pass {option} for one number a line, or --delimiter {name} for several"
            )
