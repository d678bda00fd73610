"""The entry points of the risk lab: an estimator's distance from the minimax risk."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from certify.arguments import validate_workers
from certify.errors import InputError
from certify.execution.task import ProgressCallback
from certify.report.atomic import attach_result, suppress_disk_full
from certify.risk.lab.assessment import Assessment
from certify.risk.lab.ball import BallQuery
from certify.risk.lab.export import export_brackets
from certify.risk.lab.grid import run_queries
from certify.risk.lab.options import build_grid_queries, build_query
from certify.risk.lab.query import RiskQuery


def assess_risk(
    p: float | None = None,
    d: float | None = None,
    sigma: float | None = None,
    *,
    workers: int = 1,
    export: str | Path | None = None,
    progress: ProgressCallback | None = None,
    **options: Any,
) -> Assessment:
    """Bound an estimator's risk at one mean, the minimax risk, and their ratio.

    Args:
        p: The exponent of the ball, from 0 to inf.
        d: The dimension, up to 1e18.
        sigma: The noise level: a number, an expression such as "10*d^-1/3", or a function of d.
        workers: The number of threads that sample.
        export: A directory for the prior and the rule behind the minimax bracket.
        progress: Called with the numbers of finished and of all draws.
        **options: Those of `certify risk`: `radius`, `n`, `sparsity` (a count, an expression, a
            function of d, or "worst") or `signal`, `estimator` (a name, a function or an
            `Estimator`), `threshold`, `splits`, `batched`, `worst`, `coordinatewise`, `method`,
            `draws`, `seed`, `alpha`, and `set` in place of p and d.

    Returns:
        A record with the fields of `certify risk --json`.

    Raises:
        InputError: An option is out of range, or conflicts with another.
        WriteError: `export` cannot be written. The error's `result` is the record.

    >>> assess_risk(p=1.5, d=1e9, sigma=1e-3).ratio_at_least > 8
    True
    """
    query = build_query(p=p, d=d, sigma=sigma, **options)
    write_export = _prepare_export([query], export)
    row = query.compute_assessment(validate_workers(workers), progress)
    with attach_result(row):
        write_export()
    return row


def assess_grid(
    *,
    workers: int = 1,
    scheduler: str | None = None,
    resume: str | Path | None = None,
    export: str | Path | None = None,
    progress: ProgressCallback | None = None,
    **options: Any,
) -> list[Assessment]:
    """Run `assess_risk` at every combination of the options' values.

    All statistical rows hold together with probability at least 1 - alpha.

    Args:
        workers: The number of processes. With more than one, a script needs a `__main__` guard.
        scheduler: The address of a Dask scheduler to run on instead.
        resume: A directory that stores finished rows until the whole grid is done.
        export: A directory for the priors and the rules behind the minimax brackets.
        progress: Called with the numbers of finished and of all rows; for one row, of draws.
        **options: Those of `assess_risk`. `set`, `p`, `d`, `sigma`, `radius`, `n`, `sparsity`,
            `estimator` and `threshold` may be lists.

    Returns:
        One record for each combination.

    Raises:
        InputError: An option is invalid, or the grid has over 10,000 settings.
        IncompleteError: The scheduler is lost, or the estimator's source changes during the run.
        WriteError: `export` cannot be written. The error's `result` is the list of records.

    >>> [row.d for row in assess_grid(p=2, d=[1e6, 1e9], sigma=1.0, estimator="linear")]
    [1000000, 1000000000]
    """
    workers = validate_workers(workers)
    queries = build_grid_queries(options)
    write_export = _prepare_export(queries, export)
    if len(queries) == 1 and not scheduler:
        rows = [queries[0].compute_assessment(workers, progress)]
    else:
        rows = run_queries(queries, workers, scheduler, resume, progress)
    with attach_result(rows):
        write_export()
    return rows


def _prepare_export(queries: list[RiskQuery], directory: str | Path | None) -> Callable[[], None]:
    """Validate `directory` before the computation, and return the function that writes to it."""
    if directory is None:
        return lambda: None
    models = [query.model for query in queries if isinstance(query, BallQuery)]
    if not models:
        raise InputError("export needs an l_p ball given by p and d")
    with suppress_disk_full():
        Path(directory).mkdir(parents=True, exist_ok=True)
    return partial(export_brackets, models, Path(directory))
