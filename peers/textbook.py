"""Each projection by its textbook formula in mpmath, sharing no code with the checker or lpref.

Arrays hold mpmath numbers. The caller sets a precision at which nothing cancels.
"""

from collections.abc import Callable
from typing import Any

import mpmath
import numpy as np

type MpfArray = Any
"""An mpmath number, or a NumPy array of them. mpmath has no annotations."""

_EUCLIDEAN_P = 2
_SQUARE_ROOT_P = 1.5  # x + t√x = |y| has a closed form.


def to_mpf(values: object) -> MpfArray:
    """Convert `values`, rounded to float64, to an array of mpf."""
    return np.frompyfunc(mpmath.mpf, 1, 1)(np.asarray(values, float))


def compute_norm(v: MpfArray) -> MpfArray:
    """Return the l_2 norm of a vector `v`, or the Frobenius norm of a matrix."""
    return mpmath.sqrt((v * v).sum())


def _bisect_root(
    function: Callable[[MpfArray], MpfArray], low: MpfArray, high: MpfArray
) -> MpfArray:
    """Bisect [low, high] to the working precision for the root of a decreasing `function`."""
    for _ in range(mpmath.mp.prec):
        middle = (low + high) / 2
        if function(middle) > 0:
            low = middle
        else:
            high = middle
    return high


def project_simplex(y: MpfArray, total: MpfArray, cap: MpfArray = mpmath.inf) -> MpfArray:
    def point_at(threshold: MpfArray) -> MpfArray:
        return np.minimum(np.maximum(y - threshold, 0), cap)

    y_min = min(entry for entry in y if entry > -mpmath.inf)
    return point_at(
        _bisect_root(lambda threshold: point_at(threshold).sum() - total, y_min - total, y.max())
    )


def project_ball(
    y: MpfArray, p: MpfArray, radius: MpfArray, center: MpfArray = 0, weights: MpfArray = 1
) -> MpfArray:
    """Project `y` onto a ball with p = 0, 1, 1.5, 2 or inf. `weights` need p = 1."""
    magnitudes = abs(y - center)
    if p == 0:
        is_selected = np.argsort(np.argsort(-magnitudes)) < radius
        return np.where(is_selected, y, center)
    if p == mpmath.inf:
        x = np.minimum(magnitudes, radius)
    elif ((weights * magnitudes) ** p).sum() <= radius**p:
        x = magnitudes
    elif p == _EUCLIDEAN_P:
        x = magnitudes * (radius / compute_norm(magnitudes))
    elif p == 1:
        x = _shrink_to_radius(
            lambda t: np.maximum(magnitudes - weights * t, 0), magnitudes, weights, radius
        )
    else:
        assert p == _SQUARE_ROOT_P, f"there is no textbook formula for p={p}"
        x = _shrink_to_radius(
            lambda t: (((4 * magnitudes + t * t) ** 0.5 - t) / 2) ** 2, magnitudes, 1, radius, p
        )
    return np.sign(y - center) * x + center


def _shrink_to_radius(
    point_at: Callable[[MpfArray], MpfArray],
    magnitudes: MpfArray,
    weights: MpfArray,
    radius: MpfArray,
    p: MpfArray = 1,
) -> MpfArray:
    """Return `point_at(t)` at the multiplier t for which its weighted l_p norm is `radius`."""
    if not radius:
        return 0 * magnitudes
    # The multiplier is the dual norm of y - x over radius^(p-1).
    high = (magnitudes / weights).sum() / radius ** (p - 1)
    return point_at(
        _bisect_root(lambda t: ((weights * point_at(t)) ** p).sum() - radius**p, 0, high)
    )


def project_sphere(y: MpfArray, p: MpfArray, radius: MpfArray) -> MpfArray:
    """Return one of the points nearest to `y` on the l_1 or l_2 sphere."""
    if p == 1:
        return np.where(y < 0, -1, 1) * project_simplex(abs(y), radius)
    direction = y if y.any() else y + 1
    return direction * (radius / compute_norm(direction))


def project_box(y: MpfArray, lower: MpfArray, upper: MpfArray) -> MpfArray:
    return np.minimum(np.maximum(y, lower), upper)


def project_orthant(y: MpfArray) -> MpfArray:
    return np.maximum(y, 0)


def project_hyperplane(y: MpfArray, normal: MpfArray, offset: MpfArray) -> MpfArray:
    return y - normal * (((normal * y).sum() - offset) / (normal * normal).sum())


def project_halfspace(y: MpfArray, normal: MpfArray, offset: MpfArray) -> MpfArray:
    return y if (normal * y).sum() <= offset else project_hyperplane(y, normal, offset)


def project_soc(y: MpfArray) -> MpfArray:
    """Project `y` onto the second-order cone ‖x[1:]‖₂ ≤ x[0]."""
    tail_norm = compute_norm(y[1:])
    if tail_norm <= abs(y[0]):
        return y if y[0] > 0 else 0 * y
    return np.r_[[tail_norm], y[1:]] * ((y[0] + tail_norm) / (2 * tail_norm))


def project_monotone(y: MpfArray) -> MpfArray:
    """Project `y` onto the non-decreasing vectors, by the max-min formula over means of runs."""
    indices = range(len(y))
    mean = {(a, b): y[a : b + 1].sum() / (b + 1 - a) for a in indices for b in indices[a:]}
    return np.array(
        [max(min(mean[a, b] for b in indices[i:]) for a in indices[: i + 1]) for i in indices]
    )


def project_group(y: MpfArray, p: MpfArray, radius: MpfArray) -> MpfArray:
    norms = np.array([compute_norm(row) for row in y])
    return y * (project_ball(norms, p, radius) / np.where(norms == 0, 1, norms))[:, None]


def project_schatten(y: MpfArray, p: MpfArray, radius: MpfArray) -> MpfArray:
    left, values, right = (
        np.array(factor.tolist()) for factor in mpmath.svd_r(mpmath.matrix(y.tolist()))
    )
    return left * project_ball(values[:, 0], p, radius) @ right


def project_psd(y: MpfArray) -> MpfArray:
    symmetric = mpmath.matrix(((y + y.T) / 2).tolist())
    values, vectors = (np.array(factor.tolist()) for factor in mpmath.eigsy(symmetric))
    return vectors * project_orthant(values[:, 0]) @ vectors.T


_PROJECTIONS: dict[str, Callable[..., MpfArray]] = {
    "ball": project_ball,
    "sphere": project_sphere,
    "simplex": project_simplex,
    "box": project_box,
    "halfspace": project_halfspace,
    "hyperplane": project_hyperplane,
    "orthant": project_orthant,
    "soc": project_soc,
    "monotone": project_monotone,
    "group": project_group,
    "schatten": project_schatten,
    "psd": project_psd,
}
_DUAL_P = {1: mpmath.inf, 2: 2, mpmath.inf: 1}


def solve_operator(
    kind: str, y: MpfArray, step: MpfArray = None, **parameters: MpfArray
) -> MpfArray:
    """Project `y` onto a set of `kind`; with a `step`, return its prox by Moreau's identity."""
    project = _PROJECTIONS[kind]
    if step is None:
        return project(y, **parameters)
    return y - project(y, _DUAL_P[parameters["p"]], step)
