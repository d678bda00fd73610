"""Reads Matrix Market files. SciPy ignores the rest of a malformed line, so each is validated."""

import io
import re
from collections.abc import Iterator

import numpy as np
lazy from scipy.io import mmread

from certify.errors import InputError
from certify.tables.numerals import PLAIN_NUMBER, NumberGrid, normalize_number

_INTEGER = re.compile(r"[-+]?[0-9]+")


def read_matrix_market(content: bytes, storage: str, field: str, exact: bool) -> NumberGrid:
    """Parse a Matrix Market file.

    Args:
        content: The whole file.
        storage: "array" or "coordinate", from its banner.
        field: The type of its values, such as "real", "integer" or "pattern", from its banner.
        exact: Whether to return real values as decimal strings.

    Returns:
        The dense matrix.

    Raises:
        InputError: If the values are complex, a line is malformed, or an entry is listed twice.
    """
    if field == "complex":
        raise InputError("expected a vector or matrix of real numbers, not complex")
    is_sparse = storage == "coordinate"
    patterns = [_INTEGER, _INTEGER] if is_sparse else []
    if field != "pattern":
        patterns.append(_INTEGER if "integer" in field else PLAIN_NUMBER)
    keep_decimals = exact and patterns[-1] is PLAIN_NUMBER

    lines = enumerate(io.TextIOWrapper(io.BytesIO(content), "utf-8", errors="replace"), 1)
    normalized_text = io.StringIO()
    for _, line in lines:  # The banner, the comments and the size line.
        normalized_text.write(line)
        if line.strip() and not line.lstrip().startswith("%"):
            break
    decimals = ["0"]
    for cells in _iter_entries(lines, patterns):
        if keep_decimals:  # SciPy is given the index of each decimal instead of its value.
            decimals.append(cells[-1])
            cells[-1] = str(len(decimals) - 1)
        normalized_text.write(" ".join(cells) + "\n")

    matrix = mmread(io.BytesIO(normalized_text.getvalue().encode()), spmatrix=False)
    if is_sparse:
        if matrix.tocsr().nnz < matrix.nnz:
            raise InputError("an entry is listed twice; a symmetric file must list one triangle")
        matrix = matrix.toarray()
    if not keep_decimals:
        return np.asarray(matrix)
    # A skew-symmetric matrix has negative indices, which count from the end.
    negated_decimals = [_negate_decimal(decimal) for decimal in reversed(decimals[1:])]
    return np.asarray(np.array(decimals + negated_decimals, object)[matrix.astype(int)])


def _negate_decimal(decimal: str) -> str:
    return decimal.removeprefix("-") if decimal.startswith("-") else f"-{decimal}"


def _iter_entries(
    lines: Iterator[tuple[int, str]], patterns: list[re.Pattern[str]]
) -> Iterator[list[str]]:
    """Yield the cells of each numbered line in Python's notation. Each must match its pattern."""
    for line_number, line in lines:
        cells = line.split()
        if not cells or cells[0].startswith("%"):
            continue
        if len(cells) != len(patterns):
            raise InputError(
                f"line {line_number} ({line.strip()[:40]!r}) has {len(cells)} value(s), "
                f"but the Matrix Market header requires {len(patterns)}"
            )
        for index, (cell, pattern) in enumerate(zip(cells, patterns, strict=True)):
            number = cell
            # The format has no thousands separators, so 1,500 is not 1500.
            if not pattern.fullmatch(cell) and "," not in cell:
                number = normalize_number(cell, ".") or cell
            if not pattern.fullmatch(number):
                expected = "an integer" if pattern is _INTEGER else "a finite number"
                raise InputError(f"line {line_number}: {cell[:40]!r} is not {expected}")
            cells[index] = number.removeprefix("+")
        yield cells
