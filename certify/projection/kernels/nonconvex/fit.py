"""What the ordinary route needs to know about one p: the large root as a polynomial, and a grid.

An entry of magnitude b shrinks to z·b, where (1 - z)·z^q = κ = λ·b^(-1-q). The large root has a
square-root singularity at the fold, so it is analytic in v = √(1 - κ/κ_fold), for v from 0 to 1.
"""

from functools import lru_cache

import numpy as np
from numpy.polynomial import chebyshev

from certify.arguments import Array
from certify.projection.kernels.nonconvex.curve import make_curve

TERM_COUNT = 22  # The nearest singularity is at v = -1, so each term gains a factor of 3 + √8.
_TOLERANCE = 2e-15  # A fifth of the tolerance of the result.
_MIN_P = 0.05  # Below it, x could underflow.
_MAX_P = 0.95  # Above it, the polynomial would not be accurate enough.
_CELL_COUNT = 8  # Tuned for speed: a finer grid leaves fewer vectors undecided.

# The columns of the grid: z, z^p, κ, and bounds on dκ/d(z^p) between a row and the one before it.
Z, Z_POWER, KAPPA, MIN_SLOPE, MAX_SLOPE = range(5)
# Its rows run from the threshold through the fold down to z = 0.
THRESHOLD_ROW, FOLD_ROW = range(2)

_NODES = chebyshev.chebpts1(4 * TERM_COUNT)
_TO_CHEBYSHEV = np.linalg.pinv(chebyshev.chebvander(_NODES, TERM_COUNT - 1))
_TO_MONOMIALS = np.column_stack(
    [np.pad(chebyshev.cheb2poly([0] * k + [1]), (0, TERM_COUNT - 1 - k)) for k in range(TERM_COUNT)]
)

# p, the coefficients and the grid. numba unboxes a plain tuple much faster than a named one.
Fit = tuple[float, Array, Array]


@lru_cache(maxsize=256)
def fit_large_root(p: float) -> Fit | None:
    """Fit a polynomial to the large root z of (1 - z)·z^q = κ, where q = 1 - p.

    Returns:
        p, the ascending coefficients of z^(-q) in 2v - 1, and the grid. None if `p` is out of
        range, or if the polynomial misses _TOLERANCE.
    """
    if not _MIN_P <= p <= _MAX_P:
        return None
    error = values = _solve_inverse_power(_NODES, 1 - p)
    coefficients = np.zeros(TERM_COUNT)
    for _ in range(2):  # The second fit takes out the rounding of the first.
        coefficients += _TO_MONOMIALS @ (_TO_CHEBYSHEV @ error)
        error = values - np.polyval(coefficients[::-1], _NODES)
    return (p, coefficients, _make_grid(p)) if np.abs(error).max() < _TOLERANCE else None


def _solve_inverse_power(nodes: Array, q: float) -> Array:
    """Return z^(-q) at v = (nodes + 1)/2, by 8 Newton steps on v as a function of z."""
    fold = q / (1 + q)
    v = (nodes + 1) / 2
    offset = v * (1 - fold)
    for _ in range(8):
        growth = np.expm1(q * np.log1p(offset / fold))
        actual_v = np.sqrt(offset / (1 - fold) * (1 + growth) - growth)
        offset -= (
            (actual_v - v)
            * 2
            * actual_v
            * (fold + offset)
            * (1 - fold)
            / ((1 + q) * offset * (1 + growth))
        )
    return (fold + offset) ** -q


def _make_grid(p: float) -> Array:
    """Tabulate z, z^p, κ and bounds on dκ/d(z^p), from the threshold down to z = 0."""
    curve = make_curve(p)
    q = 1 - p
    z_power = np.append(
        curve.threshold_power, np.exp(p * curve.fold) * np.linspace(1, 0, _CELL_COUNT + 1)
    )
    z = z_power ** (1 / p)

    def compute_slope(z: Array) -> Array:
        """Return dκ/d(z^p) at `z`, limited to a finite value."""
        with np.errstate(divide="ignore"):
            return np.minimum(z ** (q - p) * (q - (1 + q) * z) / p, 1e30)  # It may be inf at 0.

    previous_z = np.roll(z, 1)
    max_slope = compute_slope(np.clip(np.exp(curve.inflection), z, previous_z))
    return np.column_stack(
        [
            z,
            z_power,
            (1 - z) * z**q,
            np.minimum(compute_slope(z), compute_slope(previous_z)),
            max_slope,
        ]
    )
