"""Findings and certificates: the record that every view is rendered from."""

from dataclasses import dataclass, field
from typing import Any, Literal

Verdict = Literal["holds", "refuted", "inconclusive"]
Expected = Literal["holds", "refuted"]
Evidence = Literal["proof", "statistical", "tested"]
Relation = Literal[">=", "<="]
Level = Literal["standard", "extreme"]
Standing = Literal["passed", "failed", "undecided"]
Status = Literal["certified", "refuted", "inconclusive"]
ErratumKind = Literal["false-statement", "false-step", "misprint"]
Cell = dict[str, Any]

EXIT_CODES: dict[Status, int] = {"certified": 0, "refuted": 1, "inconclusive": 3}


@dataclass(frozen=True, kw_only=True)
class Counterexample:
    """An input on which a projector failed, formatted for a reader.

    Attributes:
        inputs: The arguments of the failing call, by name.
        given: The actual result.
        right: The expected result.
        cause: The diagnosed cause.
        snippet: Code that reproduces the failure.
    """

    inputs: dict[str, Any]
    given: str
    right: str
    cause: str
    snippet: str


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """What a check established. A numerical claim reads `interval relation bound`.

    Attributes:
        verdict: Whether the claim holds, is refuted, or could not be decided.
        interval: The lower and upper bound on the measured quantity, if there is one.
        relation: How the claim compares the quantity with `bound`.
        bound: The value that the claim compares the quantity with.
        note: An explanation for the reader.
        details: Further JSON data, whose keys depend on the claim.
        counterexample: A failing input, for a refuted property of a projector.
    """

    verdict: Verdict
    interval: tuple[float, float] | None = None
    relation: Relation | None = None
    bound: float | None = None
    note: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    counterexample: Counterexample | None = None


@dataclass(frozen=True, kw_only=True)
class Finding(Outcome):
    """The `Outcome` of one claim at one choice of parameters (a cell).

    Attributes:
        claim: The claim's id.
        source: Where the claim is stated.
        parameters: The cell's parameters, by name.
        expected: The expected verdict, which is "refuted" for an erratum.
        evidence: Whether the verdict rests on a proof, a confidence limit or tests.
        alpha: The part of the certificate's error probability that this finding uses.
        level: The level of the inputs, for a check of a projector.
        gated: False if the finding is shown but does not affect the exit code: it is above the
            chosen level, or has a `waiver`.
        waiver: The reason given by the matching expected failure, if there is one.
    """

    claim: str
    source: str
    parameters: Cell
    expected: Expected
    evidence: Evidence
    alpha: float = 0.0
    level: Level | None = None
    gated: bool = True
    waiver: str | None = None

    @property
    def standing(self) -> Standing:
        """Whether the verdict is the expected one; a refuted erratum has passed."""
        if self.verdict == "inconclusive":
            return "undecided"
        return "passed" if self.verdict == self.expected else "failed"


@dataclass(frozen=True, kw_only=True)
class Erratum:
    """Why a printed statement is expected to be refuted.

    Attributes:
        kind: Whether it is a false statement, a false step of a proof, or a misprint.
        stands: What remains true.
        repair: The id of the corrected claim, if there is one.
    """

    kind: ErratumKind
    stands: str
    repair: str | None = None


@dataclass(frozen=True, kw_only=True)
class Statement:
    """A claim in words. Text is Unicode, with `^{...}` and `_{...}` for super- and subscripts.

    Attributes:
        id: The claim's unique name, as `--only` takes it.
        group: "projector", or the key of a paper.
        title: A one-line summary.
        source: Where the claim is stated.
        statement: The claim in full.
        evidence: Whether its verdicts rest on a proof, a confidence limit or tests.
        quantity: What a finding's interval measures.
        method: How the claim is checked.
        hypotheses: The conditions under which it is claimed.
        covers: The paper's numbered results that the claim checks.
        erratum: Why the claim is expected to be refuted, if it is.
    """

    id: str
    group: str
    title: str
    source: str
    statement: str
    evidence: Evidence
    quantity: str = ""
    method: str = ""
    hypotheses: tuple[str, ...] = ()
    covers: tuple[str, ...] = ()
    erratum: Erratum | None = None

    @property
    def expected(self) -> Expected:
        return "refuted" if self.erratum else "holds"


@dataclass(frozen=True, kw_only=True)
class Paper:
    """A paper whose results are checked.

    Attributes:
        key: The name that `Statement.group` uses.
        authors: The authors' names.
        title: The paper's title.
        results: Its numbered results.
        exempt: For each result that is not checked, the reason.
        remarks: For a location in the paper, a gap or error there that no computation can show.
    """

    key: str
    authors: str
    title: str
    results: tuple[str, ...]
    exempt: dict[str, str] = field(default_factory=dict)
    remarks: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Certificate:
    """The record of one certification run.

    Attributes:
        subject: What was checked.
        command: The command line that repeats the run.
        seed: The seed of every random stream.
        alpha: An upper bound on the probability that any statistical finding is wrong.
        created: The time of the run, in ISO 8601.
        versions: The version of each library, by name.
        machine: A description of the machine.
        settings: The options of the run, as JSON data.
        caveats: The filters and waivers that limit what is certified.
        planned: The number of findings that a complete run has.
        papers: The papers that the claims come from.
        claims: The statements that were checked.
        findings: One outcome for each claim and cell.
    """

    subject: str
    command: tuple[str, ...]
    seed: int
    alpha: float
    created: str
    versions: dict[str, str]
    machine: dict[str, str]
    settings: dict[str, Any]
    caveats: tuple[str, ...] = ()
    planned: int
    papers: tuple[Paper, ...] = ()
    claims: tuple[Statement, ...]
    findings: tuple[Finding, ...]

    @property
    def completed(self) -> int:
        return len(self.findings)

    @property
    def status(self) -> Status:
        status = status_of([finding for finding in self.findings if finding.gated])
        if status == "certified" and self.completed != self.planned:
            return "inconclusive"
        return status

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]


def status_of(findings: list[Finding]) -> Status:
    """Combine findings into the status of a certificate.

    Args:
        findings: The findings that count.

    Returns:
        "refuted" if any failed, "certified" if there are some and all passed, and otherwise
        "inconclusive".

    Examples:
        >>> status_of([])
        'inconclusive'
    """
    standings = {finding.standing for finding in findings}
    if "failed" in standings:
        return "refuted"
    return "certified" if standings == {"passed"} else "inconclusive"
