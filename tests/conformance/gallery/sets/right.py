"""Textbook projections onto each set, which must pass the standard level."""

import numpy as np

from tests.conformance.gallery.right import l1_by_sorting, newton_in_logarithms

RIGHT = []


def register_for_sets(*set_names, **options):
    """Return a decorator that appends its subject to `RIGHT` once for each of `set_names`."""

    def register_subject(function):
        RIGHT.extend((function, {"set": name} | options) for name in set_names)
        return function

    return register_subject


def bisect_decreasing(function, low, high):
    """Bisect [`low`, `high`] for the root of a decreasing `function`, to full precision."""
    while low < (middle := low / 2 + high / 2) < high and high - low > 1e-30 * abs(high):
        low, high = (middle, high) if function(middle) > 0 else (low, middle)
    return high


def project_ball(y, p, radius):
    """Project onto the l_p ball for p = 0 or p ≥ 1."""
    if p == 0:
        return y * (np.argsort(np.argsort(-abs(y))) < radius)
    if p == np.inf:
        return np.clip(y, -radius, radius)
    return (l1_by_sorting if p == 1 else newton_in_logarithms)(y, p, radius)


@register_for_sets("simplex")
@register_for_sets("simplex", dtype="float32")
def simplex_by_sorting(y, total):
    """Project onto {x ≥ 0, sum(x) = total}, with the threshold from sorted cumulative sums."""
    thresholds = (np.cumsum(np.sort(y)[::-1]) - total) / np.arange(1, len(y) + 1, dtype=y.dtype)
    return np.maximum(y - thresholds.max(), 0)


@register_for_sets("simplex", args="y", batched=True)
def sparsemax(y):
    """Project each row of `y` onto the probability simplex."""
    thresholds = (np.cumsum(-np.sort(-y), -1) - 1) / np.arange(1, y.shape[-1] + 1)
    return np.maximum(y - thresholds.max(-1, keepdims=True), 0)


@register_for_sets("simplex", args="y,total,cap")
def capped_by_bisection(y, total, cap):
    """Project onto {0 ≤ x ≤ cap, sum(x) = total} by bisecting the threshold."""
    threshold = bisect_decreasing(
        lambda t: np.clip(y - t, 0, cap).sum() - total, y.min() - total, y.max()
    )
    return np.clip(y - threshold, 0, cap)


@register_for_sets("sphere:p=1", "sphere:p=2")
@register_for_sets("sphere:p=1", dtype="float32")
def sphere(y, p, radius):
    """Project onto the l_1 or l_2 sphere, breaking ties differently from the reference."""
    if p == 1:
        return np.where(y > 0, 1, -1).astype(y.dtype) * simplex_by_sorting(abs(y), radius)
    direction = y if y.any() else np.ones_like(y)
    return direction * (radius / np.linalg.norm(direction))


@register_for_sets("box", "box:lower=[0x8],upper=[1x8]")
@register_for_sets("box", dtype="float32", batched=True)
def box(y, lower, upper):
    return np.clip(y, lower, upper)


@register_for_sets("box:lower=-1,upper=[1,2,0.5]", args="y")
def fixed_box(y):
    return np.clip(y, -1, [1, 2, 0.5])


@register_for_sets("orthant")
def orthant(y):
    return np.maximum(y, 0)


@register_for_sets("hyperplane")
@register_for_sets("hyperplane", dtype="float32")
def hyperplane(y, normal, offset):
    return y - (normal @ y - offset) / (normal @ normal) * normal


@register_for_sets("halfspace")
def halfspace(y, normal, offset):
    return y if normal @ y <= offset else hyperplane(y, normal, offset)


@register_for_sets("soc")
@register_for_sets("soc", dtype="float32")
def soc(y):
    """Project onto the second-order cone {‖x[1:]‖ ≤ x[0]}."""
    height = y[0]
    norm = np.linalg.norm(y[1:])
    if norm <= abs(height):
        return y * (height > 0)
    return (height + norm) / 2 * np.append(y.dtype.type(1), y[1:] / norm)


@register_for_sets("monotone")
def pool_adjacent_violators(y):
    """Project onto the cone of non-decreasing vectors."""
    pools = []
    for mean in y.tolist():
        count = 1
        while pools and pools[-1][0] > mean:
            previous_mean, previous_count = pools.pop()
            mean = (previous_mean * previous_count + mean * count) / (previous_count + count)
            count += previous_count
        pools.append((mean, count))
    return np.repeat(*zip(*pools, strict=True))


@register_for_sets("monotone", args="y,lower,upper")
def bounded_monotone(y, lower, upper):
    return np.clip(pool_adjacent_violators(y), lower, upper)


@register_for_sets("ball:p=0", "ball:p=1", "ball:p=3", "ball:p=inf", args="y,p,radius,center")
def centred_ball(y, p, radius, center):
    return center + project_ball(y - center, p, radius)


@register_for_sets("ball:p=1", args="y,radius,weights")
def weighted_l1(y, radius, weights):
    """Project onto {‖weights·x‖₁ ≤ radius} by sorting."""
    order = np.argsort(-abs(y) / weights)
    thresholds = (np.cumsum((weights * abs(y))[order]) - radius) / np.cumsum(weights[order] ** 2)
    return np.sign(y) * np.maximum(abs(y) - max(thresholds.max(), 0) * weights, 0)


@register_for_sets("ball:p=2", args="y,radius,weights")
def ellipsoid(y, radius, weights):
    """Project onto {‖weights·x‖₂ ≤ radius} by bisecting the multiplier."""

    def compute_excess(t):
        return np.linalg.norm(weights * y / (1 + t * weights**2)) - radius

    high = np.linalg.norm(y / weights) / radius
    if compute_excess(0) <= 0:
        return y
    return y / (1 + bisect_decreasing(compute_excess, 0, high) * weights**2)


@register_for_sets("ellipsoid:3,1,0.1", args="y")
def fixed_ellipsoid(y):
    return ellipsoid(y, 1, 1 / np.array([3, 1, 0.1]))


def map_row_norms(y, transform):
    """Rescale the rows of `y` so that their norms become `transform(norms)`."""
    norms = np.linalg.norm(y, axis=1)
    return y * (transform(norms) / np.where(norms, norms, 1))[:, None]


def map_singular_values(y, transform):
    """Replace the singular values s of `y` by `transform(s)`."""
    u, s, vt = np.linalg.svd(y, full_matrices=False)
    return u * transform(s) @ vt


@register_for_sets("group:p=0", "group:p=1", "group:p=1.5", "group:p=inf")
@register_for_sets("group:p=1", dtype="float32")
def group(y, p, radius):
    """Project the vector of row norms of `y` onto the l_p ball."""
    return map_row_norms(y, lambda norms: project_ball(norms, p, radius))


@register_for_sets("schatten:p=0", "schatten:p=1", "schatten:p=3", "schatten:p=inf")
@register_for_sets("schatten:p=0", "schatten:p=1", dtype="float32")
def schatten(y, p, radius):
    """Project the singular values of `y` onto the l_p ball."""
    return map_singular_values(y, lambda s: project_ball(s, p, radius))


@register_for_sets("psd")
@register_for_sets("psd", dtype="float32")
def psd(y):
    """Project the symmetric `y` onto the positive semidefinite cone."""
    eigenvalues, eigenvectors = np.linalg.eigh(y)
    return eigenvectors * np.maximum(eigenvalues, 0) @ eigenvectors.T


@register_for_sets("ball:p=1", "ball:p=1.5", "ball:p=2", "ball:p=inf", prox=True)
@register_for_sets("ball:p=inf", prox=True, dtype="float32")
def prox_by_moreau(y, p, step):
    """Return the prox of step·‖·‖_p: `y` minus its projection onto the dual ball."""
    return y - project_ball(y, np.inf if p == 1 else 1 / (1 - 1 / p), step)


@register_for_sets("ball:p=1", prox=True, args="y,step,weights")
def weighted_soft_threshold(y, step, weights):
    return np.sign(y) * np.maximum(abs(y) - step * weights, 0)


@register_for_sets("group:p=1", "group:p=inf", prox=True)
def group_prox(y, p, step):
    return map_row_norms(y, lambda norms: prox_by_moreau(norms, p, step))


@register_for_sets("schatten:p=1", "schatten:p=inf", prox=True)
def schatten_prox(y, p, step):
    return map_singular_values(y, lambda s: prox_by_moreau(s, p, step))
