"""The Moodle XML file, and what the instructor must know about it."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from xml.dom.minidom import Document, Element

from grader.common.errors import GraderError
from grader.common.parallel import map_all
from grader.common.storage import write_whole
from grader.exports.moodle_quiz.pool import Pooled, pooled
from grader.exports.request import Exported, ExportRequest
from grader.language import Language

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_CHANGES = {
    "left-out": "LEFT OUT, since Moodle cannot check a typed formula and these have too few named mistakes "
    "to choose among",
    "written": "LEFT OUT, since a person marks these. Add an essay question for each",
    "formula": "Moodle cannot check a typed formula, so students choose it from among its named mistakes",
    "p-value": "Moodle cannot read a bound such as < 0.001, so students need software for a number",
    "interval": "An interval is two gaps, each worth half",
    "line": "A line is two gaps, each worth half",
    "multiple-choice": "A wrong tick takes credit off, so that ticking everything earns nothing",
}


def export(request: ExportRequest) -> Exported:
    assignment = request.assignment
    students = list(assignment.enrolments)
    each = map_all(
        lambda student: pooled(assignment, student, with_shared=student == students[0]),
        students,
        "Writing questions",
        request.progress,
    )
    problems: dict[int, list[Pooled]] = {}
    for found in (found for own in each for found in own):
        problems.setdefault(found.number, []).append(found)
    if not any(found.question for pool in problems.values() for found in pool):
        raise GraderError("Every part is a typed formula or in words, which Moodle cannot check.")
    path = request.destination("moodle-quiz.xml")
    write_whole(path, _quiz_xml(assignment.spec.title, problems, assignment.language))
    notes = list(_notes(problems))
    if assignment.spec.feedback != "full":
        notes.append("To keep the keys hidden, untick “Right answer” among the quiz's review options.")
    if assignment.spec.late:
        notes.append("The deadline and its penalty are not carried over. Set the quiz's closing time.")
    return Exported((path,), tuple(notes))


def _quiz_xml(title: str, problems: Mapping[int, Sequence[Pooled]], language: Language) -> bytes:
    document, title = Document(), " ".join(title.split())
    quiz = document.appendChild(document.createElement("quiz"))
    for number, pool in problems.items():
        questions = [found.question for found in pool if found.question]
        heading = language.say("Problem {number}", number=number)
        if questions:
            # A slash in a category's name is written twice.
            path = f"$course$/top/{title.strip('/ ').replace('/', '//')}/{heading}"
            _with_text(_child(quiz, "question", type="category"), "category", path)
        for count, question in enumerate(questions, 1):
            element = _child(quiz, "question", type="cloze")
            _with_text(element, "name", f"{title[:200]}, {heading} ({count:03})")
            text = _with_text(element, "questiontext", question.text, format="html")
            for name, content in question.files.items():
                file = _child(text, "file", name=name, path="/", encoding="base64")
                file.appendChild(document.createTextNode(b64encode(content.encode()).decode()))
            _with_text(element, "generalfeedback", question.solution, format="html")
    return document.toprettyxml("  ", encoding="UTF-8")


def _child(parent: Element, tag: str, /, **attributes: str) -> Element:
    assert parent.ownerDocument
    element = parent.appendChild(parent.ownerDocument.createElement(tag))
    for name, value in attributes.items():
        element.setAttribute(name, value)
    return element


def _with_text(parent: Element, tag: str, text: str, /, **attributes: str) -> Element:
    """As CDATA. In escaped text, Moodle's reader drops a space that stands between two escapes."""
    assert parent.ownerDocument
    element, legal = _child(parent, tag, **attributes), _NOT_XML.sub(" ", text).replace("]]>", "]]&gt;")
    _child(element, "text").appendChild(parent.ownerDocument.createCDATASection(legal))
    return element


def _notes(problems: Mapping[int, Sequence[Pooled]]) -> Iterator[str]:
    yield "Import it with its categories. In the quiz, add one random question from each, with these marks:"
    for number, pool in problems.items():
        count, points = sum(found.question is not None for found in pool), max(found.points for found in pool)
        content = f"{count} question(s), maximum mark {round(points, 4):g}" if count else "LEFT OUT"
        yield f"- Problem {number}, {pool[0].title}: {content}"
    yield "Moodle deals the variants at random, so do not hand out the sheets."
    yield "Moodle gives no follow-through: one slip costs every part that depends on it."
    everything = [found for pool in problems.values() for found in pool]
    for kind, change in _CHANGES.items():
        if parts := dict.fromkeys(part for f in everything for part, k in f.kinds.items() if k == kind):
            yield f"{change}: {', '.join(parts)}."
    if redrawn := sum(found.redrawn for found in everything):
        yield f"{redrawn} variant(s) were drawn anew, since Moodle's ranges would have passed a mistake."
    for (part, code), count in Counter(clash for found in everything for clash in found.clashes).items():
        yield f"{part}: Moodle cannot tell the mistake `{code}` from correct work in {count} question(s)."
