"""A program in any language, as a subject."""

import os
import shlex
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress

from certify.conformance.case import TestCase
from certify.conformance.result import CallResult
from certify.conformance.subjects import protocol
from certify.conformance.subjects.process.child import MAX_LINE_BYTES, Child, read_line
from certify.conformance.subjects.remote import RemoteSubject, describe_exit_code
from certify.conformance.subjects.snippets import format_shell_snippet
from certify.conformance.subjects.timeouts import TimeoutPolicy
from certify.errors import InputError

_FLUSH_SECONDS = 1.0


class Program(RemoteSubject[bytes]):
    """A program under test, which implements the line protocol.

    A string `command` is split into arguments as a shell would, but no shell runs it.
    """

    def __init__(self, command: str | Sequence[str], timeouts: TimeoutPolicy) -> None:
        self.argv = _split_command(command) if isinstance(command, str) else list(map(str, command))
        if not self.argv:
            raise InputError("--command is empty; give the program and its arguments")
        super().__init__(shlex.join(self.argv), timeouts)

    def format_snippet(self, cases: Sequence[TestCase]) -> str:
        requests = [protocol.encode_request(case, str(n)) for n, case in enumerate(cases, 1)]
        return format_shell_snippet(self.argv, requests)

    def _launch_process(self) -> Child[bytes]:
        executable, *_ = self.argv
        if "\0" in self.name or not shutil.which(executable):
            raise InputError(
                f"cannot run {executable!r}. --command uses no shell: give an executable "
                "(./NAME in this directory), or an interpreter first"
            )
        return Child(self.argv, self.stderr, read_line)

    def _exchange_messages(
        self, child: Child[bytes], case: TestCase, deadline: float, stray_lines: list[str]
    ) -> CallResult:
        request_id = f"case-{self._request_count}"
        child.send(protocol.encode_request(case, request_id), b"\n")
        while True:
            line = child.receive(deadline)
            message = protocol.decode_line(line)
            is_echo = bool(message and "y" in message)
            if message and protocol.is_reply(message):
                if message.get("id") == request_id:
                    return protocol.parse_reply(message, case)
                reason = f"a reply without the request's id: {protocol.abbreviate_text(line)}"
            elif len(line) >= MAX_LINE_BYTES:
                reason = f"a line longer than the limit of {MAX_LINE_BYTES >> 20} MiB"
            elif not is_echo and f'"{request_id}"'.encode() in line and b"{" in line:
                # The request has had its line, so the two sides are still synchronized.
                return CallResult(fault="garbled", reason=protocol.abbreviate_text(line))
            elif not is_echo and _starts_like_reply(line):
                reason = protocol.abbreviate_text(line)
            else:
                if line.strip() and not stray_lines:
                    stray_lines.append(protocol.abbreviate_text(line))
                continue
            self.stop()
            return CallResult(fault="garbled", reason=reason)

    def _diagnose_first_request(self, child: Child[bytes], timed_out: bool) -> None:
        if timed_out:
            child.close_stdin()
            with suppress(TimeoutError, EOFError):
                if protocol.decode_line(child.receive(time.monotonic() + _FLUSH_SECONDS)):
                    raise InputError(
                        f"{self.name} replied only once its input was closed: it must read one "
                        "line at a time, and flush stdout after each reply"
                    )
            return
        # A program that fails with no request at all is not failing on the request.
        if exit_code := self._launch_process().terminate(grace_seconds=5):
            raise InputError(
                f"{self.name} stops with {describe_exit_code(exit_code)} before any request: "
                f"{self.stderr.pop_tail()}"
            )


def _starts_like_reply(line: bytes) -> bool:
    """Return whether `line` could begin a malformed or pretty-printed reply."""
    return line.lstrip().startswith((b'{"id"', b'{"x"')) or line.strip() == b"{"


def _split_command(command: str) -> list[str]:
    """Split `command` as a POSIX shell would, but with no comments, nor escapes on Windows."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    if os.sep == "\\":
        lexer.escape = ""
    try:
        return list(lexer)
    except ValueError as error:
        raise InputError(f"--command {command!r:.60} cannot be split: {error}") from None
