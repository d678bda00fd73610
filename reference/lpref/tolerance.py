"""The error allowed to another implementation: the one definition of T, κ and the two levels.

An answer x is correct if ‖x - exact‖∞ is at most `compute_allowed_error`:

    standard    T·‖y‖∞
    extreme     T·min(‖y‖∞, κ·‖exact‖∞)

plus the smallest subnormal, which no rounding can avoid. The first is what a backward-stable method
attains, as projection is non-expansive. The second also forbids cancellation far from the ball.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

LEVELS = ("standard", "extreme")

MIN_STANDARD_SCALE, MAX_STANDARD_SCALE = 1e-7, 1e7
"""At `standard`, the radius and ‖y‖∞ lie between these."""

MAX_SPREAD = 1e12
"""At `standard`, no non-zero entry is more than this many times smaller than the largest."""

STANDARD_P = ((0.0, 0.0), (0.1, 0.99), (1.0, 1.0), (1.01, 100.0), (math.inf, math.inf))

_EUCLIDEAN_P = 2
_ROUNDINGS = 128
_HALF_ROUNDINGS = 4
_MAX_FLOAT64_TOLERANCE = 1e-10
_MAX_DECISIVE_RATIO = 0.01


@dataclass(frozen=True)
class Format:
    """A floating-point format.

    Attributes:
        eps: The distance from 1 to the next number.
        smallest: The smallest positive subnormal.
        largest: The largest finite number.
        max_distance_ratio: The largest ratio of ‖y‖ to the radius at the `standard` level.
    """

    eps: float
    smallest: float
    largest: float
    max_distance_ratio: float

    def round(self, value: float) -> float:
        """Round `value` to the nearest number of this format, or to infinity beyond its range."""
        if abs(value) > self.largest:
            return math.copysign(math.inf, value)
        spacing = max(math.ldexp(self.eps / 2, math.frexp(value)[1]), self.smallest)
        return math.copysign(round(value / spacing) * spacing, value)

    @property
    def is_half(self) -> bool:
        """Whether it has 16 bits, and so serves for storage rather than for sums."""
        return self.eps > FORMATS["float32"].eps


FORMATS = {
    "float64": Format(2.0**-52, 2.0**-1074, (2 - 2.0**-52) * 2.0**1023, max_distance_ratio=1e4),
    "float32": Format(2.0**-23, 2.0**-149, (2 - 2.0**-23) * 2.0**127, max_distance_ratio=1e2),
}
DTYPES = tuple(FORMATS)
"""The types that have golden vectors. `FORMATS` has every type that a check can use."""

FORMATS |= {
    "float16": Format(2.0**-10, 2.0**-24, (2 - 2.0**-10) * 2.0**15, max_distance_ratio=1e2),
    "bfloat16": Format(2.0**-7, 2.0**-133, (2 - 2.0**-7) * 2.0**127, max_distance_ratio=1e1),
    "complex64": FORMATS["float32"],
    "complex128": FORMATS["float64"],
}


def get_format(dtype: str) -> Format:
    """Return the format of the type named `dtype`, or raise ValueError."""
    if dtype not in FORMATS:
        raise ValueError(f"dtype must be one of {', '.join(FORMATS)}, got {dtype!r}")
    return FORMATS[dtype]


def compute_relative_tolerance(dtype: str, d: int) -> float:
    """Compute the relative tolerance T for a vector of `d` entries of type `dtype`.

    Each term covers one source of error in a careful textbook method:

    - d·eps: a sum taken from left to right is off by up to d·eps/2, which acts as a change of
      radius; and rescaling onto the sphere afterwards takes a second sum.
    - 128·eps: a power or a root found as exp(t) is off by |t|·eps, and |t| < 32 for standard
      scales. That occurs in the norm, the multiplier, each coordinate and the scaling back.
    - eps^(2/3): a root-finder cannot iterate into the rounding noise of its own function, so it
      may stop with two thirds of the digits.

    In a 16-bit type that would allow anything. There T is that of float32, in which array
    libraries take sums, plus 4·eps for eight intermediate results that are stored in 16 bits.

    Returns:
        T = eps^(2/3) + (128 + d)·eps, and at most 1e-10 in float64.
    """
    float_format = get_format(dtype)
    if float_format.is_half:
        return compute_relative_tolerance("float32", d) + _HALF_ROUNDINGS * float_format.eps
    total: float = float_format.eps ** (2 / 3) + (_ROUNDINGS + d) * float_format.eps
    return min(total, _MAX_FLOAT64_TOLERANCE) if float_format == FORMATS["float64"] else total


def compute_kappa(p: float) -> float:
    """Return κ, the amplification of a relative change in y: 1/(p-1) for 1 < p < 2, else 1."""
    return 1 / (p - 1) if 1 < p < _EUCLIDEAN_P else 1.0


def compute_allowed_error(
    y_max: float,
    exact_max: float,
    p: float,
    dtype: str,
    d: int,
    level: str,
    tolerance: float | None = None,
) -> float:
    """Return the limit on ‖x - exact‖∞ at `level`, given ‖y‖∞ and ‖exact‖∞; `tolerance` is T."""
    if level not in LEVELS:
        raise ValueError(f"level must be one of {', '.join(LEVELS)}, got {level!r}")
    scale = y_max if level == "standard" else min(y_max, compute_kappa(p) * exact_max)
    relative = compute_relative_tolerance(dtype, d) if tolerance is None else tolerance
    return relative * scale + get_format(dtype).smallest


def is_decisive(allowed: float, exact_max: float, dtype: str = "float64") -> bool:
    """Decide whether an error within `allowed` shows that an answer is correct.

    Returns:
        False if `allowed` is over 1% of a non-zero `exact_max`, which is ‖exact‖∞. Such a case can
        refute, but not confirm. A 16-bit type cannot attain 1%, so its limit is 16·eps.
    """
    return (
        exact_max == 0 or allowed <= max(_MAX_DECISIVE_RATIO, 16 * FORMATS[dtype].eps) * exact_max
    )


def classify_level(
    y: Sequence[float], p: float, radius: float, dtype: str, counts: Sequence[int] | None = None
) -> str:
    """Return "standard" if the input meets the limits in reference/README.md, else "extreme"."""
    float_format = get_format(dtype)
    if radius == 0 or not any(low <= p <= high for low, high in STANDARD_P):
        return "extreme"
    magnitudes = [abs(float(value)) for value in y]
    y_max = max(magnitudes, default=0.0)
    scales = [y_max] if y_max else []
    if p:
        scales.append(radius)
    if not all(MIN_STANDARD_SCALE <= scale <= MAX_STANDARD_SCALE for scale in scales):
        return "extreme"
    if any(0 < magnitude * MAX_SPREAD < y_max for magnitude in magnitudes):
        return "extreme"
    if p == 0 or y_max == 0:
        return "standard"
    norm_order = max(p, 1)
    terms = zip(magnitudes, counts or [1] * len(magnitudes), strict=True)
    norm = y_max * math.fsum(
        count * (magnitude / y_max) ** norm_order for magnitude, count in terms
    ) ** (1 / norm_order)
    if norm > float_format.max_distance_ratio * radius:
        return "extreme"
    # A textbook method takes p-th powers, and q-th powers to bracket the multiplier.
    power = max(p, p / (p - 1)) if 1 < p < math.inf else 1
    max_log_scale = max(abs(math.log(scale)) for scale in (y_max, radius, y_max / radius))
    return (
        "standard"
        if power * max_log_scale <= math.log(float_format.largest * float_format.eps)
        else "extreme"
    )
