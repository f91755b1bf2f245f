"""How far each assignment has come. Only those whose files have changed are graded for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.assignment.spec import FILE, load_spec
from grader.assignment.store import variants_path
from grader.common.errors import GraderError
from grader.grading.availability import has_opened, is_online
from grader.grading.freshness import has_news
from grader.grading.overrides import override_files
from grader.grading.record.entries import SUBMISSIONS
from grader.grading.record.store import DECISIONS, HAND_INS, RECORD
from grader.grading.release import is_released
from grader.grading.results import Results, StudentResult, load_results, results_path
from grader.web.kept import changed_at
from grader.web.site import site
from grader.web.staff.drafts import left_behind
from grader.web.staff.frame import tabs, when


@dataclass(frozen=True)
class Counts:
    handed_in: frozenset[str] = frozenset()
    open_items: int = 0  # other than written answers
    waiting: int = 0  # students whose written answers wait for a marker


_NOTHING = Counts()


@dataclass(frozen=True)
class Overview:
    name: str
    title: str
    fault: str = ""
    students: int = 0  # none until it is generated
    terms: tuple[str, ...] = ()  # when and how it is done
    is_released: bool = False
    counts: Counts = _NOTHING
    drafts_left: int = 0  # of students who handed in nothing
    tabs: tuple[tuple[str, str, bool], ...] = ()


def overview(name: str) -> Overview:
    """A fault in one assignment hides no other."""
    folder = site.folder_of(name)
    try:
        if not site.is_generated(name):
            return Overview(name, load_spec(folder).title)
        assignment = site.assignment(name)
        return Overview(
            name,
            assignment.spec.title,
            site.regrader.faults.get(folder, ""),
            len(assignment.enrolments),
            tuple(_terms(assignment)),
            is_released(folder),
            counts := _counts(name, folder),
            sum(each.student not in counts.handed_in for each in left_behind(name)),
            tuple(tabs(name)),
        )
    except GraderError as error:
        return Overview(name, name, str(error))


def _terms(assignment: Assignment) -> Iterator[str]:
    spec = assignment.spec
    if not is_online(assignment):
        yield "on paper"
    if spec.opens and not has_opened(assignment, datetime.now().astimezone()):
        yield f"opens {when(spec.opens, assignment)}"
    if spec.late:
        yield f"due {when(spec.late.deadline, assignment)}"


def has_handed_in(result: StudentResult) -> bool:
    return bool(result.file or result.parts or result.unread)


def _counts(name: str, folder: Path) -> Counts:
    stored, record = results_path(folder), folder / RECORD
    if not stored.exists():
        return _counts_in(site.results(name)) if has_news(folder) else _NOTHING
    sources = (
        folder / FILE,
        variants_path(folder),
        folder / SUBMISSIONS,
        record / HAND_INS,
        record / DECISIONS,
    )
    if changed_at(*sources, *override_files(folder)) > site.regrader.graded_at.get(
        folder, changed_at(stored)
    ):
        return _counts_in(site.results(name))
    return site.kept(("counts", name), [stored], lambda: _counts_in(load_results(folder)))


def _counts_in(results: Results) -> Counts:
    written = [item.student for item in results.attention if item.kind == "written"]
    handed_in = frozenset(each.id for each in results.students if has_handed_in(each))
    return Counts(handed_in, len(results.attention) - len(written), len(set(written)))
