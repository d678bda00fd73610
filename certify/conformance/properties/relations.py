"""Metamorphic properties, which relate the answer to one case to the answer to a derived case."""

import math
from collections.abc import Callable
from functools import wraps
from typing import Concatenate

import numpy as np

from certify.arguments import Array
from certify.conformance.case import DESIGNED_FAMILY, EVERY_LENGTH_FAMILY, TestCase
from certify.conformance.properties import pairs
from certify.conformance.tolerance.answer import Answer
from certify.conformance.tolerance.arithmetic import floor_power_of_two, log_norm_excess
from certify.conformance.tolerance.levels import StandardLimits
from certify.conformance.tolerance.rules import bound_ball_solution
from lpref.tolerance import FORMATS

type Solver = Callable[[TestCase], Answer]
"""Returns the subject's answer to a case. It raises if there is none, which ends the property."""

type Property = Callable[[Solver, TestCase], float | None]
"""Returns the error over the allowed error, or None if the property does not apply to the case."""

_MAX_MULTI_CALL_DIMENSION = 64
_MAX_UNIT_EXPONENT = 4  # Up to this binary exponent, ‖y‖∞ counts as about 1.
_FAR_EXPONENT = 14


def skip_expensive_cases[**Options](
    measure: Callable[Concatenate[Solver, TestCase, Options], float | None],
) -> Callable[Concatenate[Solver, TestCase, Options], float | None]:
    """Decorate a multi-call property to skip long cases and the every-length family.

    This spares slow subjects.

    Returns:
        A property that still accepts every designed case, as the runner rations those itself.
    """

    @wraps(measure)
    def measure_if_cheap(
        solve: Solver, case: TestCase, /, *args: Options.args, **kwargs: Options.kwargs
    ) -> float | None:
        is_long = case.d > _MAX_MULTI_CALL_DIMENSION and case.family != DESIGNED_FAMILY
        if is_long or case.family == EVERY_LENGTH_FAMILY:
            return None
        return measure(solve, case, *args, **kwargs)

    return measure_if_cheap


@skip_expensive_cases
def measure_idempotence(solve: Solver, case: TestCase) -> float:
    """Return the error ratio of Π(Π(y)) = Π(y)."""
    first = solve(case)
    return pairs.measure_drift(first, solve(case.with_values(first.x)))


@skip_expensive_cases
def measure_firm_non_expansiveness(solve: Solver, case: TestCase) -> float:
    """Return the error ratio of ‖Δx‖² ≤ ⟨Δx, Δy⟩, for y and a mixture of it with its rotation."""
    neighbor = case.with_values(0.875 * case.y - 0.125 * np.roll(case.y, 1))
    return pairs.measure_expansion(solve(case), solve(neighbor))


@skip_expensive_cases
def measure_ball_pathwise_monotonicity(solve: Solver, case: TestCase) -> float | None:
    """Return the error ratio of ‖Π(θ + ξ) - θ‖₂ ≤ ‖Π(θ + 2ξ) - θ‖₂, for θ in an l_p ball."""
    # θ and ξ lie on one coarse grid, so that θ + ξ and θ + 2ξ are exact.
    form = FORMATS[case.dtype]
    spacing = floor_power_of_two(case.y_max) * 2.0 ** (4 - math.log2(1 / form.eps))
    if spacing < form.smallest / form.eps or not bound_ball_solution(case):
        return None
    theta = np.trunc(_make_point_in_ball(case) / spacing) * spacing
    noise = np.trunc((case.y / 2 - theta / 2) / spacing) * spacing
    near = case.with_values(theta + noise)
    far = case.with_values(theta + noise + noise)
    return pairs.measure_loss_decrease(solve(near), solve(far), theta)


@skip_expensive_cases
def measure_sign_symmetry(solve: Solver, case: TestCase) -> float:
    """Return the error ratio of Π(Sy) = SΠ(y), where S negates two entries in three."""
    signs = np.where(np.arange(case.y.shape[-1]) % 3 == 1, 1.0, -1.0)
    first = solve(case)
    second = solve(case.with_values(signs * case.y))
    return pairs.measure_disagreement(first, first.with_output(signs * second.x))


@skip_expensive_cases
def measure_permutation_symmetry(solve: Solver, case: TestCase) -> float | None:
    """Return the error ratio of Π(Py) = PΠ(y), where P rotates the entries by one index."""
    if case.d == 1:
        return None
    first = solve(case)
    second = solve(case.with_values(np.roll(case.y, 1, -1)))
    return pairs.measure_disagreement(first, first.with_output(np.roll(second.x, -1, -1)))


@skip_expensive_cases
def measure_scale_symmetry(
    solve: Solver,
    case: TestCase,
    *,
    limits: StandardLimits,
    supports_case: Callable[[TestCase], bool],
) -> float | None:
    """Return the error ratio of Π(cy) = cΠ(y), with the set scaled too, for a power of two c."""
    # c takes y to about 1 or, if it is there already, well away.
    _, exponent = math.frexp(case.y_max)
    if abs(exponent) > _MAX_UNIT_EXPONENT:
        shift = -exponent
    else:
        shift = _FAR_EXPONENT if exponent % 2 else -_FAR_EXPONENT
    scaled = case.rescale(shift)
    if scaled.is_finite and not (
        limits.classify(scaled) in ("standard", limits.classify(case)) and supports_case(scaled)
    ):
        # Where the range of scales is narrow, a short step towards 1 stays within it.
        shift = -1 if exponent > 0 else 1
        scaled = case.rescale(shift)
    if not scaled.is_finite or not _have_equal_values(scaled.rescale(-shift), case):
        return None
    # Compare at the smaller scale, where the allowed error covers underflow.
    small, large = (solve(scaled), solve(case)) if shift < 0 else (solve(case), solve(scaled))
    downscaled = small.with_output(np.ldexp(large.x, -abs(shift)))
    downscaled.allowed_error = max(
        downscaled.allowed_error, math.ldexp(large.allowed_error, -abs(shift))
    )
    return pairs.measure_disagreement(small, downscaled)


def _have_equal_values(first: TestCase, second: TestCase) -> bool:
    """Return whether the two cases have the same y and the same arguments."""
    return np.array_equal(first.y, second.y) and all(
        map(np.array_equal, first.arguments.values(), second.arguments.values(), strict=True)
    )


def _make_point_in_ball(case: TestCase) -> Array:
    """Return y rotated by one index, and truncated or scaled down until it is in the ball."""
    point = np.roll(case.y, 1)
    if case.is_l0:
        return np.where(np.arange(case.d) < case.radius, point, 0)
    point = point * min(1, bound_ball_solution(case) / case.y_max)
    while (excess := log_norm_excess(np.abs(point), case.p, case.radius)) > 0:
        point = np.ldexp(point, -math.ceil(min(excess, 700) / math.log(2)))
    return point
