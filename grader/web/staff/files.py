"""Files in and out: a platform's zip, the exports, and what students handed in."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Blueprint, Response, abort, request, send_file, send_from_directory, url_for
from flask.typing import ResponseReturnValue

from grader.assignment.handout_paths import class_file
from grader.common import limits
from grader.common.errors import GraderError
from grader.exports.request import exports_folder
from grader.grading.history import HandedIn
from grader.views.report.class_table import class_summary
from grader.views.report.grade_tables import TABLE_FILES, grade_tables
from grader.views.term.mistakes import persistent_mistakes
from grader.views.term.tables import CSV_FILE, WORKBOOK_FILE, term_csv, term_workbook
from grader.web.access import allow
from grader.web.people import Role
from grader.web.server import LARGEST_REQUEST_BYTES
from grader.web.site import site
from grader.web.staff.exports import OFFERS, TERM_OFFERS, Offer
from grader.web.staff.frame import ASSIGNMENT, counted, done, staff_page
from grader.web.staff.reports import current_term
from grader.workflows.history import history_of
from grader.workflows.transfers import file_name, grade_uploads, handed_in_file, packed_export, whole_uploads

FILES = f"{ASSIGNMENT}/files"
_BYTES = "application/octet-stream"  # so that no browser shows a file as a page

routes = Blueprint("files", __name__)


def download(name: str, content: bytes) -> Response:
    return send_file(io.BytesIO(content), _BYTES, as_attachment=True, download_name=name)


@routes.get(FILES)
@allow(Role.INSTRUCTOR)
def listing(name: str) -> str:
    return staff_page(
        "staff/files.html",
        offers=OFFERS,
        tables=TABLE_FILES,
        printed=[path.name for path in _class_files(name)],
        uploads=whole_uploads(history_of(site.folder_of(name))),
        most_bytes=LARGEST_REQUEST_BYTES,
    )


@routes.post(f"{FILES}/upload")
@allow(Role.INSTRUCTOR, most_bytes=LARGEST_REQUEST_BYTES)
def upload(name: str) -> ResponseReturnValue:
    with _uploaded("files") as paths:
        if not paths:
            raise GraderError("Choose the files to upload.")
        graded = site.regrader.run(grade_uploads, site.assignment(name).folder, paths)
    site.changed(name)
    is_open = any(item.kind != "written" for item in graded.results.attention)
    changed = "" if graded.changes is None else f" Changed: {counted(len(graded.changes), 'student')}."
    return done(
        f"Took in {counted(len(paths), 'file')}.{changed} The class now: {class_summary(graded.results)}.",
        url_for("staff.decisions.items" if is_open else "staff.classroom.roll", name=name),
    )


@routes.post(f"{FILES}/export/<target>")
@allow(Role.INSTRUCTOR, most_bytes=limits.TABLE_FILE_BYTES)
def export(name: str, target: str) -> ResponseReturnValue:
    offer = OFFERS.get(target) or abort(404)
    site.results(name)
    return _exported(offer, site.folder_of(name), name)


@routes.post("/term/export/<target>")
@allow(Role.INSTRUCTOR, most_bytes=limits.TABLE_FILE_BYTES)
def export_term(target: str) -> ResponseReturnValue:
    if site.course.is_single or target not in TERM_OFFERS:
        abort(404)
    current_term()
    return _exported(TERM_OFFERS[target], site.folder, None)


def _exported(offer: Offer, folder: Path, name: str | None) -> ResponseReturnValue:
    """What to know of the files comes first, with a link to each."""
    column = request.form.get("column", "").strip() or None
    with _uploaded("into") as paths:
        into = next(iter(paths), None)
        packed = site.regrader.run(
            packed_export, folder, offer.target, into, column, offer.file, "replace" in request.form
        )
    fetch = ".exported" if name else ".exported_term"
    links = {file: url_for(fetch, name=name, file=file) for file in packed.files}
    return {"html": staff_page("staff/exported.html", packed=packed, links=links)}


@routes.get(f"{FILES}/exported/<file>")
@allow(Role.INSTRUCTOR)
def exported(name: str, file: str) -> Response:
    return send_from_directory(
        exports_folder(site.folder_of(name)), file, mimetype=_BYTES, as_attachment=True
    )


@routes.get("/term/exported/<file>")
@allow(Role.INSTRUCTOR)
def exported_term(file: str) -> Response:
    return send_from_directory(exports_folder(site.folder), file, mimetype=_BYTES, as_attachment=True)


@routes.get(f"{FILES}/table/<file>")
@allow(Role.INSTRUCTOR)
def table(name: str, file: str) -> Response:
    return download(file, grade_tables(site.results(name)).get(file) or abort(404))


@routes.get("/term/table/<file>")
@allow(Role.INSTRUCTOR)
def term_table(file: str) -> Response:
    if file not in (CSV_FILE, WORKBOOK_FILE):
        abort(404)
    found = current_term().table
    return download(
        file, term_csv(found) if file == CSV_FILE else term_workbook(found, persistent_mistakes(found))
    )


@routes.get(f"{FILES}/printed/<file>")
@allow(Role.INSTRUCTOR)
def printed(name: str, file: str) -> Response:
    path = next((path for path in _class_files(name) if path.name == file), None) or abort(404)
    return send_file(path, _BYTES, as_attachment=True)


@routes.get(f"{FILES}/handed-in/<hand_in>")
@allow(Role.INSTRUCTOR)
def handed_in(name: str, hand_in: str) -> Response:
    events = (event for event in history_of(site.folder_of(name)) if isinstance(event, HandedIn))
    event = next((event for event in events if event.id == hand_in), None) or abort(404)
    file, content = handed_in_file(site.assignment(name), event)
    return download(file, content)


def _class_files(name: str) -> list[Path]:
    return list(takewhile(Path.exists, (class_file(site.folder_of(name), number) for number in count(1))))


@contextmanager
def _uploaded(field: str) -> Iterator[list[Path]]:
    """The files of a form, under their own names. A message names them as their sender knows them."""
    with TemporaryDirectory() as scratch:
        files = [file for file in request.files.getlist(field) if file.filename]
        paths = [Path(scratch, file_name(file.filename or "")) for file in files]
        if len({path.name.casefold() for path in paths}) < len(paths):
            raise GraderError("Two of the files have the same name. Upload them one at a time.")
        for file, path in zip(files, paths, strict=True):
            file.save(path)
        try:
            yield paths
        except GraderError as error:
            raise GraderError(str(error).replace(f"{scratch}{os.sep}", "")) from None
