"""Validation of arguments: counts, scales, seeds, worker counts, probabilities and choices."""

import difflib
import os
from collections.abc import Collection, Iterable
from numbers import Real
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from certify.errors import InputError

Array = NDArray[np.float64]
NumericArray = NDArray[Any]  # Of any float or complex type.

MAX_COUNT = 10**18
MAX_SEED = 2**53  # A certificate is JSON, and many readers hold its numbers as float64.
MAX_WORKERS = 256
MIN_ALPHA = 1e-100
# Squares of these, times any count, stay within float64.
MIN_SCALE = 1e-60
MAX_SCALE = 1e60


def validate_integer(name: str, value: object, most: float = MAX_COUNT, least: int = 1) -> int:
    """Convert the argument `name` to an int. An integral float such as 1e9 is accepted.

    Returns:
        `value` as an int.

    Raises:
        InputError: `value` is None, not integral, or outside the closed range of the two limits.
    """
    if value is None:
        raise InputError(f"{name} is required")
    if not (_is_real(value) and least <= value <= most and value % 1 == 0):
        raise InputError(
            f"{name} must be a whole number from {least} to {most:.16g}, got {value!r}"
        )
    return int(value)


def validate_real(
    name: str, value: object, least: float = MIN_SCALE, most: float = MAX_SCALE
) -> float:
    """Convert the argument `name` to a float. The default range is safe to square in float64.

    Returns:
        `value` as a float.

    Raises:
        InputError: `value` is None, not real, or outside the closed range of the two limits.
    """
    if value is None:
        raise InputError(f"{name} is required")
    if not (_is_real(value) and least <= value <= most):
        raise InputError(f"{name} must be from {least:g} to {most:g}, got {value!r}")
    return float(value)


def validate_seed(seed: object) -> int:
    """Return `seed` as an int in [0, MAX_SEED], or raise InputError."""
    return validate_integer("seed", seed, MAX_SEED, least=0)


def validate_workers(workers: object) -> int:
    """Return the number of threads or processes to use; -1 selects all available cores."""
    if _is_real(workers) and workers == -1:
        return min(count_available_cores(), MAX_WORKERS)
    return validate_integer("workers, unless -1 for all cores,", workers, MAX_WORKERS)


def count_available_cores() -> int:
    """Count the cores that this process may use; a container can limit them."""
    return os.process_cpu_count() or 1


def require_alpha(alpha: object) -> None:
    """Raise InputError unless the error probability `alpha` is in [MIN_ALPHA, 1)."""
    if not (_is_real(alpha) and MIN_ALPHA <= alpha < 1):
        raise InputError(f"alpha must be at least {MIN_ALPHA} and below 1, got {alpha!r}")


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    """Raise InputError unless `value`, the argument `name`, is one of `choices`."""
    if not (isinstance(value, str) and value in choices):
        *leading_choices, last_choice = choices
        raise InputError(
            f"{name} must be {', '.join(leading_choices)} or {last_choice}, got {value!r}"
        )


def require_known_claims(claim_ids: Iterable[str], known_ids: Collection[str]) -> None:
    """Raise InputError, with the closest match, if `claim_ids` has an unknown id."""
    for claim_id in claim_ids:
        if claim_id not in known_ids:
            close_matches = difflib.get_close_matches(claim_id, known_ids, n=1)
            hint = (
                f"did you mean {close_matches[0]}?"
                if close_matches
                else "`certify claims` lists them"
            )
            raise InputError(f"no claim is called {claim_id!r}; {hint}")


def _is_real(value: object) -> TypeGuard[float]:
    return isinstance(value, Real)
