"""`python -m peers [NAME]...`, from the root of the checkout."""

import os
import traceback
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

import click

from certify.arguments import validate_workers
from peers import comparison, results
from peers.entries import ENTRIES

_ENVIRONMENT = {
    "JAX_ENABLE_X64": "1",  # Failures are confirmed in float64.
    # These save seconds of imports for each NumPy operator.
    "JAX_PYLOPS": "0",
    "POT_BACKEND_DISABLE_JAX": "1",
    "POT_BACKEND_DISABLE_PYTORCH": "1",
}


@click.command()
@click.argument("names", nargs=-1)
@click.option("--out", type=click.Path(path_type=Path), default="reports/peers", show_default=True)
@click.option("--max-dimension", type=int, help="Leave out longer vectors, for a quicker run.")
@click.option("--workers", default=-1, help="Checks at a time.  [default: one a core]")
@click.option("--render-only", is_flag=True, help="Check nothing, and show the stored results.")
@click.option("--docs", type=click.Path(exists=True, path_type=Path), help="Put the table in here.")
def main(
    names: tuple[str, ...],
    out: Path,
    max_dimension: int | None,
    workers: int,
    render_only: bool,
    docs: Path | None,
) -> None:
    """Certify the operators whose folder name holds one of NAMES, or all, and write index.html.

    A result that is stored in --out and comes from the same code is reused, so a run can resume.
    A library that fails is a result, so the exit code is 0.
    """  # noqa: DOC501
    os.environ.update(_ENVIRONMENT)
    selected_entries = [
        entry for entry in ENTRIES if any(name in entry.directory_name for name in names or [""])
    ]
    if not selected_entries:
        raise click.UsageError(
            f"no operator matches {', '.join(names)}; names look like optax-projection-box"
        )
    stale_entries = [
        entry for entry in selected_entries if not results.is_current(entry, out, max_dimension)
    ]
    current_count = len(selected_entries) - len(stale_entries)
    click.echo(f"{current_count} of {len(selected_entries)} results are current.", err=True)
    stale_entries = [] if render_only else stale_entries
    with ProcessPoolExecutor(validate_workers(workers)) as pool:
        futures = {
            pool.submit(results.check_entry, entry, out, max_dimension): entry
            for entry in stale_entries
        }
        for future in as_completed(futures):
            # An exception in one check must not abort the others.
            if error := future.exception():
                traceback.print_exception(error)
            else:
                outcome = future.result()
                name = futures[future].directory_name
                click.echo(f"{name}, {outcome.seconds} s: {outcome.levels}")
    rows = [
        comparison.Row(entry, result)
        for entry in ENTRIES
        if (result := results.load_result(entry, out))
    ]
    out.mkdir(parents=True, exist_ok=True)
    (out / "index.html").write_text(comparison.render_page(rows), "utf-8")
    if docs:
        docs.write_text(
            comparison.replace_generated_section(docs.read_text("utf-8"), rows), "utf-8"
        )
    if missing := [
        entry.directory_name for entry in stale_entries if not results.load_result(entry, out)
    ]:
        raise click.ClickException(f"the check itself failed for {', '.join(missing)}")
    click.echo(f"Report: {out / 'index.html'}", err=True)


if __name__ == "__main__":
    main()
