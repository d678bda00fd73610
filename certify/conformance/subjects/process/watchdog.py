"""Runs a subject, and ends all its processes when it ends or when the checker does.

As a script it takes the checker's process id and the subject's command, and exits as the subject
did. The subject inherits its standard streams.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_POLL_SECONDS = 0.1
SIGNAL_EXIT_BASE = 128  # As in a shell, exit code 128 + n stands for signal n.


def kill_descendants(pid: int) -> int:
    """Kill every living descendant of the process `pid`, and return their number."""
    killed_count = 0
    with suppress(psutil.Error):
        for descendant in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                if descendant.status() != psutil.STATUS_ZOMBIE:
                    descendant.kill()
                    killed_count += 1
    return killed_count


def _kill_when_orphaned(checker_pid: int) -> None:
    """Wait until the checker exits, and then kill the descendants of this process."""
    parent_pid = os.getppid()
    while os.getppid() == parent_pid and psutil.pid_exists(checker_pid):
        time.sleep(_POLL_SECONDS)
    kill_descendants(os.getpid())


def _supervise_command(checker_pid: int, command: list[str]) -> int:
    """Run `command`, kill any processes that it leaves, and return its exit code."""
    if sys.platform == "linux":
        # Orphans, even detached ones, then become children of this process and can be found.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        subject = subprocess.Popen(command, start_new_session=True)
    except OSError as error:
        print(error, file=sys.stderr)
        return 127
    # The checker must see the end of a pipe as soon as the subject closes it.
    os.close(0)
    os.close(1)
    threading.Thread(target=_kill_when_orphaned, args=[checker_pid], daemon=True).start()
    exit_code = subject.wait()
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(subject.pid, signal.SIGKILL)
    while kill_descendants(os.getpid()):
        time.sleep(_POLL_SECONDS / 100)
    return exit_code


if __name__ == "__main__":
    exit_code = _supervise_command(int(sys.argv[1]), sys.argv[2:])
    os._exit(exit_code if exit_code >= 0 else SIGNAL_EXIT_BASE - exit_code)
