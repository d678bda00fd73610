"""Projections and proxes in the array libraries' own operations, written once for PyTorch and JAX.

This package runs on Python 3.12 and imports nothing from the rest of `certify`. Its entry points
are `with_torch.solve(problem, operands)` and `with_jax.solve(problem, operands)`. Both return a
differentiable x, with NaN in each invalid row:

    from device import with_torch
    from device.problem import Operands, Problem

    x = with_torch.solve(Problem("simplex"), Operands(y, 1.0))
    x = with_torch.solve(Problem("ball", p=1.0), Operands(y, radii))

Modules:
    problem: `Problem`, `Operands`, and which problems the solver supports.
    solver: `solve_problem`, which validates rows and selects a method. It computes in float64.
    threshold: The simplex and the l_1 ball, which both pass through `project_by_threshold`.
    capped, weighted_l1, smooth, balls, closed_forms: The methods for the other sets.
    jacobian, derivative: The derivative as a differentiable formula in the solution.
    arrays: The operations in which the libraries differ, and floating-point helpers.
"""
