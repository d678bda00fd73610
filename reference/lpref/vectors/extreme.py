"""Families at the edges of the floating-point format, and of what a caller may pass."""

import math
from collections.abc import Iterator

from lpref.vectors.family import Input, Sampler, define_family, round_significant


def _compute_huge_scale(sampler: Sampler) -> float:
    """Return a power of ten near the overflow limit: 1e300 in float64, and 1e30 in float32."""
    return float(f"1e{math.floor(math.log10(sampler.format.largest)) - 8}")


@define_family(
    "cancellation",
    "x found as y minus a threshold that is almost as large, so that its digits cancel.",
)
def generate_cancellation_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield inputs so far from the ball that y minus the threshold loses most digits."""
    # 1e16 in float64, and 1e7 in float32.
    inverse_eps = float(f"1e{math.ceil(-math.log10(sampler.format.eps))}")
    yield sampler.make_input([inverse_eps])
    yield sampler.make_input([10 * inverse_eps, 1])
    yield sampler.make_input(
        [round_significant(inverse_eps**0.5), -round_significant(inverse_eps**0.5 / 2), 3]
    )
    yield sampler.make_input([3, -4, 1], round_significant(1 / inverse_eps**2, 1))
    # Nearly equal large entries: the answer lies in their differences.
    for size in (sampler.format.eps**-0.5, 1 / (8 * sampler.format.eps)):
        yield sampler.make_input([round(size) + 0.5, -round(size), round(size) - 0.25])


@define_family("overflow", "A sum, square or power that overflows although the answer does not.")
def generate_overflow_inputs(sampler: Sampler) -> Iterator[Input]:
    huge = _compute_huge_scale(sampler)
    largest = sampler.format.largest
    yield sampler.make_input([round_significant(3 * huge), round_significant(-4 * huge)], huge)
    yield sampler.make_input([round_significant(3 * huge), round_significant(-4 * huge)])
    yield sampler.make_input([largest, -largest, largest / 2], largest)
    yield sampler.rescale_input(
        sampler.make_relative_input(sampler.sample_gaussian(5), 0.5),
        round_significant(largest**0.55, 1),
    )
    yield sampler.rescale_input(sampler.make_relative_input(sampler.sample_gaussian(3), 2), huge)
    yield Input([3, -4], huge)


@define_family("underflow", "A square or power that underflows, so that the norm reads as 0.")
def generate_underflow_inputs(sampler: Sampler) -> Iterator[Input]:
    tiny = round_significant(1 / _compute_huge_scale(sampler))
    smallest = sampler.format.smallest
    yield sampler.make_input([round_significant(3 * tiny), round_significant(-4 * tiny)], tiny)
    yield sampler.make_input([3, -4], tiny)
    yield sampler.make_input([3000 * smallest, -4000 * smallest], 2000 * smallest)
    yield sampler.rescale_input(
        sampler.make_relative_input(sampler.sample_gaussian(5), 0.5),
        round_significant(smallest**0.55, 1),
    )
    yield sampler.rescale_input(sampler.make_relative_input(sampler.sample_gaussian(3), 2), tiny)
    yield sampler.make_input([tiny, -smallest])


@define_family(
    "wide-range",
    "A ratio of two entries, or of an entry and the radius, that leaves the format's range.",
)
def generate_wide_range_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield inputs whose entries and radius span the format's whole exponent range."""
    huge = _compute_huge_scale(sampler)
    tiny = round_significant(1 / huge)
    yield sampler.make_input([huge, -1, tiny])
    yield sampler.make_input([huge, round_significant(-huge / 2)], tiny)
    yield sampler.make_input([2, tiny, -1.5, sampler.format.smallest])
    yield sampler.make_relative_input([huge, tiny, -1], 0.7)


@define_family("zero-radius", "Division by the radius, or a slice [-0:] that keeps everything.")
def generate_zero_radius_inputs(sampler: Sampler) -> Iterator[Input]:
    for y in ([1, -2], [0, 0], [-3], sampler.sample_gaussian(5)):
        yield Input(y, 0.0)


@define_family(
    "integers", "An answer stored in the input's integer type, or integer powers that wrap around."
)
def generate_integer_inputs(sampler: Sampler) -> Iterator[Input]:
    for y, radius in (([3, -3], 1.5), ([2, 1], 2), ([0, -7, 4, 1], 2.5), ([1, 0, -1], 50)):
        yield Input(y, radius if sampler.p else radius // 1, integer=True)
    yield Input([3_000_000, -4_000_000], 2_500_000.5 if sampler.p else 1, integer=True)


@define_family("corners", "A p near 1 treated as 1, or a huge p treated as inf.")
def generate_corner_inputs(sampler: Sampler) -> Iterator[Input]:
    """Yield inputs that distinguish p from 1 or inf, with entries min(p - 1, 1/p) apart."""
    if not 1 < sampler.p < math.inf:
        return
    width = round_significant(min(sampler.p - 1, 1 / sampler.p), 1)
    yield Input([2, -1 - width, 1 - width, 1])
    yield Input([1 + width, -1, 1 - width, 0.5])
    yield Input([1.5, -1.25, 1.125] * 4)


FAMILIES = (
    generate_cancellation_inputs,
    generate_overflow_inputs,
    generate_underflow_inputs,
    generate_wide_range_inputs,
    generate_zero_radius_inputs,
    generate_integer_inputs,
    generate_corner_inputs,
)
