"""Turns a recipe, which names one value of each factor, into a case."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from certify.arguments import Array
from certify.conformance import marshalling
from certify.conformance.case import DESIGNED_FAMILY, TestCase
from certify.conformance.fast_solution import change_layout
from certify.conformance.generation.boundary_values import Overrides
from certify.conformance.generation.covering import Recipe
from certify.conformance.generation.entries import draw_bernoulli, draw_entries, draw_log_uniform
from certify.conformance.generation.factors import FACTORS, MAX_BATCH_ENTRIES, ROW_COUNT_RANGES
from certify.conformance.specs.spec import OperatorSpec
from lpref.sets.tolerance import SIZE_PARAMETERS

# Intervals of a logarithmic axis that runs from the smallest scale (-1) over 1 to the largest (1).
_LOG_SCALE_RANGES = {
    "tiny": (-1, -0.8),
    "small": (-0.8, -0.1),
    "unit": (-0.1, 0.1),
    "large": (0.1, 0.8),
    "huge": (0.8, 1),
}
_MAX_DISTINCT_ROWS = 5
_SCALE_MARGIN = 1.01  # Keeps a rounded scale within its range.
_ROUNDS_TO_ONE = (0.2, 5)  # Between these, the preferred round size is 1.


def draw_shape(recipe: Recipe, octave: int, max_length: float, rng: Generator) -> tuple[int, int]:
    """Draw the row count, which is 0 for an unbatched case, and a length in `octave`."""
    high = int(min(2**octave, max_length))
    low = min(2**octave // 2 + 1, high)
    d = int(rng.integers(low, high + 1))
    match recipe["remainder"]:
        case "power of two":
            d = high
        case "round":
            # As people choose them: 1000, 784, 3072.
            step = int(rng.choice([10 ** math.floor(math.log10(d)), max(1, 2**octave // 8)]))
            d = max(d // step * step, -(-low // step) * step)
        case "odd":
            d = min(int(rng.choice([low, high, d, d, d, d])), high - 1) | 1
        case _:
            d += d % 2
    if not low <= d <= high:
        d = high
    batch = recipe.get("batch", "vector")
    if batch == "vector":
        return 0, d
    if batch == "square":
        return d, d
    min_rows, max_rows = ROW_COUNT_RANGES[batch]
    max_rows = max(min_rows, min(max_rows, MAX_BATCH_ENTRIES // d))
    return round(draw_log_uniform(rng, min_rows, max_rows)), d


@dataclass(frozen=True)
class CaseBuilder:
    """Builds designed cases. `radii_ndim` is that of an array of radii, or 0 if there is none."""

    spec: OperatorSpec
    rng: Generator
    radii_ndim: int = 0

    def build_case(self, recipe: Recipe, row_count: int, d: int, overrides: Overrides) -> TestCase:
        """Build a case that follows `recipe`, moving y towards the set until it is standard."""
        for ratio_exponent in (1, 0.5, 0.2):
            case = self._build_row(recipe, d, overrides, ratio_exponent)
            if self.is_usable(case):
                break
        if row_count and case.is_finite:
            case = self._build_batch(recipe, case, row_count)
        return change_layout(case, recipe.get("layout", "C"))

    def build_two_peak_case(self, d: int, baseline: float) -> TestCase:
        """Build two peaks among entries equal to `baseline`, in a set about as large as a peak."""
        y = np.full(d, baseline)
        y[[d // 3, d - 2]] = 1, 0.9
        size_ratio = self.spec.generator.compute_single_entry_ratio(float(y.sum()))
        y *= _choose_typical_scale(*self.spec.scale_range)
        return self.spec.generator.make_case(self._round_moduli(y), size_ratio, DESIGNED_FAMILY)

    def is_usable(self, case: TestCase) -> bool:
        """Return whether `case` is finite, supported by the subject, and standard."""
        return case.is_finite and self.spec.is_in_scope(case, "standard")

    def _build_row(
        self, recipe: Recipe, d: int, overrides: Overrides, ratio_exponent: float
    ) -> TestCase:
        """Build an unbatched case, with the recipe's size ratio raised to `ratio_exponent`."""
        scale = (
            overrides.get("y_max")
            or overrides.get("set_size")
            or self._draw_scale(recipe.get("scale", "unit"))
        )
        y = self._draw_entries(recipe, d, scale)
        if entry := overrides.get("entry") or overrides.get("relative_entry", 0) * scale:
            y[self.rng.integers(d)] = entry
        size_ratio = (
            overrides.get("size_ratio")
            or self._draw_size_ratio(recipe["place"], y) ** ratio_exponent
        )
        case = self.spec.generator.make_case(y, size_ratio, DESIGNED_FAMILY)
        size = case.set_size
        if not (case.is_finite and size and case.y_max and self.spec.config.has_variable_size):
            return case
        radius_mode = "sets the scale" if "set_size" in overrides else recipe["radius"]
        if recipe.get("numbers") == "whole" and "set_size" not in overrides:
            size = max(1.0, size // 1) if radius_mode == "round" else size
            return case.with_values(case.y, **_assign_size(case, size))
        if "y_max" in overrides or "entry" in overrides:
            return case
        target_size = size if radius_mode == "follows y" else scale
        return self._rescale_to_size(case, target_size, is_round=radius_mode == "round")

    def _draw_entries(self, recipe: Recipe, d: int, scale: float) -> Array:
        return self._round_moduli(draw_entries(recipe, d, scale, self.rng))

    def _round_moduli(self, y: Array) -> Array:
        """In a complex dtype, round `y` so that its entries can have oblique phases."""
        if self.spec.config.dtype.startswith("complex"):
            return 5 * marshalling.round_fifths(y, self.spec.config.dtype)
        return y

    def _rescale_to_size(self, case: TestCase, target_size: float, is_round: bool) -> TestCase:
        """Scale `case` so that its set has about `target_size`, within the spec's scale range."""
        assert case.set_size
        config = self.spec.config
        low, high = self.spec.scale_range
        size_over_y = case.set_size / case.y_max
        is_size_bounded = config.capabilities.scale_range or config.float_format.is_half
        min_size = low * max(1, size_over_y)
        max_size = high * (min(1, size_over_y) if is_size_bounded else size_over_y)
        size = min(max(target_size, min_size * _SCALE_MARGIN), max_size / _SCALE_MARGIN)
        if is_round:
            size = _round_size(size, min_size, max_size)
        if size == case.set_size:
            return case
        factor = size / case.set_size
        parameters = {
            name: value * factor
            for name, value in case.scale_parameters.items()
            if name in config.variable_parameters
        }
        return case.with_values(case.y * factor, **parameters | _assign_size(case, size))

    def _draw_scale(self, name: str) -> float:
        """Draw ‖y‖∞ for the value `name` of the factor "scale"."""
        low, high = self.spec.scale_range
        low, high = low * _SCALE_MARGIN, high / _SCALE_MARGIN
        typical = _choose_typical_scale(low, high)
        position = self.rng.uniform(*_LOG_SCALE_RANGES[name])
        return float(typical * ((high if position > 0 else low) / typical) ** abs(position))

    def _draw_size_ratio(self, position: str, y: Array) -> float:
        """Draw the radius over the norm of `y`, for the value `position` of the factor "place"."""
        rng = self.rng
        if position == "inside":
            return 1 + draw_log_uniform(rng, 1e-3, 1e3 if draw_bernoulli(rng, 0.4) else 1)
        if position == "on":
            return 1.0
        if position == "barely outside":
            min_gap = min(self.spec.config.float_format.eps**0.6, 0.01)
            return 1 - draw_log_uniform(rng, min_gap, 0.05)
        if position == "outside":
            return rng.uniform(0.3, 0.95)
        magnitudes = np.abs(y)
        effective_length = float(magnitudes.sum() / magnitudes.max())
        far_ratio = 0.1 * self.spec.generator.compute_single_entry_ratio(effective_length)
        if position == "well outside":
            return draw_log_uniform(rng, far_ratio, 0.3)
        limits = self.spec.tolerance_rule.limits
        max_distance = min(limits.max_distance_ratio, limits.max_power_base)
        return far_ratio * draw_log_uniform(rng, min(0.1, 30 / max_distance), 1)

    def _build_batch(self, recipe: Recipe, first: TestCase, row_count: int) -> TestCase:
        """Build a batch that repeats `first` and a few other rows. `first` is usually last."""
        rng = self.rng
        mode = recipe.get("rows", "alike")
        has_own_radii = mode == "own radii"
        row_config = replace(
            self.spec.config,
            constraint_set=first.constraint_set,
            variable_parameters=frozenset({"radius"} if has_own_radii else ()),
        )
        row_generator = self.spec.generator.with_config(row_config)
        rows = [first]
        for _ in range(min(row_count, _MAX_DISTINCT_ROWS) - 1):
            row_recipe = dict(recipe)
            if mode != "alike":
                row_recipe |= {n: rng.choice(FACTORS[n]) for n in ("place", "zeros", "tails")}
            y = self._draw_entries(row_recipe, first.d, first.y_max)
            row = row_generator.make_case(y, self._draw_size_ratio(row_recipe["place"], y))
            if mode == "mixed" and draw_bernoulli(rng, 0.15):
                row = first.with_values(0 * first.y)
            rows.append(row if row.y.shape == first.y.shape and self.is_usable(row) else first)
        indices = np.append(np.resize(np.arange(len(rows))[::-1], row_count - 1), 0)
        rng.shuffle(indices[:-1] if draw_bernoulli(rng) else indices)
        batch = replace(first, y=np.stack([row.y for row in rows])[indices])
        if not has_own_radii:
            return batch
        radii = np.array([row.radius for row in rows])[indices]
        return batch.with_values(batch.y, radius=radii.reshape(-1, *[1] * (self.radii_ndim - 1)))


def _choose_typical_scale(low: float, high: float) -> float:
    """Return 1 if it is between `low` and `high`, and otherwise their geometric mean."""
    return 1.0 if low < 1 < high else math.sqrt(low * high)


def _round_size(size: float, min_size: float, max_size: float) -> float:
    """Return a nearby number of one digit within the bounds, or `size` if there is none."""
    candidates = [float(f"{size * factor:.0e}") for factor in (1, 2, 0.5)]
    low, high = _ROUNDS_TO_ONE
    if low < size < high:
        candidates.insert(0, 1.0)
    return next((value for value in candidates if min_size <= value <= max_size), size)


def _assign_size(case: TestCase, size: float) -> dict[str, float]:
    """Return the keyword for `with_values` that sets the radius, total or step to `size`."""
    return {name: size for name in case.scale_parameters if name in SIZE_PARAMETERS}
