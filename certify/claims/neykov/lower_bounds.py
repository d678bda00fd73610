"""Lemmas 2.1 and 2.3, Theorem 2.10 and Proposition 5.8: local entropy gives the minimax rate."""

import math
from collections.abc import Iterator

from flint import arb

from certify.claims.claim import (
    Claim,
    Condition,
    Context,
    Profile,
    at_least,
    at_most,
    per_profile,
    within_factor,
)
from certify.claims.constant import OUR_CONSTANT_LABEL, Constant
from certify.claims.control import Control
from certify.claims.neykov.named_sets import bound_minimax_risk, list_noise_levels
from certify.record import Cell, Outcome
from certify.risk.entropy.local import LocalEntropy, compute_fano_bound
from certify.risk.interval import Interval, divide_intervals, enclose, map_monotone
from certify.risk.minimax.bounded_mean import compute_grid_bayes_risk
from certify.sets import parse_set


def _iter_grid_cells(profile: Profile) -> Iterator[Cell]:
    """Yield grids of means, with a number of `values` in [-τ, τ] on each of a number of `axes`."""
    grids = [(2, 3, 0.25), (5, 1, 0.5), (2, 100, 1.0), (17, 1, 1.0), (3, 10, 1.0)]
    for values, axes, tau in grids[: per_profile(profile, 3, 5, 5)]:
        yield {"values": values, "axes": axes, "tau": tau}


def _check_fano_inequality(_: Context, values: int, axes: int, tau: float) -> Outcome:
    """Check Fano's lower bound on the grid with `values` points in [-τ, τ] on each of `axes`."""
    bayes_risk = axes * arb(compute_grid_bayes_risk(tau, values))
    minimax_risk = Interval(enclose(bayes_risk).low, axes * tau**2)
    separation = 2 * arb(tau) / (values - 1)
    mean_squared_norm = axes * separation**2 * (values**2 - 1) / 12
    log_mean_count = axes * arb(values).log()
    bound = compute_fano_bound(separation, mean_squared_norm / 2, log_mean_count)
    return at_least(minimax_risk, bound)


FANO_INEQUALITY = Claim(
    id="fano-inequality",
    title="Well-separated means that are hard to tell apart force a large risk",
    source="Neykov, Lemma 2.1",
    statement="On m means that are ε apart, the minimax risk is at least "
    "(ε²/4)(1 − (I + log 2)/log m), where I is the mean of ‖μ_{j} − ν‖²/(2σ²).",
    evidence="proof",
    quantity="minimax risk of the means",
    method="The means are a grid in [−τ, τ] on each axis, σ = 1 and ν = 0. The lower end is the "
    "Bayes risk of the uniform prior, enclosed in ball arithmetic. In every cell the bound is "
    "positive.",
    cells=_iter_grid_cells,
    check=_check_fano_inequality,
)


def _iter_entropy_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the sets and noise levels at which Lemma 2.3 is checked."""
    for region in ("box:1", "ellipsoid:3,1", "ball:p=1,d=1000")[: per_profile(profile, 2, 3, 3)]:
        for sigma in per_profile(profile, [0.01], [0.01, 1.0], [0.001, 0.01, 0.1, 1.0]):
            yield {"region": region, "sigma": sigma, "c": 8.0}


def bound_max_fano_radius(entropy: LocalEntropy, sigma: float) -> Interval:
    """Return bounds on the supremum of the ε with log M_loc(ε) > 4·max(ε²/(2σ²), log 2).

    That is Lemma 2.3's condition; if no ε meets it, the supremum is 0. Each such ε has
    ε²/σ² ≤ log M_loc(ε), and so is at most ε*.
    """
    critical_radius = entropy.critical_radius(sigma)
    epsilon = critical_radius.low / 2
    required_entropy = 4 * ((epsilon / arb(sigma)) ** 2 / 2).max(arb(2).log())
    meets_condition = epsilon != 0 and entropy.bracket(epsilon).low > required_entropy
    return Interval(epsilon if meets_condition else 0.0, critical_radius.high)


def _check_entropy_bound(_: Context, region: str, sigma: float, c: float) -> Outcome:
    """Check that the minimax risk is at least ε²/(8c²), at the largest ε that Lemma 2.3 allows."""
    entropy = LocalEntropy(parse_set(region), c)
    max_radius = bound_max_fano_radius(entropy, sigma)
    bound = map_monotone(max_radius, lambda epsilon: epsilon * epsilon / 8 / c / c)
    return at_least(bound_minimax_risk(region, sigma), bound, fano_floor=entropy.fano_floor(sigma))


ENTROPY_LOWER_BOUND = Claim(
    id="entropy-lower-bound",
    title="Large local entropy forces a large minimax risk",
    source="Neykov, Lemma 2.3",
    covers=("Lemma 2.3", "Theorem 2.10"),
    statement="The minimax risk is at least ε²/(8c²) for every ε with "
    "log M^{loc}(ε) > 4·max(ε²/(2σ²), log 2).",
    evidence="proof",
    quantity="minimax risk",
    method="Every such ε is at most ε*, so the bound is confirmed at the upper end of ε*. "
    "That also settles the ε*²/(128c²) in the proof of Theorem 2.10. The Fano floor is the best "
    "that Lemma 2.1 gives from packings known to exist.",
    cells=_iter_entropy_cells,
    check=_check_entropy_bound,
)


def _check_bounded_rate(_: Context, region: str, sigma: float, c: float) -> Outcome:
    """Check that the minimax risk is within a factor 8c² of min(ε*², diameter²)."""
    rate = LocalEntropy(parse_set(region), c).rate(sigma)
    return within_factor(rate, bound_minimax_risk(region, sigma), 8 * c * c)


def _iter_bounded_cells(profile: Profile) -> Iterator[Cell]:
    """Yield bounded sets, each at noise levels that span four decades."""
    regions = ["box:3,1,0.5", "ellipsoid:10,1x9999", "ball:p=1,d=1000", "weighted:p=4,3,1x5"]
    regions += ["ball:p=1.5,d=100", "weighted:p=1,3,1x500"]
    for region in regions[: per_profile(profile, 1, 4, 6)]:
        for sigma in list_noise_levels(profile):
            yield {"region": region, "sigma": sigma, "c": 8.0}


_C_AT_LEAST_2 = Condition("c ≥ 2", lambda c: c >= 2)  # noqa: PLR2004
_RATE_METHOD = (
    "The paper gives no constant; 8c² is the one of Lemma 2.3, used here in both directions. "
    "The rate and the minimax risk are each bracketed by proof."
)

BOUNDED_RATE = Claim(
    id="entropy-rate-bounded",
    title="Local entropy gives the minimax rate of a bounded convex set",
    source="Neykov, Theorem 2.10",
    statement="The minimax risk is within a factor 8c² of min(ε*², diam(K)²), where "
    "ε* = sup{ε: ε²/σ² ≤ log M^{loc}(ε)}. " + OUR_CONSTANT_LABEL,
    conditions=(
        Condition("K is bounded", lambda region: parse_set(region).diameter < math.inf),
        _C_AT_LEAST_2,
    ),
    evidence="tested",
    quantity="factor between the rate and the minimax risk",
    method=_RATE_METHOD,
    cells=_iter_bounded_cells,
    check=_check_bounded_rate,
)


def _iter_unbounded_cells(profile: Profile) -> Iterator[Cell]:
    """Yield boxes with a few infinite sides, whose other sides matter at only some noise levels."""
    boxes = [
        ("infx2,1x10,1e-6x10000", (0.1, 0.003, 100.0)),
        ("inf,0.3x30,1e-5x30000", (0.03, 0.1, 30.0)),
    ]
    for upper, sigmas in boxes[: per_profile(profile, 1, 2, 2)]:
        lower = ",".join(f"-{side}" for side in upper.split(","))
        for sigma in sigmas[: per_profile(profile, 1, 3, 3)]:
            yield {"region": f"box:lower=[{lower}],upper=[{upper}]", "sigma": sigma, "c": 8.0}


def _check_unbounded_rate(context: Context, region: str, sigma: float, c: float) -> Outcome:
    """Check that the minimax risk is within the claim's constant factor of ε*²."""
    rate = LocalEntropy(parse_set(region), c).rate(sigma)
    return within_factor(rate, bound_minimax_risk(region, sigma), float(context.constant))


def _check_cone_rate(context: Context, region: str, sigma: float, c: float) -> Outcome:
    """Check the control: that the minimax risk is within the claim's constant factor of nσ²."""
    rate = parse_set(region).dimension * arb(sigma) ** 2
    return within_factor(rate, bound_minimax_risk(region, sigma), float(context.constant))


UNBOUNDED_RATE = Claim(
    id="entropy-rate-unbounded",
    title="Local entropy gives the minimax rate of an unbounded convex set",
    source="Neykov, Proposition 5.8",
    statement="The minimax risk is within a factor 8c² of ε*².",
    conditions=(
        Condition("K is unbounded", lambda region: parse_set(region).diameter == math.inf),
        _C_AT_LEAST_2,
    ),
    evidence="tested",
    quantity="factor between the rate and the minimax risk",
    method="The paper gives no constant. The sets are boxes with some infinite sides, whose "
    "minimax risk is far below nσ². It and the rate are each bracketed by proof. The factor is "
    "larger where many short sides add up to about ε*/c.",
    cells=_iter_unbounded_cells,
    check=_check_unbounded_rate,
    constant=Constant(ours=lambda c: 8 * c * c),
    control=Control("nσ², the rate of a cone", _check_cone_rate),
)


def compute_segment_critical_radius(length: float, sigma: float, c: int) -> arb:
    """Return ε* = sup{ε: ε²/σ² ≤ log M_loc(ε)} for a segment of this `length`.

    The segment has j + 1 points that are ε/c apart while j ≤ 2c and ε ≤ c·length/j.
    """
    radius = arb(0)
    for j in range(1, 2 * c + 1):
        radius = radius.max((sigma * arb(j + 1).log().sqrt()).min(c * arb(length) / j))
    return radius


def _check_critical_radius_bracket(_: Context, length: float, sigma: float, c: int) -> Outcome:
    """Check that the computed bounds on ε* contain its exact value, on a segment of `length`."""
    entropy = LocalEntropy(parse_set(f"box:{length / 2}"), c)
    lower_bound, upper_bound = entropy.critical_radius(sigma)
    exact = compute_segment_critical_radius(length, sigma, c)
    max_ratio = (lower_bound / exact).max(exact / upper_bound)
    return at_most(max_ratio, 1.0, ratio_of_sides=divide_intervals(upper_bound, lower_bound).high)


CRITICAL_RADIUS_BRACKET = Claim(
    id="critical-radius-from-two-sides",
    title="One radius on each side of the entropy inequality brackets ε*",
    source="Neykov, Lemma 2.11",
    statement="If ε′²/σ² ≤ log M^{loc}(ε′) and ε²/σ² > log M^{loc}(ε), then ε′ ≤ ε* ≤ ε.",
    evidence="proof",
    quantity="max(ε′/ε*, ε*/ε)",
    method="K is a segment, where ε* has a closed form. ε′ and ε are those that every other claim "
    "uses to bracket ε*.",
    cells=lambda _: [{"length": 1.0, "sigma": sigma, "c": 8} for sigma in (0.01, 1.0, 30.0)],
    check=_check_critical_radius_bracket,
)
