"""Overlaps sequential stages on threads, with the same order of results for any thread count."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager


class _InlineExecutor(Executor):
    """Runs each function in the calling thread, when it is submitted."""

    def submit[**Arguments, Result](
        self,
        function: Callable[Arguments, Result],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Result]:
        future: Future[Result] = Future()
        future.set_result(function(*args, **kwargs))
        return future


@contextmanager
def open_serial_executor(use_thread: bool) -> Iterator[Executor]:
    """Yield an executor that runs functions one at a time, in the order of their submission.

    Leaving the block waits for them, unless it raises: an interrupt must not wait for a hung call.
    """
    executor = ThreadPoolExecutor(1) if use_thread else _InlineExecutor()
    try:
        yield executor
        executor.shutdown()
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def iter_prefetched[Item](items: Iterable[Item], executor: Executor, depth: int) -> Iterator[Item]:
    """Yield `items`, none of which is None, while the serial `executor` computes `depth` more."""
    iterator = iter(items)

    def compute_next_item() -> Item | None:
        return next(iterator, None)

    futures = deque(executor.submit(compute_next_item) for _ in range(depth))
    while (item := futures.popleft().result()) is not None:
        futures.append(executor.submit(compute_next_item))
        yield item
