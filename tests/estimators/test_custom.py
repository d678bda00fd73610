"""Wrapping and validating a user's function as an estimator."""

import numpy as np
import pytest

from certify.errors import InputError
from certify.estimators.custom import wrap_function

MODEL_PARAMETERS = {"p": 1.5, "radius": 2.0, "sigma": 0.25}
ROWS = np.arange(6.0).reshape(2, 3)


def test_wrap_function_passes_declared_model_parameters_by_keyword():
    estimator = wrap_function(
        lambda y, sigma, scale=3, *, p: y * sigma * scale + p, "f", MODEL_PARAMETERS
    )
    assert estimator.apply(ROWS).tolist() == (ROWS * 0.75 + 1.5).tolist()
    assert not estimator.nonexpansive


def test_wrap_function_passes_single_rows_unless_batched():
    def fill_with_ndim(y):
        return np.full(y.shape, y.ndim)

    assert (wrap_function(fill_with_ndim, "f", MODEL_PARAMETERS).apply(ROWS) == 1).all()
    assert (
        wrap_function(fill_with_ndim, "f", MODEL_PARAMETERS, batched=True).apply(ROWS) == 2
    ).all()


def test_wrap_function_copies_reused_output_buffer():
    buffer = np.empty(3)
    estimator = wrap_function(lambda y: np.negative(y, out=buffer), "f", MODEL_PARAMETERS)
    assert estimator.apply(ROWS).tolist() == (-ROWS).tolist()


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda y: y[:2], "shape"),
        (lambda y: 0.0, "shape"),
        (lambda y: y * 1j, "real numbers"),
        (lambda y: y + np.nan, "NaN"),
        (lambda y: {}["level"], "raised KeyError"),
        (lambda y, level: y, "missing a required argument: 'level'"),
        (3, "not a function"),
    ],
)
def test_error_names_estimator_and_cause(function, message):
    with pytest.raises(InputError, match=f"estimator mine .*{message}"):
        wrap_function(function, "mine", MODEL_PARAMETERS).apply(ROWS)


@pytest.mark.parametrize("row_count", [1, 50])
@pytest.mark.parametrize(
    "function",
    [
        lambda y: y / max(1, np.linalg.norm(y)),
        lambda y: y - y.mean(),
        lambda y: np.sort(y, axis=0),
        lambda y: y * (1 - 1 / len(y)),
    ],
)
def test_wrap_function_rejects_dependence_between_rows(function, row_count):
    rows = np.random.default_rng(0).standard_normal((row_count, 20))
    with pytest.raises(InputError, match="each row of a batch alone"):
        wrap_function(function, "f", MODEL_PARAMETERS, batched=True).apply(rows)


def test_wrap_function_rejects_maximum_over_batch():
    rows = np.random.default_rng(0).standard_normal((50, 20))
    with pytest.raises(InputError, match="each row of a batch alone"):
        wrap_function(lambda y: y / np.abs(y).max(), "f", MODEL_PARAMETERS, batched=True).apply(
            rows
        )


def test_independence_check_accepts_rounding_in_place_updates_and_randomness():
    generator = np.random.default_rng(0)
    rows, matrix = generator.standard_normal((2, 200, 200)).astype(np.float32)
    for function, expected in [
        (lambda y: y.astype(np.float32) @ matrix, rows @ matrix),
        (lambda y: np.negative(y, out=y), -rows),
        (lambda y: generator.random(y.shape) + len(y), np.full(rows.shape, 1.5)),
    ]:
        estimates = wrap_function(function, "f", MODEL_PARAMETERS, batched=True).apply(
            rows.astype(float)
        )
        assert np.abs(estimates - expected).max() <= 0.5
