"""The risk at one mean of an l_p ball, by a closed form, integrals or sampling."""

import math
import sys
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from certify.arguments import validate_integer, validate_real
from certify.errors import InputError
from certify.estimators.base import Estimator
from certify.estimators.mle import mle
from certify.execution.task import ProgressCallback
from certify.risk.exact import closed_form
from certify.risk.exact.closed_form import exact_risk
from certify.risk.exact.means import EqualEntries, Mean, require_signal_in_ball
from certify.risk.exact.mle_upper_bound import compute_mle_upper_bound
from certify.risk.exact.witness.bounds import MAX_P, witness_risk
from certify.risk.interval import Interval, enclose
from certify.risk.lab.point_risk import PointRisk
from certify.risk.lab.query import RiskQuery
from certify.risk.measure import require_resolved
from certify.risk.method import RiskMethod
from certify.risk.model import Model
from certify.risk.montecarlo import MAX_DIMENSION, Stream, require_samplable
from certify.risk.montecarlo.draws import (
    MAX_DEFAULT_DIMENSION,
    TARGET_WIDTH,
    compute_relative_width,
    get_draw_budget,
)
from certify.risk.montecarlo.order_statistics import OrderStatisticLoss, plan_order_statistic_loss
from certify.risk.montecarlo.sampler import make_dense_sampler, make_order_statistic_sampler
from certify.risk.worst.black_box import BlackBoxRule

ESTIMATORS = ("mle", "soft", "hard", "linear")
MIN_INTEGRAL_DIMENSION = 10**4  # Below this, sampling is fast and gives the narrower interval.
_MAX_DISTINCT_ENTRIES = 20_000  # Each costs one closed form, of about 50 µs.


@dataclass(frozen=True, kw_only=True)
class BaseBallQuery(RiskQuery):
    """The options of a query about an l_p ball, and the risk that they specify at any one mean."""

    model: Model
    sparsity: int | Literal["worst"] | None
    threshold: float | None
    worst: bool
    coordinatewise: bool

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require_known_estimator(ESTIMATORS)
        if self.threshold is not None:
            threshold = validate_real("threshold", self.threshold, 0, sys.float_info.max)
            object.__setattr__(self, "threshold", threshold)
        if self.sparsity is not None and self.sparsity != "worst":
            sparsity = validate_integer("sparsity", self.sparsity, self._max_sparsity)
            object.__setattr__(self, "sparsity", sparsity)
        if self.signal is not None:
            if self.sparsity is not None:
                raise InputError("give either sparsity or signal, not both")
            object.__setattr__(self, "signal", require_signal_in_ball(self.model, self.signal))
        self._require_applicable_method()

    def _require_applicable_method(self) -> None:
        """Raise InputError if `method` cannot handle this estimator, mean or dimension."""
        is_integrable = self._supports_integrals and self.signal is None
        allows_quadrature = self._is_black_box and self.method != "sampling"
        if self.method == "integrals" and not (
            self._closed_form_rule or is_integrable or allows_quadrature
        ):
            raise InputError(
                f"integrals need a built-in or coordinatewise estimator and, for the MLE, p from 1 "
                f"to {MAX_P} or inf and a sparsity in place of a signal; "
                f"got estimator={self.estimator_name}, p={self.model.p:g}"
            )
        needs_sampling = self.is_user_estimator or self.method == "sampling"
        if needs_sampling and not (allows_quadrature or self._supports_order_statistics):
            require_samplable(self.model.d)

    def make_checkpoint_key(self) -> list[object]:
        options = [self.sparsity, self.threshold, self.worst, self.coordinatewise]
        return [*astuple(self.model), *options, *super().make_checkpoint_key()]

    @property
    def _is_black_box(self) -> bool:
        """Whether the estimator is the user's and is declared coordinatewise."""
        return self.is_user_estimator and self.coordinatewise

    @property
    def _max_sparsity(self) -> int:
        """The greatest number of non-zero entries in a mean of the ball."""
        return self.model.d if self.model.p else int(self.model.radius)

    @property
    def _stream(self) -> Stream:
        return self.make_stream(*astuple(self.model))

    @property
    def _supports_order_statistics(self) -> bool:
        """Whether it may suffice to sample the largest noise entries: the MLE for p ≤ 1."""
        return self.estimator == "mle" and self.model.p <= 1 and self.method != "integrals"

    @property
    def _supports_integrals(self) -> bool:
        """Whether `witness_risk` applies to this estimator and p."""
        return self.estimator == "mle" and 1 <= self.model.p <= MAX_P

    @property
    def _closed_form_rule(self) -> closed_form.Rule | None:
        """The estimator with its closed-form risk, or None if it has none."""
        model = self.model
        if self.estimator in ("soft", "hard"):
            return closed_form.thresholding_rule(model, self.estimator == "hard", self.threshold)
        if self.estimator == "linear":
            return closed_form.best_linear_rule(model)
        is_clipping = math.isinf(model.p) or (self.worst and model.d == 1 and model.p > 0)
        return closed_form.clipping_rule(model) if self.estimator == "mle" and is_clipping else None

    @property
    def _sums_over_entries(self) -> bool:
        """Whether a coordinatewise risk is to be summed over the entries, and not sampled."""
        has_many_values = (
            self.signal is not None and len(np.unique(self.signal)) > _MAX_DISTINCT_ENTRIES
        )
        return self.method == "integrals" or (self.method == "auto" and not has_many_values)

    @cached_property
    def _black_box_rule(self) -> BlackBoxRule:
        return BlackBoxRule(self.model, self._build_estimator())

    def _build_estimator(self) -> Estimator:
        """Return the estimator that the option `estimator` specifies, tuned to the model."""
        model = self.model
        if self.is_user_estimator:
            parameters = {"p": model.p, "radius": model.radius, "sigma": float(model.noise)}
            if self.coordinatewise:
                parameters["d"] = model.d
            return self.wrap_user_estimator(**parameters)
        rule = self._closed_form_rule
        return rule.estimator if rule else mle(model.p, model.d, model.radius)

    def compute_point_risk(
        self, mean: Mean, workers: int, progress: ProgressCallback | None
    ) -> PointRisk:
        """Return the risk at `mean`, by the first applicable of quadrature, proof and sampling."""
        is_sampling_requested = self.draws and self.model.d <= MAX_DIMENSION
        if self._is_black_box and self._sums_over_entries and not is_sampling_requested:
            interval = self._black_box_rule.compute_risk(mean.get_value_counts())
            return PointRisk(
                interval, RiskMethod.QUADRATURE, "of the function's values, in float64"
            )
        order_loss = None
        if self._supports_order_statistics:
            order_loss = plan_order_statistic_loss(self.model, mean, self._stream.child("kept"))
        draw_length = order_loss.draw_length if order_loss else self.model.d
        proved_risk = self._try_proved_risk(mean, draw_length)
        return proved_risk or self._sample_point_risk(mean, order_loss, workers, progress)

    def _try_proved_risk(self, mean: Mean, draw_length: int) -> PointRisk | None:
        """Return a proved risk at `mean`, or None if sampling is requested or is better.

        `draw_length` is the number of random numbers that one sampled draw would take.
        """
        model = self.model
        if (rule := self._closed_form_rule) and self._sums_over_entries:
            interval = exact_risk(model, rule, mean.get_value_counts())
            return PointRisk(interval, RiskMethod.CLOSED_FORM, "evaluated in ball arithmetic")
        is_sampling_requested = self.method == "sampling" or (
            self.draws and draw_length <= MAX_DIMENSION
        )
        if is_sampling_requested or not isinstance(mean, EqualEntries) or self.estimator != "mle":
            return None
        if self._supports_integrals:
            return self._try_integral_risk(mean, draw_length)
        if draw_length <= MAX_DEFAULT_DIMENSION:
            return None
        return PointRisk(
            Interval(0.0, enclose(compute_mle_upper_bound(model)).high),
            RiskMethod.UNIFORM_BOUND,
            "d is too large to sample, and this p has no integrals",
        )

    def _try_integral_risk(self, mean: EqualEntries, draw_length: int) -> PointRisk | None:
        """Return the MLE's risk at `mean` by integrals, or None if sampling would be narrower.

        `draw_length` is the number of random numbers that one sampled draw would take.
        """
        model = self.model
        is_requested = self.method == "integrals"
        if model.d < MIN_INTEGRAL_DIMENSION and not is_requested:
            return None
        risk = witness_risk(model, mean.k, mean.size)
        # The relative width that Gaussian concentration would reach with all the default draws.
        margin = math.sqrt(2 * math.log(4 / self.alpha) / get_draw_budget(draw_length))
        sampled_width = 4 * float(model.noise) * margin / math.sqrt(risk.approximation)
        width = compute_relative_width(risk.interval, risk.approximation)
        is_narrow = width <= max(TARGET_WIDTH, sampled_width)
        if not (is_requested or draw_length > MAX_DEFAULT_DIMENSION or is_narrow):
            return None
        return PointRisk(
            risk.interval,
            RiskMethod.INTEGRALS,
            "enclosed in ball arithmetic",
            estimate=min(max(risk.approximation, risk.interval.low), risk.interval.high),
            estimate_method="float64 quadrature at the typical multiplier",
        )

    def _sample_point_risk(
        self,
        mean: Mean,
        order_loss: OrderStatisticLoss | None,
        workers: int,
        progress: ProgressCallback | None,
    ) -> PointRisk:
        """Return the sampled risk at `mean`: from `order_loss` if given, else from d entries."""
        if order_loss:
            theta = order_loss.entries
            sampler = make_order_statistic_sampler(order_loss)
        else:
            require_samplable(self.model.d)
            theta = mean.to_vector()
            is_mle = self.estimator == "mle"
            sampler = make_dense_sampler(self.model, self._build_estimator(), theta, is_mle)
        require_resolved(theta, float(self.model.noise))
        return self.sample_risk(sampler.measure, self._stream, sampler.max_draws, workers, progress)
