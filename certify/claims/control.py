"""A claim's control: an alternative that goes through the same check, to show that it can fail."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from certify.record import Outcome


@dataclass(frozen=True)
class Control:
    """An alternative estimator or projector that must be refuted, or the cell is inconclusive.

    Attributes:
        name: The alternative's name in the report.
        check: The claim's check applied to the alternative, called as `check(context, **cell)`.
        sharpened: If the paper's constant is too loose to refute the alternative, the id of a
            sharper claim whose control is refuted.

    >>> holds = Outcome(verdict="holds")
    >>> control = Control("zero", lambda context: holds)
    >>> control.attach(holds, rival=holds, required=True).verdict
    'inconclusive'
    """

    name: str
    check: Callable[..., Outcome]
    sharpened: str = ""

    def attach(self, outcome: Outcome, rival: Outcome, required: bool) -> Outcome:
        """Record the control's outcome in the claim's.

        Args:
            outcome: The outcome of the claim's check.
            rival: The outcome of the control's check.
            required: Whether a control that is not refuted turns "holds" into "inconclusive".
                It does not if `sharpened` is set.

        Returns:
            `outcome` with the control in its details, and a note if neither is refuted.
        """
        record = {
            "name": self.name,
            "interval": list(rival.interval) if rival.interval else None,
            "verdict": rival.verdict,
        }
        outcome = replace(outcome, details=outcome.details | {"control": record})
        if rival.verdict == "refuted" or outcome.verdict != "holds":
            return outcome
        result = "passes too" if rival.verdict == "holds" else "is not refuted"
        note = f"The control ({self.name}) {result}, so this cell does not tell the two apart."
        if required and self.sharpened:
            note += f" The sharper claim {self.sharpened} does."
        elif required:
            outcome = replace(outcome, verdict="inconclusive")
        return replace(outcome, note=f"{outcome.note} {note}".lstrip())
