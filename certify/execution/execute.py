"""Runs independent tasks in this process, on local processes or on a cluster."""

from collections.abc import Sequence
from contextlib import closing

from certify.arguments import validate_workers
from certify.errors import WriteError
from certify.execution.checkpoints import CheckpointStore
from certify.execution.task import (
    IndexedResults,
    ProgressCallback,
    Task,
    TaskFunction,
    TaskResult,
    print_notice,
)
lazy from certify.execution.cluster import run_on_cluster
lazy from certify.execution.processes import run_on_processes


def execute_tasks(
    tasks: Sequence[Task],
    *,
    workers: int = 1,
    scheduler: str | None = None,
    checkpoint_store: CheckpointStore | None = None,
    progress: ProgressCallback | None = None,
) -> list[TaskResult]:
    """Run each task that has no valid checkpoint. The results do not depend on the backend.

    Args:
        tasks: The independent tasks.
        workers: The number of local processes; -1 means one for each core.
        scheduler: The address of a Dask scheduler, which replaces the local processes.
        checkpoint_store: Where checkpoints are read and written. The caller deletes them after it
            has saved the results.
        progress: Called with the number of finished tasks and the total.

    Returns:
        The results, in the order of `tasks`.
    """
    workers = validate_workers(workers)
    results = (
        _load_checkpoints(tasks, checkpoint_store) if checkpoint_store else [None] * len(tasks)
    )
    pending = {index: task.call for index, task in enumerate(tasks) if results[index] is None}
    finished_count = len(tasks) - len(pending)
    has_warned = False
    if progress:
        progress(finished_count, len(tasks))
    with closing(_dispatch_to_backend(pending, workers, scheduler)) as indexed_results:
        for index, result in indexed_results:
            results[index] = result
            finished_count += 1
            if checkpoint_store:
                try:
                    checkpoint_store.save_result(tasks[index].key, result)
                except WriteError as error:
                    if not has_warned:
                        print_notice(f"{error}; continuing without this checkpoint")
                    has_warned = True
            if progress:
                progress(finished_count, len(tasks))
    return results


def _load_checkpoints(tasks: Sequence[Task], store: CheckpointStore) -> list[TaskResult]:
    """Return each task's result from `store`, or None if missing or stale, and print the counts."""
    stored_results = [store.load_result(task.key) for task in tasks]
    valid_results = [
        result if result is not None and task.is_current(result) else None
        for task, result in zip(tasks, stored_results, strict=True)
    ]
    valid_count = sum(result is not None for result in valid_results)
    stale_count = sum(result is not None for result in stored_results) - valid_count
    if valid_count:
        print_notice(f"reusing {valid_count} of {len(tasks)} results from {store.directory}")
    if stale_count:
        print_notice(
            f"not reusing {stale_count} stored results, as the code behind them has changed"
        )
    return valid_results


def _dispatch_to_backend(
    functions: dict[int, TaskFunction], worker_count: int, scheduler: str | None
) -> IndexedResults:
    """Run `functions` on the cluster at `scheduler`, else on a pool, or serially for 1 worker."""
    if scheduler and functions:
        return run_on_cluster(functions, scheduler)
    process_count = min(worker_count, len(functions))
    if process_count > 1:
        return run_on_processes(functions, process_count)
    return ((index, function()) for index, function in functions.items())
