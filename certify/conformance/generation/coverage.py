"""What a check tested and what it did not, as entries of the certificate's settings."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from certify.conformance.generation.design import Design
from certify.conformance.operator_config import OperatorConfig

_FULL_LENGTH = 2**20


def summarize_coverage(config: OperatorConfig, designs: Sequence[Design]) -> dict[str, object]:
    """Return the certificate's entries on coverage, summed over the `designs`, one for each p."""
    summary: dict[str, object] = {"not_tried": list(_iter_untested_conditions(config, designs))}
    counts: Counter[str] = Counter()
    for design in designs:
        counts.update(design.count_coverage())
    if not counts["pairs"]:
        return summary
    max_length = max(design.max_tested_length for design in designs)
    pairs = _format_percentage(counts["pairs_met"], counts["pairs"])
    triples = _format_percentage(counts["triples_met"], counts["triples"])
    summary["coverage"] = (
        f"Judged standard inputs of up to {max_length:,} entries met {pairs} of the pairs of "
        f"conditions, and {triples} of the triples of two conditions and an octave of length."
    )
    summary["coverage_counts"] = {**counts, "longest": max_length}
    return summary


def _format_percentage(count: int, total: int) -> str:
    """Format count / total, rounded down, so that 100% means all."""
    return f"{math.floor(1000 * count / total) / 10:g}%"


def _iter_untested_conditions(config: OperatorConfig, designs: Sequence[Design]) -> Iterator[str]:
    """Yield a phrase for each kind of input that was not tested, with the option that adds it."""
    capabilities = config.capabilities
    if capabilities.is_function:
        accepts_radii = any(design.radii_ndim for design in designs)
        if not capabilities.accepts_batches:
            yield "batches (--batched)"
        elif "radius" in config.variable_parameters and not accepts_radii:
            yield "one radius a row, which it does not take"
        if capabilities.vector_axes == config.constraint_set.ndim == 1:
            yield "vectors over several axes (--vector-axes)"
    yield f"types other than {config.dtype} (--dtype)"
    max_lengths = {design.max_tested_length for design in designs}
    max_length = min(max_lengths, default=_FULL_LENGTH)
    if max_length < _FULL_LENGTH and not config.constraint_set.dimension:
        suffix = " at some p" if len(max_lengths) > 1 else ""
        yield f"over {max_length:,} entries{suffix}"
    if over_budget_count := sum(design.over_budget_count for design in designs):
        yield f"{over_budget_count:,} inputs that it is too slow for (--time-limit)"
