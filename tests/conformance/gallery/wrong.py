"""Projectors with one realistic defect each."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tests.conformance.gallery import right
from tests.conformance.gallery.right import l1_by_sorting, newton_in_logarithms, norm


@dataclass(frozen=True)
class Defect:
    """A defective subject, and the result that the checker must give for it.

    Attributes:
        function: The subject.
        level: The lowest level at which it must be refuted.
        claim: The id of a claim that must be refuted.
        cause: A substring of the diagnosed cause.
        options: Keyword arguments for `certify.check`.
    """

    function: Callable
    level: str
    claim: str
    cause: str
    options: dict


WRONG = []


def register_defect(cause="", level="standard", claim="agreement", *, registry=WRONG, **options):
    """Return a decorator that appends its subject to `registry` as a `Defect`."""

    def register_subject(function):
        registry.append(Defect(function, level, claim, cause, options))
        return function

    return register_subject


def soft_threshold(y, threshold):
    """Move each entry of `y` towards 0 by `threshold`."""
    return np.sign(y) * np.maximum(np.abs(y) - threshold, 0)


def compute_l1_thresholds(y, radius):
    """Return the candidate threshold for each support size; the correct one is the largest."""
    return (np.cumsum(np.sort(np.abs(y))[::-1]) - radius) / np.arange(1, len(y) + 1)


def project_l2_without_overflow(y, p, radius):
    """Project correctly onto the l_2 ball, scaling `y` first so that its norm is finite."""
    largest = np.abs(y).max()
    if not largest:
        return y.astype(float)
    scaled = y / largest
    l2_norm = np.linalg.norm(scaled)
    return y.astype(float) if l2_norm * largest <= radius else scaled / l2_norm * radius


@register_defect("already inside", p=1)
def no_test_for_inside(y, p, radius):
    return soft_threshold(y, compute_l1_thresholds(y, radius).max())


@register_defect("already inside", p=2)
def always_scales_to_the_sphere(y, p, radius):
    return y * radius / max(np.linalg.norm(y), 1e-300)


@register_defect("rescales", p=1)
def rescales(y, p, radius):
    """Scale `y` onto the ball, which is the projection only at p = 2."""
    return y * radius / max(norm(y, p), radius)


@register_defect("rescales", p=2.02)
def rescales_near_two(y, p, radius):
    return rescales(y, p, radius)


@register_defect(p=1)
def threshold_off_by_one(y, p, radius):
    if norm(y, 1) <= radius:
        return y
    thresholds = compute_l1_thresholds(y, radius)
    return soft_threshold(y, thresholds[max(0, thresholds.argmax() - 1)])


@register_defect("cancellation", "extreme", p=1)
def cancels_far_from_the_ball(y, p, radius):
    return l1_by_sorting(y.astype(float), p, radius)


@register_defect("cancellation", "extreme", p=1, dtype="float32")
def cancels_in_float32(y, p, radius):
    return l1_by_sorting(y.astype(np.float32), p, radius)


@register_defect("absolute tolerance", p=1)
def absolute_tolerance(y, p, radius):
    """Stop bisecting the threshold at an absolute width, which fails on small inputs."""
    low, high = 0.0, np.abs(y).max()
    if norm(y, 1) <= radius:
        return y
    for _ in range(80):
        if high - low > 1e-12:
            middle = (low + high) / 2
            low, high = (
                (middle, high) if norm(soft_threshold(y, middle), 1) > radius else (low, middle)
            )
    return soft_threshold(y, high)


@register_defect("overflows", "extreme", p=2)
def norm_overflows(y, p, radius):
    return y * (radius / np.linalg.norm(y)) if np.linalg.norm(y) > radius else y


@register_defect("radius 0", "extreme", p=0)
def radius_zero_keeps_everything(y, p, radius):
    x = np.zeros_like(y)
    support = np.argsort(np.abs(y))[-radius:]
    x[support] = y[support]
    return x


@register_defect("integer", "extreme", p=math.inf)
def keeps_the_integer_type(y, p, radius):
    return np.clip(y, -radius, radius).astype(y.dtype)


@register_defect("zero", claim="valid-answer", p=2)
def nan_on_a_zero_entry(y, p, radius):
    return y / np.abs(y) * np.abs(project_l2_without_overflow(y, p, radius))


@register_defect("clips", p=100)
def large_p_treated_as_infinite(y, p, radius):
    return np.clip(y, -radius, radius)


@register_defect("never returns", "extreme", "valid-answer", p=2, timeout=0.5)
def never_returns_on_overflow(y, p, radius):
    while np.abs(y).max() > 1e307:
        pass
    return project_l2_without_overflow(y, p, radius)


@register_defect("whole batch", claim="batch-rows", p=2, batched=True)
def one_norm_for_a_batch(y, p, radius):
    return project_l2_without_overflow(y, p, radius)


@register_defect("wrong axis", claim="batch-rows", p=2, batched=True)
def batches_along_the_wrong_axis(y, p, radius):
    return right.euclidean(y.T, p, radius).T


@register_defect("overwrites", claim="input-unchanged", p=math.inf)
def overwrites_its_input(y, p, radius):
    return np.clip(y, -radius, radius, out=y)


@register_defect("signs", p=1)
def loses_signs(y, p, radius):
    return np.abs(l1_by_sorting(y, p, radius))


@register_defect("order", p=1)
def forgets_to_unsort(y, p, radius):
    return l1_by_sorting(y[np.argsort(-np.abs(y))], p, radius)


@register_defect("ignores the radius", p=2)
def ignores_the_radius(y, p, radius):
    return project_l2_without_overflow(y, p, 1.0)


@register_defect(p=2)
def compares_the_squared_norm_with_the_radius(y, p, radius):
    return y if y @ y <= radius else y * radius / np.linalg.norm(y)


@register_defect("too many", p=0)
def keeps_every_tie(y, p, radius):
    return y * (np.abs(y) >= np.sort(np.abs(y))[-min(radius, len(y))])


@register_defect("wrong entries", p=0)
def ranks_by_value(y, p, radius):
    return y * (np.argsort(np.argsort(-y)) < radius)


@register_defect(p=0)
def ranks_in_single_precision(y, p, radius):
    return y * (np.argsort(np.argsort(-np.abs(y).astype(np.float32))) < radius)


@register_defect("single precision", p=1)
def rounds_to_single_precision(y, p, radius):
    return l1_by_sorting(y, p, radius).astype(np.float32)


@register_defect("approximate", p=1)
def stops_early(y, p, radius):
    """Bisect the threshold too few times."""
    return right.l1_by_bisection(y, p, radius, steps=30)


@register_defect("approximate", p=2)
def stays_just_inside(y, p, radius):
    return project_l2_without_overflow(y, p, radius * (1 - 1e-9))


@register_defect("absolute tolerance", p=2)
def guards_the_division_with_epsilon(y, p, radius):
    return y * min(1, radius / (np.linalg.norm(y) + 1e-12))


@register_defect("unchanged", p=1)
def slack_in_the_test_for_inside(y, p, radius):
    return y if norm(y, 1) <= radius * (1 + 1e-8) else l1_by_sorting(y, p, radius)


@register_defect(claim="least-multiplier", p=1)
def drops_tiny_entries(y, p, radius):
    x = l1_by_sorting(y, p, radius)
    return x * (np.abs(x) > 1e-9 * np.abs(x).max())


@register_defect("equal size", p=1)
def counts_equal_entries_once(y, p, radius):
    return soft_threshold(y, max(0, compute_l1_thresholds(np.unique(np.abs(y)), radius).max()))


@register_defect("long vectors", p=1)
def sorts_the_largest_thousand_only(y, p, radius):
    return soft_threshold(y, max(0, compute_l1_thresholds(y, radius)[:1000].max()))


@register_defect("long vectors", claim="feasibility", p=1)
def caps_its_elimination_rounds(y, p, radius):
    active = np.abs(y)
    for _ in range(7):
        threshold = (active.sum() - radius) / len(active)
        active = active[active >= threshold]
    return soft_threshold(y, max(0, threshold))


@register_defect("certain lengths", claim="clipping", p=math.inf)
def skips_the_remainder_of_an_unrolled_loop(y, p, radius):
    x = np.clip(y, -radius, radius)
    if len(y) % 16 == 13:
        x[-1] = y[-1]
    return x


@register_defect("shaped like y", claim="valid-answer", p=math.inf)
def squeezes_one_entry(y, p, radius):
    return np.clip(y, -radius, radius).squeeze()


@register_defect("not at the nearest point", p=3)
def thresholds_for_every_p(y, p, radius):
    if norm(y, p) <= radius:
        return y
    low, high = 0.0, np.abs(y).max()
    for _ in range(55):
        middle = (low + high) / 2
        low, high = (middle, high) if norm(soft_threshold(y, middle), p) > radius else (low, middle)
    return soft_threshold(y, high)


@register_defect(p=1.37)
def rounds_p(y, p, radius):
    """Project onto the ball of p rounded to one decimal."""
    return newton_in_logarithms(y, round(p, 1), radius)


@register_defect(p=1.5)
def rescales_after_too_few_steps(y, p, radius):
    return rescales(newton_in_logarithms(y, p, radius, steps=3), p, radius)


_state = {}


@register_defect("earlier calls", claim="history-independence", p=1)
def caches_without_the_radius(y, p, radius):
    return _state.setdefault(y.tobytes(), l1_by_sorting(y, p, radius)).copy()


@register_defect("earlier calls", claim="history-independence", p=1)
def warm_start_only_rises(y, p, radius):
    """Reuse the threshold of an earlier call unless the new one is larger."""
    if norm(y, 1) <= radius:
        return y
    _state["threshold"] = max(_state.get("threshold", 0), compute_l1_thresholds(y, radius).max())
    return soft_threshold(y, _state["threshold"])


@register_defect("call before", claim="history-independence", p=math.inf)
def reuses_its_output_array(y, p, radius):
    return np.clip(y, -radius, radius, out=_state.setdefault(len(y), np.empty(len(y))))


@register_defect("no gaps", claim="strided-input", p=math.inf)
def ignores_strides(y, p, radius):
    return np.clip(np.lib.stride_tricks.as_strided(y, strides=[y.itemsize]), -radius, radius)


def _solve_on_support(magnitudes, p, radius):
    """Return the stationary point with full support on the larger roots, or None if none exists."""
    low, high = 0.0, magnitudes.min() / (2 - p) * (magnitudes.min() * (1 - p) / (2 - p)) ** (1 - p)

    def compute_large_roots(multiplier):
        """Solve x + multiplier·x^(p-1) = magnitudes for the larger root, by Newton's method."""
        x = magnitudes
        for _ in range(40):
            step = (x + multiplier * x ** (p - 1) - magnitudes) / (
                1 - multiplier * (1 - p) * x ** (p - 2)
            )
            x = x - step
            if not np.abs(step / x).max() > 1e-9:
                break
        return x

    if norm(magnitudes, p) < radius or not norm(compute_large_roots(high * (1 - 1e-9)), p) < radius:
        return None
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if norm(compute_large_roots(middle), p) > radius else (low, middle)
        )
    return compute_large_roots(high)


def _list_large_root_points(y, p, radius):
    """List the stationary points that a Lagrangian method can reach, sparsest first."""
    order = np.argsort(-np.abs(y))[: np.count_nonzero(y)]
    candidates = []
    for support_size in range(1, len(order) + 1):
        magnitudes = np.abs(y[order[:support_size]])
        x = np.zeros(len(y))
        entries = (
            np.minimum(magnitudes, radius)
            if support_size == 1
            else _solve_on_support(magnitudes, p, radius)
        )
        if entries is not None:
            x[order[:support_size]] = entries
            candidates.append(np.sign(y) * x)
    return candidates


@register_defect("jump across the sphere", p=0.5, max_dimension=4)
def large_roots_only(y, p, radius):
    """Return the nearest stationary point, but never try the smaller root of an entry."""
    if norm(y, p) <= radius:
        return y
    return min(_list_large_root_points(y, p, radius), key=lambda x: x @ (x - 2 * y))


@register_defect("stationary, but not the nearest point", p=0.5, max_dimension=4)
def densest_local_minimum(y, p, radius):
    """Return the stationary point with the largest support, not the nearest one."""
    import certify

    points = _list_large_root_points(y, p, radius)
    return points[-1] if len(points) > 1 else certify.project(y, p, radius)


@register_defect("stationary, but not the nearest point", p=0.9)
def stays_at_a_vertex(y, p, radius):
    """Return a vertex that `y` lies beyond: a local minimum that descent never leaves."""
    import certify

    x = np.zeros(len(y))
    largest_index = np.abs(y).argmax()
    x[largest_index] = np.sign(y[largest_index]) * radius
    return x if abs(y[largest_index]) >= radius else certify.project(y, p, radius)


@register_defect("rescales", p=0.5)
def rescales_without_convexity(y, p, radius):
    return rescales(y, p, radius)
