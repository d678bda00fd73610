"""An unproved estimate of the x with Σ x_i^p = 1 and x_i + λ·c_i·x_i^(p-1) = a_i, for 1 < p < inf.

c is 1 for the plain ball. The unknown is the largest coordinate t, as s = p·log t, not λ: s lies
between -log d and 0 at any scale and any p. With the gap g = max (a_i - t) / c_i and with
u_i = log(x_i / t), the equations read

    t·exp(u_i) + g·c_i·exp((p-1)·u_i) = a_i.

The same code runs on floats, for a cheap start, and on mpf.
"""

from dataclasses import dataclass
from typing import NamedTuple

from lpref.interval import MathContext, Real

_MAX_SERIES_RESIDUAL = 0.01


class Term(NamedTuple):
    """`multiplicity` equal equations, with the coefficients a_i and c_i."""

    a: Real
    c: Real
    multiplicity: int


@dataclass(frozen=True)
class Estimate:
    """Values of the module docstring's unknowns: s, the gap g, and each u_i."""

    s: Real
    gap: Real
    log_ratios: list[Real]


def estimate_projection(
    context: MathContext, bits: int, terms: list[Term], p: Real, start: Estimate | None
) -> Estimate:
    """Solve the module docstring's equations by Newton's method on s, safeguarded by bisection.

    The iteration ends when log Σ x_i^p or the bracket on s is down to rounding error, or after
    2·bits steps.

    Args:
        context: The `math` module or an mpmath context.
        bits: The precision of `context`.
        terms: The coefficients of each distinct equation.
        p: The exponent, as a number of `context`.
        start: An estimate at a lower precision to start from, if there is one.

    Returns:
        The last iterate, which is not proved.
    """
    a_max = max(term.a for term in terms)
    d = sum(term.multiplicity for term in terms)
    one = p / p
    zero = 0 * one
    # The rounding error of a sum of exponentials. Tuned: see the edge cases in test_projection.py.
    rounding_error = one / 2 ** (bits - 8 - bits.bit_length() // 2)
    tolerance = rounding_error * max(p, min(1 / (p - 1), d * a_max))
    low = -context.log(d * one)
    high = min(zero, p * context.log(a_max))
    s = high if start is None else min(high, start.s * one)
    log_ratios = [zero] * len(terms) if start is None else [u * one for u in start.log_ratios]
    last_step = 2 * (high - low)
    for _ in range(2 * bits):
        t = context.exp(s / p)
        gap, lead_index = max(((a - t) / c, i) for i, (a, c, _) in enumerate(terms))
        gap = max(gap, zero)
        log_ratios[lead_index] = zero
        total = slope = terms[lead_index].multiplicity * one
        rate = t / terms[lead_index].c + (p - 1) * gap
        for i, (a, c, multiplicity) in enumerate(terms):
            if i != lead_index:
                log_ratios[i], ratio, power = _solve_coordinate(
                    context, bits, rounding_error, a, t, gap * c, p - 1, log_ratios[i]
                )
                weight = multiplicity * ratio * power
                normal = c * power
                total += weight
                slope += weight * normal * rate / (t * ratio + (p - 1) * gap * normal)
        estimate = Estimate(s, gap, log_ratios)
        residual = s + context.log(total)
        if abs(residual) <= tolerance or high - low <= rounding_error:
            break
        if residual > 0:
            high = s
        else:
            low = s
        step = residual * total / slope
        if not low <= s - step <= high or abs(step) >= last_step:
            step = s - (low + high) / 2
        s -= step
        last_step = abs(step)
    return estimate


def _solve_coordinate(
    context: MathContext,
    bits: int,
    rounding_error: Real,
    a: Real,
    t: Real,
    gap: Real,
    exponent: Real,
    u: Real,
) -> tuple[Real, Real, Real]:
    """Solve t·exp(u) + gap·exp(exponent·u) = a by Newton's method, starting from `u`.

    The logarithm of the left side is convex in u, so after one step the iterates decrease. They
    end when the relative residual is down to `rounding_error`, or after `bits` steps.

    Returns:
        u, exp(u) and exp(exponent·u).
    """
    for _ in range(bits):
        ratio = context.exp(u)
        power = context.exp(exponent * u)
        x = t * ratio
        shrinkage = gap * power
        residual = (x + shrinkage) / a - 1
        if abs(residual) <= rounding_error * (1 - (x + exponent * shrinkage) * u / (x + shrinkage)):
            break
        if abs(residual) < _MAX_SERIES_RESIDUAL:
            # log(1 + residual) to third order keeps the convergence and saves a logarithm.
            log_residual = 2 * residual / (2 + residual)
        else:
            log_residual = context.log((x + shrinkage) / a)
        u = min(u - log_residual * (x + shrinkage) / (x + exponent * shrinkage), 0 * u)
    return u, ratio, power
