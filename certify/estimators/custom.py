"""Wraps a user's function as an `Estimator`, and validates what it returns."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from certify.arguments import Array
from certify.errors import InputError
from certify.estimators.base import Estimator

_AGREEMENT_RTOL = 1e-5  # About a hundred roundings of float32.
_REACH_RTOL = 1e-13
# A longer row is alone in its batch, and the independence check would triple its memory.
_MAX_CHECKED_ROW_LENGTH = 10**6


def wrap_function(
    function: Callable[..., object],
    name: str,
    model_parameters: Mapping[str, float],
    batched: bool = False,
) -> Estimator:
    """Wrap `function(y, ...)` as an estimator that validates every output.

    Nothing is assumed about the function, so its risk gets a lower confidence limit only.

    Args:
        function: The user's estimator.
        name: Its label in results and error messages.
        model_parameters: Values such as `sigma`. Each is passed by keyword if `function` has a
            parameter of that name.
        batched: Whether `function` takes a 2-D array of observations, rather than one vector.

    Returns:
        An estimator whose `apply` raises InputError if `function` raises, returns anything but
        finite real numbers in the shape of its input, or mixes the rows of a batch.
    """
    keywords = _select_keywords(function, name, model_parameters)

    def call_function(y: Array) -> Array:
        """Return the validated output of the user's function at `y`, as a new float64 array."""
        try:
            estimate = np.asarray(function(y, **keywords))
        except (Exception, SystemExit) as error:
            raise InputError(f"estimator {name} raised {type(error).__name__}: {error}") from error
        if estimate.shape != y.shape or estimate.dtype.kind not in "fiub":
            raise InputError(
                f"estimator {name} must return real numbers of shape {y.shape}, "
                f"got {estimate.dtype} of shape {estimate.shape}"
            )
        if not np.isfinite(estimate).all():
            index = np.argwhere(~np.isfinite(estimate))[0].tolist()
            raise InputError(
                f"estimator {name} returned NaN or infinity: "
                f"estimate{index} = {estimate[tuple(index)]}"
            )
        # Copy, since the function may return the same buffer each time.
        return estimate.astype(np.float64)

    if batched:
        return Estimator(name, _add_row_independence_check(call_function, name))
    return Estimator(name, lambda rows: np.array([call_function(y) for y in rows]))


def add_output_validation(estimator: Estimator) -> Estimator:
    """Return a copy of a user's `estimator` that validates each output, and its declared reach."""
    validated_apply = wrap_function(estimator.apply, estimator.name, {}, batched=True).apply

    def apply_within_reach(rows: Array) -> Array:
        """Return the estimates for `rows`, or raise InputError if a norm exceeds the reach."""
        estimates = validated_apply(rows)
        norms = np.linalg.norm(estimates, axis=1)
        if norms.max() > estimator.reach * (1 + _REACH_RTOL):
            raise InputError(
                f"estimator {estimator.name} returned a point beyond its reach: "
                f"row {norms.argmax()} has norm {norms.max()} > reach={estimator.reach}"
            )
        return estimates

    return replace(estimator, apply=apply_within_reach)


def are_estimates_close(first: Array, second: Array) -> bool:
    """Return whether two estimates differ by no more than reordered float32 arithmetic would."""
    return bool(np.abs(first - second).max() <= _AGREEMENT_RTOL * np.abs(first).max())


def _add_row_independence_check(
    function: Callable[[Array], Array], name: str
) -> Callable[[Array], Array]:
    """Return the batched `function`, with a check that no row's estimate depends on other rows.

    In every batch, the rows that `function` moves most and least are estimated again in a batch of
    two. One row would not suffice: the row that attains a maximum over the whole batch gets the
    same estimate again. A dependence raises InputError, which names the estimator by `name`.
    """

    def apply_with_check(rows: Array) -> Array:
        """Return the estimates for `rows`, or raise InputError if they depend on each other."""
        estimates = function(rows.copy())
        if len(rows) == 1 and rows.size > _MAX_CHECKED_ROW_LENGTH:
            return estimates
        displacements = np.abs(estimates - rows).max(axis=1)
        for index in {displacements.argmax(), displacements.argmin()}:
            pair = np.array([rows[index], rows[index, ::-1] / -2])
            estimate_in_pair = function(pair.copy())[0]
            if are_estimates_close(estimate_in_pair, estimates[index]):
                continue
            is_deterministic = are_estimates_close(estimate_in_pair, function(pair)[0])
            if not is_deterministic:
                # A randomised estimator cannot be compared with itself, so it gets one row a call.
                return np.concatenate([function(row[None]) for row in rows])
            raise InputError(
                f"estimator {name} must treat each row of a batch alone, but the estimate of row "
                f"{index} changed with the other rows; is axis=-1 missing?"
            )
        return estimates

    return apply_with_check


def _select_keywords(
    function: object, name: str, model_parameters: Mapping[str, float]
) -> dict[str, float]:
    """Return the `model_parameters` that `function` declares after its first parameter, y.

    Raises:
        InputError: If the estimator called `name` cannot be called with y and those keywords.
    """
    if not callable(function):
        raise InputError(f"estimator {name} is a {type(function).__name__}, not a function")
    try:
        signature = inspect.signature(function)
    except ValueError:
        return {}
    keyword_names = list(signature.parameters)[1:]
    keywords = {key: model_parameters[key] for key in keyword_names if key in model_parameters}
    try:
        signature.bind(None, **keywords)
    except TypeError as error:
        raise InputError(
            f"estimator {name} must take y, and may take {', '.join(model_parameters)} by name: "
            f"{error}"
        ) from None
    return keywords
