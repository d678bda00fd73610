"""A unit of work, and the types that all execution backends share."""

import sys
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

from certify.report.formatting import escape_control_characters

# A result is untyped because it may be read back from a JSON checkpoint.
type TaskResult = Any
type TaskFunction = Callable[[], TaskResult]
# Pairs of a task's index and its result, in order of completion.
type IndexedResults = Generator[tuple[int, TaskResult]]
# Called with the number of finished tasks and the total number of tasks.
ProgressCallback = Callable[[int, int], object]


@dataclass(frozen=True)
class Task:
    """A computation that can run in any process and be checkpointed.

    Attributes:
        key: A JSON value that holds every input of `call`.
        call: A picklable function that returns a JSON value.
        is_current: Says whether a stored result is still valid, if `call` also depends on files.
    """

    key: object
    call: TaskFunction
    is_current: Callable[[TaskResult], bool] = lambda _: True


def print_notice(message: str) -> None:
    """Print a status `message` to stderr, so that it stays apart from the results."""
    print(f"certify: {escape_control_characters(message)}", file=sys.stderr)
