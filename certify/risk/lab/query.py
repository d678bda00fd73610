"""One query to the risk lab, validated before any computation starts."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from certify.arguments import Array, require_alpha, require_choice, validate_integer, validate_seed
from certify.conformance.subjects.target import Target
from certify.errors import InputError
from certify.estimators.base import Estimator
from certify.estimators.custom import add_output_validation, wrap_function
from certify.execution.task import ProgressCallback
from certify.execution.user_code import get_user_code_loader
from certify.projection.inputs import has_masked_entries
from certify.risk.lab.assessment import Assessment
from certify.risk.lab.point_risk import PointRisk
from certify.risk.measure import MeasuredRisk
from certify.risk.method import RiskMethod
from certify.risk.montecarlo import MAX_DRAWS, Simulation, Stream
from certify.risk.montecarlo.draws import choose_draw_count

MethodOption = Literal["auto", "sampling", "integrals"]
type UserEstimator = Estimator | Callable[..., object]
type EstimatorOption = str | UserEstimator

# A function that takes one vector a call costs microseconds a draw, however small d is.
_MAX_UNBATCHED_CALLS = 10**6
_MAX_SIGNAL_MAGNITUDE = np.float64(1e100)


@dataclass(frozen=True, kw_only=True)
class RiskQuery(ABC):
    """The options of `assess_risk` that do not depend on the kind of set."""

    estimator: EstimatorOption
    signal: Array | None
    batched: bool
    method: MethodOption
    draws: int | None
    seed: int
    alpha: float

    def __post_init__(self) -> None:
        require_alpha(self.alpha)
        require_choice("method", self.method, get_args(MethodOption))
        object.__setattr__(self, "seed", validate_seed(self.seed))
        if self.draws is not None:
            object.__setattr__(self, "draws", validate_integer("draws", self.draws, MAX_DRAWS))
            if self.method == "integrals":
                raise InputError(
                    f"draws has no meaning when method is integrals, got draws={self.draws}"
                )

    @abstractmethod
    def compute_assessment(
        self, workers: int = 1, progress: ProgressCallback | None = None
    ) -> Assessment:
        """Return the result of the query, sampling on up to `workers` threads."""

    @property
    def is_user_estimator(self) -> bool:
        """Whether the estimator is the user's, and not a built-in one."""
        return not isinstance(self.estimator, str) or ":" in self.estimator

    @property
    def is_loaded_by_name(self) -> bool:
        """Whether the estimator is given as MODULE:FUNCTION or FILE.py:FUNCTION."""
        return isinstance(self.estimator, str) and self.is_user_estimator

    @property
    def estimator_name(self) -> str:
        if isinstance(self.estimator, str):
            return self.estimator
        if isinstance(self.estimator, Estimator):
            return self.estimator.name
        return getattr(self.estimator, "__name__", type(self.estimator).__name__)

    def require_known_estimator(self, built_in_names: tuple[str, ...]) -> None:
        """Raise InputError unless the estimator is the user's or one of `built_in_names`."""
        if not self.is_user_estimator and self.estimator not in built_in_names:
            raise InputError(
                f"estimator must be {', '.join(built_in_names)}, MODULE:FUNCTION or "
                f"FILE.py:FUNCTION, got {self.estimator!r}"
            )

    def load_user_estimator(self) -> UserEstimator:
        """Return the user's function or `Estimator`, importing it if it is given by name."""
        if not isinstance(self.estimator, str):
            return self.estimator
        target = Target.parse(self.estimator, "estimator")
        loaded: UserEstimator = get_user_code_loader().load((target, Path.cwd()), target.load)
        return loaded

    def wrap_user_estimator(self, **model_parameters: float) -> Estimator:
        """Return the user's estimator, with its outputs validated.

        A function receives by keyword those `model_parameters` that its signature declares.
        """
        user_estimator = self.load_user_estimator()
        if isinstance(user_estimator, Estimator):
            estimator = add_output_validation(user_estimator)
        else:
            estimator = wrap_function(
                user_estimator, self.estimator_name, model_parameters, self.batched
            )
        if not self.is_loaded_by_name:
            return estimator
        return replace(estimator, apply=get_user_code_loader().track_files()(estimator.apply))

    def make_checkpoint_key(self) -> list[object]:
        """Return the JSON values that the result depends on, apart from the user's files."""
        digest = None if self.signal is None else hashlib.sha256(self.signal.tobytes()).hexdigest()
        sampling_options = [self.method, self.draws, self.seed, self.alpha]
        return [self.estimator_name, digest, self.batched, *sampling_options]

    def make_stream(self, *setting: object) -> Stream:
        """Return the random stream of `setting`, which no other row of a grid affects."""
        return Stream(self.seed, f"risk {json.dumps(setting)}")

    def sample_risk(
        self,
        measure: Callable[[Simulation, float], MeasuredRisk],
        stream: Stream,
        max_draws: int,
        workers: int,
        progress: ProgressCallback | None,
    ) -> PointRisk:
        """Return the risk that `measure(simulation, alpha)` finds on draws from `stream`.

        Unless the query states `draws`, pilot runs choose their number, up to `max_draws`.
        """
        if self.is_user_estimator and not self.batched:
            max_draws = min(max_draws, _MAX_UNBATCHED_CALLS)
        draws = self.draws or choose_draw_count(measure, stream, max_draws, self.alpha)
        finished_draws = 0

        def report_block(block_draws: int) -> None:
            nonlocal finished_draws
            finished_draws += block_draws
            if progress:
                progress(min(finished_draws, draws), draws)

        # A user's function is not known to be thread-safe.
        thread_count = 1 if self.is_user_estimator else workers
        risk = measure(Simulation(stream, draws, thread_count, report_block), self.alpha)
        detail = risk.method
        if self.draws is None and draws == max_draws:
            detail += ", at the default limit on draws"
        return PointRisk(
            risk.interval,
            RiskMethod.SAMPLING,
            detail,
            estimate=risk.mean,
            estimate_method="sample mean",
            draws=draws,
        )


def validate_signal(signal: ArrayLike) -> Array:
    """Return the user's mean `signal` as a float64 vector, or raise InputError."""
    if has_masked_entries(signal):
        raise InputError("signal has masked entries; fill or drop them first")
    try:
        values = np.asarray(signal)
    except ValueError as error:
        raise InputError(f"signal must be one vector of real numbers: {error}") from None
    if values.ndim != 1 or not values.size or values.dtype.kind not in "fiub":
        raise InputError(
            f"signal must be one vector of real numbers, got {values.dtype} of shape {values.shape}"
        )
    is_in_range = np.abs(values) <= _MAX_SIGNAL_MAGNITUDE
    if not is_in_range.all():
        index = int(is_in_range.argmin())
        raise InputError(f"signal[{index}] must be at most 1e100 in size, got {values[index]}")
    return values.astype(np.float64, copy=False)
