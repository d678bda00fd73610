"""The registry of specs. A new set needs one file in this package and one line in `DEFINITIONS`."""

from dataclasses import replace

from certify.conformance.capabilities import Capabilities
from certify.conformance.operator_config import OperatorConfig
from certify.conformance.specs import (
    box,
    halfspace,
    lp_ball,
    matrix_balls,
    monotone,
    norm_ball,
    psd,
    simplex,
    soc,
    trusted,
)
from certify.conformance.specs.spec import OperatorSpec, SpecDefinition
from certify.sets import Set

# The first definition that supports a configuration is used.
DEFINITIONS = (
    lp_ball.LP_BALL,
    norm_ball.GENERAL_BALL,
    simplex.SIMPLEX,
    norm_ball.SPHERE,
    box.BOX,
    halfspace.HALFSPACE,
    soc.SECOND_ORDER_CONE,
    monotone.MONOTONE,
    matrix_balls.GROUP_BALL,
    matrix_balls.SCHATTEN_BALL,
    psd.PSD_CONE,
    trusted.TRUSTED_SET,
)


def find_definition(kind: str) -> SpecDefinition:
    """Return the first definition for sets of this `kind`."""
    return next(definition for definition in DEFINITIONS if kind in definition.kinds)


def build_spec(
    constraint_set: Set,
    dtype: str = "float64",
    variable_parameters: frozenset[str] | None = None,
    is_prox: bool = False,
    capabilities: Capabilities | None = None,
) -> OperatorSpec:
    """Compose the spec for an `OperatorConfig`. By default the required parameters are variable."""
    if variable_parameters is None:
        variable_parameters = frozenset({*constraint_set.required_names, "step"})
    config = OperatorConfig(
        constraint_set, dtype, variable_parameters, is_prox, capabilities or Capabilities()
    )
    definition = next(
        definition
        for definition in DEFINITIONS
        if constraint_set.kind in definition.kinds and definition.supports_config(config)
    )
    return definition.build_spec(replace(config, allows_masks=definition.allows_masks))
