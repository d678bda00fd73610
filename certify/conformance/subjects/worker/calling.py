"""Calls the subject, and reports its side effects: printed text and overwritten arrays."""

from __future__ import annotations

import io
import os
import pickle
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

import numpy as np

from . import arrays, gradients, loading
from .arrays import SubjectArray
from .constants import ConstantCollector
from .lines import LineTracer
from .subject_files import SubjectFiles
from .wire import Message

_MAX_CAPTURED_CHARACTERS = 1000


class CapturingWriter(io.TextIOWrapper):
    """A replacement for stdout that forwards text to stderr, and captures the start of it."""

    captured_text = ""

    def write(self, text: str) -> int:
        """Write `text`, and append it to `captured_text` until that is full."""
        if len(self.captured_text) <= _MAX_CAPTURED_CHARACTERS:
            self.captured_text += text[:_MAX_CAPTURED_CHARACTERS]
        return super().write(text)


class _Snapshot(NamedTuple):
    """An `array` that the subject returned, and its `content` at that time."""

    array: SubjectArray
    content: bytes


class RequestHandler:
    """Loads the subject that a `setup` message names, and calls it once for each request."""

    def __init__(self, setup: Message) -> None:
        sys.path[:] = [str(Path.cwd()), *(setup["path"] or sys.path)]
        os.environ.update(setup["environment"], **{loading.WORKER_ENVIRONMENT_VARIABLE: "1"})
        # Pairs of a keyword, or "" if positional, and the role that is passed: y or a parameter.
        self._arguments = setup["arguments"]
        self._array_library = setup["array"]
        self._converter = (
            loading.import_attribute(*setup["converter"]) if setup["converter"] else np.asarray
        )
        self._keywords = pickle.loads(setup["keywords"].tobytes())
        if setup["target"]:
            self._function = loading.import_attribute(*setup["target"])
        else:
            self._function = pickle.loads(setup["function"].tobytes())
        loading.validate_signature(self._function, self._arguments, self._keywords, setup["stated"])
        self._subject_files = SubjectFiles(self._function)
        self._line_tracer = LineTracer(self._subject_files)
        raw_stdout = open(1, "wb", buffering=0, closefd=False)  # noqa: SIM115
        self._stdout = CapturingWriter(raw_stdout, "utf-8", "replace", line_buffering=True)
        self._previous_result: _Snapshot | None = None

    def find_constants(self) -> list[float]:
        """Return the absolute values of the numeric constants in the subject's code."""
        collector = ConstantCollector(self._subject_files, [self._function, self._keywords])
        return collector.collect_constants()

    def handle_request(self, request: Message) -> Message:
        """Run `request`; reply with the result or exception, line coverage and printed text."""
        self._stdout.captured_text = ""
        try:
            with redirect_stdout(self._stdout):
                reply = self._call_subject(request)
        except NotImplementedError as error:
            reply = {"skip": loading.describe_exception(error)}
        except loading.CallingConventionError as error:
            reply = {"wiring": str(error)}
        except ImportError as error:
            reply = {"wiring": f"a call raised {loading.describe_exception(error)}"}
        except BaseException as error:
            reply = {"error": loading.describe_exception(error)}
        coverage = self._line_tracer.pop_coverage_update()
        return {**reply, **coverage, "printed": self._stdout.captured_text}

    def _call_subject(self, request: Message) -> Message:
        """Reply with the subject's result, or with its VJP if `request` has a cotangent."""
        values = {role: self._convert_argument(request, role) for _, role in self._arguments}

        def call_with_y(y: SubjectArray) -> SubjectArray:
            """Call the subject on `y` and the request's other arguments, with line tracing."""
            call_values = {**values, "y": y}
            positional = [call_values[role] for keyword, role in self._arguments if not keyword]
            named = {keyword: call_values[role] for keyword, role in self._arguments if keyword}
            with self._line_tracer:
                return self._function(*positional, **named, **self._keywords)

        if "cotangent" in request:
            compute_vjp = gradients.VJP_BY_LIBRARY[self._array_library]
            cotangent = self._convert_argument(request, "cotangent")
            gradient = compute_vjp(call_with_y, values["y"], cotangent)
            return self._serialize_result(gradient, request["y"])
        input_arrays = [values[role] for role in values if isinstance(request[role], np.ndarray)]
        contents_before = list(map(_copy_bytes, input_arrays))
        result = call_with_y(values["y"])
        reply = self._serialize_result(result, request["y"])
        previous = self._previous_result
        self._previous_result = _Snapshot(result, _copy_bytes(result)) if "x" in reply else None
        reply["overwrote_input"] = list(map(_copy_bytes, input_arrays)) != contents_before
        reply["overwrote_earlier_answer"] = (
            previous is not None and _copy_bytes(previous.array) != previous.content
        )
        return reply

    def _convert_argument(self, request: Message, name: str) -> object:
        """Return `request[name]`, converted to the subject's array type if it is an array."""
        if not isinstance(request[name], np.ndarray):
            return request[name]
        layout = request["layout"] if name == "y" else "C"
        return arrays.to_subject_array(request[name], request["type"], layout, self._converter)

    def _serialize_result(self, result: SubjectArray, y: np.ndarray) -> Message:
        """Reply with `result` as a float array, or with its repr if it is unusable for `y`."""
        is_complex = y.dtype.kind == "c"
        accepted_kinds = "fiuOc" if is_complex else "fiuO"
        # The limit keeps an accidental broadcast from filling the pipe.
        max_size = 4 * y.size + 1000
        try:
            x = arrays.to_numpy(result)
            if result is None or x.dtype.kind not in accepted_kinds or x.size > max_size:
                raise TypeError
            if x.dtype.char not in "fdFD":
                x = x.astype(np.complex128 if is_complex else np.float64)
        except (TypeError, ValueError, RuntimeError):
            return {"unusable": f"{type(result).__name__}: {result!r:.200}"}
        dtype = arrays.get_dtype_name(result)
        return {"x": x, "dtype": dtype, "unjitted": self._is_unjitted_jax(result)}

    def _is_unjitted_jax(self, result: SubjectArray) -> bool:
        """Return whether `result` is a JAX array although the subject is not under `jax.jit`."""
        is_jax_array = type(result).__module__.startswith("jax")
        return is_jax_array and not type(self._function).__module__.startswith("jax")


def _copy_bytes(array: SubjectArray) -> bytes:
    """Return a copy of the contents of `array`, to detect later writes to it."""
    return bytes(arrays.to_numpy(array).tobytes())
