"""One student's feedback page.

The template is given only what the level allows. It never gets a `StudentResult`, which holds keys, copy
evidence and the instructor's own notes, any of which could name a classmate.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from markupsafe import Markup

from grader.assignment.assignment import Assignment, Paper
from grader.assignment.part_labels import part_labels
from grader.assignment.spec import FeedbackLevel
from grader.bank.display import Display, display
from grader.bank.variant import Variant
from grader.bank.wording import Question, question, worded
from grader.common.text import inert
from grader.formulas.book import Book
from grader.formulas.prose import Prose
from grader.formulas.typeset import mathml
from grader.grading.results import StudentResult
from grader.language import Language
from grader.marking.verdicts import PartResult
from grader.models.exhibits import DataTable, Plot
from grader.views.exhibits import exhibit_html
from grader.views.feedback.comparisons import IntervalBar, interval_bars, line_plots
from grader.views.feedback.marks import (
    ShownMark,
    paragraphs,
    shown_marks,
)
from grader.views.pages import render_page
from grader.views.part_names import part_name
from grader.views.worked.parts import WorkedPart, worked_parts


@dataclass(frozen=True)
class _Part:
    label: str
    name: Prose
    question: Question
    mark: ShownMark | None  # None where the instructor set the total and no file was marked
    worked: WorkedPart | None = None
    exhibits: tuple[Markup, ...] = ()
    bars: tuple[IntervalBar, ...] = ()


@dataclass(frozen=True)
class _Error:
    """A part that went wrong, and those that were worked correctly from it."""

    part: _Part
    followers: tuple[_Part, ...]

    @property
    def remarks(self) -> dict[str, list[str]]:
        """Each thing that is said of the followers, with the labels that it is said of."""
        said = defaultdict(list)
        for part in self.followers:
            if part.mark and part.mark.message:
                said[part.mark.message].append(part.label)
        return said


@dataclass(frozen=True)
class _Written:
    id: str
    prompt: Markup
    text: str
    mark: ShownMark
    is_marked: bool
    model_answer: Markup


@dataclass(frozen=True)
class _Problem:
    number: int
    shown: Display
    exhibits: tuple[Markup, ...]
    errors: tuple[_Error, ...]
    others: tuple[_Part, ...]
    book: Book


def feedback_page(
    assignment: Assignment,
    result: StudentResult,
    level: FeedbackLevel | None = None,
    paper: Paper | None = None,
) -> str:
    """At the assignment's level, unless one is given. A `paper` at hand saves working out its keys again."""
    return render_page(
        "feedback/page.html", assignment.language, **feedback_context(assignment, result, level, paper)
    )


def feedback_context(
    assignment: Assignment,
    result: StudentResult,
    level: FeedbackLevel | None = None,
    paper: Paper | None = None,
) -> dict[str, Any]:
    """What `feedback/page.html` needs.

    A student with no grade yet may still hand in, so their page shows no mark and no solution.
    """
    level, language = level or assignment.spec.feedback, assignment.language
    paper, graded = paper or assignment.paper(result.id, result.sheet), result.status == "graded"
    marks, problems, names = shown_marks(result), [], {}
    if graded:
        if level == "scores":
            names = _names(paper, language)
        else:
            numbers = range(1, len(paper.variants) + 1)
            problems = [
                _problem(paper, n, result, marks, language, with_key=level == "full") for n in numbers
            ]
    return {
        "title": assignment.spec.title,
        "student": inert(f"{result.name} ({result.id})" if result.name else result.id),
        "status": result.status,
        "level": level,
        "score": result.score,
        "max_score": result.max_score,
        "penalty": result.penalty,
        "adjustment": result.adjustment,
        "comment": paragraphs(result.comments.get("", "")),
        "total_overridden": result.override is not None,
        "notes": list(map(inert, result.notes)),
        "marks": marks if graded else {},
        "written": list(_written(paper, result, marks, language, graded and level == "full")),
        "names": names,
        "problems": problems,
    }


def _written(
    paper: Paper, result: StudentResult, marks: Mapping[str, ShownMark], language: Language, with_key: bool
) -> Iterator[_Written]:
    """Shown before the grade is final too, but then without scores or comments."""
    results = {part.id: part for part in result.parts}
    for problem, variant in zip(paper.sheet.problems, paper.variants, strict=True):
        for outline, part in zip(problem.parts, variant.parts, strict=True):
            if outline.kind == "written" and (own := results.get(outline.id)):
                marked = result.status == "graded" and own.verdict != "unmarked"
                prompt = mathml(question(variant, part, language).prompt, language, variant.book)
                model = worded(variant, part.spec.step, language, part) if with_key and part.spec.step else ()
                model_answer = mathml(model, language, variant.book) if model else Markup()
                yield _Written(own.id, prompt, paragraphs(own.typed), marks[own.id], marked, model_answer)


def _names(paper: Paper, language: Language) -> dict[str, Markup]:
    return {
        f"{number}.{part.name}": mathml(part_name(variant, part, language), language, variant.book)
        for number, variant in enumerate(paper.variants, 1)
        for part in variant.parts
    }


def _problem(
    paper: Paper,
    number: int,
    result: StudentResult,
    marks: Mapping[str, ShownMark],
    language: Language,
    *,
    with_key: bool,
) -> _Problem:
    variant = paper.variants[number - 1]
    shown, book = display(variant, language), variant.book
    ids = {part.name: f"{number}.{part.name}" for part in variant.parts}
    labels = dict(zip(ids, part_labels(ids.values()).values(), strict=True))
    exhibits = tuple(exhibit_html(exhibit, language, book, labels, linked=True) for exhibit in shown.exhibits)
    parts = {
        asked.part.name: _Part(
            labels[asked.part.name],
            part_name(variant, asked.part, language),
            asked,
            marks.get(ids[asked.part.name]),
        )
        for asked in shown.questions
    }
    wrong = [name for name, part in parts.items() if part.mark and part.mark.went_wrong]
    results = {part.id.partition(".")[2]: part for part in result.parts if part.id in ids.values()}
    for name, plot in line_plots(variant, results, language, with_key=with_key).items():
        parts[name] = replace(parts[name], exhibits=(exhibit_html(plot, language, book),))
    pairs = list(zip(shown.exhibits, exhibits, strict=True))
    for name, kind in _to_look_at(variant, results, wrong).items():
        parts[name] = replace(
            parts[name], exhibits=tuple(html for each, html in pairs if isinstance(each, kind))
        )
    for worked in worked_parts(variant, language, paper.worths[number - 1], first=wrong) if with_key else ():
        name = worked.part.name
        bars = interval_bars(results[name]) if name in results and worked.part.kind == "interval" else ()
        parts[name] = replace(parts[name], worked=worked, bars=bars)
    outlines = paper.sheet.problems[number - 1].parts
    listed = [
        part for part, outline in zip(parts.values(), outlines, strict=True) if outline.kind != "written"
    ]
    return _Problem(number, shown, exhibits, *_by_error(listed), book)


def _to_look_at(variant: Variant, results: Mapping[str, PartResult], wrong: Sequence[str]) -> dict[str, type]:
    """What of the sheet is shown beside an error: the plot that it was read off, or the miscopied data."""
    read_off = [part.name for part in variant.parts if part.name in wrong and part.spec.within]
    miscopied = [name for name in wrong if (cause := results[name].cause) and cause.kind == "data"]
    return dict.fromkeys(read_off[:1], Plot) | dict.fromkeys(miscopied, DataTable)


def _by_error(parts: Sequence[_Part]) -> tuple[tuple[_Error, ...], tuple[_Part, ...]]:
    """The errors, and then the parts that none of them reached."""
    errors = tuple(
        _Error(part, tuple(each for each in parts if each.mark and each.mark.follows_from == part.label))
        for part in parts
        if part.mark and part.mark.went_wrong
    )
    placed = {part.label for error in errors for part in (error.part, *error.followers)}
    return errors, tuple(part for part in parts if part.label not in placed)
