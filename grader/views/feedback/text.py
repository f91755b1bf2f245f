"""What a student's feedback page says, as plain text and without the plots."""

from collections.abc import Iterator
from dataclasses import dataclass

from grader.assignment.assignment import Assignment
from grader.assignment.part_labels import part_labels
from grader.assignment.spec import FeedbackLevel
from grader.bank.wording import question
from grader.common.text import inert
from grader.formulas.typeset import plain
from grader.grading.results import StudentResult
from grader.language import Language
from grader.views.feedback.marks import VERDICTS, ShownMark, paragraphs, shown_marks
from grader.views.feedback.practice import solution_lines
from grader.views.worked.parts import worked_parts


@dataclass(frozen=True)
class PartText:
    id: str
    label: str
    prompt: str
    mark: ShownMark | None  # None where the instructor set the total and no file was marked
    lines: tuple[str, ...]


def feedback_text(assignment: Assignment, result: StudentResult) -> str:
    """All of it, at the assignment's feedback level, with what went wrong first."""
    language = assignment.language
    lines = [
        language.say("Feedback on {title} for {student}", title=assignment.spec.title, student=result.id),
        *total_lines(result, language),
        *map(inert, result.notes),
    ]
    parts = part_texts(assignment, result, assignment.spec.feedback)
    for part in sorted(parts, key=lambda part: not (part.mark and part.mark.went_wrong)):
        lines += ["", f"{part.label}  {part.prompt}", *(f"  {line}" for line in part.lines)]
    return "\n".join(lines) + "\n"


def total_lines(result: StudentResult, language: Language) -> Iterator[str]:
    if result.status == "excused":
        yield language.say("You are excused from this assignment")
    elif result.score is None:
        yield language.say("Your instructor will look at your answers")
    else:
        yield _points(result.score, result.max_score, language)
        yield from _changes_to_the_total(result, language)
    yield from _comment_lines(paragraphs(result.comments.get("", "")), language)


def _changes_to_the_total(result: StudentResult, language: Language) -> Iterator[str]:
    if result.override is not None:
        yield language.say("Your instructor set this total.")
    if result.penalty:
        yield language.say("Points taken off for handing in late: {points}.", points=round(result.penalty, 2))
    if (points := round(result.adjustment, 2)) > 0:
        yield language.say("Points added by your instructor: {points}.", points=points)
    elif points < 0:
        yield language.say("Points taken off by your instructor: {points}.", points=-points)


def _comment_lines(comment: str, language: Language) -> list[str]:
    return f"{language.say('Comment')}: {comment}".split("\n") if comment else []


def part_texts(assignment: Assignment, result: StudentResult, level: FeedbackLevel) -> Iterator[PartText]:
    language, paper = assignment.language, assignment.paper(result.id, result.sheet)
    marks = shown_marks(result)
    labels = part_labels(part.id for part in paper.sheet.parts)
    for number, (variant, worths) in enumerate(zip(paper.variants, paper.worths, strict=True), 1):
        book = variant.book
        worked = {w.part.name: w for w in worked_parts(variant, language, worths)} if level == "full" else {}
        for part in variant.parts:
            part_id = f"{number}.{part.name}"
            mark = marks.get(part_id)
            lines = [*_mark_lines(mark, language, level)] if mark else []
            if part.name in worked:
                solution = solution_lines(worked[part.name], language, book)
                lines += (line.removeprefix("  ") for line in solution)
            prompt = plain(question(variant, part, language).prompt, language, book)
            yield PartText(part_id, labels[part_id], prompt, mark, tuple(lines))


def _mark_lines(mark: ShownMark, language: Language, level: FeedbackLevel) -> Iterator[str]:
    points = _points(mark.score, mark.max_score, language)
    if mark.typed:
        yield f"{language.say('You wrote')}: {mark.typed}"
    yield from _comment_lines(mark.comment, language)
    if mark.verdict == VERDICTS["unmarked"][0]:
        yield language.render(mark.verdict)
        return
    if level == "scores":
        yield points
        return
    if mark.read_as:
        yield f"{language.say('Read as')}: {mark.read_as}"
    yield f"{language.render(mark.verdict)}: {points}"
    if mark.message:
        yield mark.message


def _points(score: float, most: float, language: Language) -> str:
    return language.say("{score} of {most} points", score=round(score, 2), most=round(most, 2))
