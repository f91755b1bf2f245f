"""Gradescope's `results.json`. A student may see all of it, so it holds no copy evidence or private note."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from grader.assignment.assignment import Assignment
from grader.assignment.spec import FeedbackLevel
from grader.bank.variant import Variant
from grader.common.text import inert
from grader.exports.gradescope.options import Visibility
from grader.formulas.typeset import plain
from grader.language import Language, Message
from grader.marking.results import PartResult, StudentResult, points
from grader.views.feedback import LONGEST_ANSWER_SHOWN, VERDICTS
from grader.views.terminal import step_lines
from grader.views.worked_variant import WorkedPart, worked_parts

OUR_FAULT = Message("The autograder failed. This is not your fault. Tell your instructor.")

Test = dict[str, Any]


def not_graded(language: Language, reasons: Sequence[Message | str], reading: Sequence[str] = ()) -> str:
    """The format requires a score, so the 0 is there, with no maximum and with words that disown it."""
    heading = language.say("NOT GRADED. The 0 that Gradescope shows is a placeholder, not your mark.")
    lines = [heading, *(language.render(r) if isinstance(r, Message) else r for r in reasons)]
    test = _test(language.say("NOT GRADED"), [*lines, "", *reading], "visible", passed=False)
    return _document(0, lines, [test], "visible", "needs-review")


def graded(
    assignment: Assignment, result: StudentResult, reading: Sequence[str], read_well: bool, marks: Visibility
) -> str:
    language, level = assignment.language, assignment.spec.feedback
    # A student who sees marks at once can hand in again.
    if marks == "visible" and level == "full":
        level = "hints"
    lines = [] if marks == "visible" else [language.say("Your answers were received. Marks are shown later.")]
    if result.score is None:
        lines = [language.say("NOT FULLY GRADED. Your instructor must mark one or more of your answers.")]
    tests = [
        _test(language.say("How your answers were read"), [*lines, *reading], "visible", passed=read_well),
        *_part_tests(assignment, result, level, marks),
        _test(language.say("Total"), _total_lines(result, language), marks, passed=result.score is not None),
    ]
    so_far = points(sum(part.score for part in result.parts))
    return _document(so_far if result.score is None else result.score, lines, tests, marks, result.status)


def _total_lines(result: StudentResult, language: Language) -> Iterator[str]:
    if result.score is None:
        yield language.say("Your instructor will look at your answers")
        return
    yield language.say("{score} of {most} points", score=result.score, most=result.max_score)
    if result.override is not None:
        yield language.say("Your instructor set this total.")
    if result.penalty:
        yield language.say("Points taken off for handing in late: {points}.", points=result.penalty)


def _part_tests(
    assignment: Assignment, result: StudentResult, level: FeedbackLevel, marks: Visibility
) -> Iterator[Test]:
    language, paper = assignment.language, assignment.paper(result.id)
    by_id = {part.id: part for part in result.parts}
    for number, (variant, worths) in enumerate(zip(paper.variants, paper.worths, strict=True), 1):
        solved = worked_parts(variant, language, worths) if level == "full" else ()
        worked = {each.part.name: each for each in solved}
        for name in (part.name for part in variant.parts):
            if mark := by_id.get(f"{number}.{name}"):
                lines = [*_mark_lines(mark, language, level)]
                if name in worked:
                    lines += _solution_lines(worked[name], variant, language)
                test = _test(mark.id, lines, marks, passed=mark.score >= mark.max_score)
                yield test | {"score": mark.score, "max_score": mark.max_score}


def _mark_lines(mark: PartResult, language: Language, level: FeedbackLevel) -> Iterator[str]:
    if mark.typed:
        yield f"{language.say('You wrote')}: {mark.typed[:LONGEST_ANSWER_SHOWN]}"
    if level == "scores":
        return
    if mark.override is not None:
        yield language.say("Marked by your instructor")
    else:
        yield from filter(None, [language.render(VERDICTS[mark.verdict][0]), mark.message])


def _solution_lines(worked: WorkedPart, variant: Variant, language: Language) -> Iterator[str]:
    book = variant.problem.book
    answers = "; ".join(plain(answer, language, book) for answer in worked.answers)
    yield f"{language.say('Right answer')}: {answers}"
    if worked.explanation:
        yield from ("", plain(worked.explanation, language, book))
    for step in worked.steps:
        yield from ("", *step_lines(step, language, book))


def _test(name: str, lines: Iterable[str], visibility: Visibility, *, passed: bool) -> Test:
    status = "passed" if passed else "failed"
    return {"name": name, "status": status, **_output(lines), "visibility": visibility}


def _output(lines: Iterable[str]) -> dict[str, str]:
    """Gradescope's usual format for the top-level output renders HTML."""
    return {"output": "\n".join(map(inert, lines)).strip("\n"), "output_format": "text"}


def _document(score: float, lines: Sequence[str], tests: list[Test], marks: Visibility, status: str) -> str:
    document = {
        "score": score,
        **_output(lines),
        "visibility": marks,
        "stdout_visibility": "hidden",
        "extra_data": {"status": status},
        "tests": tests,
    }
    return json.dumps(document, indent=1, allow_nan=False) + "\n"
