"""The risk lab on a named convex set."""

import math
from dataclasses import dataclass
from functools import partial

from certify.arguments import validate_integer, validate_real
from certify.errors import InputError
from certify.estimators.base import Estimator
from certify.estimators.packing import (
    PackingEstimator,
    packing_estimator,
    packing_without_sigma,
    set_mle,
)
from certify.estimators.packing.unbounded import MAX_SPLITS
from certify.execution.task import ProgressCallback
from certify.risk.interval import Interval, divide_intervals, enclose
from certify.risk.lab.assessment import Assessment
from certify.risk.lab.query import RiskQuery
from certify.risk.minimax.ball import compute_ratio_lower_bound
from certify.risk.montecarlo.draws import get_draw_budget
from certify.risk.set_measure import measure_set_risk, named_hard_mean
from certify.risk.set_minimax import set_minimax
from certify.sets import Set, parse_set
from certify.sets.probing import require_convex_set, require_member

ESTIMATORS = ("mle", "packing", "packing-no-sigma")
# A walk costs about as much as this many projections. Tuned: the default draws take 2 to 30 s.
_WALK_COST = 30
_MAX_WALKS = 10**6
# The walk without σ stops when at most this fraction of the root minimax risk remains.
_WALK_TOLERANCE = 1e-3


@dataclass(frozen=True, kw_only=True)
class SetQuery(RiskQuery):
    """The risk at a `signal`, or else at a mean that tends to be hard for the set."""

    set_name: str
    sigma: float
    n: int
    splits: int | None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require_known_estimator(ESTIMATORS)
        object.__setattr__(self, "sigma", validate_real("sigma", self.sigma))
        object.__setattr__(self, "n", validate_integer("n", self.n))
        if self.splits is not None:
            object.__setattr__(self, "splits", validate_integer("splits", self.splits, MAX_SPLITS))
        constraint_set = require_convex_set(parse_set(self.set_name))
        if self.signal is not None:
            if len(self.signal) != constraint_set.dimension:
                raise InputError(
                    f"signal has {len(self.signal)} entries, "
                    f"but the set has dimension {constraint_set.dimension}"
                )
            require_member("signal", self.signal, constraint_set)
        if self.method == "integrals":
            raise InputError("integrals need an l_p ball given by p and d, not a named set")

    def make_checkpoint_key(self) -> list[object]:
        return [self.set_name, self.sigma, self.n, self.splits, *super().make_checkpoint_key()]

    def compute_assessment(
        self, workers: int = 1, progress: ProgressCallback | None = None
    ) -> Assessment:
        constraint_set = parse_set(self.set_name)
        noise = self.sigma / math.sqrt(self.n)
        bracket = set_minimax(constraint_set, noise)
        if not bracket.interval.high > 0:
            raise InputError(f"set must have more than one point, got {self.set_name!r}")
        mean_description, mean = named_hard_mean(constraint_set, noise)
        if self.signal is not None:
            mean_description = "the given signal"
            mean = self.signal
        estimator = self._build_estimator(constraint_set, noise, bracket.interval)
        risk_upper_bound = _bound_worst_risk(estimator, constraint_set, noise)
        measure = partial(measure_set_risk, estimator, constraint_set, mean, noise)
        stream = self.make_stream(self.set_name, self.sigma, self.n)
        max_draws = self._get_max_draws(estimator, len(mean))
        risk = self.sample_risk(measure, stream, max_draws, workers, progress)
        # σ/√n was rounded, and the minimax risk changes no faster than σ².
        margin = 1e-15 if self.n > 1 else 0.0
        low, high = bracket.interval
        minimax = Interval(low * (1 - margin), high * (1 + margin))
        at_most = divide_intervals(risk_upper_bound, minimax).high
        return Assessment(
            set=self.set_name,
            d=constraint_set.dimension,
            sigma=self.sigma,
            n=self.n,
            estimator=self.estimator_name,
            parameter=self.splits,
            mean=mean_description,
            risk=risk.interval,
            risk_evidence=risk.evidence,
            risk_method=risk.description,
            risk_method_kind=risk.method,
            estimate=risk.estimate,
            estimate_method=risk.estimate_method,
            draws=risk.draws,
            seed=self.seed,
            alpha=self.alpha,
            minimax=minimax,
            minimax_method=bracket.method,
            ratio_at_least=compute_ratio_lower_bound(risk.interval, minimax),
            ratio_at_most=at_most if at_most < math.inf else None,
            ratio_evidence=risk.evidence,
        )

    def _get_max_draws(self, estimator: Estimator, dimension: int) -> int:
        """Return the default limit on draws, from the cost of one call of `estimator`."""
        if not isinstance(estimator, PackingEstimator):
            return get_draw_budget(dimension)
        walks_per_draw = self.splits or 1
        draw_cost = len(estimator.axes) * _WALK_COST * walks_per_draw
        return min(_MAX_WALKS // walks_per_draw, get_draw_budget(draw_cost))

    def _build_estimator(self, constraint_set: Set, noise: float, minimax: Interval) -> Estimator:
        """Return the estimator that the option `estimator` specifies, at the level `noise`.

        `minimax` scales the tolerance of the walk that does not know σ.
        """
        if self.is_user_estimator:
            return self.wrap_user_estimator(sigma=noise)
        if self.estimator == "mle":
            return set_mle(constraint_set)
        if self.estimator == "packing":
            return packing_estimator(constraint_set, noise, self.splits or 1)
        return packing_without_sigma(constraint_set, _WALK_TOLERANCE * math.sqrt(minimax.high))


def _bound_worst_risk(estimator: Estimator, constraint_set: Set, noise: float) -> float:
    """Return a proved upper bound on the worst-case risk of `estimator`, or inf if it has none."""
    if not (isinstance(estimator, PackingEstimator) and estimator.bounds):
        return math.inf
    # The estimate is in the set, whose diameter may have been rounded down.
    max_loss = constraint_set.diameter**2 * (1 + 1e-6)
    return min(max_loss, enclose(estimator.bounds(noise).ceiling()).high)
