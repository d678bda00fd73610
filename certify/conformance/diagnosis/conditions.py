"""The conditions that a cause can be limited to, and whether a failure meets each.

"Only with X" is a statement about every failure, so one failure without X disproves it.
"""

from collections.abc import Iterator

from certify.conformance.expected_failures.failure_summary import Failure
from certify.conformance.generation.complexity import MAX_READABLE_SIZE
from certify.conformance.specs.spec import OperatorSpec

IN_BATCH = "in a batch"
ZERO_VECTOR = "on the zero vector"
LONG_VECTORS = "on long vectors or at certain lengths"
LARGE_MATRICES = "on large matrices or at certain shapes"
REPEATED_EIGENVALUES = "with repeated or nearly equal eigenvalues"
REPEATED_SINGULAR_VALUES = "with repeated or nearly equal singular values"
ZERO_ENTRY = "with a zero entry"
TIES = "with entries of equal size"
NEGATIVE_ENTRY = "with a negative entry"
SMALL_SCALES = "at small scales"
LARGE_SCALES = "at large scales"
# The usual defects behind a condition, if it is the only one.
HINTS = {
    LONG_VECTORS: "a cap on iterations, a partial sort, a short index, "
    "a long sum's rounding or an unrolled loop's remainder",
    LARGE_MATRICES: "a truncated decomposition, a cap on iterations or a shortcut",
    REPEATED_EIGENVALUES: "eigenvectors that are not orthogonal",
    SMALL_SCALES: "an absolute tolerance or a number added to a divisor",
    LARGE_SCALES: "a fixed bracket",
}
# The factor by which all failures must stay clear of the other end of the scale range.
_SCALE_CLEARANCE = 100


def iter_met_conditions(spec: OperatorSpec, failure: Failure) -> Iterator[str]:
    """Yield the conditions that the input of `failure` meets."""
    traits = failure.traits
    constraint_set = spec.config.constraint_set
    if "batch" in traits:
        yield IN_BATCH
    # A zero row of a batch leaves the scale of the batch positive.
    if not failure.coordinates["scale"] or traits >= {"batch", "zeros"}:
        yield ZERO_VECTOR
    if failure.coordinates["length"] > MAX_READABLE_SIZE:
        yield LONG_VECTORS if constraint_set.ndim == 1 else LARGE_MATRICES
    if "spectral_ties" in traits:
        yield REPEATED_EIGENVALUES if constraint_set.kind == "psd" else REPEATED_SINGULAR_VALUES
    if "zeros" in traits:
        yield ZERO_ENTRY
    if "ties" in traits:
        yield TIES
    # Dropping signs changes a spectrum, so that no experiment could isolate them.
    if "negatives" in traits and not spec.known_errors.is_spectral:
        yield NEGATIVE_ENTRY
    scales = [failure.coordinates["scale"]]
    if "radius" in failure.coordinates and spec.config.template_case.set_size is not None:
        scales.append(failure.coordinates["radius"])
    low, high = spec.scale_range
    clearance = min(_SCALE_CLEARANCE, (high / low) ** 0.25)
    if min(scales) <= high / clearance:
        yield SMALL_SCALES
    if max(scales) >= low * clearance:
        yield LARGE_SCALES
