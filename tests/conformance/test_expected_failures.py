import math
from dataclasses import replace

import pytest

from certify.conformance.expected_failures import entry, reading, writing
from certify.errors import InputError
from certify.record import Finding

CLAIM_IDS = ("agreement", "kkt")
VALID_TOML = '# known\n[[failure]]\nclaim = ["kkt"]\np = [1, inf]\nreason = "café"\n'
PINS = {"length": [1, 8], "scale": [0, 1e-3], "only_with": ["zeros"], "max_error": 1e-6}


def make_group(kind="small", cases=9, error=1e-7, only_with=("zeros", "ties"), **where):
    """Return a failure summary; the keywords `where` override its coordinate ranges."""
    where = {"length": [2, 5], "scale": [1e-6, 1e-4], "distance": [1.5, 30]} | where
    return {"kind": kind, "cases": cases, "error": error, "only_with": only_with, "where": where}


def make_finding(claim, p, verdict, *groups, skipped=0):
    """Return a finding of 100 cases. A refuted one has the default failure group, or `groups`."""
    common_fields = {"source": "", "expected": "holds", "evidence": "tested", "level": "standard"}
    failures = list(groups)
    if verdict == "refuted" and not failures:
        failures.append(make_group())
    details = {"cases": 100, "skipped": skipped, "failures": failures}
    return Finding(
        claim=claim, parameters={"p": p}, verdict=verdict, details=details, **common_fields
    )


def apply_entries(findings, entries, contract_claims=()):
    """Return `findings` after the waivers of `entries`, without the caveats."""
    updated_findings, _ = entry.apply_expected_failures(findings, entries, contract_claims)
    return updated_findings


def is_waived(entries, finding, contract_claims=()):
    """Return whether entries at p = 2, one for each dict of pins in `entries`, waive `finding`."""
    tables = [{"p": 2, "reason": "known", **pins} for pins in entries]
    (result,) = apply_entries(
        [finding], reading.load_expected_failures(tables, CLAIM_IDS), contract_claims
    )
    return not result.gated


def load_from_bytes(tmp_path, content):
    (tmp_path / "known.toml").write_bytes(content)
    return reading.load_expected_failures(tmp_path / "known.toml", CLAIM_IDS)


@pytest.mark.parametrize(
    "content", [VALID_TOML.encode(), VALID_TOML.replace("\n", "\r\n").encode("utf-8-sig")]
)
def test_entry_waives_only_matching_failures(tmp_path, content):
    findings = [
        make_finding("kkt", math.inf, "refuted"),
        make_finding("kkt", 1.0, "holds"),
        make_finding("kkt", 2.0, "refuted"),
        make_finding("agreement", 1.0, "refuted"),
    ]
    waived, (caveat,) = entry.apply_expected_failures(findings, load_from_bytes(tmp_path, content))
    assert [(finding.gated, finding.waiver) for finding in waived] == [
        (False, "café"),
        *[(True, None)] * 3,
    ]
    assert caveat.endswith("waives 1 check: café")


def test_stale_and_unused_entries_are_flagged():
    entries = reading.load_expected_failures(
        [{"p": p, "reason": "old"} for p in (1, "inf")], CLAIM_IDS
    )
    _, (stale, unused) = entry.apply_expected_failures([make_finding("kkt", 1.0, "holds")], entries)
    assert stale.startswith(entry.STALE_CAVEAT_PREFIX)
    assert "matches no check" in unused


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (b"kkt: known", "TOML"),
        (VALID_TOML.encode("utf-16"), "UTF-8"),
        (b"[failure]\np = 1", r"\[\[failure\]\]"),
        (b"[[failures]]\np = 1", r"\[\[failure\]\]"),
        (b"[[failure]]\np = 1", "failure 1: it needs a reason"),
        (b"[[failure]]\nreason = 'all'", "one or more"),
        (b"[[failure]]\np = 1\nreason = 'x'\nclaims = 'kkt'", "'claims' is not a key"),
        (b"[[failure]]\nclaim = 'kkkt'\nreason = 'x'", "did you mean kkt"),
        (b"[[failure]]\nlevel = 'hard'\nreason = 'x'", "standard or extreme"),
        (b"[[failure]]\np = '1,5'\nreason = 'x'", "p must be"),
        (b"[[failure]]\np = 1\nreason = 'x'\nscale = [2, 1]", "scale must be a range"),
        (b"[[failure]]\np = 1\nreason = 'x'\nmax_error = -1", "max_error must be"),
        (b"[[failure]]\np = 1\nreason = 'x'\nfault = 'slow'", "fault must be"),
        (b"a = " + b"[" * 10**5, "nested too deeply"),
        (b"#" * 2**21, "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_load_rejects_invalid_file(tmp_path, content, expected_message):
    with pytest.raises(InputError, match=expected_message):
        load_from_bytes(tmp_path, content)


def test_entry_str_lists_selectors_and_p_is_optional():
    tables = [{"claim": "kkt", "level": ["standard", "extreme"]}, {"p": 0}]
    entries = reading.load_expected_failures(
        [table | {"reason": "known"} for table in tables], ["kkt"]
    )
    assert list(map(str, entries)) == ["claim = kkt, level = [standard, extreme]", "p = 0"]


@pytest.mark.parametrize("p", [-1, True])
def test_invalid_p_error_names_source(p, tmp_path):
    with pytest.raises(InputError, match=r"^expected_failures, failure 1: p must"):
        reading.load_expected_failures([{"p": p, "reason": "known"}], [])
    path = tmp_path / "known.toml"
    path.write_text(f'[[failure]]\np = {str(p).lower()}\nreason = "known"')
    with pytest.raises(InputError, match=r"known\.toml, failure 1: p must"):
        reading.load_expected_failures(path, [])


@pytest.mark.parametrize(
    ("pins", "groups", "expected"),
    [
        ({}, [make_group(error=0.01)], True),
        ({}, [make_group("large", error=0.011)], False),
        ({}, [make_group(), make_group("exception")], False),
        (PINS, [make_group()], True),
        (PINS, [make_group(error=1e-6, length=[1, 8])], True),
        (PINS, [make_group(error=2e-6)], False),
        (PINS, [make_group(length=[2, 9])], False),
        (PINS, [make_group(length=[0.5, 5])], False),
        (PINS, [make_group(only_with=["ties"])], False),
        (PINS | {"max_share": 0.09}, [make_group()], True),
        (PINS | {"max_share": 0.09}, [make_group(cases=10)], False),
        ({"fault": "exception"}, [make_group("exception")], True),
        ({"fault": "exception"}, [make_group("non-finite")], False),
        ({"fault": "exception"}, [make_group()], False),
        ({"max_skipped": 3}, [make_group()], False),
    ],
)
def test_entry_waives_only_failures_within_pins(pins, groups, expected):
    assert is_waived([pins], make_finding("kkt", 2, "refuted", *groups)) == expected


def test_entries_combine_but_skips_and_contract_claims_must_be_explicit():
    two_kinds = make_finding("kkt", 2, "refuted", make_group(), make_group("hang"))
    assert is_waived([PINS, {"fault": "hang"}], two_kinds)
    with_skips = make_finding("kkt", 2, "inconclusive", skipped=4)
    pins = ({}, PINS, {"max_skipped": 3}, {"max_skipped": 4})
    assert [is_waived([table], with_skips) for table in pins] == [True, False, False, True]
    assert not is_waived([PINS], make_finding("kkt", 2, "refuted", skipped=1))
    assert not is_waived([PINS], make_finding("kkt", 2, "refuted"), contract_claims=["kkt"])
    assert is_waived(
        [PINS | {"claim": "kkt"}], make_finding("kkt", 2, "refuted"), contract_claims=["kkt"]
    )


def test_write_waives_findings_and_preserves_reasons_and_other_entries(tmp_path):
    findings = [
        make_finding(
            "kkt",
            2,
            "refuted",
            make_group(),
            make_group("large", error=math.inf, distance=[0, 0.5]),
        ),
        make_finding("agreement", 2, "refuted", make_group("crash", scale=[0, 1])),
        make_finding("agreement", math.inf, "inconclusive", skipped=4),
    ]
    unusual_reason = 'a "guard" \\ of 1e-12 é\x7f'
    previous_entries = reading.load_expected_failures(
        [{"p": p, "reason": unusual_reason} for p in (2, 3)], CLAIM_IDS
    )
    writing.write_expected_failures(tmp_path / "known.toml", findings, (), previous_entries)
    written = reading.load_expected_failures(tmp_path / "known.toml", CLAIM_IDS)
    assert not any(finding.gated for finding in apply_entries(findings, written))
    assert [
        loaded.selectors["p"] for loaded in written if loaded.reason == unusual_reason[:-1]
    ] == [[2], [3]]
    shifted_finding = make_finding(
        "kkt", 2, "refuted", make_group("large", error=1, distance=[0, 2])
    )
    assert apply_entries([shifted_finding], written)[0].gated


def test_entry_accepts_single_point_range_and_all_cases_failing():
    assert is_waived(
        [{"length": [3, 3]}], make_finding("kkt", 2, "refuted", make_group(length=[3, 3]))
    )
    assert is_waived([{}], make_finding("kkt", 2, "refuted", make_group(cases=100)))


def test_refutation_without_failure_summary_is_not_waived():
    without_details = replace(make_finding("kkt", 2, "refuted"), details={})
    assert not is_waived([{}], without_details)
    assert not is_waived(
        [{}], replace(without_details, details={"failures": [make_group(cases=1)]})
    )
    assert is_waived([{}], replace(without_details, verdict="inconclusive"))
    assert not is_waived([PINS], replace(without_details, verdict="inconclusive"))
    assert is_waived([{"max_skipped": 0}], replace(without_details, verdict="inconclusive"))


def test_note_reports_violation_of_closest_entry():
    near = PINS | {"max_error": 1e-9}
    far = {"length": [7, 8], "scale": [5, 6]}
    entries = reading.load_expected_failures(
        [{"p": 2, "reason": "known", **pins} for pins in (far, near)], CLAIM_IDS
    )
    (result,), caveats = entry.apply_expected_failures([make_finding("kkt", 2, "refuted")], entries)
    assert result.note.endswith("max_error is 1e-09.")
    assert all("waives nothing" in caveat for caveat in caveats)


COMMENTED_TOML = """\
# file comment

# before updated
[[failure]]  # on header
reason = 'guard # in a string'  # on reason
p = 2
length = [  # in array
  1, 900,
]
max_share = 1  # on changed key
radius = [0, 1]  # on deleted key

# before unaffected
[[failure]]
p   =   3  # on unaffected
reason = "other p"

[[failure]]
p = 4  # on stale
reason = "fixed"
# last line"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_write_keeps_every_comment(tmp_path, newline):
    path = tmp_path / "known.toml"
    path.write_text(COMMENTED_TOML, newline=newline)
    findings = [make_finding("kkt", p, "refuted") for p in (2, 5)] + [
        make_finding("kkt", 4, "holds")
    ]
    writing.write_expected_failures(path, findings, (), [])
    text = path.read_text()
    for line in COMMENTED_TOML.splitlines():
        if "#" in line:
            assert text.count(line[line.rindex("#") :]) == 1
    assert "reason = 'guard # in a string'  # on reason\n" in text
    assert "# before unaffected\n[[failure]]\np   =   3  # on unaffected\n" in text
    entries = reading.load_expected_failures(path, CLAIM_IDS)
    assert [loaded.selectors["p"] for loaded in entries] == [[2], [3], [5]]
    assert "radius" not in entries[0].pins
    assert not any(finding.gated for finding in apply_entries(findings[:2], entries))
    writing.write_expected_failures(path, findings, (), entries)
    assert path.read_bytes() == text.replace("\n", newline).encode()


def test_write_keeps_comments_of_inline_tables(tmp_path):
    path = tmp_path / "known.toml"
    path.write_text('failure = [\n  {p = 3, reason = "other p"},  # inline\n]\n')
    writing.write_expected_failures(path, [make_finding("kkt", 2, "refuted")], (), [])
    assert "# inline" in path.read_text()
    assert [
        loaded.selectors["p"] for loaded in reading.load_expected_failures(path, CLAIM_IDS)
    ] == [[3], [2]]
