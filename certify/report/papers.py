"""Summarizes a certificate's findings on the papers: core results, theorems and errata."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from certify.record import Paper, Statement
from certify.report import formatting
from certify.report.summary import ClaimResult

# The results that the page leads with, and the claims that check each.
CORE_CLAIM_IDS = {
    "Equation (17)": ("kkt",),
    "λ*, equation (50)": ("multiplier-norm",),
    "Lemma 8": ("pathwise-monotonicity", "monotone-risk"),
    "Proposition 1": ("spike-lower-bound", "spike-lower-bound-everywhere"),
    "Proposition 2": ("sparse-lower-bound", "sparse-lower-bound-everywhere"),
    "Theorem 3, lower bound": ("minimax-rate-lower-bound-everywhere",),
}


@dataclass(frozen=True)
class ProofGap:
    """A false step of a paper that leaves proofs incomplete, and has no full repair.

    Attributes:
        paper: The paper's key.
        author: The author's name, as the headline gives it.
        step: The citation of the false step.
        theorems: The theorems whose proofs use the step.
        erratum: The id of the claim that refutes the step.
        status: What is wrong with the step, and how far it is repaired.
    """

    paper: str
    author: str
    step: str
    theorems: tuple[str, ...]
    erratum: str
    status: str

    @property
    def headline(self) -> str:
        """A sentence that names the step and the affected theorems."""
        *others, last = (name.removeprefix("Theorem ") for name in self.theorems)
        names = f"Theorems {', '.join(others)} and {last}" if others else f"Theorem {last}"
        return f"{self.step} leaves a gap in the proofs of {self.author}'s {names}."

    def affects_claim(self, claim: Statement) -> bool:
        """Return whether `claim` covers or cites one of the `theorems`."""
        cited = re.findall(r"Theorem [\d.]*\d", claim.source)
        return claim.group == self.paper and not {*claim.covers, *cited}.isdisjoint(self.theorems)


# These are facts about the papers, so they also apply to stored and to filtered certificates.
PROOF_GAPS = (
    ProofGap(
        paper="neykov",
        author="Neykov",
        step="Inequality (2.2)",
        theorems=("Theorem 2.9", "Theorem 4.3", "Theorem 5.5"),
        erratum="walk-union-bound-as-printed",
        status="Its union bound treats a packing that the data chose as fixed. No counterexample "
        "to these theorems is known. The step is repaired only for Theorem 2.9 on lattice "
        "packings.",
    ),
)


def find_proof_gaps(results: list[ClaimResult]) -> list[ProofGap]:
    """Return the gaps that affect at least one of `results`."""
    return [
        gap
        for gap in PROOF_GAPS
        if any(
            gap.affects_claim(result.statement) or result.statement.id == gap.erratum
            for result in results
        )
    ]


def is_partly_repaired(claim: Statement) -> bool:
    """Return whether `claim` is an erratum whose repair leaves a gap."""
    return any(gap.erratum == claim.id for gap in PROOF_GAPS)


def select_core_results(results: list[ClaimResult]) -> dict[str, list[ClaimResult]]:
    """Map each citation of `CORE_CLAIM_IDS` that `results` check to those results."""
    results_by_id = {result.statement.id: result for result in results}
    core_results = {
        citation: [results_by_id[claim_id] for claim_id in claim_ids if claim_id in results_by_id]
        for citation, claim_ids in CORE_CLAIM_IDS.items()
    }
    return {citation: checked for citation, checked in core_results.items() if checked}


def format_paper_constant(result: ClaimResult) -> str:
    """Format the paper's constant for a claim, or its range if it depends on the parameters."""
    constants = sorted(set(_list_constants(result, "paper")))
    if not constants:
        return ""
    return " to ".join(map(formatting.format_fraction, sorted({constants[0], constants[-1]})))


def format_best_constant(result: ClaimResult) -> str:
    """Format the sharpest constant with which every check of a claim holds, or "" if unknown."""
    constants = _list_constants(result, "ours")
    if not constants or len(constants) < len(result.findings):
        return ""
    is_lower_bound = result.findings[0].relation == ">="
    return formatting.format_number(min(constants) if is_lower_bound else max(constants))


def _list_constants(result: ClaimResult, key: str) -> list[float]:
    """Return the constant under `key`, "paper" or "ours", of each finding that has one."""
    constants = (finding.details.get("constant", {}).get(key) for finding in result.findings)
    return [constant for constant in constants if constant is not None]


def summarize_theorems(results: list[ClaimResult]) -> str:
    """Return a sentence on whether `results` refute a theorem, or "" if they check none."""
    theorem_results = [result for result in results if list_theorems(result.statement)]
    if refuted := _join_theorem_names(filter(_is_false_as_stated, theorem_results)):
        return f"A check of {refuted} is refuted."
    undecided = _join_theorem_names(
        result
        for result in theorem_results
        if result.display_status == "undecided" and not result.statement.erratum
    )
    if undecided:
        return f"A check of {undecided} is inconclusive."
    return "No main theorem is refuted." if theorem_results else ""


def _is_false_as_stated(result: ClaimResult) -> bool:
    """Return whether `result` refutes a statement itself, and not only a step of its proof."""
    erratum = result.statement.erratum
    return erratum.kind == "false-statement" if erratum else result.display_status == "failed"


def _join_theorem_names(results: Iterable[ClaimResult]) -> str:
    """Return the distinct theorems that `results` check, sorted and separated by commas."""
    return ", ".join(
        sorted({name for result in results for name in list_theorems(result.statement)})
    )


def list_theorems(claim: Statement) -> list[str]:
    """Return the theorems that `claim` covers or has as its source, such as "Theorem 2.9"."""
    cited = re.findall(r", (Theorem [\d.]*\d)", claim.source)
    return [name for name in (*claim.covers, *cited) if name.startswith("Theorem")]


def map_errata_to_repairs(results: list[ClaimResult]) -> dict[str, ClaimResult]:
    """Map the id of an erratum to the repair that the page shows beneath it.

    Returns:
        Each repair once, under its first erratum. A repair that is a numbered result of its own
        is omitted.
    """
    unassigned = {
        result.statement.id: result
        for result in results
        if not result.statement.covers or "repaired" in result.statement.source
    }
    repairs = {}
    for result in results:
        claim = result.statement
        if claim.erratum and claim.erratum.repair in unassigned:
            repairs[claim.id] = unassigned.pop(claim.erratum.repair)
    return repairs


def map_results_to_claims(
    paper: Paper, statements: tuple[Statement, ...]
) -> dict[str, list[Statement]]:
    """Map each numbered result of `paper` to those of `statements` that check it."""
    # An erratum checks a printed line, not the result.
    claims = [claim for claim in statements if _cites_paper(claim, paper) and not claim.erratum]
    return {
        result: [claim for claim in claims if result in claim.covers] for result in paper.results
    }


def _cites_paper(claim: Statement, paper: Paper) -> bool:
    """Return whether `claim` is in the group of `paper`, or cites it as a projector claim may."""
    return claim.group == paper.key or claim.source.lower().startswith(paper.key)
