"""The sets and noise levels that cells name, and their minimax risks."""

from certify.claims.claim import Profile, per_profile
from certify.errors import InputError
from certify.risk.interval import Interval
from certify.sets import Body, parse_set
lazy from certify.risk.set_minimax import set_minimax

PLANE_DIMENSION = 2


def parse_body(region: str) -> Body:
    """Return the weighted l_p ball about 0 that is named `region`, or raise InputError."""
    body: Body | None = parse_set(region).body
    if body is None:
        raise InputError(f"region must be a bounded weighted l_p ball about 0, got {region!r}")
    return body


def bound_minimax_risk(region: str, sigma: float) -> Interval:
    """Return proved bounds on the minimax risk of the set named `region` at noise level `sigma`."""
    return set_minimax(parse_set(region), sigma).interval


def list_noise_levels(profile: Profile) -> list[float]:
    """Return values of σ from 0.001 to 10, evenly spaced in log σ; `profile` sets how many."""
    interval_count = per_profile(profile, 2, 4, 8)
    exponents = [4 * index / interval_count - 3 for index in range(interval_count + 1)]
    return [float(f"{10**exponent:.2g}") for exponent in exponents]
