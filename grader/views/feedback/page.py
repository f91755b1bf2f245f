"""One student's feedback page.

The template is given only what the level allows. It never gets a `StudentResult`, which holds keys, copy
evidence and the instructor's own notes, any of which could name a classmate.
"""

from dataclasses import dataclass

from markupsafe import Markup

from grader.assignment.assignment import Assignment
from grader.assignment.scoring import Worth
from grader.assignment.spec import FeedbackLevel
from grader.bank.display import Display, display
from grader.bank.variant import Variant
from grader.bank.wording import Question
from grader.common.text import inert
from grader.formulas.book import Book
from grader.grading.results import StudentResult
from grader.language import Language, Message
from grader.marking.verdicts import PartResult
from grader.views.exhibits import exhibit_html
from grader.views.feedback.comparisons import IntervalBar, interval_bars, line_plots
from grader.views.feedback.worked_variant import WorkedPart, worked_parts
from grader.views.pages import render_page

LONGEST_ANSWER_SHOWN = 600

# The label, a sign for readers who cannot tell the colours apart, and the tone.
VERDICTS = {
    "correct": (Message("Correct"), "✓", "good"),
    "follow-through": (Message("Follow-through"), "→", "carried"),
    "partial": (Message("Partly right"), "½", "warn"),
    "wrong": (Message("Not right"), "✗", "bad"),
    "blank": (Message("No answer"), "–", "quiet"),
    "unreadable": (Message("Could not be read"), "?", "warn"),
}
_OVERRIDDEN = (Message("Marked by your instructor"), "✎", "carried")


@dataclass(frozen=True)
class ShownMark:
    """What a student is told of one mark, on the page and in plain text alike."""

    id: str
    typed: str
    read_as: str
    score: float
    max_score: float
    verdict: Message
    sign: str
    tone: str
    message: str
    mistake: str | None
    follows_from: tuple[str, ...]


@dataclass(frozen=True)
class _Part:
    id: str
    question: Question
    mark: ShownMark | None  # None where the instructor set the total and no file was marked
    worked: WorkedPart | None
    plot: Markup | None
    bars: tuple[IntervalBar, ...]


@dataclass(frozen=True)
class _Problem:
    number: int
    shown: Display
    exhibits: tuple[Markup, ...]
    parts: tuple[_Part, ...]
    book: Book


def feedback_page(assignment: Assignment, result: StudentResult, level: FeedbackLevel | None = None) -> str:
    """At the assignment's level, unless one is given.

    A student with no grade yet may still hand in, so their page shows no mark and no solution.
    """
    level, language = level or assignment.spec.feedback, assignment.language
    graded = result.status == "graded"
    problems = []
    if graded and level != "scores":
        paper, by_id = assignment.paper(result.id), {part.id: part for part in result.parts}
        problems = [
            _problem(number, variant, worths, by_id, language, with_key=level == "full")
            for number, (variant, worths) in enumerate(zip(paper.variants, paper.worths, strict=True), 1)
        ]
    return render_page(
        "feedback/page.html",
        language,
        title=assignment.spec.title,
        student=inert(f"{result.name} ({result.id})" if result.name else result.id),
        status=result.status,
        level=level,
        score=result.score,
        max_score=result.max_score,
        penalty=result.penalty,
        total_overridden=result.override is not None,
        notes=list(map(inert, result.notes)),
        marks=[shown_mark(part) for part in result.parts] if graded else [],
        problems=problems,
    )


def _problem(
    number: int,
    variant: Variant,
    worths: dict[str, Worth],
    by_id: dict[str, PartResult],
    language: Language,
    *,
    with_key: bool,
) -> _Problem:
    shown, book = display(variant, language), variant.problem.book
    results = {part.name: found for part in variant.parts if (found := by_id.get(f"{number}.{part.name}"))}
    worked = {each.part.name: each for each in worked_parts(variant, language, worths)} if with_key else {}
    plots = line_plots(variant, results, language, with_key=with_key)
    parts = []
    for question in shown.questions:
        name = question.part.name
        result, plot = results.get(name), plots.get(name)
        parts.append(
            _Part(
                id=f"{number}.{name}",
                question=question,
                mark=shown_mark(result) if result else None,
                worked=worked.get(name),
                plot=exhibit_html(plot, language, book) if plot else None,
                bars=interval_bars(result)
                if result and with_key and question.part.kind == "interval"
                else (),
            )
        )
    exhibits = tuple(exhibit_html(exhibit, language, book, number, linked=True) for exhibit in shown.exhibits)
    return _Problem(number, shown, exhibits, tuple(parts), book)


def shown_mark(result: PartResult) -> ShownMark:
    overridden = result.override is not None
    # Once the instructor has settled a part, our own remark stands only if it still explains a loss.
    remarked = not overridden or (result.score < result.max_score and result.mistake is not None)
    typed = result.typed[:LONGEST_ANSWER_SHOWN] + "…" * (len(result.typed) > LONGEST_ANSWER_SHOWN)
    return ShownMark(
        result.id,
        inert(typed),
        result.read_as,
        result.score,
        result.max_score,
        *(_OVERRIDDEN if overridden else VERDICTS[result.verdict]),
        message=inert(result.message) if remarked else "",
        mistake=result.mistake if remarked else None,
        follows_from=result.follows_from if remarked else (),
    )
