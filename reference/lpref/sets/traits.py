"""What a kind of set declares besides its projection: tolerance traits and test inputs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import NamedTuple, Protocol

type FloatArray = Sequence[float | Sequence[float]]
"""A vector, or the rows of a matrix."""

type FloatParameters = Mapping[str, float | Sequence[float]]
"""Parameter values by name: one number, or one for each entry of y."""


@dataclass(frozen=True, kw_only=True)
class ToleranceTraits:
    """The facts about a kind that `lpref.sets.tolerance` needs. The defaults suit any kind.

    Attributes:
        has_sums: False if the projection sums no entries, so that T does not grow with d.
        can_cancel: False if it needs only comparisons and differences no larger than the answer,
            or one quotient. At `extreme`, the allowed error is then relative to the answer.
        expects_symmetric_input: Whether only a symmetric matrix is `standard`.
    """

    has_sums: bool = True
    can_cancel: bool = True
    expects_symmetric_input: bool = False


class Input(NamedTuple):
    """A test input, before rounding to a dtype.

    Attributes:
        family: The name of its input family, which says what faults it detects.
        y: The point to project.
        parameters: The set's parameters. For a prox, `step` replaces the radius.
    """

    family: str
    y: FloatArray
    parameters: FloatParameters = MappingProxyType({})


class RandomSource(Protocol):
    """A reproducible stream of short decimals."""

    def sample_uniform(self, low: float, high: float) -> float: ...

    def sample_gaussian(self, d: int) -> list[float]: ...


class SampleRequest(NamedTuple):
    """A request for one random input of `family`, with `d` entries; `p` is None if it has no p."""

    source: RandomSource
    family: str
    d: int
    p: float | None


def sample_vector(request: SampleRequest) -> FloatArray:
    """Sample a standard normal vector of `request.d` entries."""
    return request.source.sample_gaussian(request.d)


def keep_parameters(request: SampleRequest, parameters: FloatParameters) -> FloatParameters:
    """Return the default random `parameters` unchanged."""
    return parameters


@dataclass(frozen=True, kw_only=True)
class VectorSpec:
    """How `lpref.vectors.sets` makes a kind's golden vectors.

    Attributes:
        hard_inputs: Inputs that are hard for this kind; a missing radius or total is 1. Case ids
            count through a family, so add a new input after the others of its family.
        new_families: For each family that only this kind has, the faults that it detects.
        p_values: The p of the stored projections; None for a kind without that parameter.
        prox_p_values: The p of the stored proxes, for the ball of a norm.
        needs_any_of: If not empty, a projection is stored only with one of these parameters.
        sample_y: Samples y for the random families that every kind has.
        adjust_parameters: Changes their default random parameters, or adds the kind's own.
    """

    hard_inputs: tuple[Input, ...] = ()
    new_families: Mapping[str, str] = field(default_factory=dict)
    p_values: tuple[float | None, ...] = (None,)
    prox_p_values: tuple[float, ...] = ()
    needs_any_of: tuple[str, ...] = ()
    sample_y: Callable[[SampleRequest], FloatArray] = sample_vector
    adjust_parameters: Callable[[SampleRequest, FloatParameters], FloatParameters] = keep_parameters
