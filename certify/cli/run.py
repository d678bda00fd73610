"""`certify run`."""

from pathlib import Path
from typing import Any

import click

from certify.cli import options
from certify.cli.output import run_and_report, show_progress
from certify.record import Certificate, Finding
lazy from certify.claims.run import run
lazy from certify.report import formatting, terminal


@click.command("run")
@click.option(
    "--profile",
    type=click.Choice(["quick", "standard", "full"]),
    default="standard",
    show_default=True,
    help="How many cells and draws: under 30 s, 3 minutes or 30 minutes on two cores.",
)
@options.only_option
@click.option(
    "--at",
    multiple=True,
    metavar="NAME=VALUE,...",
    help="Check the --only claims at these parameters, such as p=1.3,d=1e12,sigma=0.01; "
    "a value may be a formula in d, p and q. May be repeated.",
)
@click.option("--constant", metavar="C", help="Replace the constant of the --only claims.")
@options.seed_option
@options.alpha_option
@options.workers_option
@options.scheduler_option
@options.out_option
def command(out: Path, **settings: Any) -> int:
    """Certify the fast projector and the papers' claims.

    After a kill, the same command resumes without repeating finished cells.
    """  # noqa: DOC201

    def make_certificate() -> Certificate:
        with show_progress("Checking") as progress:
            return run(out=out, progress=progress, **settings)

    def show_certificate(certificate: Certificate) -> None:
        if settings["at"] or settings["constant"] is not None:
            for finding in certificate.findings:
                click.echo(_format_finding(finding))
        terminal.print_summary(certificate)

    return run_and_report(make_certificate, out, show_certificate)


def _format_finding(finding: Finding) -> str:
    """Format the verdict, interval, constant and control of a cell requested with --at."""
    lines = [f"{finding.verdict}: {formatting.format_label(finding)}"]
    if finding.interval:
        lines += ["found {}, needs {}".format(*formatting.format_comparison(finding))]
    if constant := finding.details.get("constant"):
        lines += [f"best constant established here: {formatting.format_number(constant['ours'])}"]
    if control := finding.details.get("control"):
        result = control["verdict"]
        if control["interval"]:
            result = f"found {formatting.format_interval(*control['interval'])}, {result}"
        lines += [f"control ({control['name']}): {result}"]
    return "\n  ".join(map(formatting.escape_control_characters, lines)) + "\n"
