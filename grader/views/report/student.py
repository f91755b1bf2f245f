"""The instructor's view of one student: each answer beside its key, the accepted range and the reason.

It is the same at every feedback level, and is never for the student.
"""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from grader.assignment.assignment import Assignment, Paper
from grader.assignment.part_labels import part_labels, with_labels
from grader.bank.variant import Part, Variant
from grader.bank.wording import Question, questions, rubric
from grader.formulas.book import Book
from grader.formulas.prose import Prose
from grader.formulas.typeset import plain
from grader.grading.history import Event
from grader.grading.results import StudentResult
from grader.language import Language
from grader.marking.verdicts import RULES, PartResult
from grader.submission.records import OpenItem
from grader.views.feedback.marks import VERDICTS, paragraphs
from grader.views.pages import render_page
from grader.views.report.accepted import accepted_lines
from grader.views.report.history import event_text, settling_commands
from grader.views.report.wording import english, mistake_words, score_words, shown
from grader.views.worked.look_ups import table_bounds
from grader.views.worked.parts import right_answers, worker_for


@dataclass(frozen=True)
class _MarkedPart:
    label: str
    question: Question
    result: PartResult
    key: tuple[Prose, ...]
    accepted: tuple[str, ...]
    reason: str
    told: str  # in the student's language

    @property
    def is_written(self) -> bool:
        return self.question.part.kind == "written"


@dataclass(frozen=True)
class _MarkedProblem:
    number: int
    title: str
    book: Book
    parts: tuple[_MarkedPart, ...]


def student_page(
    assignment: Assignment, result: StudentResult, items: Sequence[OpenItem] = (), paper: Paper | None = None
) -> str:
    """`items` are the student's open ones. The links are those of `results/students/ID.html`."""
    return render_page(
        "report/student.html", english(assignment), **student_context(assignment, result, items, paper=paper)
    )


def student_context(
    assignment: Assignment,
    result: StudentResult,
    items: Sequence[OpenItem] = (),
    events: Sequence[Event] = (),
    paper: Paper | None = None,
) -> dict[str, Any]:
    """What `report/student.html` needs. A server replaces `links`, which are addresses by their text.

    A stored page has no `events`, since the history can grow while the result stays as it is.
    """
    language, labels = english(assignment), part_labels(part.id for part in result.parts)
    marked, name = {part.id: part for part in result.parts}, quote(result.id, safe="@")
    variants = (paper or assignment.paper(result.id, result.sheet)).variants if marked else ()
    return {
        "title": assignment.spec.title,
        "student": result,
        "items": items,
        "labels": labels,
        "history": [(event, with_labels(event_text(event), labels)) for event in events],
        "history_command": f"grader history . {shlex.quote(result.id)}",
        "problems": [_problem(n, variant, marked, labels, language) for n, variant in enumerate(variants, 1)],
        "links": {
            "Class report": "../report.html#students",
            "Their feedback": f"../feedback/{name}.html",
            "Their sheet": f"../../handouts/{name}/sheet.html",
        },
        "verdicts": VERDICTS,
        "paragraphs": paragraphs,
        "their_language": assignment.spec.language,
        "settling_commands": settling_commands,
        "with_labels": with_labels,
        "score_words": score_words,
        "shown": shown,
    }


def _problem(
    number: int,
    variant: Variant,
    marked: Mapping[str, PartResult],
    labels: Mapping[str, str],
    language: Language,
) -> _MarkedProblem:
    worker = worker_for(variant, language)
    parts = tuple(
        _MarkedPart(
            labels[result.id],
            asked,
            result,
            right_answers(variant, part, worker),
            _accepted(variant, part, result, language),
            _reason(variant, part, result, labels, language),
            with_labels(result.message, labels),
        )
        for part, asked in zip(variant.parts, questions(variant, language), strict=True)
        if (result := marked.get(f"{number}.{part.name}"))
    )
    return _MarkedProblem(number, variant.problem.exercise.title, variant.book, parts)


def _accepted(variant: Variant, part: Part, result: PartResult, language: Language) -> tuple[str, ...]:
    if part.kind == "written":
        return tuple(plain(line, language, variant.book) for line in rubric(variant, part, language))
    bounds = table_bounds(variant, part.quantity, language) if part.quantity else ""
    return (*accepted_lines(part.kind, result.accepted, language), *[f"or {bounds}"] * bool(bounds))


def _reason(
    variant: Variant, part: Part, result: PartResult, labels: Mapping[str, str], language: Language
) -> str:
    sentences = [RULES[result.rule]] if result.rule else []
    cause = result.cause
    sources = [cause.part] if cause else result.follows_from
    if earlier := [labels[source] for source in sources if source != result.id and source in labels]:
        sentences.append(f"The error is charged at {', '.join(earlier)}.")
    elif code := cause.code if cause else result.mistake:
        sentences.append(mistake_words(variant, part, code, language))
    return " ".join(filter(None, sentences))
