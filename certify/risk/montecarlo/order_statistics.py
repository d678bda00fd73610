"""Draws of the MLE's loss for p ≤ 1, at a cost that does not grow with d.

This MLE keeps only the largest observations. Where the mean is 0 it therefore suffices to draw the
top order statistics, and to draw more for a row until the remaining observations provably are set
to 0. The loss has exactly the distribution that it has when all d coordinates are drawn.
"""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from certify.arguments import Array
from certify.estimators.mle import mle
from certify.risk.exact.means import Mean
from certify.risk.model import Model
from certify.risk.montecarlo import Stream

# Neither affects the distribution of the loss.
# A row of _MAX_ORDER_STATISTICS takes two megabytes.
_MAX_ORDER_STATISTICS = 2**17
_PILOT_DRAWS = 8
# Far above the rounding error of a sum of _MAX_ORDER_STATISTICS powers.
_MARGIN = 1 + 1e-6


@dataclass(frozen=True)
class OrderStatisticLoss:
    """The MLE's loss, from the largest observations of the zero coordinates.

    Attributes:
        model: A model with p ≤ 1.
        entries: The non-zero entries of the mean.
        order_count: How many order statistics of the zero coordinates are drawn at first.
    """

    model: Model
    entries: Array
    order_count: int

    @property
    def draw_length(self) -> int:
        """The number of normals per draw: 1 per entry, 2 per order statistic, and 1 as a seed."""
        return len(self.entries) + 2 * self.order_count + 1

    def compute_losses(self, normals: Array) -> Array:
        """Return one draw of the loss for each row of `normals`, of length `draw_length`."""
        signal, spacings = self._split_normals(normals)
        # The last column seeds any further draws that the rows need.
        generator = np.random.default_rng(normals[0, -1].view(np.uint64))
        result = np.empty(len(normals))
        rows = np.arange(len(normals))
        while rows.size:
            y = self._build_observations(signal[rows], spacings)
            x = self._project_rows(y)
            is_complete = self._find_complete_rows(y, x)
            x[:, : len(self.entries)] -= self.entries
            result[rows] = np.einsum("ij,ij->i", x, x)
            rows = rows[~is_complete]
            drawn_count = spacings.shape[1]
            extra_spacings = generator.standard_exponential(
                (rows.size, min(drawn_count, self._zero_count - drawn_count))
            )
            spacings = np.hstack([spacings[~is_complete], extra_spacings])
        return result

    def is_sufficient(self, normals: Array) -> bool:
        """Return whether no row of `normals` needs more than `order_count` order statistics."""
        y = self._build_observations(*self._split_normals(normals))
        return bool(
            self._find_complete_rows(y, self._project_rows(y) if self.model.p == 1 else y).all()
        )

    @property
    def _zero_count(self) -> int:
        return self.model.d - len(self.entries)

    def _split_normals(self, normals: Array) -> tuple[Array, Array]:
        """Return the observed non-zero entries, and a standard exponential per order statistic."""
        k = len(self.entries)
        squares = np.square(normals[:, k:-1])
        spacings = (squares[:, : self.order_count] + squares[:, self.order_count :]) / 2
        return self.entries + float(self.model.noise) * normals[:, :k], spacings

    def _build_observations(self, signal: Array, spacings: Array) -> Array:
        """Return `signal` followed by the largest zero-mean observations, in decreasing order.

        They come from the exponential `spacings` by Rényi's representation of order statistics.
        """
        remaining = self._zero_count - np.arange(spacings.shape[1])
        probabilities = -np.expm1(-np.cumsum(spacings / remaining, axis=1))
        return np.hstack(
            [signal, -float(self.model.noise) * scipy.special.ndtri(probabilities / 2)]
        )

    def _project_rows(self, y: Array) -> Array:
        return mle(self.model.p, y.shape[1], self.model.radius).apply(y)

    def _find_complete_rows(self, y: Array, x: Array) -> NDArray[np.bool_]:
        """Return whether the MLE sets all undrawn coordinates to 0, for each row of `y`.

        `x` is the projection of `y`, and is read only at p = 1.
        """
        p = self.model.p
        radius = self.model.radius
        drawn_count = y.shape[1] - len(self.entries)
        if drawn_count == self._zero_count:
            return np.full(len(y), True)
        if p == 0:
            return np.full(len(y), drawn_count >= radius)
        if p == 1:
            return np.asarray(x[:, -1] == 0)
        # Were a smaller entry kept, each of these would keep (1 - p)/(2 - p) of its size.
        sizes = np.where(np.abs(y) >= y[:, -1:], np.abs(y) * (1 - p) / (2 - p), 0)
        return np.asarray(np.power(sizes / radius, p).sum(axis=1) > _MARGIN)


def plan_order_statistic_loss(
    model: Model, mean: Mean, stream: Stream
) -> OrderStatisticLoss | None:
    """Return a way to sample the MLE's loss at `mean` from few order statistics, if there is one.

    Pilot draws from `stream` choose their number. The result is None for p > 1, and where the MLE
    keeps so many coordinates that little would be saved.
    """
    if model.p > 1 or (mean.k or 0) > _MAX_ORDER_STATISTICS:
        return None
    entries = mean.get_nonzero_entries()
    order_count = 2
    while order_count <= min(_MAX_ORDER_STATISTICS, (model.d - len(entries)) / 8):
        loss = OrderStatisticLoss(model, entries, order_count)
        if loss.is_sufficient(
            stream.make_generator().standard_normal((_PILOT_DRAWS, loss.draw_length))
        ):
            return loss
        order_count *= 2
    return None
