"""`certify diff`."""

from collections import Counter
from pathlib import Path

import click

lazy from certify.report.diff import diff
lazy from certify.report.formatting import escape_control_characters
lazy from certify.report.storage import load


@click.command("diff")
@click.argument("old", type=click.Path(exists=True, path_type=Path))
@click.argument("new", type=click.Path(exists=True, path_type=Path))
def command(old: Path, new: Path) -> int:
    """Show what got worse or better between two certificates.

    Each is a certificate.json or its folder. Exits with 1 on a regression; sampling noise is none.
    """  # noqa: DOC201
    changes = diff(load(old), load(new))
    for change in changes:
        click.echo(escape_control_characters(f"{change.direction:8}{change.what}: {change.how}"))
    counts = Counter(change.direction for change in changes)
    click.echo(f"{counts['worse']} worse, {counts['better']} better, {counts['changed']} changed")
    return 1 if counts["worse"] else 0
