"""The factors of the covering design: the conditions that a standard case can meet.

An octave k holds the lengths from 2^(k-1) + 1 to 2^k. The covering array sorts the names of factors
and values, so renaming one changes the cases of every seed.
"""

from itertools import product

from certify.conformance.capabilities import EXTREME_LAYOUTS
from certify.conformance.generation.covering import Pair
from certify.conformance.specs.spec import OperatorSpec

FACTORS = {
    "remainder": ("power of two", "odd", "even", "round"),
    "place": ("inside", "on", "barely outside", "outside", "well outside", "far"),
    "scale": ("tiny", "small", "unit", "large", "huge"),
    "radius": ("follows y", "sets the scale", "round"),
    "zeros": ("none", "one", "some", "nearly all", "padding"),
    "ties": ("none", "largest", "many", "all"),
    "signs": ("mixed", "positive", "negative"),
    "order": ("shuffled", "largest last", "rising", "falling", "by value"),
    "tails": ("gaussian", "uniform", "heavy", "decaying", "flat"),
    "numbers": ("real", "whole"),
    "batch": ("vector", "one row", "few rows", "square", "dozens", "thousands"),
    "rows": ("alike", "mixed", "own radii"),
}
ROW_COUNT_RANGES = {
    "one row": (1, 1),
    "few rows": (2, 16),
    "dozens": (17, 1024),
    "thousands": (1025, 8200),
}
MAX_BATCH_ENTRIES = 2**18  # Unless the least row count of its range needs more.
_MAX_OCTAVE_BY_BATCH = {"square": 9, "dozens": 13, "thousands": 7}
# Integer entries need a scale range that overlaps this one.
_MIN_INTEGER_SCALE = 2
_MAX_INTEGER_SCALE = 1e7

# Values of two factors that no case can have together.
_CONFLICTS = (
    ("numbers", ["whole"], "scale", ["tiny", "small"]),
    ("numbers", ["whole"], "radius", ["sets the scale"]),
    ("ties", ["all"], "tails", ["gaussian", "uniform", "heavy", "decaying"]),
    ("batch", ["vector", "one row"], "rows", ["mixed", "own radii"]),
)


def select_factors(
    spec: OperatorSpec, octave: int, accepts_radii: bool
) -> dict[str, tuple[str, ...]]:
    """Return the factors and values that can vary for this subject at the lengths of `octave`."""
    config = spec.config
    capabilities = config.capabilities
    layouts = tuple(layout for layout in capabilities.layouts if layout not in EXTREME_LAYOUTS)
    factors = FACTORS | {"layout": layouts}
    excluded = {("batch", name) for name, last in _MAX_OCTAVE_BY_BATCH.items() if octave > last}
    if not accepts_radii:
        excluded.add(("rows", "own radii"))
    if capabilities.batch_only:
        excluded.add(("batch", "vector"))
    if not capabilities.accepts_batches:
        del factors["batch"], factors["rows"]
        if _has_one_axis(spec):
            excluded.add(("layout", "F"))
    if config.template_case.set_size is None:
        del factors["radius"]
    elif not config.has_variable_size:
        # The position relative to the set then determines the scale of y.
        del factors["radius"], factors["scale"], factors["numbers"]
    min_scale, max_scale = spec.scale_range
    if max_scale < _MIN_INTEGER_SCALE or min_scale > _MAX_INTEGER_SCALE:
        excluded.add(("numbers", "whole"))
    remaining = {
        name: tuple(value for value in values if (name, value) not in excluded)
        for name, values in factors.items()
    }
    return {name: values for name, values in remaining.items() if len(values) > 1}


def list_conflicts(spec: OperatorSpec) -> set[Pair]:
    """Return the pairs of factor values that no case of `spec` can have together."""
    conflicts = list(_CONFLICTS)
    if _has_one_axis(spec):
        conflicts.append(("batch", ["vector"], "layout", ["F"]))
    return {
        frozenset({(first_factor, first), (second_factor, second)})
        for first_factor, first_values, second_factor, second_values in conflicts
        for first, second in product(first_values, second_values)
    }


def _has_one_axis(spec: OperatorSpec) -> bool:
    """Return whether an unbatched input has one axis, so that Fortran order is C order."""
    return spec.config.constraint_set.ndim == spec.config.capabilities.vector_axes == 1
