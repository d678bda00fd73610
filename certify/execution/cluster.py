"""Runs functions on a Dask distributed cluster."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

from certify.errors import IncompleteError, InputError
from certify.execution.sources import is_package_modified_since_import
from certify.execution.task import IndexedResults, TaskFunction, TaskResult, print_notice
from certify.report.provenance import get_versions

try:
    from distributed import Client, Future, KilledWorker
    from distributed.client import ClosedClientError
    from distributed.comm import resolve_address
except ModuleNotFoundError:
    raise InputError(
        "--scheduler needs Dask: install lp-certify with its `cluster` extra"
    ) from None

_CONNECT_TIMEOUT_SECONDS = 10
_NO_WORKER_TIMEOUT_SECONDS = 30
_DASK_LOGGER_NAMES = ("distributed", "distributed.client", "tornado.application")
# python-flint's precision is global to the process, so a worker's threads must run serially.
_WORKER_LOCK = threading.Lock()


def connect_to_scheduler(scheduler: str) -> Client:
    """Return a Dask client for the address `scheduler`, or raise InputError on failure."""
    try:
        # For an unknown scheme, Client itself would wait and then log a traceback.
        resolve_address(scheduler)
        return Client(scheduler, timeout=_CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler at {scheduler}: {error}") from None


def run_on_cluster(functions: dict[int, TaskFunction], scheduler: str) -> IndexedResults:
    """Call `functions`, which are keyed by task index, on the cluster at the address `scheduler`.

    Dask itself resubmits the calls of a worker that dies.

    Yields:
        Each `(index, result)`, in order of completion.

    Raises:
        IncompleteError: The scheduler was lost, has no workers, or reached its retry limit.
    """
    with _suppress_dask_logging(), connect_to_scheduler(scheduler) as client:
        try:
            finished_futures: SimpleQueue[Future] = SimpleQueue()
            index_by_future = {}
            for index, function in functions.items():
                future = client.submit(_call_if_same_versions, function, get_versions(), pure=False)
                index_by_future[future] = index
                future.add_done_callback(finished_futures.put)
            for _ in functions:
                future = _wait_for_future(finished_futures, client)
                yield index_by_future[future], future.result()
        except (KilledWorker, CancelledError, ClosedClientError, OSError) as error:
            cause = error if isinstance(error, KilledWorker) else f"{scheduler} no longer answers"
            raise IncompleteError(
                f"the cluster failed; repeat the command to resume: {cause}"
            ) from None


def _wait_for_future(finished_futures: SimpleQueue[Future], client: Client) -> Future:
    """Block until `finished_futures` has an item, while monitoring the cluster of `client`.

    An adaptive cluster starts workers only once it has work, so having none is not yet an error.

    Returns:
        The next finished future.

    Raises:
        ConnectionError: `client` has lost the scheduler.
        IncompleteError: The cluster had no workers for `_NO_WORKER_TIMEOUT_SECONDS`.
    """
    seconds_without_workers = 0
    while seconds_without_workers < _NO_WORKER_TIMEOUT_SECONDS:
        with suppress(Empty):
            return finished_futures.get(timeout=1)
        if client.status != "running":
            raise ConnectionError
        seconds_without_workers = 0 if client.nthreads() else seconds_without_workers + 1
        if seconds_without_workers == 1:
            print_notice(
                f"the cluster has no workers; waiting {_NO_WORKER_TIMEOUT_SECONDS} s for one"
            )
    raise IncompleteError("the cluster has no workers; start some, and repeat the command")


@contextmanager
def _suppress_dask_logging() -> Iterator[None]:
    """Disable Dask's loggers, which print tracebacks for failures that we report in one line."""
    log_levels = {logger: logger.level for logger in map(logging.getLogger, _DASK_LOGGER_NAMES)}
    for logger in log_levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, log_level in log_levels.items():
            logger.setLevel(log_level)


def _call_if_same_versions(function: TaskFunction, expected_versions: dict[str, str]) -> TaskResult:
    """On a worker, call `function`; raise InputError unless it runs `expected_versions`."""
    # A certificate records the versions that produced it, so a worker may not run others.
    mismatches = [
        name for name, value in get_versions().items() if expected_versions[name] != value
    ]
    if mismatches:
        raise InputError(
            f"a Dask worker differs from this installation in: {', '.join(mismatches)}"
        )
    if is_package_modified_since_import():
        raise InputError("lp-certify changed after a Dask worker loaded it; restart the workers")
    with _WORKER_LOCK:
        return function()
