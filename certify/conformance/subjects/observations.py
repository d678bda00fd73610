"""What the worker has seen of a function's code, over all its calls and restarts."""

import logging
from dataclasses import dataclass, field
from pathlib import Path

from certify.conformance.subjects.protocol import Message

# A jitted subject completes a whole p in about this time.
_SLOW_SECONDS = 20.0
_JIT_HINT = (
    "The subject is slow and returns JAX arrays. Without jax.jit each of its operations is "
    "compiled anew for every length of y, so check jax.jit(function) if you can."
)


@dataclass
class Observations:
    """The constants and the line coverage of a function subject.

    Attributes:
        constants: The magnitudes of the numbers in its code, nearest to the subject first.
    """

    constants: list[float] = field(default_factory=list)
    # By each function's file, name and first line.
    _lines_not_run: dict[tuple[str, str, int], set[int]] = field(default_factory=dict)
    _has_untraced_calls: bool = False
    _unjitted_seconds: float = 0.0

    def record_reply(self, message: Message, seconds: float) -> None:
        """Merge the line coverage in the worker's `message`, and warn once of slow unjitted JAX."""
        for file, name, first_line, lines in message["lines"]:
            remaining = self._lines_not_run.setdefault((file, name, first_line), set(lines))
            remaining.intersection_update(lines)
        self._has_untraced_calls |= message["unwatched"]
        if message.get("unjitted"):
            if self._unjitted_seconds <= _SLOW_SECONDS < self._unjitted_seconds + seconds:
                logging.getLogger("certify").warning(_JIT_HINT)
            self._unjitted_seconds += seconds

    @property
    def lines_not_run(self) -> dict[str, list[int]]:
        """By file, the lines that no call reached, in the functions that some call entered."""
        files: dict[str, set[int]] = {}
        for (file, _, _), lines in self._lines_not_run.items():
            files.setdefault(_shorten_path(Path(file)), set()).update(lines)
        return {file: sorted(files[file]) for file in sorted(files) if files[file]}

    @property
    def summary(self) -> dict[str, object]:
        """`lines_not_run` as a key of the certificate's settings; empty without line coverage."""
        return {"lines_not_run": self.lines_not_run} if self._lines_not_run else {}

    @property
    def caveats(self) -> list[str]:
        if self._has_untraced_calls and self.lines_not_run:
            return ["Long calls were followed only in part, so a line listed as not run may have."]
        return []


def _shorten_path(path: Path) -> str:
    """Return `path` relative to the working directory or to site-packages, if it is in one."""
    path = path.resolve()
    for parent in path.parents:
        if parent.name == "site-packages" or parent == Path.cwd():
            return path.relative_to(parent).as_posix()
    return path.as_posix()
