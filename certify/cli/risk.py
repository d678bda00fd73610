"""`certify risk`."""

import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from certify.cli import files, options
from certify.cli.output import show_progress
from certify.cli.values import ValueList
from certify.errors import InputError, WriteError
lazy from certify.arguments import Array
lazy from certify.risk.lab import views
lazy from certify.risk.lab.assess import assess_grid
lazy from certify.risk.lab.assessment import Assessment
lazy from certify.risk.lab.plot import save_plot

_PLOT_FORMATS = (".png", ".svg", ".pdf")
# The option with the most values is the x axis of the plot, as this field of the rows.
_PLOT_AXES = {name: name for name in ("d", "sigma", "p", "n", "radius", "sparsity")}
_PLOT_AXES["threshold"] = "parameter"

type _CommandFunction = Callable[..., None]


def _make_axis_option(
    name: str, metavar: str, value_type: ValueList, help_text: str
) -> Callable[[_CommandFunction], _CommandFunction]:
    """Return a repeatable option for one axis of the grid, parsed into its distinct values."""

    def flatten_values(
        _context: click.Context, _parameter: click.Parameter, lists: tuple[list[object], ...]
    ) -> list[object]:
        return list(dict.fromkeys(value for value_list in lists for value in value_list))

    return click.option(
        name,
        type=value_type,
        multiple=True,
        callback=flatten_values,
        metavar=metavar,
        help=help_text,
    )


@click.command("risk")
@_make_axis_option("--p", "P", ValueList(), "Index of the ball, from 0 to inf.")
@_make_axis_option("--d", "D", ValueList(is_integer=True), "Dimension, up to 1e18.")
@_make_axis_option(
    "--sigma", "S", ValueList(allows_expressions=True), "Noise level, or an expression: 10*d^-1/3."
)
@_make_axis_option(
    "--radius", "R", ValueList(), "Radius; at p = 0, the number of non-zeros.  [default: 1]"
)
@_make_axis_option(
    "--n", "N", ValueList(is_integer=True), "Number of samples, each with noise S.  [default: 1]"
)
@_make_axis_option(
    "--sparsity",
    "K",
    ValueList(is_integer=True, allows_expressions=True),
    "The mean has K equal entries on the sphere. K may be an expression such as sqrt(d), or "
    "`worst` to search for their number and size.  [default: 1]",
)
@click.option(
    "--signal",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
    metavar="FILE",
    help="Read the mean from this file, as one row or one column.",
)
@click.option(
    "--set",
    multiple=True,
    metavar="NAME",
    help="A convex set in place of --p and --d, such as box:3,1,0.5, ellipsoid:10,1x99, "
    "sobolev:smoothness=1,d=1000, simplex:d=100, monotone:d=10 or ball:p=1.5,d=3.",
)
@click.option(
    "--estimator",
    multiple=True,
    metavar="NAME",
    help="mle, soft, hard or linear; on a set, mle, packing (which knows S) or "
    "packing-no-sigma; or your own, as MODULE:FUNCTION or FILE.py:FUNCTION.  [default: mle]",
)
@_make_axis_option(
    "--threshold", "T", ValueList(), "For soft and hard.  [default: σ√(2 log(edσ^p))]"
)
@click.option(
    "--splits",
    type=int,
    metavar="N",
    help="For packing on an unbounded set: average N splits of the sample.  [default: 1]",
)
@click.option("--batched", is_flag=True, help="Hand your function 2-D arrays, one vector a row.")
@click.option(
    "--coordinatewise",
    is_flag=True,
    help="Your function treats each entry alone, so any d will do.",
)
@click.option(
    "--worst", is_flag=True, help="Bound the greatest risk over the ball, from both sides."
)
@click.option(
    "--method",
    type=click.Choice(["auto", "sampling", "integrals"]),
    default="auto",
    show_default=True,
    help="How to find the risk; auto picks by size.",
)
@click.option(
    "--draws", type=float, metavar="N", help="Draws to sample.  [default: for a 2% wide interval]"
)
@files.add_layout_options
@options.seed_option
@options.alpha_option
@click.option("--json", "as_json", is_flag=True, help="Print an object, or a list for a grid.")
@click.option("--csv", "as_csv", is_flag=True, help="Print one line for each setting.")
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Also draw the results in this .png, .svg or .pdf file; over p and S, a heat map.",
)
@click.option(
    "--export",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write the prior and the rule behind the minimax bracket here, as JSON.",
)
@options.workers_option
@options.scheduler_option
@click.option(
    "--resume",
    type=click.Path(file_okay=False, path_type=Path),
    default=".certify-resume",
    show_default=True,
    metavar="DIR",
    help="Where a grid keeps its finished rows until all are done.",
)
def command(
    signal: Path | None,
    as_json: bool,
    as_csv: bool,
    plot: Path | None,
    workers: int,
    **query_options: Any,
) -> None:
    """Bound an estimator's risk, the minimax risk and their ratio.

    Several values make a grid: repeat an option, or write 1,2,5, or START:STOP:COUNT for values
    evenly spaced in their logarithm. After a kill, the same command resumes the grid.

    \b
      certify risk --p 1.5 --d 1e9 --sigma 1e-3 --worst
      certify risk --p 1.5 --d 1e3:1e15:5 --sigma 'd^-1/3' --estimator mle,soft
    """  # noqa: DOC501 (this docstring is the command's help)
    if as_json and as_csv:
        raise InputError("give either --json or --csv, not both")
    if plot and (plot.suffix.lower() not in _PLOT_FORMATS or not plot.parent.is_dir()):
        raise InputError(
            f"--plot must be a .png, .svg or .pdf in an existing directory, got {plot}"
        )
    query_options["estimator"] = [
        name for text in query_options["estimator"] for name in _split_estimator_names(text)
    ]
    settings = {name: value for name, value in query_options.items() if value not in ([], ())}
    format_rows = _select_formatter(as_json, as_csv)
    try:
        # What a user's estimator prints must not reach stdout.
        with show_progress("Assessing") as progress, redirect_stdout(sys.stderr):
            rows = assess_grid(
                signal=signal and _read_signal(signal),
                workers=workers,
                progress=progress,
                **settings,
            )
    except WriteError as error:
        if error.result:
            click.echo(format_rows(error.result))
        raise
    click.echo(format_rows(rows))
    if plot:
        x_option = max(_PLOT_AXES, key=lambda name: len(query_options[name]))
        save_plot(rows, _PLOT_AXES[x_option], plot)


def _select_formatter(as_json: bool, as_csv: bool) -> Callable[[Sequence[Assessment]], str]:
    """Return the function that formats the rows for the flags --json and --csv."""
    if as_json:
        return views.format_json
    return views.format_csv if as_csv else views.format_text


def _split_estimator_names(text: str) -> list[str]:
    """Split `text` at commas, unless it is FILE.py:FUNCTION for a file that exists."""
    return [text] if Path(text.rpartition(":")[0]).is_file() else text.split(",")


def _read_signal(path: Path) -> Array:
    """Return the one vector in the file `path`, or raise InputError."""
    table = files.read_input_file(path)
    vectors = table.to_floats()
    if len(vectors) != 1:
        raise InputError(f"--signal must hold one vector, but {path} has {len(vectors)}")
    files.report_table_shape(table)
    signal: Array = vectors[0]
    return signal
