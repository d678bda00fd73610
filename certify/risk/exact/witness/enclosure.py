"""The moments at one multiplier, in interval arithmetic."""

import math
from collections.abc import Callable

from flint import arb

from certify.risk.exact.witness.problem import Moments, Witness
from certify.risk.normal import integrate, normal_pdf, normal_sf, use_128_bits

# A function of ψ and ψ^p. It is applied to complex balls too.
Term = Callable[[arb, arb], arb]


@use_128_bits
def enclose_moments(witness: Witness, log_multiplier: float) -> Moments:
    """Return enclosures of the moments when every coordinate is shrunk by exp(`log_multiplier`)."""
    k = witness.k
    zero_count = witness.d - witness.k
    same_sign, opposite_sign, null = (
        _ShrunkenDistribution(witness, center, log_multiplier) for center in (1, -1, 0)
    )

    def compute_signal_mean(term: Term) -> arb:
        return same_sign.compute_expectation(term) + opposite_sign.compute_expectation(term)

    def compute_squared_error(psi: arb, _: arb) -> arb:
        return (psi - 1) * (psi - 1)

    mean = compute_signal_mean(lambda _, power: power - 1)
    variance = compute_signal_mean(lambda _, power: (power - 1) * (power - 1)) - mean * mean
    null_mean = 2 * null.compute_expectation(lambda _, power: power)
    null_variance = (
        2 * null.compute_expectation(lambda _, power: power * power) - null_mean * null_mean
    )
    overshoot = same_sign.compute_expectation(compute_squared_error, low=0.0)
    sign_flip_loss = opposite_sign.compute_expectation(lambda psi, _: psi * (2 + psi))
    undershoot = same_sign.compute_expectation(compute_squared_error, high=0.0)
    null_loss = null.compute_expectation(lambda psi, _: psi * psi)
    return Moments(
        gap=k * mean + zero_count * null_mean + (k - witness.budget),
        variance=k * variance + zero_count * null_variance,
        undershoot=k * (undershoot + normal_sf(1 / witness.noise)),
        other_loss=k * (overshoot + sign_flip_loss) + 2 * zero_count * null_loss,
    )


class _ShrunkenDistribution:
    """The distribution of u = log Ψ(t) over the positive observations t = center + noise·Z."""

    def __init__(self, witness: Witness, center: int, log_multiplier: float) -> None:
        self.p = arb(witness.p)
        self.noise = witness.noise
        self.center = center
        self.multiplier = arb(log_multiplier).exp()
        self.max_log_value = witness.max_log_value
        self.window_start, self.window_end = sorted(
            witness.compute_nodes(center, log_multiplier, 2).tolist()
        )
        count = max(1, witness.k) if center else witness.d
        self.tolerance = 1e-9 * min(float(witness.noise), 1.0) ** 2 / count

    def compute_expectation(
        self, term: Term, low: float = -math.inf, high: float = math.inf
    ) -> arb:
        """Return E[term; low < u < high], for a `term` that vanishes at a finite endpoint."""

        def evaluate_integrand(u: arb) -> arb:
            psi, psi_power, z = self._evaluate_curve(u)
            slope = (psi + (self.p - 1) * self.multiplier * psi_power) / self.noise
            return term(psi, psi * psi_power) * normal_pdf(z) * slope

        def enclose_term(*endpoints: float) -> arb:
            first, last = (arb(min(max(end, low), high)) for end in endpoints)
            psi = first.exp().union(last.exp())
            power = (self.p * first).exp()
            return term(psi, power.union((self.p * last).exp()))

        # Outside the window only the mass and the range of the term are used.
        _, _, first_z = self._evaluate_curve(arb(self.window_start))
        _, _, last_z = self._evaluate_curve(arb(self.window_end))
        mass_below = normal_sf(-self.center / self.noise) - normal_sf(first_z)
        total = mass_below * enclose_term(-math.inf, self.window_start)
        total += normal_sf(last_z) * enclose_term(self.window_end, self.max_log_value)
        start, end = max(self.window_start, low), min(self.window_end, high)
        if start < end:
            total += integrate(evaluate_integrand, start, end, self.tolerance)
        return total

    def _evaluate_curve(self, u: arb) -> tuple[arb, arb, arb]:
        """Return ψ = exp(`u`), ψ^(p-1), and the value of Z that is shrunk to ψ."""
        psi = u.exp()
        psi_power = ((self.p - 1) * u).exp()
        return psi, psi_power, (psi + self.multiplier * psi_power - self.center) / self.noise
