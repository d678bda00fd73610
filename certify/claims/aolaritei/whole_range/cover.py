"""Interval subdivision: a bound on a whole domain, from a proved bound on each box of a cover."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from flint import arb

from certify.claims.claim import Context
from certify.record import Outcome
from certify.risk.interval import Interval, enclose

type Box = tuple[Interval, ...]

# These end the search for an unattainable bound. The cover is valid wherever it stops.
_MAX_BOX_COUNT = 2000
_MIN_RELATIVE_WIDTH = 2**-12


class BoundedBox(NamedTuple):
    """A `box` with a proved `lower_bound` on it. These sort by the bound."""

    lower_bound: float
    box: Box


@dataclass(frozen=True)
class SubdivisionProof:
    """A proof of a lower bound on a quantity over its whole range of parameters.

    Attributes:
        domain: The box of parameters that is subdivided.
        bound_on_box: Gives a lower bound on any box in `domain`, from one interval for each axis.
        bound_outside: Gives lower bounds for the cases that `domain` does not cover, by name.
    """

    domain: Box
    bound_on_box: Callable[..., arb]
    bound_outside: Callable[[], dict[str, arb]]

    def subdivide_domain(self, target: float) -> list[BoundedBox]:
        """Return boxes that partition `domain`, sorted by their lower bounds.

        The box with the smallest bound is bisected across its relatively longest side until that
        bound reaches `target`, or a limit on the number or the width of the boxes is reached.
        """
        heap = [self._bound_box(self.domain)]
        while heap[0].lower_bound < target and len(heap) < _MAX_BOX_COUNT:
            box = heap[0].box
            relative_widths = [
                (side.high - side.low) / (domain_side.high - domain_side.low)
                for side, domain_side in zip(box, self.domain, strict=True)
            ]
            if max(relative_widths) < _MIN_RELATIVE_WIDTH:
                break
            heapq.heappop(heap)
            axis = relative_widths.index(max(relative_widths))
            low, high = box[axis]
            midpoint = (low + high) / 2
            for half in (Interval(low, midpoint), Interval(midpoint, high)):
                heapq.heappush(heap, self._bound_box((*box[:axis], half, *box[axis + 1 :])))
        return sorted(heap)

    def check_infimum(self, context: Context, upper_bound: float) -> Outcome:
        """Check that the quantity's infimum, known to be ≤ `upper_bound`, is ≥ the constant."""
        outside = {name: enclose(bound).low for name, bound in self.bound_outside().items()}
        # Above the smallest of the other bounds, more boxes would gain nothing.
        boxes = self.subdivide_domain(min(enclose(context.constant).high, *outside.values()))
        weakest = boxes[0]
        return context.at_least(
            Interval(min(weakest.lower_bound, *outside.values()), upper_bound),
            boxes=len(boxes),
            weakest_box=[list(side) for side in weakest.box],
            floors={"the cover": weakest.lower_bound, **outside},
        )

    def _bound_box(self, box: Box) -> BoundedBox:
        """Return `box` with its lower bound, rounded down to a float."""
        return BoundedBox(enclose(self.bound_on_box(*box)).low, box)
