"""Splits one long vector into fixed-size chunks, so that no bit depends on the thread count.

A solver's module may define `project_long(y, p, radius, x, solver_info, chunk_mapper) -> bool` for
one vector of at least its `MIN_LONG_LENGTH` entries. It may return False for any vector, which then
goes to `project_rows`. `chunk_mapper(f, y, x)` lists f(chunk of y, chunk of x) for each chunk, in
order.
"""

from collections.abc import Callable, Iterable
from typing import Any

from certify.arguments import Array

CHUNK_SIZE = 1 << 19  # Tuned for speed.

ChunkMapper = Callable[..., list[Any]]


def map_chunks[Result](
    mapper: Callable[..., Iterable[Result]], function: Callable[..., Result], *arrays: Array
) -> list[Result]:
    """Apply `function` to matching chunks of `arrays` with `mapper`: `map`, or a pool's `map`."""
    chunks = (
        [array[i : i + CHUNK_SIZE] for i in range(0, len(array), CHUNK_SIZE)] for array in arrays
    )
    return list(mapper(function, *chunks))
