"""Builds each claim's index for the page's search box, which search.js reads."""

import re

from certify.report.mathematics import GREEK_LETTERS
from certify.report.summary import ClaimResult

_NUMBER = r"\(?(\d+(?:\.\d+)*)([a-z]?)\)?"
_NAMED_CITATION = re.compile(
    r"\b(theorem|proposition|lemma|corollar|example|remark|section|figure|algorithm)[a-z]* "
    rf"((?:{_NUMBER}(?:\([ivx]+\))?(?:, | and | to )?)+)"
)
_EQUATION_CITATION = re.compile(r"(?<![\w)])\((\d+(?:\.\d+)*)([a-z]?)\)")


def list_citations(result: ClaimResult) -> list[str]:
    """Return the numbered items that a claim cites, such as "lemma:8" and "equation:58a"."""
    claim = result.statement
    text = "; ".join([claim.source, *claim.covers, claim.title]).lower()
    citations = [("equation", *groups) for groups in _EQUATION_CITATION.findall(text)]
    for stem, numbers, *_ in _NAMED_CITATION.findall(text):
        kind = "corollary" if stem == "corollar" else stem
        citations += [(kind, *groups) for groups in re.findall(_NUMBER, numbers)]
    # Equation (58a) is also indexed as (58).
    keys = (f"{kind}:{number}{suffix}" for kind, number, part in citations for suffix in ("", part))
    return list(dict.fromkeys(keys))


def list_keywords(result: ClaimResult) -> list[str]:
    """Return the search terms of a claim, other than the words of its heading and statement."""
    claim = result.statement
    text = claim.title + claim.statement
    keywords = [claim.id, *claim.covers]
    keywords += [citation.partition(":")[0] for citation in list_citations(result)]
    if claim.erratum:
        keywords += ["errata", "erratum", claim.erratum.kind]
    keywords += [name for name, letter in GREEK_LETTERS.items() if letter in text]
    keywords += [
        finding.counterexample.cause for finding in result.findings if finding.counterexample
    ]
    return list(dict.fromkeys(keywords))
