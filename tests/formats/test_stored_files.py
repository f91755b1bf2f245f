"""Each numbered folder is a made-up class as that format stored it. Never regenerate one."""

import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from grader.assignment import store
from grader.cli.app import app
from grader.grading.results import load_results
from grader.workflows.generate import generate, numbered_students
from grader.workflows.grade import grade


@pytest.fixture(params=[1])
def stored(request, tmp_path):
    return shutil.copytree(Path(__file__).parent / str(request.param), tmp_path / "hw")


def marks(results):
    return [
        (student.id, student.score, student.override, [(p.id, p.verdict, p.score) for p in student.parts])
        for student in results.students
    ]


def test_a_regrade_gives_the_stored_marks(stored):
    before = load_results(stored)
    graded = grade(stored)
    assert [student.score for student in before.students] == [22, 18, 12]
    assert marks(graded.results) == marks(before)
    assert graded.changes == () and graded.results.attention == ()


def test_a_late_enrolment_keeps_the_stored_variants(stored):
    data = stored / "handouts/s001/data-2.csv"
    before, table = store.load_frozen(stored), data.read_bytes()
    generate(stored, numbered_students(4))
    after = store.load_frozen(stored)
    assert (after.students[:3], len(after.students)) == (before.students, 4)
    assert data.read_bytes() == table


@pytest.mark.parametrize("outline", ["sheet.json", "answers.txt"])
def test_check_reads_a_stored_handout(stored, outline):
    answers, handout = stored / "submissions/s001.txt", stored / "handouts/s001"
    options = ["--sheet", str(handout / outline)] if outline == "sheet.json" else []
    if not options:
        comment = (handout / outline).read_text("utf-8").splitlines()[-1]
        answers.write_text(answers.read_text("utf-8") + comment, "utf-8")
    result = CliRunner().invoke(app, ["check", str(answers), *options])
    assert result.exit_code == 0 and "Læst: 20." in result.output, result.output
