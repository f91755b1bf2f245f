"""How far each assignment has come. Only those whose files have changed are graded for it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from grader.assignment.spec import FILE, load_spec
from grader.assignment.store import variants_path
from grader.common.errors import GraderError
from grader.grading.availability import Timetable, is_online
from grader.grading.freshness import has_news
from grader.grading.overrides import override_files
from grader.grading.record.entries import SUBMISSIONS
from grader.grading.record.store import DECISIONS, HAND_INS, RECORD
from grader.grading.results import results_path
from grader.grading.summary import ClassSummary, summary_of
from grader.web.kept import changed_at
from grader.web.site import site
from grader.web.staff.drafts import left_behind
from grader.web.staff.frame import tabs, when


@dataclass(frozen=True)
class Overview:
    name: str
    title: str
    fault: str = ""
    students: int = 0  # none until it is generated
    terms: tuple[str, ...] = ()  # when and how it is done
    is_released: bool = False
    can_be_opened: bool = False
    counts: ClassSummary = field(default_factory=ClassSummary)
    drafts_left: int = 0  # of students who handed in nothing
    tabs: tuple[tuple[str, str, bool], ...] = ()


def overview(name: str) -> Overview:
    """A fault in one assignment hides no other."""
    folder = site.folder_of(name)
    try:
        if not site.is_generated(name):
            return Overview(name, load_spec(folder).title)
        timetable = site.timetable(name)
        assignment = timetable.assignment
        return Overview(
            name,
            assignment.spec.title,
            site.regrader.faults.get(folder, ""),
            len(assignment.enrolments),
            tuple(_terms(timetable)),
            timetable.released,
            is_online(assignment) and not (timetable.is_open or timetable.released),
            counts := _counts(name, folder),
            sum(each.student not in counts.handed_in for each in left_behind(name)),
            tuple(tabs(name)),
        )
    except GraderError as error:
        return Overview(name, name, str(error))


def _terms(timetable: Timetable) -> Iterator[str]:
    assignment, spec = timetable.assignment, timetable.assignment.spec
    if not is_online(assignment):
        yield "on paper"
    elif timetable.is_open:
        yield from ["open to students"] * (not timetable.released)
    elif spec.opens:
        yield f"opens {when(spec.opens, assignment)}"
    if spec.late:
        yield f"due {when(spec.late.deadline, assignment)}"


def _counts(name: str, folder: Path) -> ClassSummary:
    stored, record = results_path(folder), folder / RECORD
    sources = (
        folder / FILE,
        variants_path(folder),
        folder / SUBMISSIONS,
        record / HAND_INS,
        record / DECISIONS,
    )
    graded_at = site.regrader.graded_at.get(folder, changed_at(stored))
    is_stale = (
        changed_at(*sources, *override_files(folder)) > graded_at if stored.exists() else has_news(folder)
    )
    return summary_of(site.results(name)) if is_stale else site.summary(name)
