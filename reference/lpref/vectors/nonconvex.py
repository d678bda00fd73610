"""Families for 0 < p < 1, where a stationary point need not be the nearest one."""

from collections.abc import Iterator

from lpref.projection import project
from lpref.vectors.family import Input, Sampler, define_family, round_significant

_MAX_ATTEMPTS = 6
_EXACT_TIE_P = 0.5


def _solve_support(sampler: Sampler, case_input: Input) -> list[tuple[float, float]]:
    """Project `case_input`, and return (|x_i|, |y_i|) for each non-zero x_i, ascending."""
    x = project(case_input.y, sampler.p, case_input.radius, digits=8).x
    return sorted(
        (abs(float(x_i)), abs(y_i)) for x_i, y_i in zip(x, case_input.y, strict=True) if x_i
    )


@define_family(
    "small-root",
    "Only the large root of x + λ·x^(p-1) = |y| is tried, as in any Lagrangian bisection.",
)
def generate_small_root_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield inputs whose nearest point has its last non-zero entry on the small root."""
    if not 0 < sampler.p < 1:
        return
    fold_ratio = (1 - sampler.p) / (2 - sampler.p)  # x/|y| at which the two roots meet.
    for d in (2, 2, 3, 3, 4, 6):
        # Build a stationary point on the small root, and keep it if it is the nearest one.
        for _ in range(_MAX_ATTEMPTS):
            last_y = sampler.sample_uniform(0.1, 0.4)
            last_x = last_y * fold_ratio * sampler.sample_uniform(0.5, 0.95)
            multiplier = (last_y - last_x) * last_x ** (1 - sampler.p)
            x = [last_x] + [sampler.sample_uniform(0.6, 2) for _ in range(d - 1)]
            y = sampler.shuffle_with_signs(
                [value + multiplier * value ** (sampler.p - 1) for value in x]
            )
            case_input = Input(y, round_significant(sampler.compute_norm(x), 6))
            if case_input.radius < sampler.format.largest:
                smallest_x, matching_y = _solve_support(sampler, case_input)[0]
                if smallest_x < fold_ratio * matching_y:
                    yield case_input
                    break


@define_family(
    "local-minimum",
    "A descent or reweighting method that stops at a local minimum with the wrong support.",
)
def generate_local_minimum_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield inputs of nearly equal magnitudes, which have several local minima."""
    if not 0 < sampler.p < 1:
        return
    yield Input([1, 2])
    yield Input([1.05, -1.1, 1])
    for d, ratio in ((3, 0.55), (4, 0.4), (5, 0.75), (6, 0.5), (8, 0.3), (10, 0.65)):
        yield sampler.make_relative_input(
            sampler.shuffle_with_signs([sampler.sample_uniform(0.8, 1.2) for _ in range(d)]), ratio
        )


@define_family(
    "support-switch",
    "Two supports that almost tie are told apart by a heuristic, not by their distances.",
)
def generate_support_switch_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield pairs of radii on either side of a change in the nearest point's support."""
    if not 0 < sampler.p < 1:
        return
    for y in (
        [1, -1, 1],
        sampler.shuffle_with_signs([sampler.sample_uniform(0.8, 1.2) for _ in range(4)]),
    ):
        low, high = 0.5, sampler.compute_norm(y)
        if high > sampler.format.largest:
            continue
        # Bisect for the radius at which the last entry joins the support.
        while high > 1.002 * low:
            middle = round_significant(low**0.5 * high**0.5, 6)
            if len(_solve_support(sampler, Input(y, middle))) == len(y):
                high = middle
            else:
                low = middle
        yield from (Input(y, low), Input(y, high))
    if sampler.p == _EXACT_TIE_P:
        # Exact ties: (18, 18, 0) with (8, 8, 8), and (32, 32, 32, 0) with (18, 18, 18, 18).
        yield from (Input([19, -19, 19], 72), Input([37, 37, -37, 37], 288))


FAMILIES = (
    generate_small_root_inputs,
    generate_local_minimum_inputs,
    generate_support_switch_inputs,
)
