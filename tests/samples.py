"""Small synthetic records for the tests of views and verdict logic."""

from certify.record import Certificate, Finding, Statement


def make_finding(verdict="holds", **overrides):
    defaults = {
        "claim": "example",
        "source": "Somewhere, Lemma 1",
        "parameters": {"p": 1.5},
        "expected": "holds",
        "evidence": "tested",
    }
    return Finding(verdict=verdict, **defaults | overrides)


def make_statement(id="example", **overrides):
    defaults = {
        "group": "projector",
        "title": "An example",
        "source": "Somewhere, Lemma 1",
        "statement": "x^{2} ≥ 0",
        "evidence": "tested",
    }
    return Statement(id=id, **defaults | overrides)


def make_certificate(*findings, **overrides):
    defaults = {
        "subject": "a subject",
        "command": ("certify", "run"),
        "seed": 0,
        "alpha": 1e-6,
        "created": "2027-01-01T00:00:00+00:00",
        "versions": {"python": "3.11"},
        "machine": {"system": "Linux"},
        "settings": {},
        "planned": len(findings),
        "claims": tuple(map(make_statement, dict.fromkeys(finding.claim for finding in findings))),
    }
    return Certificate(findings=findings, **defaults | overrides)
