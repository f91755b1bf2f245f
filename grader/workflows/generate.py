"""From an assignment and a roster to frozen variants and handouts."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from pathlib import Path

from grader.assignment import store
from grader.assignment.assignment import Assignment, open_assignment, with_current_rules
from grader.assignment.course import course_students
from grader.assignment.enrolment import Enrolled, enrol, freeze_problems
from grader.assignment.handout_paths import has_pdfs, keys_folder
from grader.assignment.matching import Matched, match_roster
from grader.assignment.privacy import keep_out_of_git, keep_private
from grader.assignment.shared_sheets import Regrouping
from grader.assignment.spec import load_spec
from grader.assignment.versioned import UNCHECKED_FORMAT
from grader.common.errors import GraderError
from grader.common.progress import Progress, no_progress
from grader.common.storage import locked
from grader.grading.assessment import hand_ins_by_sheet
from grader.grading.lateness import is_past
from grader.grading.record.store import load_record
from grader.grading.record.upgrade import check_variants
from grader.tables.records import Student
from grader.views.sheet.handouts import handout_files
from grader.workflows.handouts import unprintable_notes, version_notes, write_handouts, write_pdfs
from grader.workflows.start_over import clear, refuse_if_answered


def numbered_students(count: int) -> list[Student]:
    return [Student(f"s{number:03}") for number in range(1, count + 1)]


def generate(
    folder: Path,
    students: Sequence[Student] = (),
    *,
    roster: Path | None = None,
    seed: int | str | None = None,
    pdf: bool = False,
    start_over: bool = False,
    regroup: bool = False,
    progress: Progress = no_progress,
) -> Enrolled:
    """Add `students` to those already enrolled, and write everyone's handout.

    With no `students`, an assignment in a course takes the course's.
    `roster` is the file that they were read from, to be kept out of git.
    With `start_over` every variant is drawn anew, for `students` or else for the enrolled class.
    With `regroup` students follow the roster's groups even where work has been handed in.
    PDFs that an earlier run made are made again even without `pdf`, so that none is out of date.
    """
    spec, students = load_spec(folder), students or course_students(folder)
    with locked(folder):
        # Variants that are about to be replaced may be damaged.
        frozen, notes = None if start_over and students else store.load_frozen(folder), list[str]()
        if start_over:
            refuse_if_answered(folder)
        elif frozen is None:
            store.refuse_if_lost(folder)
        elif frozen.format == UNCHECKED_FORMAT:
            check_variants(with_current_rules(folder, spec, frozen), load_record(folder))
        if not (students or frozen):
            raise GraderError("Say who the students are, with --roster FILE or --count N.")
        secret, is_new = store.choose_secret(folder, seed, anew=start_over), frozen is None
        if frozen is None or start_over:
            students = students or [entry.student for entry in (frozen.students if frozen else ())]
            frozen, notes = freeze_problems(folder, spec, secret)
        before = with_current_rules(folder, spec, frozen)
        matched = match_roster(before.students, students)
        enrolled = enrol(before, matched, secret, progress, _regrouping(before, forced=regroup))
        assignment = enrolled.assignment
        # A fault in an exercise's text should show before anything is frozen.
        handout_files(assignment, assignment.paper(min(assignment.enrolments)))
        keep_private(folder, new=is_new)
        if roster:
            notes += (f"{path} now keeps the roster out of git." for path in keep_out_of_git(folder, roster))
        if start_over:
            notes += clear(folder)
        store.save_secret(folder, secret)
        store.save_frozen(folder, assignment.frozen)
        (folder / "submissions").mkdir(exist_ok=True)
        write_handouts(assignment, progress)
        if pdf or spec.versions or has_pdfs(folder):
            notes += _print(assignment, progress, asked=pdf or is_new)
    return replace(enrolled, notes=(*notes, *enrolled.notes))


def enrol_late(folder: Path, matched: Matched) -> None:
    """For a few students who are waiting: only their handouts are written, and no PDF."""
    with locked(folder):
        before, secret = open_assignment(folder), store.choose_secret(folder, None, anew=False)
        if before.frozen.format == UNCHECKED_FORMAT:
            check_variants(before, load_record(folder))
        new = tuple(student for student in matched.new if student.id not in before.enrolments)
        after = enrol(before, replace(matched, new=new), secret, no_progress, _regrouping(before)).assignment
        store.save_secret(folder, secret)
        store.save_frozen(folder, after.frozen)
        if changed := [key for key, entry in after.enrolments.items() if entry != before.enrolments.get(key)]:
            write_handouts(after, no_progress, changed)


def _regrouping(assignment: Assignment, *, forced: bool = False) -> Regrouping:
    is_due = is_past(assignment.spec.late, datetime.now().astimezone())
    return Regrouping(cache(partial(hand_ins_by_sheet, assignment)), is_due, forced)


def _print(assignment: Assignment, progress: Progress, *, asked: bool) -> list[str]:
    folder, to_print = assignment.folder, ", ".join(map(str, write_pdfs(assignment, progress)))
    return [
        f"{'Print' if asked else 'The PDFs were brought up to date. Print'} the class from {to_print}. "
        f"The answer keys are in {keys_folder(folder)}; for one PDF, run: "
        f"grader export {folder} keys --out keys.pdf",
        *version_notes(assignment),
        *unprintable_notes(assignment),
    ]
