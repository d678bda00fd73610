"""Certifies the fast projector and the papers' claims."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from certify.arguments import validate_seed, validate_workers
from certify.claims import catalogue
from certify.claims.cell_syntax import format_cell
from certify.claims.claim import Profile
from certify.claims.custom_cells import CellSpec
from certify.claims.plan import PlannedCell, plan_cells
from certify.claims.restatement import restate_claim
from certify.errors import InputError
from certify.execution.checkpoints import CheckpointStore
from certify.execution.execute import execute_tasks
from certify.execution.task import ProgressCallback, Task
from certify.record import Cell, Certificate, Outcome, Statement
from certify.report import directory
from certify.report.provenance import issue_certificate
from certify.report.storage import finding_from_json, finding_to_json
lazy from certify.execution.cluster import connect_to_scheduler


def run(
    profile: Profile = "standard",
    *,
    only: Sequence[str] = (),
    at: CellSpec | Sequence[CellSpec] = (),
    constant: float | str | None = None,
    seed: int = 0,
    alpha: float = 1e-6,
    workers: int = 1,
    scheduler: str | None = None,
    out: str | Path | None = None,
    progress: ProgressCallback | None = None,
) -> Certificate:
    """Check the claims of the catalogue.

    Args:
        profile: "quick", "standard" or "full": how many cells to check, and with how many draws.
        only: The ids of the claims to check. By default, all are checked.
        at: One or more cells that replace the profile's, each a mapping or text such as
            "p=1.5,d=1000". It requires `only`.
        constant: A number or an expression that replaces the claims' constants. It requires `only`.
        seed: The seed of every random stream.
        alpha: The statistical findings all hold together with probability at least 1 - alpha.
        workers: The number of processes. With more than one, a script needs a `__main__` guard.
        scheduler: The address of a Dask scheduler to run the cells on.
        out: The directory for the report. An interrupted run resumes from it.
        progress: Called with the number of finished cells and their total.

    Returns:
        The certificate, with one finding for each cell.

    Raises:
        InputError: If an argument is invalid, or a cell is outside its claim's hypotheses.
        IncompleteError: If a worker process dies.

    >>> at = {"p": 1.5, "d": 1e12, "sigma": 0.01}
    >>> run(only=["spike-lower-bound"], at=at, constant=0.9).status
    'certified'
    """
    seed = validate_seed(seed)
    workers = validate_workers(workers)
    only = [only] if isinstance(only, str) else list(dict.fromkeys(only))
    cell_specs = [at] if isinstance(at, str | Mapping) else list(at)
    is_custom = bool(cell_specs) or constant is not None
    cells = plan_cells(catalogue.CLAIMS, profile, alpha, only, cell_specs, constant)
    keys = [(planned.claim.id, planned.cell, seed, planned.alpha, is_custom) for planned in cells]
    if scheduler:
        # A wrong address is an invalid argument, so it must fail before the report is archived.
        connect_to_scheduler(scheduler).close()
    checkpoints = None
    if out is not None:
        directory.archive_previous_report(Path(out))
        checkpoints = CheckpointStore(Path(out) / ".resume")
    results = execute_tasks(
        [Task(key, partial(_examine_cell, *key)) for key in keys],
        workers=workers,
        scheduler=scheduler,
        checkpoint_store=checkpoints,
        progress=progress,
    )
    cell_texts = [spec if isinstance(spec, str) else format_cell(spec) for spec in cell_specs]
    certificate = issue_certificate(
        subject=", ".join(only) or "certify.project and the claims of two papers",
        command=_build_command(profile, seed, alpha, cell_texts, constant),
        seed=seed,
        alpha=alpha,
        settings={"profile": profile, "only": only},
        caveats=_list_caveats(only, cell_texts, constant),
        planned=len(cells),
        papers=catalogue.PAPERS,
        claims=_list_statements(cells, is_custom),
        findings=map(finding_from_json, results),
    )
    if out is not None and checkpoints:
        directory.publish(certificate, out)
        checkpoints.delete_results(keys)
    return certificate


def _examine_cell(
    claim_id: str, cell: Cell, seed: int, alpha: float, is_custom: bool
) -> dict[str, object]:
    """Return the finding of claim `claim_id` at `cell` as JSON. A worker process runs this.

    An exception in the check gives an inconclusive finding.

    Raises:
        InputError: If the check rejects a cell that the user chose (`is_custom`).
    """
    claim = catalogue.CLAIMS_BY_ID[claim_id]
    if is_custom:
        claim = restate_claim(claim, [cell])
    try:
        finding = claim.examine(cell, seed, alpha, asked=is_custom)
    except Exception as error:
        if is_custom and isinstance(error, InputError):
            raise
        # One broken check must neither pass nor abort a long run.
        note = f"The check itself failed: {type(error).__name__}: {error}"
        finding = claim.make_finding(cell, Outcome(verdict="inconclusive", note=note), alpha)
    return finding_to_json(finding)


def _build_command(
    profile: Profile, seed: int, alpha: float, cell_texts: list[str], constant: float | str | None
) -> list[str]:
    """Return the `certify run` command line for these options, to store in the certificate."""
    command = ["certify", "run", "--profile", profile, "--seed", str(seed), "--alpha", str(alpha)]
    for text in cell_texts:
        command += ["--at", text]
    if constant is not None:
        command += ["--constant", str(constant)]
    return command


def _list_caveats(
    only: Sequence[str], cell_texts: list[str], constant: float | str | None
) -> list[str]:
    """Return one sentence for each use of `--only`, `--at` and `--constant`."""
    caveats = []
    if only:
        caveats.append(f"Only {len(only)} of {len(catalogue.CLAIMS)} claims were checked.")
    caveats += [f"Checked at {text}, in place of the profile's cells." for text in cell_texts]
    if constant is not None:
        caveats.append(f"Checked with the constant {constant}, in place of the claim's own.")
    return caveats


def _list_statements(cells: list[PlannedCell], is_custom: bool) -> list[Statement]:
    """Return the statement of each claim in `cells`, reworded for those cells if `is_custom`."""
    claims = list({planned.claim.id: planned.claim for planned in cells}.values())
    if is_custom:
        claims = [
            restate_claim(claim, [planned.cell for planned in cells if planned.claim is claim])
            for claim in claims
        ]
    return [claim.published() for claim in claims]
