"""Writing the handouts, and for paper each student's PDF, one file for the class, and the keys."""

import shutil
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

from grader.assignment.assignment import Assignment
from grader.assignment.handout_paths import (
    SHEET_PDF,
    class_file,
    handout_folder,
    keys_folder,
    versions_folder,
)
from grader.bank.exhibits.tables import LONGEST_PRINTED_TABLE
from grader.common.parallel import map_all
from grader.common.progress import Progress
from grader.common.storage import DRAFTS, write_whole
from grader.common.text import some_of
from grader.views.print.keys import key_page, key_pdf
from grader.views.print.pdf import compile_all, is_printable, joined
from grader.views.print.sheet import sheet_pdf
from grader.views.sheet.handouts import handout_files
from grader.views.sheet.page import shown_sheet

# Joining takes memory for every sheet, so a larger class is printed from several files.
SHEETS_A_FILE = 1000


def write_handouts(assignment: Assignment, progress: Progress, only: Sequence[str] = ()) -> None:
    folder = assignment.folder

    def write(student: str) -> None:
        for name, content in handout_files(assignment, assignment.paper(student)).items():
            write_whole(handout_folder(folder, student) / name, content, drafts=_drafts(folder))

    for left in *_drafts(folder).glob(DRAFTS), *folder.glob(f"handouts/*/{DRAFTS}"):
        left.unlink()
    map_all(write, list(only or assignment.enrolments), "Writing handouts", progress)


def _drafts(folder: Path) -> Path:
    """What a killed run leaves must not be handed out."""
    return folder / "private"


def remove_printouts(folder: Path) -> None:
    """Those that lie outside `handouts/`."""
    _remove_class_files(folder)
    for printed in filter(Path.exists, (keys_folder(folder), versions_folder(folder))):
        shutil.rmtree(printed)


def write_pdfs(assignment: Assignment, progress: Progress) -> list[Path]:
    """Returns the files to print the class from."""
    folder, language = assignment.folder, assignment.language

    def write(name: str) -> Path:
        paper, path = assignment.printed_paper(name), handout_folder(folder, name) / SHEET_PDF
        if assignment.versions:
            path = versions_folder(folder) / f"{name}.pdf"
            write_whole(keys_folder(folder) / path.name, key_pdf(assignment, paper))
        write_whole(path, sheet_pdf(shown_sheet(assignment, paper), language), drafts=_drafts(folder))
        write_whole(keys_folder(folder) / f"{name}.html", key_page(assignment, paper))
        return path

    # If this run is cut short, no file that lacks the newest students is left to be printed.
    _remove_class_files(folder)
    made = compile_all(write, assignment.printed_sheets, "Making PDFs", progress)
    # Versions take turns in the pile, so that neighbours get different ones.
    sheets = list(islice(cycle(made), len(assignment.enrolments)))
    files = []
    for number, start in enumerate(range(0, len(sheets), SHEETS_A_FILE), 1):
        files.append(class_file(folder, number))
        write_whole(files[-1], joined(map(Path.read_bytes, sheets[start : start + SHEETS_A_FILE])))
    return files


def version_notes(assignment: Assignment) -> Iterator[str]:
    folder = assignment.folder
    if assignment.versions:
        yield f"Each version is also in {versions_folder(folder)}. After the quiz, run: grader enter {folder}"
    for version in assignment.versions[:1]:
        for number, variant in enumerate(assignment.shared_paper(version).variants, 1):
            if variant.has_data_file and variant.draw.data.rows > LONGEST_PRINTED_TABLE:
                yield f"Problem {number} has too many rows to print, so it cannot be done on paper."


def unprintable_notes(assignment: Assignment) -> list[str]:
    """A warning if the PDFs show a name or the title as boxes."""
    lacking = [
        student.id for student in assignment.students if not is_printable(f"{student.name} {student.id}")
    ]
    what = [f"the name of {some_of(lacking)}"] * bool(lacking)
    what += ["the title"] * (not is_printable(assignment.spec.title))
    if not what:
        return []
    return [
        f"This computer has no font for some letters in {' and '.join(what)}, so the PDFs show boxes there. "
        "Install a font for that script, such as one of the Noto fonts, and generate again."
    ]


def _remove_class_files(folder: Path) -> None:
    for path in class_file(folder), *class_file(folder).parent.glob("class-sheets-[0-9]*.pdf"):
        path.unlink(missing_ok=True)
