"""The class report: what needs the instructor, what to teach again, and everyone's marks."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from urllib.parse import quote

from grader.assignment.assignment import Assignment
from grader.bank.exhibits import Bar, Plot
from grader.bank.variant import Part, Variant
from grader.bank.wording import capitalised, question, worded
from grader.common.text import inert
from grader.formulas.typeset import plain
from grader.grading.results import Results, StudentResult
from grader.language import Language
from grader.views.pages import render_page
from grader.views.plots.figure import plot_svg
from grader.views.report.class_statistics import MistakeCount, PartStatistics, part_statistics
from grader.views.report.class_table import score_text
from grader.views.report.clusters import Cluster, clusters, stray

TOPICS = 4
LONGEST_TEXT = 300


@dataclass(frozen=True)
class _Mistake:
    count: MistakeCount
    hint: str


@dataclass(frozen=True)
class _Topic:
    """One part, with the words that say what it asks and how it went wrong."""

    statistics: PartStatistics
    label: str
    mistakes: tuple[_Mistake, ...]
    clusters: tuple[Cluster, ...]

    @property
    def share_stumbled(self) -> float:
        return self.statistics.stumbled / len(self.statistics.answers)


def report_page(assignment: Assignment, results: Results) -> str:
    english, students = Language("en", assignment.spec.notation), results.students
    topics = [_topic(assignment, statistics, english) for statistics in part_statistics(results)]
    hardest = sorted(topics, key=lambda topic: -topic.statistics.stumbled)
    percents = [student.percent for student in students if student.percent is not None]
    listed = {item.student for item in results.attention}
    return render_page(
        "report/page.html",
        english,
        results=results,
        statuses=Counter(student.status for student in students),
        mean=fmean(percents) if percents else None,
        median=median(percents) if percents else None,
        histogram=plot_svg(_histogram(percents), english) if percents else None,
        unlisted=[s for s in students if s.status == "needs-review" and s.id not in listed],
        missing=[student.id for student in students if student.status == "missing"],
        copiers=[student for student in students if student.copied_from],
        adjusted=[s for s in students if s.late or _is_overridden(s)],
        topics=topics,
        reteach=[topic for topic in hardest[:TOPICS] if topic.statistics.stumbled],
        mistakes=sorted((m for t in topics for m in t.mistakes), key=lambda m: -len(m.count.students)),
        clusters=sorted((c for topic in topics for c in topic.clusters), key=lambda c: -len(c.members)),
        feedback_link=lambda student: f"feedback/{quote(student, safe='@')}.html",
        score_text=score_text,
        shown=_shown,
    )


def _is_overridden(student: StudentResult) -> bool:
    return student.override is not None or any(part.override is not None for part in student.parts)


def _shown(text: str, longest: int = LONGEST_TEXT) -> str:
    return inert(text[:longest]) + "…" * (len(text) > longest)


def _histogram(percents: Sequence[float]) -> Plot:
    counts = Counter(min(int(percent // 10), 9) for percent in percents)
    bars = tuple(Bar(10 * i, 10 * i + 10, counts[i], str(counts[i] or "")) for i in range(10))
    bands = "; ".join(f"{bar.left:g} to {bar.right:g} %: {bar.label}" for bar in bars if bar.height)
    return Plot(
        "Scores", f"Students by score. {bands}.", "Score (%)", "Students", bars=bars, x_limits=(0, 100)
    )


def _topic(assignment: Assignment, statistics: PartStatistics, english: Language) -> _Topic:
    variant, part = _asked(assignment, statistics.answers[0][0].id, statistics.id)
    mistakes = (_Mistake(count, _hint(assignment, count, english)) for count in statistics.mistakes)
    found = () if part.kind == "line" else tuple(_clusters(assignment, statistics))
    return _Topic(statistics, _label(variant, part, english), tuple(mistakes), found)


def _asked(assignment: Assignment, student: str, part_id: str) -> tuple[Variant, Part]:
    number, _, name = part_id.partition(".")
    variant = assignment.variants(student)[int(number) - 1]
    return variant, next(part for part in variant.parts if part.name == name)


def _label(variant: Variant, part: Part, english: Language) -> str:
    """A quantity's name suits every variant. Any other part is shown as one student was asked it."""
    book = variant.problem.book
    if part.quantity and book[part.quantity].name:
        return capitalised(book[part.quantity].name)
    return _shown(plain(question(variant, part, english).prompt, english, book), 140)


def _hint(assignment: Assignment, count: MistakeCount, english: Language) -> str:
    """What the students were told, in English whatever the language of their sheets."""
    if assignment.spec.language == "en":
        return count.message
    variant, part = _asked(assignment, count.students[0], count.part)
    book = variant.problem.book
    hints = [option.hint for option in part.options if option.mistake == count.code]
    sources = [part.spec.mistakes, *(book[name].mistakes for name in _related(variant, part))]
    hints += [mistakes[count.code].hint for mistakes in sources if count.code in mistakes]
    return plain(worded(variant, hints[0], english, part), english, book) if hints else count.message


def _related(variant: Variant, part: Part) -> list[str]:
    """The part's quantity, then those whose mistakes can show in it, nearest first."""
    book, names = variant.problem.book, [part.quantity] if part.quantity else []
    for name in names:
        names += [other for other in (*book[name].inherits, *book[name].repeats) if other not in names]
    return names


def _clusters(assignment: Assignment, statistics: PartStatistics) -> Iterator[Cluster]:
    position = int(statistics.id.partition(".")[0]) - 1
    strays = []
    for student, part in statistics.answers:
        if part.verdict == "wrong" and not part.mistake:
            strays.append(stray(student, part, len(assignment.variants(student.id)[position].draw.data.x)))
    return clusters(list(filter(None, strays)))
