"""`certify check`."""

import ast
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from certify.cli import options
from certify.cli.output import run_and_report, show_progress
from certify.record import Certificate
lazy from certify.conformance.check import check

# `certify vectors grade` takes these too.
orders = click.option(
    "--p",
    type=float,
    multiple=True,
    metavar="P",
    help="A value from 0 to inf; may be repeated.  [default: 8 to 19 values that span the range]",
)
level = click.option(
    "--level",
    type=click.Choice(["standard", "extreme"]),
    default="standard",
    show_default=True,
    help="The highest level that sets the exit code. Both are always run and reported.",
)
tolerance = click.option(
    "--tolerance",
    type=float,
    metavar="T",
    help="The relative accuracy that an iterative solver claims; the certificate states it.",
)
expected_failures = click.option(
    "--expected-failures",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="A TOML file of known failures, with reasons, that do not set the exit code.",
)
FORMATS = click.Choice(["float64", "float32"])
_DTYPES = click.Choice([*FORMATS.choices, "float16", "bfloat16", "complex64", "complex128"])
_KEYWORD_LITERALS = {"true": True, "false": False, "none": None, "null": None}


def _parse_keywords(context: object, option: object, texts: tuple[str, ...]) -> dict[str, object]:
    """Parse the NAME=VALUE `texts` of --with, as a click callback."""
    pairs = [text.partition("=") for text in texts]
    keywords = {name.strip(): _parse_value(text) for name, equals, text in pairs if equals}
    if len(keywords) < len(texts):
        raise click.BadParameter(f"give each keyword once, as NAME=VALUE; got {', '.join(texts)}")
    return keywords


def _parse_value(text: str) -> object:
    """Parse `text` as a Python or JSON literal, so that "false" is falsy; else return it as is."""
    for parse in (ast.literal_eval, float):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return parse(text)
    return _KEYWORD_LITERALS.get(text.lower(), text)


@click.command("check")
@click.argument("subject", required=False)
@click.option(
    "--command",
    metavar="'PROGRAM ARGS'",
    help="Check a program that speaks the line protocol. No shell runs it.",
)
@click.option(
    "--set",
    metavar="NAME",
    help="ball, sphere, simplex, box, halfspace, hyperplane, orthant, soc, monotone, group, "
    "schatten or psd, with any fixed parameters, as in simplex:total=2; or FILE.py:OBJECT, "
    "a convex set of your own.  [default: ball]",
)
@orders
@click.option(
    "--prox", is_flag=True, help="Check the prox of the ball's norm; step replaces radius."
)
@click.option("--gradient", is_flag=True, help="Also check the derivative in PyTorch or JAX.")
@click.option(
    "--args",
    metavar="LIST",
    help="How to call the function, such as y,radius or y,scale=radius.  "
    "[default: y and the set's required parameters]",
)
@click.option(
    "--with",
    "with_",
    multiple=True,
    callback=_parse_keywords,
    metavar="NAME=VALUE",
    help="Pass a constant keyword; may be repeated.",
)
@click.option(
    "--python",
    metavar="PATH",
    help="Run the function under this interpreter, which needs only NumPy.",
)
@click.option(
    "--array",
    default="numpy",
    show_default=True,
    metavar="KIND",
    help="Hand y over as numpy, jax, torch or list, or through a MODULE:FUNCTION converter.",
)
@click.option("--dtype", type=_DTYPES, default="float64", show_default=True, help="The type of y.")
@click.option("--batched", is_flag=True, help="Also hand over 2-D arrays, one vector a row.")
@click.option("--batch-only", is_flag=True, help="Hand over batches and nothing else.")
@click.option(
    "--vector-axes",
    type=int,
    default=1,
    metavar="N",
    help="Spread each vector over the last N axes, as an image is.",
)
@level
@tolerance
@click.option(
    "--atol",
    type=float,
    metavar="A",
    help="An absolute error that the subject allows itself; the headline states it.",
)
@click.option(
    "--scale",
    metavar="MIN:MAX",
    help="The range of max|y| and of the radius that the subject serves; the headline states it.",
)
@click.option(
    "--timeout",
    type=float,
    default=20.0,
    show_default=True,
    metavar="S",
    help="Seconds after which a call counts as hung. Long vectors get more.",
)
@click.option(
    "--time-limit",
    type=float,
    default=600.0,
    show_default=True,
    metavar="S",
    help="Seconds after which the remaining cases are skipped.",
)
@click.option("--max-dimension", type=int, metavar="D", help="Leave out longer vectors.")
@expected_failures
@click.option(
    "--write-expected",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write this run's failures, with where they lie and their size, as expected failures.",
)
@options.only_option
@options.seed_option
@options.out_option
def command(subject: str | None, out: Path, **settings: Any) -> int:
    """Certify a projector: MODULE:FUNCTION, FILE.py:FUNCTION, or a program.

    \b
    certify check mylib:project --p 1.5
    certify check ball.py:project_l1 --args y,radius --p 1
    certify check mylib:sparsemax --set simplex --args y --array torch --batched
    certify check --command './adapter' --p 1 --p 2
    """  # noqa: DOC201

    def make_certificate() -> Certificate:
        with show_progress("Checking") as progress:
            return check(subject, out=out, progress=progress, **settings)

    return run_and_report(make_certificate, out)
