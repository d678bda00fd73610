import math

import numpy as np
import pytest

from lpref import tolerance, vectors


def test_relative_tolerance_values_and_cap():
    assert tolerance.compute_relative_tolerance("float64", 2) == pytest.approx(
        3.670e-11, rel=1e-3, abs=0
    )
    assert tolerance.compute_relative_tolerance("float32", 1000) == pytest.approx(
        1.587e-4, rel=1e-3
    )
    assert tolerance.compute_relative_tolerance("float64", 10**8) == 1e-10


@pytest.mark.parametrize("dtype", tolerance.DTYPES)
def test_formats_match_numpy(dtype):
    float_format, info = tolerance.FORMATS[dtype], np.finfo(dtype)
    assert (float_format.eps, float_format.smallest, float_format.largest) == (
        info.eps,
        info.smallest_subnormal,
        info.max,
    )
    assert float_format.round(0.1) == float(np.array(0.1, dtype))


@pytest.mark.parametrize(
    ("p", "level", "scale"),
    [(1.5, "standard", 100), (1.5, "extreme", 2), (1.001, "extreme", 100), (1, "extreme", 1)],
)
def test_allowed_error_scale_depends_on_level(p, level, scale):
    assert tolerance.compute_allowed_error(100, 1, p, "float64", 2, level, 0.25) == 0.25 * scale


def test_zero_answer_allows_one_subnormal():
    assert tolerance.compute_allowed_error(2, 0, 1, "float32", 2, "extreme") == 2.0**-149


def test_is_decisive_rejects_over_one_percent():
    assert tolerance.is_decisive(0.01, 1)
    assert tolerance.is_decisive(1e-300, 0)
    assert not tolerance.is_decisive(0.011, 1)
    assert not tolerance.is_decisive(0.002, 0.1)


@pytest.mark.parametrize(
    ("y", "p", "radius", "dtype", "level"),
    [
        ([3e-6, -4e-6], 1, 1e-6, "float32", "standard"),
        ([2, 2], 100, 1, "float32", "standard"),
        ([0, 0], 2, 1, "float64", "standard"),
        ([1e6, 1], 0, 1, "float32", "standard"),
        ([9e3, 1], 1, 1, "float64", "standard"),
        ([9e3, 9e3], 1, 1, "float64", "extreme"),
        ([200, 1], math.inf, 1, "float32", "extreme"),
        ([1, -2], 1, 0, "float64", "extreme"),
        ([3e8, 1e8], 2, 1e8, "float64", "extreme"),
        ([2, 1e-13], 2, 1, "float64", "extreme"),
        ([2, 1], 1.001, 1, "float64", "extreme"),
        ([1.1, 1], 101, 1, "float64", "extreme"),
        ([2e4, 1e4], 100, 1e4, "float64", "extreme"),
        ([2e4, 1e4], 1.01, 1e4, "float64", "extreme"),
    ],
)
def test_classify_level(y, p, radius, dtype, level):
    assert tolerance.classify_level(y, p, radius, dtype) == level


def project_l1_by_sorting(y, radius):
    """Project by the textbook method, with a left-to-right sum in the precision of `y`."""
    magnitudes = np.sort(np.abs(y))[::-1]
    thresholds = (np.cumsum(magnitudes) - radius) / np.arange(1, len(y) + 1, dtype=y.dtype)
    return np.sign(y) * np.maximum(np.abs(y) - max(thresholds.max(), 0), 0)


@pytest.mark.parametrize("dtype", tolerance.DTYPES)
def test_textbook_method_passes_standard_but_not_extreme(dtype):
    max_ratios = dict.fromkeys(tolerance.LEVELS, 0.0)
    for case in vectors.load(1, dtype):
        if case.level == "standard" or case.family == "cancellation":
            x = project_l1_by_sorting(np.array(case.input(), dtype), case.radius)
            assert x.dtype == dtype
            ratio = np.abs(x - np.array(case.answer())).max() / case.allowed_error
            max_ratios[case.level] = max(max_ratios[case.level], ratio)
    assert max_ratios["standard"] < 0.25
    assert max_ratios["extreme"] > 1000


def test_relative_tolerance_matches_formula():
    formula = math.cbrt(2.0**-104) + 200 * 2.0**-52
    assert tolerance.compute_relative_tolerance("float64", 72) == pytest.approx(
        formula, rel=1e-12, abs=0
    )


def test_compute_kappa():
    assert [tolerance.compute_kappa(p) for p in (0.5, 1, 1.25, 2, 3)] == [1, 1, 4, 1, 1]


def test_round_overflows_only_beyond_largest_number():
    float_format = tolerance.FORMATS["float32"]
    assert [float_format.round(v) for v in (float_format.largest, 1e39, -1e39)] == [
        float_format.largest,
        math.inf,
        -math.inf,
    ]


def test_unknown_dtype_or_level_raises():
    with pytest.raises(ValueError, match="dtype"):
        tolerance.compute_relative_tolerance("float8", 2)
    with pytest.raises(ValueError, match="level"):
        tolerance.compute_allowed_error(1, 1, 2, "float64", 2, "easy")


# Each row moves one quantity from the last standard value to the first extreme one.
@pytest.mark.parametrize(
    ("last_standard", "first_extreme"),
    [
        ({"p": 0.1}, {"p": 0.09}),
        ({"p": 0.99}, {"p": 0.991}),
        ({"p": 1.01}, {"p": 1.009}),
        ({"p": 1}, {"p": 0.999}),
        ({"p": 0}, {"p": 0.001}),
        ({"p": 100}, {"p": 101}),
        ({"p": math.inf}, {"p": 1e300}),
        ({"y": [-1e-7]}, {"y": [-0.9e-7]}),
        ({"y": [0.0], "radius": 1e7}, {"y": [0.0], "radius": 1.1e7}),
        ({"y": [1e7], "p": 0, "radius": 1e9}, {"y": [1.1e7], "p": 0}),
        ({"y": [1.0, 1e-12, 0.0]}, {"y": [1.0, 0.9e-12, 0.0]}),
        ({"y": [6e3, -8e3]}, {"y": [6e3, -8.1e3]}),
        ({"y": [2e4], "radius": 2}, {"y": [2.1e4], "radius": 2}),
        ({"y": [5e3, 5e3], "p": 0.5}, {"y": [5e3, 5.1e3], "p": 0.5}),
        (
            {"y": [50.0], "counts": [4], "dtype": "float32"},
            {"y": [50.0], "counts": [5], "dtype": "float32"},
        ),
        ({"y": [800.0], "radius": 800, "p": 100}, {"y": [900.0], "radius": 900, "p": 100}),
        (
            {"y": [1 / 780], "radius": 1 / 780, "p": 1.01},
            {"y": [1 / 800], "radius": 1 / 800, "p": 1.01},
        ),
        ({"y": [28.0], "radius": 1 / 28, "p": 100}, {"y": [30.0], "radius": 1 / 30, "p": 100}),
    ],
)
def test_classify_level_at_boundaries(last_standard, first_extreme):
    defaults = {"y": [2.0, 1.0], "p": 2, "radius": 1, "dtype": "float64"}
    assert tolerance.classify_level(**defaults | last_standard) == "standard"
    assert tolerance.classify_level(**defaults | first_extreme) == "extreme"


def test_16_bit_formats():
    float16, bfloat, info = (
        tolerance.FORMATS["float16"],
        tolerance.FORMATS["bfloat16"],
        np.finfo("f2"),
    )
    assert (float16.eps, float16.smallest, float16.largest) == (
        info.eps,
        info.smallest_subnormal,
        info.max,
    )
    # A bfloat16 is the upper half of a float32.
    bits = (np.array([0x3F81, 1, 0x7F7F], np.uint32) << 16).view(np.float32).tolist()
    assert [1 + bfloat.eps, bfloat.smallest, bfloat.largest] == bits
    assert (float16.max_distance_ratio, bfloat.max_distance_ratio) == (100, 10)
    float32_tolerance = tolerance.compute_relative_tolerance("float32", 9)
    assert tolerance.compute_relative_tolerance("float16", 9) == float32_tolerance + 2**-8
    assert [tolerance.is_decisive(e, 2, "bfloat16") for e in (0.25, 0.26)] == [True, False]


@pytest.mark.parametrize("dtype", ["float16", "float32"])
def test_round_keeps_last_bit(dtype):
    float_format = tolerance.FORMATS[dtype]
    assert float_format.round(1 + 1.25 * float_format.eps) == 1 + float_format.eps
    assert float_format.round(1 + 0.4 * float_format.eps) == 1
