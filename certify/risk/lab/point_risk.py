"""The risk of an estimator at one mean, with the method that computed it."""

from dataclasses import dataclass

from certify.record import Evidence
from certify.risk.interval import Interval
from certify.risk.method import RiskMethod

_EVIDENCE: dict[RiskMethod, Evidence] = {
    RiskMethod.CLOSED_FORM: "proof",
    RiskMethod.INTEGRALS: "proof",
    RiskMethod.UNIFORM_BOUND: "proof",
    RiskMethod.SAMPLING: "statistical",
    RiskMethod.QUADRATURE: "tested",
}


@dataclass(frozen=True)
class PointRisk:
    """The risk at one mean.

    Attributes:
        interval: An interval that contains the risk.
        method: The method that computed `interval`.
        detail: What reports print after the method's name.
        estimate: A sample mean or a float64 quadrature, if there is one; never a bound.
        estimate_method: The description of `estimate`.
        draws: The number of draws, if the risk was sampled.
    """

    interval: Interval
    method: RiskMethod
    detail: str
    estimate: float | None = None
    estimate_method: str | None = None
    draws: int | None = None

    @property
    def evidence(self) -> Evidence:
        """The kind of evidence that `method` gives."""
        return _EVIDENCE[self.method]

    @property
    def description(self) -> str:
        """The description of the method that reports print."""
        return f"{self.method}: {self.detail}"
