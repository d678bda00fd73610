"""Recognises numbers in locale and Fortran notations, and normalises them to Python's notation."""

import re
from typing import Any

from numpy.typing import NDArray

type NumberGrid = NDArray[Any]
"""A 2-D array of numbers: of any real dtype, or of decimal strings if they were read exactly."""

PLAIN_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
OTHER_MARK = {".": ",", ",": "."}

_THOUSANDS_SEPARATORS = "'\u2019 \u00a0\u2009\u202f"
_UNICODE_MINUS_SIGNS = "\u2212\u2013"
# Fortran omits the letter from an exponent of three digits: 1.5-100.
_BARE_EXPONENT = re.compile(r"(?<=[0-9])(?=[-+])")


def _compile_number_pattern(mark: str) -> re.Pattern[str]:
    """Return the pattern of a number whose decimal mark is `mark`, in any supported notation."""
    sign = f"[-+{_UNICODE_MINUS_SIGNS}]?"
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{OTHER_MARK[mark]}{_THOUSANDS_SEPARATORS}][0-9]{{3}})+"
    fraction = r"\.[0-9]*" if mark == "." else ",[0-9]+"
    mantissa = rf"(?:{grouped}|[0-9]+)(?:{fraction})?|[{mark}][0-9]+"
    exponent = rf"[eEdD]{sign}[0-9]+"
    with_bare_exponent = rf"[0-9]?[{mark}][0-9]+[-+][1-3][0-9]{{2}}"
    return re.compile(rf"{sign}(?:(?:{mantissa})(?:{exponent})?|{with_bare_exponent})")


_PATTERN_BY_MARK = {mark: _compile_number_pattern(mark) for mark in OTHER_MARK}
_TRANSLATION_BY_MARK = {
    mark: str.maketrans(
        f"{mark}dD{_UNICODE_MINUS_SIGNS}", ".ee--", other_mark + _THOUSANDS_SEPARATORS
    )
    for mark, other_mark in OTHER_MARK.items()
}


def is_number(cell: str) -> bool:
    """Return whether `cell` is a number with either decimal mark."""
    return any(pattern.fullmatch(cell) for pattern in _PATTERN_BY_MARK.values())


def normalize_number(cell: str, mark: str) -> str | None:
    """Return `cell` in Python's notation, or None if it is not a number with the decimal `mark`."""
    if not _PATTERN_BY_MARK[mark].fullmatch(cell):
        return None
    return _BARE_EXPONENT.sub("e", cell.translate(_TRANSLATION_BY_MARK[mark]))
