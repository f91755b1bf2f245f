"""From an assignment and a roster to frozen variants and handouts."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.assignment import store
from grader.assignment.assignment import thaw
from grader.assignment.enrolment import Enrolled, enrol, freeze_problems
from grader.assignment.handout_paths import has_pdfs, keys_folder
from grader.assignment.spec import load_spec
from grader.common.errors import GraderError
from grader.common.parallel import map_all
from grader.common.progress import Progress, no_progress
from grader.common.storage import locked
from grader.tables.records import Student
from grader.views.sheet.handouts import handout_files
from grader.workflows.handouts import unprintable_notes, write_handout, write_pdfs
from grader.workflows.start_over import clear, refuse_if_answered


def numbered_students(count: int) -> list[Student]:
    return [Student(f"s{number:03}") for number in range(1, count + 1)]


def generate(
    folder: Path,
    students: Sequence[Student] = (),
    *,
    seed: int | None = None,
    pdf: bool = False,
    start_over: bool = False,
    progress: Progress = no_progress,
) -> Enrolled:
    """Add `students` to those already enrolled, and write everyone's handout.

    With `start_over` every variant is drawn anew, for `students` or else for the enrolled class.
    PDFs that an earlier run made are made again even without `pdf`, so that none is out of date.
    """
    spec = load_spec(folder)
    with locked(folder):
        frozen, notes = store.load_frozen(folder), list[str]()
        if start_over:
            refuse_if_answered(folder)
        elif frozen is None:
            store.refuse_if_lost(folder)
        if not (students or frozen):
            raise GraderError("Say who the students are, with --roster FILE or --count N.")
        secret = store.choose_secret(folder, seed, anew=start_over)
        if frozen is None or start_over:
            students = students or [entry.student for entry in (frozen.students if frozen else ())]
            frozen, notes = freeze_problems(folder, spec, secret)
        enrolled = enrol(thaw(folder, spec, frozen), students, secret, progress)
        assignment = enrolled.assignment
        everyone = list(assignment.enrolments)
        # A fault in an exercise's text should show before anything is frozen.
        handout_files(assignment, assignment.paper(everyone[0]))
        if start_over:
            notes += clear(folder)
        store.save_secret(folder, secret)
        store.save_frozen(folder, assignment.frozen)
        (folder / "submissions").mkdir(exist_ok=True)
        map_all(lambda student: write_handout(assignment, student), everyone, "Writing handouts", progress)
        if pdf or has_pdfs(folder):
            to_print = ", ".join(map(str, write_pdfs(assignment, progress)))
            notes.append(
                f"{'Print' if pdf else 'The PDFs were brought up to date. Print'} the class from "
                f"{to_print}. The answer keys are in {keys_folder(folder)}; "
                f"for one PDF of them, run: grader export {folder} keys --out keys.pdf"
            )
            notes += unprintable_notes(assignment)
    return replace(enrolled, notes=(*notes, *enrolled.notes))
