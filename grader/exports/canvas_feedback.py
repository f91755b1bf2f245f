"""Feedback as plain text, because Canvas shows a returned file under the name of the student's upload."""

from collections.abc import Iterator

from grader.assignment.assignment import Assignment
from grader.bank.wording import question
from grader.common.text import inert
from grader.formulas.typeset import plain
from grader.language import Language
from grader.marking.results import PartResult, StudentResult
from grader.views.feedback import LONGEST_ANSWER_SHOWN, VERDICTS
from grader.views.practice import solution_lines
from grader.views.worked_variant import worked_parts


def feedback_text(assignment: Assignment, result: StudentResult) -> str:
    """What the student's page says, at the assignment's feedback level, without the plots."""
    return "\n".join([*_summary(assignment, result), *_parts(assignment, result)]) + "\n"


def _summary(assignment: Assignment, result: StudentResult) -> Iterator[str]:
    language = assignment.language
    yield language.say("Feedback on {title} for {student}", title=assignment.spec.title, student=result.id)
    yield language.say(
        "{score} of {most} points", score=round(result.score or 0, 2), most=round(result.max_score, 2)
    )
    if result.override is not None:
        yield language.say("Your instructor set this total.")
    if result.penalty:
        yield language.say("Points taken off for handing in late: {points}.", points=round(result.penalty, 2))
    yield from map(inert, result.notes)


def _parts(assignment: Assignment, result: StudentResult) -> Iterator[str]:
    language, level = assignment.language, assignment.spec.feedback
    paper, marks = assignment.paper(result.id), {part.id: part for part in result.parts}
    for number, (variant, worths) in enumerate(zip(paper.variants, paper.worths, strict=True), 1):
        book = variant.problem.book
        worked = {w.part.name: w for w in worked_parts(variant, language, worths)} if level == "full" else {}
        for part in variant.parts:
            part_id = f"{number}.{part.name}"
            yield from ("", f"{part_id}  {plain(question(variant, part, language).prompt, language, book)}")
            if part_id in marks:
                yield from (
                    f"  {line}" for line in _mark(marks[part_id], language, explained=level != "scores")
                )
            if part.name in worked:
                yield from solution_lines(worked[part.name], language, book)


def _mark(mark: PartResult, language: Language, *, explained: bool) -> Iterator[str]:
    points = language.say(
        "{score} of {most} points", score=round(mark.score, 2), most=round(mark.max_score, 2)
    )
    if mark.typed:
        yield f"{language.say('You wrote')}: {inert(mark.typed[:LONGEST_ANSWER_SHOWN])}"
    if not explained:
        yield points
    elif mark.override is not None:
        yield f"{language.say('Marked by your instructor')}: {points}"
    else:
        if mark.read_as:
            yield f"{language.say('Read as')}: {mark.read_as}"
        yield f"{language.render(VERDICTS[mark.verdict][0])}: {points}"
        if mark.message:
            yield inert(mark.message)
