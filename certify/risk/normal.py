"""The standard normal distribution and definite integrals, enclosed in python-flint's balls."""

from collections.abc import Callable
from typing import cast

from flint import acb, arb, ctx


def use_128_bits[Function: Callable[..., object]](function: Function) -> Function:
    """Return `function`, decorated to run at 128 bits of precision.

    A sum over 1e18 coordinates cancels 60 bits, and the 53 of a float64 must remain.
    """
    return cast(Function, ctx.workprec(128)(function))


def normal_pdf(x: arb) -> arb:
    """Return φ(x). `x` may be a complex ball, so φ can appear in an integrand."""
    return (-x * x / 2).exp() / (2 * arb.pi()).sqrt()


def normal_sf(x: arb) -> arb:
    """Return P(Z > x), with full relative accuracy for every `x`."""
    return (x / arb(2).sqrt()).erfc() / 2


def compute_absolute_moment(power: arb) -> arb:
    """Return E|Z|^power."""
    return 2 ** (power / 2) * ((power + 1) / 2).gamma() / arb.pi().sqrt()


def compute_tail_second_moment(cutoff: arb, offset: arb) -> arb:
    """Return E[(Z + offset)²; Z > cutoff]."""
    return (1 + offset * offset) * normal_sf(cutoff) + (cutoff + 2 * offset) * normal_pdf(cutoff)


def integrate(
    integrand: Callable[[acb], acb], low: arb | float, high: arb | float, tolerance: float = 1e-15
) -> arb:
    """Return a ball that contains the integral of `integrand` from `low` to `high`.

    The range must be finite and `integrand` meromorphic: no abs, sqrt, log or fractional power of
    its argument. `tolerance` is the target absolute error; where it is not reached, the ball is
    wider and still contains the integral.
    """
    return acb.integral(
        lambda x, _: integrand(x), low, high, abs_tol=tolerance, rel_tol=2.0**-50
    ).real


def bound_trapezoid_error(step: arb, strip: arb, mass: arb) -> arb:
    """Return an upper bound on |∫f - step·Σ f(j·step)| over the whole line.

    f is analytic for |Im z| ≤ strip, and ∫|f| ≤ mass along each horizontal line there
    (Trefethen and Weideman, "The exponentially convergent trapezoidal rule", Theorem 5.1).
    """
    return 2 * mass / (2 * arb.pi() * strip / step).expm1()
