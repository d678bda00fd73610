"""Convert the options of the risk lab into validated queries."""

import math
from collections.abc import Iterable
from dataclasses import asdict, replace
from itertools import product
from typing import Any

from numpy.typing import ArrayLike

from certify.arguments import validate_real
from certify.errors import InputError
from certify.expressions import parse_expression
from certify.projection.operators.lp import compute_conjugate_exponent
from certify.risk.lab.ball import BallQuery
from certify.risk.lab.query import EstimatorOption, MethodOption, RiskQuery, validate_signal
from certify.risk.model import Model
lazy from certify.risk.lab.convex_set import SetQuery

MAX_SETTINGS = 10_000
_GRID_OPTIONS = ("set", "p", "d", "sigma", "radius", "n", "sparsity", "estimator", "threshold")
_THRESHOLDING_ESTIMATORS = ("soft", "hard")

# Keywords of `build_query` as the caller passed them, before validation.
type Options = dict[str, Any]


def build_grid_queries(options: Options) -> list[RiskQuery]:
    """Return a query for each combination of the values of `options`, with alpha divided evenly."""
    axes = {name: _list_values(name, options[name]) for name in _GRID_OPTIONS if name in options}
    if (count := math.prod(map(len, axes.values()))) > MAX_SETTINGS:
        raise InputError(f"a grid may have up to {MAX_SETTINGS} settings, got {count}")
    if options.get("signal") is not None:
        options["signal"] = validate_signal(options["signal"])
    settings: list[Options] = [
        options | dict(zip(axes, values, strict=True)) for values in product(*axes.values())
    ]
    if thresholds := axes.get("threshold"):
        settings = _drop_unused_thresholds(settings, thresholds[0])
    if "packing" in axes.get("estimator", ()):
        for setting in settings:
            if setting["estimator"] != "packing":
                setting["splits"] = None
    queries = [build_query(**setting) for setting in settings]
    return [replace(query, alpha=query.alpha / len(queries)) for query in queries]


def _drop_unused_thresholds(settings: list[Options], first_threshold: object) -> list[Options]:
    """Return `settings` with each estimator that takes no threshold listed once, without one.

    Its setting at `first_threshold` is the one kept. If no estimator takes a threshold, `settings`
    is returned unchanged, so that `build_query` rejects the option.
    """
    takes_threshold = [setting.get("estimator") in _THRESHOLDING_ESTIMATORS for setting in settings]
    if not any(takes_threshold):
        return settings
    return [
        setting if is_thresholding else setting | {"threshold": None}
        for setting, is_thresholding in zip(settings, takes_threshold, strict=True)
        if is_thresholding or setting["threshold"] == first_threshold
    ]


def _list_values(name: str, value: object) -> list[object]:
    """Return the values of the option `name`, whose `value` is one value or an iterable."""
    values = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not values:
        raise InputError(f"{name} has no values")
    return values


def build_query(
    *,
    p: Any = None,
    d: Any = None,
    sigma: Any = None,
    set: str | None = None,
    radius: float | None = None,
    n: int = 1,
    sparsity: Any = None,
    signal: ArrayLike | None = None,
    estimator: EstimatorOption = "mle",
    threshold: float | None = None,
    splits: int | None = None,
    batched: bool = False,
    worst: bool = False,
    coordinatewise: bool = False,
    method: MethodOption = "auto",
    draws: int | None = None,
    seed: int = 0,
    alpha: float = 1e-6,
) -> RiskQuery:
    """Return the validated query for the options of `assess_risk`, or raise InputError."""
    mean = None if signal is None else validate_signal(signal)
    shared: Options = {
        "estimator": estimator,
        "signal": mean,
        "batched": batched,
        "method": method,
        "draws": draws,
        "seed": seed,
        "alpha": alpha,
    }
    if threshold is not None and estimator not in _THRESHOLDING_ESTIMATORS:
        raise InputError(
            f"threshold is for the estimators soft and hard, got estimator={estimator!r}"
        )
    if splits is not None and (set is None or estimator != "packing"):
        raise InputError(
            "splits is for the estimator packing, on an unbounded set; "
            f"got estimator={estimator!r}, set={set!r}"
        )
    if set is not None:
        for name, value in {"p": p, "d": d, "radius": radius, "sparsity": sparsity}.items():
            if value is not None:
                raise InputError(f"{name} cannot be given together with set, got {name}={value}")
        if worst or coordinatewise:
            raise InputError("worst and coordinatewise need an l_p ball given by p and d")
        if isinstance(sigma, str) and not (formula := parse_expression(sigma)).names:
            sigma = formula()
        if callable(sigma) or isinstance(sigma, str):
            raise InputError(
                f"with set, sigma must be a number and not a function of d, got {sigma!r}"
            )
        return SetQuery(set_name=set, sigma=sigma, n=n, splits=splits, **shared)
    if d is None and mean is not None:
        d = len(mean)
    model = Model(p, d, 1.0, 1.0 if radius is None else radius, n)
    model = replace(model, sigma=_evaluate_option(sigma, model, "sigma"))
    if sparsity != "worst" and (callable(sparsity) or isinstance(sparsity, str)):
        sparsity = round(
            validate_real("sparsity", _evaluate_option(sparsity, model, "sparsity"), 0.5)
        )
    shared |= {"worst": bool(worst), "coordinatewise": bool(coordinatewise)}
    return BallQuery(model=model, sparsity=sparsity, threshold=threshold, **shared)


def _evaluate_option(value: Any, model: Model, option: str) -> Any:
    """Return the number that the `value` of `option` gives for `model`, not yet validated.

    `value` is a number, a function of d, or an expression in q and the fields of `model`.

    Raises:
        InputError: The expression is invalid; that of sigma may not use sigma.
    """
    if not isinstance(value, str):
        return value(model.d) if callable(value) else value
    variables = asdict(model) | {"q": compute_conjugate_exponent(model.p)}
    if option == "sigma":
        del variables["sigma"]
    try:
        return parse_expression(value, variables)(**variables)
    except InputError as error:
        raise InputError(f"{option} must be a number or an expression: {error}") from None
