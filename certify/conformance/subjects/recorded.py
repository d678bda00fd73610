"""A file of answers to the golden vectors, as a subject."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from certify.conformance.case import TestCase
from certify.conformance.result import CallResult
from certify.conformance.specs.golden import GoldenVector, read_case
from certify.conformance.subjects import protocol
from certify.conformance.subjects.process.child import MAX_LINE_BYTES
from certify.errors import InputError

MAX_FILE_BYTES = 2**30


@dataclass(frozen=True)
class RecordedSubject:
    """Looks up `results` by vector id, and `vector_ids` of one group by the key of a case."""

    results: Mapping[str, CallResult]
    vector_ids: Mapping[object, str]

    def call(self, case: TestCase) -> CallResult:
        vector_id = self.vector_ids[case.key]
        reason = f"the file has no answer to {vector_id}; to grade some p only, name them with --p"
        return self.results.get(vector_id, CallResult(reason=reason))

    def format_snippet(self, cases: Sequence[TestCase]) -> str:
        """Return the protocol's requests, as there is no code to call."""
        requests = (protocol.encode_request(case, self.vector_ids[case.key]) for case in cases)
        return b"\n".join(requests).decode()


def read_answers(path: Path, vectors: Mapping[str, GoldenVector]) -> dict[str, CallResult]:
    """Read a JSON Lines file of replies. An x may be run-length encoded as its vector's is.

    Returns:
        The results by the id of their vector.

    Raises:
        InputError: The file is empty, or a line is not the only reply to one of `vectors`.
    """
    results: dict[str, CallResult] = {}
    for line_number, message in _iter_messages(path):
        vector_id = message.get("id")
        location = f"{path}, line {line_number}"
        if not isinstance(vector_id, str) or vector_id not in vectors:
            raise InputError(
                f"{location}: the id must be that of a golden vector, got {vector_id!r:.60}"
            )
        if vector_id in results:
            raise InputError(f"{location}: a second answer to {vector_id}")
        if not protocol.is_reply(message):
            raise InputError(f'{location}: it needs "x", "skip" or "error"')
        x = message.get("x")
        counts = getattr(vectors[vector_id], "counts", None)
        if counts and isinstance(x, list) and len(x) == len(counts):
            message["x"] = [v for v, count in zip(x, counts, strict=True) for _ in range(count)]
        results[vector_id] = protocol.parse_reply(message, read_case(vectors[vector_id]))
        if results[vector_id].fault == "garbled":
            raise InputError(f"{location}: {results[vector_id].reason}")
    if not results:
        raise InputError(f"{path} holds no answers")
    return results


def _iter_messages(path: Path) -> Iterator[tuple[int, protocol.Message]]:
    """Yield the number and the JSON object of each non-blank line, within the size limits."""
    total_length = 0
    try:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES), ""), 1):
                total_length += len(line)
                if len(line) >= MAX_LINE_BYTES or total_length > MAX_FILE_BYTES:
                    raise InputError(
                        f"{path}, line {number}: past the limit of {MAX_LINE_BYTES >> 20} MiB a "
                        f"line or {MAX_FILE_BYTES >> 20} MiB a file"
                    )
                if not line.strip():
                    continue
                if (message := protocol.decode_line(line)) is None:
                    raise InputError(
                        f"{path}, line {number}: expected one JSON object a line, with NaN written "
                        f"as null, but found {protocol.abbreviate_text(line)[:60]}"
                    )
                yield number, message
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read {path} as UTF-8 text: {error}") from None
