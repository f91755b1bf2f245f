import zipfile

import pytest

from grader.assignment.assignment import open_assignment
from grader.common.errors import GraderError
from grader.exports.request import exports_folder
from grader.workflows.history import history_of
from grader.workflows.transfers import file_name, grade_uploads, handed_in_file, packed_export
from tests.classroom import Classroom, problem


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path / "hw1", problem(ask=["b1", "b0"]))


def answers(room, student):
    lines = [f"student = {student}", *(f"{part} = {text}" for part, text in room.key(student).items())]
    return "\n".join(lines).encode()


def upload(room, name, content):
    (path := room.folder.parent / name).write_bytes(content)
    return grade_uploads(room.folder, [path]).results


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ("Søren Ågren_12_assignsubmission_file.txt", "Søren Ågren_12_assignsubmission_file.txt"),
        ("C:\\Users\\me\\all.zip", "all.zip"),
        ("../../assignment.toml", "assignment.toml"),
        (".hidden: what?.txt", "hidden_ what_.txt"),
    ],
)
def test_a_name_keeps_its_words_and_loses_its_path(sent, kept):
    assert file_name(sent) == kept


@pytest.mark.parametrize("sent", ["", "..", "a/", "å" * 150])
def test_a_name_that_cannot_be_stored_is_refused(sent):
    with pytest.raises(GraderError, match="Rename the file"):
        file_name(sent)


def test_two_students_files_of_one_name_both_count_when_the_uploads_are_gone(room):
    upload(room, "answers.txt", answers(room, "s001"))
    upload(room, "answers.txt", answers(room, "s002"))
    assert not (room.folder / "private" / "uploads").exists()
    assert [result.percent for result in room.grade().values()] == [100, 100, None]
    assert not room.graded.results.attention


def test_a_broken_download_is_settled_by_uploading_it_again(room, tmp_path):
    with zipfile.ZipFile(whole := tmp_path / "whole.zip", "w") as archive:
        archive.writestr("s001.txt", answers(room, "s001"))
    assert upload(room, "all.zip", whole.read_bytes()[:60]).attention
    results = upload(room, "all.zip", whole.read_bytes())
    assert not results.attention and results.students[0].percent == 100


def test_every_kind_of_hand_in_can_be_fetched_as_it_came(room):
    files = {"s001.txt": answers(room, "s001"), "s002.pdf": b"%PDF-1.4 \xff", "s003.pdf": b"%PDF-1.5 \xfe"}
    (room.folder / "submissions" / "s003.pdf").write_bytes(files["s003.pdf"])
    for name in "s001.txt", "s002.pdf":
        upload(room, name, files[name])
    assignment = open_assignment(room.folder)
    assert dict(handed_in_file(assignment, event) for event in history_of(room.folder)) == files


def test_an_export_that_is_a_folder_comes_as_one_zip_and_names_who_is_left_out(room):
    room.submit("s001", room.key("s001"))
    room.submit("s002", {"1.b1": "1 or 2"})
    room.grade()
    packed = packed_export(room.folder, "feedback")
    assert packed.files == ("feedback.zip",)
    assert {item.student for item in packed.open_items} == {"s002"}
    names = zipfile.ZipFile(exports_folder(room.folder) / "feedback.zip").namelist()
    assert names == ["feedback-s001.html", "mail-merge.csv", "mail-merge.xlsx"]
