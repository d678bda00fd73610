"""The benchmark command."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

# Each table NAME has a generator of rows, `benchmark_NAME`, in one of the modules below.
TABLES = (
    "shapes",
    "passes",
    "weights",
    "peers",
    "solvers",
    "sets",
    "gradients",
    "sampling",
    "workers",
    "memory",
    "startup",
    "reference",
    "commands",
)
PAGE = Path(__file__).parent.parent / "docs" / "benchmarks.md"


@click.command()
@click.option("--only", multiple=True, type=click.Choice(TABLES), help="Run just this table.")
@click.option(
    "--against",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="Another checkout, to time in turn with this one in the table `shapes`.",
)
@click.option("--write", is_flag=True, help="Put the tables that ran into docs/benchmarks.md.")
def main(only: tuple[str, ...], against: Path | None, write: bool) -> None:
    """Measure speed and memory, and print each figure beside its target."""
    if against and not (against / "certify" / "__init__.py").is_file():
        raise click.BadParameter(f"{against} has no package certify", param_hint="--against")
    # Peers read these when they load, so the imports come after.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    from benchmarks import checkouts, commands, resources, sets, speed, table

    generators: dict[str, Callable[[], Iterator[table.Row]]] = {
        "shapes": partial(checkouts.benchmark_shapes, against),
        "passes": speed.benchmark_passes,
        "weights": speed.benchmark_weights,
        "peers": speed.benchmark_peers,
        "solvers": speed.benchmark_solvers,
        "sets": sets.benchmark_sets,
        "gradients": sets.benchmark_gradients,
        "sampling": speed.benchmark_sampling,
        "workers": resources.benchmark_workers,
        "memory": resources.benchmark_memory,
        "startup": resources.benchmark_startup,
        "reference": speed.benchmark_reference,
        "commands": commands.benchmark_commands,
    }
    for name in only or TABLES:
        click.echo(f"## {name}\n\n{table.HEADER}")
        rows = []
        start = time.perf_counter()
        for row in generators[name]():
            rows.append(row)
            click.echo(row.format_markdown())
        click.echo(
            f"\n{table.format_footer(rows)} That took {time.perf_counter() - start:.0f} s.\n"
        )
        if write:
            PAGE.write_text(table.replace_table(PAGE.read_text("utf-8"), name, rows), "utf-8")


if __name__ == "__main__":
    main()
