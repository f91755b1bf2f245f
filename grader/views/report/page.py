"""The class report: what needs the instructor, what to teach again, and everyone's marks."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median
from typing import Any
from urllib.parse import quote

from grader.assignment.assignment import Assignment
from grader.assignment.part_labels import part_labels, with_labels
from grader.grading.results import Results
from grader.models.exhibits import Bar, Plot
from grader.views.pages import render_page
from grader.views.plots.figure import plot_svg
from grader.views.report.history import settling_commands
from grader.views.report.roll import STANDINGS, is_adjusted, roll
from grader.views.report.topics import commonest_mistakes, to_reteach, topics
from grader.views.report.wording import class_labels, english, score_words, shown


def report_page(assignment: Assignment, results: Results) -> str:
    return render_page("report/page.html", english(assignment), **report_context(assignment, results))


def report_context(assignment: Assignment, results: Results) -> dict[str, Any]:
    """What `report/page.html` needs. A server replaces `student_link`, which makes an address of an id."""
    students, labels = results.students, class_labels(results.students)
    by_id = {student.id: student for student in students}
    every = topics(assignment, results, labels)
    mistakes = commonest_mistakes(every)
    lines = roll(results, every, mistakes)
    percents = [student.percent for student in students if student.percent is not None]

    def labels_of(student: str | None) -> dict[str, str]:
        return part_labels(part.id for part in by_id[student].parts) if student in by_id else labels

    return {
        "results": results,
        "by_id": by_id,
        "mean": fmean(percents) if percents else None,
        "median": median(percents) if percents else None,
        "histogram": plot_svg(_histogram(percents), english(assignment)) if percents else None,
        "missing": [student.id for student in students if student.status == "missing"],
        "copiers": [student for student in students if student.copied_from],
        "open_copies": {item.student for item in results.attention if item.kind == "copied"},
        "adjusted": [student for student in students if student.late or is_adjusted(student)],
        "topics": every,
        "reteach": to_reteach(every),
        "mistakes": mistakes,
        "clusters": sorted(
            ((t, c) for t in every for c in t.clusters), key=lambda pair: -len(pair[1].members)
        ),
        "lines": lines,
        "standings": STANDINGS,
        "sizes": Counter(group for line in lines for group in line.groups),
        "student_link": lambda student: f"students/{quote(student, safe='@')}.html",
        "labels_of": labels_of,
        "settling_commands": settling_commands,
        "with_labels": with_labels,
        "score_words": score_words,
        "shown": shown,
    }


def _histogram(percents: Sequence[float]) -> Plot:
    counts = Counter(min(max(int(percent // 10), 0), 9) for percent in percents)
    bars = tuple(Bar(10 * i, 10 * i + 10, counts[i], str(counts[i] or "")) for i in range(10))
    bands = "; ".join(f"{bar.left:g} to {bar.right:g} %: {bar.label}" for bar in bars if bar.height)
    return Plot(
        "Scores", f"Students by score. {bands}.", "Score (%)", "Students", bars=bars, x_limits=(0, 100)
    )
