import math
import re
import shlex
from xml.etree import ElementTree

import pytest

from certify.record import Counterexample, Erratum
from certify.report import formatting, html, junit, summary, terminal
from certify.report.html.plot import compute_plot_layout
from certify.report.mathematics import render_math
from tests.samples import make_certificate, make_finding, make_statement

UNSAFE_TEXT = "<script>alert(1)</script> [red]\x1b[2J\x00\ud800 x^{2} {{ 7*7 }} ]]>"
ESCAPED_TEXT = r"<script>alert(1)</script> [red]\x1b[2J\x00\ud800 x^{2} {{ 7*7 }} ]]>"
UNSAFE_CERTIFICATE = make_certificate(
    make_finding(
        "refuted",
        note=UNSAFE_TEXT,
        details={"stderr": UNSAFE_TEXT},
        counterexample=Counterexample(
            inputs={"y": [1.0]}, given=UNSAFE_TEXT, right="", cause="", snippet=UNSAFE_TEXT
        ),
    ),
    subject=UNSAFE_TEXT,
    command=("certify", "check", UNSAFE_TEXT),
    caveats=(UNSAFE_TEXT,),
)


def test_page_escapes_subject_text():
    page = html.render_page(UNSAFE_CERTIFICATE)
    assert page.count("<script") == 1
    assert (
        page.count("alert(1)")
        == page.count(ESCAPED_TEXT.replace("<", "&lt;").replace(">", "&gt;"))
        > 8
    )


def test_junit_escapes_subject_text():
    suite = ElementTree.fromstring(junit.render_xml(UNSAFE_CERTIFICATE).encode())[0]
    assert suite.get("name") == ESCAPED_TEXT
    assert ESCAPED_TEXT in suite.find("testcase/failure").text


def test_terminal_escapes_subject_text(capsys):
    terminal.print_summary(UNSAFE_CERTIFICATE)
    output = capsys.readouterr().out
    assert output.count(ESCAPED_TEXT) == 5
    assert "\x1b" not in output


def test_repeat_command_is_shell_quoted():
    arguments = shlex.split(formatting.format_repeat_command(UNSAFE_CERTIFICATE, "kkt"))
    assert arguments == ["certify", "check", UNSAFE_TEXT, "--only", "kkt"]


@pytest.mark.parametrize(
    ("certificate", "expected_counts"),
    [
        (
            make_certificate(
                make_finding(),
                make_finding("refuted"),
                make_finding("inconclusive"),
                make_finding("refuted", gated=False),
            ),
            "4111",
        ),
        (make_certificate(make_finding(), planned=2), "2010"),
        (make_certificate(), "1010"),
        (make_certificate(make_finding("refuted", expected="refuted")), "1000"),
    ],
)
def test_junit_passes_only_when_certified(certificate, expected_counts):
    suite = ElementTree.fromstring(junit.render_xml(certificate).encode())[0]
    assert (
        "".join(suite.get(name) for name in ("tests", "failures", "errors", "skipped"))
        == expected_counts
    )


def test_result_lines_report_each_level_and_skips():
    certificate = make_certificate(
        make_finding(level="standard"),
        make_finding("refuted", level="extreme", gated=False, details={"skipped": 2}),
    )
    assert summary.format_result_lines(certificate) == [
        "The standard level passes: 1 of 1 check as expected.",
        "The extreme level fails, which does not affect the exit code: "
        "0 of 1 check as expected, 1 failed, 2 cases skipped.",
    ]


@pytest.mark.parametrize(
    ("findings", "expected_label"),
    [
        ([make_finding()], "holds"),
        ([], "inconclusive"),
        ([make_finding(), make_finding("inconclusive")], "inconclusive"),
        ([make_finding("refuted"), make_finding("inconclusive")], "refuted"),
        ([make_finding(), make_finding("refuted", gated=False)], "only extreme fails"),
        ([make_finding(), make_finding("inconclusive", gated=False)], "extreme undecided"),
        ([make_finding(), make_finding("refuted", gated=False, waiver="known")], "fails, waived"),
    ],
)
def test_claim_label_reflects_worst_finding(findings, expected_label):
    assert summary.ClaimResult(make_statement(), findings).status_label == expected_label


def test_confirmed_erratum_has_own_label():
    statement = make_statement(erratum=Erratum(kind="false-step", stands="The lemma."))
    result = summary.ClaimResult(statement, [make_finding("refuted", expected="refuted")])
    assert result.status_label == "erratum confirmed"


def test_number_formatting_is_conservative():
    assert formatting.format_interval(0.1234599, 0.1234601) == "[0.12345, 0.12347]"
    assert formatting.format_interval(1e-7, math.inf) == "[1e-7, inf]"
    assert formatting.format_cell({"p": 1 + 1e-9, "d": 10**9}) == "p = 1.000000001, d = 1e9"
    near_bound = make_finding(interval=(1.0000002, 1.0000002), relation="<=", bound=1.0)
    assert formatting.format_comparison(near_bound) == ("1.0000002", "≤ 1")


def test_render_math_nests_scripts_and_escapes_html():
    assert (
        render_math("x_i < d^{1/p^{2}}, sample_mean")
        == "x<sub>i</sub> &lt; d<sup>1/p<sup>2</sup></sup>, sample_mean"
    )


@pytest.mark.parametrize("bound", [2.0, 0.0, -3.0])
def test_bar_is_on_allowed_side_only_if_cell_holds(bound):
    intervals = [(bound + 1, math.inf), (bound - 1, bound + 1), (-math.inf, bound - 1)]
    plot = compute_plot_layout(
        [make_finding(interval=interval, relation=">=", bound=bound) for interval in intervals]
    )
    sides = [(bar.low > plot.bound, bar.high > plot.bound) for bar in plot.bars]
    assert sides == [(True, True), (False, True), (False, False)]
    assert plot.bars[0].allowed == (plot.bound, 100)


def test_tick_labels_near_bound_are_distinct():
    plot = compute_plot_layout(
        [make_finding(interval=(1 - 3e-8, 1 - 3e-8), relation="<=", bound=1.0)]
    )
    assert [text for _, text in plot.ticks] == ["1", "1−3e-8"]


def test_page_shows_control_slack_and_constants():
    control = {"name": "soft thresholding", "interval": [0.25, 0.5], "verdict": "refuted"}
    findings = [
        make_finding(
            relation=">=",
            details={
                "control": control,
                "slack": 5.5,
                "constant": {"paper": 1 / 16, "ours": best_constant},
            },
        )
        for best_constant in (0.9, 0.4)
    ]
    page = html.render_page(make_certificate(*findings))
    assert "Control, soft thresholding: [0.25, 0.5], refuted." in page
    assert page.count("slack ×5.5") == 2
    assert "the paper&#39;s is 1/16; every check here holds with 0.4." in page


def test_digit_tables_show_minimum_by_dtype_and_level():
    def make_agreement_finding(dtype, digits, level="standard"):
        details = {"digits": {"ties": digits}}
        return make_finding(parameters={"p": 2, "dtype": dtype}, details=details, level=level)

    findings = (
        make_agreement_finding("float64", 15.2),
        make_agreement_finding("float64", 7.5),
        make_agreement_finding("float32", 7.5),
    )
    page = html.render_page(
        make_certificate(*findings, make_agreement_finding("float64", 0, "extreme"))
    )
    cells = re.findall(r'<td class="(\w+)">(\d+)<', page)
    assert cells == [("fair", "7"), ("good", "7"), ("poor", "0")]


TIME_LIMITED_SETTINGS = {"not_tried": ["9 inputs that it is too slow for (--time-limit)"]}


@pytest.mark.parametrize(
    ("arguments", "settings", "limits"),
    [
        ("check f", {"only": ["idempotence"]}, "only idempotence"),
        ("check f", {"profile": "quick"}, "quick profile"),
        ("check f", {"max_dimension": 50}, "at most 50 entries"),
        (
            "check f --time-limit 2.0",
            TIME_LIMITED_SETTINGS,
            "inputs omitted by a time limit of 2 s",
        ),
        ("run --at p=2 --constant 0.1", {"only": ["a"]}, "only a; at p=2; with constant 0.1"),
        ("vectors grade f --p 1 --p 2", {}, "only p = 1 and 2"),
        ("vectors grade f --dtype float32", {}, "only float32"),
    ],
)
def test_filter_is_in_headline_of_every_view(capsys, arguments, settings, limits):
    certificate = make_certificate(
        make_finding(), command=("certify", *arguments.split()), settings=settings
    )
    terminal.print_summary(certificate)
    assert capsys.readouterr().out.startswith(f"CERTIFIED IN PART ({limits}): a subject")
    header = html.render_page(certificate).partition("<header>")[2].partition("</header>")[0]
    assert "Certified in part" in header
    assert limits in header
    suite = ElementTree.fromstring(junit.render_xml(certificate).encode())[0]
    assert suite.find("testcase[skipped]").get("name") == f"Certified in part ({limits})"


def test_tolerance_is_declared_limit_in_headline():
    certificate = make_certificate(make_finding(), settings={"tolerance": 1e-3, "only": []})
    headline = summary.make_headline(certificate)
    assert headline.verdict == "Certified within declared limits"
    assert headline.limits == "tolerance 0.001"
