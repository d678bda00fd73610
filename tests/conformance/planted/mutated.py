"""How many mutants are refuted: `python -m tests.conformance.planted.mutated [SEED]`.

Each subject of the gallery of sets, and each projection of `peers/textbook.py`, is changed by one
operator or constant at a time. A mutant counts if it is wrong on a call that the independent
sampler draws. The check is a reduced one, so the rate is a lower bound. It needs POSIX
timers.
"""

import ast
import inspect
import signal
import sys
from contextlib import contextmanager
from functools import cache
from types import FunctionType

import mpmath
import numpy as np

from certify.conformance.check_run import CORPUS_SIZE
from certify.conformance.generation.corpus import Corpus
from certify.conformance.generation.design import Design, DesignSize
from peers import textbook
from tests.conformance.direct import plan_spec
from tests.conformance.gallery.sets.right import RIGHT
from tests.conformance.planted.detection import is_refuted
from tests.conformance.planted.faults import list_ordinary_calls
from tests.conformance.planted.sets import SetSetup
from tests.mutation.mutants import iter_mutants

_MIN_DETECTION_RATE = 0.99
_TIMEOUT_SECONDS = 0.5  # Of CPU time. A mutated loop may not terminate.
_VISIBLE_ERROR = 1e-6
_WITNESS_COUNT = 40
_MAX_LENGTHS = {"gallery": 256, "textbook": 9}
_TEXTBOOK_SETUPS = {
    textbook.project_simplex: [SetSetup("simplex", "y,total,cap")],
    textbook.project_ball: [SetSetup(f"ball:p={p}", "y,p,radius,center") for p in (1, 1.5, 2, 0)],
    textbook.project_sphere: [SetSetup("sphere:p=2"), SetSetup("sphere:p=1")],
    textbook.project_box: [SetSetup("box")],
    textbook.project_halfspace: [SetSetup("halfspace")],
    textbook.project_soc: [SetSetup("soc")],
    textbook.project_monotone: [SetSetup("monotone")],
    textbook.project_group: [SetSetup("group:p=1")],
    textbook.project_schatten: [SetSetup("schatten:p=1")],
    textbook.project_psd: [SetSetup("psd")],
}


@contextmanager
def limit_cpu_time():
    """Raise TimeoutError in the block once it has run for `_TIMEOUT_SECONDS`."""

    def raise_timeout(*_):
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, raise_timeout)
    signal.setitimer(signal.ITIMER_VIRTUAL, _TIMEOUT_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def iter_mutated_functions(function, entry_points):
    """Yield each change, and `function` with it. Helpers that are no `entry_points` mutate too."""
    helpers = [function.__globals__.get(name) for name in function.__code__.co_names]
    own_functions = [function] + [
        helper
        for helper in helpers
        if isinstance(helper, FunctionType)
        and helper.__module__ == function.__module__
        and helper not in entry_points
    ]
    tree = ast.parse("\n".join(map(inspect.getsource, own_functions)))
    for definition in tree.body:
        definition.decorator_list = []
    for mutant in iter_mutants(ast.unparse(tree)):
        namespace = dict(function.__globals__)
        exec(compile(mutant.tree, "<mutant>", "exec"), namespace)
        yield mutant.change, namespace[function.__name__]


def wrap_function(function, source):
    """Return a subject that calls `function` with a timeout, in the numbers of its `source`."""

    def call_function(*arguments):
        with limit_cpu_time(), mpmath.workprec(80):
            if source == "textbook":
                return np.array(function(*map(textbook.to_mpf, arguments)), float)
            return function(*(np.copy(value) if np.ndim(value) else value for value in arguments))

    return call_function


def is_wrong(subject, call, is_convex):
    """Return whether `subject` raises on `call`, or returns a point that is no solution."""
    try:
        x = np.asarray(subject(call.array, *call.parameters.values()), float)
    except Exception:
        return True
    if x.shape != call.array.shape or not np.isfinite(x).all():
        return True
    allowed = _VISIBLE_ERROR * max(call.top, np.abs(call.right).max())
    if np.abs(x - call.right).max() <= allowed:
        return False
    excess = np.linalg.norm(x - call.array) - np.linalg.norm(call.right - call.array)
    return is_convex or excess > allowed or np.abs(call.solve(x) - x).max() > allowed


@cache
def plan_cases(setup, max_length, seed):
    """Return the cases of `setup` of up to `max_length` entries."""
    spec = plan_spec(**setup._asdict(), max_dimension=max_length)
    designed = Design(spec, seed, DesignSize(repeats=1)).iter_standard_cases()
    return list(filter(spec.supports_case, [*Corpus(spec, seed, CORPUS_SIZE).cases, *designed]))


def count_refuted(function, setups, source, entry_points, seed):
    """Return the number of wrong mutants of `function`, and the changes that no check refutes."""
    max_length = _MAX_LENGTHS[source]
    original = wrap_function(function, source)
    witnesses = {}
    for setup in setups:
        calls = [call for call in list_ordinary_calls(setup) if call.array.size <= max_length]
        is_convex = setup.plan_call()[0].is_convex
        witnesses[setup] = [
            (call, is_convex)
            for call in calls[:_WITNESS_COUNT]
            if not is_wrong(original, call, is_convex)
        ]
        # The control: the harness must not refute the original too.
        assert not is_refuted(original, setup, plan_cases(setup, max_length, seed)[::10]), setup
    wrong_count = 0
    missed = []
    for change, mutant in iter_mutated_functions(function, entry_points):
        subject = wrap_function(mutant, source)
        for setup in setups:
            if any(is_wrong(subject, *witness) for witness in witnesses[setup]):
                wrong_count += 1
                if not is_refuted(subject, setup, plan_cases(setup, max_length, seed)):
                    missed.append(change)
                break
    return wrong_count, missed


def list_gallery_setups():
    """Return the float64 setups of each subject of the gallery that has no built-in parameter."""
    setups = {}
    for function, options in RIGHT:
        if "dtype" not in options and options.get("args") != "y" and "[" not in options["set"]:
            setups.setdefault(function, []).append(SetSetup(**options))
    return setups


def main(seed=0):
    total = 0
    missed = []
    for source, setups in {"gallery": list_gallery_setups(), "textbook": _TEXTBOOK_SETUPS}.items():
        for function, own_setups in setups.items():
            count, changes = count_refuted(function, own_setups, source, setups, seed)
            print(f"{source} {function.__name__}: {count - len(changes)} of {count}", *changes)
            total += count
            missed += changes
    print(f"refuted {total - len(missed)} of {total}")
    return int(len(missed) > (1 - _MIN_DETECTION_RATE) * total)


if __name__ == "__main__":
    with np.errstate(all="ignore"):
        sys.exit(main(*map(int, sys.argv[1:])))
