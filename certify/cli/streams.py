"""Standard streams that ignore a closed pipe and report a partial write as an error."""

import io
import sys
from collections.abc import Buffer, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import BinaryIO, TextIO, cast

from certify.errors import WriteError


class _GuardedRawStream(io.RawIOBase):
    """A raw stream that discards data on `ignored_error`, and raises WriteError on any other."""

    def __init__(self, raw: BinaryIO, ignored_error: type[OSError]) -> None:
        self._raw = raw
        self._ignored_error = ignored_error

    def write(self, data: Buffer) -> int:
        """Write `data` to the wrapped stream, and return the bytes written or discarded."""
        try:
            return self._raw.write(data)
        except self._ignored_error:
            return memoryview(data).nbytes
        except OSError as error:
            raise WriteError(error.errno, error.strerror, "standard output") from error

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._raw.isatty()

    def fileno(self) -> int:
        return self._raw.fileno()


@contextmanager
def guard_standard_streams() -> Iterator[None]:
    """Wrap stdout and stderr: a closed pipe is ignored, and a full disk raises WriteError."""
    stdout = _guard_stream(sys.stdout, BrokenPipeError)
    stderr = _guard_stream(sys.stderr, OSError)
    with redirect_stdout(stdout), redirect_stderr(stderr):
        try:
            yield
        finally:
            for stream in filter(None, (stdout, stderr)):
                _flush_or_close(stream)


def _flush_or_close(stream: TextIO) -> None:
    """Flush `stream`. On failure close it, or its finalizer would retry and print a traceback."""
    try:
        stream.flush()
    except OSError:
        with suppress(OSError):
            stream.close()


def _guard_stream(stream: TextIO, ignored_error: type[OSError]) -> TextIO:
    """Wrap a standard `stream` to ignore `ignored_error`; return a redirected one unchanged."""
    if stream not in (sys.__stdout__, sys.__stderr__) or not isinstance(stream, io.TextIOWrapper):
        return stream
    stream.flush()
    raw = cast(BinaryIO, getattr(stream.buffer, "raw", stream.buffer))
    # A BufferedWriter completes a partial write, which unbuffered Python does not.
    buffer = io.BufferedWriter(_GuardedRawStream(raw, ignored_error))
    # Statements contain symbols that a Windows code page lacks.
    return io.TextIOWrapper(buffer, stream.encoding, "backslashreplace", line_buffering=True)
