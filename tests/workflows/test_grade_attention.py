"""What a run must not pass over in silence, and what must not stop it."""

import pytest

from tests.classroom import Classroom, problem
from tests.tables.table_support import saved, zipped


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path / "hw", "points = 4\n" + problem(exercise="fit-line", ask=["b1", "b0"]))


def told(room):
    return [(item.student, item.file, item.reason) for item in room.graded.results.attention]


def test_no_csv_stops_the_class(room, monkeypatch):
    room.submit("s001", room.key("s001"))
    saved(room.folder / "submissions", "notes.csv", "```Status")
    assert room.grade()["s001"].score == 4 and [item[1] for item in told(room)] == ["notes.csv"]

    saved(room.folder / "submissions", "notes.csv", "Identifier,Status\nParticipant 1,Submitted\n")
    monkeypatch.setattr("grader.submission.gathering.platform_lists.read_times", None)
    assert room.grade()["s001"].score == 4 and [item[1] for item in told(room)] == ["notes.csv"]


@pytest.mark.parametrize("as_zip", [False, True])
def test_answers_in_a_readme(room, tmp_path, as_zip):
    files = {
        "README.md": "Hand in here.",
        "s001/README.md": "# Homework\n\n1.b1 = 0.27\n",
        "s002/README.md": "For example:\n1.b1 = 0.27\n",
        "s002/answers.txt": f"1.b1 = {room.key('s002')['1.b1']}",
        "s003/README.md": "# Homework\nDue: Friday\n",
    }
    for name, text in files.items():
        (tmp_path / "in" / name).parent.mkdir(exist_ok=True)
        saved(tmp_path / "in", name, text)
    students = room.grade(saved(tmp_path, "all.zip", zipped(files)) if as_zip else tmp_path / "in")
    assert [student.status for student in students.values()] == ["needs-review", "graded", "missing"]
    ((student, file, reason),) = told(room)
    assert student == "s001" and file.endswith("s001/README.md") and "another name" in reason
