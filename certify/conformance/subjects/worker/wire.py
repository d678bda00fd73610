"""Messages to and from the worker: a line of JSON, then the bytes of the arrays that it lists."""

from __future__ import annotations

import json
from typing import Any, Dict

import numpy as np

# The values are JSON values or NumPy arrays.
Message = Dict[str, Any]


def encode_message(message: Message) -> list[Any]:
    """Return the buffers to write for `message`: a JSON header line, then each array's bytes."""
    arrays = {name: value for name, value in message.items() if isinstance(value, np.ndarray)}
    header = {name: value for name, value in message.items() if name not in arrays}
    header["arrays"] = [[name, array.dtype.str, array.shape] for name, array in arrays.items()]
    return [json.dumps(header).encode() + b"\n", *map(_view_as_bytes, arrays.values())]


def read_message(pipe: Any) -> Message:
    """Return the next message of the buffered binary stream `pipe`, or {} if it ends first."""
    line = pipe.readline()
    if not line.endswith(b"\n"):
        return {}
    message: Message = json.loads(line)
    for name, dtype, shape in message.pop("arrays"):
        message[name] = array = np.empty(shape, dtype)
        if pipe.readinto(_view_as_bytes(array)) < array.nbytes:
            return {}
    return message


def _view_as_bytes(array: np.ndarray) -> memoryview:
    """Return the bytes of `array` in C order; they share its memory if it is C-contiguous."""
    return array.ravel().view(np.uint8).data
