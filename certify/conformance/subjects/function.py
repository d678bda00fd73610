"""A Python function, as a subject."""

import os
import pickle
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from certify.conformance.case import TestCase
from certify.conformance.result import CallResult
from certify.conformance.subjects import protocol
from certify.conformance.subjects.convention import Convention
from certify.conformance.subjects.process.child import Child
from certify.conformance.subjects.protocol import Message
from certify.conformance.subjects.remote import RemoteSubject
from certify.conformance.subjects.snippets import format_python_snippet
from certify.conformance.subjects.subject import validate_output
from certify.conformance.subjects.target import Target, find_target, pickle_function
from certify.conformance.subjects.timeouts import TimeoutPolicy
from certify.conformance.subjects.worker import loading, wire
from certify.errors import InputError

_IMPORT_SECONDS = 60.0
_WORKER_SCRIPT = Path(loading.__file__).with_name("__main__.py")
# The newest that every supported Python reads.
_PICKLE_PROTOCOL = 4


class Function(RemoteSubject[Message]):
    """A Python function under test, which runs in a worker process.

    `subject` is a callable, MODULE:FUNCTION or FILE.py:FUNCTION; `python` is its interpreter.
    """

    def __init__(
        self,
        subject: str | Callable[..., object],
        timeouts: TimeoutPolicy,
        convention: Convention | None = None,
        python: str | Path | None = None,
    ) -> None:
        if loading.WORKER_ENVIRONMENT_VARIABLE in os.environ:
            raise InputError("the subject's module starts a check whenever it is imported")
        self.target = Target.parse(subject) if isinstance(subject, str) else find_target(subject)
        if python and not self.target:
            raise InputError("with --python, name the subject as MODULE:FUNCTION or FILE.py:NAME")
        if python and not shutil.which(python):
            raise InputError(f"--python must name an interpreter, and {python} cannot be run")
        self.convention = convention = convention or Convention()
        self._python = str(python or sys.executable)
        converter = convention.converter
        pickled = b"" if self.target or isinstance(subject, str) else pickle_function(subject)
        self._setup_message = {
            "path": None if python else list(map(str, sys.path)),
            "environment": convention.environment,
            "target": self.target and [self.target.source, self.target.name],
            "function": np.frombuffer(pickled, np.uint8),
            "keywords": np.frombuffer(_pickle_keywords(convention), np.uint8),
            "converter": converter and [converter.source, converter.name],
            "array": convention.array,
            "arguments": convention.arguments,
            "stated": convention.is_explicit,
        }
        name = f"{self.target.source}:{self.target.name}" if self.target else None
        super().__init__(name or getattr(subject, "__qualname__", type(subject).__name__), timeouts)

    def format_snippet(self, cases: Sequence[TestCase]) -> str:
        setup = (
            self.target.format_import("project") if self.target else ["# project = your function"]
        )
        return format_python_snippet(setup, "project", self.convention, cases)

    def _launch_process(self) -> Child[Message]:
        child = Child([self._python, str(_WORKER_SCRIPT)], self.stderr, wire.read_message)
        timeout = max(_IMPORT_SECONDS, self.timeouts.timeout)
        try:
            child.send(*wire.encode_message(self._setup_message))
            message = child.receive(time.monotonic() + timeout)
            if "constants" in message:
                self.observations.constants = message["constants"]
                return child
            problem = message["wiring"]
        except TimeoutError:
            problem = f"it took over {timeout:g} s; raise --timeout if it needs longer"
        except EOFError:
            child.terminate(grace_seconds=1)
            problem = f"its process died: {self.stderr.pop_tail()}"
        except BaseException:
            child.terminate()
            raise
        child.terminate()
        raise InputError(f"cannot load {self.name}: {problem}")

    def _diagnose_first_request(self, child: Child[Message], timed_out: bool) -> None:
        """Do nothing, as the worker is known to follow its protocol."""

    def _exchange_messages(
        self, child: Child[Message], case: TestCase, deadline: float, stray_lines: list[str]
    ) -> CallResult:
        start_time = time.monotonic()
        arguments = self.convention.marshal_arguments(case)
        child.send(*wire.encode_message({**arguments, "type": case.dtype, "layout": case.layout}))
        message = child.receive(deadline)
        if "wiring" in message:
            raise InputError(f"cannot call {self.name}: {message['wiring']}")
        self.observations.record_reply(message, time.monotonic() - start_time)
        return replace(
            _parse_worker_reply(message, case),
            stdout=protocol.abbreviate_text(message["printed"]),
            overwrote_input=message.get("overwrote_input", False),
            overwrote_earlier_answer=message.get("overwrote_earlier_answer", False),
        )


def _parse_worker_reply(message: Message, case: TestCase) -> CallResult:
    """Return the output, fault or skip that the worker's `message` reports."""
    if "unusable" in message:
        return CallResult(fault="shape", reason=protocol.abbreviate_text(message["unusable"]))
    if "x" not in message:
        return protocol.parse_reply(message, case)
    return replace(validate_output(case, message["x"]), dtype=message["dtype"])


def _pickle_keywords(convention: Convention) -> bytes:
    try:
        return pickle.dumps(dict(convention.keywords), _PICKLE_PROTOCOL)
    except Exception as error:
        raise InputError(
            f"the constants of --with cannot be sent to the subject: {error}"
        ) from None
