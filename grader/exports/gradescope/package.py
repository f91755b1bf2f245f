"""The autograder zip: two scripts, this product, and the assignment without its secret."""

import io
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import requires
from pathlib import Path

from grader.assignment import spec, store
from grader.assignment.assignment import Assignment
from grader.common.content import BUILT_IN, COURSE_FILE, own_folders
from grader.common.errors import GraderError
from grader.common.storage import write_whole
from grader.exports.gradescope import options
from grader.exports.gradescope.marking import OVERRIDES_SAVED
from grader.exports.gradescope.report import OUR_FAULT, not_graded
from grader.exports.request import Exported, ExportRequest
from grader.grading import overrides
from grader.grading.classroom import mark_class
from grader.grading.decisions import Standing
from grader.grading.lateness import deadline_for
from grader.grading.record.store import decision_files, load_record
from grader.submission.records import Collection

_HERE = Path(__file__).parent
_PRODUCT = _HERE.parent.parent
_SCRIPTS = ("setup.sh", "run_autograder")
_CONTENT = ("exercises", "solutions")

_WHEN = {
    "visible": "Marks and hints are shown at once, and worked solutions never.",
    "after_due_date": "Students see reading problems at once, and marks after the due date.",
    "after_published": "Students see reading problems at once, and marks when you publish the grades.",
}
_GROUPS = (
    "Turn on group submission, and have each group add all its members. They then share one score,"
    " so adjust or excuse a single member in your gradebook."
)
_WRITTEN = (
    "A written answer keeps its submission without a score. Download the submissions, grade and mark them"
    " here, export again, and regrade on Gradescope."
)


def export(request: ExportRequest) -> Exported:
    assignment = request.assignment
    _check_deadlines(assignment)
    marks = options.marks_shown(assignment)
    # Marking nobody finds a fault in overrides.csv now, and not when students hand in.
    results = mark_class(assignment, Collection({}, ()), request.progress)
    path = request.destination("gradescope.zip")
    write_whole(path, _zipped(_members(assignment)))
    totals = sorted({student.max_score for student in results.students})
    notes = [f"Upload it as a programming assignment's autograder, with {totals[-1]:g} autograder points."]
    if len(totals) > 1:
        notes.append(
            f"Some sheets are worth only {totals[0]:g}. Set `points` in {spec.FILE} to even them out."
        )
    if unreachable := [
        student.id for student in assignment.students if "@" not in student.email + student.id
    ]:
        notes.append(
            f"{len(unreachable)} student(s) have no e-mail address here, such as {unreachable[0]}. "
            "Their SID on Gradescope, or their address before the @, must be that id."
        )
    notes += [_GROUPS] * assignment.spec.groups + [_WRITTEN] * assignment.has_written_parts
    notes += [
        _WHEN[marks],
        "Work that cannot be marked gets no score. Look at each such submission before you publish.",
        "The zip holds every variant: keep it from students. Export again after any change or decision.",
    ]
    return Exported((path,), tuple(notes))


def _check_deadlines(assignment: Assignment) -> None:
    late = assignment.spec.late
    if not late or not (late.penalty or late.per_day) or late.zone:
        return
    standing = Standing(load_record(assignment.folder).decisions)
    for deadline in (deadline_for(late, s, standing.of(s).extension) for s in assignment.enrolments):
        if deadline.tzinfo is None:
            raise GraderError(
                f"{assignment.folder / spec.FILE}: late: Gradescope does not record times on your course's "
                'clock. Add timezone = "Europe/Copenhagen", say, or give each deadline its offset from UTC, '
                f"as in {deadline.isoformat()}+01:00."
            )


def _members(assignment: Assignment) -> Iterator[tuple[str, bytes]]:
    for name in _SCRIPTS:
        # A checkout on Windows may have given the scripts line ends that Bash refuses.
        yield name, (_HERE / name).read_text("utf-8").encode()
    libraries = (line for line in requires("grader") or () if "extra ==" not in line)
    yield "requirements.txt", "".join(f"{line}\n" for line in libraries).encode()
    yield "not-graded.json", not_graded(assignment.language, [OUR_FAULT]).encode()
    code = (path for path in _files_in(_PRODUCT) if path.relative_to(_PRODUCT).parts[0] != "_bundled")
    yield from _placed(code, _PRODUCT, "product/grader")
    for name in _CONTENT:
        yield from _placed(_files_in(BUILT_IN / name), BUILT_IN, "product/grader/_bundled")
    yield from _placed(_own_files(assignment), assignment.folder.resolve(), "assignment")
    for course in own_folders(assignment.folder)[:-1]:
        yield COURSE_FILE, b""  # It only shows that the folders beside it are shared.
        for name in _CONTENT:
            yield from _placed(_files_in(course / name), course / name, name)
    if saved := [path.stat().st_mtime for path in overrides.override_files(assignment.folder)]:
        yield OVERRIDES_SAVED, datetime.fromtimestamp(max(saved), UTC).isoformat().encode()
    yield "assignment/private/variants.json", _variants(assignment)


def _own_files(assignment: Assignment) -> list[Path]:
    """By name, so that neither the secret nor a submission can come along."""
    folder = assignment.folder.resolve()
    named = [name for problem in assignment.spec.problem for name in (problem.exercise, problem.data) if name]
    paths = {folder / name for name in (spec.FILE, options.FILE, *named)}
    paths |= {*overrides.override_files(folder), *decision_files(folder)}
    paths.update(path for name in _CONTENT for path in _files_in(folder / name))
    return sorted(p for p in paths if p.is_file() and p.is_relative_to(folder) and ".." not in p.parts)


def _variants(assignment: Assignment) -> bytes:
    """With today's marking fixes frozen in, since an exercise's file may lie outside the folder."""
    pairs = zip(assignment.frozen.problems, assignment.problems, strict=True)
    problems = tuple(replace(frozen, exercise=problem.exercise) for frozen, problem in pairs)
    with tempfile.TemporaryDirectory() as scratch:
        store.save_frozen(Path(scratch), replace(assignment.frozen, problems=problems))
        return store.variants_path(Path(scratch)).read_bytes()


def _files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        names = path.relative_to(folder).parts
        if path.is_file() and not any(name.startswith(".") or name == "__pycache__" for name in names):
            yield path


def _placed(paths: Iterable[Path], root: Path, under: str) -> Iterator[tuple[str, bytes]]:
    return ((f"{under}/{path.relative_to(root).as_posix()}", path.read_bytes()) for path in paths)


def _zipped(members: Iterable[tuple[str, bytes]]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in members:
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or the mode would be ignored
            member.external_attr = (0o100755 if name in _SCRIPTS else 0o100644) << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()
