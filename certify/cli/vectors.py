"""`certify vectors`."""

from pathlib import Path
from typing import Any

import click

from certify.cli import check, options
from certify.cli.output import run_and_report
lazy from certify.conformance.grade import grade_answers
lazy from certify.report.formatting import escape_control_characters
lazy from lpref import vectors


@click.group("vectors")
def command() -> None:
    """Golden vectors, for test suites that run without Python."""


@command.command("export")
@click.argument("directory", type=click.Path(file_okay=False, path_type=Path))
def export_vectors(directory: Path) -> None:
    """Write the vectors, their manifest, JSON Schema and MIT licence to DIRECTORY."""
    paths = vectors.export(directory)
    click.echo(escape_control_characters(f"Wrote {len(paths)} files to {directory}"))


@command.command("grade")
@click.argument("answers", type=click.Path(dir_okay=False, path_type=Path))
@check.orders
@click.option(
    "--dtype", type=check.FORMATS, help="The format to grade.  [default: those in the file]"
)
@check.level
@check.tolerance
@check.expected_failures
@options.out_option
def grade_vectors(answers: Path, out: Path, **settings: Any) -> int:
    """Certify a file of ANSWERS: one line {"id": ..., "x": [...]} for each vector."""
    return run_and_report(lambda: grade_answers(answers, out=out, **settings), out)
