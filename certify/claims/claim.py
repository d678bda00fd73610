"""How a claim is declared, and how checking one of its cells becomes a finding."""

import inspect
import json
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Literal, TypedDict, Unpack

from flint import arb

from certify.claims.constant import Constant, ConstantValue, at_cell, best_constant
from certify.claims.control import Control
from certify.errors import InputError
from certify.record import Cell, Evidence, Finding, Outcome, Relation, Statement, Verdict
from certify.risk.interval import Interval, Quantity, divide_intervals, enclose, map_monotone
from certify.risk.montecarlo import Simulation, Stream

Profile = Literal["quick", "standard", "full"]

_VERDICTS_WORST_FIRST = ("refuted", "inconclusive", "holds")


def per_profile[T](profile: Profile, quick: T, standard: T, full: T) -> T:
    """Select a value by the name of the profile.

    Args:
        profile: "quick", "standard" or "full".
        quick: The value for the quick profile.
        standard: The value for the standard profile.
        full: The value for the full profile.

    Returns:
        The argument that `profile` names.

    >>> per_profile("standard", 10, 100, 1000)
    100
    """
    return {"quick": quick, "standard": standard, "full": full}[profile]


@dataclass(frozen=True)
class Context:
    """The first argument of a check: its cell's random stream, error probability and constant.

    Attributes:
        stream: The random stream that belongs to the run's seed, the claim and the cell.
        alpha: The probability with which the check may err. It is 0 unless the evidence is
            statistical. A check that takes several confidence limits divides it among them.
        constant: The claim's constant, or the one that the user gave instead.

    >>> Context(Stream(0), alpha=0.0, constant=arb(2)).at_most(5.0, rate=3.0).verdict
    'holds'
    """

    stream: Stream
    alpha: float
    constant: arb = field(default_factory=lambda: arb(1))

    def simulation(self, draws: int, name: str = "") -> Simulation:
        """Create a simulation on the cell's random stream.

        Args:
            draws: The number of draws.
            name: The name of the substream. Different names give independent draws.

        Returns:
            The simulation, which has drawn nothing yet.
        """
        return Simulation(self.stream.child(name), draws)

    def at_least(self, value: Quantity, rate: Quantity = 1.0, **details: object) -> Outcome:
        """Check `value ≥ constant·rate`.

        Args:
            value: The left side.
            rate: The positive factor that multiplies the constant.
            **details: JSON values to store in the outcome.

        Returns:
            The outcome, with the largest constant established in its details.
        """
        return self._compare_with_rate(value, ">=", rate, details)

    def at_most(self, value: Quantity, rate: Quantity = 1.0, **details: object) -> Outcome:
        """Check `value ≤ constant·rate`.

        Args:
            value: The left side.
            rate: The positive factor that multiplies the constant.
            **details: JSON values to store in the outcome.

        Returns:
            The outcome, with the smallest constant established in its details.
        """
        return self._compare_with_rate(value, "<=", rate, details)

    def _compare_with_rate(
        self, value: Quantity, relation: Relation, rate: Quantity, details: dict[str, object]
    ) -> Outcome:
        """Check `value relation constant·rate`, and record the best constant established."""
        best = best_constant(divide_intervals(value, rate), relation)
        bound = map_monotone(enclose(rate), lambda endpoint: self.constant * endpoint)
        details = details | {"constant": {"ours": best}}
        return _compare_intervals(enclose(value), relation, bound, "", details)


@dataclass(frozen=True)
class Condition:
    """One hypothesis of a claim.

    Attributes:
        text: The hypothesis as it is published.
        test: Its predicate, whose parameters are named after the cell's keys.

    >>> Condition("d ≥ 2", lambda d: d >= 2).is_satisfied({"p": 1.5, "d": 1})
    False
    """

    text: str
    test: Callable[..., bool]

    def is_satisfied(self, cell: Cell) -> bool:
        """Return whether the hypothesis holds at `cell`."""
        return at_cell(self.test, cell)


class _ClaimChanges(TypedDict, total=False):
    """The fields of `Claim` that a derived claim may replace."""

    title: str
    source: str
    statement: str
    evidence: Evidence
    quantity: str
    method: str
    hypotheses: tuple[str, ...]
    covers: tuple[str, ...]
    cells: Callable[[Profile], Iterable[Cell]]
    check: Callable[..., Outcome]
    conditions: tuple[Condition, ...]
    control: Control | None
    defaults: Mapping[str, Callable[..., object]]
    chooses: tuple[str, ...]
    by_integrals: bool


class _RepairChanges(_ClaimChanges, total=False):
    """The fields of `Claim` that a repair may replace, which include the constant."""

    constant: Constant | None


@dataclass(frozen=True, kw_only=True)
class Claim(Statement):
    """A `Statement` with the code that checks it.

    Attributes:
        group: The key of its paper. The catalogue derives it from the claim's directory, and
            `covers` from its source.
        cells: Gives a profile's cells, which hold plain JSON values.
        check: Called as `check(context, **cell)` for each cell.
        conditions: The hypotheses that a cell must satisfy. Their texts are published.
        control: An alternative for which the same check must fail.
        constant: The constant in the bound. A check of a claim that has one compares through
            `context.at_least` or `context.at_most`.
        defaults: The parameters that `--at` may omit, as functions of the others.
        chooses: The keys of `defaults` for which the paper's result promises the default
            value alone.
        by_integrals: Whether a cell may omit `draws`. It is then checked without sampling, as
            a proof.

    >>> claim = Claim(
    ...     id="square",
    ...     title="A square is not negative",
    ...     source="",
    ...     statement="x² ≥ 0",
    ...     evidence="tested",
    ...     cells=lambda profile: [{"x": -3.0}],
    ...     check=lambda context, x: at_least(x * x, 0.0),
    ... )
    >>> claim.examine({"x": -3.0}).verdict
    'holds'
    """

    group: str = ""
    cells: Callable[[Profile], Iterable[Cell]]
    check: Callable[..., Outcome]
    conditions: tuple[Condition, ...] = ()
    control: Control | None = None
    constant: Constant | None = None
    defaults: Mapping[str, Callable[..., object]] = field(default_factory=dict)
    chooses: tuple[str, ...] = ()
    by_integrals: bool = False

    def published(self) -> Statement:
        """Return the claim without its code, as a certificate stores it."""
        values = {entry.name: getattr(self, entry.name) for entry in fields(Statement)}
        values["hypotheses"] += tuple(condition.text for condition in self.conditions)
        return Statement(**values)

    def with_repair(self, **changes: Unpack[_RepairChanges]) -> tuple[Claim, Claim]:
        """Derive the repair that this claim's erratum names.

        Args:
            **changes: The fields in which the repair differs from the printed line.

        Returns:
            This claim and its repair.

        Raises:
            ValueError: If the claim has no erratum, or the erratum names no repair.
        """
        if self.erratum is None or self.erratum.repair is None:
            raise ValueError(f"claim {self.id} names no repair: erratum={self.erratum!r}")
        return self, replace(self, id=self.erratum.repair, erratum=None, **changes)

    def with_sharpened(
        self, constant: ConstantValue, **changes: Unpack[_ClaimChanges]
    ) -> tuple[Claim, Claim]:
        """Derive the sharpened claim that this claim's control names.

        Args:
            constant: The better constant, which is labelled as ours.
            **changes: Any other fields in which the sharpened claim differs.

        Returns:
            This claim and the sharpened one.

        Raises:
            ValueError: If `control.sharpened` or the claim's constant is not set.
        """
        if not (self.control and self.control.sharpened and self.constant):
            raise ValueError(
                f"claim {self.id} names no sharpened claim in control.sharpened, or has no constant"
            )
        sharpened = replace(
            self,
            id=self.control.sharpened,
            source=f"{self.source}, sharpened",
            control=replace(self.control, sharpened=""),
            constant=replace(self.constant, ours=constant),
        )
        return self, replace(sharpened, **changes)

    def require_hypotheses(self, cell: Cell, pending: Collection[str] = ()) -> None:
        """Validate a cell against the claim's conditions.

        Args:
            cell: The parameters to validate.
            pending: Parameters that have no value yet. Conditions on them are skipped.

        Raises:
            InputError: If `cell` violates a condition.
        """
        for condition in self.conditions:
            if any(name in pending for name in inspect.signature(condition.test).parameters):
                continue
            if not condition.is_satisfied(cell):
                values = ", ".join(f"{name} = {value}" for name, value in cell.items())
                raise InputError(f"{self.id}: {values} is outside the hypothesis {condition.text}")

    def get_evidence(self, cell: Cell) -> Evidence:
        """Return the kind of evidence at `cell`: "proof" where integrals replace sampling."""
        return "proof" if self.by_integrals and "draws" not in cell else self.evidence

    def examine(
        self, cell: Cell, seed: int = 0, alpha: float = 1e-6, asked: bool = False
    ) -> Finding:
        """Run the check and its control at one cell.

        Args:
            cell: The check's parameters. A key "constant" replaces the claim's constant.
            seed: The run's seed.
            alpha: The probability with which the finding may err, if the evidence is statistical.
            asked: Whether the user chose the cell. The control then need not fail.

        Returns:
            The finding, with the slack, the constants and the control's result in its details.

        Raises:
            InputError: If `cell` is outside the hypotheses.
        """
        self.require_hypotheses(cell)
        cell_alpha = alpha if self.get_evidence(cell) == "statistical" else 0.0
        # The stream does not depend on the constant, so every constant gets the same draws.
        arguments = {name: value for name, value in cell.items() if name != "constant"}
        context = Context(
            stream=Stream(seed, f"{self.id} {json.dumps(arguments, sort_keys=True)}"),
            alpha=cell_alpha / 2 if self.control else cell_alpha,
            constant=self.constant.demanded(cell) if self.constant else arb(1),
        )
        outcome = self._add_details(self.check(context, **arguments), cell)
        if self.control:
            control_outcome = self.control.check(context, **arguments)
            outcome = self.control.attach(outcome, control_outcome, required=not asked)
        return self.make_finding(cell, outcome, cell_alpha)

    def make_finding(self, cell: Cell, outcome: Outcome, alpha: float = 0.0) -> Finding:
        """Return the finding for `outcome` at `cell`, which errs with probability ≤ `alpha`."""
        return Finding(
            claim=self.id,
            source=self.source,
            parameters=cell,
            expected=self.expected,
            evidence=self.get_evidence(cell),
            alpha=alpha,
            **{entry.name: getattr(outcome, entry.name) for entry in fields(Outcome)},
        )

    def _add_details(self, outcome: Outcome, cell: Cell) -> Outcome:
        """Return `outcome` with its slack and the paper's constant at `cell` in its details."""
        details = dict(outcome.details)
        if (slack := _compute_slack(outcome)) is not None:
            details["slack"] = slack
        if self.constant and "constant" in details:
            paper_constant = self.constant.evaluate_paper(cell)
            details["constant"] = {"paper": paper_constant, **details["constant"]}
        return replace(outcome, details=details)


def at_least(value: Quantity, bound: Quantity, note: str = "", **details: object) -> Outcome:
    """Check `value ≥ bound`.

    Args:
        value: The left side: a float, an `arb` or an `Interval`.
        bound: The right side.
        note: A remark to store in the outcome.
        **details: JSON values to store in the outcome.

    Returns:
        The outcome, which is inconclusive if the enclosures of the two sides overlap.

    >>> at_least(Interval(2.0, 3.0), 1.0).verdict
    'holds'
    """
    return _compare_intervals(enclose(value), ">=", enclose(bound), note, details)


def at_most(value: Quantity, bound: Quantity, note: str = "", **details: object) -> Outcome:
    """Check `value ≤ bound`.

    Args:
        value: The left side: a float, an `arb` or an `Interval`.
        bound: The right side.
        note: A remark to store in the outcome.
        **details: JSON values to store in the outcome.

    Returns:
        The outcome, which is inconclusive if the enclosures of the two sides overlap.

    >>> at_most(Interval(2.0, 3.0), 2.5).verdict
    'inconclusive'
    """
    return _compare_intervals(enclose(value), "<=", enclose(bound), note, details)


def worse(first: Outcome, second: Outcome) -> Outcome:
    """Combine the outcomes of two inequalities that must both hold.

    Args:
        first: The outcome to return if the verdicts are equal.
        second: The other outcome.

    Returns:
        The outcome with the worse verdict, in the order refuted, inconclusive, holds.

    >>> worse(at_least(2.0, 1.0), at_most(2.0, 1.0)).verdict
    'refuted'
    """
    return min(first, second, key=lambda outcome: _VERDICTS_WORST_FIRST.index(outcome.verdict))


def between(
    value: Quantity, least: Quantity, greatest: Quantity, *, note: str = "", **details: object
) -> Outcome:
    """Check `least ≤ value ≤ greatest`.

    Args:
        value: The quantity to bound.
        least: The lower bound.
        greatest: The upper bound.
        note: A remark to store in the outcome.
        **details: JSON values to store in the outcome.

    Returns:
        The outcome for the upper bound, unless the lower bound has a worse verdict.

    >>> outcome = between(0.5, 1.0, 2.0)
    >>> outcome.verdict, outcome.relation
    ('refuted', '>=')
    """
    return worse(at_most(value, greatest, note, **details), at_least(value, least, note, **details))


def within_factor(
    rate: Quantity, minimax: Interval, factor: float, *, note: str = "", **details: object
) -> Outcome:
    """Check `max(rate/minimax, minimax/rate) ≤ factor`.

    Args:
        rate: The positive rate that is said to have the order of the minimax risk.
        minimax: An interval that contains the minimax risk.
        factor: The largest ratio allowed, in either direction.
        note: A remark to store in the outcome.
        **details: JSON values to store in the outcome.

    Returns:
        The outcome, with `rate` and `minimax` in its details.

    >>> within_factor(1.0, Interval(2.0, 4.0), 5).verdict
    'holds'
    """
    ratio = divide_intervals(rate, minimax)
    reciprocal = divide_intervals(minimax, rate)
    larger = Interval(max(1.0, ratio.low, reciprocal.low), max(ratio.high, reciprocal.high))
    return at_most(larger, factor, note, rate=list(enclose(rate)), minimax=list(minimax), **details)


def _compare_intervals(
    value: Interval, relation: Relation, bound: Interval, note: str, details: dict[str, object]
) -> Outcome:
    """Check `value relation bound`. The verdict is inconclusive if the intervals overlap."""
    is_lower_bound = relation == ">="
    larger, smaller = (value, bound) if is_lower_bound else (bound, value)
    verdict: Verdict = "inconclusive"
    # An empty interval, or one with a NaN endpoint, is evidence of a fault and of nothing else.
    if value.low <= value.high and bound.low <= bound.high:
        if larger.low >= smaller.high:
            verdict = "holds"
        elif larger.high < smaller.low:
            verdict = "refuted"
    # Record the endpoint of the bound that decided, so that the numbers alone give the verdict.
    if verdict == "refuted":
        endpoint = bound.low if is_lower_bound else bound.high
    else:
        endpoint = bound.high if is_lower_bound else bound.low
    return Outcome(
        verdict=verdict,
        interval=(float(value.low), float(value.high)),
        relation=relation,
        bound=float(endpoint),
        note=note,
        details=details,
    )


def _compute_slack(outcome: Outcome) -> float | None:
    """Return the factor by which the bound of `outcome` could be tightened, rounded down.

    It is None unless the bound holds and both sides are positive.
    """
    if outcome.verdict != "holds" or not (outcome.interval and outcome.bound):
        return None
    low, high = outcome.interval
    larger, smaller = (low, outcome.bound) if outcome.relation == ">=" else (outcome.bound, high)
    return best_constant(divide_intervals(larger, smaller), ">=") if smaller > 0 else None
