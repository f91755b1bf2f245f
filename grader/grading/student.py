"""Marking one student's submission, whatever state it is in."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from grader.assignment.assignment import Assignment, Paper
from grader.grading.copying import is_traceable
from grader.grading.results import StudentResult
from grader.marking.marker import mark_problem
from grader.marking.outcome import MarkedProblem, Rules, key_numbers
from grader.marking.verdicts import points
from grader.solver.together import work_out_together
from grader.submission.answers import Answers, Blank, Unreadable
from grader.submission.reading import read_answers
from grader.submission.records import Attention, Submission


@dataclass(frozen=True)
class Concern:
    attention: Attention
    part: str | None = None  # an override of this part settles it; one of the total settles any
    blocks: bool = False  # whether the student needs review until it is settled


@dataclass(frozen=True)
class Marked:
    """A student before overrides and deadlines."""

    result: StudentResult
    max_scores: Mapping[str, float]  # by part id
    concerns: tuple[Concern, ...] = ()
    problems: tuple[MarkedProblem, ...] = ()
    keys: tuple[Mapping[str, float], ...] = ()  # for each problem, those that copying is traced by


def mark_students(
    assignment: Assignment, students: Sequence[str], submissions: Mapping[str, Submission]
) -> list[Marked]:
    """Quicker than one by one, most of all where their data sets are of one size."""
    papers = [assignment.paper(student) for student in students]
    variants = [v for paper in papers if paper.student.id in submissions for v in paper.variants]
    # Only a head start: a fault shows again below, for the student whom it concerns.
    with suppress(Exception):
        work_out_together(
            (variant.panel, variant.asked) for variant in variants if not variant.problem.shared
        )
    return [mark_student(assignment, paper, submissions.get(paper.student.id)) for paper in papers]


def mark_student(
    assignment: Assignment,
    paper: Paper,
    submission: Submission | None,
    disowned: Mapping[int, frozenset[str]] | None = None,
) -> Marked:
    """`disowned` are, by problem number, the parts that solve a classmate's data."""
    student = paper.student.id
    worths = {
        f"{i}.{name}": worth.points
        for i, found in enumerate(paper.worths, 1)
        for name, worth in found.items()
    }
    result = StudentResult(student, "missing", None, points(sum(worths.values())), name=paper.student.name)
    marked = Marked(result, worths)
    try:
        marked = replace(marked, keys=_traceable_keys(paper))
        return (
            _mark_submission(assignment, paper, submission, marked, disowned or {}) if submission else marked
        )
    except Exception as error:  # a fault of ours must cost this student nothing, and stop nobody else
        reason = (
            f"grader itself failed on this student ({error!r}). Mark by hand in overrides.csv, and report it."
        )
        return _for_review(marked, submission, reason) if submission else marked


def _traceable_keys(paper: Paper) -> tuple[dict[str, float], ...]:
    return tuple(
        {p.name: key_numbers(v, p)[0] for p in v.parts if is_traceable(v, p) and not v.problem.shared}
        for v in paper.variants
    )


def _for_review(marked: Marked, submission: Submission, reason: str) -> Marked:
    result = replace(marked.result, status="needs-review", score=None, file=submission.file, review=reason)
    concern = Concern(Attention(submission.file, reason, submission.student), blocks=True)
    return replace(marked, result=result, concerns=(*marked.concerns, concern))


def _mark_submission(
    assignment: Assignment,
    paper: Paper,
    submission: Submission,
    marked: Marked,
    disowned: Mapping[int, frozenset[str]],
) -> Marked:
    if submission.review:
        return _for_review(marked, submission, submission.review)
    answers, language = read_answers(submission.entries, paper.sheet), assignment.language
    problems = tuple(
        mark_problem(
            variant,
            answers.by_part,
            Rules(worths, language, number, assignment.spec.follow_through),
            disowned.get(number, frozenset()),
        )
        for number, (variant, worths) in enumerate(zip(paper.variants, paper.worths, strict=True), 1)
    )
    parts = tuple(part for problem in problems for part in problem.parts)
    notes = tuple(map(language.render, answers.notes))
    result = replace(marked.result, status="graded", parts=parts, file=submission.file, notes=notes)
    marked = replace(
        marked, result=result, problems=problems, concerns=tuple(_concerns(submission, answers, problems))
    )
    readings = [
        answer.reading for answer in answers.by_part.values() if not isinstance(answer.reading, Blank)
    ]
    if not readings:
        return _for_review(marked, submission, "The file holds no answer.")
    if all(isinstance(reading, Unreadable) for reading in readings):
        return _for_review(marked, submission, "No answer in the file can be read.")
    return marked


def _concerns(
    submission: Submission, answers: Answers, problems: tuple[MarkedProblem, ...]
) -> Iterator[Concern]:
    def about(part: str | None, reason: str, *, blocks: bool = False) -> Concern:
        return Concern(Attention(submission.file, reason, submission.student), part, blocks)

    for note in answers.notes:
        yield about(None, str(note))
    for part, answer in answers.by_part.items():
        if isinstance(answer.reading, Unreadable):
            yield about(part, f"{part} = {answer.typed[:60]} cannot be read. {answer.reading.cause}")
    for problem in problems:
        for part in problem.misread:
            typed = answers.by_part[part].typed[:60]
            yield about(
                part, f"{part} = {typed} can be read in two ways, and the other would have earned more."
            )
        for part in problem.undecided:
            doubt = "it could not be decided whether this formula is right"
            yield about(part, f"{part}: {doubt}. Set its score in overrides.csv.", blocks=True)
