"""The line protocol: one JSON object a line, each way."""

import json
from contextlib import suppress
from typing import Any

import numpy as np
import orjson

from certify.conformance.case import TestCase
from certify.conformance.result import CallResult
from certify.conformance.subjects.convention import broadcast_vector_parameters
from certify.conformance.subjects.subject import validate_output
from certify.report.storage import to_strict_json

type Message = dict[str, Any]  # As decoded from another process, before validation.

_MAX_TEXT_LENGTH = 300


def encode_request(case: TestCase, request_id: str) -> bytes:
    """Encode `case` as one line, without its newline.

    Returns:
        Protocol 1 for the plain ball, and otherwise protocol 2. That has no top-level p or radius,
        so no adapter of protocol 1 answers it by mistake.
    """
    kind = case.constraint_set.kind
    parameters = to_strict_json(broadcast_vector_parameters(case.arguments, case.d))
    if kind == "ball" and parameters.keys() == {"p", "radius"}:
        header = {"protocol": 1, "id": request_id, **parameters}
    else:
        step = {"step": parameters.pop("step")} if "step" in parameters else {}
        header = {"protocol": 2, "id": request_id, "set": {"kind": kind, **parameters}, **step}
    # For long vectors orjson is fifteen times as fast as json. The spaces are those of json.
    y = orjson.dumps(np.ascontiguousarray(case.input_array), option=orjson.OPT_SERIALIZE_NUMPY)
    prefix = json.dumps(header | {"dtype": case.dtype}).removesuffix("}").encode()
    return prefix + b', "y": ' + y.replace(b",", b", ").replace(b"null", b'"-inf"') + b"}"


def decode_line(line: bytes | str) -> Message | None:
    """Return the JSON object on `line`, or None. Only json reads the NaN that Python writes."""
    for loads in (orjson.loads, json.loads):
        with suppress(ValueError, RecursionError):
            message = loads(line)
            return message if isinstance(message, dict) else None
    return None


def is_reply(message: Message) -> bool:
    """Return whether `message` has an output, a skip or an error."""
    return any(message.get(name) is not None for name in ("x", "skip", "error"))


def parse_reply(message: Message, case: TestCase) -> CallResult:
    """Return the result in a reply to `case`. Typed languages send unused fields empty."""
    if message.get("error") or (message.get("x") is None and message.get("error") == ""):
        return CallResult(fault="exception", reason=abbreviate_text(message["error"]))
    if message.get("skip") or message.get("x") is None:
        return CallResult(reason=abbreviate_text(message.get("skip") or "no reason given"))
    try:
        # JavaScript writes NaN as null, which NumPy reads back as NaN.
        x = np.array(message["x"], np.float64)
    except ValueError, TypeError, OverflowError:
        return CallResult(fault="garbled", reason="x is not a list of numbers")
    return validate_output(case, x)


def abbreviate_text(text: object) -> str:
    """Return a subject's `text` as one short line, or a placeholder if it is not text."""
    if isinstance(text, bytes):
        text = text[: 4 * _MAX_TEXT_LENGTH].decode(errors="replace")
    if not isinstance(text, str):
        return "no reason given"
    line = " ".join(text[: 4 * _MAX_TEXT_LENGTH].split())
    return line if len(line) <= _MAX_TEXT_LENGTH else f"{line[:_MAX_TEXT_LENGTH]}..."
