"""The options that describe a file of vectors, and reading one with them."""

from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

import click

lazy from certify.tables.layout import Layout
lazy from certify.tables.reader import Table, read_table

_DECIMAL_MARKS = {"point": ".", "comma": ","}
_DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " ", "none": "\0"}
_LAYOUT_KEY = "certify.layout"


class _OptionSettings(TypedDict, total=False):
    """Keyword arguments of `click.option`."""

    type: click.ParamType  # type: ignore[type-arg, unused-ignore]
    metavar: str
    is_flag: bool
    help: str


def _store_layout_option(ctx: click.Context, param: click.Parameter, value: object) -> None:
    """Convert an option's `value` to the field of `Layout`, and store it in `ctx.meta`."""
    if isinstance(value, str):
        if param.name == "labels":
            columns = [] if value == "none" else value.split(",")
            value = tuple(click.IntRange(1)(column, param, ctx) for column in columns)
        elif param.name == "decimal":
            value = _DECIMAL_MARKS[value]
        elif param.name == "delimiter":
            value = _DELIMITERS[value]
    ctx.meta.setdefault(_LAYOUT_KEY, {})[param.name] = value


_OPTIONS: dict[str, _OptionSettings] = {
    "--decimal": {"type": click.Choice(list(_DECIMAL_MARKS)), "help": "The file's decimal mark."},
    "--delimiter": {
        "type": click.Choice(list(_DELIMITERS)),
        "help": "What separates the file's values; none for one number a line.",
    },
    "--header": {
        "type": click.IntRange(0, 10**9),
        "metavar": "N",
        "help": "The number of lines above the file's numbers.",
    },
    "--labels": {
        "metavar": "COLUMNS",
        "help": "The file's columns that hold labels, such as 1 or 1,5; or none.",
    },
    "--skip-blank": {"is_flag": True, "help": "Skip rows of empty cells in the file."},
    "--totals": {
        "type": click.Choice(["skip", "keep"]),
        "help": "Skip the file's rows and columns that may be totals, or read them as data.",
    },
    "--variable": {"metavar": "NAME", "help": "The array to read from an .npz or .mat file."},
}


def add_layout_options[Command: Callable[..., object]](command: Command) -> Command:
    """Add to `command` the options that tell `read_input_file` how to read an ambiguous file."""
    for name, settings in reversed(_OPTIONS.items()):
        option = click.option(name, callback=_store_layout_option, expose_value=False, **settings)
        command = option(command)
    return command


def read_input_file(path: str | Path, exact: bool = False) -> Table:
    """Read `path` with the current command's layout options; `exact` keeps decimals unrounded."""
    return read_table(path, Layout(**click.get_current_context().meta[_LAYOUT_KEY]), exact)


def report_table_shape(table: Table, as_matrix: bool = False) -> None:
    """Print on stderr the shape of `table`, as vectors or one matrix, and what was skipped."""
    row_count, column_count = table.entries.shape
    if not as_matrix:
        noun = "vector" if row_count == 1 else "vectors"
        shape = f"{row_count:,} {noun} of length {column_count:,}"
    elif table.is_column:
        shape = f"a {column_count} × 1 matrix"
    else:
        shape = f"a {row_count} × {column_count} matrix"
    click.echo("; ".join([f"read {shape}", *table.skip_notes]), err=True)
