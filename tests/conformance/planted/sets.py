"""Planted faults for every other set, and an independent sampler of ordinary calls to them."""

import math
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from certify.conformance.selection import plan_checks
from certify.conformance.settings import Settings
from tests.conformance.planted.conditions import CallStatistics


class SetCallStatistics(CallStatistics):
    """One call for any set. `y` is the last vector or matrix, flattened."""

    def __init__(self, array, constraint_set, parameters):
        self.array = array
        self.parameters = parameters
        self._template_set = constraint_set
        core_shape = array.shape[-constraint_set.ndim :]
        self.matrix_rows, self.matrix_columns = core_shape[0], core_shape[-1]
        self.d = math.prod(core_shape)
        self.y = array.reshape(-1, self.d)[-1].astype(float)
        self.row_count = array.size // self.d if array.ndim > len(core_shape) else 0
        sizes = (parameters[name] for name in ("radius", "total", "step") if name in parameters)
        self.radius = float(next(sizes, math.nan))
        self.magnitudes = np.abs(self.y)
        self.top = self.magnitudes.max()

    def solve(self, y):
        """Return the projection or prox of `y`, with this call's parameters."""
        parameters = dict(self.parameters)
        step = parameters.pop("step", None)
        constraint_set = self._template_set.replace(**parameters)
        return constraint_set.project(y) if step is None else constraint_set.prox(y, step)

    @cached_property
    def right(self):
        return self.solve(self.array)

    @cached_property
    def ratio(self):
        """1 + ‖y - x‖ / ‖x‖, which for a Euclidean ball is ‖y‖ / radius; 1/2 if x is y."""
        x = self.right.reshape(-1, self.d)[-1]
        distance = np.linalg.norm(self.y - x)
        return 1 + distance / np.linalg.norm(x) if distance else 0.5


class SetSetup(NamedTuple):
    """The options of the check that a subject for a set gets."""

    set: str
    args: str | None = None
    prox: bool = False
    batched: bool = False
    dtype: str = "float64"

    @cache  # noqa: B019
    def plan_call(self):
        """Return the set, and the names of the arguments after y."""
        (spec,), convention, _ = plan_checks(Settings(**self._asdict()), True, ())
        return spec.config.constraint_set, [role for _, role in convention.arguments[1:]]

    def describe_call(self, y, *values):
        constraint_set, names = self.plan_call()
        return SetCallStatistics(y, constraint_set, dict(zip(names, values, strict=True)))

    def adapt_call(self, ball_call, rng):
        """Return a call to this set with the entries of `ball_call`, and about its l_1 radius."""
        constraint_set, names = self.plan_call()
        y = ball_call.array
        if constraint_set.kind == "psd":
            side = math.isqrt(y.size)
            y = y[: side**2].reshape(side, side)
            y = np.triu(y) + np.triu(y, 1).T
        elif constraint_set.ndim == 2:
            row_count = int((y.size + 1) ** rng.random())
            y = y[: y.size // row_count * row_count].reshape(row_count, -1)
        d = y.shape[-1]
        top = ball_call.top or 1
        p = constraint_set.parameters.get("p")
        size = ball_call.radius / (y.size ** rng.random() if p not in (None, 1) or self.prox else 1)
        lower, upper = np.sort(top * rng.uniform(-1, 1, 2))
        values = {
            "p": p,
            "radius": int(rng.integers(1, max(y.shape) + 1)) if p == 0 else size,
            "step": size,
            "total": size,
            "cap": 1.1 * size / d ** rng.random(),
            "lower": lower,
            "upper": upper,
            "normal": rng.uniform(0.1, 3, d) * rng.choice([-1, 1], d),
            "offset": top * rng.standard_normal(),
            "center": top * rng.uniform(-1, 1, d),
            "weights": rng.uniform(0.2, 5, d),
        }
        return self.describe_call(y, *(values[name] for name in names))


SET_SETUPS = (
    SetSetup("simplex"),
    SetSetup("simplex", "y,total,cap"),
    SetSetup("simplex", batched=True),
    SetSetup("sphere:p=2"),
    SetSetup("box"),
    SetSetup("orthant"),
    SetSetup("halfspace"),
    SetSetup("hyperplane"),
    SetSetup("soc"),
    SetSetup("monotone"),
    SetSetup("ball:p=1", "y,radius,center,weights"),
    SetSetup("ball:p=1", prox=True),
    SetSetup("group:p=1"),
    SetSetup("schatten:p=1"),
    SetSetup("psd"),
)
