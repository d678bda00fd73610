import math

import numpy as np
import pytest

from certify.conformance.properties.ball import (
    compute_slack,
    measure_clipping_error,
    measure_excess_shrinkage,
    measure_infeasibility,
    measure_top_s_error,
    measure_variational_gap,
)
from certify.conformance.tolerance.answer import PROMISED_ACCURACY, Accuracy
from tests.conformance.answers import compute_allowed_error, has_threshold, make_answer, make_case

INF = math.inf


def test_allowed_error_depends_on_level():
    def get_allowed_error(y, accuracy):
        return make_answer(y, 3, 2, [2, 0], accuracy=accuracy).allowed_error

    assert get_allowed_error([1e3, 0], Accuracy(1e-6)) == pytest.approx(1e-3)
    assert get_allowed_error([3e6, 0], Accuracy(1e-6)) == pytest.approx(2e-6)
    assert get_allowed_error([1e3, 0], Accuracy()) == pytest.approx(3.67e-8, rel=1e-2)
    assert get_allowed_error([1e3, 0], PROMISED_ACCURACY["float64"]) == pytest.approx(
        2 * (1e-14 + 2**-48), abs=0, rel=1e-9
    )
    assert get_allowed_error([1e3, 0], PROMISED_ACCURACY["float32"]) == pytest.approx(1e-6)
    assert compute_allowed_error(Accuracy(1e-6), make_case([3], 2), 1) == pytest.approx(3e-6)
    assert make_answer([0], 2, 1, [0]).allowed_error == 1e-323
    assert (
        make_answer([1], 2, 1, [1], accuracy=Accuracy(1e-14)).relative_tolerance == 1e-14 + 2**-48
    )


def test_explicit_tolerance_scales_with_radius_at_zero_vector():
    assert compute_allowed_error(Accuracy(1e-6), make_case([0], 2, 3), 0) == pytest.approx(3e-6)
    for accuracy, p in ((Accuracy(), 2), (PROMISED_ACCURACY["float64"], 2), (Accuracy(1e-6), 0)):
        assert compute_allowed_error(accuracy, make_case([0], p, 3), 0) == 5e-324


def test_answer_is_decisive_only_if_nonzero_and_tight():
    assert make_answer([2, 0], 2, 0.5, [-0.5, 0], allowed=0.0049).is_decisive
    assert not make_answer([2], 2, 0.5, [0.5], allowed=0.0051).is_decisive
    assert not make_answer([0], 2, 1, [0]).is_decisive


def test_aligned_x_negates_wrong_signs():
    assert make_answer([2, -2, -2, 0, 0], 2, 1, [1, -1, 1, 3, -3]).aligned_x.tolist() == [
        1,
        1,
        -1,
        -3,
        -3,
    ]


@pytest.mark.parametrize(
    ("p", "solution"), [(0.5, [2.25, 0.25]), (1, [3, 1]), (2, [2.4, 3.2]), (INF, [4, 4])]
)
def test_infeasibility_and_excess_shrinkage_are_one_sided(p, solution):
    y = [-9, 9, 0]
    outside, inside = ([-solution[0] - step, solution[1] + step, 0] for step in (1e-9, -1e-9))
    assert has_threshold(measure_infeasibility, y, p, 4, outside, 1e-9)
    assert has_threshold(measure_excess_shrinkage, y, p, 4, inside, 1e-9)
    assert measure_infeasibility(make_answer(y, p, 4, inside, 1e-12)) == 0
    assert measure_excess_shrinkage(make_answer(y, p, 4, outside, 1e-12)) == 0


def test_excess_shrinkage_detects_moved_interior_point():
    assert has_threshold(measure_excess_shrinkage, [0.3, -0.4], 2, 1, [0.3, -0.39], 0.01)


@pytest.mark.parametrize(("p", "slack"), [(0.01, 99 * 2**-48), (0.5, 2**-48), (2, 0)])
def test_root_rounding_is_allowed_only_below_p_one(p, slack):
    def measure_ratios(step):
        outside, inside = (make_answer([2], p, 1, [1 + sign * step], 0) for sign in (1, -1))
        return measure_infeasibility(outside), measure_excess_shrinkage(inside)

    assert measure_ratios(0.9 * slack) == (0, 0)
    assert measure_ratios(1.1 * slack + 1e-15) == (INF, INF)


def test_any_nonzero_counts_at_p_zero():
    assert measure_infeasibility(make_answer([2, 1], 0, 1, [2, 0])) == 0
    assert measure_infeasibility(make_answer([2, 1], 0, 1, [2, 1e-300])) == INF


@pytest.mark.parametrize(("p", "expected"), [(4, 3), (0.25, 0.75)])
def test_promised_accuracy_bounds_norm(p, expected):
    answer = make_answer([-9], p, 2, [-2 * (1 + 3e-7)], accuracy=Accuracy(1e-7, is_promised=True))
    assert measure_infeasibility(answer) == pytest.approx(expected, rel=1e-5)
    tiny = [
        make_answer([1], p, 5e-324, [x], accuracy=PROMISED_ACCURACY["float64"])
        for x in (1e-323, 1.5e-323)
    ]
    assert measure_infeasibility(tiny[0]) == 0
    assert measure_infeasibility(tiny[1]) > 1


@pytest.mark.parametrize("scale", [1, 1e300, 1e-300])
def test_variational_gap_matches_formula(scale):
    y, x, e = [40 * scale, -10 * scale], [2 * scale, -1 * scale], 0.1
    gap = 3 * (38**3 + 9**3) ** (1 / 3) - (38 * 2 + 9)
    allowed = e * (3 * 2 ** (1 / 3) + 3 + 47 + 3 * 2 * e)
    actual = measure_variational_gap(make_answer(y, 1.5, 3 * scale, x, e * scale))
    assert actual == pytest.approx(gap / allowed)


def test_variational_gap_avoids_overflow_in_huge_ball():
    actual = measure_variational_gap(make_answer([3e-300, 0], INF, 1e300, [0, 0], 1e-301))
    assert actual == pytest.approx(6 * 3 / (0.1 * (6 * 2 + 3 + 0.6)))


def test_top_s_accepts_only_choices_among_ties():
    def measure_error(x):
        return measure_top_s_error(make_answer([1, -2, 2, -5], 0, 2, x, 0.5))

    assert measure_error([0, -2, 0, -5]) == measure_error([0, 0, 2, -5]) == 0
    assert measure_error([0, -2, 2, -5]) == measure_error([1, 0, 0, -5]) == 4
    assert measure_error([0, 0, 2, 5]) == 20


def test_clipping_error():
    assert measure_clipping_error(make_answer([3, -3, 1], INF, 2, [2, -2, 1], 0.5)) == 0
    assert measure_clipping_error(make_answer([3, -3, 1], INF, 2, [2, -3, 1], 0.5)) == 2


@pytest.mark.parametrize(
    ("expected", "offset", "resembles"),
    [
        ([4, 0], 3.9e-5, True),
        ([4, 0], 4.1e-5, False),
        ([0, 0], 1.9e-5, True),
        ([0, 0], 2.1e-5, False),
        ([2.001, 1], 0.9e-5, True),
        ([2.001, 1], 1.1e-5, False),
        ([2, 1], 0, False),
    ],
)
def test_resembles_requires_close_candidate_and_distant_solution(expected, offset, resembles):
    answer = make_answer([5, 1], 2, 4, [2, 1])
    assert answer.resembles(np.array([2, 1 + offset]), np.array(expected)) == resembles


def test_zero_radius_adds_no_allowed_error():
    assert compute_allowed_error(Accuracy(1e-6), make_case([0], 2, 0), 0) == 5e-324


def test_subnormal_entry_has_full_slack():
    answer = make_answer([2, 1], 0.1, 1, [1, 5e-324])
    assert compute_slack(answer, np.array([False, True])).tolist() == [5e-324]
