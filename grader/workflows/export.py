"""Writing an assignment's files for another system."""

from pathlib import Path
from pkgutil import resolve_name

from grader.assignment.assignment import open_assignment
from grader.assignment.course import is_course, open_course
from grader.assignment.privacy import keep_course_private, keep_out_of_git, keep_private, kept_out_notes
from grader.assignment.spec import load_spec
from grader.common.errors import GraderError, suggestion
from grader.common.progress import Progress, no_progress
from grader.common.storage import locked
from grader.exports.request import Exported, ExportRequest
from grader.exports.targets import OPTIONS, TARGETS
from grader.submission.records import OpenItem
from grader.views.report.history import left_out_lines


def export(
    folder: Path,
    target: str,
    *,
    out: Path | None = None,
    into: Path | None = None,
    column: str | None = None,
    replace: bool = False,
    progress: Progress = no_progress,
) -> Exported:
    exported, items = export_with_items(folder, target, out, into, column, replace, progress)
    return Exported(exported.paths, (*exported.notes, *left_out_lines(items, folder)))


def export_with_items(
    folder: Path,
    target: str,
    out: Path | None,
    into: Path | None,
    column: str | None,
    replace: bool = False,
    progress: Progress = no_progress,
) -> tuple[Exported, tuple[OpenItem, ...]]:
    """With the open items whose students it leaves out."""
    if target not in TARGETS:
        raise GraderError(f"There is no export `{target}`. {suggestion(target, TARGETS)}")
    for option, value in ("--into", into), ("--column", column), ("--replace", replace or None):
        if value is not None and target not in OPTIONS[option]:
            raise GraderError(
                f"The export `{target}` takes no {option}. These do: {', '.join(OPTIONS[option])}."
            )
    if is_course(folder):
        return _export_term(folder, target, out, into, column, replace), ()
    load_spec(folder)  # first, or the lock would leave a file in a folder that is no assignment
    with locked(folder):
        request = ExportRequest(open_assignment(folder), out, into, column, progress, replace)
        exported: Exported = resolve_name(TARGETS[target])(request)
        keep_private(folder)
    return _kept_out_of_git(folder, into, exported), request.open_items


def _export_term(
    folder: Path, target: str, out: Path | None, into: Path | None, column: str | None, replace: bool
) -> Exported:
    from grader.exports import term  # slow to import, and no other export needs them
    from grader.workflows.term import term_of

    if target not in term.TARGETS:
        raise GraderError(
            f"{folder} is a course, whose totals go to {' or '.join(term.TARGETS)}."
            f" For `{target}`, give the folder of one assignment."
        )
    course = open_course(folder)
    found = term_of(course, regrade=False)
    keep_course_private(course)
    exported = term.export_term(course, found.table, target, out, into, column, replace)
    return _kept_out_of_git(folder, into, Exported(exported.paths, (*exported.notes, *found.notes)))


def _kept_out_of_git(folder: Path, into: Path | None, exported: Exported) -> Exported:
    changed = keep_out_of_git(folder, into, *exported.paths)
    return Exported(exported.paths, (*exported.notes, *kept_out_notes(changed)))
