"""The answer keys with worked solutions: a page for each student, or one PDF."""

from pathlib import Path
from tempfile import TemporaryDirectory

from grader.common.errors import GraderError
from grader.common.parallel import map_all
from grader.common.storage import write_whole
from grader.exports.request import Exported, ExportRequest
from grader.language import Language
from grader.tables.records import Student
from grader.views.pages import render_page
from grader.views.print.keys import key_page, key_pdf
from grader.views.print.pdf import compile_all, joined

_TASK = "Writing answer keys"


def export(request: ExportRequest) -> Exported:
    out = request.place("keys")
    if out.suffix.lower() in (".html", ".htm"):
        raise GraderError(
            "There is a page for each student, so give --out a folder, or a file that ends in .pdf."
        )
    paths = (
        (_one_pdf(request, out),)
        if out.suffix.lower() == ".pdf"
        else (_pages(request, out), out / "students")
    )
    return Exported(paths, ("These are the answers. Keep them apart from the handouts.",))


def _one_pdf(request: ExportRequest, out: Path) -> Path:
    assignment = request.assignment
    with TemporaryDirectory() as scratch:

        def write(name: str) -> Path:
            path = Path(scratch, f"{name}.pdf")
            path.write_bytes(key_pdf(assignment, assignment.printed_paper(name)))
            return path

        keys = compile_all(write, assignment.printed_sheets, _TASK, request.progress)
        write_whole(out, joined(map(Path.read_bytes, keys)))
    return out


def _pages(request: ExportRequest, out: Path) -> Path:
    assignment = request.assignment

    def write(name: str) -> None:
        write_whole(out / "students" / f"{name}.html", key_page(assignment, assignment.printed_paper(name)))

    map_all(write, assignment.printed_sheets, _TASK, request.progress)
    versions = [Student(version.name, f"Version {version.name}") for version in assignment.versions]
    listed = versions or assignment.students
    index = render_page("key/index.html", Language(), title=assignment.spec.title, students=listed)
    write_whole(out / "index.html", index)
    return out / "index.html"
