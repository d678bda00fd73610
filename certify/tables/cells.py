"""Splits lines of text into cells, classifies cells, and detects the delimiter."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from certify.errors import InputError
from certify.tables.numerals import is_number

NO_DELIMITER = "\0"  # Text never contains it, so every line is one cell.
COMMENT = re.compile(r"\s*[#%]+(\s|$)")
YEARS = range(1800, 2200)

_DELIMITER_SAMPLE_LINES = 20
_MISSING = re.compile(r"[-+]?(nan|inf|infinity|n/?a|null|none|missing|true|false)|#.*[!?]|#n/?[av]")
# U+FFFD replaces a byte that is not UTF-8. It counts as a letter, unless it alone precedes a
# number, as a minus sign would. "3 kg" and "EUR 3.5" are malformed numbers, not words.
_WORD = re.compile(r"(?![-+.,\ufffd]?[0-9]).*([^\W\d_]|\ufffd)|#$", re.DOTALL)
_AMOUNT = re.compile(r"\S+ [-+]?[0-9]+[.,][0-9]+")
_MONTH = r"(jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}|\d{4}年\d\d?月(\d\d?日)?"
    rf"|(\d\d?(st|nd|rd|th|\.)?|\d{{4}})[-/ ]?{_MONTH}(,?[-/ ]?\d{{2,4}})?"
    r"|(1[89]|2[01])\d\d([-/m]\d\d?|[- ]?[qwh]\d\d?|-\d{4})|\d\d?[-/](1[89]|2[01])\d\d"
)
_TIME = r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?( ?(z|utc|gmt|[-+]\d\d(:?\d\d)?))?"
_DATE = re.compile(rf"({_DAY})((t|,? ){_TIME})?|{_TIME}", re.IGNORECASE)
_SPACE_DELIMITED_CELL = re.compile(r'"((?:[^"]|"")*)"(?![^ \t\n])|([^ \t\n]+)')
_ROW_OF_NUMBERS = re.compile(r'[-+.,;|"\s0-9eE]*[0-9][-+.,;|"\s]*')


class Row(NamedTuple):
    """The cells of one line, counted from 1. A blank line has no cells."""

    line_number: int
    cells: list[str]


def is_missing_value(cell: str) -> bool:
    """Return whether `cell` is a placeholder such as NaN, inf, n/a or #DIV/0!, or a boolean."""
    return bool(_MISSING.fullmatch(cell.lower()))


def is_word(cell: str) -> bool:
    """Return whether `cell` is text that cannot represent a number or a missing value."""
    return bool(_WORD.match(cell)) and not is_missing_value(cell)


def is_label(cell: str) -> bool:
    """Return whether `cell` could name a row: a word or punctuation, but not like "EUR 3.50"."""
    return (is_word(cell) and not _AMOUNT.fullmatch(cell)) or not any(map(str.isalnum, cell))


def is_date(cell: str) -> bool:
    """Return whether `cell` has the form of a date, a period or a time of day."""
    return bool(_DATE.fullmatch(cell))


def are_consecutive_integers(cells: list[str], starts: Iterable[int]) -> bool:
    """Return whether `cells` are n, n + 1, n + 2, … for some n among `starts`."""
    return any(all(cell == str(n) for n, cell in enumerate(cells, start)) for start in starts)


def decode_lines(content: bytes) -> io.TextIOWrapper:
    """Return a stream of the lines of `content` as UTF-8, with invalid bytes replaced."""
    # Numbers are ASCII, so a header in another encoding does not affect them.
    return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace")


def split_rows(lines: Iterable[str], delimiter: str, first_line_number: int = 1) -> Iterator[Row]:
    """Yield the rows of `lines`, split at `delimiter` and numbered from `first_line_number`.

    Raises:
        InputError: If the text is not valid CSV.
    """
    if delimiter == " ":
        for line_number, line in enumerate(lines, first_line_number):
            matches = _SPACE_DELIMITED_CELL.findall(line)
            yield Row(line_number, [quoted or unquoted for quoted, unquoted in matches])
        return
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    consumed_count = 0
    try:
        for record in reader:
            spans_lines = reader.line_num > consumed_count + 1
            if spans_lines and _contains_row_of_numbers(record):
                raise InputError(
                    f"line {first_line_number + consumed_count}: a quote is not closed"
                )
            consumed_count = reader.line_num
            yield Row(first_line_number + consumed_count - 1, [cell.strip() for cell in record])
    except csv.Error as error:
        raise InputError(f"line {first_line_number + consumed_count}: {error}") from None


def split_line(line: str, delimiter: str) -> list[str]:
    """Return the cells of one `line`, split at `delimiter`."""
    return next(split_rows([line], delimiter)).cells


def detect_delimiter(lines: list[str], decimal_mark: str | None) -> str:
    """Return the delimiter that leaves the fewest cells that are not numbers, labels or dates.

    `decimal_mark` is the one that the user stated, if any; it cannot be the delimiter.

    Raises:
        InputError: If commas and spaces both split `lines` validly, into different numbers.
    """
    # The last lines exclude the title of a long file. Truncation respects csv's limit on a cell.
    sample = [line[: csv.field_size_limit() // 2] for line in lines[-_DELIMITER_SAMPLE_LINES:]]
    candidates = ";|\t " if decimal_mark == "," else ";|\t, "
    invalid_counts: dict[str, int] = {}
    numbers: dict[str, list[str]] = {}
    for delimiter in candidates:
        rows = [split_line(line, delimiter) for line in sample]
        if any(len(cells) > 1 and any(map(is_number, cells)) for cells in rows):
            cells = [cell for row in rows for cell in row]
            numbers[delimiter] = list(filter(is_number, cells))
            invalid_counts[delimiter] = sum(
                not (is_number(cell) or is_label(cell) or is_date(cell)) for cell in cells
            )
    # A single column is split at commas, so that a stray one is an error and not a decimal mark.
    default = NO_DELIMITER if decimal_mark == "," else ","
    best = min(invalid_counts, key=lambda delimiter: invalid_counts[delimiter], default=default)
    are_both_valid = invalid_counts.get(" ") == invalid_counts.get(",") == 0
    if best == "," and are_both_valid and numbers[" "] != numbers[","]:
        raise InputError(
            f"{lines[-1].strip()[:40]!r} may be split at commas or at spaces; "
            "pass --delimiter comma, space or none"
        )
    return best


def _contains_row_of_numbers(record: list[str]) -> bool:
    """Return whether a multi-line CSV `record` includes data rows, as after an unclosed quote."""
    continuation_lines = "".join(record).split("\n")[1:]
    return any(map(_ROW_OF_NUMBERS.fullmatch, continuation_lines))
