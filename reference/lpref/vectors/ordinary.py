"""Families of ordinary input. Case ids count through a family, so add new inputs at its end."""

import math
from collections.abc import Iterator

from lpref.vectors.family import Input, Sampler, define_family, round_significant

_MAX_NONCONVEX_LENGTH = 70  # More distinct entries would slow the proof.


@define_family(
    "textbook",
    "Rescaling taken for projection, a threshold off by one, or a large p treated as inf.",
)
def generate_textbook_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield short literal vectors, with radius 1."""
    for y in ([2, 1], [1, 0.8], [3, -4], [2, 2], [0.8, 0.3], [1, 3, 2]):
        yield sampler.make_input(y)


@define_family(
    "gaussian", "A wrong formula, too few iterations, a rounded p, or a sort that is not undone."
)
def generate_gaussian_inputs(sampler: Sampler) -> Iterator[Input]:
    for d, ratio in ((2, 0.6), (3, 0.3), (3, 0.9), (5, 0.1), (5, 0.7), (8, 0.5), (12, 0.2)):
        yield sampler.rescale_input(
            sampler.make_relative_input(sampler.sample_gaussian(d), ratio), 1.0
        )


@define_family("radius", "A radius that is ignored, truncated, or not raised to the power p.")
def generate_radius_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield random vectors outside balls whose radius is not 1."""
    for size, ratio in ((0.25, 0.5), (0.7, 0.9), (2.0, 0.4), (2.5, 0.9), (40.0, 0.7)):
        yield sampler.rescale_input(
            sampler.make_relative_input(sampler.sample_gaussian(4), ratio), size
        )


@define_family(
    "inside", "No test for inside, or a test in the wrong norm or against the wrong radius."
)
def generate_inside_inputs(sampler: Sampler) -> Iterator[Input]:
    yield Input([0.1, -0.2], 1.0 if sampler.p else 2.0)
    yield Input([0.3, 0.4], 1.0 if sampler.p else 3.0)
    for size, ratio in ((1.0, 1.5), (0.2, 1.1), (6.0, 1.1), (1.0, 50.0)):
        yield sampler.rescale_input(
            sampler.make_relative_input(sampler.sample_gaussian(4), ratio), size
        )
    yield sampler.make_relative_input([0.5, -0.5, 0.5, 0.5, -0.5], 1.02)


@define_family(
    "boundary", "Slack in the test for inside, or a solver that needs the multiplier well above 0."
)
def generate_boundary_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield inputs on the sphere, or just inside or outside it."""
    yield sampler.make_input([0, -1, 0])
    yield sampler.make_relative_input([0.5, -0.5, 0.5, 0.5, -0.5], 0.98)
    if sampler.p == 0:
        yield from (Input([3, 0, -1, 2], count) for count in (2, 3, 4))
        return
    for margin in (0, 1e-3, 1e-5, 1e-7, 1e-9, 1e-12, 1e-15, -1e-3, -1e-7):
        y = sampler.sample_gaussian(3)
        yield Input(y, sampler.compute_norm(y) * (1 - margin))


@define_family("zeros", "0/0, log 0 or a negative power of 0; a zero entry that gains a value.")
def generate_zeros_inputs(sampler: Sampler) -> Iterator[Input]:
    for y in ([0, 0], [2, 0], [0, -0.0, -3, 0, 1.5], [0, 0.25, 0]):
        yield sampler.make_input(y)
    # Two entries in three are zeros, which keep the sign of their sample.
    samples = enumerate(sampler.sample_gaussian(12))
    sparse_y = [value if index % 3 == 1 else math.copysign(0, value) for index, value in samples]
    yield sampler.make_relative_input(sparse_y, 0.6)


@define_family("ties", "Equal entries counted once, or all kept or all dropped at the threshold.")
def generate_tie_inputs(sampler: Sampler) -> Iterator[Input]:
    yield sampler.make_input([1, -1, 1, -1])
    yield sampler.make_relative_input([1.5] * 7, 0.45)
    yield sampler.make_relative_input([2, -1, 1, 1, -2, 0.5], 0.6)
    yield sampler.make_relative_input([1, -3, 1, -1], 0.5)
    yield Input([3, -1, 2, 1], 3.0)
    for gap in (1e-4, 1e-6, 1e-9):
        yield sampler.make_input([2, -2 * (1 + gap), 2 * (1 - gap)])


@define_family("signs", "A missing absolute value, lost signs, or a projection onto the simplex.")
def generate_sign_inputs(sampler: Sampler) -> Iterator[Input]:
    for y in ([-2, -1.5, -0.5], [0.5, -3, 1], [1.25, -0.75, -0.5], [0.4, 0.9, 1.3]):
        yield sampler.make_relative_input(y, 0.7)
    yield sampler.make_input([-5, 0.1])


@define_family(
    "one-dimension", "Code that assumes a second entry, or squeezes a vector into a scalar."
)
def generate_one_dimension_inputs(sampler: Sampler) -> Iterator[Input]:
    for y, size in ((3, 1), (-3, 2), (0.5, 1), (-1, 1), (0, 1), (-0.7, 0.125)):
        yield sampler.make_input([y], size)


@define_family("order", "Sorted input assumed, or a pivot rule that fails on it.")
def generate_order_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield one vector in ascending, descending and organ-pipe order of magnitude."""
    y = sorted(sampler.sample_gaussian(9), key=abs)
    for permutation in (y, y[::-1], y[::2] + y[::-1][1::2]):
        yield sampler.make_relative_input(permutation, 0.6)


@define_family("scale", "An absolute tolerance, an epsilon added to a divisor, or a fixed bracket.")
def generate_scale_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield problems scaled as a whole, to radii from 1e-6 to 1e6."""
    yield sampler.make_input([3e-6, -4e-6], 1e-6)
    for size in (1e-6, 1e-4, 1e-2, 1e2, 1e4, 1e6):
        yield sampler.rescale_input(
            sampler.make_relative_input(sampler.sample_gaussian(4), 0.5), size
        )
    for size, ratio in ((1e-6, 0.999), (1e-6, 1.5), (1e6, 0.999)):
        yield sampler.rescale_input(
            sampler.make_relative_input(sampler.sample_gaussian(3), ratio), size
        )


@define_family("far", "A bracket or an iteration limit that suits only points near the ball.")
def generate_far_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield inputs up to the largest standard distance from the ball."""
    for distance in (0.003, 0.03, 0.2):
        size = distance * sampler.format.max_distance_ratio
        yield sampler.make_input(
            [round_significant(size * value / 2) for value in sampler.sample_gaussian(4)]
        )
        yield sampler.make_input([size + 0.25, -size, size - 0.125])
    yield sampler.make_input([0.9 * sampler.format.max_distance_ratio, 1])


@define_family(
    "spread", "Small entries flushed to 0, or an active-set method stopped after a few rounds."
)
def generate_spread_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield vectors whose entries span many orders of magnitude."""
    yield sampler.make_relative_input([1, -1e-3, 1e-5, -1e-7, 1e-9], 0.9)
    yield sampler.make_relative_input([1, -1e-3, 1e-5, -1e-7, 1e-9], 1.5)
    yield sampler.make_relative_input(
        sampler.shuffle_with_signs([1 / (i + 1) ** 2 for i in range(16)]), 0.6
    )
    yield sampler.make_relative_input(sampler.shuffle_with_signs([0.6**i for i in range(24)]), 0.1)
    yield sampler.make_relative_input(
        sampler.shuffle_with_signs([20] + [sampler.sample_uniform(0, 1) for _ in range(15)]), 0.8
    )
    if sampler.p == 1:
        # Each value is half as frequent as the one below, so elimination drops one a round.
        yield Input([k + 0.125 for k in range(14)], 2.0, [2 ** (13 - k) for k in range(14)])


@define_family(
    "lengths", "A lost remainder in unrolled or vector code, or a partial sort of fixed length."
)
def generate_length_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield vectors of 7 to 300 entries, at lengths that are no multiple of a SIMD width of 8."""
    for d, ratio in ((7, 0.8), (9, 0.8), (17, 0.9), (33, 0.5), (67, 0.05), (131, 0.5), (300, 0.9)):
        if d <= _MAX_NONCONVEX_LENGTH or not 0 < sampler.p < 1:
            yield sampler.make_relative_input([*sampler.sample_gaussian(d - 1), -3.5], ratio)


@define_family("long", "A fixed buffer, a 16-bit index, or a shortcut that only long vectors take.")
def generate_long_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield vectors of up to 100,000 entries, as 25 runs of equal values."""
    for d, ratio in ((1_027, 0.1), (2_051, 0.8), (10_007, 0.5), (100_000, 0.7)):
        weights = [sampler.sample_uniform(0.1, 1) for _ in range(22)]
        counts = [int(d * weight / math.fsum(weights)) - 1 for weight in weights]
        yield sampler.make_relative_input(
            [3.25, *sampler.sample_gaussian(23), -3.5], ratio, [1, *counts, d - sum(counts) - 2, 1]
        )


FAMILIES = (
    generate_textbook_inputs,
    generate_gaussian_inputs,
    generate_radius_inputs,
    generate_inside_inputs,
    generate_boundary_inputs,
    generate_zeros_inputs,
    generate_tie_inputs,
    generate_sign_inputs,
    generate_one_dimension_inputs,
    generate_order_inputs,
    generate_scale_inputs,
    generate_far_inputs,
    generate_spread_inputs,
    generate_length_inputs,
    generate_long_inputs,
)
