"""The fast routes for 0 < p < 1 against the safeguarded search, which the reference verifies."""

import numpy as np
import pytest

import certify
from certify.projection.kernels.dispatch import NO_SOLVER_INFO
from certify.projection.kernels.nonconvex import ordinary, safeguarded
from certify.projection.kernels.nonconvex.fit import fit_large_root
from certify.projection.kernels.solver_info import allocate_solver_info, view_solver_info

RNG = np.random.default_rng(0)
DISTRIBUTIONS = {
    "gaussian": RNG.standard_normal,
    "heavy": RNG.standard_cauchy,
    "nearly equal": lambda shape: 1 + RNG.random(shape) * 10 ** RNG.uniform(-6, 0, (shape[0], 1)),
    "ties and zeros": lambda shape: (
        RNG.integers(-3, 4, shape) * (np.arange(shape[1]) % 61 != 30) + 0.0
    ),
    "sparse": lambda shape: RNG.standard_normal(shape) * (RNG.random(shape) < 0.1),
}


def assert_matches_safeguarded_search(y, p, radii):
    """Assert that `certify.solve` agrees with the safeguarded search on each row of `y`."""
    actual = certify.solve(y, p, radii)
    expected_x = np.empty_like(y)
    solver_info = allocate_solver_info(len(y))
    assert safeguarded.project_rows(y.view(), p, radii, expected_x, solver_info)
    actual_objective, expected_objective = (
        np.sum(v * (v - 2 * y), axis=1, dtype=np.longdouble) for v in (actual.x, expected_x)
    )
    assert np.all(actual_objective - expected_objective <= 1e-14 / p * abs(expected_objective))
    np.testing.assert_allclose(actual.x, expected_x, rtol=0, atol=1e-9 * abs(y).max())
    np.testing.assert_array_equal(actual.inside, view_solver_info(solver_info).inside)
    np.testing.assert_allclose(
        actual.log_multiplier, view_solver_info(solver_info).log_multiplier, rtol=0, atol=1e-6
    )
    assert actual.x[actual.inside].tobytes() == y[actual.inside].tobytes()


@pytest.mark.parametrize("p", [0.05, 0.3, 0.49, 0.5, 0.51, 0.7, 0.95])
@pytest.mark.parametrize("kind", DISTRIBUTIONS)
def test_short_vectors_match_safeguarded_search(p, kind):
    for d, row_count in ((2, 2000), (3, 2000), (10, 1000), (70, 100), (301, 20)):
        y = DISTRIBUTIONS[kind]((row_count, d))
        assert_matches_safeguarded_search(
            y, p, (np.sum(abs(y) ** p, axis=1) * RNG.uniform(0, 1.1, row_count)) ** (1 / p)
        )


@pytest.mark.parametrize("p", [0.06, 0.08, 0.09, 0.12])
def test_heads_one_ulp_above_marginal_entry_match_safeguarded_search(p):
    """The heads reach its fold, and at these radii the minimum is in the cell before it."""
    y = RNG.uniform(1, 2, (4000, 1)) * np.ones(3)
    y[:, 1:] = np.nextafter(y[:, 1:], 2)
    radii = y[:, 0] * 3 ** (1 / p) * (1 - p) / (2 - p) * RNG.uniform(1, 1.05, len(y))
    x = certify.project(y, p, radii)
    sorted_x = np.empty_like(y)
    assert safeguarded.project_rows(y, p, radii, sorted_x, allocate_solver_info(len(y)))
    np.testing.assert_allclose(*(np.sum((v - y) ** 2, axis=1) for v in (x, sorted_x)), rtol=1e-12)


@pytest.mark.parametrize("p", [0.01, 0.5, 0.99])
@pytest.mark.parametrize("kind", DISTRIBUTIONS)
def test_long_vectors_match_safeguarded_search(p, kind):
    y = DISTRIBUTIONS[kind]((5, 40_000))
    y[1, 30] *= 1e4  # An outlier in the sample misleads the choice of entries.
    budgets = np.sum(abs(y) ** p, axis=1) * [1e-4, 0.02, 0.3, 0.9, 1.1]
    assert_matches_safeguarded_search(y, p, np.minimum(budgets, 1e300**p) ** (1 / p))


@pytest.mark.parametrize("p", [0.3, 0.5, 0.9])
def test_ordinary_search_solves_most_gaussian_vectors(p):
    y = RNG.standard_normal((2000, 10))
    x = np.empty((2000, 10))
    y.setflags(write=False)
    radii = 0.1 * np.linalg.norm(y, p, axis=1)
    ordinary.project_rows(y, (fit_large_root(p), 0.0), radii, x, NO_SOLVER_INFO, None)
    assert np.isnan(x[:, 0]).mean() < 0.05
