"""The search for a hard mean among those with equal entries: their number and their size."""

import math
from collections.abc import Callable
from functools import cache, partial

from certify.errors import InputError
from certify.estimators.base import Estimator
from certify.risk.exact.closed_form import default_threshold
from certify.risk.exact.means import EqualEntries
from certify.risk.measure import MIN_RELATIVE_NOISE, losses
from certify.risk.model import Model
from certify.risk.montecarlo import Simulation, Statistic, Stream
from certify.risk.montecarlo.draws import MAX_DEFAULT_DIMENSION
from certify.risk.montecarlo.order_statistics import plan_order_statistic_loss

# Tuned: test_search_finds_entry_size_inside_ball.
_GRID_STEPS = 6
_INITIAL_SIZES = (0.5, 1, 2, 3, 4, 6, 9)
_MIN_LOG_STEP = 0.03
# At low noise most means are equally hard, and the origin is the simplest.
_TIE_TOLERANCE = 1e-6
_SEARCH_DRAWS = 2000
_SEARCH_ENTRIES = 10**6
_MIN_DEPTH = 1e-9


def find_hardest_sampled_mean(
    model: Model, estimator: Estimator, use_order_statistics: bool, stream: Stream
) -> EqualEntries:
    """Return the mean with equal entries at which the sampled risk of `estimator` is largest.

    Every candidate sees the same noise from `stream`, so the result's risk must be measured on
    other draws. `use_order_statistics` is valid for the MLE with p ≤ 1, for which the largest
    observations may suffice.

    Raises:
        InputError: d is too large to sample at any candidate.
    """
    noise = float(model.noise)

    def estimate_mean_loss(mean: EqualEntries) -> float:
        loss: Statistic
        if any(float(size) * MIN_RELATIVE_NOISE > noise for size, _ in mean.get_value_counts()):
            return -math.inf
        if use_order_statistics and (
            order_loss := plan_order_statistic_loss(model, mean, stream.child("kept"))
        ):
            loss = order_loss.compute_losses
            draw_length = order_loss.draw_length
        elif model.d <= MAX_DEFAULT_DIMENSION:
            loss = partial(losses, estimator, mean.to_vector(), noise)
            draw_length = model.d
        else:
            return -math.inf
        simulation = Simulation(stream, max(1, min(_SEARCH_DRAWS, _SEARCH_ENTRIES // draw_length)))
        return simulation.sample(loss, draw_length).mean

    hardest = find_hardest_mean(model, estimate_mean_loss)
    if model.d > MAX_DEFAULT_DIMENSION and estimate_mean_loss(hardest) == -math.inf:
        raise InputError(
            f"searching by sampling needs d up to {MAX_DEFAULT_DIMENSION:.0e}, got {model.d}"
        )
    return hardest


def find_hardest_mean(model: Model, risk: Callable[[EqualEntries], float]) -> EqualEntries:
    """Return a mean with equal entries at which `risk` is large, by a pattern search.

    It starts from the best of a grid in log k on the sphere and of sizes near the noise. It then
    refines k and the depth, which is how far the log size is below the sphere, until both steps are
    below `_MIN_LOG_STEP`. The origin is returned if it is as hard.
    """
    p = model.p
    noise = float(model.noise)
    max_count = model.d if p else int(model.radius)

    def get_max_size(k: int) -> float:
        return float(model.height(k)) if p else 3 * default_threshold(model) + 9 * noise

    def make_mean(k: int, depth: float) -> EqualEntries:
        # A depth too small to outweigh the rounding of the size counts as none.
        is_interior = depth > _MIN_DEPTH or not p
        return EqualEntries(model, k, get_max_size(k) * math.exp(-depth) if is_interior else None)

    step = math.log(max_count) / _GRID_STEPS
    starts = [(min(max_count, round(math.exp(j * step))), 0.0) for j in range(_GRID_STEPS + 1)]
    starts = [*starts, (max_count, 0.0)] if p else [(max_count, 0.0)]
    for size in (noise * multiple for multiple in _INITIAL_SIZES):
        if size < get_max_size(1):
            log_count = p * math.log(model.radius / size) if p else math.inf
            k = (
                max_count
                if log_count >= math.log(max_count)
                else max(1, math.floor(math.exp(log_count)))
            )
            starts.append(
                (k, max(0.0, math.log(get_max_size(k) / size)) if k == max_count else 0.0)
            )
    get_risk = cache(lambda point: risk(make_mean(*point)))
    best = max(starts, key=get_risk)
    depth_step = 0.5
    while max(step, depth_step) > _MIN_LOG_STEP:
        if step < 1:
            depth_step /= 2
        step /= 2
        k, depth = best
        counts = (math.floor(k * math.exp(-step)), math.ceil(k * math.exp(step))) if p else ()
        neighbors = [(min(max(count, 1), max_count), depth) for count in counts]
        best = max(
            [best, *neighbors, (k, depth + depth_step), (k, max(0.0, depth - depth_step))],
            key=get_risk,
        )
    origin = EqualEntries(model, 0)
    return origin if risk(origin) >= get_risk(best) * (1 - _TIE_TOLERANCE) else make_mean(*best)
