"""jaxopt's projections and proximal operators, under jax.jit."""

import jax
from jaxopt import projection, prox

from peers.adapters import Value

project_non_negative = jax.jit(projection.projection_non_negative)
project_hypercube = jax.jit(projection.projection_hypercube)
project_simplex = jax.jit(projection.projection_simplex)
project_l1_sphere = jax.jit(projection.projection_l1_sphere)
project_l2_sphere = jax.jit(projection.projection_l2_sphere)
project_l1_ball = jax.jit(projection.projection_l1_ball)
project_l2_ball = jax.jit(projection.projection_l2_ball)
project_linf_ball = jax.jit(projection.projection_linf_ball)
prox_lasso = jax.jit(prox.prox_lasso)
prox_group_lasso = jax.jit(prox.prox_group_lasso)


@jax.jit
def project_box(y: Value, lower: Value, upper: Value) -> Value:
    return projection.projection_box(y, (lower, upper))


@jax.jit
def project_hyperplane(y: Value, normal: Value, offset: Value) -> Value:
    return projection.projection_hyperplane(y, (normal, offset))


@jax.jit
def project_halfspace(y: Value, normal: Value, offset: Value) -> Value:
    return projection.projection_halfspace(y, (normal, offset))


@jax.jit
def project_box_section(y: Value, total: Value, cap: Value) -> Value:
    """Project onto the capped simplex, as a section of the box [0, cap] by Σx = total."""
    ones = jax.numpy.ones_like(y)
    return projection.projection_box_section(y, (0 * ones, cap * ones, ones, total))
