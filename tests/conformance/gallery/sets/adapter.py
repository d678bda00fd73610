"""Serves a subject of this gallery over protocol 2: `python -m ...adapter FUNCTION`."""

import json
import sys

import numpy as np

from tests.conformance.gallery.sets import right, wrong


def serve_requests(function, parameter_names):
    """Answer each JSON line on stdin by calling `function` with its `parameter_names`."""
    for request in map(json.loads, sys.stdin):
        arguments = {
            name: np.array(value, float).astype(request["dtype"])
            if np.ndim(value)
            else float(value)
            for name, value in (request | request["set"]).items()
            if name in parameter_names
        }
        if request["set"].get("p") == 0:
            arguments["radius"] = int(arguments["radius"])
        try:
            reply = {"x": np.asarray(function(**arguments)).tolist()}
        except Exception as error:
            reply = {"error": repr(error)}
        print(json.dumps({"id": request["id"]} | reply), flush=True)


if __name__ == "__main__":
    np.seterr(all="ignore")
    subject = getattr(wrong, sys.argv[1], None) or getattr(right, sys.argv[1])
    serve_requests(subject, subject.__code__.co_varnames[: subject.__code__.co_argcount])
