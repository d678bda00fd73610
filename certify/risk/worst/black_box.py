"""The risks of a user's coordinatewise function, by quadrature of its values.

Nothing is known of the function between the points tried, so these risks are `tested` only.
Sizes are in units of the noise.
"""

import math
from collections.abc import Iterable
from functools import cache

import numpy as np
from flint import arb

from certify.arguments import Array
from certify.errors import InputError
from certify.estimators.base import Estimator
from certify.estimators.custom import are_estimates_close
from certify.risk.exact.means import RunLengthMean
from certify.risk.interval import Interval
from certify.risk.method import RiskMethod
from certify.risk.model import Model
from certify.risk.worst import WorstRisk
from certify.risk.worst.rules import BRANCH_AND_BOUND, maximize_risk_sum

# Means up to _MAX_TABULATED_MEAN share one table, whose bins each summarize
# _POINTS_PER_BIN values of the function.
_MAX_TABULATED_MEAN = 32
_WINDOW = 12
_BIN_WIDTH = 2.0**-8
_POINTS_PER_BIN = 32
# A jump at 9σ is located to half of 2⁻¹³, which moves the mass beyond it by 0.06%.
_QUADRATURE_ERROR = 1e-3
_MAX_MEAN = 1e11  # Beyond this, float64 no longer resolves a bin.
_GRID_RATIO = 1.05
_GROWTH_RATIO = 1.01  # A risk that grows by more in the last decade of sizes counts as unbounded.
_SHORT_TEST_LENGTH = 257


class BlackBoxRule:
    """A user's estimator that is declared coordinatewise. The constructor tests that claim."""

    def __init__(self, model: Model, estimator: Estimator) -> None:
        self.model = model
        self._estimator = estimator
        self._noise = float(model.noise)
        y = _make_midpoint_grid(_MAX_TABULATED_MEAN + _WINDOW, _BIN_WIDTH / _POINTS_PER_BIN)
        values = self._apply_estimator(y)
        self._require_coordinatewise(y, values)
        bins = values.reshape(-1, _POINTS_PER_BIN)
        self._bin_centers = _make_midpoint_grid(_MAX_TABULATED_MEAN + _WINDOW, _BIN_WIDTH)
        self._bin_means = bins.mean(axis=1)
        self._bin_variances = bins.var(axis=1)
        self._get_unit_risk = cache(self._integrate_unit_risk)

    def compute_risk(self, entries: Iterable[tuple[arb | float, int]]) -> Interval:
        """Return the risk at the mean with these (value, count) `entries`, and zeros elsewhere."""
        size_counts = [(float(value) / self._noise, count) for value, count in entries]
        for size, _ in size_counts:
            if abs(size) > 2 * _MAX_MEAN:
                raise InputError(
                    f"the mean has an entry of {size:.3g} times the noise; above "
                    f"{_MAX_MEAN:.0e} times, the noise is rounded away"
                )
        size_counts.append((0.0, self.model.d - sum(count for _, count in size_counts)))
        total = self._noise**2 * sum(
            count * self._get_unit_risk(size) for size, count in size_counts
        )
        return Interval(total * (1 - _QUADRATURE_ERROR), total * (1 + _QUADRATURE_ERROR))

    def compute_worst_risk(self) -> WorstRisk:
        """Return bounds on the worst-case risk over the ball.

        The upper bound is infinite if the risk still grows where the noise is rounded away.
        """
        model = self.model
        unit_risk = self._get_unit_risk
        extent = float(model.extent) if model.p else math.inf
        max_size = min(extent, _MAX_MEAN)

        def compute_size_risk(size: float) -> float:
            return max(unit_risk(size), unit_risk(-size))

        def bound_cell_risk(left: float, right: float) -> float:
            """Bound the risk on a cell. A decrease may hide a peak, so it counts as an increase."""
            return compute_size_risk(left) + abs(compute_size_risk(right) - compute_size_risk(left))

        large_sizes = np.geomspace(
            _MAX_TABULATED_MEAN,
            _MAX_MEAN,
            round(math.log(_MAX_MEAN / _MAX_TABULATED_MEAN, _GRID_RATIO)),
        )
        nodes = np.append(np.arange(0, _MAX_TABULATED_MEAN, 0.125), large_sizes)
        high, sizes = maximize_risk_sum(
            model,
            compute_size_risk,
            bound_cell_risk,
            [*nodes[nodes < max_size].tolist(), max_size],
            0.0,
        )
        if extent > max_size and (
            compute_size_risk(max_size) > _GROWTH_RATIO * compute_size_risk(max_size / 10)
        ):
            high = math.inf
        value_counts = [
            (max(size, -size, key=unit_risk) * self._noise, count) for size, count in sizes
        ]
        mean = RunLengthMean.fit_to_ball(model, value_counts)
        return WorstRisk(
            Interval(
                self.compute_risk(mean.get_value_counts()).low, high * (1 + _QUADRATURE_ERROR)
            ),
            mean,
            RiskMethod.QUADRATURE,
            BRANCH_AND_BOUND,
        )

    def _integrate_unit_risk(self, size: float) -> float:
        """Return one coordinate's risk at the signed mean `size` in unit noise (midpoint rule)."""
        if abs(size) <= _MAX_TABULATED_MEAN:
            start, stop = self._bin_centers.searchsorted([size - _WINDOW, size + _WINDOW])
            z = self._bin_centers[start:stop] - size
            loss = np.square(self._bin_means[start:stop] - size) + self._bin_variances[start:stop]
        else:
            z = _make_midpoint_grid(_WINDOW, _BIN_WIDTH)
            loss = np.square(self._apply_estimator(size + z) - size)
        return float(np.average(loss, weights=np.exp(-z * z / 2)))

    def _apply_estimator(self, y: Array) -> Array:
        """Return the estimates for the observations `y`, both in units of the noise."""
        values: Array = self._estimator.apply(self._noise * y[None])[0] / self._noise
        return values

    def _require_coordinatewise(self, y: Array, values: Array) -> None:
        """Raise InputError unless shuffled subsets of `y` get the same estimates, `values`."""
        order = np.random.default_rng(0).permutation(len(y))
        for indices in (
            order[: len(y) // 8],
            order[:_SHORT_TEST_LENGTH],
            *order[:_SHORT_TEST_LENGTH, None],
        ):
            if not are_estimates_close(values[indices], self._apply_estimator(y[indices])):
                raise InputError(
                    f"estimator {self._estimator.name} is not coordinatewise: an entry's estimate "
                    "changed with its index, the other entries or their number. For the "
                    "dimension, declare a parameter d"
                )


def _make_midpoint_grid(half_width: float, step: float) -> Array:
    """Return the midpoints of the cells of width `step` in [-`half_width`, `half_width`]."""
    return np.arange(-half_width + step / 2, half_width, step, dtype=np.float64)
