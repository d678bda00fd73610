"""What the checker requires of an oracle."""

from typing import Protocol

from certify.arguments import Array
from certify.conformance.case import TestCase
from certify.conformance.tolerance.answer import Answer, ReferenceSolution


class Oracle(Protocol):
    """The source of truth for one operator. No failure is reported unless it confirms it."""

    def solve_fast(self, case: TestCase) -> Array:
        """Return an unproved solution of each row, which screens answers but refutes none."""

    def solve_reference(
        self, case: TestCase, use_extended_budget: bool = False
    ) -> ReferenceSolution | None:
        """Solve an unbatched case, or return None if that exceeds the budget.

        The default budget is milliseconds. The extended one, for confirming a failure, is seconds.
        """

    def measure_error(self, answer: Answer, reference: ReferenceSolution) -> float:
        """Return the error of `answer` over its allowed error, given a solution of its case."""

    def measure_infeasibility(self, answer: Answer) -> float:
        """Return the distance of `answer` from the set over the allowed distance."""
