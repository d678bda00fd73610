"""Reads one array from a .npy, .npz, .mat or Matrix Market file, through NumPy and SciPy."""

import codecs
import io
import math
from collections.abc import Collection
from typing import Literal

import numpy as np
lazy from scipy.io import loadmat, mminfo, whosmat

from certify.errors import InputError
from certify.tables.matrix_market import read_matrix_market
from certify.tables.numerals import NumberGrid

type _Format = Literal[".npy", ".npz", ".mat", "Matrix Market"]

# A compressed or sparse file can be small and still describe an array that fills the memory.
MAX_ENTRIES = 2**26

_ZIP_SIGNATURE = b"PK\x03\x04"
_FORMAT_BY_SIGNATURE: dict[bytes, _Format] = {
    np.lib.format.MAGIC_PREFIX: ".npy",
    _ZIP_SIGNATURE: ".npz",
    b"MATLAB 5.0 MAT": ".mat",
    b"MATLAB 7.3 MAT": ".mat",
    b"%%MatrixMarket": "Matrix Market",
}


def try_read_array(content: bytes, variable: str | None, exact: bool) -> NumberGrid | None:
    """Return the array in the file `content` as rows, or None if it has none of these formats.

    `variable` names one array of an .npz or .mat file. `exact` keeps decimal text as strings.

    Raises:
        InputError: If the file is corrupt, or does not hold a vector or matrix of real numbers.
        MemoryError: If the array does not fit in memory.
    """
    if variable is not None and not content.startswith((_ZIP_SIGNATURE, b"MATLAB")):
        raise InputError(f"--variable applies only to .npz and .mat files, got {variable!r}")
    file_format = _detect_format(content)
    if file_format is None:
        return None
    try:
        array = _load_array(content.removeprefix(codecs.BOM_UTF8), file_format, variable, exact)
    except InputError, MemoryError:
        raise
    except Exception as error:  # The parsers raise arbitrary exceptions for a corrupt file.
        raise InputError(f"this {file_format} file cannot be read: {error}") from None
    array = array.toarray() if hasattr(array, "toarray") else array
    dtype_kinds = "fiuO" if file_format == "Matrix Market" else "fiu"
    if array.dtype.kind not in dtype_kinds or array.ndim not in (1, 2) or not array.size:
        raise InputError(
            f"expected a vector or matrix of real numbers, not {array.dtype} of shape {array.shape}"
        )
    return np.atleast_2d(np.asarray(array))


def _detect_format(content: bytes) -> _Format | None:
    """Return the format whose signature starts `content`, in any letter case, or None."""
    prefix = content[:32].removeprefix(codecs.BOM_UTF8).lower()
    for signature, file_format in _FORMAT_BY_SIGNATURE.items():
        if prefix.startswith(signature.lower()):
            return file_format
    return None


def _load_array(
    content: bytes, file_format: _Format, variable: str | None, exact: bool
) -> NumberGrid:
    """Parse `content` as `file_format`, without validating the array's dtype or shape."""
    match file_format:
        case ".npy":
            array: NumberGrid = np.load(io.BytesIO(content))
            return array
        case ".npz":
            return _load_npz(content, variable)
        case ".mat":
            return _load_mat(content, variable)
        case "Matrix Market":
            return _load_matrix_market(content, exact)


def _load_npz(content: bytes, variable: str | None) -> NumberGrid:
    """Return the array named `variable` in an .npz file, or else its only array."""
    with np.load(io.BytesIO(content)) as archive:
        if not all(name.endswith(".npy") for name in archive.zip.namelist()):
            raise InputError("this archive is not a .npz; save a spreadsheet as CSV")
        name = _select_variable(archive.files, variable)
        _validate_entry_count(archive.zip.getinfo(f"{name}.npy").file_size // 8)
        array: NumberGrid = archive[name]
        return array


def _load_mat(content: bytes, variable: str | None) -> NumberGrid:
    """Return the array named `variable` in a .mat file, or else its only one. It may be sparse."""
    if content.startswith(b"MATLAB 7.3"):
        raise InputError("MATLAB's format 7.3 is not supported; save the file with -v7")
    file = io.BytesIO(content)
    shapes = {name: shape for name, shape, _ in whosmat(file)}
    name = _select_variable(shapes, variable)
    _validate_entry_count(math.prod(shapes[name]))
    array: NumberGrid = loadmat(file, variable_names=[name], spmatrix=False)[name]
    return array


def _load_matrix_market(content: bytes, exact: bool) -> NumberGrid:
    """Validate the size that a Matrix Market file declares, and return its matrix."""
    row_count, column_count, entry_count, storage, field, symmetry = mminfo(io.BytesIO(content))
    if symmetry != "general" and row_count != column_count:
        raise InputError(f"a {symmetry} matrix must be square, not {row_count} × {column_count}")
    _validate_entry_count(max(row_count * column_count, entry_count))
    return read_matrix_market(content, storage, field, exact)


def _select_variable(names: Collection[str], variable: str | None) -> str:
    """Return `variable` if it is among `names`, or if it is None the only name. Else raise."""
    listing = ", ".join(names)[:200] or "none"
    if variable is None and len(names) != 1:
        raise InputError(f"expected one array, but the file holds {listing}; pass --variable NAME")
    if variable is not None and variable not in names:
        raise InputError(f"--variable {variable!r} is not in the file, which holds {listing}")
    return next(iter(names)) if variable is None else variable


def _validate_entry_count(entry_count: int) -> None:
    """Raise InputError if `entry_count` exceeds `MAX_ENTRIES`."""
    if entry_count > MAX_ENTRIES:
        raise InputError(f"the limit on an array is {MAX_ENTRIES:,} entries, got {entry_count:,}")
