"""Options that several commands share."""

from pathlib import Path

import click

from certify.errors import InputError
lazy from certify import arguments


def _validate_option(ctx: click.Context, param: click.Parameter, value: int) -> int:
    """Validate the `value` of --seed or --workers, so that an error names the option."""
    validate = arguments.validate_seed if param.name == "seed" else arguments.validate_workers
    try:
        return validate(value)
    except InputError as error:
        raise click.BadParameter(str(error)) from None


seed_option = click.option(
    "--seed",
    type=int,
    callback=_validate_option,
    default=0,
    show_default=True,
    metavar="N",
    help="Seed of every random stream.",
)
alpha_option = click.option(
    "--alpha",
    type=float,
    default=1e-6,
    show_default=True,
    metavar="A",
    help="Largest allowed probability that any statistical result is wrong.",
)
workers_option = click.option(
    "--workers",
    type=int,
    callback=_validate_option,
    default=-1,
    metavar="N",
    help="Cores to use; results do not depend on it.  [default: -1, for all]",
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the cells on this Dask scheduler."
)
only_option = click.option(
    "--only", multiple=True, metavar="CLAIM", help="Check this claim alone; may be repeated."
)
out_option = click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="reports/latest",
    show_default=True,
    metavar="DIR",
    help="Folder for certificate.json, index.html and junit.xml.",
)
