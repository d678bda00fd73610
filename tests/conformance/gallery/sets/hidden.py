"""Defects that show only at certain shapes, or on degenerate inputs.

Each threshold is text, so that the survey of constants misses it, as it would in compiled code.
"""

from functools import partial

import numpy as np

from tests.conformance.gallery import wrong
from tests.conformance.gallery.right import euclidean
from tests.conformance.gallery.sets import right

HIDDEN = []
register_defect = partial(wrong.register_defect, registry=HIDDEN)
SPARSEMAX = {"set": "simplex", "args": "y", "batched": True}


@register_defect(set="schatten:p=1")
def truncates_svd(y, p, radius):
    return right.map_singular_values(
        y, lambda s: right.project_ball(s * (np.arange(len(s)) < int("100")), p, radius)
    )


@register_defect(set="psd")
def uses_partial_eigensolver(y):
    eigenvalues, eigenvectors = np.linalg.eigh(y)
    if len(y) > int("80"):
        eigenvalues[: -int("20")] = 0
    return eigenvectors * np.maximum(eigenvalues, 0) @ eigenvectors.T


@register_defect(set="psd")
def fails_past_side_1000(y):
    return right.psd(y) * (1.0001 if len(y) > int("1000") else 1)


@register_defect(set="schatten:p=1", prox=True)
def mishandles_tall_matrices(y, p, step):
    row_count, column_count = y.shape
    is_tall = row_count >= int("200") and 1 < column_count <= int("5")
    return right.schatten_prox(y, p, step * (1.001 if is_tall else 1))


@register_defect(set="group:p=1")
def truncates_wide_groups(y, p, radius):
    norms = np.linalg.norm(y[:, : int("1024")], axis=1)
    return y * (right.project_ball(norms, p, radius) / np.where(norms, norms, 1))[:, None]


@register_defect(set="group:p=1")
def drops_sign_of_singleton_groups(y, p, radius):
    x = right.group(y, p, radius)
    return abs(x) if y.shape[1] == 1 and len(y) > int("9") else x


@register_defect("batch axis", **SPARSEMAX)
def projects_along_axis_1(y):
    if y.ndim == 1:
        return right.sparsemax(y)
    return np.moveaxis(right.sparsemax(np.moveaxis(y, 1, -1)), -1, 1)


@register_defect("batch axis", claim="valid-answer", **SPARSEMAX)
def squeezes_batch_axes(y):
    x = right.sparsemax(y)
    return x.squeeze() if y.ndim > 2 and y.shape[-1] > 1 else x


@register_defect(**SPARSEMAX)
def skips_rows_past_grid_limit(y):
    x = right.sparsemax(y)
    x.reshape(-1, y.shape[-1])[int("65535") :] = 0
    return x


@register_defect(set="box")
def skips_entries_past_grid_limit(y, lower, upper):
    x = np.clip(y, lower, upper)
    x[int("600000") :] = y[int("600000") :]
    return x


@register_defect(p=2, dtype="float32")
def counts_entries_in_float32(y, p, radius):
    x = euclidean(y, p, radius)
    x[int("16777216") :] = 0
    return x


@register_defect(set="simplex")
def trusts_matching_sum(y, total):
    is_long = len(y) > int("20")
    return y if is_long and y.sum() == total else right.simplex_by_sorting(y, total)


@register_defect(set="psd")
def assumes_distinct_eigenvalues(y):
    if len(y) <= int("70"):
        return right.psd(y)
    eigenvalues, eigenvectors = np.linalg.eig(y)
    return (eigenvectors * np.maximum(eigenvalues.real, 0) @ eigenvectors.T).real


@register_defect(set="box")
def zeroes_entries_one_ulp_outside(y, lower, upper):
    is_adjacent = (y == np.nextafter(upper, np.inf)) & (len(y) > int("20"))
    return np.where(is_adjacent, 0, np.clip(y, lower, upper))


@register_defect(p=2)
def samples_every_second_entry(y, p, radius):
    seems_zero = len(y) > int("100") and not y[::2].any() and y[1::2].all()
    return np.zeros_like(y) if seems_zero else euclidean(y, p, radius)


@register_defect(p=2)
def passes_long_one_hot_vectors(y, p, radius):
    return y if len(y) > int("5000") and np.count_nonzero(y) == 1 else euclidean(y, p, radius)


@register_defect("for each entry", set="box")
def uses_first_bound(y, lower, upper):
    return np.clip(y, np.ravel(lower)[0], np.ravel(upper)[0])


@register_defect("for each entry", set="simplex", args="y,total,cap")
def uses_largest_cap(y, total, cap):
    return right.capped_by_bisection(y, total, np.max(cap))


@register_defect(claim="valid-answer", masks=True, **SPARSEMAX)
def returns_nan_on_masks(y):
    return right.sparsemax(y) + 0 * y


@register_defect("complex", set="psd", dtype="complex128")
def transposes_without_conjugate(y):
    eigenvalues, eigenvectors = np.linalg.eigh(y)
    return eigenvectors * np.maximum(eigenvalues, 0) @ eigenvectors.T


@register_defect(set="ball:p=1", prox=True, args="y,p,step,center")
def shrinks_towards_origin(y, p, step, center):
    return right.prox_by_moreau(y, p, step)
