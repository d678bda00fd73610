"""Reads bracketed text: JSON, and arrays as Python, NumPy, PyTorch or MATLAB print them."""

import json
import re

import numpy as np

from certify.errors import InputError
from certify.tables.numerals import PLAIN_NUMBER, NumberGrid

_BRACKETED_START = re.compile(
    rb'(\xef\xbb\xbf)?\s*(\{|([\w.]+\()?\[\s*([-+.0-9\[\]{"]|np\.|(?i:nan|inf|null|true|false)\b|$))'
)
_EXPECTED_MESSAGE = "expected a JSON array of numbers, or an array of such arrays"
_CONSTRUCTOR_CALL = re.compile(r"[\w.]+\((?P<array>\[.*\])(,[^\[\]]*)?\)", re.DOTALL)
_NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
_TOKEN = re.compile(r"[^\s\[\],]+")
# NumPy wraps at 75 columns, and no number is wider than 25. MATLAB ends a row at any line's end.
_SHORT_LINE = re.compile(r"^(?=.{0,48}$).*[0-9.] *\n\s*[-+.0-9]", re.MULTILINE)


def is_bracketed(content: bytes) -> bool:
    """Return whether `content` starts like JSON or a printed array."""
    return bool(_BRACKETED_START.match(content))


def read_bracketed(content: bytes, exact: bool) -> NumberGrid:
    """Return the rows of JSON or of a printed array: floats, or if `exact` decimal strings.

    Raises:
        InputError: If `content` is not a vector or a matrix of finite numbers.
    """
    text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").strip()
    try:
        document = _parse_document(text, exact)
    except json.JSONDecodeError as error:
        raise InputError(f"this is not valid JSON, nor a printed array: {error.msg}") from None
    except RecursionError:
        raise InputError(f"{_EXPECTED_MESSAGE}, but the nesting is deeper") from None
    if not isinstance(document, list) or not document:
        raise InputError(_EXPECTED_MESSAGE)
    rows = document if isinstance(document[0], list) else [document]
    for row_number, row in enumerate(rows, 1):
        _validate_row(row, row_number, expected_length=len(rows[0]))
    return np.array(rows, object if exact else float)


def _parse_document(text: str, exact: bool) -> object:
    """Parse `text` as JSON, or else as a printed array. If `exact`, numbers stay strings."""
    parse_number = str if exact else float
    try:
        return json.loads(
            text, parse_float=parse_number, parse_int=parse_number, parse_constant=str
        )
    except json.JSONDecodeError:
        return json.loads(_convert_to_json(text))


def _validate_row(row: object, row_number: int, expected_length: int) -> None:
    """Raise InputError unless `row` is a list of `expected_length` floats or decimal strings."""
    if not isinstance(row, list) or not row:
        raise InputError(f"{_EXPECTED_MESSAGE}, but item {row_number} is not one")
    if len(row) != expected_length:
        raise InputError(
            f"row {row_number} has {len(row)} value(s), but row 1 has {expected_length}"
        )
    for column_number, cell in enumerate(row, 1):
        if isinstance(cell, float) or (isinstance(cell, str) and PLAIN_NUMBER.fullmatch(cell)):
            continue
        if isinstance(cell, list | dict):
            raise InputError(f"{_EXPECTED_MESSAGE}, but the nesting is deeper")
        excerpt = json.dumps(cell)[:40]
        raise InputError(
            f"row {row_number}, entry {column_number}: {excerpt} is not a finite number"
        )


def _convert_to_json(text: str) -> str:
    """Return the printed array `text` as JSON, with each number as a string."""
    if "..." in text:
        raise InputError("this array was printed with '...' for some entries; save it as .npy")
    if call := _CONSTRUCTOR_CALL.fullmatch(text):
        text = call["array"]
    text = _NUMPY_SCALAR.sub(r"\1", text)
    if ";" in text:  # MATLAB's row separator.
        row_separator = "],[" if "," in text else "] ["
        text = f"[{text.replace(';', row_separator)}]"
    elif "," not in text and _SHORT_LINE.search(text):
        raise InputError("a line break in brackets may end a row or not; bracket each row")
    quoted_text = _TOKEN.sub(r'"\g<0>"', text)
    return quoted_text if "," in text else re.sub(r'(?<=["\]])\s+(?=["\[])', ",", quoted_text)
