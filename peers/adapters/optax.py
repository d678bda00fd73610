"""optax.projections, under jax.jit."""

import jax
from optax import projections

project_non_negative = jax.jit(projections.projection_non_negative)
project_box = jax.jit(projections.projection_box)
project_hypercube = jax.jit(projections.projection_hypercube)
project_simplex = jax.jit(projections.projection_simplex)
project_l1_sphere = jax.jit(projections.projection_l1_sphere)
project_l2_sphere = jax.jit(projections.projection_l2_sphere)
project_l1_ball = jax.jit(projections.projection_l1_ball)
project_l2_ball = jax.jit(projections.projection_l2_ball)
project_linf_ball = jax.jit(projections.projection_linf_ball)
project_hyperplane = jax.jit(projections.projection_hyperplane)
project_halfspace = jax.jit(projections.projection_halfspace)
