"""The one catalogue that the command line, the tests and the report all read."""

import importlib
import pkgutil
import re
from collections.abc import Iterator
from dataclasses import replace
from types import ModuleType

from certify.claims import aolaritei, neykov, projector
from certify.claims.claim import Claim
from certify.claims.constant import OUR_CONSTANT_LABEL
from certify.claims.projector import stein
from certify.record import Paper


def find_claims(package: ModuleType) -> list[Claim]:
    """Return each claim that is a global of a module under `package`, alone or in a tuple.

    The order is that of the modules' names, and then that of each module's globals.
    """
    claims_by_identity: dict[int, Claim] = {}
    for module_info in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        for value in vars(importlib.import_module(module_info.name)).values():
            for member in value if isinstance(value, tuple) else [value]:
                if isinstance(member, Claim):
                    claims_by_identity[id(member)] = member
    return list(claims_by_identity.values())


def _find_cited_results(claim: Claim, paper: Paper) -> tuple[str, ...]:
    """Return the numbered results of `paper`, such as "Lemma 5", that `claim.source` cites."""
    return tuple(
        result
        for result in paper.results
        if re.search(rf"(?i){re.escape(result)}(?!\d)", claim.source)
    )


def _iter_paper_claims(package: ModuleType) -> Iterator[Claim]:
    """Yield the claims of a paper's `package` in the order of its results, with errata last.

    Each has its `group` and `covers` filled in, and a constant of ours labelled. An erratum is
    about one printed line, so it covers no result unless it declares one.
    """
    paper = package.PAPER
    errata = find_claims(importlib.import_module(".errata", package.__name__))

    def get_sort_key(claim: Claim) -> tuple[bool, int]:
        """Return whether `claim` is among the errata, and the index of its first result."""
        indices = map(paper.results.index, claim.covers or _find_cited_results(claim, paper))
        return claim in errata, min(indices, default=len(paper.results))

    for claim in sorted(find_claims(package), key=get_sort_key):
        covers = claim.covers
        if not covers and claim not in errata:
            covers = _find_cited_results(claim, paper)
        statement = claim.statement
        if claim.constant and claim.constant.ours is not None:
            statement = f"{statement} {OUR_CONSTANT_LABEL}"
        yield replace(claim, group=paper.key, covers=covers, statement=statement)


PAPERS: tuple[Paper, ...] = (aolaritei.PAPER, neykov.PAPER)
CLAIMS: tuple[Claim, ...] = (
    *projector.CLAIMS,
    stein.UNBIASED,
    *_iter_paper_claims(aolaritei),
    *_iter_paper_claims(neykov),
)
CLAIMS_BY_ID: dict[str, Claim] = {claim.id: claim for claim in CLAIMS}
