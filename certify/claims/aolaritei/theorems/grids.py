"""The grids of cells that several claims share."""

from collections.abc import Iterator, Sequence

from certify.claims.claim import Profile, per_profile
from certify.record import Cell


def _list_sigmas(p: float, d: int, count: int) -> list[float]:
    """Return `count` log-spaced σ, from low noise (below d^(-1/p)) to high noise (σ = 2)."""
    min_sigma = d ** (-1 / p) / 3
    max_sigma = 2.0
    return [
        round_to_3_digits(min_sigma * (max_sigma / min_sigma) ** (index / (count - 1)))
        for index in range(count)
    ]


def iter_model_cells(profile: Profile, exponents: Sequence[float]) -> Iterator[Cell]:
    """Yield each p in `exponents` at several dimensions and in every noise range."""
    for p in exponents:
        for d in per_profile(profile, [1000], [1, 30, 10**6], [1, 2, 30, 1000, 10**6, 10**15]):
            for sigma in _list_sigmas(p, d, per_profile(profile, 3, 4, 6)):
                yield {"p": p, "d": d, "sigma": sigma}


def round_to_3_digits(value: float) -> float:
    """Round `value` to 3 significant digits, so that a cell is short and platform-independent."""
    return float(f"{value:.3g}")
