"""The Jacobian of each projection, as a formula in its solution.

The formulas use only differentiable operations, so the libraries derive higher derivatives from
them. On a surface with normal n, the Jacobian is J = D - m·mᵀ/⟨n, m⟩, with D diagonal and m = D·n.
Where there is no derivative, the values are those that docs/sets.md lists.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

from .arrays import (
    all_rows,
    cast_array,
    count_rows,
    divide_or_zero,
    get_namespace,
    max_rows,
    prevent_reassociation,
    stop_gradient,
    sum_rows,
)
from .closed_forms import make_first_axis
from .problem import EUCLIDEAN_P, Array, Operands, Problem


class Jacobian(NamedTuple):
    """The derivative of a projection x.

    Attributes:
        multiply: Maps v to (∂x/∂y)·v. That matrix is symmetric.
        compute_slope: Returns ∂x/∂size, with the shape of x.
    """

    multiply: Callable[[Array], Array]
    compute_slope: Callable[[], Array]


def build_jacobian(problem: Problem, operands: Operands, x: Array, residual: Array) -> Jacobian:
    """Return the derivative of `x`, the projection of `operands.y`, which ignores the centre.

    `operands.size` is a column, and `residual` is y - x.

    Raises:
        ValueError: The kind of `problem` is unknown.
    """
    y, sizes, _, weights, _, caps = operands
    xp = get_namespace(y)
    match problem.kind:
        case "ball":
            return _build_ball_jacobian(problem.p, y, x, residual, sizes, weights)
        case "group":
            return _build_group_jacobian(problem.p, y, x, residual, sizes)
        case "simplex":
            is_free = x > 0 if caps is None else (x > 0) & (x < caps)
            scores = y if caps is None else xp.where(caps > 0, y, -math.inf)
            return _build_face_jacobian(is_free, xp.ones_like(x), scores, sizes)
        case "sphere" if problem.p == 1:
            signs = 1 - 2 * cast_array(y < 0, y.dtype)
            return _build_face_jacobian(x != 0, signs, abs(y), sizes)
        case "sphere":
            return _build_sphere_jacobian(y, x)
        case "box":
            return Jacobian(lambda v: xp.where(residual == 0, v, 0.0), lambda: xp.zeros_like(x))
        case "halfspace" | "hyperplane":
            is_active = ~all_rows(residual == 0) | (problem.kind == "hyperplane")
            return _build_plane_jacobian(xp.where(is_active, weights, xp.zeros_like(x)))
        case "soc":
            return _build_cone_jacobian(y)
    raise ValueError(f"kind is {problem.kind!r}, which the device solver does not implement")


def _build_ball_jacobian(
    p: float, y: Array, x: Array, residual: Array, radii: Array, weights: Array
) -> Jacobian:
    """Return the derivative of the projection onto a weighted l_p ball about 0."""
    xp = get_namespace(y)
    if p == 0:
        is_free = (x != 0) | (count_rows(x != 0, x) < radii)
        return Jacobian(lambda v: xp.where(is_free, v, 0.0), lambda: xp.zeros_like(x))
    if p == math.inf:
        return Jacobian(
            lambda v: xp.where((residual == 0) & (radii > 0), v, 0.0),
            lambda: xp.sign(residual) if weights is None else xp.sign(residual) / weights,
        )
    if p == 1 and weights is not None:
        surface = _build_weighted_face_jacobian(y, x, radii, weights)
    elif p == 1:
        surface = _build_face_jacobian(x != 0, xp.sign(y), abs(y), radii)
    elif p == EUCLIDEAN_P and weights is None:
        surface = _build_sphere_jacobian(y, x)
    else:
        surface = _build_smooth_jacobian(p, x, residual, radii, weights)
    is_unmoved = all_rows(residual == 0)
    return Jacobian(
        lambda v: xp.where(is_unmoved & (radii > 0), v, surface.multiply(v)),
        lambda: xp.where(is_unmoved, 0.0, surface.compute_slope()),
    )


def _build_face_jacobian(is_free: Array, signs: Array, scores: Array, sizes: Array) -> Jacobian:
    """Return the derivative on the face Σ signs·x = size. At size 0 the largest `scores` enter."""
    xp = get_namespace(signs)

    def multiply(v: Array) -> Array:
        counts = xp.clip(count_rows(is_free, signs), 1.0, None)
        means = sum_rows(xp.where(is_free, signs * v, 0.0)) / counts
        return xp.where(is_free, v - signs * means, 0.0)

    def compute_slope() -> Array:
        is_moving = xp.where(sizes == 0, scores == max_rows(scores), is_free)
        return xp.where(is_moving, signs, 0.0) / xp.clip(count_rows(is_moving, signs), 1.0, None)

    return Jacobian(multiply, compute_slope)


def _build_weighted_face_jacobian(y: Array, x: Array, radii: Array, weights: Array) -> Jacobian:
    """Return the derivative on the face Σ weights·|x| = radius, a plane within the support."""
    xp = get_namespace(y)
    scores = abs(_rescale_rows(y)[0]) / weights
    is_moving = xp.where(radii == 0, scores == max_rows(scores), x != 0)
    plane = _build_plane_jacobian(xp.where(is_moving, xp.sign(y) * weights, 0.0))
    return Jacobian(
        lambda v: xp.where(x != 0, plane.multiply(xp.where(x != 0, v, 0.0)), 0.0),
        plane.compute_slope,
    )


def _build_sphere_jacobian(y: Array, x: Array) -> Jacobian:
    """Return the derivative of x = radius·y/‖y‖₂. At y = 0, x lies on the first axis."""
    xp = get_namespace(y)
    directions, divide_by_norms = _normalize_rows(y)
    ratios = sum_rows(directions * divide_by_norms(x))
    return Jacobian(
        lambda v: ratios * (v - directions * sum_rows(directions * v)),
        lambda: xp.where(all_rows(y == 0), make_first_axis(x), directions),
    )


def _build_smooth_jacobian(
    p: float, x: Array, residual: Array, radii: Array, weights: Array
) -> Jacobian:
    """Return the derivative on an l_p sphere, where n = y - x and D = x/(x + (p - 1)·n)."""
    xp = get_namespace(x)
    weights = 1.0 if weights is None else weights
    normals, residual_scales = _rescale_rows(residual)
    scaled_x, x_scales = _rescale_rows(x)
    # ⟨n, x⟩/radius is the ratio of n to the gradient of the norm.
    gradient_ratios = sum_rows(normals * scaled_x) * divide_or_zero(x_scales, radii)
    denominators = x / p + residual * ((p - 1) / p)
    diagonal = divide_or_zero(x / p, denominators)
    if p == EUCLIDEAN_P:  # D = 1/(1 + λ·w²).
        multipliers = gradient_ratios * divide_or_zero(residual_scales, radii)
        is_finite = xp.isfinite(multipliers) & (radii > 0)
        limits = 1 / (1 + xp.where(is_finite, multipliers, 0.0) * weights * weights)
        diagonal = xp.where((denominators == 0) & is_finite, limits, diagonal)
    elif p > EUCLIDEAN_P:
        diagonal = xp.where((denominators == 0) & (radii > 0), 1.0, diagonal)
    # This is m up to a factor, and does not underflow with D when y is far from the ball.
    motions, _ = _rescale_rows(scaled_x * divide_or_zero(residual, denominators))
    motions = divide_or_zero(motions, sum_rows(normals * motions))

    def compute_slope() -> Array:
        """Use at radius 0 the point of the unit ball that maximises ⟨y, x⟩."""
        scores = abs(stop_gradient(normals / weights))
        scores = divide_or_zero(scores, max_rows(scores))
        powers = scores ** (1 / (p - 1))
        maximizers = divide_or_zero(powers, sum_rows(powers * scores) ** (1 / p)) / weights
        return xp.where(all_rows(x == 0), xp.sign(normals) * maximizers, motions * gradient_ratios)

    return Jacobian(lambda v: diagonal * (v - normals * sum_rows(motions * v)), compute_slope)


def _build_group_jacobian(p: float, y: Array, x: Array, residual: Array, radii: Array) -> Jacobian:
    """Return the derivative for a group ball: that of the norms, and a scaling of the rest."""
    xp = get_namespace(y)
    directions, divide_by_norms = _normalize_rows(y)
    y_norms, x_norms, residual_norms = (sum_rows(directions * a)[..., 0] for a in (y, x, residual))
    radial = _build_ball_jacobian(p, y_norms, x_norms, residual_norms, radii, None)
    # A zero row is decoupled from the others, so this product holds its diagonal entry.
    is_zero = all_rows(y == 0)
    limits = radial.multiply(cast_array(is_zero[..., 0], y.dtype))[..., None]
    ratios = xp.where(is_zero, limits, sum_rows(directions * divide_by_norms(x)))

    def multiply(v: Array) -> Array:
        components = sum_rows(directions * v)
        radial_part = directions * radial.multiply(components[..., 0])[..., None]
        return radial_part + ratios * (v - directions * components)

    return Jacobian(multiply, lambda: directions * radial.compute_slope()[..., None])


def _build_plane_jacobian(normals: Array) -> Jacobian:
    """Return the derivative of the projection onto ⟨normal, x⟩ = offset. A zero normal gives I."""
    normals, scales = _rescale_rows(normals)
    motions = prevent_reassociation(divide_or_zero(normals, sum_rows(normals * normals)))
    return Jacobian(lambda v: v - normals * sum_rows(motions * v), lambda: motions / scales)


def _build_cone_jacobian(y: Array) -> Jacobian:
    """Return the derivative of the projection onto ‖x[1:]‖₂ ≤ x[0]."""
    xp = get_namespace(y)
    first_axis = make_first_axis(y)
    y, _ = _rescale_rows(y)
    heights = y[..., :1]
    directions, _ = _normalize_rows(y * (1 - first_axis))
    norms = sum_rows(directions * y)
    is_on_surface = abs(heights) < norms
    slopes = divide_or_zero(heights, xp.where(is_on_surface, norms, 0.0))

    def multiply(v: Array) -> Array:
        axial = v[..., :1]
        radial = sum_rows(directions * v)
        tangents = (1 + slopes) * v + first_axis * (radial - slopes * axial)
        tangents = (tangents + directions * (axial - slopes * radial)) / 2
        return xp.where(is_on_surface, tangents, xp.where(norms <= heights, v, 0.0))

    return Jacobian(multiply, lambda: xp.zeros_like(y))


def _rescale_rows(array: Array) -> tuple[Array, Array]:
    """Return `array` divided by about each row's largest magnitude, and those constant divisors."""
    xp = get_namespace(array)
    smallest = float(xp.finfo(array.dtype).tiny)
    scales = max_rows(abs(stop_gradient(array)))
    scales = xp.clip(xp.where(scales == 0, 1.0, scales), smallest, 1 / smallest)
    return prevent_reassociation(array / scales), scales


def _normalize_rows(array: Array) -> tuple[Array, Callable[[Array], Array]]:
    """Return the rows' directions and a division by their l_2 norms; both are 0 for a zero row."""
    xp = get_namespace(array)
    scaled, scales = _rescale_rows(array)
    squares = sum_rows(scaled * scaled)
    inverse_norms = xp.where(squares == 0, 0.0, 1 / xp.sqrt(xp.where(squares == 0, 1.0, squares)))
    return scaled * inverse_norms, lambda rows: prevent_reassociation(rows / scales) * inverse_norms
