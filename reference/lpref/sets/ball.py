"""The l_p ball, with a centre and weights."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from lpref.sets.base import Enclosure
from lpref.sets.norm_ball import GOLDEN_P, GOLDEN_PROX_P, NormBall
from lpref.sets.parameters import Parameter, ParameterSpec, Role, broadcast_fractions
from lpref.sets.traits import FloatParameters, Input, SampleRequest, VectorSpec

CENTER = ParameterSpec("center", Role.LENGTH)
WEIGHTS = ParameterSpec(
    "weights",
    Role.DIRECTION,
    is_valid=lambda value: 0 < value < math.inf,
    requirement="finite and positive",
    min_p=1,
)

_HARD_INPUTS = (
    Input("textbook", [2, 2], {"weights": [1, 2]}),
    Input("textbook", [0.1, 0.2, -0.05]),
    Input("textbook", [3, -4]),
    Input("textbook", [3, -1], {"center": [1, 1]}),
    Input("zeros", [0, 0], {"center": [2, -1]}),
    Input("zeros", [1, 3, 0], {"center": [1, 0.5, -1], "weights": [2, 1, 0.5]}),
    Input("zeros", [1, -2], {"center": [1, -2]}),
    Input("ties", [3, -1, 3], {"center": [1, 1, 1]}),
    Input("ties", [1, -2, 4], {"weights": [1, 2, 4]}),
    Input("weights", [0.5, 0.5], {"weights": [4, 4]}),
    Input("weights", [3, -2], {"weights": [0.125, 0.25]}),
    Input("weights", [0.5, 3, -0.25], {"weights": [0.25, 8, 1]}),
    Input("weights", [30, -0.5, 0.01], {"weights": [0.02, 1, 50]}),
    Input("weights", [3e5, -2, 1e-5], {"weights": [1e-6, 1, 1e6]}),
    Input("weights", [3, 2.5, 1], {"weights": [4, 1, 0.5]}),
    Input("far-center", [52, -49, 50.5], {"center": [50, -50, 50]}),
    Input("far-center", [1e6 + 2, -1], {"center": [1e6, 0]}),
    Input("far-center", [0.5, 0], {"center": [3e9, -4e9]}),
)


def _drop_center_or_weights(request: SampleRequest, parameters: FloatParameters) -> FloatParameters:
    """Keep only the weights at odd d and only the centre at even d, except in "gaussian"."""
    if request.family == "gaussian" or (request.p is not None and request.p < WEIGHTS.min_p):
        return parameters
    dropped_name = "center" if request.d % 2 else "weights"
    return {name: value for name, value in parameters.items() if name != dropped_name}


@dataclass(frozen=True, kw_only=True)
class Ball(NormBall):
    """‖weights·(x - center)‖_p ≤ radius. Weights need p ≥ 1."""

    kind = "ball"
    schema = (*NormBall.schema, CENTER, WEIGHTS)
    vector_spec = VectorSpec(
        hard_inputs=_HARD_INPUTS,
        p_values=GOLDEN_P,
        prox_p_values=GOLDEN_PROX_P,
        needs_any_of=("center", "weights"),  # The plain ball has the first schema of vectors.
        adjust_parameters=_drop_center_or_weights,
    )

    center: Parameter | None = None
    weights: Parameter | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.weights is not None and self.p < WEIGHTS.min_p:
            raise ValueError(f"p must be at least 1 for a weighted ball, got {float(self.p)}")

    def enclose(self, y: list[Fraction], bits: int) -> Enclosure | None:
        return self._solve_about_center(y, partial(self._project_magnitudes, bits=bits))

    def enclose_prox(self, y: list[Fraction], step: Fraction, bits: int) -> Enclosure | None:
        return self._solve_about_center(y, partial(self._prox_magnitudes, step=step, bits=bits))

    def _solve_about_center(
        self, y: list[Fraction], solve_magnitudes: Callable[..., Enclosure | None]
    ) -> Enclosure | None:
        """Apply `solve_magnitudes` to |y - center|, and restore the signs and the centre."""
        center = broadcast_fractions(self.center, "center", len(y))
        offsets = [y_i - center_i for y_i, center_i in zip(y, center, strict=True)]
        weights = None
        if self.weights is not None:
            weights = broadcast_fractions(self.weights, "weights", len(y))
        enclosure = solve_magnitudes([abs(offset) for offset in offsets], weights=weights)
        if enclosure is None:
            return None
        points = [
            [
                (-magnitude if offset < 0 else magnitude) + center_i
                for magnitude, offset, center_i in zip(magnitudes, offsets, center, strict=True)
            ]
            for magnitudes in enclosure.points
        ]
        scale = max([enclosure.cancellation_scale, *(abs(center_i) for center_i in center)])
        return enclosure._replace(points=points, cancellation_scale=scale)
