"""Run the queries of a grid as tasks, with a checkpoint for each finished row."""

import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import TypedDict

from certify.errors import IncompleteError, InputError
from certify.execution.checkpoints import CheckpointStore
from certify.execution.execute import execute_tasks
from certify.execution.sources import find_changed_files
from certify.execution.task import ProgressCallback, Task
from certify.execution.user_code import get_user_code_loader
from certify.risk.lab.assessment import Assessment, AssessmentJson
from certify.risk.lab.query import RiskQuery


class _Checkpoint(TypedDict):
    """The JSON form of a finished row. `stamps` identifies each file behind a user's estimator."""

    assessment: AssessmentJson
    stamps: dict[str, str]


def run_queries(
    queries: list[RiskQuery],
    workers: int,
    scheduler: str | None,
    resume: str | Path | None,
    progress: ProgressCallback | None,
) -> list[Assessment]:
    """Return the result of each of `queries`, from `workers` processes or a Dask `scheduler`.

    Checkpoints are stored in the directory `resume`, and deleted when all queries are done.

    Raises:
        InputError: An estimator is an object, but another process or run must load it by name.
        IncompleteError: A row was computed with another version of the estimator's files.
    """
    has_only_names = all(isinstance(query.estimator, str) for query in queries)
    if not has_only_names and (resume or scheduler or workers > 1):
        raise InputError(
            "with workers, scheduler or resume, name the estimator as MODULE:FUNCTION or "
            "FILE.py:FUNCTION"
        )
    # A name that cannot be loaded is rejected before any row is computed.
    queries_by_name = {query.estimator_name: query for query in queries if query.is_loaded_by_name}
    for query in queries_by_name.values():
        query.load_user_estimator()
    tasks = [
        Task(
            ["risk", *query.make_checkpoint_key()],
            partial(_compute_checkpoint, query),
            partial(_is_checkpoint_current, query),
        )
        for query in queries
    ]
    store = None if resume is None else CheckpointStore(Path(resume))
    checkpoints = execute_tasks(
        tasks, workers=workers, scheduler=scheduler, checkpoint_store=store, progress=progress
    )
    for query, checkpoint in zip(queries, checkpoints, strict=True):
        if files := _find_conflicting_files(query, checkpoint):
            raise IncompleteError(
                f"{files[0]} was edited during the run, or a worker has another version of it; "
                "repeat the command"
            )
    if store:
        store.delete_results(task.key for task in tasks)
    return [Assessment.from_dict(checkpoint["assessment"]) for checkpoint in checkpoints]


def _compute_checkpoint(query: RiskQuery) -> _Checkpoint:
    """Compute `query` in this process, and return the JSON form of its result."""
    # What a user's estimator prints in a worker process must not reach stdout.
    with redirect_stdout(sys.stderr):
        assessment = query.compute_assessment()
    stamps = dict(get_user_code_loader().stamps) if query.is_loaded_by_name else {}
    return {"assessment": assessment.to_dict(include_method_kinds=True), "stamps": stamps}


def _is_checkpoint_current(query: RiskQuery, checkpoint: _Checkpoint) -> bool:
    """Return whether the user's files behind `checkpoint` are unchanged, so it can be reused."""
    return not (
        find_changed_files(checkpoint["stamps"]) or _find_conflicting_files(query, checkpoint)
    )


def _find_conflicting_files(query: RiskQuery, checkpoint: _Checkpoint) -> list[str]:
    """Return the files of `checkpoint` that differ from those this process loads for `query`."""
    if not query.is_loaded_by_name:
        return []
    query.load_user_estimator()
    return get_user_code_loader().find_conflicting_files(checkpoint["stamps"])
