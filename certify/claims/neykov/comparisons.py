"""Sets on which a familiar estimator is far from minimax: the MLE, or a linear projection."""

import math
from collections.abc import Iterator
from functools import partial

from flint import arb

from certify.claims.claim import Claim, Condition, Context, Profile, per_profile
from certify.claims.constant import Constant
from certify.claims.control import Control
from certify.claims.neykov.named_sets import bound_minimax_risk, parse_body
from certify.claims.neykov.walk.risks import measure_max_risk
from certify.estimators.base import Estimator
from certify.estimators.packing import PackingTree, algorithm_1, set_mle
from certify.record import Cell, Outcome
from certify.risk.interval import Interval, divide_intervals, enclose
from certify.risk.measure import measure_risk
from certify.risk.set_measure import measure_set_risk


def _iter_long_axis_cells(profile: Profile) -> Iterator[Cell]:
    """Yield the dimensions n of the long ellipsoid, with the number of draws for each estimator."""
    for n in (10**4, 10**5, 10**6)[: per_profile(profile, 1, 2, 3)]:
        draws = per_profile(profile, 10**5, 2 * 10**5, 4 * 10**6)
        yield {"n": n, "draws": draws, "mle_draws": per_profile(profile, 4, 20, 200) * 10**6 // n}


def _check_mle_on_long_axis(
    context: Context, n: int, draws: int, mle_draws: int, is_control: bool = False
) -> Outcome:
    """Check that the MLE's risk at the tip is at least a multiple of Algorithm 1's largest risk."""
    ellipsoid = parse_body(f"ellipsoid:{n**0.25},1x{n - 1}")
    sigma = 1.0
    alpha = context.alpha / 2
    tree = PackingTree(ellipsoid, sigma=sigma)
    if is_control:
        mle_risk = Interval(1.0, 1.0)  # The first coordinate alone has the risk σ² at the tip.
    else:
        tip = ellipsoid.farthest_point()
        simulation = context.simulation(mle_draws, "mle")
        mle_risk = measure_risk(set_mle(ellipsoid), tip, sigma, simulation, alpha).interval
    packing = measure_max_risk(context, algorithm_1(tree), ellipsoid, sigma, draws, alpha)
    return context.at_least(
        mle_risk,
        packing.risk,
        packing_risk=list(packing.risk),
        hardest_mean=packing.hardest_mean,
        steps=len(tree.steps),
    )


BEATS_THE_MLE = Claim(
    id="packing-beats-mle",
    title="Stopped at a known σ, Algorithm 1 is far better than the MLE on a long ellipsoid",
    source="Neykov, Section 3.2",
    statement="With one semi-axis n^{1/4}, the others 1, and σ = 1, the MLE's risk at the tip is "
    "at least 5 times the largest risk of the stopped Algorithm 1 over six means.",
    conditions=(Condition("n ≥ 10⁴", lambda n: n >= 10**4),),
    evidence="statistical",
    quantity="the MLE's risk at the tip",
    method="The paper says only that the MLE fails on some ellipsoids. While δ > 1, points on the "
    "long axis cover this one. The known σ lets the walk stop there, so only that coordinate is "
    "simulated for it, and the rest of the mean adds its square. Other means are not measured.",
    cells=_iter_long_axis_cells,
    check=_check_mle_on_long_axis,
    constant=Constant(ours=5.0),
    control=Control(
        "the first coordinate alone, for the MLE", partial(_check_mle_on_long_axis, is_control=True)
    ),
)


def _check_risk_at_spike(
    context: Context, p: float, d: int, sigma: float, draws: int, is_control: bool = False
) -> Outcome:
    """Check that Algorithm 1's risk at e₁ of the l_p ball is at most a fraction of the MLE's."""
    ball = parse_body(f"ball:p={p},d={d}")
    spike = ball.farthest_point()
    alpha = context.alpha / 2

    def measure_risk_at_spike(estimator: Estimator, stream_name: str) -> Interval:
        simulation = context.simulation(draws, stream_name)
        return measure_set_risk(estimator, ball, spike, sigma, simulation, alpha).interval

    if is_control:
        estimator = set_mle(ball)
    else:
        estimator = algorithm_1(PackingTree(ball, sigma=sigma, packings="lattice"))
    risk = measure_risk_at_spike(estimator, "walk")
    mle_risk = measure_risk_at_spike(set_mle(ball), "mle")
    return context.at_most(risk, mle_risk)


BEATS_THE_MLE_AT_THE_SPIKE = Claim(
    id="packing-beats-mle-at-the-spike",
    title="Where the MLE fails on an l_{p} ball, Algorithm 1 stopped at a known σ does not",
    source="Neykov, Theorem 2.9, on lattice packings",
    statement="At the mean e₁ of Aolaritei et al.'s Proposition 1, with σ = d^{−1/q}, the risk of "
    "the stopped Algorithm 1 is at most three quarters of the MLE's.",
    conditions=(
        Condition("1.3 ≤ p ≤ 1.7", lambda p: 1.3 <= p <= 1.7),  # noqa: PLR2004
        Condition("d ≥ 10⁴", lambda d: d >= 10**4),
        Condition(
            "σ = d^{−1/q}, within 1%",
            lambda p, d, sigma: math.isclose(sigma, d ** (1 / p - 1), rel_tol=1e-2),
        ),
    ),
    evidence="statistical",
    quantity="risk of Algorithm 1 at e₁",
    method="Both risks are sampled, on separate draws. This is one mean: the walk's worst case is "
    "bounded by stopped-walk-near-minimax-everywhere.",
    cells=lambda profile: [
        {"p": 1.5, "d": d, "sigma": float(f"{d ** (-1 / 3):.3g}"), "draws": draws}
        for d, draws in [(10**4, 300), (10**5, 1000)][: per_profile(profile, 1, 1, 2)]
    ],
    check=_check_risk_at_spike,
    constant=Constant(ours=0.75),
    control=Control("the MLE", partial(_check_risk_at_spike, is_control=True)),
    defaults={"sigma": lambda p, d: d ** (1 / p - 1)},
)


def compute_best_projection_risk(n: int, sigma: float) -> Interval:
    """Return the least worst-case risk of an orthogonal projection, on the l_1 ball in R^n.

    At rank k the variance is kσ², and the squared biases at the n vertices add up to n - k. That
    bound is linear in k, and is attained at both ends.
    """
    return enclose((n * arb(sigma) ** 2).min(arb(1)))


def _check_projection_risk(
    context: Context, n: int, sigma: float, is_control: bool = False
) -> Outcome:
    """Check that the best projection's risk is at least √(n/log n) times the minimax risk."""
    minimax_risk = bound_minimax_risk(f"ball:p=1,d={n}", sigma)
    risk = minimax_risk if is_control else compute_best_projection_risk(n, sigma)
    ratio = divide_intervals(risk, minimax_risk)
    return context.at_least(ratio, (n / arb(n).log()).sqrt(), minimax=list(minimax_risk))


PROJECTIONS_FAIL = Claim(
    id="projections-fail-on-the-l1-ball",
    title="No orthogonal projection of the data attains the rate of the l_{1} ball",
    source="Neykov, Section 3.4",
    statement="Every orthogonal projection estimator has a worst-case risk of at least "
    "√(n/log n) times the minimax risk.",
    conditions=(
        Condition("n ≥ 100", lambda n: n >= 100),  # noqa: PLR2004
        Condition("σ = n^{−1/2}", lambda n, sigma: math.isclose(n * sigma**2, 1, rel_tol=1e-2)),
    ),
    evidence="proof",
    quantity="least worst-case risk over the minimax risk",
    method="A projection of rank k has variance kσ², and its squared biases at e₁, …, e_{n} add up "
    "to n − k. So its worst risk is at least kσ² + 1 − k/n, and at least min(nσ², 1). The minimax "
    "risk is bracketed by proof.",
    cells=lambda profile: [
        {"n": n, "sigma": n**-0.5} for n in (10**4, 100, 10**6)[: per_profile(profile, 1, 3, 3)]
    ],
    check=_check_projection_risk,
    constant=Constant(ours=1.0),
    control=Control("a minimax estimator", partial(_check_projection_risk, is_control=True)),
    defaults={"sigma": lambda n: n**-0.5},
)
