from dataclasses import replace

import numpy as np
import pytest

from certify.claims.aolaritei.lemmas.pathwise import (
    ProblemBatch,
    check_draws_in_event,
    check_every_draw,
    make_zero_control,
)
from certify.claims.claim import Context
from certify.risk.montecarlo import Stream

CONTEXT = Context(Stream(0), 0.0)
# ‖unprojected_mean‖ = 5 and ‖ξ‖ = 2, in four dimensions.
BATCH = ProblemBatch(
    estimator=lambda y: np.clip(y, -3, 3),
    unprojected_mean=np.array([[3.0, 4.0, 0.0, 0.0]]),
    theta=np.array([[3.0, 3.0, 0.0, 0.0]]),
    noise=np.array([[0.5, -1.5, 0.5, 1.25**0.5]]),
    sigma=np.array([1.5]),
    free_factor=np.array([1.0]),
)


def test_error_is_measured_from_mean():
    assert replace(BATCH, sigma=np.array([2.0])).compute_error()[0] == pytest.approx(
        [0, -3, 1, 5**0.5]
    )


def test_ratio_adds_derived_tolerance_and_clips_negative_right_side():
    tolerance = 4 * (3e-13 * 2 + 4 * 2.0**-52) * (5 + 1.5 * 2) ** 2
    ratios = BATCH.compute_ratio(np.array([tolerance]), np.array([-1, 0, tolerance]))
    assert ratios == pytest.approx([1, 1, 0.5], rel=1e-12)


@pytest.mark.parametrize(("max_ratio", "verdict"), [(1.0, "holds"), (1.001, "refuted")])
def test_one_ratio_above_one_refutes(max_ratio, verdict):
    ratios = np.array([0.0, max_ratio, 0.5])
    assert check_every_draw(CONTEXT, BATCH.estimator, 4, 3, lambda batch: ratios).verdict == verdict
    assert (
        check_draws_in_event(CONTEXT, 4, 3, lambda noise: (ratios > 0, ratios)).verdict == verdict
    )


def test_draws_outside_event_are_ignored():
    ratios = np.array([0.25, 7.0])
    assert check_draws_in_event(CONTEXT, 1, 2, lambda noise: (ratios < 1, ratios)).interval == (
        0.25,
        0.25,
    )
    assert (
        check_draws_in_event(CONTEXT, 1, 2, lambda noise: (ratios < 0, ratios)).verdict
        == "inconclusive"
    )


def test_draws_span_means_and_noise_levels():
    batches = []

    def record_batch(batch):
        batches.append(batch)
        return batch.sigma

    check_every_draw(CONTEXT, BATCH.estimator, 16, 1800, record_batch)
    (batch,) = batches
    assert batch.noise.shape == batch.unprojected_mean.shape == (1800, 16)
    assert (batch.theta == BATCH.estimator(batch.unprojected_mean)).all()
    mean_norms = np.linalg.norm(batch.unprojected_mean, axis=1)
    log_sizes = np.log([mean_norms, 4 * batch.sigma, batch.free_factor])
    assert log_sizes.mean(axis=1) == pytest.approx([0, 0, 0], abs=0.25)
    assert log_sizes.std(axis=1) == pytest.approx([1.5, 3, 1], rel=0.1)


def test_zero_control_replaces_estimator_and_keeps_mean():
    batches = []

    def record_batch(batch):
        batches.append(batch)
        return batch.sigma

    def check_estimator(context, draws, estimator):
        return check_every_draw(context, BATCH.estimator, 4, draws, record_batch, estimator)

    for draws in (3, 500):
        make_zero_control(check_estimator).check(CONTEXT, draws=draws)
    assert [len(batch.unprojected_mean) for batch in batches] == [3, 200]
    assert batches[0].theta.all()
    assert not batches[0].estimator(batches[0].unprojected_mean).any()
