"""Correct projectors, each by another textbook method. All must pass the standard level."""

import math
import random

import numpy as np


def norm(vector, p):
    """Return the l_p norm of `vector`, scaled by its largest entry to avoid overflow."""
    largest = np.abs(vector).max() or 1
    return largest * np.sum(np.abs(vector / largest) ** p) ** (1 / p)


def l1_by_sorting(y, p, radius):
    """Project onto the l_1 ball, with the threshold from sorted cumulative sums."""
    magnitudes = np.abs(y)
    if magnitudes.sum() <= radius:
        return y
    descending = np.sort(magnitudes)[::-1]
    thresholds = (np.cumsum(descending) - radius) / np.arange(1, len(y) + 1, dtype=y.dtype)
    return np.sign(y) * np.maximum(magnitudes - thresholds.max(), 0)


def l1_by_elimination(y, p, radius):
    """Project onto the l_1 ball by Michelot's method."""
    active = np.abs(y)
    if active.sum() <= radius:
        return y.copy()
    while True:
        threshold = (active.sum() - radius) / len(active)
        if (active >= threshold).all():
            return np.sign(y) * np.maximum(np.abs(y) - threshold, 0)
        active = active[active >= threshold]


def l1_by_random_pivots(y, p, radius):
    """Project onto the l_1 ball with lists. It is unseeded, so its rounding varies by call."""
    magnitudes = [abs(float(value)) for value in y]
    total = 0.0
    count = 0
    if sum(magnitudes) <= radius:
        return list(y)
    while magnitudes:
        pivot = random.choice(magnitudes)
        above = [value for value in magnitudes if value >= pivot]
        if total + sum(above) - (count + len(above)) * pivot < radius:
            total += sum(above)
            count += len(above)
            magnitudes = [value for value in magnitudes if value < pivot]
        else:
            magnitudes = [value for value in above if value > pivot]
    threshold = (total - radius) / count
    return [math.copysign(max(abs(value) - threshold, 0), value) for value in y]


def l1_by_bisection(y, p, radius, steps=60):
    """Project onto the l_1 ball by `steps` bisections of the threshold."""
    magnitudes = np.abs(y)
    if magnitudes.sum() <= radius:
        return y.copy()
    low, high = 0.0, magnitudes.max()
    for _ in range(steps):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if np.maximum(magnitudes - middle, 0).sum() > radius else (low, middle)
        )
    return np.sign(y) * np.maximum(magnitudes - high, 0)


def euclidean(y, p, radius):
    """Project each row of `y` onto the l_2 ball."""
    return y * (radius / np.maximum(np.linalg.norm(y, axis=-1, keepdims=True), radius))


def l1_by_rows(y, p, radius):
    """Project each row onto the l_1 ball, summing left to right in the dtype of `y`."""
    excess = np.cumsum(-np.sort(-np.abs(y), axis=-1), axis=-1) - np.asarray(radius, y.dtype)
    threshold = (excess / np.arange(1, y.shape[-1] + 1, dtype=y.dtype)).max(-1, keepdims=True)
    return np.sign(y) * np.maximum(np.abs(y) - np.maximum(threshold, 0), 0)


def l1_by_counting(y, p, radius):
    """Apply the rule of Duchi et al. It is correct in float64; conditional.py has it in float32."""
    magnitudes = np.abs(y)
    radius = np.asarray(radius, y.dtype)
    descending = -np.sort(-magnitudes, axis=-1)
    excess = np.cumsum(descending, axis=-1) - radius
    counts = np.arange(1, y.shape[-1] + 1, dtype=y.dtype)
    support_size = np.maximum((descending * counts > excess).sum(-1, keepdims=True), 1)
    threshold = np.take_along_axis(excess, support_size - 1, -1) / support_size.astype(y.dtype)
    return np.sign(y) * np.maximum(magnitudes - np.maximum(threshold, 0), 0)


def l1_in_torch(y, p, radius):
    """Project each row of the tensor `y` onto the l_1 ball by sorting."""
    descending = y.abs().sort(dim=-1, descending=True).values
    counts = y.new_ones(y.shape[-1]).cumsum(0)
    threshold = ((descending.cumsum(-1) - radius) / counts).amax(-1, keepdim=True).clamp(min=0)
    return y.sign() * (y.abs() - threshold).clamp(min=0)


def euclidean_in_torch(y, p, radius):
    """Project each row of the tensor `y` onto the l_2 ball."""
    return y * (radius / y.norm(dim=-1, keepdim=True).clamp(min=radius))


def euclidean_left_to_right(y, p, radius):
    """Project onto the l_2 ball, summing the squares sequentially as a C loop does."""
    l2_norm = np.sqrt(np.cumsum(y * y)[-1])
    return y if l2_norm <= radius else y * (radius / l2_norm)


def euclidean_in_single_precision(y, p, radius):
    """Project onto the l_2 ball in float32, and cast back to the dtype of `y`."""
    return euclidean(y.astype(np.float32), p, radius).astype(y.dtype)


def euclidean_on_images(y, p, radius):
    """Project each `y[i]`, flattened to a vector, onto the l_2 ball."""
    flat = y.reshape(len(y), -1)
    return euclidean(flat, p, np.reshape(radius, (-1, 1))).reshape(y.shape)


def l1_of_moduli(y, p, radius):
    """Project a complex `y` onto the l_1 ball: shrink its moduli and keep its phases."""
    magnitudes = np.abs(y)
    return y * (l1_by_sorting(magnitudes, p, radius) / np.where(magnitudes == 0, 1, magnitudes))


def top_k_by_rows(y, p, radius):
    """Keep the `radius` entries of largest magnitude in each row."""
    ranks = np.argsort(np.argsort(-np.abs(y), axis=-1), axis=-1)
    return np.where(ranks < radius, y, 0)


def clip(y, p, radius):
    """Project onto the l_inf ball; integers give floats."""
    return np.clip(y, -radius, radius).astype(np.result_type(y, 1.0))


def top_k_last_index_wins(y, p, radius):
    """Keep the `radius` entries of largest magnitude; a tie goes to the later index."""
    x = y.copy()
    x[np.argsort(np.abs(y), kind="stable")[: max(0, len(y) - radius)]] = 0
    return x


def top_k_random_ties(y, p, radius):
    """Keep the `radius` entries of largest magnitude; ties are broken at random."""
    order = np.lexsort((np.random.default_rng().random(len(y)), -np.abs(y)))
    x = np.zeros_like(y)
    x[order[:radius]] = y[order[:radius]]
    return x


def nested_brentq(y, p, radius, tolerance=1e-15):
    """Project for p > 1 by Brent's method on the multiplier, and again on each entry."""
    from scipy.optimize import brentq

    magnitudes, inverse_indices, counts = np.unique(
        np.abs(y) / radius, return_inverse=True, return_counts=True
    )
    if counts @ magnitudes**p <= 1:
        return y.copy()

    def shrink_magnitudes(multiplier):
        def solve_entry(magnitude):
            return brentq(
                lambda t: t + multiplier * t ** (p - 1) - magnitude,
                0,
                magnitude,
                xtol=tolerance,
                maxiter=500,
            )

        return np.array(
            [
                solve_entry(magnitude) if magnitude and multiplier else magnitude
                for magnitude in magnitudes.tolist()
            ]
        )

    high = 2 * norm(y / radius, p / (p - 1))
    multiplier = brentq(
        lambda multiplier: counts @ shrink_magnitudes(multiplier) ** p - 1,
        0,
        high,
        xtol=tolerance,
        maxiter=500,
    )
    return np.sign(y) * radius * shrink_magnitudes(multiplier)[inverse_indices]


def newton_in_logarithms(y, p, radius, steps=100, start=None):
    """Project for p > 1 by bracketed Newton on log(multiplier), around Newton on each log|x_i|."""
    if norm(y, p) <= radius:
        return y.copy()
    support = y != 0
    targets = np.log(np.abs(y[support]) / radius)
    low, high = -800.0, math.log(norm(y / radius, p / (p - 1))) + 1
    log_multiplier = high - 1 if start is None else start
    for _ in range(steps):
        log_x = np.minimum(targets, (targets - log_multiplier) / (p - 1))
        for _ in range(100):
            total = np.logaddexp(log_x, log_multiplier + (p - 1) * log_x)
            penalty_fraction = np.exp(log_multiplier + (p - 1) * log_x - total)
            slope = 1 + (p - 2) * penalty_fraction
            log_x = log_x - (total - targets) / slope
            if np.abs(total - targets).max() < 1e-10:
                break
        powers = np.exp(p * log_x)
        excess = np.log(powers.sum()) / p
        if abs(excess) < 1e-14 or high - low < 1e-15:
            break
        low, high = (log_multiplier, high) if excess > 0 else (low, log_multiplier)
        log_multiplier += excess * powers.sum() / (powers @ (penalty_fraction / slope))
        log_multiplier = log_multiplier if low < log_multiplier < high else (low + high) / 2
    x = np.zeros(len(y))
    x[support] = np.exp(log_x)
    return np.sign(y) * radius * x


def nonconvex_last_index_wins(y, p, radius):
    """Call `certify.project` on the reversed `y`, so that ties break the other way."""
    import certify

    return certify.project(y[::-1], p, radius)[::-1]


def _iter_subjects():
    """Yield each correct subject with its options for `certify.check`."""
    for function in (l1_by_sorting, l1_by_elimination, l1_by_bisection):
        yield function, {"p": 1}
    yield l1_by_random_pivots, {"p": 1, "max_dimension": 2**17}
    for function in (top_k_last_index_wins, top_k_random_ties):
        yield function, {"p": 0}
    for dtype in ("float64", "float32"):
        yield euclidean, {"p": 2, "dtype": dtype, "batched": True}
        yield clip, {"p": math.inf, "dtype": dtype, "batched": True}
        by_rows = l1_by_counting if dtype == "float64" else l1_by_rows
        yield by_rows, {"p": 1, "dtype": dtype, "batched": True}
        yield euclidean_left_to_right, {"p": 2, "dtype": dtype}
        in_torch = {"dtype": dtype, "batched": True, "array": "torch"}
        yield l1_in_torch, {"p": 1, **in_torch}
        yield euclidean_in_torch, {"p": 2, **in_torch}
    for function in (l1_by_sorting, l1_by_elimination, l1_by_bisection):
        yield function, {"p": 1, "dtype": "float32"}
    yield top_k_by_rows, {"p": 0, "dtype": "float32", "batched": True}
    yield euclidean_in_single_precision, {"p": 2, "dtype": "float16"}
    yield euclidean_on_images, {"p": 2, "batch_only": True, "vector_axes": 3}
    yield l1_of_moduli, {"p": 1, "dtype": "complex64"}
    for p in (1.5, 3):
        yield nested_brentq, {"p": p, "max_dimension": 128}
        yield newton_in_logarithms, {"p": p, "max_dimension": 2**15}
    yield nonconvex_last_index_wins, {"p": 0.5}


# Pairs of a subject and its options for `certify.check`.
RIGHT = list(_iter_subjects())
