"""A user's own convex set, whose projection is trusted as the oracle.

Cases stay near the set, where a general solver is accurate, and all are standard.
"""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.random import Generator

from certify.arguments import Array
from certify.conformance.case import Parameters, TestCase
from certify.conformance.operator_config import OperatorConfig
from certify.conformance.oracles.sets import TrustedOracle
from certify.conformance.properties.catalogue import (
    Candidate,
    list_set_properties,
    select_properties,
)
from certify.conformance.properties.sets import measure_variational_inequality
from certify.conformance.specs.set_generator import SetGenerator, SetSampler
from certify.conformance.specs.set_spec import describe_set_error
from certify.conformance.specs.spec import KnownErrors, OperatorSpec, SpecDefinition
from certify.conformance.tolerance.arithmetic import norm
from certify.conformance.tolerance.levels import make_set_limits
from certify.conformance.tolerance.rules import make_set_rule
from certify.record import Level

# In widths of the set. Beyond it, the default tolerance would allow 0.01% of the set.
MAX_DISTANCE = 100


@dataclass(frozen=True)
class _Neighborhood:
    """The inputs within MAX_DISTANCE times `width` of `anchor`, which is a point of the set."""

    anchor: Array
    width: float

    def contains(self, case: TestCase) -> bool:
        return bool(abs(case.y - self.anchor).max() <= MAX_DISTANCE * self.width)

    def sample_input(
        self, config: OperatorConfig, y: Array, size_ratio: float, rng: Generator
    ) -> tuple[Array, Parameters]:
        """Return a point in the direction `y` from the anchor, farther for a small `size_ratio`."""
        distance = min(MAX_DISTANCE, rng.uniform(0.1, 1) / size_ratio) * self.width
        return self.anchor + y / (norm(y, 2) or 1) * distance, {}

    def make_textbook_cases(self, generator: SetGenerator) -> list[TestCase]:
        """Return the anchor, and points along the first axes and the diagonal, to three digits."""
        d = len(self.anchor)
        directions = np.vstack([np.zeros(d), np.eye(min(d, 4), d), np.ones(d)])
        points = (
            self.anchor + factor * self.width * direction
            for factor in (1, -1, 0.25)
            for direction in directions
        )
        return [generator.build_case([float(f"{v:.3g}") for v in y], "textbook") for y in points]

    def compute_allowed_error(
        self, case: TestCase, solution_max: float, level: Level, relative_tolerance: float
    ) -> float:
        return relative_tolerance * max(case.y_max, solution_max, self.width)


def _build_spec(config: OperatorConfig) -> OperatorSpec:
    constraint_set = config.constraint_set
    width = float(constraint_set.diameter if constraint_set.diameter < math.inf else 1)
    neighborhood = _Neighborhood(np.asarray(constraint_set.anchor), width)
    sampler = SetSampler(
        sample_parameters=neighborhood.sample_input,
        is_well_posed=neighborhood.contains,
        make_hard_cases=neighborhood.make_textbook_cases,
    )
    generator = SetGenerator(config, sampler)
    limits = replace(make_set_limits(config, generator.is_well_posed), conditions=())
    rule = replace(make_set_rule(limits), compute_allowed_error=neighborhood.compute_allowed_error)
    oracle = TrustedOracle(constraint_set.name)
    traits = replace(config.traits, is_scalable=False)  # It has no parameter to scale it by.
    candidates = [
        *list_set_properties(limits, generator.supports_case, oracle.measure_infeasibility),
        Candidate("variational-inequality", measure_variational_inequality),
    ]
    return OperatorSpec(
        config=config,
        label={"set": constraint_set.name},
        generator=generator,
        tolerance_rule=rule,
        oracle=oracle,
        properties=select_properties(candidates, traits),
        known_errors=KnownErrors(describe_error=partial(describe_set_error, traits, oracle)),
        has_extreme_level=False,
    )


TRUSTED_SET = SpecDefinition(kinds=("own",), build_spec=_build_spec)
