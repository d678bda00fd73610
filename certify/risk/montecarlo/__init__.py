"""Apply a statistic to Gaussian noise, in blocks and in constant memory."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from certify.arguments import Array, NumericArray, validate_integer, validate_seed, validate_workers
from certify.errors import InputError
from certify.execution.streams import make_seeded_generator

MAX_DRAWS = 10**10
MAX_DIMENSION = 10**8
MAX_ENTRIES = 10**12
# Half a megabyte of noise stays in cache. Blocks fix the random streams, so this must not
# depend on the machine.
BLOCK_ENTRIES = 2**16
_WARM_HEAP_BYTES = 2**24

Statistic = Callable[[Array], NumericArray]


@dataclass(frozen=True)
class Stream:
    """A named source of random numbers. Different names give independent streams.

    Attributes:
        seed: A non-negative integer.
        name: The name that distinguishes streams of one seed.

    Raises:
        InputError: `seed` is out of range.

    >>> Stream(0, "risk").child("pilot")
    Stream(seed=0, name='risk/pilot')
    """

    seed: int
    name: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "seed", validate_seed(self.seed))

    def child(self, name: str) -> Stream:
        """Return the independent substream `name`, say to select a witness before measuring it."""
        return Stream(self.seed, f"{self.name}/{name}")

    def make_generator(self, block: int = 0) -> np.random.Generator:
        # Each block of draws has its own generator, so threads can draw blocks in any order.
        return make_seeded_generator(self.seed, self.name, block)


@dataclass(frozen=True)
class Sample:
    """The summary of a statistic's draws.

    Attributes:
        draws: The number of draws.
        total: Their sum.
        scatter: Their sum of squares about the mean.
        least: Their minimum.
        greatest: Their maximum.

    >>> Sample.from_values(np.array([1.0, 3.0]))
    Sample(draws=2, total=4.0, scatter=2.0, least=1.0, greatest=3.0)
    """

    draws: int
    total: float
    scatter: float
    least: float
    greatest: float

    @classmethod
    def from_values(cls, values: Array) -> Sample:
        """Return the summary of the finite draws in `values`."""
        total = float(values.sum())
        if not np.isfinite(total):
            raise InputError(
                f"the simulated statistic is NaN or infinite on some draw: its sum is {total}"
            )
        scatter = float(np.square(values - total / len(values)).sum())
        return cls(len(values), total, scatter, float(values.min()), float(values.max()))

    @property
    def mean(self) -> float:
        return self.total / self.draws

    def merge(self, other: Sample) -> Sample:
        """Return the summary of these draws and those of `other` together."""
        draws = self.draws + other.draws
        between_scatter = (self.mean - other.mean) ** 2 * self.draws * other.draws / draws
        return Sample(
            draws,
            self.total + other.total,
            self.scatter + other.scatter + between_scatter,
            min(self.least, other.least),
            max(self.greatest, other.greatest),
        )


@dataclass(frozen=True)
class Simulation:
    """A fixed number of draws from one stream. The result does not depend on `workers`.

    Attributes:
        stream: The source of the noise.
        draws: The number of draws, up to 1e10.
        workers: The number of threads; -1 uses every core.
        progress: Called with the number of draws in each finished block.

    Raises:
        InputError: `draws` or `workers` is out of range.

    >>> Simulation(Stream(0), draws=100).sample(lambda noise: noise.sum(axis=1), 3).draws
    100
    """

    stream: Stream
    draws: int
    workers: int = 1
    progress: Callable[[int], object] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "draws", validate_integer("draws", self.draws, MAX_DRAWS))
        object.__setattr__(self, "workers", validate_workers(self.workers))

    def sample(self, statistic: Statistic, dimension: int) -> Sample:
        """Return the summary of `statistic`, which maps each row of noise to one number.

        The rows are standard normal, and of length `dimension`.
        """
        (summary,) = self.samples(statistic, dimension)
        return summary

    def samples(self, statistic: Statistic, dimension: int) -> list[Sample]:
        """Return a summary of each column of `statistic`: several quantities on shared noise.

        Raises:
            InputError: The simulation is too large, or `statistic` returns a value that is not
                finite or the wrong number of rows.
        """
        require_samplable(dimension)
        if self.draws * dimension > MAX_ENTRIES:
            raise InputError(
                f"draws={self.draws:,} times dimension={dimension:,} exceeds the limit of "
                f"{MAX_ENTRIES:.0e} random numbers"
            )
        # Freeing one large array raises glibc's trim threshold. Otherwise it returns each block's
        # arrays to the system, and the next block faults them in again.
        np.empty(_WARM_HEAP_BYTES, np.uint8)
        block_rows = max(1, BLOCK_ENTRIES // dimension)

        def summarize_block(block: int) -> list[Sample]:
            count = min(block_rows, self.draws - block * block_rows)
            noise = self.stream.make_generator(block).standard_normal((count, dimension))
            values = np.asarray(statistic(noise), dtype=np.float64)
            if len(values) != count:
                raise InputError(f"statistic returned {len(values)} rows for {count} draws")
            return [Sample.from_values(column) for column in values.reshape(count, -1).T]

        merged: list[Sample] = []
        for block in _iter_block_summaries(
            summarize_block, -(-self.draws // block_rows), self.workers
        ):
            merged = [a.merge(b) for a, b in zip(merged, block, strict=True)] if merged else block
            if self.progress:
                self.progress(block[0].draws)
        return merged


def require_samplable(d: int) -> None:
    """Reject a dimension that is too large to draw vectors in.

    Args:
        d: The dimension.

    Raises:
        InputError: `d` is not from 1 to 1e8.

    >>> require_samplable(1000)
    """
    if not 1 <= d <= MAX_DIMENSION:
        raise InputError(f"sampling needs d from 1 to {MAX_DIMENSION:.0e}, got {d}")


def _iter_block_summaries(
    summarize_block: Callable[[int], list[Sample]], block_count: int, workers: int
) -> Iterator[list[Sample]]:
    """Yield `summarize_block` of each block index in order, computed on `workers` threads."""
    if workers == 1:
        yield from map(summarize_block, range(block_count))
        return
    # Executor.map would queue every block at once, and memory would grow with the draws.
    with ThreadPoolExecutor(workers) as pool:
        pending: deque[Future[list[Sample]]] = deque()
        for block in range(block_count):
            pending.append(pool.submit(summarize_block, block))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
