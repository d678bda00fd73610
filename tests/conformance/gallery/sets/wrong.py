"""Projections onto each set, and proxes, with one realistic defect each."""

import numpy as np

from tests.conformance.gallery.sets import right
from tests.conformance.gallery.sets.right import (
    map_row_norms,
    map_singular_values,
    simplex_by_sorting,
)
from tests.conformance.gallery.wrong import Defect

WRONG = []
CAPPED_ARGS = "y,total,cap"
CENTRED_ARGS = "y,p,radius,center"
WEIGHTED_ARGS = "y,radius,weights"


def register_defect(set_name, cause="", level="standard", **options):
    """Return a decorator that appends its subject to `WRONG` as a `Defect` on `set_name`."""

    def register_subject(function):
        WRONG.append(Defect(function, level, "agreement", cause, {"set": set_name} | options))
        return function

    return register_subject


@register_defect("simplex", "does not sum to the total")
def threshold_not_divided_by_the_count(y, total):
    descending = np.sort(y)[::-1]
    excess = np.cumsum(descending) - total
    return np.maximum(y - excess[descending * np.arange(1, len(y) + 1) >= excess][-1], 0)


@register_defect("simplex", "clips and rescales")
def clips_and_rescales(y, total):
    x = np.maximum(y, 0)
    return x * (total / x.sum()) if x.any() else simplex_by_sorting(y, total)


@register_defect("simplex", "at most the total")
def sum_at_most_the_total(y, total):
    x = np.maximum(y, 0)
    return x if x.sum() <= total else simplex_by_sorting(y, total)


@register_defect("simplex", "ignores the total")
def total_ignored(y, total):
    return simplex_by_sorting(y, 1)


@register_defect("simplex", "long vectors")
def sorts_only_the_largest(y, total):
    largest = np.sort(y)[::-1][:100]
    return np.maximum(y - ((np.cumsum(largest) - total) / np.arange(1, len(largest) + 1)).max(), 0)


@register_defect("simplex", "cancellation", "extreme")
def cancels_far_from_the_simplex(y, total):
    return simplex_by_sorting(np.where(y > -np.inf, y, y[y > -np.inf].min() - 2 * total), total)


@register_defect("simplex", "-inf", "extreme")
def no_masks(y, total):
    """Treat entries of -inf as 0 instead of masking them out."""
    y = np.where(y > -np.inf, y, 0)
    return simplex_by_sorting(np.maximum(y - y.max(), -total), total)


@register_defect("simplex", "ignores the cap", args=CAPPED_ARGS)
def cap_ignored(y, total, cap):
    return simplex_by_sorting(y, total)


@register_defect("simplex", "clips to the cap afterwards", args=CAPPED_ARGS)
def capped_afterwards(y, total, cap):
    return np.minimum(simplex_by_sorting(y, total), cap)


@register_defect("sphere:p=1", "zero entry")
def sign_of_zero_is_zero(y, p, radius):
    return np.sign(y) * simplex_by_sorting(abs(y), radius)


@register_defect("sphere:p=2", "onto the ball")
def ball_for_sphere(y, p, radius):
    """Project onto the ball instead of its sphere."""
    return y * min(1, radius / (np.linalg.norm(y) or 1))


@register_defect("sphere:p=1", "rescales")
def rescales_to_the_sphere(y, p, radius):
    return y * (radius / abs(y).sum()) if y.any() else right.sphere(y, p, radius)


@register_defect("sphere:p=2", "NaN")
def divides_zero_by_its_norm(y, p, radius):
    return y / np.linalg.norm(y) * radius


@register_defect("box")
def bounds_taken_as_symmetric(y, lower, upper):
    return np.clip(y, -abs(upper), abs(upper))


@register_defect("box", "cancellation", "extreme")
def subtracts_the_overshoot(y, lower, upper):
    return y - np.maximum(y - upper, 0) + np.maximum(lower - y, 0)


@register_defect("orthant", "approximate")
def smooth_maximum(y):
    """Approximate max(y, 0) by a smooth function."""
    return (y + np.hypot(y, 1e-6 * abs(y).max())) / 2


@register_defect("halfspace", "already inside")
def always_goes_to_the_plane(y, normal, offset):
    return right.hyperplane(y, normal, offset)


@register_defect("hyperplane", "unit vector")
def normal_taken_as_a_unit_vector(y, normal, offset):
    return y - (normal @ y - offset) * normal


@register_defect("hyperplane", "only one side")
def halfspace_for_hyperplane(y, normal, offset):
    return right.halfspace(y, normal, offset)


@register_defect("halfspace", "cancellation", "extreme")
def one_step_from_far_away(y, normal, offset):
    """Subtract the normal component in one step, which cancels for a distant `y`."""
    scale = abs(normal).max()
    return right.halfspace(y, normal / scale, offset / scale)


@register_defect("soc", "apex")
def no_case_for_the_apex(y):
    norm = np.linalg.norm(y[1:])
    if norm <= y[0] or not norm:
        return right.soc(y)
    return (y[0] + norm) / 2 * np.append(1, y[1:] / norm)


@register_defect("soc", "last entry")
def height_comes_last(y):
    return np.roll(right.soc(np.roll(y, 1)), -1)


@register_defect("monotone", "running maximum")
def running_maximum(y):
    """Return the cumulative maximum, which is monotone but not the nearest such vector."""
    return np.maximum.accumulate(y)


@register_defect("monotone")
def pools_without_their_lengths(y):
    pools = []
    for mean in y.tolist():
        count = 1
        while pools and pools[-1][0] > mean:
            previous_mean, previous_count = pools.pop()
            mean = (previous_mean + mean) / 2
            count += previous_count
        pools.append((mean, count))
    return np.repeat(*zip(*pools, strict=True))


@register_defect("monotone", "before pooling", args="y,lower,upper")
def clips_before_pooling(y, lower, upper):
    return right.pool_adjacent_violators(np.clip(y, lower, upper))


@register_defect("ball:p=2", "add the centre back", args=CENTRED_ARGS)
def centre_not_added_back(y, p, radius, center):
    return right.project_ball(y - center, p, radius)


@register_defect("ball:p=1", "weighted norm", args=WEIGHTED_ARGS)
def changes_variables(y, radius, weights):
    """Project weights·y onto the unweighted ball, which minimizes a different distance."""
    return right.project_ball(weights * y, 1, radius) / weights


@register_defect("ball:p=2", "divides by the weights", args=WEIGHTED_ARGS)
def weights_inverted(y, radius, weights):
    return right.ellipsoid(y, radius, 1 / weights)


@register_defect("ball:p=1", args=WEIGHTED_ARGS)
def weights_left_out_of_the_sort(y, radius, weights):
    order = np.argsort(-abs(y))
    thresholds = (np.cumsum((weights * abs(y))[order]) - radius) / np.cumsum(weights[order] ** 2)
    return np.sign(y) * np.maximum(abs(y) - max(thresholds.max(), 0) * weights, 0)


@register_defect("group:p=1", "each row")
def each_row_on_its_own(y, p, radius):
    """Project each row onto its own l_2 ball, ignoring the shared radius."""
    return map_row_norms(y, lambda norms: np.minimum(norms, radius))


@register_defect("group:p=1", "columns")
def groups_are_columns(y, p, radius):
    return right.group(y.T, p, radius).T


@register_defect("group:p=1", "NaN")
def divides_by_a_zero_group(y, p, radius):
    norms = np.linalg.norm(y, axis=1)
    return y * (right.project_ball(norms, p, radius) / norms)[:, None]


@register_defect("group:p=0")
def ranks_rows_by_their_largest_entry(y, p, radius):
    return y * (right.project_ball(abs(y).max(axis=1), 0, radius) > 0)[:, None]


@register_defect("group:p=0.5")
def convex_relaxation_rescaled(y, p, radius):
    def shrink_norms(norms):
        x = right.project_ball(norms, 1, radius)
        return x * min(1, radius / (np.sqrt(x).sum() ** 2 or 1))

    return map_row_norms(y, shrink_norms)


@register_defect("schatten:p=1", "raises")
def full_factors(y, p, radius):
    """Use the full SVD, whose factors do not conform for a rectangular `y`."""
    u, s, vt = np.linalg.svd(y)
    return u @ np.diag(right.project_ball(s, p, radius)) @ vt


@register_defect("schatten:p=1", "entries")
def entries_for_singular_values(y, p, radius):
    return right.project_ball(y.ravel(), p, radius).reshape(y.shape)


@register_defect("schatten:p=inf", "rescales")
def spectral_normalisation(y, p, radius):
    """Rescale the whole matrix instead of clipping its singular values."""
    return y * min(1, radius / (np.linalg.norm(y, 2) or 1))


@register_defect("schatten:p=1")
def singular_values_from_the_gram_matrix(y, p, radius):
    eigenvalues, v = np.linalg.eigh(y.T @ y)
    s = np.sqrt(np.maximum(eigenvalues, 0))
    return y @ v * (right.project_ball(s, p, radius) / np.where(s, s, 1)) @ v.T


@register_defect("schatten:p=0")
def keeps_every_tied_singular_value(y, p, radius):
    return map_singular_values(y, lambda s: s * (s >= s[: max(radius, 1)][-1] * (1 - 1e-12)))


@register_defect("psd", "absolute values")
def singular_values_for_eigenvalues(y):
    _, s, vt = np.linalg.svd(y)
    return vt.T * s @ vt


@register_defect("psd", "entries")
def clips_the_entries(y):
    return np.maximum(y, 0)


@register_defect("psd", "one triangle", "extreme")
def reads_one_triangle(y):
    scale = abs(y).max() or 1
    return right.psd(y / scale) * scale


@register_defect("ball:p=inf", "should be 0", prox=True)
def no_test_for_an_answer_of_zero(y, p, step):
    threshold = ((np.cumsum(np.sort(abs(y))[::-1]) - step) / np.arange(1, len(y) + 1)).max()
    return np.sign(y) * np.minimum(abs(y), threshold)


@register_defect("ball:p=1", "half the step", prox=True)
def half_the_step(y, p, step):
    return right.prox_by_moreau(y, p, step / 2)


@register_defect("ball:p=3", "dual", prox=True)
def moreau_without_the_dual_norm(y, p, step):
    return y - right.project_ball(y, p, step)


@register_defect("group:p=1", "entries", prox=True)
def thresholds_each_entry(y, p, step):
    return right.prox_by_moreau(y, 1, step)


@register_defect("schatten:p=1", prox=True)
def negative_singular_values_kept(y, p, step):
    return map_singular_values(y, lambda s: s - step)
