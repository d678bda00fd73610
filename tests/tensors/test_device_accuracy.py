"""The device solver against the golden vectors and the kernels, at the bounds of docs/sets.md."""

import json
import math
from functools import partial
from itertools import product

import numpy as np
import pytest

from certify.sets import LpBall, from_json, parse_set
from certify.tensors.device.problem import Problem, is_supported
from lpref import vectors
from lpref.vectors.store import DATA_DIRECTORY
from tests.sets.samples import make_inputs

pytestmark = pytest.mark.tensors
torch = pytest.importorskip("torch")
jax = pytest.importorskip("jax")

TOLERANCES = {"float64": 1e-14, "float32": 5e-7}
SCALES = {
    "float64": [
        *[(1, 1), (1e3, 1), (1e17, 1), (1e-3, 1), (3e307, 1), (3e307, 1e307)],
        *[(1e300, 1e300), (1e-280, 1e-280), (1e300, 1e-280), (1e-280, 1e300)],
    ],
    "float32": [(1, 1), (1e3, 1), (1e8, 1), (1e30, 1e-25), (5e37, 1e37), (1e-25, 1e-25)],
}
WIDE_WEIGHTS = "weights=[1e-50,3,1e50,2e-20,1e7]"
EXTREME_P_NAMES = ["ball:p=1.001", "ball:p=1000"]
NORM_BALL_NAMES = [
    *EXTREME_P_NAMES,
    *[f"ball:p={p}" for p in (1, 2, 3, "inf")],
    *[f"ball:p={p},center=[1,-2,0,0.5,3]" for p in (1, 2)],
    *[f"ball:p={p},{WIDE_WEIGHTS}" for p in (1, 1.3, "inf")],
    *[f"group:p={p}" for p in (1, "inf")],
]
SET_NAMES = [
    *NORM_BALL_NAMES,
    *["sphere:p=1", "sphere:p=2", "simplex", "simplex:cap=[1e308,0.5,0,1e308,0.3]", "soc"],
    *["halfspace:normal=[1,-2,0,3,0.1]", "hyperplane:normal=1"],
]


def run_in_torch(function, *arguments):
    """Apply `function` to each row under `vmap`, which selects the device solver."""
    return torch.vmap(function)(*map(torch.tensor, arguments)).numpy()


def run_in_jax(function, *arguments):
    with jax.enable_x64(arguments[0].dtype == np.float64):
        return np.asarray(jax.jit(function)(*arguments))


RUNNERS = {"torch": run_in_torch, "jax": run_in_jax}


def compute_error_ratios(constraint_set, y, x, expected, is_prox=False, flushes_subnormals=False):
    """Return for each row the error of `x` divided by the bound in docs/sets.md."""
    dtype = np.finfo(y.dtype)

    def compute_norms(array):
        rows = np.abs(array, dtype=np.longdouble).reshape(len(array), -1)
        is_euclidean = constraint_set.kind in ("group", "halfspace", "hyperplane")
        return np.hypot.reduce(rows, axis=1) if is_euclidean else rows.max(axis=1)

    center = constraint_set.parameters.get("center")
    if is_prox or center is not None or constraint_set.kind == "group":
        scales = np.maximum(compute_norms(y), np.abs(0 if center is None else center).max())
    elif constraint_set.kind == "ball":
        condition = 1 / (constraint_set.p - 1) if 1 < constraint_set.p < 2 else 1
        scales = np.minimum(compute_norms(y), condition * compute_norms(expected))
    elif constraint_set.kind in ("halfspace", "hyperplane", "soc"):
        scales = np.maximum(compute_norms(y), compute_norms(expected))
    else:
        scales = compute_norms(expected)
    underflow = 4 * (dtype.smallest_normal if flushes_subnormals else dtype.smallest_subnormal)
    errors = compute_norms(x.astype(np.longdouble) - expected)
    return errors / (TOLERANCES[y.dtype.name] * scales + underflow)


def make_scaled_inputs(constraint_set, dtype):
    """Return rows and sizes at each pair of `SCALES`."""
    rows = make_inputs(constraint_set)
    y = np.concatenate([rows * y_scale for y_scale, _ in SCALES[dtype]])
    sizes = np.repeat([1.1 * size for _, size in SCALES[dtype]], len(rows))
    return y.astype(dtype), sizes.astype(dtype)


def bind_size(constraint_set):
    name = constraint_set.size_parameter_name
    return lambda y, size: constraint_set.project(y, **({name: size} if name else {}))


@pytest.mark.parametrize(
    ("p", "dtype"),
    [group for group in vectors.stored() if is_supported(Problem("ball", group[0]), False, True)],
)
def test_ball_matches_golden_vectors(p, dtype):
    ball = LpBall(p)
    for case in vectors.load(p, dtype):
        if not 0 < case.d <= 1000:
            continue
        y = np.array([case.input()], dtype)
        x = run_in_torch(bind_size(ball), y, np.array([case.radius]))
        assert compute_error_ratios(ball, y, x, np.array([case.answer()])) <= 1, case.id


@pytest.mark.parametrize(
    "name",
    [
        "ball",
        "box",
        "group",
        "halfspace",
        "hyperplane",
        "orthant",
        "prox-ball",
        "prox-group",
        "simplex",
        "soc",
        "sphere",
    ],
)
def test_sets_match_golden_vectors(name):
    for line in (DATA_DIRECTORY / "sets" / f"{name}.jsonl").read_text().splitlines():
        case = json.loads(line)
        constraint_set = from_json(case["set"])
        step = case.get("step")
        y = np.array([case["y"]], float).astype(case["dtype"])
        function = (
            constraint_set.project if step is None else partial(constraint_set.prox, step=step)
        )
        x = run_in_torch(function, y)
        ratios = [
            compute_error_ratios(constraint_set, y, x, np.array([point], float), step is not None)
            for point in (case["x"], *case.get("ties", ()))
        ]
        assert min(ratios) <= 1 or (case.get("unique") is False and np.isfinite(x).all()), case[
            "id"
        ]


@pytest.mark.parametrize(
    ("name", "library", "dtype"),
    [
        *product(SET_NAMES, ["torch"], TOLERANCES),
        # Compilation is slow, and only float64 needs scalings that XLA might rearrange.
        *product([name for name in SET_NAMES if name not in EXTREME_P_NAMES], ["jax"], ["float64"]),
        *product(["simplex", "ball:p=1", "ball:p=2"], ["jax"], ["float32"]),
    ],
)
def test_projection_matches_kernels_at_extreme_scales(name, library, dtype):
    constraint_set = parse_set(name)
    y, sizes = make_scaled_inputs(constraint_set, dtype)
    project = bind_size(constraint_set)
    x = RUNNERS[library](project, y, sizes)
    expected = project(y.astype(float), sizes)
    assert compute_error_ratios(constraint_set, y, x, expected, False, library == "jax").max() <= 1


@pytest.mark.parametrize("dtype", TOLERANCES)
@pytest.mark.parametrize("name", NORM_BALL_NAMES)
def test_prox_matches_kernels_at_extreme_scales(name, dtype):
    constraint_set = parse_set(name)
    y, steps = make_scaled_inputs(constraint_set, dtype)
    x = run_in_torch(constraint_set.prox, y, steps)
    expected = constraint_set.prox(y.astype(float), steps)
    assert compute_error_ratios(constraint_set, y, x, expected, is_prox=True).max() <= 1


@pytest.mark.parametrize("library", RUNNERS)
@pytest.mark.parametrize("name", ["simplex", "simplex:cap=0.1", "ball:p=1", "ball:p=2", "ball:p=3"])
def test_long_rows_with_ties_meet_bounds(name, library, monkeypatch):
    for adapter in ("with_jax", "with_torch"):
        monkeypatch.setattr(f"certify.tensors.{adapter}.MAX_CPU_DEVICE_ENTRIES", math.inf)
    constraint_set = parse_set(name)
    y = np.full((3, 50_000), 0.1)
    y[0, 0] = 1.0999
    y[1] = 1e10 + np.arange(y.shape[1]) % 7 / 3
    y[2, 0] = 0.01
    sizes = np.array([1.0, 0.7, 4999.95 if "cap" in name else 3.0])
    project = bind_size(constraint_set)
    x = RUNNERS[library](project, y, sizes)
    assert compute_error_ratios(constraint_set, y, x, project(y, sizes)).max() <= 1
    p = getattr(constraint_set, "p", 1)
    norms = np.array([math.fsum(row**p) ** (1 / p) for row in x])
    np.testing.assert_allclose(norms, sizes, rtol=1e-14)


@pytest.mark.parametrize("library", RUNNERS)
@pytest.mark.parametrize("weight_dtype", TOLERANCES)
def test_weighted_l1_ball_resolves_tied_ratios_far_from_it(weight_dtype, library):
    rng = np.random.default_rng(0)
    y = np.float32(rng.integers(1, 2**20, 40) * 2.0 ** rng.integers(-20, 20, 40))
    ball = LpBall(1, weights=(y.astype(float) / 3).astype(weight_dtype))
    radii = np.float32(10.0 ** np.arange(-10, 25))
    y = np.tile(y, (len(radii), 1))
    x = RUNNERS[library](bind_size(ball), y, radii)
    assert compute_error_ratios(ball, y, x, ball.project(y.astype(float), radius=radii)).max() <= 1


def test_error_ratio_rejects_cancelling_formula():
    y = np.array([[1e8 + 0.1, 1e8]])
    simplex = parse_set("simplex:total=0.7")
    x = y - (y.sum() - 0.7) / 2
    assert compute_error_ratios(simplex, y, x, simplex.project(y)) > 1e3
