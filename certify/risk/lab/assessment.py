"""One estimator's risk at one mean, beside the minimax risk of the whole set."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any, TypedDict

from certify.record import Evidence
from certify.risk.interval import Interval, divide_intervals
from certify.risk.method import RiskMethod
from certify.risk.minimax.ball import compute_ratio_lower_bound
from certify.risk.worst import WorstRisk

INTERVAL_FIELDS = ("risk", "minimax", "worst_risk")
_METHOD_KIND_FIELDS = ("risk_method_kind", "worst_risk_method_kind")

# The JSON values of an assessment's fields, by name.
type AssessmentJson = dict[str, Any]


class ValueCount(TypedDict):
    """A non-zero `value` of a mean, and the `count` of the entries that have it."""

    value: float
    count: int


@dataclass(frozen=True, kw_only=True)
class Assessment:
    """What `certify risk` reports. A field that has no meaning for the setting is None.

    `ratio_at_least` bounds the estimator's worst-case risk over the minimax risk from below.
    `estimate` is a sample mean or a float64 quadrature, and never a bound.
    `worst_mean` lists the non-zero values of a mean that attains the lower bound of `worst_risk`.
    Each `…_method` is a description for reports, and each `…_method_kind` names that method.
    """

    set: str | None = None
    p: float | None = None
    d: int
    sigma: float
    radius: float | None = None
    n: int
    estimator: str
    parameter: float | None = None
    sparsity: int | None = None
    mean: str
    risk: Interval
    risk_evidence: Evidence
    risk_method: str
    risk_method_kind: RiskMethod
    estimate: float | None = None
    estimate_method: str | None = None
    draws: int | None = None
    seed: int | None = None
    alpha: float | None = None
    minimax: Interval
    minimax_evidence: Evidence = "proof"
    minimax_method: str
    ratio_at_least: float
    ratio_evidence: Evidence
    ratio_method: str = "the least possible risk over the greatest possible minimax risk"
    ratio_at_most: float | None = None
    rate: float | None = None
    regime: str | None = None
    regime_result: str | None = None
    regime_reason: str | None = None
    worst_risk: Interval | None = None
    worst_risk_evidence: Evidence | None = None
    worst_risk_method: str | None = None
    worst_risk_method_kind: RiskMethod | None = None
    worst_mean: list[ValueCount] | None = None

    def with_worst_case(self, worst: WorstRisk, evidence: Evidence) -> Assessment:
        """Return the row with the `worst` risk, and with both bounds on the ratio taken from it."""
        at_most = divide_intervals(worst.interval, self.minimax).high
        return replace(
            self,
            worst_risk=worst.interval,
            worst_risk_evidence=evidence,
            worst_risk_method=worst.description,
            worst_risk_method_kind=worst.method,
            worst_mean=[
                {"value": float(x), "count": k} for x, k in worst.mean.get_value_counts() if x
            ],
            ratio_at_least=compute_ratio_lower_bound(worst.interval, self.minimax),
            ratio_at_most=at_most if at_most < math.inf else None,
            ratio_evidence=evidence,
            ratio_method="the interval for the worst-case risk over that for the minimax risk",
        )

    def to_dict(self, include_method_kinds: bool = False) -> AssessmentJson:
        """Return the fields as JSON values, with each interval as a list.

        Reports omit the `…_method_kind` fields; a checkpoint needs them for `from_dict`.
        """
        values = asdict(self)
        for name in INTERVAL_FIELDS:
            if values[name]:
                values[name] = [float(endpoint) for endpoint in values[name]]
        for name in _METHOD_KIND_FIELDS:
            kind = values.pop(name)
            if include_method_kinds:
                values[name] = kind.value if kind else None
        return values

    @classmethod
    def from_dict(cls, values: AssessmentJson) -> Assessment:
        """Return the assessment for which `to_dict(include_method_kinds=True)` gave `values`."""
        fields = dict(values)
        for name in INTERVAL_FIELDS:
            if fields[name]:
                fields[name] = Interval(*fields[name])
        for name in _METHOD_KIND_FIELDS:
            if fields[name]:
                fields[name] = RiskMethod(fields[name])
        return cls(**fields)
