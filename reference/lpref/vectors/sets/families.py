"""The test inputs of a kind of set: the hard ones that it declares, and random ones."""

import math
import random
from collections.abc import Callable, Iterator
from typing import Any

from lpref.sets import KINDS
from lpref.sets.tolerance import SCALE_PARAMETERS, SIZE_PARAMETERS
from lpref.sets.traits import FloatParameters, Input, SampleRequest, VectorSpec
from lpref.tolerance import get_format
from lpref.vectors.family import Sampler, round_significant

type Nested = Any
"""A number, or lists of numbers nested to the depth of a vector or a matrix."""

_SHARED_FAMILIES = {
    "textbook": "A wrong formula or threshold, or rescaling taken for projection.",
    "gaussian": "A wrong formula, too few iterations, or a parameter that is ignored.",
    "inside": "No test for inside, or for a prox none for an answer of 0.",
    "boundary": "Two cases of a formula that leave a gap between them.",
    "zeros": "0/0 on a zero entry, group or input; a sign of 0 that loses part of the answer.",
    "ties": "Equal entries or groups that are all kept or all dropped.",
    "signs": "An absolute value too many, or singular values taken for eigenvalues.",
    "one-dimension": "Code that assumes a second entry.",
    "weights": "Weights inverted, squared or left out of the sort; a projection in the wrong norm.",
    "far-center": "A centre that is not added back, or a radius lost beside it.",
    "cap": "Clipping to the cap after projecting, or a cap that leaves one point.",
    "masked": "An entry of -inf that turns into NaN or takes a share of the total.",
    "bounds": "Bounds taken as symmetric, finite or on either side of 0, or applied too early.",
    "normal": "A normal taken as a unit vector, or whose square overflows or underflows.",
    "polar": "No case for points that project to the apex.",
    "pools": "Violators pooled in one pass, or pools averaged without their lengths.",
    "shape": "The wrong axis, or factors of the wrong size for a wide or a tall matrix.",
    "asymmetric": "One triangle read for the whole matrix, or a missing transpose.",
    "repeated": "Singular vectors taken as unique, or found apart on the two sides.",
    "rank": "Division by a singular value of 0, or small ones lost by squaring the matrix.",
    "scale": "An absolute tolerance, an epsilon added to a divisor, or a fixed bracket.",
    "far": "Cancellation that leaves the answer off the set, or at the wrong part of it.",
    "range": "Squares or sums that overflow or underflow.",
    "size-zero": "Division by a radius, total or step of 0.",
}
FAMILIES = _SHARED_FAMILIES | {
    name: note
    for set_class in KINDS.values()
    for name, note in set_class.vector_spec.new_families.items()
}
"""For each input family, the faults that it detects."""


def map_nested(function: Callable[[Nested], object], value: Nested) -> Nested:
    """Apply `function` to each number of `value`, which is a number, a vector or a matrix."""
    if isinstance(value, list | tuple):
        return [map_nested(function, item) for item in value]
    return function(value)


def list_inputs(kind: str, p: float | None, dtype: str, prox: bool = False) -> Iterator[Input]:
    """Yield the hard inputs of `kind`, and then its random ones.

    Args:
        kind: A key of `KINDS`.
        p: The set's p, or None for a kind that has none.
        dtype: The type whose range and precision set the extreme scales.
        prox: Whether to rename the radius to `step`.

    Yields:
        Each input, with exactly the parameters that the kind accepts at this p.
    """
    set_class = KINDS[kind]
    names = {spec.name for spec in set_class.schema if p is None or p >= spec.min_p}
    defaults: dict[str, float] = {} if p is None else {"p": p}
    defaults |= dict.fromkeys(SIZE_PARAMETERS, 1)
    sampler = Sampler(p or 0, get_format(dtype), random.Random(kind))
    random_inputs = _sample_inputs(set_class.vector_spec, sampler, p, names)
    for family, y, overrides in (*set_class.vector_spec.hard_inputs, *random_inputs):
        values = {**defaults, **overrides}
        parameters = {name: value for name, value in values.items() if name in names}
        if prox:
            parameters["step"] = parameters.pop("radius")
        yield Input(family, y, parameters)


def _sample_inputs(
    spec: VectorSpec, sampler: Sampler, p: float | None, parameter_names: set[str]
) -> list[Input]:
    """Sample the inputs of the families that every kind has, from the stream of `sampler`."""

    def sample_input(family: str, d: int, distance: float = 1, scale: float = 1) -> Input:
        """Sample y about `distance` from 0, and multiply it and the set by `scale`."""
        request = SampleRequest(sampler, family, d, p)
        y = spec.sample_y(request)
        parameters = dict(spec.adjust_parameters(request, _sample_default_parameters(request)))
        for name, value in parameters.items():
            if name == "radius" and p == 0:
                parameters[name] = map_nested(math.ceil, value)  # It counts the non-zeros.
            elif name in SCALE_PARAMETERS:
                parameters[name] = _scale_nested(scale, value)
        return Input(family, _scale_nested(scale, _scale_nested(distance, y)), parameters)

    float_format = sampler.format
    inputs = [
        sample_input("gaussian", 3),
        sample_input("gaussian", 4, distance=2),
        sample_input("gaussian", 7, distance=0.7),
        sample_input("inside", 3, distance=0.05),
        sample_input("zeros", 3, distance=0),
        sample_input("scale", 3, distance=2, scale=1e-6),
        sample_input("scale", 4, distance=2, scale=1e5),
        sample_input("far", 3, distance=float_format.max_distance_ratio / 20),
        sample_input("far", 4, distance=float_format.max_distance_ratio**2),
        sample_input("far", 3, distance=100 / float_format.eps),
        sample_input("range", 3, distance=2, scale=float_format.largest**0.96),
        sample_input("range", 4, distance=2, scale=float_format.largest**-0.96),
    ]
    for name in SIZE_PARAMETERS:
        if name in parameter_names:
            sample = sample_input("size-zero", 3)
            inputs.append(sample._replace(parameters={**sample.parameters, name: 0}))
    return inputs


def _sample_default_parameters(request: SampleRequest) -> FloatParameters:
    """Sample the common parameters. Every kind draws them all, and keeps those that it has."""
    source = request.source
    size = source.sample_uniform(0.5, 2)
    return {
        **dict.fromkeys(SIZE_PARAMETERS, size),
        "center": _scale_nested(0.5, source.sample_gaussian(request.d)),
        "weights": [source.sample_uniform(0.3, 3) for _ in range(request.d)],
        "normal": source.sample_gaussian(request.d),
        "offset": source.sample_uniform(-1, 1),
    }


def _scale_nested(factor: float, value: Nested) -> Nested:
    """Multiply each number of `value` by `factor`, and round it to a few digits."""
    return map_nested(lambda number: round_significant(number * factor), value)
