"""`certify claims`."""

import click

lazy from certify.arguments import require_known_claims
lazy from certify.claims import catalogue
lazy from certify.report import listing


@click.command("claims")
@click.argument("ids", nargs=-1, metavar="[CLAIM]...")
@click.option("--markdown", is_flag=True, help="Print the whole catalogue as a Markdown page.")
def command(ids: tuple[str, ...], markdown: bool) -> None:
    """List the catalogue, or state the named claims in full."""
    require_known_claims(ids, catalogue.CLAIMS_BY_ID)
    statements = tuple(
        catalogue.CLAIMS_BY_ID[name].published() for name in ids or catalogue.CLAIMS_BY_ID
    )
    if markdown:
        click.echo(listing.format_markdown_catalogue(statements, catalogue.PAPERS), nl=False)
    elif ids:
        click.echo("\n\n".join(map(listing.format_claim, statements)))
    else:
        click.echo(listing.format_claim_table(statements))
