"""`certify project`: the nearest points to the vectors of a file."""

import itertools
import json
import math
import operator
import re
from collections.abc import Iterator, Mapping

import click
lazy import mpmath
lazy import numpy as np

from certify.cli import files
from certify.errors import IncompleteError, InputError
lazy import lpref.sets
lazy from certify.arguments import NumericArray
lazy from certify.sets import LpBall, Set, parse_set
lazy from lpref.interval import Real

MAX_DIGITS = 1_000
MAX_TOTAL_DIGITS = 5_000_000
MAX_MATRIX_SIDE = 30  # The reference's decompositions take cubic time, in mpmath.
_GUARD_DIGITS = 10
_CHUNK_SIZE = 2**16
_MIN_COUNTED_DIGITS = 50  # Fewer digits count as this many towards MAX_TOTAL_DIGITS.
_MATRIX_NDIM = 2


def _validate_nonnegative(
    ctx: click.Context, param: click.Parameter, text: str | None
) -> str | None:
    """Check that `text` is a number ≥ 0, and return it as text for --digits to read exactly."""
    if text is None:
        return None
    value = click.FLOAT(text, param, ctx)
    if value is None or not value >= 0:
        raise click.BadParameter(f"{text!r} is not a non-negative number")
    return text


@click.command("project")
@click.argument("file", default="-", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option("--p", metavar="P", callback=_validate_nonnegative, help="A value from 0 to inf.")
@click.option(
    "--radius",
    metavar="R",
    callback=_validate_nonnegative,
    help="At p = 0, the number of non-zeros allowed.  [default: 1]",
)
@click.option("--set", "name", metavar="NAME", help="Another set, such as simplex:total=2.")
@click.option(
    "--digits",
    type=click.IntRange(1, MAX_DIGITS),
    metavar="N",
    help="Print N proved digits from the reference, which reads decimals exactly as written.",
)
@files.add_layout_options
def command(
    file: str, p: str | None, radius: str | None, name: str | None, digits: int | None
) -> None:
    """Project the vectors in FILE onto an l_p ball or another set, and print them as CSV.

    FILE is text, CSV, TSV, JSON, .npy, .npz, .mat or Matrix Market, with one vector a row or a
    single column as one vector; for a set of matrices, it is one matrix. Without FILE, or with -,
    standard input is read.

    \b
    echo 3,-4 | certify project --p 1.5
    echo 2,1 | certify project --set simplex:cap=0.6
    """  # noqa: DOC501
    if name and (p or radius):
        raise InputError("with --set, give p and the radius in its name, as in group:p=1,radius=2")
    if not (name or p):
        raise InputError("give --p for an l_p ball, or --set for another set")
    constraint_set = parse_set(name) if name else None
    is_matrix = constraint_set is not None and constraint_set.ndim == _MATRIX_NDIM
    table = files.read_input_file(file, exact=digits is not None)
    y = table.to_floats() if digits is None else table.entries
    if is_matrix:
        matrix = y.T if table.is_column else y
        y = matrix[np.newaxis]
    if digits is None:
        constraint_set = constraint_set or LpBall(float(p or 0), radius=float(radius or 1))
        x = constraint_set.project(y) + 0.0  # -0.0 prints as 0.0
    else:
        ball = {"kind": "ball", "p": p, "radius": radius or 1}
        description = _describe_with_decimals(constraint_set, str(name)) if constraint_set else ball
        x = np.array([*_project_with_reference(y, description, digits)], object)
    files.report_table_shape(table, is_matrix)
    _print_rows(x[0] if is_matrix else x, "\n" if table.is_column else ",")


def _describe_with_decimals(constraint_set: Set, name: str) -> Mapping[str, object]:
    """Return the JSON form of the set `name` with numbers as decimal strings, so 0.1 is exact."""
    text = json.dumps(constraint_set.to_json())
    if re.search(r"[1-9](\.?[0-9]){15}", f"{name} {text}"):
        raise InputError(
            f"--digits needs parameters of at most 15 digits; this is {constraint_set.name:.80}"
        )
    description: dict[str, object] = json.loads(text, parse_float=str)
    return description


def _print_rows(rows: NumericArray, separator: str) -> None:
    """Print `rows` as CSV in chunks, since text takes many times the memory of the numbers."""
    entries = np.ravel(rows)
    width = len(rows[0])
    terminators = itertools.cycle([separator] * (width - 1) + ["\n"])
    for start in range(0, len(entries), _CHUNK_SIZE):
        chunk = entries[start : start + _CHUNK_SIZE]
        texts = map(str, chunk if chunk.dtype == np.float32 else chunk.tolist())
        click.echo("".join(map(operator.add, texts, terminators, strict=False)), nl=False)


def _project_with_reference(
    inputs: NumericArray, description: Mapping[str, object], digits: int
) -> Iterator[NumericArray]:
    """Project each of `inputs` onto the set with the JSON form `description`, using `lpref`.

    Yields:
        Each projection, as an array of decimal strings with up to `digits` proved digits.

    Raises:
        InputError: The input is invalid, or too large for the reference.
        IncompleteError: The reference reached its highest precision without a proof.
    """
    max_size = MAX_TOTAL_DIGITS // max(digits, _MIN_COUNTED_DIGITS)
    if inputs.size > max_size:
        raise InputError(
            f"--digits {digits} takes at most {max_size:,} numbers, got {inputs.size:,}"
        )
    needs_decomposition = inputs.ndim > _MATRIX_NDIM and description["kind"] != "group"
    if needs_decomposition and max(inputs.shape) > MAX_MATRIX_SIDE:
        raise InputError(
            f"--digits takes at most {MAX_MATRIX_SIDE} rows and columns for this set, "
            f"got {max(inputs.shape)}"
        )
    format_entries = np.frompyfunc(_format_proved_digits, 3, 1)
    for number, y in enumerate(inputs, 1):
        try:
            result = lpref.sets.from_json(description).project(y, digits + _GUARD_DIGITS)
        except ValueError as error:
            raise InputError(f"vector {number}: {error}") from None
        except lpref.PrecisionError as error:
            raise IncompleteError(f"vector {number}: {error}") from None
        if result.ties:
            click.echo(f"note: vector {number} has several nearest points", err=True)
        yield format_entries(np.array(result.x, object), result.error_bound, digits)


def _format_proved_digits(value: Real, error_bound: Real, digits: int) -> str:
    """Format `value` with `digits` digits, or with as many as `error_bound` supports."""
    if value and error_bound:
        bits = mpmath.mag(value) - mpmath.mag(error_bound) - 3
        digits = min(digits, math.floor(max(bits, 0) * math.log10(2)))
    return str(mpmath.nstr(value, digits)) if digits else "0.0"
