"""The risk lab on an l_p ball: choose the mean, and compare its risk with the minimax risk."""

import math
from dataclasses import replace
from functools import cached_property

from certify.execution.task import ProgressCallback
from certify.risk.exact.means import EqualEntries, Mean, Signal
from certify.risk.exact.mle_upper_bound import compute_mle_upper_bound
from certify.risk.interval import Interval, divide_intervals
from certify.risk.lab.assessment import Assessment
from certify.risk.lab.ball_risk import MIN_INTEGRAL_DIMENSION, BaseBallQuery
from certify.risk.lab.point_risk import PointRisk
from certify.risk.method import RiskMethod
from certify.risk.minimax.ball import compute_minimax_bracket, compute_ratio_lower_bound
from certify.risk.minimax.rates import classify_regime, compute_minimax_rate
from certify.risk.worst import WorstRisk
from certify.risk.worst.mle import bound_worst_mle_risk, find_hardest_witness
from certify.risk.worst.rules import BRANCH_AND_BOUND, compute_worst_rule_risk
from certify.risk.worst.search import find_hardest_sampled_mean


class BallQuery(BaseBallQuery):
    """The risk at a `signal`, at `sparsity` equal entries on the sphere, or at the hardest mean."""

    def compute_assessment(
        self, workers: int = 1, progress: ProgressCallback | None = None
    ) -> Assessment:
        mean = self._select_mean()
        means = [mean]
        if self.worst and mean is not self._hardest_mean:
            means.append(self._hardest_mean)
        # The intervals at two means must hold together.
        query = replace(self, alpha=self.alpha / 2) if len(means) > 1 else self
        risks = [query.compute_point_risk(candidate, workers, progress) for candidate in means]
        is_sampled = any(risk.method is RiskMethod.SAMPLING for risk in risks)
        row = self._build_assessment(mean, risks[0], is_sampled)
        if not self.worst:
            return row
        hardest = max(range(len(means)), key=lambda index: risks[index].interval.low)
        worst = self._bound_worst_risk(means[hardest], risks[hardest])
        # The upper bound for a user's function is only tested, however the lower one was found.
        evidence = "tested" if self._is_black_box else risks[hardest].evidence
        return row.with_worst_case(worst, evidence)

    def _build_assessment(self, mean: Mean, risk: PointRisk, is_sampled: bool) -> Assessment:
        """Return the row for the `risk` at `mean`, without the worst-case fields.

        The row records the seed and alpha if any risk of the query `is_sampled`.
        """
        model = self.model
        minimax = compute_minimax_bracket(model, sharp=True)
        regime = classify_regime(model)
        parameter = ratio_at_most = None
        if self.estimator == "mle":
            ratio_at_most = divide_intervals(compute_mle_upper_bound(model), minimax.interval).high
        elif rule := self._closed_form_rule:
            parameter = rule.parameter
        return Assessment(
            p=model.p,
            d=model.d,
            sigma=model.sigma,
            radius=model.radius,
            n=model.n,
            estimator=self.estimator_name,
            parameter=parameter,
            sparsity=mean.k,
            mean=str(mean),
            risk=risk.interval,
            risk_evidence=risk.evidence,
            risk_method=risk.description,
            risk_method_kind=risk.method,
            estimate=risk.estimate,
            estimate_method=risk.estimate_method,
            draws=risk.draws,
            seed=self.seed if is_sampled else None,
            alpha=self.alpha if is_sampled else None,
            minimax=minimax.interval,
            minimax_method=minimax.method,
            ratio_at_least=compute_ratio_lower_bound(risk.interval, minimax.interval),
            ratio_evidence=risk.evidence,
            ratio_at_most=ratio_at_most,
            rate=float(compute_minimax_rate(model)),
            regime="optimal" if regime.optimal else "suboptimal",
            regime_result=regime.result,
            regime_reason=regime.reason,
        )

    @cached_property
    def _coordinatewise_worst_risk(self) -> WorstRisk | None:
        """The worst-case risk of a coordinatewise estimator, or None for any other."""
        if self.is_user_estimator:
            return self._black_box_rule.compute_worst_risk() if self.coordinatewise else None
        rule = self._closed_form_rule
        return compute_worst_rule_risk(self.model, rule) if rule else None

    @cached_property
    def _hardest_mean(self) -> Mean:
        """The mean with the greatest risk that a search finds."""
        if self._coordinatewise_worst_risk:
            return self._coordinatewise_worst_risk.mean
        prefers_integrals = self.model.d >= MIN_INTEGRAL_DIMENSION or self.method == "integrals"
        if self._supports_integrals and prefers_integrals:
            return find_hardest_witness(self.model)
        stream = self._stream.child("search")
        return find_hardest_sampled_mean(
            self.model, self._build_estimator(), self._supports_order_statistics, stream
        )

    def _select_mean(self) -> Mean:
        """Return the mean that the options `signal`, `sparsity` and `worst` specify."""
        if self.signal is not None:
            return Signal(self.signal)
        if self.sparsity == "worst" or (self.worst and self.sparsity is None):
            return self._hardest_mean
        default_sparsity = 1 if self.model.p else self._max_sparsity
        return EqualEntries(self.model, self.sparsity or default_sparsity)

    def _bound_worst_risk(self, mean: Mean, risk: PointRisk) -> WorstRisk:
        """Return the interval from the `risk` at the hardest `mean` to a bound at every mean."""
        low = risk.interval.low
        if self._coordinatewise_worst_risk:
            high = self._coordinatewise_worst_risk.interval.high
            description = BRANCH_AND_BOUND
        elif self.estimator == "mle":
            high, description = bound_worst_mle_risk(self.model, low)
        else:
            high = math.inf
            description = "no upper bound, as the function is not coordinatewise"
        return WorstRisk(Interval(low, high), mean, risk.method, description)
