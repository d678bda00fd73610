"""Display (45), in the proof of Theorem 2, has an extra factor σ²."""

from flint import arb

from certify.claims.aolaritei.notation import MIDDLE_NOISE_CONDITION, compute_q
from certify.claims.claim import Claim, Condition, Context, Profile, between
from certify.record import Cell, Erratum, Outcome
from certify.risk.minimax.rates import compute_minimax_rate
from certify.risk.model import Model

_FIRST_LINE = "σd^{1/q}/(σ²L)^{β}"
_NOTATION = "L = log(edσ^{p}), α = 1/q and β = 1 − p/2."


def _list_cells(profile: Profile) -> list[Cell]:
    """Return two cells in the middle noise range. They are the same in every profile."""
    return [{"p": 1.5, "d": 10**6, "sigma": 1e-3}, {"p": 1.2, "d": 10**12, "sigma": 1e-5}]


def _compare_lines(p: float, d: int, sigma: float, extra_factor: arb) -> Outcome:
    """Check that the lines of (45) agree to 12 digits, with `extra_factor` in the second's L."""
    alpha = 1 / compute_q(p)
    beta = 1 - arb(p) / 2
    d_sigma_p = d * arb(sigma) ** p
    first_line = sigma * arb(d) ** alpha / compute_minimax_rate(Model(p, d, sigma))
    second_line = (d_sigma_p ** (alpha / beta) / (extra_factor * (1 + d_sigma_p.log()))) ** beta
    return between(second_line / first_line, 1 - 1e-12, 1 + 1e-12)


def _check_printed_display(context: Context, p: float, d: int, sigma: float) -> Outcome:
    """Check that the two lines of (45) agree as printed, with the extra σ²."""
    return _compare_lines(p, d, sigma, extra_factor=arb(sigma) ** 2)


def _check_repaired_display(context: Context, p: float, d: int, sigma: float) -> Outcome:
    """Check that the two lines of (45) agree without the extra σ²."""
    return _compare_lines(p, d, sigma, extra_factor=arb(1))


CLAIMS = Claim(
    id="ratio-display-as-printed",
    title="The second line of (45) has a stray σ²",
    source="Aolaritei et al., proof of Theorem 2(i), equation (45)",
    statement=f"{_FIRST_LINE} = ((dσ^{{p}})^{{α/β}}/(σ²L))^{{β}}, to 12 digits. {_NOTATION}",
    conditions=(Condition("1 < p < 2", lambda p: 1 < p < 2), MIDDLE_NOISE_CONDITION),  # noqa: PLR2004
    evidence="proof",
    quantity="right side over left side",
    method="Both lines are closed forms, enclosed in ball arithmetic.",
    erratum=Erratum(
        kind="misprint",
        stands=("Theorem 2 stands: without the σ² the term still grows without bound with dσ^{p}."),
        repair="ratio-display-repaired",
    ),
    cells=_list_cells,
    check=_check_printed_display,
).with_repair(
    title="Without the σ², the two lines of (45) agree",
    statement=f"{_FIRST_LINE} = ((dσ^{{p}})^{{α/β}}/L)^{{β}}, to 12 digits. {_NOTATION}",
    check=_check_repaired_display,
)
