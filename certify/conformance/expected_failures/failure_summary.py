"""Summarizes the location and size of a check's failures, for waivers and `certify diff`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypedDict

import numpy as np

from certify.arguments import Array
from certify.conformance.case import TestCase
from lpref.sets.tolerance import SIZE_PARAMETERS

type Coordinate = Literal["length", "scale", "radius", "distance"]

# A relative error of up to 1% counts as inaccuracy, and a larger one as a different result.
SMALL_ERROR = 0.01
COORDINATES: tuple[Coordinate, ...] = ("length", "scale", "radius", "distance")
TRAITS = ("zeros", "ties", "negatives", "integers", "batch", "view")


class FailureGroup(TypedDict):
    """A check's failures of one kind, as stored in `Finding.details["failures"]`.

    Attributes:
        kind: "small" or "large" for an inaccurate result, or else the name of a fault.
        cases: The number of failing cases.
        error: The largest relative error.
        where: The `[minimum, maximum]` of each coordinate over the failing inputs.
        only_with: The `TRAITS` that all failing inputs have.
    """

    kind: str
    cases: int
    error: float
    where: dict[Coordinate, list[float]]
    only_with: list[str]


@dataclass(frozen=True)
class Failure:
    """The summary of one failing case, which omits the entries of its input.

    Attributes:
        coordinates: The input's length, scale, radius and distance.
        traits: The `TRAITS` that the input has.
        error: ‖x - exact‖∞ / ‖exact‖∞.
        fault: Why the subject gave no result to measure, if it gave none.
    """

    coordinates: dict[Coordinate, float]
    traits: frozenset[str]
    error: float
    fault: str | None

    @classmethod
    def from_case(cls, case: TestCase, error: float, fault: str | None = None) -> Failure:
        """Summarize a test case that failed with the relative `error`, or with a `fault`."""
        magnitudes = np.sort(np.abs(case.y), axis=-1)
        traits = {
            "zeros": not magnitudes.all(),
            "ties": (
                (magnitudes[..., 1:] == magnitudes[..., :-1]) & (magnitudes[..., 1:] > 0)
            ).any(),
            "negatives": case.y.min() < 0,
            "integers": case.is_integer,
            "batch": case.batch_shape,
            "view": case.layout != "C",
        }
        return cls(
            coordinates=_compute_coordinates(case, magnitudes),
            traits=frozenset(name for name in TRAITS if traits[name]),
            error=np.inf if np.isnan(error) else float(error),
            fault=fault,
        )

    @property
    def kind(self) -> str:
        """The name of the fault, or else "small" or "large" by the size of the error."""
        if self.fault:
            return self.fault
        return "small" if self.error <= SMALL_ERROR else "large"


def _compute_coordinates(case: TestCase, magnitudes: Array) -> dict[Coordinate, float]:
    """Return a case's length d, scale max|y|, and if it has one, radius and distance ‖y‖/radius."""
    scale = float(magnitudes.max())
    coordinates: dict[Coordinate, float] = {"length": float(case.d), "scale": scale}
    sizes = (value for name, value in case.arguments.items() if name in SIZE_PARAMETERS)
    size = next(sizes, None)
    if size is None:
        return coordinates
    radius = float(np.max(size))
    if not scale:
        return coordinates | {"radius": radius, "distance": 0.0}
    p = float(case.arguments.get("p", 1))
    with np.errstate(all="ignore"):
        norm = np.linalg.norm(magnitudes.reshape(*case.batch_shape, -1) / scale, p, axis=-1).max()
        distance = norm * (np.float64(scale if p else 1) / radius)
    return coordinates | {"radius": radius, "distance": float(distance)}


def summarize_failures(failures: Iterable[Failure]) -> list[FailureGroup]:
    """Group `failures` by kind: small errors, large errors, and each fault."""
    failures_by_kind: dict[str, list[Failure]] = {}
    for failure in failures:
        failures_by_kind.setdefault(failure.kind, []).append(failure)
    return [_summarize_group(kind, failures_by_kind[kind]) for kind in sorted(failures_by_kind)]


def _summarize_group(kind: str, failures: list[Failure]) -> FailureGroup:
    """Return the count, largest error, coordinate ranges and common traits of `failures`."""
    values_by_coordinate = {
        name: [failure.coordinates[name] for failure in failures]
        for name in failures[0].coordinates
    }
    return {
        "kind": kind,
        "cases": len(failures),
        "error": max(failure.error for failure in failures),
        "where": {
            name: [min(values), max(values)] for name, values in values_by_coordinate.items()
        },
        "only_with": [
            trait for trait in TRAITS if all(trait in failure.traits for failure in failures)
        ],
    }
