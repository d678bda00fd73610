"""Confirmation of a failure without the checker: its snippet is run against `peers.textbook`."""

import io
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout
from functools import partial
from itertools import islice
from typing import NamedTuple

import mpmath
import numpy as np

from certify.arguments import NumericArray
from certify.record import Finding
from peers import textbook
from peers.adapters import Value
from peers.textbook import MpfArray

# Thousands of roundings of float64, and still below any tolerance of the checker.
MIN_ERROR = 1e-12
MAX_BATCH_ITEMS = 100
_PARAMETER_NAMES = "p radius step total cap center weights lower upper normal offset".split()  # noqa: SIM905
_MATRIX_KINDS = ("group", "schatten", "psd")


class _Call(NamedTuple):
    """The parameters, input and result `x` of a call. `cotangent` is 0 unless x is a gradient."""

    parameters: Mapping[str, Value]
    x: NumericArray
    y: NumericArray
    cotangent: NumericArray


def confirm_failure(finding: Finding, kind: str, set_parameters: Mapping[str, Value]) -> str | None:
    """Run the snippet of a finding's counterexample, and compare what it prints with the textbook.

    Args:
        finding: A refuted finding.
        kind: The kind of set that was checked.
        set_parameters: The set's parameters, for those that the snippet does not define.

    Returns:
        The observed symptom, such as "off by 0.3", or None if the failure was not reproduced.
    """
    example = finding.counterexample
    failure_kinds = {group["kind"] for group in finding.details.get("failures", ())}
    if not example or failure_kinds & {"hang", "crash"}:
        return None
    # Each value that the snippet prints, with the snippet's variables at that moment.
    printed_values: list[tuple[Value, dict[str, Value]]] = []
    namespace: dict[str, Value] = {"print": lambda x: printed_values.append((x, dict(namespace)))}
    with redirect_stdout(io.StringIO()) as stdout, warnings.catch_warnings(action="ignore"):
        try:
            exec(example.snippet, namespace)
        except Exception as error:
            is_from_subject = "y" in namespace and not isinstance(error, NameError | ImportError)
            return f"raises {type(error).__name__}" if is_from_subject else None
    if finding.claim == "no-stray-output":
        return "prints" if stdout.getvalue() else None
    for result, variables in printed_values:
        x = _to_numpy(result)
        y = variables["y"]
        if x.shape != y.shape:
            return f"shape {x.shape}"
        if not np.isfinite(x).all():
            return "not finite"
        if finding.claim == "type-preserved" and x.dtype != y.dtype:
            return f"returns {x.dtype}"
        parameters = dict(set_parameters)
        parameters |= {name: variables[name] for name in _PARAMETER_NAMES if name in variables}
        if "radii" in variables:
            parameters["radius"] = variables["radii"]
        calls = _split_batch(kind, _Call(parameters, x, y, variables.get("cotangent", 0 * y)))
        max_error = max(_compute_error(kind, call) for call in islice(calls, MAX_BATCH_ITEMS))
        if max_error > MIN_ERROR:
            return f"off by {max_error:.2g}"
    return None


def _to_numpy(array: Value) -> NumericArray:
    """Convert an EagerPy, PyTorch, JAX or NumPy `array` to NumPy."""
    array = getattr(array, "raw", array)
    return np.asarray(array.detach() if hasattr(array, "detach") else array)


def _split_batch(kind: str, batch: _Call) -> Iterator[_Call]:
    """Yield one call for each vector of `batch`, or for each matrix if `kind` takes matrices."""
    shape = batch.x.shape
    item_shape = shape[-2:] if kind in _MATRIX_KINDS else (-1,)
    item_count = shape[0] if len(shape) > len(item_shape) else 1
    for index in range(item_count):
        parameters = dict(batch.parameters)
        if "radius" in parameters:
            parameters["radius"] = np.resize(parameters["radius"], item_count)[index]
        arrays = (batch.x, batch.y, batch.cotangent)
        x, y, cotangent = (array.reshape(item_count, *item_shape)[index] for array in arrays)
        yield _Call(parameters, x, y, cotangent)


def _compute_error(kind: str, call: _Call) -> float:
    """Return ‖x - expected‖∞ over ‖expected‖∞ (‖y‖∞ if that is 0); for a gradient, unscaled."""
    parameter_entries = (np.ravel(value) for value in call.parameters.values())
    magnitudes = np.abs(np.hstack([call.y.ravel(), *parameter_entries, 1.0]))
    exponents = np.log2(magnitudes[(magnitudes > 0) & (magnitudes < np.inf)])
    with mpmath.workprec(120 + 2 * int(np.ptp(exponents))):
        x, y, direction = (textbook.to_mpf(array) for array in (call.x, call.y, call.cotangent))
        parameters = {name: textbook.to_mpf(value) for name, value in call.parameters.items()}
        solve: Callable[..., MpfArray] = partial(textbook.solve_operator, kind, **parameters)
        y_max = max((abs(entry) for entry in y.flat if entry > -mpmath.inf), default=0) or 1
        if call.cotangent.any():
            h = y_max * mpmath.eps**0.25
            derivative = (solve(y + direction * h) - solve(y - direction * h)) / (2 * h)
            return float(abs(x - derivative).max())
        expected = solve(y)
        error = abs(x - expected).max()
        if kind == "sphere" or call.parameters.get("p") == 0:
            # Where nearest points tie, x is wrong only if it is off the set or farther away.
            excess = textbook.compute_norm(solve(x) - y) - textbook.compute_norm(expected - y)
            error = max(abs(x - solve(x)).max(), excess)
        # Bisection leaves rounding error where the answer is 0.
        expected_max = abs(expected).max()
        return float(error / (expected_max if expected_max > 2**20 * mpmath.eps * y_max else y_max))
