"""The equations that the solvers for 1 < p < inf share.

Write z_i = w_i·x_i/radius, where w_i is 1 without weights, so that the constraint is Σ z^p = 1.
Each entry obeys |y_i| = x_i + μ·w_i·z_i^(p-1), with μ = λ·radius^(p-1). In terms of u = log z_i,
two fractions of |y_i| then sum to 1:

    exp(u - log(w_i|y_i|/radius)) + exp((p-1)·u - log(|y_i|/(w_i·μ))) = 1.

Both fractions lie in [0, 1] at any scale, and their sum is convex in u. The package uses these
names:

    x_fraction, residual_fraction   the two fractions: x_i/|y_i| and 1 - x_i/|y_i|
    over_radius, over_mu            the two logarithms in that equation
    power                           p - 1
    rate                            -d log x_i / d log λ
    log_mu, mu_step                 the unknown log μ, from some origin, and a change in it
    power_sum, excess               Σ z^p, and log ‖z‖_p
    first_moment, second_moment     see `add_moments`
"""

from certify.simd.elementary import clip, maximum, muladd
from certify.simd.lanes import Real, formula

# How much a float64 solver may magnify the error of its norm, which is about 4e-16.
MAX_CONDITION = 12.0


@formula
def compute_entry_step(
    residual: Real, x_fraction: Real, residual_fraction: Real, power: Real
) -> tuple[Real, Real]:
    """Take Halley's step on one entry's equation x_fraction + residual_fraction = 1.

    Args:
        residual: The sum of the two fractions, minus 1.
        x_fraction: x_i/|y_i| at the current u = log z_i.
        residual_fraction: μ·w_i·z_i^(p-1)/|y_i| at the current u.
        power: p - 1.

    Returns:
        The step in u, and the rate -d log x_i / d log λ after it.
    """
    slope = muladd(residual_fraction, power, x_fraction)
    curvature = muladd(residual_fraction, power * power, x_fraction)
    step = residual * slope / muladd(0.5 * residual, curvature, -slope * slope)
    x_fraction = muladd(x_fraction, step, x_fraction)
    residual_fraction = muladd(residual_fraction, power * step, residual_fraction)
    return step, residual_fraction / muladd(residual_fraction, power, x_fraction)


@formula
def compute_rate_derivative(rate: Real, power: Real) -> Real:
    """Return d log(rate) / d log λ, where `rate` is -d log x_i / d log λ and `power` is p - 1."""
    complement = muladd(rate, -power, 1.0)
    return complement * (complement + rate)


@formula
def predict_log_change(rate: Real, power: Real, mu_step: Real) -> Real:
    """Return the change in log x_i, to second order, when log λ changes by `mu_step`."""
    return rate * muladd(compute_rate_derivative(rate, power), -0.5 * mu_step * mu_step, -mu_step)


@formula
def add_moments(
    term: Real, rate: Real, p: Real, power: Real, first_moment: Real, second_moment: Real
) -> tuple[Real, Real]:
    """Add an entry with z^p = `term` and -d log x / d log λ = `rate` to the two moments.

    Returns:
        The updated sums. -p times the first and p times the second are the first two derivatives of
        Σ z^p in log λ.
    """
    weighted = term * rate
    return first_moment + weighted, muladd(
        weighted, muladd(rate, p, -compute_rate_derivative(rate, power)), second_moment
    )


@formula
def compute_residual_growth(decrease: Real, first_moment: Real, power: Real) -> Real:
    """Find how much y - x must grow, relatively, for x to fall by the fraction `decrease`.

    The search treats the whole vector as one entry whose rate is `first_moment`, so its step in log
    μ is log1p(growth) + power·excess, with decrease = 1 - exp(-excess). That is exact for one
    entry, at p = 2 without weights, and far from the ball. At p = 1 it is Michelot's step.

    Returns:
        The relative growth, at least -0.99.
    """
    return maximum(decrease * maximum(muladd(first_moment, -power, 1.0), 0.0) / first_moment, -0.99)


@formula
def apply_halley_correction(
    mu_step: Real, first_moment: Real, second_moment: Real, p: Real, power: Real
) -> Real:
    """Correct `mu_step` for the difference in curvature between the vector and a single entry."""
    curvature = (
        second_moment / first_moment
        - p * first_moment
        + compute_rate_derivative(first_moment, power)
    )
    # The limits are tuned for speed.
    return mu_step / clip(1 - 0.5 * mu_step * curvature, 0.5, 4.0)
