"""Gradescope's `results.json`. A student may see all of it, so it holds no copy evidence or private note."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from grader.assignment.assignment import Assignment
from grader.assignment.spec import FeedbackLevel
from grader.common.text import inert
from grader.exports.gradescope.options import Visibility
from grader.exports.gradescope.uploads import EarlierUpload
from grader.grading.results import StudentResult
from grader.language import Language, Message
from grader.views.feedback.text import part_texts, total_lines

OUR_FAULT = Message("The autograder failed. This is not your fault. Tell your instructor.")

Test = dict[str, Any]


def not_graded(
    language: Language,
    reasons: Sequence[Message | str],
    reading: Sequence[str] = (),
    uploads: Sequence[EarlierUpload] | None = None,
) -> str:
    """With no score at all, since any number would stand in the gradebook as if it had been earned."""
    heading = language.say("NOT GRADED. This submission has no mark yet.")
    lines = [heading, *(language.render(r) if isinstance(r, Message) else r for r in reasons)]
    test = _test(language.say("NOT GRADED"), [*lines, "", *reading], "visible", passed=False)
    return _document(None, lines, [test], "visible", "needs-review", uploads)


def graded(
    assignment: Assignment,
    result: StudentResult,
    reading: Sequence[str],
    read_well: bool,
    marks: Visibility,
    uploads: Sequence[EarlierUpload],
) -> str:
    language, level = assignment.language, assignment.spec.feedback
    # A student who sees marks at once can hand in again.
    if marks == "visible" and level == "full":
        level = "hints"
    lines = [] if marks == "visible" else [language.say("Your answers were received. Marks are shown later.")]
    tests = [
        _test(language.say("How your answers were read"), [*lines, *reading], "visible", passed=read_well),
        *_part_tests(assignment, result, level, marks),
        _test(language.say("Total"), total_lines(result, language), marks, passed=True),
    ]
    return _document(result.score, lines, tests, marks, result.status, uploads)


def _part_tests(
    assignment: Assignment, result: StudentResult, level: FeedbackLevel, marks: Visibility
) -> Iterator[Test]:
    for part in part_texts(assignment, result, level):
        if mark := part.mark:
            test = _test(part.label, part.lines, marks, passed=mark.score >= mark.max_score)
            yield test | {"score": mark.score, "max_score": mark.max_score}


def _test(name: str, lines: Iterable[str], visibility: Visibility, *, passed: bool) -> Test:
    status = "passed" if passed else "failed"
    return {"name": name, "status": status, **_output(lines), "visibility": visibility}


def _output(lines: Iterable[str]) -> dict[str, str]:
    """Gradescope's usual format for the top-level output renders HTML."""
    return {"output": "\n".join(map(inert, lines)).strip("\n"), "output_format": "text"}


def _document(
    score: float | None,
    lines: Sequence[str],
    tests: list[Test],
    marks: Visibility,
    status: str,
    uploads: Sequence[EarlierUpload] | None,
) -> str:
    stored = None if uploads is None else [upload.model_dump(mode="json") for upload in uploads]
    document = {
        **({} if score is None else {"score": score}),
        **_output(lines),
        "visibility": marks,
        "stdout_visibility": "hidden",
        "extra_data": {"status": status, "uploads": stored},
        "tests": tests,
    }
    return json.dumps(document, indent=1, allow_nan=False) + "\n"
