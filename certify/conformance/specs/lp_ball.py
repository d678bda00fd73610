"""The plain l_p ball: ‖x‖_p ≤ radius, in any dimension."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.fast_solution import solve_fast
from certify.conformance.operator_config import OperatorConfig
from certify.conformance.oracles.ball import BallOracle, measure_stationarity, read_stored_solution
from certify.conformance.properties.catalogue import list_ball_properties, select_properties
from certify.conformance.specs.spec import KnownErrors, OperatorSpec, SpecDefinition
from certify.conformance.tolerance.answer import SAME_FORMULA_TOLERANCE, Answer, ReferenceSolution
from certify.conformance.tolerance.arithmetic import floor_power_of_ten, log_norm_excess, norm
from certify.conformance.tolerance.levels import make_ball_limits
from certify.conformance.tolerance.rules import make_ball_rule
from certify.sets import LpBall
from lpref import tolerance, vectors

_TEXTBOOK_PAIRS = ([2, 1], [-2, 1], [1, 2], [1, 0.8], [0.8, 0.3], [0.1, 0.2], [2, 0], [2, 2])
_TEXTBOOK_INPUTS = ([2], [0.5], *_TEXTBOOK_PAIRS, [3, 2, 1], [0])
_SMALL_ROOT_LENGTHS = (20, 130, 600, 3000, 20_000)
_EUCLIDEAN_P = 2


@dataclass(frozen=True)
class BallGenerator:
    """A `CaseGenerator` that sets the radius from the norm of y, or scales y if it is built in."""

    config: OperatorConfig
    max_entries = 2**22
    tests_infinite_radius = True

    @property
    def _p(self) -> float:
        return self.config.template_case.p

    def with_config(self, config: OperatorConfig) -> BallGenerator:
        return BallGenerator(config)

    def supports_case(self, case: TestCase) -> bool:
        return self.config.accepts_case(case)

    def shape_entries(self, entries: Array) -> Array:
        return entries

    def build_case(self, y: ArrayLike, family: str = "", **parameters: ArrayLike) -> TestCase:
        return replace(self.config.template_case, family=family).with_values(y, **parameters)

    def make_case(self, entries: Array, size_ratio: float, family: str = "") -> TestCase:
        if self._p:
            radius = size_ratio * norm(entries, self._p)
        else:
            radius = max(1, round(size_ratio * np.count_nonzero(entries)))
        if "radius" in self.config.variable_parameters:
            return self.build_case(entries, family, radius=radius)
        y = entries / radius * self.config.template_case.radius if self._p else entries
        return self.build_case(y, family)

    def compute_single_entry_ratio(self, d: float) -> float:
        return float(d ** (-1 / max(self._p or 1, 0.1)))

    def load_solved_cases(self) -> dict[TestCase, ReferenceSolution]:
        """Return the golden vectors of this p and dtype, with their stored solutions."""
        if self.config.dtype not in tolerance.DTYPES:
            return {}
        return {
            self.read_stored_case(vector): read_stored_solution(vector)
            for vector in vectors.cases(self._p, self.config.dtype)
        }

    def read_stored_case(self, vector: vectors.Case) -> TestCase:
        """Return the input of a golden `vector` of this p and dtype, with its repeats expanded."""
        y = np.array(vector.y, float).repeat(vector.counts or 1)
        case = self.build_case(y, vector.family, radius=vector.radius)
        return replace(case, is_integer=vector.integer)

    def iter_hard_cases(self, rng: np.random.Generator) -> Iterator[TestCase]:
        """Yield long small-root cases, and textbook ones if the dtype has no golden vectors."""
        if 0 < self._p < 1:
            yield from self._iter_small_root_cases(rng)
        if self.config.dtype not in tolerance.DTYPES:
            inputs = (*_TEXTBOOK_INPUTS, [3, 4], [300, 400])
            yield from (self.build_case(np.array(y), "textbook") for y in inputs)

    def iter_shrink_candidates(self, case: TestCase) -> Iterator[TestCase]:
        """Yield short replacements for the failing `case`, at unit scale and at its own scale."""
        float_case = replace(case, is_integer=False)
        if case.radius == math.inf:
            yield float_case.with_values([3, 4])
            return
        yield from (float_case.with_values(np.array(y), radius=1) for y in _TEXTBOOK_INPUTS)
        yield float_case
        radius = floor_power_of_ten(case.radius) if self._p else 1
        for y in ([2], [2, 1]):
            yield case.with_values(np.multiply(y, floor_power_of_ten(case.y_max)), radius=radius)

    def iter_refitted_cases(self, case: TestCase, y: Array) -> Iterator[TestCase]:
        if not self._p:
            yield case.with_values(y, radius=math.ceil(case.radius * len(y) / case.d))
            yield case.with_values(y, radius=math.ceil(case.radius * len(y) / case.d / 2))
        elif case.y_max and case.radius < math.inf:
            norm_ratio = np.float64(norm(y, self._p)) / norm(case.y, self._p)
            yield case.with_values(y, radius=case.radius * norm_ratio)

    def _iter_small_root_cases(self, rng: np.random.Generator) -> Iterator[TestCase]:
        """Generate solutions whose last entry is the smaller root of its equation.

        Random inputs seldom have one.

        Yields:
            Pairs that have one, padded with entries that the solution sets to 0.
        """
        p = self._p
        pairs = replace(self.config.template_case, y=rng.uniform([0.5, 0], [1.3, 1], (300, 2)))
        y_min = pairs.y.min(axis=1)
        x_min = solve_fast(pairs).min(axis=1)
        has_small_root = (x_min > 0) & (x_min < y_min * (1 - p) / (2 - p))
        for pair, d in zip(pairs.y[has_small_root], _SMALL_ROOT_LENGTHS, strict=False):
            padding = rng.uniform(-0.1, 0.1, d - 2) * pair.min()
            yield self.build_case(rng.permutation([*pair, *padding]), "small-root")


def _iter_symptoms(answer: Answer, expected: Array) -> Iterator[str]:
    """Yield the known defects that explain a wrong `answer`, the likeliest first."""
    x, y = answer.x, answer.y
    p = answer.case.p
    radius = answer.case.radius
    if 0 < p < 1 and expected.any() and measure_stationarity(answer) <= 1:
        yield "stationary, but not the nearest point: it stops at a local minimum"
    if p == 0 and ((x == y) | (x == 0)).all():
        extra_count = np.count_nonzero(x) - np.count_nonzero(expected)
        if extra_count > 0:
            yield "keeps too many entries"
        elif extra_count < 0:
            yield "keeps too few entries"
        else:
            yield "keeps the wrong entries"
    # With zeros or ties, several wrong formulas give one result.
    if p == 0 or np.array_equal(x, y) or not y.all() or len(np.unique(np.abs(y))) < answer.d:
        return
    if p != _EUCLIDEAN_P and answer.resembles(y * (radius / norm(y, p)), expected):
        yield "rescales instead of projecting"
    if answer.resembles(np.clip(y, -radius, radius), expected):
        yield "clips as if p were infinite"
    x_norm = norm(x, p)
    if not math.isclose(x_norm, radius, rel_tol=0.01):
        if math.isclose(x_norm, 1, rel_tol=SAME_FORMULA_TOLERANCE):
            yield "ignores the radius"
        powers = (np.float64(radius) ** exponent for exponent in (p, 1 / p, 2, 0.5))
        if any(math.isclose(x_norm, power, rel_tol=SAME_FORMULA_TOLERANCE) for power in powers):
            yield "confuses the radius with a power of it"


def _describe_error(answer: Answer) -> str:
    """Say whether a wrong `answer` is outside the ball, inside it, or on the sphere."""
    p = answer.case.p
    if p == 0:
        return "does not keep exactly the largest entries"
    excess = log_norm_excess(np.abs(answer.x), p, answer.case.radius)
    hint = ", as with a search on the multiplier, which can jump across the sphere" if p < 1 else ""
    if excess > SAME_FORMULA_TOLERANCE:
        return f"shrinks too little and ends outside the ball{hint}"
    if excess < -SAME_FORMULA_TOLERANCE:
        return f"shrinks too much and ends inside the ball{hint}"
    return "reaches the sphere, but not at the nearest point"


def _is_plain_ball(config: OperatorConfig) -> bool:
    """Return whether this is the projection onto a ball with no center, weights or dimension."""
    names = {*config.constraint_set.parameters, *config.variable_parameters}
    return not (names & {"center", "weights"} or config.is_prox or config.constraint_set.dimension)


def _build_spec(config: OperatorConfig) -> OperatorSpec:
    generator = BallGenerator(config)
    limits = make_ball_limits(config)
    # A built-in radius rules out scaling even if it is 0 or infinite.
    traits = replace(config.traits, is_scalable=config.has_variable_size or config.traits.p == 0)
    return OperatorSpec(
        config=config,
        label={"p": config.template_case.p},
        generator=generator,
        tolerance_rule=make_ball_rule(limits),
        oracle=BallOracle(),
        properties=select_properties(list_ball_properties(limits, generator.supports_case), traits),
        known_errors=KnownErrors(iter_symptoms=_iter_symptoms, describe_error=_describe_error),
    )


def build_ball_spec(p: float, dtype: str = "float64") -> OperatorSpec:
    """Return the spec for a subject that is passed p and the radius."""
    return _build_spec(OperatorConfig(LpBall(p), dtype, frozenset(LpBall.required_names)))


LP_BALL = SpecDefinition(
    kinds=("ball",),
    build_spec=_build_spec,
    supports_config=_is_plain_ball,
    ignores_phases=True,
)
