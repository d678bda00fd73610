from fractions import Fraction
from math import inf

import numpy as np
import pytest
from mpmath import mp

from lpref import jacobi, sets
from tests.lpref.sets import oracle
from tests.projection.nonconvex.brute_force import compute_distance_bracket

WEIGHTS = [1, 0.3, 7, 2]
CENTER = [0.5, -1e3, 0, 2]
NORMS = [
    *({"kind": "ball", "p": p, "weights": WEIGHTS, "center": CENTER} for p in (1, 1.3, 4, inf)),
    *({"kind": k, "p": p, "radius": 1.5} for k in ("group", "schatten") for p in (1, 1.5, inf)),
]
SETS = [
    *NORMS,
    {"kind": "ball", "p": 0.5, "center": CENTER},
    *({"kind": k, "p": p, "radius": 2} for k in ("group", "schatten") for p in (0, 0.5, 2)),
    *({"kind": "sphere", "p": p, "radius": 3} for p in (1, 2)),
    {"kind": "simplex", "total": 2},
    {"kind": "simplex", "total": 2, "cap": [0.25, 1, 0, 0.875]},
    {"kind": "box", "lower": [-1, 0, -inf, 0.5], "upper": 0.5},
    *({"kind": kind, "normal": CENTER, "offset": -0.3} for kind in ("halfspace", "hyperplane")),
    {"kind": "monotone", "lower": -0.2, "upper": 0.4},
    *({"kind": kind} for kind in ("orthant", "soc", "monotone", "psd")),
]


def format_test_id(description):
    return f"{description['kind']}{description.get('p', '')}"


def generate_inputs(description):
    rng = np.random.default_rng(0)
    shapes = {"psd": [(4, 4), (3, 3)], "group": [(4, 2), (3, 5)], "schatten": [(4, 3), (3, 5)]}
    for index, scale in enumerate((0.1, 1, 3, 1e9)):
        shape = shapes.get(description["kind"], [4, 4])[index % 2]
        yield (scale * rng.standard_normal(shape) + description.get("center", 0)).tolist()


def assert_within_bound(actual, expected, digits=30):
    with mp.workprec(600):
        difference, size = np.array(actual.x) - expected, abs(expected).max()
        error = (
            abs(difference).max()
            if difference.ndim == 1
            else oracle.compute_norm(difference.ravel())
        )
        # The oracle's own error is under 1e-48, and the backward error acts with a small slope.
        assert error <= actual.error_bound + 100 * actual.backward_error + 1e-48
        assert actual.error_bound <= max(size, 1e-20) / 10**digits


def test_every_kind_is_covered():
    assert {description["kind"] for description in SETS} == set(sets.KINDS)


@pytest.mark.parametrize("description", SETS, ids=format_test_id)
def test_projection_matches_oracle_within_bound(description):
    for y in generate_inputs(description):
        actual = sets.from_json(description).project(y, 30)
        assert_within_bound(actual, oracle.solve_operator(description, y))
        assert actual.complete or description["p"] < 1


@pytest.mark.parametrize("description", NORMS, ids=format_test_id)
def test_prox_matches_oracle_within_bound(description):
    for y in generate_inputs(description):
        actual = sets.from_json(description).prox(y, 0.75, 30)
        assert_within_bound(actual, oracle.solve_operator(description, y, 0.75))


def test_prox_is_stationary():
    y, w = [3, -4, 2.5], np.array([1, 0.5, 2])
    x = np.array(sets.from_json({"kind": "ball", "p": 3, "weights": w}).prox(y, 0.75).x)
    with mp.workdps(80):
        gradient = w**3 * x * abs(x) / mp.cbrt(sum(abs(w * x) ** 3)) ** 2
        assert abs(x - y + gradient * 0.75).max() < 1e-48


@pytest.mark.parametrize(
    "y",
    [
        np.ones((3, 4)),
        [[0, 2, 0], [2, 0, 0], [0, 0, -2]],
        [[1, 1], [1, 1 + 2**-52]],
        [[1e9, 1, 0], [0, 1, 1e-9], [0, 0, 0]],
        [[3], [4]],
        np.zeros((2, 2)),
    ],
)
def test_degenerate_matrices_match_oracle(y):
    descriptions = [norm for norm in NORMS if norm["kind"] != "ball"]
    if len(y) == len(y[0]):
        descriptions.append({"kind": "psd"})
    for description in descriptions:
        actual = sets.from_json(description).project(y, 30)
        assert_within_bound(actual, oracle.solve_operator(description, y))


@pytest.mark.parametrize("kind", ["group", "schatten"])
def test_nonconvex_matrix_distance_is_inside_brute_force_bracket(kind):
    y = np.array([[0.5, 0.1, 0], [0.1, -0.45, 0.1], [0, 0.2, 0.1]])
    a = np.linalg.norm(y, axis=1) if kind == "group" else np.linalg.svd(y)[1]
    x = np.array(sets.from_json({"kind": kind, "p": 0.6}).project(y, 20).x, float)
    low, high = compute_distance_bracket(a, 0.6)
    assert low <= np.sum((x - y) ** 2) <= high


@pytest.mark.parametrize("corruption", ["left", "values", "right", "dropped"])
@pytest.mark.parametrize(
    "description", [{"kind": "schatten", "p": 1}, {"kind": "psd"}], ids=format_test_id
)
def test_enclosure_is_valid_for_inaccurate_decomposition(description, corruption, monkeypatch):
    def compute_corrupted_svd(rows, bits, compute_svd=jacobi.compute_svd):
        left, values, expected = compute_svd(rows, bits)
        if corruption == "dropped":
            return left[1:], values[1:], expected[1:]
        target = {"left": left[0], "values": values, "right": expected[0]}[corruption]
        target[0] += target[0] // 1000
        return left, values, expected

    monkeypatch.setattr(jacobi, "compute_svd", compute_corrupted_svd)
    y = [[Fraction(v) for v in row] for row in ([1, 0.5], [0.25, -0.75])]
    (point,) = sets.from_json(description).enclose(y, 100).points
    for interval, value in zip(point, oracle.solve_operator(description, y).ravel(), strict=True):
        assert interval.low - 1e-50 <= value <= interval.high + 1e-50


@pytest.mark.parametrize(
    ("description", "y", "ties", "complete"),
    [
        ({"kind": "sphere", "p": 1}, [0.5, 0], [[0.75, -0.25]], True),
        ({"kind": "sphere", "p": 1}, [3, 0], [], True),
        ({"kind": "sphere", "p": 2}, [0, 0], [], False),
        ({"kind": "group", "p": 0}, [[3, 4], [5, 0]], [], False),
        ({"kind": "schatten", "p": 0}, [[1, 1], [1, -1]], [], False),
        ({"kind": "schatten", "p": 0.5}, [[2, 0], [0, 2]], [], False),
        ({"kind": "schatten", "p": 0, "radius": 2}, [[1, 1], [1, -1]], [], True),
    ],
)
def test_ties_are_listed_or_marked_incomplete(description, y, ties, complete):
    actual = sets.from_json(description).project(y)
    assert (actual.ties, actual.complete) == (ties, complete)


def test_simplex_handles_masked_and_large_entries():
    simplex = sets.from_json({"kind": "simplex", "total": 1})
    assert simplex.project([-inf, 1e300, 1e300, 0]).x == [0, 0.5, 0.5, 0]


@pytest.mark.parametrize(
    ("description", "y", "message"),
    [
        ({"kind": "cube"}, [1], "kind is one of"),
        ({"kind": "box", "lower": 0}, [1], "upper"),
        ({"kind": "box", "lower": 1, "upper": 0}, [1], "empty"),
        ({"kind": "simplex", "cap": 0.25}, [1, 2], "empty"),
        ({"kind": "simplex"}, [-inf], "empty"),
        ({"kind": "simplex"}, [inf], "finite"),
        ({"kind": "hyperplane", "normal": [0, 0], "offset": 1}, [1, 2], "must not be 0"),
        ({"kind": "ball", "p": 2, "center": [0]}, [1, 2], "has 1 entries"),
        ({"kind": "ball", "p": 2, "weights": [1, 0]}, [1, 2], r"weights\[1\] .* positive, got 0"),
        ({"kind": "psd"}, [[1, 2]], "square"),
        ({"kind": "group", "p": 1}, [[1, 2], [3]], "matrix"),
    ],
)
def test_error_names_invalid_argument(description, y, message):
    with pytest.raises(ValueError, match=message):
        sets.from_json(description).project(y)


@pytest.mark.parametrize("p", [1.5, 2])
def test_weighted_ball_is_proved_when_squared_axes_exceed_float_range(p):
    def project_at_scale(scale):
        ball = sets.from_json({"kind": "ball", "p": p, "radius": 3 * scale, "weights": [1.05, 1.4]})
        return [float(v / scale) for v in ball.project([-3e6 * scale, 2e7 * scale], 22).x]

    for exponent in (*range(505, 540, 3), *range(-520, -500, 3)):
        assert project_at_scale(2.0**exponent) == project_at_scale(1.0)
