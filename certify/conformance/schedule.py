"""Which checks a subject gets: each is one claim, for one spec at one level."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from certify.conformance.capabilities import EXTREME_LAYOUTS
from certify.conformance.specs.spec import OperatorSpec
from certify.conformance.statements import contract
from certify.conformance.statements.derivatives import GRADIENT_CLAIMS
from certify.conformance.statements.mathematical import AGREEMENT
from certify.record import Cell, Level


@dataclass(frozen=True)
class Check:
    """One planned finding. `spec` is None for the check that spans every spec."""

    claim: str
    spec: OperatorSpec | None
    dtype: str
    level: Level

    @property
    def parameters(self) -> Cell:
        return (self.spec.label if self.spec else {}) | {"dtype": self.dtype}


def find_lowest_level(spec: OperatorSpec) -> Level:
    """Return "standard", or "extreme" for a p near 1 or a huge p that the user did not choose."""
    return spec.classify_level(spec.make_simplest_case())


def iter_checks(specs: Sequence[OperatorSpec]) -> Iterator[Check]:
    """Yield the checks in running order: the standard level first, so that it can finish."""
    dtype = specs[0].config.dtype
    has_standard_spec = any(find_lowest_level(spec) == "standard" for spec in specs)
    history_level = "standard" if has_standard_spec else "extreme"
    for level in get_args(Level):
        for spec in specs:
            if level == find_lowest_level(spec) or (level == "extreme" and spec.has_extreme_level):
                yield from (Check(claim, spec, dtype, level) for claim in _iter_claims(spec, level))
        if level == history_level:
            yield Check(contract.HISTORY_INDEPENDENCE, None, dtype, level)


def list_gradient_checks(specs: Sequence[OperatorSpec]) -> list[Check]:
    return [
        Check(claim, spec, spec.config.dtype, find_lowest_level(spec))
        for spec in specs
        for claim in GRADIENT_CLAIMS
    ]


def _iter_claims(spec: OperatorSpec, level: Level) -> Iterator[str]:
    """Yield the claims that the runner reports for `spec` at `level`."""
    capabilities = spec.config.capabilities
    is_lowest_level = level == find_lowest_level(spec)
    yield from (AGREEMENT.id, contract.VALID_ANSWER, *spec.properties)
    if capabilities.is_function:
        yield contract.INPUT_UNCHANGED
    # A program's print breaks the protocol. A function's affects no output.
    if level == "extreme" or not capabilities.is_function:
        yield contract.NO_STRAY_OUTPUT
    if capabilities.accepts_batches and is_lowest_level:
        yield contract.BATCH_ROWS
    if capabilities.has_typed_arrays and is_lowest_level:
        yield contract.TYPE_PRESERVED
    if level == "extreme":
        has_views = not set(EXTREME_LAYOUTS).isdisjoint(capabilities.layouts)
    else:
        has_views = len(capabilities.layouts) > 1
    if has_views:
        yield contract.STRIDED_INPUT
