"""The interface of one step of Algorithm 1, which listed and lattice packings both implement."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from certify.arguments import Array

type Axes = NDArray[np.intp]


@dataclass
class WalkCache:
    """Results that lattice steps share during one walk of one batch of observations.

    Attributes:
        projections: The projections of the batch onto each relaxed set used so far.
        search_scales: For each row, the starting value of the next step's search; see
            `LatticeStep._project_into_shell`.
    """

    projections: dict[Hashable, Array] = field(default_factory=dict)
    search_scales: Array | None = None


class PackingStep(Protocol):
    """The packings of one step. Each is a δ-cover of the set within `radius` of its centre."""

    @property
    def radius(self) -> float:
        """The radius of the ball around the walk's current point."""

    @property
    def covering_radius(self) -> float:
        """δ, which is `radius` over c."""

    @property
    def axes(self) -> Axes:
        """The indices of the coordinates that the step reads and writes."""

    def choose_points(self, centres: Array, y: Array, walk_cache: WalkCache) -> Array:
        """Return the next point of each walk, from its current point and its observation.

        `centres` and `y` have one row a walk, and are restricted to `axes`.
        """

    def list_points(self, centre: Array) -> Array:
        """Return the packing around `centre`, one point a row, restricted to `axes`."""
