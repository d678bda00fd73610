"""Time on one thread, through the public calls."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

import certify
import lpref
from benchmarks import baselines
from benchmarks.baselines import Baseline, copt, pyproximal, sigpy, spams
from benchmarks.sets import SHAPES
from benchmarks.table import Row, format_number, make_limit_row
from benchmarks.timing import (
    RADIUS_FRACTIONS,
    compute_norms,
    format_shape,
    make_inputs,
    run_power_pass,
    time_calls,
)
from certify.estimators.mle import mle
from certify.risk.measure import measure_risk, sparse_witness
from certify.risk.montecarlo import BLOCK_ENTRIES, Simulation, Stream

_SMOOTH_EXPONENTS = 1.1, 1.5, 3


def _measure_in_passes(
    shape: tuple[int, ...], exponents: tuple[float, ...], kind_count: int, limit: float
) -> Row:
    """Time the first `kind_count` inputs of `shape` at each p and radius, in power passes."""
    ratios = {}
    copies = []
    for kind, y in list(make_inputs(*shape).items())[:kind_count]:
        for p in exponents:
            norms = compute_norms(y, p)
            calls = [
                partial(certify.project, y, p, fraction * norms) for fraction in RADIUS_FRACTIONS
            ]
            pass_seconds, copy_seconds, *times = time_calls(
                partial(run_power_pass, y), y.copy, *calls, rounds=2
            )
            for fraction, elapsed in zip(RADIUS_FRACTIONS, times, strict=True):
                ratios[f"p = {p:.10g}, {kind}, radius {fraction}"] = elapsed / pass_seconds
                copies.append(elapsed / copy_seconds)
    exponent_list = ", ".join(f"{p:.10g}" for p in exponents)
    case = f"p = {exponent_list}; {format_shape(shape)}; {kind_count} kinds of y"
    units = (
        f"passes, or {format_number(float(np.median(copies)))} copies"
        if math.prod(shape) >= 10**5
        else "passes"
    )
    return make_limit_row(case, ratios, limit, units)


def benchmark_passes() -> Iterator[Row]:
    """Time the projector in units of one "pass", the time to compute |y|^1.37."""
    y = make_inputs(10**6)["Gaussian"]
    (pass_seconds,) = time_calls(partial(run_power_pass, y))
    yield Row("One power pass, d = 1e6", f"{format_number(pass_seconds * 1e3)} ms")
    for shape, exponents, kind_count, limit in (
        ((10**6,), _SMOOTH_EXPONENTS, 6, 4),
        ((10**5,), _SMOOTH_EXPONENTS, 6, 4),
        ((10**5,), (1.01, 10, 100), 2, 4),
        ((10**5,), (1 + 1e-9, 1e7), 2, 4),
        ((1000,), _SMOOTH_EXPONENTS, 6, 6),
        ((10**4, 10), _SMOOTH_EXPONENTS, 6, 15),
        ((10,), _SMOOTH_EXPONENTS, 6, 5),
        ((1000,), (0.1, 0.5, 0.9), 6, 50),
        ((10**6,), (0.1, 0.5, 0.9), 2, 50),
    ):
        yield _measure_in_passes(shape, exponents, kind_count, limit)


def benchmark_weights() -> Iterator[Row]:
    """Time a weighted ball against the unweighted one, each with radius 0.1 times the norm."""
    rng = np.random.default_rng(2027)
    for p in (1, 1.1, 1.5, 2, 4, math.inf):
        ratios = {}
        for shape in SHAPES:
            y = rng.standard_normal(shape)
            w = np.exp(rng.standard_normal(shape[1]) / 2)
            weighted = partial(certify.project, y, p, 0.1 * compute_norms(w * y, p), weights=w)
            our_seconds, plain_seconds = time_calls(
                weighted, partial(certify.project, y, p, 0.1 * compute_norms(y, p)), rounds=3
            )
            ratios[format_shape(shape)] = our_seconds / plain_seconds
        yield make_limit_row(f"Weighted ball; p = {p}", ratios, 4, "times the plain ball")


def _compare_with_libraries(case: str, p: float, d: int, limit: float, *libraries: Baseline) -> Row:
    """Return a row of our time over that of the fastest of `libraries`, on each input."""
    case += f", against {', '.join(library.__name__ for library in libraries)}"
    if len(baselines.filter_installed(*libraries)) < len(libraries):
        return Row(case, "needs the `bench` extra", f"≤ {limit:g}")
    ratios = {}
    inputs_by_kind = make_inputs(d)
    for kind, fraction in product(("Gaussian", "heavy-tailed", "sorted"), RADIUS_FRACTIONS):
        y = inputs_by_kind[kind]
        radius = float(fraction * compute_norms(y, p)) if p else math.ceil(fraction * d)
        calls = [library(y, p, radius) for library in libraries]
        our_seconds, *other_seconds = time_calls(
            partial(certify.project, y, p, radius), *calls, rounds=2
        )
        fastest = libraries[np.argmin(other_seconds)].__name__
        ratios[f"{kind}, radius {fraction}, {fastest}"] = our_seconds / min(other_seconds)
    return make_limit_row(case, ratios, limit, "of their time")


def benchmark_peers() -> Iterator[Row]:
    """Time p = 0, 1, 2 and inf against released libraries."""
    yield _compare_with_libraries("p = 1; d = 1e6", 1, 10**6, 0.5, spams, copt, sigpy)
    yield _compare_with_libraries("p = 1; d = 1e3", 1, 1000, 1, spams, copt, sigpy)
    yield _compare_with_libraries("p = 1; d = 10", 1, 10, 1, spams, copt, sigpy)
    yield _compare_with_libraries("p = 0; d = 1e6", 0, 10**6, 0.5, pyproximal)
    yield _compare_with_libraries("p = 2; d = 1e6", 2, 10**6, 1.25, pyproximal, copt, sigpy)
    yield _compare_with_libraries(
        "p = inf; d = 1e6", math.inf, 10**6, 1.25, pyproximal, copt, sigpy
    )


def benchmark_solvers() -> Iterator[Row]:
    """Time general-purpose solvers at p = 1.5, on the sizes that they can solve."""
    for solver in (baselines.nested_brentq, *baselines.filter_installed(baselines.cvxpy)):
        for d in (10, 1000):
            y = make_inputs(d)["Gaussian"]
            radius = float(0.1 * compute_norms(y, 1.5))
            our_call = partial(certify.project, y, 1.5, radius)
            call = solver(y, 1.5, radius)
            pass_seconds, our_seconds, other_seconds = time_calls(
                partial(run_power_pass, y), our_call, call, rounds=1
            )
            difference = np.abs(call() - our_call()).max() / np.abs(y).max()
            yield Row(
                f"{solver.__name__.replace('_', ' ')}; p = 1.5; d = {d:,}",
                f"{format_number(other_seconds / pass_seconds)} passes, "
                f"{format_number(other_seconds / our_seconds)} times our time; "
                f"differs by {difference:.0e}",
            )


def _measure_draw_cost(p: float, d: int) -> float:
    """Return the time of a Monte Carlo draw of the MLE's risk, over that of its noise alone."""
    row_count = max(1, BLOCK_ENTRIES // d)
    stream = Stream(0)
    simulation = Simulation(stream, 8 * row_count)
    theta = sparse_witness(p, d)
    sigma = d ** (-1 / max(p, 1))
    normal_seconds, total_seconds = time_calls(
        lambda: [stream.make_generator(i).standard_normal((row_count, d)).size for i in range(8)],
        partial(measure_risk, mle(p, d), theta, 2 * sigma, simulation, 1e-6),
    )
    return total_seconds / normal_seconds


def benchmark_sampling() -> Iterator[Row]:
    """Time a Monte Carlo draw against generating its normals."""
    for p in (1, 1.5, 2, 3):
        ratios = {f"d = {d:,}": _measure_draw_cost(p, d) for d in (1, 2, 5, 10, 100, 1000, 10**5)}
        yield make_limit_row(
            f"Monte Carlo draw; p = {p}; d = 1 to 1e5", ratios, 2.5, "times its normals"
        )


def benchmark_reference() -> Iterator[Row]:
    """Time the mpmath reference at 50 digits."""
    y = make_inputs(100)["Gaussian"]
    call = partial(lpref.project, y.tolist(), 1.37, float(0.1 * compute_norms(y, 1.37)), digits=50)
    (elapsed,) = time_calls(call)
    yield make_limit_row("`lpref`; p = 1.37; d = 100; 50 digits", {"": elapsed}, 0.5, "s")
