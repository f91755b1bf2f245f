"""JUnit XML for a CI service's test report: a suite for each student, and a test for each part."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.common.storage import write_whole
from grader.common.text import inert
from grader.exports.request import Exported, ExportRequest
from grader.grading.results import Results, StudentResult
from grader.marking.verdicts import PartResult

LONGEST_TEXT = 500

_OUTCOMES = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def export(request: ExportRequest) -> Exported:
    path = request.destination("junit.xml")
    write_whole(path, junit_xml(request.graded))
    return Exported((path,))


def junit_xml(results: Results) -> bytes:
    root = Element("testsuites", name=_legal(results.title))
    root.extend(_suite(student) for student in results.students)
    if results.attention:
        suite = SubElement(root, "testsuite", name="needs attention")
        for number, item in enumerate(results.attention, 1):
            # Of tests with the same name, GitLab keeps only the first.
            _case(suite, f"{number}. {item.file}", "error", item.reason)
    for element in (root, *root):
        element.set("tests", str(len(element.findall(".//testcase"))))
        for attribute, tag in _OUTCOMES.items():
            element.set(attribute, str(len(element.findall(f".//{tag}"))))
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _suite(student: StudentResult) -> Element:
    suite = Element("testsuite", name=_legal(student.id))
    properties = SubElement(suite, "properties")
    for name in ("status", "score", "max_score"):
        if (value := getattr(student, name)) is not None:
            SubElement(properties, "property", name=name, value=str(value))
    if student.status in ("missing", "excused"):
        _case(
            suite,
            "submission",
            "skipped",
            "Excused." if student.status == "excused" else "Nothing was handed in.",
        )
    elif student.score is None:
        _case(suite, "submission", "error", f"Needs review. {student.review}")
    elif student.override is not None or student.penalty:
        cause = f"{student.penalty:g} off for lateness" if student.penalty else "set by the instructor"
        outcome = "failure" if student.score < student.max_score else None
        _case(suite, "total", outcome, f"{student.score:g} of {student.max_score:g}: {cause}")
    if student.score is not None and student.override is None:
        for part in student.parts:
            _case(suite, part.id, "failure" if part.score < part.max_score else None, _explanation(part))
    return suite


def _explanation(part: PartResult) -> str:
    verdict = f"{part.verdict} ({part.mistake})" if part.mistake else part.verdict
    verdict = verdict if part.override is None else "set by the instructor"
    typed = f"Typed: {part.typed}" if part.typed else ""
    return " ".join(filter(None, [f"{part.score:g} of {part.max_score:g}: {verdict}.", part.message, typed]))


def _case(suite: Element, name: str, outcome: str | None, text: str) -> None:
    case = SubElement(suite, "testcase", classname=suite.attrib["name"], name=_legal(name), time="0")
    if outcome:
        SubElement(case, outcome, message=_legal(text)).text = _legal(text)


def _legal(text: str) -> str:
    """XML has no way to write control characters or these two non-characters."""
    return inert(text[:LONGEST_TEXT]).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")
