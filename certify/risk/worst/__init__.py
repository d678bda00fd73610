"""Lower and upper bounds on the supremum of a risk over an l_p ball."""

from dataclasses import dataclass

from certify.risk.exact.means import Mean
from certify.risk.interval import Interval
from certify.risk.method import RiskMethod


@dataclass(frozen=True)
class WorstRisk:
    """Bounds on the worst-case risk of an estimator.

    Attributes:
        interval: An interval that contains the worst-case risk.
        mean: A mean whose risk is at least the lower bound.
        method: How the risk at `mean` was computed.
        upper_bound_description: How the upper bound was computed, as reports print it.
    """

    interval: Interval
    mean: Mean
    method: RiskMethod
    upper_bound_description: str

    @property
    def description(self) -> str:
        """The description of both bounds that reports print."""
        return f"{self.method}: at the worst mean found, and {self.upper_bound_description}"
