"""The choice of the number of draws, for a confidence interval about 2% wide."""

import math
from collections.abc import Callable

from certify.risk.interval import Interval
from certify.risk.measure import MeasuredRisk
from certify.risk.montecarlo import Simulation, Stream

TARGET_WIDTH = 0.02
MAX_DEFAULT_DIMENSION = 10**7  # A longer vector needs gigabytes, and is drawn only on request.
# The default limits: about a quarter of a minute of the MLE on one core.
_MAX_ENTRIES = 5 * 10**8
_MAX_DRAWS = 2 * 10**7
# Tuned (test_draws.py): each pilot is 8 times the last, and is extrapolated at most 24-fold.
_MIN_DRAWS = 4
_PILOT_GROWTH = 8
_MAX_EXTRAPOLATION = 24


def get_draw_budget(d: int) -> int:
    """Return the default limit on the number of draws, for `d` random numbers a draw."""
    return max(_MIN_DRAWS, min(_MAX_DRAWS, _MAX_ENTRIES // d))


def compute_relative_width(interval: Interval, center: float) -> float:
    """Return the width of `interval` over `center`; if unbounded above, twice its lower half."""
    low, high = interval
    width = high - low if math.isfinite(high) else 2 * (center - low)
    return width / center if center > 0 else 0.0


def choose_draw_count(
    measure: Callable[[Simulation, float], MeasuredRisk],
    stream: Stream,
    max_draws: int,
    alpha: float,
) -> int:
    """Return the number of draws, up to `max_draws`, at which `measure` reaches the target width.

    It is extrapolated from growing pilot runs. They use substreams of `stream`, so the count is
    independent of the draws that are measured.
    """
    draws = max(_MIN_DRAWS, min(64, max_draws // _PILOT_GROWTH**2))
    previous_width = 0.0
    while True:
        pilot = measure(Simulation(stream.child(f"pilot {draws}"), draws), alpha)
        width = compute_relative_width(pilot.interval, pilot.mean)
        if width <= TARGET_WIDTH:
            return draws
        required_draws = draws * _estimate_required_growth(min(width, 1e9), previous_width)
        if required_draws <= draws * _MAX_EXTRAPOLATION or draws * _PILOT_GROWTH**2 > 2 * max_draws:
            return min(math.ceil(required_draws), max_draws)
        draws = draws * _PILOT_GROWTH
        previous_width = width


def _estimate_required_growth(width: float, previous_width: float) -> float:
    """Return the factor on the number of draws N that reduces `width` to `TARGET_WIDTH`.

    The model a/√N + b/N is fitted to the relative widths of the last two pilot runs.
    """
    root = math.sqrt(_PILOT_GROWTH)
    # The fit is noisy, so some of the width is always taken to fall slowly.
    linear_term = min(
        max((previous_width - root * width) / (_PILOT_GROWTH - root), 0.0), 0.95 * width
    )
    root_term = width - linear_term
    return (
        (root_term + math.sqrt(root_term**2 + 4 * linear_term * TARGET_WIDTH)) / (2 * TARGET_WIDTH)
    ) ** 2
