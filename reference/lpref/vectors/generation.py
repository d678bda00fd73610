"""Generation of the plain ball's cases: every input family, solved by the reference at any p."""

import math
import random

from lpref.problem import read_fraction
from lpref.tolerance import get_format
from lpref.vectors import extreme, nonconvex, ordinary
from lpref.vectors.case import Case, solve_case
from lpref.vectors.family import Sampler

FAMILIES = {
    family.name: family for family in (*ordinary.FAMILIES, *nonconvex.FAMILIES, *extreme.FAMILIES)
}


def format_group_name(p: float, dtype: str) -> str:
    """Return a name such as p1.5-float64: the prefix of a case's id, and its file's stem."""
    return f"p{repr(float(p)).removesuffix('.0').replace('+', '')}-{dtype}"


def generate(p: float, dtype: str = "float64", seed: int = 0) -> list[Case]:
    """Generate and prove the cases of every input family.

    Args:
        p: Any value in [0, inf].
        dtype: The floating-point type that the inputs are rounded to.
        seed: The seed of the random inputs. 0 gives those of the golden vectors.

    Returns:
        The cases, in the order of `FAMILIES`.

    Raises:
        ValueError: `p` or `dtype` is invalid.

    Examples:
        >>> generate(1, seed=7)[0].id
        'p1-float64-seed7-textbook-1'
    """
    if p != math.inf and read_fraction(p, "p") < 0:
        raise ValueError(f"p must be in [0, inf], got {p}")
    float_format = get_format(dtype)
    group = format_group_name(p, dtype) + (f"-seed{seed}" if seed else "")
    cases = []
    seen_inputs = set()
    for name, family in FAMILIES.items():
        sampler = Sampler(float(p), float_format, random.Random(f"{group}-{name}"))
        for number, case_input in enumerate(family.inputs(sampler), start=1):
            y = tuple(float_format.round(value) for value in case_input.y)
            radius = float_format.round(case_input.radius)
            # Rounding can make two inputs equal, and at small p a norm can overflow the format.
            key = (y, radius, case_input.integer)
            if key in seen_inputs or not all(map(math.isfinite, (*y, radius))):
                continue
            seen_inputs.add(key)
            cases.append(
                solve_case(
                    y,
                    p,
                    radius,
                    dtype,
                    counts=case_input.counts,
                    integer=case_input.integer,
                    family=name,
                    id=f"{group}-{name}-{number}",
                )
            )
    return cases
