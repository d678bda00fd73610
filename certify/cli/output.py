"""The output of long commands: progress on stderr, and the certificate's summary on stdout."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import click
lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from certify.errors import WriteError
from certify.record import Certificate
lazy from certify.report import formatting, terminal
lazy from certify.report.directory import PAGE_FILENAME


@contextmanager
def show_progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """Yield a (finished, total) callback that draws a bar, or without a TTY logs each 10%."""
    console = Console(stderr=True)
    columns = (description, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task(description, total=None)
    logged_decile = 0

    def update_progress(finished: int, total: int) -> None:
        nonlocal logged_decile
        decile = 10 * finished // max(1, total)
        if console.is_terminal:
            bar.update(task, completed=finished, total=total)
        elif decile > logged_decile:
            logged_decile = decile
            click.echo(f"{description} {finished}/{total}", err=True)

    with bar if console.is_terminal else nullcontext():
        yield update_progress


def run_and_report(
    make_certificate: Callable[[], Certificate],
    output_directory: Path,
    show: Callable[[Certificate], None] | None = None,
) -> int:
    """Make a certificate and print its summary, even if one of its files cannot be written.

    Args:
        make_certificate: Runs the checks and publishes the report in `output_directory`.
        output_directory: The report's directory, whose path is printed.
        show: Prints the summary, instead of `terminal.print_summary`.

    Returns:
        The certificate's exit code.

    Raises:
        WriteError: A file or standard output could not be written.
    """
    show = show or terminal.print_summary
    certificate = None
    try:
        try:
            certificate = make_certificate()
        except WriteError as error:
            if isinstance(error.result, Certificate):
                certificate = error.result
                show(certificate)
            raise
        show(certificate)
        click.echo(
            formatting.escape_control_characters(f"\nReport: {output_directory / PAGE_FILENAME}")
        )
    except WriteError as error:
        if certificate:  # Standard output may be on the full disk too.
            error.add_note(f"the certificate's status is {certificate.status}")
        raise
    return certificate.exit_code
