"""The exceptions that terminate a command."""

from typing import Any


class InputError(ValueError):
    """An argument or input file is invalid. The CLI prints the message and exits with 2."""


class IncompleteError(RuntimeError):
    """The computation could not be finished. The CLI prints the message and exits with 3."""


class WriteError(OSError):
    """A file could not be written. The CLI prints `result` and exits with 3.

    Attributes:
        filename: The path that could not be written.
        result: What the call would have returned, or None if it had not been computed.
    """

    result: Any = None  # Its type is the return type of whichever call raised the error.

    def __str__(self) -> str:
        return f"cannot write {self.filename}: {self.strerror}"
