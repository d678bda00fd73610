"""Projectors that are wrong only under one or two ordinary conditions."""

import math
from functools import partial

import numpy as np

import certify
from tests.conformance.gallery import wrong
from tests.conformance.gallery.right import (
    euclidean,
    l1_by_counting,
    l1_by_rows,
    l1_by_sorting,
    top_k_by_rows,
)
from tests.conformance.gallery.wrong import (
    compute_l1_thresholds,
    project_l2_without_overflow,
    soft_threshold,
)

CONDITIONAL = []
register_defect = partial(wrong.register_defect, registry=CONDITIONAL)


@register_defect("already inside the set, but only on long vectors", p=2)
def long_vectors_always_go_to_the_sphere(y, p, radius):
    if len(y) > 257 and y.any():
        return y * (radius / np.linalg.norm(y))
    return euclidean(y, p, radius)


@register_defect("with a zero entry", claim="valid-answer", p=2)
def nan_on_a_zero_in_a_long_vector(y, p, radius):
    x = euclidean(y, p, radius)
    return y / np.abs(y) * np.abs(x) if len(y) > 512 else x


@register_defect("raises an error, but only on long vectors", claim="valid-answer", p=0)
def partitions_past_the_end(y, p, radius):
    if len(y) < 1000 or radius > len(y):
        return top_k_by_rows(y, p, radius)
    x = np.zeros_like(y)
    support = np.argpartition(-np.abs(y), radius)[:radius]
    x[support] = y[support]
    return x


@register_defect("a short index", p=0)
def sixteen_bit_index(y, p, radius):
    """Store the support in int16, which wraps around for long vectors."""
    support = np.argsort(-np.abs(y))[:radius]
    x = np.zeros_like(y)
    x[support.astype(np.int16) if 16_384 < len(y) <= 65_535 else support] = y[support]
    return x


@register_defect("long vectors", claim="feasibility", p=1, dtype="float32")
def a_few_percent_outside_when_long(y, p, radius):
    return l1_by_sorting(y, p, radius * (1.036 if len(y) >= 100_000 else 1))


# Entries that differ by 1e-4 of their size fail too, so ties are not part of the cause.
@register_defect(
    "only on long vectors or at certain lengths, as with",
    claim="feasibility",
    p=1,
    dtype="float32",
)
def counts_the_support_by_a_drifting_sum(y, p, radius):
    """Count the support from a float32 cumulative sum, whose rounding error accumulates."""
    return l1_by_counting(y, p, radius)


@register_defect("in a batch and on long vectors or at certain lengths", p=1, batched=True)
def sorts_sixteen_entries_a_row(y, p, radius):
    if y.ndim == 1 or np.ndim(radius):
        return l1_by_rows(y, p, radius)
    return np.array(
        [soft_threshold(row, max(0, compute_l1_thresholds(row, radius)[:16].max())) for row in y]
    )


@register_defect("partial chunk", claim="batch-rows", p=2, batched=True)
def skips_the_rows_after_the_last_chunk(y, p, radius):
    x = euclidean(y, p, radius)
    if y.ndim == 2 and len(y) > 256:
        x[len(y) // 256 * 256 :] = y[len(y) // 256 * 256 :]
    return x


@register_defect("in a batch and with entries of equal size", p=0, batched=True)
def keeps_every_tie_in_a_batch(y, p, radius):
    # At radius 0 the index below would be a second defect, which needs no tie.
    if y.ndim != 2 or np.ndim(radius) or radius == 0:
        return top_k_by_rows(y, p, radius)
    kth_largest = np.sort(np.abs(y))[:, [-min(radius, y.shape[1])]]
    return y * (np.abs(y) >= kth_largest)


@register_defect("C order", claim="strided-input", p=2, batched=True)
def assumes_c_order(y, p, radius):
    return euclidean(y.ravel("K").reshape(y.shape), p, radius)


@register_defect("array of radii", p=2, batched=True)
def takes_the_first_radius_for_all_rows(y, p, radius):
    return euclidean(y, p, np.ravel(radius)[0].item())


@register_defect("tiny values", claim="feasibility", p=0.1)
def leaves_dust(y, p, radius):
    """Return tiny non-zero values where the projection is exactly 0."""
    x = certify.project(y, p, radius)
    return np.where(x == 0, 1e-12 * np.abs(x).max() * np.sign(y), x)


@register_defect("long vectors", p=0.5)
def drops_the_small_root_when_long(y, p, radius):
    x = certify.project(y, p, radius)
    return x * (np.abs(x) >= np.abs(y) / 3) if len(y) > 100 and np.count_nonzero(x) > 1 else x


@register_defect("outside the set unchanged", p=2)
def divides_by_the_norm_and_then_by_itself(y, p, radius):
    return y * min(1, np.linalg.norm(y) / max(np.linalg.norm(y), 1e-300))


@register_defect("too many", p=0)
def keeps_one_entry_too_many(y, p, radius):
    return top_k_by_rows(y, p, radius + 1)


@register_defect("overflows", p=2, dtype="float16")
def squares_in_half_precision(y, p, radius):
    if np.abs(y).max() > 1:
        return y * (radius / np.maximum(np.sqrt(np.sum(y * y)), radius))
    return euclidean(y.astype(np.float32), p, radius).astype(y.dtype)


@register_defect("complex", p=2, dtype="complex128")
def square_for_modulus(y, p, radius):
    """Compute the norm of a complex `y` from y² instead of |y|²."""
    return y * (radius / max(abs(np.sum(y * y)) ** 0.5, radius))


@register_defect("infinite radius", "extreme", "valid-answer", p=2)
def nan_at_an_infinite_radius(y, p, radius):
    if radius < math.inf:
        return project_l2_without_overflow(y, p, radius)
    return euclidean(y, p, radius)


@register_defect("last axis only", p=2, batch_only=True, vector_axes=3)
def last_axis_only(y, p, radius):
    """Project along the last axis, although a vector spans three axes."""
    return euclidean(y, p, float(radius))


@register_defect("another type", claim="type-preserved", p=1, dtype="float32")
def returns_double_precision(y, p, radius):
    return l1_by_sorting(y.astype(float), p, radius)


@register_defect("zero vector", claim="valid-answer", p=2)
def nan_on_the_zero_vector(y, p, radius):
    return y / np.linalg.norm(y) * min(radius, np.linalg.norm(y))


@register_defect("radius 0", "extreme", "valid-answer", p=math.inf)
def nan_at_radius_zero(y, p, radius):
    return np.clip(y, -radius, radius) * (1.0 if radius else math.nan)


@register_defect("long vectors", p=math.inf)
def wrong_at_one_length_in_its_code(y, p, radius):
    """Be wrong at a single length, which only a search of its constants can find."""
    return np.clip(y, -radius, radius) * (0.999 if len(y) == 7777 else 1)
