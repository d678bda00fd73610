"""The worker's entry point. The first message names the subject; each later one is one call."""

import os
import sys
from pathlib import Path
from types import ModuleType

_STDIN = 0
_STDOUT = 1
_STDERR = 2


def serve_requests() -> None:
    """Load the subject, then write one reply to stdout for each request until stdin closes."""
    # Move the protocol to private descriptors, so that the subject's own I/O cannot corrupt it.
    request_pipe = os.fdopen(os.dup(_STDIN), "rb")
    reply_pipe = os.fdopen(os.dup(_STDOUT), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), _STDIN)
    os.dup2(_STDERR, _STDOUT)

    from . import loading, wire
    from .calling import RequestHandler

    def send_reply(reply: wire.Message) -> None:
        reply_pipe.writelines(wire.encode_message(reply))
        reply_pipe.flush()

    try:
        handler = RequestHandler(wire.read_message(request_pipe))
        constants = handler.find_constants()
    except loading.CallingConventionError as error:
        send_reply({"wiring": str(error)})
        return
    except Exception as error:
        send_reply({"wiring": loading.describe_exception(error)})
        return
    sys.stdout.flush()
    send_reply({"constants": constants})
    while request := wire.read_message(request_pipe):
        send_reply(handler.handle_request(request))


if __name__ == "__main__":
    # This interpreter may not have certify, so register this directory as a top-level package.
    directory = Path(__file__).resolve().parent
    __package__ = "lp_certify_worker"
    sys.modules[__package__] = ModuleType(__package__)
    sys.modules[__package__].__path__ = [str(directory)]
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != directory]
    serve_requests()
