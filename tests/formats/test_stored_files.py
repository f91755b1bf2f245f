"""Each folder is a made-up class as a release stored it, and its name starts with its format.

Never regenerate or edit one. `1-downloads` and `2` were graded from a zip and a form that are gone.
Pages, PDFs and the handouts of all but the first student are left out.
"""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from grader.assignment import store
from grader.assignment.accounts import load_accounts
from grader.assignment.assignment import open_assignment
from grader.assignment.versioned import FORMAT, sealed
from grader.cli.app import app
from grader.common.errors import GraderError
from grader.exports.sent import load_sent
from grader.grading.history import HandedIn
from grader.grading.record.store import read_copy
from grader.grading.release import is_opened, is_released
from grader.grading.results import load_results, results_path
from grader.tables.records import Student
from grader.views.report.class_table import change_lines
from grader.workflows.attempts import attempts_of
from grader.workflows.export import export
from grader.workflows.generate import generate
from grader.workflows.grade import grade
from grader.workflows.history import history_of

HERE = Path(__file__).parent
FOLDERS = sorted(path.name for path in HERE.glob("[0-9]*"))
# Where today's marking is meant to differ from the release that stored the folder.
REMARKED = {"1-downloads": {"s002": 8}}


def copied(name, tmp_path):
    return shutil.copytree(HERE / name, tmp_path / "hw")


@pytest.fixture(params=FOLDERS)
def name(request):
    return request.param


@pytest.fixture
def stored(name, tmp_path):
    return copied(name, tmp_path)


def outline(student):
    parts = [(part.id, part.typed, part.override) for part in student.parts]
    decided = student.override, student.adjustment, student.penalty, student.comments
    return student.id, student.status, student.sheet, student.attachments, decided, parts


def test_every_format_has_a_folder():
    formats = {name: store.load_frozen(HERE / name).format for name in FOLDERS}
    assert formats == {name: int(name.partition("-")[0]) for name in FOLDERS}
    assert set(formats.values()) == set(range(1, FORMAT + 1))


def test_a_regrade_gives_the_stored_marks(name, stored):
    before, variants = load_results(stored), store.variants_path(stored).read_bytes()
    for _ in "the first run", "a run from the record alone":
        results = grade(stored).results
        scores = {student.id: student.score for student in before.students} | REMARKED.get(name, {})
        assert {student.id: student.score for student in results.students} == scores
        assert list(map(outline, results.students)) == list(map(outline, before.students))
        assert [(i.file, i.student) for i in results.attention] == [
            (i.file, i.student) for i in before.attention
        ]
        shutil.rmtree(stored / "results")
    assert store.variants_path(stored).read_bytes() == variants


def test_a_late_enrolment_keeps_the_stored_variants(stored):
    tables = {path: path.read_bytes() for path in stored.glob("handouts/*/data-*.csv")}
    before = store.load_frozen(stored)
    generate(stored, [Student("zz")])
    after = store.load_frozen(stored)
    assert (after.format, after.students[:-1], after.students[-1].student.id) == (
        FORMAT,
        before.students,
        "zz",
    )
    assert tables and tables == {path: path.read_bytes() for path in tables}
    assert grade(stored).results.students[-1].status == "missing"


@pytest.mark.parametrize("outline", ["sheet.json", "answers.txt"])
def test_check_reads_a_stored_handout(stored, outline):
    handout, answers = stored / "handouts/s001", stored / "answers.txt"
    part = load_results(stored).students[0].parts[0]
    template = (handout / "answers.txt").read_text("utf-8")
    answers.write_text(template.replace(f"{part.id} = ", f"{part.id} = {part.typed}"), "utf-8")
    options = ["--sheet", str(handout / outline)] * (outline == "sheet.json")
    result = CliRunner().invoke(app, ["check", str(answers), *options])
    assert result.exit_code == 0 and part.typed in result.output, result.output


def test_the_first_regrade_says_whose_score_changed_and_why(tmp_path):
    folder = copied("1-downloads", tmp_path)
    with pytest.raises(GraderError, match="upgrade"):
        export(folder, "junit")
    (line,) = list(change_lines(grade(folder).changes))[2:]
    assert line.startswith("- s002: 2 / 10 -> 8 / 10") and "row skipped" in line


def test_old_results_that_still_hold_are_exported_as_they_are(tmp_path):
    folder = copied("1", tmp_path)
    assert [student.score for student in load_results(folder).students] == [22, 18, 12]
    assert export(folder, "junit").paths and not (folder / "record").exists()


def test_a_late_file_adds_to_results_whose_downloads_are_gone(tmp_path):
    folder, late = copied("1-downloads", tmp_path), tmp_path / "s001.txt"
    late.write_text("1.b0 = -987.6\n")
    students = grade(folder, [late]).results.students
    assert [student.score for student in students] == [8, 8, None, 9, 8, 7]


def test_an_old_override_is_tied_to_the_points_that_it_was_set_on(tmp_path):
    folder = copied("1-downloads", tmp_path)
    path = folder / "assignment.toml"
    path.write_text(path.read_text("utf-8").replace("points = 10", "points = 100"), "utf-8")
    items = grade(folder).results.attention
    assert [item.student for item in items if item.kind == "reopened"] == ["s004", "s006"]


@pytest.mark.parametrize("graded_since", [False, True])
def test_a_changed_digit_in_old_variants_is_noticed(tmp_path, graded_since):
    folder = copied("1-downloads", tmp_path)
    if graded_since:
        grade(folder)
    path = store.variants_path(folder)
    variants = json.loads(path.read_bytes())
    variants["students"][-graded_since]["draws"][0]["data"]["y"][0] = "1" + "0" * 5
    path.write_text(json.dumps(variants), "utf-8")
    for command in grade, generate:
        with pytest.raises(GraderError, match="damaged"):
            command(folder)


def test_keys_may_be_missing_or_unknown_within_a_format(tmp_path):
    folder = copied("1", tmp_path)
    students = grade(folder).results.students
    stored = json.loads(results_path(folder).read_bytes())
    del stored["check"], stored["needs_record"], stored["students"][0]["comments"]
    results_path(folder).write_bytes(sealed(json.dumps(stored | {"later": 1}).encode()))
    assert load_results(folder).students == students


def test_a_stored_record_opens_whole(tmp_path):
    folder = copied("2", tmp_path)
    events = history_of(folder)
    handed = [(*event.students, event.state) for event in events if isinstance(event, HandedIn)]
    assert sorted(handed) == [
        ("s001", "kept"),
        ("s002", "kept"),
        ("s002", "kept"),
        ("s003", "kept"),
        ("s003", "withdrawn"),
        ("s004", "check"),
        ("s004", "kept"),
        ("s005", "kept"),
        ("s006", "kept"),
    ]
    decided = {event.decision.action for event in events if not isinstance(event, HandedIn)}
    assert decided == {"withdraw", "extend", "score", "comment", "adjust"}
    students = grade(folder).results.students
    assert [student.score for student in students] == [8, 5.25, None, 7, 5.4, None]
    assert read_copy(folder, students[3].attachments[0].copy).endswith(b"made up")
    assert attempts_of(open_assignment(folder), "s004").left == 0
    assert is_opened(folder) and is_released(folder)


def test_stored_accounts_and_exported_scores_open_whole():
    accounts = load_accounts(HERE / "2").values()
    assert [(each.user, each.student, each.candidates) for each in accounts] == [
        ("11", "s001", ()),
        ("15", "", ("s005",)),
    ]
    sent = {student: [each.points for each in own] for student, own in load_sent(HERE / "2").scores.items()}
    assert sent == {"s001": [8], "s002": [5.25], "s004": [7], "s005": [5.4]}


@pytest.mark.parametrize(
    ("name", "command", "file"), [("2", "mark", "marking"), ("2-quiz", "enter", "entry")]
)
def test_a_stored_workbook_is_recognised_and_adds_nothing_twice(stored, command, file):
    before = history_of(stored)
    result = CliRunner().invoke(app, [command, str(stored), str(stored / f"private/{file}.xlsx")])
    assert result.exit_code < 2 and history_of(stored) == before, result.output
