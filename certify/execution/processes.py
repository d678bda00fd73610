"""Runs functions on local worker processes that cannot outlive their parent."""

import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from multiprocessing.connection import Connection, wait

from certify.errors import IncompleteError
from certify.execution.task import IndexedResults, TaskFunction

_MAX_WINDOWS_WORKERS = 61  # The limit of ProcessPoolExecutor on Windows.


def run_on_processes(functions: dict[int, TaskFunction], worker_count: int) -> IndexedResults:
    """Call `functions`, which are keyed by task index, on a pool of `worker_count` processes.

    Yields:
        Each `(index, result)`, in order of completion.

    Raises:
        IncompleteError: A worker process died.
    """
    if sys.platform == "win32":
        worker_count = min(worker_count, _MAX_WINDOWS_WORKERS)
    context = multiprocessing.get_context("spawn")
    read_end, write_end = context.Pipe(duplex=False)
    pool = ProcessPoolExecutor(worker_count, context, _start_parent_monitor, (read_end,))
    try:
        index_by_future = {pool.submit(function): index for index, function in functions.items()}
        for future in as_completed(index_by_future):
            yield index_by_future[future], future.result()
        pool.shutdown()
    except BrokenProcessPool:
        raise IncompleteError(
            "a worker process died, perhaps for lack of memory; repeat the command to resume"
        ) from None
    finally:
        write_end.close()
        pool.shutdown()
        read_end.close()


def _start_parent_monitor(parent_pipe: Connection) -> None:
    """In a worker, ignore SIGINT, and exit as soon as the parent's end of `parent_pipe` closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_on_pipe_close() -> None:
        # The pipe closes when the parent cancels the run or dies, even by SIGKILL.
        wait([parent_pipe])
        os._exit(1)

    threading.Thread(target=exit_on_pipe_close, daemon=True).start()
