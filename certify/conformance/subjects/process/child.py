"""A child process that exchanges messages, and can neither block nor outlive its parent."""

import os
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Buffer, Callable, Sequence
from contextlib import suppress
from io import BufferedReader
from typing import IO

from certify.conformance.subjects.process import watchdog

# Enough for 2^21 entries of 17 digits.
MAX_LINE_BYTES = 64 * 2**20
_STDERR_END_BYTES = 2000
_POLL_SECONDS = 0.1


class StderrBuffer:
    """A thread-safe buffer that keeps the start and the end of what is written to it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._content = b""

    def append(self, chunk: bytes) -> None:
        with self._lock:
            content = self._content + chunk
            if len(content) > 3 * _STDERR_END_BYTES:
                content = content[:_STDERR_END_BYTES] + b"\n[...]\n" + content[-_STDERR_END_BYTES:]
            self._content = content

    def pop_text(self) -> str:
        """Return the content, and empty the buffer."""
        with self._lock:
            content, self._content = self._content, b""
        return content.decode(errors="replace")

    def pop_tail(self) -> str:
        """Return the last few words, where an error is usually named, and empty the buffer."""
        return " ".join(self.pop_text().split()[-25:])[-250:] or "nothing on stderr"


def read_line(pipe: BufferedReader) -> bytes:
    """Read a line, truncated at MAX_LINE_BYTES."""
    return pipe.readline(MAX_LINE_BYTES)


class Child[Message]:
    """Runs `command` without a shell. Threads do the blocking reads and writes.

    `read_message` reads one message from the child's stdout, and returns an empty one at its end.
    """

    def __init__(
        self,
        command: Sequence[str],
        stderr: StderrBuffer,
        read_message: Callable[[BufferedReader], Message],
    ) -> None:
        self._outgoing: queue.SimpleQueue[Sequence[Buffer]] = queue.SimpleQueue()
        self._incoming: queue.SimpleQueue[Message] = queue.SimpleQueue()
        # Reading one message ahead at most keeps excessive output in the pipe, not in memory.
        self._read_permits = threading.Semaphore()
        self._is_terminated = False
        self._watchdog = subprocess.Popen(
            [sys.executable, "-P", watchdog.__file__, str(os.getpid()), *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        _start_thread(self._write_stdin, self._watchdog.stdin)
        _start_thread(self._read_stdout, self._watchdog.stdout, read_message)
        self._stderr_thread = _start_thread(self._read_stderr, self._watchdog.stderr, stderr)

    def send(self, *chunks: Buffer) -> None:
        """Queue at least one chunk of bytes for the child's stdin."""
        self._outgoing.put(chunks)

    def close_stdin(self) -> None:
        self._outgoing.put(())

    def receive(self, deadline: float) -> Message:
        """Wait for a message until `time.monotonic()` reaches `deadline`.

        Returns:
            The next message.

        Raises:
            EOFError: The child has exited or closed its stdout.
            TimeoutError: The deadline has passed.
        """
        has_exited = False
        while (remaining := deadline - time.monotonic()) > 0:
            try:
                message = self._incoming.get(timeout=min(remaining, _POLL_SECONDS))
            except queue.Empty:
                # A grandchild may hold the pipe open after the child has died.
                if has_exited:
                    raise EOFError from None
                has_exited = self._watchdog.poll() is not None
                continue
            if not message:
                raise EOFError
            self._read_permits.release()
            return message
        raise TimeoutError

    def terminate(self, grace_seconds: float = 0.0) -> int | None:
        """Close the child's stdin, and after `grace_seconds` kill it and its descendants.

        Returns:
            Its exit code, or None if it had to be killed.
        """
        self.close_stdin()
        with suppress(subprocess.TimeoutExpired):
            self._watchdog.wait(grace_seconds)
        exit_code = self._watchdog.poll()
        while self._watchdog.poll() is None:
            watchdog.kill_descendants(self._watchdog.pid)
            with suppress(subprocess.TimeoutExpired):
                self._watchdog.wait(_POLL_SECONDS)
        self._is_terminated = True
        self._read_permits.release()
        self._stderr_thread.join(1)
        return exit_code

    def _write_stdin(self, pipe: IO[bytes]) -> None:
        """Write the queued chunks to `pipe` until `close_stdin` is called."""
        with suppress(OSError), pipe:
            while chunks := self._outgoing.get():
                pipe.writelines(chunks)
                pipe.flush()

    def _read_stdout(
        self, pipe: BufferedReader, read_message: Callable[[BufferedReader], Message]
    ) -> None:
        """Queue one message from `pipe` for each permit, until the child is terminated."""
        with pipe:
            while self._read_permits.acquire() and not self._is_terminated:
                self._incoming.put(read_message(pipe))

    @staticmethod
    def _read_stderr(pipe: BufferedReader, buffer: StderrBuffer) -> None:
        """Copy `pipe` to `buffer` until its end."""
        with pipe:
            for chunk in iter(pipe.read1, b""):
                buffer.append(chunk)


def _start_thread(target: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=target, args=arguments, daemon=True)
    thread.start()
    return thread
