"""One vector in chunks: the same bits on any number of threads, and the same accuracy."""

import math
from functools import partial

import numpy as np
import pytest

import certify
from certify.errors import InputError
from certify.projection.kernels import smooth
from certify.projection.kernels.chunking import CHUNK_SIZE, map_chunks
from certify.projection.kernels.dispatch import NO_SOLVER_INFO
from certify.projection.kernels.l1 import band, threshold
from certify.sets import Simplex
from tests.projection.hard_cases import RADIUS_REGIMES, compute_error_ratios, draw_case

D = 4 * CHUNK_SIZE + 5
parametrize_p = pytest.mark.parametrize("p", [0.5, 1, 1.5, 2, math.inf])


@pytest.fixture(scope="module")
def y():
    return np.random.default_rng(0).standard_normal(D)


@parametrize_p
def test_long_result_is_independent_of_worker_count(y, p):
    radius = 0.05 * np.linalg.norm(y, p)
    serial, parallel = (certify.solve(y, p, radius, workers=n) for n in (1, 3))
    assert serial.x.tobytes() == parallel.x.tobytes() == certify.project(y, p, radius).tobytes()
    assert (serial.inside, serial.multiplier) == (False, parallel.multiplier)
    assert np.linalg.norm(serial.x, p) == pytest.approx(radius, 1e-12)


@parametrize_p
def test_non_finite_entry_is_reported_in_any_chunk(y, p):
    for index, bad in ((1, math.nan), (D - 1, math.nan), (CHUNK_SIZE + 1, -math.inf)):
        corrupted = y.copy()
        corrupted[index] = bad
        with pytest.raises(InputError, match=rf"y\[{index}\]"):
            certify.project(corrupted, p, workers=2)


@pytest.mark.parametrize("p", [1, 2, math.inf])
def test_accuracy_for_chunked_vector(p):
    rng = np.random.default_rng(1)
    for distribution in ("gaussian", "nearly equal"):
        for regime in RADIUS_REGIMES:
            case = draw_case(rng, p, distribution, regime, D)
            assert max(compute_error_ratios(case).values()) <= 1, case


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("fraction", [1e-9, 0.01, 0.6])
@pytest.mark.parametrize("kind", ["Gaussian", "unlike its sample", "tied", "masked"])
def test_band_search_matches_full_search(y, kind, fraction, dtype):
    index = np.arange(D)
    y = {
        "Gaussian": y,
        "unlike its sample": np.where(index // 8 % 61, 3 * y, y),
        "tied": np.round(y),
        "masked": np.where(index % 3, y - 9, -math.inf),
    }[kind].astype(dtype)
    for signed in [True] if kind == "masked" else [True, False]:
        x = np.empty_like(y)
        expected = np.empty_like(y)
        radius = fraction * D / 2
        assert band.project_long(
            signed, y, 1.0, radius, x, NO_SOLVER_INFO, partial(map_chunks, map)
        )
        project_unchunked = (
            threshold.project_simplex_rows if signed else threshold.project_ordinary_rows
        )
        y.setflags(write=False)
        assert project_unchunked(
            y[None], 1.0, np.array([radius]), expected[None], NO_SOLVER_INFO, None
        )
        assert np.abs(x - expected).max() <= 20 * np.finfo(dtype).eps * np.abs(expected).max()


def test_long_simplex_is_independent_of_worker_count(y):
    x = Simplex(1000).project(y)
    assert x.tobytes() == Simplex(1000).project(y, workers=2).tobytes()
    assert math.fsum(x) == pytest.approx(1000, 1e-14)
    for bad in (math.nan, math.inf):
        with pytest.raises(InputError, match=rf"y\[{D - 9}\]"):
            Simplex(1000).project(np.where(np.arange(D) == D - 9, bad, y))


def test_summary_merges_chunks_with_different_ranges(y):
    y = np.append(
        np.zeros(CHUNK_SIZE),
        y[: 2 * CHUNK_SIZE + 9] * np.repeat([1, 1e-3, 50], [CHUNK_SIZE, CHUNK_SIZE, 9]),
    )
    radius = 0.2 * np.linalg.norm(y, 1.5)
    x = np.empty_like(y)
    order = np.random.default_rng(0).permutation(len(y))
    assert smooth.project_long(y, 1.5, radius, x, NO_SOLVER_INFO, partial(map_chunks, map))
    assert x[order].tobytes() == certify.project(y[order], 1.5, radius).tobytes()
