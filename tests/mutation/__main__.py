"""Mutation run over the code that a false certificate could come from.

python -m tests.mutation [SOURCE FILE]...

Every mutant is tried, so there is no sampling to seed. Exits with 1 if one survives its tests
without a reason in this directory's lists. Forks for speed, so this tool alone needs POSIX.
"""

import importlib
import multiprocessing
import os
import signal
import sys
import time
import tomllib
from importlib.machinery import SourceFileLoader
from itertools import batched
from pathlib import Path

import pytest

from tests.mutation.mutants import iter_mutants

TARGETS = {
    path: target
    for list_path in sorted(Path(__file__).parent.glob("*.toml"))
    for path, target in tomllib.loads(list_path.read_text("utf-8")).items()
}
STDOUT_DESCRIPTOR = 1
STDERR_DESCRIPTOR = 2
# Imported once, before forking.
PRELOADED_LIBRARIES = ("numpy", "scipy.stats", "numba", "mpmath", "flint", "hypothesis", "jinja2")


def start_tests(path, tree, timeout=600):
    """Fork a process that runs the tests of `path`, in which importing `path` executes `tree`."""

    def run_pytest():
        original_get_code = SourceFileLoader.get_code

        def get_code(loader, name):
            if Path(loader.path) == Path(path).resolve():
                return compile(tree, loader.path, "exec")
            return original_get_code(loader, name)

        SourceFileLoader.get_code = get_code
        for descriptor in (STDOUT_DESCRIPTOR, STDERR_DESCRIPTOR):
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        signal.alarm(timeout)
        sys.exit(pytest.main(["-x", "-p", "no:cacheprovider", *TARGETS[path]["tests"]]))

    process = multiprocessing.get_context("fork").Process(target=run_pytest)
    process.start()
    return process


def wait_for_success(process):
    """Wait for `process` to end, and return whether its exit code is 0."""
    process.join()
    return process.exitcode == 0


def count_unexplained_survivors(path):
    """Test every mutant of `path`; print and count the survivors not listed as harmless."""
    source = Path(path).read_text("utf-8")
    start_time = time.monotonic()
    if not wait_for_success(start_tests(path, source)):
        sys.exit(f"the tests of {path} fail before any mutation")
    # A mutant that loops for ever certifies nothing, so it counts as killed.
    timeout = 3 + round(5 * (time.monotonic() - start_time))
    mutants = list(iter_mutants(source))
    survivors = []
    for batch in batched(mutants, os.cpu_count(), strict=False):
        running = [(mutant, start_tests(path, mutant.tree, timeout)) for mutant in batch]
        survivors += [mutant for mutant, process in running if wait_for_success(process)]
    unexplained = [
        mutant for mutant in survivors if mutant.change not in TARGETS[path].get("harmless", {})
    ]
    print(
        f"{path}: {len(mutants)} mutants, {len(survivors)} survive, {len(unexplained)} unexplained"
    )
    for mutant in unexplained:
        print(f"  line {mutant.line}: {mutant.change}")
    sys.stdout.flush()
    return len(unexplained)


if __name__ == "__main__":
    for library in PRELOADED_LIBRARIES:
        importlib.import_module(library)
    sys.exit(1 if sum(map(count_unexplained_survivors, sys.argv[1:] or TARGETS)) else 0)
