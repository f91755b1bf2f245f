"""Marking one student's submission, whatever state it is in."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from grader.assignment.assignment import Assignment, Paper
from grader.assignment.sheet import Sheet
from grader.common import limits
from grader.grading.copying import is_traceable
from grader.grading.results import StudentResult
from grader.language import Language
from grader.marking.marker import mark_problem
from grader.marking.outcome import MarkedProblem, Rules, key_numbers
from grader.marking.verdicts import PartResult, points
from grader.solver.together import work_out_together
from grader.submission.answers import Answer, Answers, Blank, Unreadable
from grader.submission.reading import read_answers
from grader.submission.records import ItemKind, OpenItem, Submission


@dataclass(frozen=True)
class Marked:
    """A student's work before decisions and deadlines."""

    result: StudentResult
    max_scores: Mapping[str, float]  # by part id
    concerns: tuple[OpenItem, ...] = ()
    keys: tuple[Mapping[str, float], ...] = ()  # for each problem, those that copying is traced by
    failed: bool = False  # through a fault of ours, so the next run tries again


@dataclass(frozen=True)
class Marking:
    marked: Marked
    problems: tuple[MarkedProblem, ...] = ()  # for tracing copies


def mark_students(assignment: Assignment, works: Sequence[tuple[str, Submission | None]]) -> list[Marking]:
    """Quicker than one by one, most of all where their data sets are of one size."""
    papers = [(assignment.paper(student, own.sheet if own else ""), own) for student, own in works]
    variants = [variant for paper, submission in papers if submission for variant in paper.variants]
    # Only a head start: a fault shows again below, for the student whom it concerns.
    with suppress(Exception):
        work_out_together(
            (variant.panel, variant.asked) for variant in variants if not variant.problem.shared
        )
    return [mark_student(assignment, paper, submission) for paper, submission in papers]


def max_scores_of(paper: Paper) -> dict[str, float]:
    numbered = enumerate(paper.worths, 1)
    return {f"{number}.{name}": worth.points for number, found in numbered for name, worth in found.items()}


def mark_student(
    assignment: Assignment,
    paper: Paper,
    submission: Submission | None,
    copied: Mapping[int, frozenset[str]] | None = None,
) -> Marking:
    """`copied` are, by problem number, the parts that solve a classmate's data."""
    worths, student = max_scores_of(paper), paper.student
    file = submission.file if submission else None
    result = StudentResult(
        student.id,
        "missing",
        None,
        points(sum(worths.values())),
        name=student.name,
        file=file,
        sheet=paper.sheet.code if assignment.frozen.sheets else "",
    )
    marked = Marked(result, worths)
    try:
        marked = replace(marked, keys=traceable_keys(paper))
        if submission is None or submission.review:
            return Marking(marked)
        return _mark_submission(assignment, paper, submission, marked, copied or {})
    except Exception as error:  # a fault of ours must cost this student nothing, and stop nobody else
        reason = f"grader itself failed on this student ({error!r}). Set the total by hand, and report it."
        concerns = (OpenItem(file, reason, student.id, "unmarked", blocks=True),) if file else ()
        return Marking(replace(marked, concerns=concerns, failed=True))


def answers_of(submission: Submission, sheet: Sheet) -> Answers:
    """The latest answer to each part. Each hand-in is read by itself, for its own way with commas."""
    latest, *earlier = (read_answers(version.entries, sheet) for version in submission.versions)
    by_part, notes = dict(latest.by_part), list(latest.notes)
    for answers in earlier:
        by_part |= {
            part: answers.by_part[part]
            for part, answer in by_part.items()
            if isinstance(answer.reading, Blank)
        }
    # An earlier line that fitted no part matters only while some part has no answer.
    if any(isinstance(answer.reading, Blank) for answer in by_part.values()):
        notes += (note for answers in earlier for note in answers.notes if note not in latest.notes)
    return replace(latest, by_part=by_part, notes=tuple(notes))


def traceable_keys(paper: Paper) -> tuple[dict[str, float], ...]:
    return tuple(
        {p.name: key_numbers(v, p)[0] for p in v.parts if is_traceable(v, p) and not v.problem.shared}
        for v in paper.variants
    )


def _mark_submission(
    assignment: Assignment,
    paper: Paper,
    submission: Submission,
    marked: Marked,
    copied: Mapping[int, frozenset[str]],
) -> Marking:
    answers, language = answers_of(submission, paper.sheet), assignment.language
    prose = {
        part.id: answers.by_part[part.id]
        for part in paper.sheet.parts
        if part.kind == "written" and not isinstance(answers.by_part[part.id].reading, Blank)
    }
    problems = tuple(
        mark_problem(
            variant,
            {part: answer for part, answer in answers.by_part.items() if part not in prose},
            Rules(worths, language, number, assignment.spec.follow_through),
            copied.get(number, frozenset()),
        )
        for number, (variant, worths) in enumerate(zip(paper.variants, paper.worths, strict=True), 1)
    )
    parts = tuple(
        _as_written(part, prose[part.id], language) if part.id in prose else part
        for problem in problems
        for part in problem.parts
    )
    notes = tuple(map(language.render, answers.notes))
    result = replace(marked.result, status="graded", parts=parts, notes=notes)
    concerns = tuple(_concerns(submission, answers, problems))
    return Marking(with_unmarked(replace(marked, result=result, concerns=concerns), prose), problems)


def _as_written(part: PartResult, answer: Answer, language: Language) -> PartResult:
    """One that is too long is cut off, and still goes to a person."""
    message = language.render(answer.reading.cause) if isinstance(answer.reading, Unreadable) else ""
    return replace(part, typed=answer.typed.strip()[: limits.WRITTEN_LENGTH], message=message)


def with_unmarked(marked: Marked, written: Collection[str]) -> Marked:
    """These parts wait for a person, and so does the grade."""
    result = marked.result
    parts = tuple(replace(p, verdict="unmarked", rule=None) if p.id in written else p for p in result.parts)
    waiting = (
        OpenItem(result.file or "", f"{part} is not marked yet.", result.id, "written", part, blocks=True)
        for part in written
    )
    return replace(marked, result=replace(result, parts=parts), concerns=(*marked.concerns, *waiting))


def _concerns(
    submission: Submission, answers: Answers, problems: tuple[MarkedProblem, ...]
) -> Iterator[OpenItem]:
    def item(part: str | None, reason: str, kind: ItemKind = "answer", *, blocks: bool = False) -> OpenItem:
        about = answers.by_part[part].typed if part else repr([reason, *typed.items()] if blocks else reason)
        return OpenItem(submission.file, reason, submission.student, kind, part, about=about, blocks=blocks)

    typed = {
        part: each.typed for part, each in answers.by_part.items() if not isinstance(each.reading, Blank)
    }
    if not (typed or submission.attachments):
        yield item(None, "The file holds no answer.", blocks=True)
    elif typed and all(isinstance(answers.by_part[part].reading, Unreadable) for part in typed):
        yield item(None, "No answer in the file can be read.", blocks=True)
    causes = [each.reading.cause for each in answers.by_part.values() if isinstance(each.reading, Unreadable)]
    for note in (note for note in answers.notes if note not in causes):
        yield item(None, f"A line counts for no part. The student is told: {note}")
    for part, answer in answers.by_part.items():
        if isinstance(answer.reading, Unreadable):
            yield item(
                part,
                f"{part} = {answer.typed[:60]} cannot be read. The student is told: {answer.reading.cause}",
            )
    for problem in problems:
        for part in problem.misread:
            doubt = "can be read in two ways, and the other would have earned more"
            yield item(part, f"{part} = {typed[part][:60]} {doubt}.")
        for part in problem.undecided:
            doubt = "it could not be decided whether this formula is right"
            yield item(part, f"{part}: {doubt}. Set its score.", "unmarked", blocks=True)
