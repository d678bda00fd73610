"""Plans each step whose packings are listed: its radius, its net and their cost."""

import math
from dataclasses import dataclass

import numpy as np

from certify.errors import InputError
from certify.estimators.packing.scales import DepthRange
from certify.sets import Set

MAX_NET_SIZE = 3_000_000
"""The largest number of lattice sites that one packing may be thinned from."""

# The fraction of the covering radius δ that is reserved for rounding errors. It suffices for
# every δ that `validate_covering_radius` accepts.
ROUNDING_FRACTION = 1e-3

# With this many axes every net is too large, so no more need be tried.
_MAX_AXIS_COUNT = 12


@dataclass(frozen=True)
class Net:
    """A cubic lattice around a ball of radius c, in units of δ.

    Every point is within `mesh` of a lattice point (a site). A maximal subset of the sites that
    are `separation` apart therefore has the covering radius mesh + separation.
    """

    dimension: int
    c: float
    separation: float
    mesh: float

    @property
    def spacing(self) -> float:
        """The distance between adjacent lattice points, in units of δ."""
        return 2 * self.mesh / math.sqrt(self.dimension)

    @property
    def log10_size(self) -> float:
        """The decimal logarithm of the number of sites, estimated by the ball's volume."""
        n = self.dimension
        radius_in_spacings = (self.c + self.mesh) / self.spacing
        log_size = n * math.log(math.sqrt(math.pi) * radius_in_spacings) - math.lgamma(n / 2 + 1)
        return log_size / math.log(10)

    @property
    def is_within_size_limit(self) -> bool:
        """Whether the estimated number of sites is at most `MAX_NET_SIZE`."""
        return self.log10_size <= math.log10(MAX_NET_SIZE)


@dataclass(frozen=True)
class ListedStepPlan:
    """The plan of step `number`, from 1, which packs a ball of `radius` on the axes of `net`."""

    number: int
    radius: float
    net: Net

    @property
    def covering_radius(self) -> float:
        """The covering radius δ: every point of the set in the ball is this near to the packing."""
        return self.radius / self.net.c

    def validate_size(self) -> None:
        """Raise InputError if the net has more than `MAX_NET_SIZE` sites."""
        if not self.net.is_within_size_limit:
            exponent, fraction = divmod(self.net.log10_size, 1)
            raise InputError(
                f"step {self.number} of the packing estimator needs about "
                f"{10**fraction:.1f}e{exponent:.0f} points along {self.net.dimension} axes, "
                f"and the limit is {MAX_NET_SIZE:,}"
            )


def plan_listed_steps(
    constraint_set: Set, diameter: float, c: float, separation: float, depths: DepthRange
) -> list[ListedStepPlan]:
    """Return the plans of up to `depths.preferred` steps, whose radii start at `diameter`.

    They end at the first net that is too large. If that step is required, it is included, so that
    the caller can raise an error or use lattices instead.
    """
    plans: list[ListedStepPlan] = []
    for number in range(1, depths.preferred + 1):
        radius = diameter / 2 ** (number - 1)
        min_axis_count = plans[-1].net.dimension if plans else 1
        net = _find_smallest_net(constraint_set, radius / c, c, separation, min_axis_count)
        if net.is_within_size_limit or number <= depths.required:
            plans.append(ListedStepPlan(number, radius, net))
        if not net.is_within_size_limit:
            break
    return plans


def _find_smallest_net(
    constraint_set: Set, covering_radius: float, c: float, separation: float, min_axis_count: int
) -> Net:
    """Return the smallest net on `min_axis_count` or more axes that covers at `covering_radius`.

    It may omit the short axes of a weighted ball. If the set extends at most t along those,
    covering the other axes at √(δ² - t²) covers the set at δ.
    """
    dimension = constraint_set.dimension
    nets = [Net(dimension, c, separation, 1 - separation - ROUNDING_FRACTION)]
    if body := constraint_set.body:
        max_tail_radius = covering_radius * math.sqrt(1 - (separation + 2 * ROUNDING_FRACTION) ** 2)
        first_count = max(min_axis_count, int(np.argmax(body.tail_radii < max_tail_radius)))
        for axis_count in range(first_count, min(first_count + _MAX_AXIS_COUNT, dimension)):
            remainder = math.sqrt(1 - (body.tail_radii[axis_count] / covering_radius) ** 2)
            nets.append(Net(axis_count, c, separation, remainder - separation - ROUNDING_FRACTION))
    return min(nets, key=lambda net: net.log10_size)
