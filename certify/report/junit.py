"""Renders a certificate as JUnit XML."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from certify.record import Certificate, Finding
from certify.report import formatting, summary
from certify.report.formatting import escape_control_characters
from certify.report.storage import GENERATOR

_TAG_BY_DISPLAY_STATUS = {
    "failed": "failure",
    "undecided": "error",
    "excused": "skipped",
    "waived": "skipped",
}
_COUNT_ATTRIBUTE_BY_TAG = {"failure": "failures", "error": "errors", "skipped": "skipped"}


def render_xml(certificate: Certificate) -> str:
    """Return a JUnit document with one test case for each finding of `certificate`."""
    root = Element("testsuites", name=GENERATOR)
    suite = SubElement(root, "testsuite", name=escape_control_characters(certificate.subject))
    _, verdict, limits = summary.make_headline(certificate)
    headline = escape_control_characters(f"{verdict} ({limits})" if limits else verdict)
    properties = SubElement(suite, "properties")
    SubElement(properties, "property", name="headline", value=headline)
    for caveat in certificate.caveats:
        SubElement(properties, "property", name="caveat", value=escape_control_characters(caveat))
    suite.extend(map(_make_test_case, certificate.findings))
    if limits:
        # Most CI viewers hide properties, so the limits are a skipped test case, like a waiver.
        case = SubElement(suite, "testcase", classname="certificate", name=headline)
        message = escape_control_characters(f"not checked beyond: {limits}")
        SubElement(case, "skipped", message=message)
    if certificate.status == "inconclusive" and suite.find("testcase/error") is None:
        # Missing findings have no test case, and CI must not treat that as a pass.
        case = SubElement(suite, "testcase", classname="certificate", name="complete")
        SubElement(case, "error", message=" ".join(summary.format_result_lines(certificate)))
    suite.set("tests", str(len(suite.findall("testcase"))))
    for tag, attribute in _COUNT_ATTRIBUTE_BY_TAG.items():
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _make_test_case(finding: Finding) -> Element:
    """Return the <testcase> of `finding`, with an explanation unless it passed."""
    name = escape_control_characters(formatting.format_label(finding))
    case = Element("testcase", classname=finding.claim, name=name)
    if tag := _TAG_BY_DISPLAY_STATUS.get(summary.get_display_status(finding)):
        result = SubElement(case, tag, message=f"{finding.verdict}; expected: {finding.expected}")
        result.text = "\n".join(formatting.explain_finding(finding))
    return case
