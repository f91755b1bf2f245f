"""The folder that each student is handed."""

import csv
import io
from pathlib import Path

from grader.assignment.assignment import Assignment, Paper
from grader.assignment.sheet import sheet_json
from grader.assignment.template import answer_template
from grader.bank.display import display
from grader.bank.exhibits import DataTable
from grader.common.storage import write_whole
from grader.formulas.typeset import plain
from grader.language import Language


def handout_folder(folder: Path, student: str) -> Path:
    return folder / "handouts" / student


def handout_files(assignment: Assignment, paper: Paper) -> dict[str, str]:
    language, files, prompts = assignment.language, {}, {}
    for problem, variant in zip(paper.sheet.problems, paper.variants, strict=True):
        shown = display(variant, language)
        for part, question in zip(problem.parts, shown.questions, strict=True):
            prompts[part.id] = plain(question.prompt, language, variant.problem.book)
        for exhibit in shown.exhibits:
            if problem.data and isinstance(exhibit, DataTable):
                files[problem.data] = data_csv(exhibit, language)
    return files | {
        "sheet.json": sheet_json(paper.sheet),
        "answers.txt": answer_template(paper.sheet, prompts),
    }


def write_handout(assignment: Assignment, student: str) -> None:
    for name, content in handout_files(assignment, assignment.paper(student)).items():
        write_whole(handout_folder(assignment.folder, student) / name, content)


def data_csv(table: DataTable, language: Language) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=language.separator, lineterminator="\n")
    writer.writerows([table.columns, *zip(table.x, table.y, strict=True)])
    return text.getvalue()
