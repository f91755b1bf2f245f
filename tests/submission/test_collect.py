import io
import os
import stat
import zipfile
from dataclasses import replace
from datetime import datetime

import pytest

from grader.assignment.sheet import Sheet, SheetPart, SheetProblem, sheet_json
from grader.assignment.template import answer_template
from grader.common import limits
from grader.common.errors import GraderError
from grader.submission.collect import collect as collect_sorted
from grader.submission.collect import sort_out
from grader.submission.gathering import handins
from grader.submission.gathering.search import search
from grader.tables.records import Student
from tests.tables.table_support import saved, zipped

STUDENTS = [
    Student("s001", "Ann Berg", "ann@u.example", {"canvas_id": "1001"}),
    Student("s002", "Bo Dahl", "bo@u.example", {"canvas_id": "1002"}),
    Student("007"),
]
PROBLEM = SheetProblem(1, "data-1.csv", {}, (SheetPart("1.b1", "number", 1), SheetPart("1.b0", "number", 1)))
SHEETS = {
    s.id: Sheet(s.id, (PROBLEM,), f"ABCD-{letter * 4}") for s, letter in zip(STUDENTS, "EFG", strict=True)
}
TEMPLATE = answer_template(SHEETS["s001"], {})
HANDOUT = {
    "sheet.html": "<html>",
    "sheet.pdf": "%PDF",
    "sheet.json": sheet_json(SHEETS["s001"]),
    "data-1.csv": "x,y\n1,2",
}
REVIEW = "review"
WORKSHEET = (
    "Identifier,Full name,ID number,Status,Grade,Last modified (submission)\n"
    'Participant 44,A. Nickname,007,Submitted for grading - 2 hours late,,"Monday, 2 March 2026, 2:05 PM"\n'
    "Participant 45,Bo Dahl,s002,No submission,,-\n"
)


def answers(student=None, slope=1, code=None):
    return f"student = {student or ''}\nsheet = {code or ''}\n1.b1 = {slope}\n"


def collect(paths, students, sheets):
    return collect_sorted(
        sort_out((found for path in dict.fromkeys(paths) for found in search(path)), students, sheets)
    )


def collected(tmp_path, files, students=STUDENTS):
    for name, content in files.items():
        saved(tmp_path / "in", name, content)
    collection = collect(
        [tmp_path / "in"], students, {s.id: SHEETS.get(s.id, Sheet(s.id, (PROBLEM,))) for s in students}
    )
    listed = {(note.student, note.reason) for note in collection.attention}
    assert all((s.student, s.review) in listed for s in collection.submissions.values() if s.review)
    return collection


def outcome(collection):
    """Each student's slope, or that they need review."""
    return {s.student: REVIEW if s.review else s.entries[0].text for s in collection.submissions.values()}


@pytest.mark.parametrize(
    "files",
    [
        {"answers.txt": answers("S001")},
        {"answers.txt": answers("ann@u.example")},
        {"answers.txt": answers("Berg, Ann")},
        {"answers.txt": answers(code="abcd eeee")},
        {"S001.TXT": answers()},
        {
            "assignment.toml": "",
            "results/grades.csv": "student,1.b1\ns001,0\n",
            "submissions/s001.txt": answers(),
        },
        {"hw1_s001 (2).txt": answers()},
        {"Ann Berg/answers.txt": answers()},
        {"week 2/s001/deep/answers_2026_12_02.txt": answers("s001", code="ABCD-EEEE")},
        {"all.zip": zipped({"s001.zip": zipped({"a/answers.txt": answers()}), "__MACOSX/._s001.zip": "x"})},
        {"all.zip": zipped({"s001\\answers.txt": answers()})},
        {"s001/answers.txt": answers(), **{f"s001/{name}": content for name, content in HANDOUT.items()}},
        {"answers.txt": answers("s001"), **HANDOUT},
        {"s001/answers.txt": TEMPLATE, "s001/answers (1).txt": answers("s001")},
        {
            "s001/a.txt": answers(),
            "s001/README.md": "1.b1 = 9",
            "s001/.git/x": "",
            ".gitkeep": "",
            "Thumbs.db": "",
        },
        {"s001.txt": answers(), "copy.txt": ("# again\r\n" + answers("s001")).encode("utf-16")},
        {"all.zip": zipped({"bergann_1001_77001_answers-1.txt": answers()})},
        {"all.zip": zipped({"anon_x1Yz9_77001_answers.txt": answers("s001")})},
        {"all.zip": zipped({"Ann Berg_44_assignsubmission_file/answers.txt": answers()})},
        {"Ann Berg_44_assignsubmission_file_/answers.txt": answers()},
        {"Participant_44_assignsubmission_file_answers.txt": answers("s001")},
    ],
    ids=lambda files: " ".join(files),
)
def test_an_ordinary_hand_in_is_graded_with_no_fuss(tmp_path, files):
    collection = collected(tmp_path, files)
    assert (outcome(collection), collection.attention) == ({"s001": "1"}, ())


@pytest.mark.parametrize(
    ("files", "expected", "reason"),
    [
        (
            {"s001.txt": answers("s001"), "s002.txt": answers("s001", 2)},
            {"s001": "1", "s002": REVIEW},
            "unclear whose",
        ),
        (
            {"s001.txt": answers(), "s002/s001.txt": answers("s001", 2)},
            {"s001": "1", "s002": REVIEW},
            "unclear whose",
        ),
        (
            {"a.txt": answers("s001", code="ABCD-FFFF")},
            {"s001": REVIEW, "s002": REVIEW},
            "code ABCD-FFFF says s002",
        ),
        ({"a.txt": answers("s001") + answers("s002")}, {"s001": REVIEW, "s002": REVIEW}, "unclear whose"),
        ({"a.txt": answers("s001"), "b.txt": answers("s001", 2)}, {"s001": REVIEW}, "`a.txt`, `b.txt`"),
        ({"a.txt": answers("s001", code="WXYZ-EEEE")}, {"s001": REVIEW}, "another assignment"),
        (
            {"s001/a.txt": answers(), "s001/b.txt": answers("s001", 2, "WXYZ-EEEE")},
            {"s001": "1"},
            "another assignment",
        ),
        ({"a.txt": answers("s999")}, {}, "`s999` is not on the roster"),
        ({"s001.txt": answers("s999")}, {"s001": REVIEW}, "`s999`, who is not on the roster"),
        ({"s001.txt": answers("s0001", code="ABCD-EEEE")}, {"s001": "1"}, "counts for s001"),
        ({"a.txt": answers()}, {}, "says whose it is"),
        ({"roster.csv": "id,name,year\ns001,Ann,1\ns002,Bo,2\n"}, {}, "No column of this table"),
        ({"s001.txt": ""}, {"s001": REVIEW}, "empty"),
        ({"a.txt": TEMPLATE}, {"s001": REVIEW}, "no answer"),
        ({"s001/sheet.html": "<html>"}, {"s001": REVIEW}, "Only the handout"),
        ({"a.json": '{"student": "s001", "1.b1": '}, {"s001": REVIEW}, "not valid JSON"),
        ({"s001.zip": b"PK\x03\x04", "s002.txt": answers()}, {"s001": REVIEW, "s002": "1"}, "damaged"),
        ({"s001/a.txt": answers(), "s001/working.pdf": "%PDF"}, {"s001": "1"}, "from a PDF"),
        ({"s001/a.txt": answers(), "s001/notes.txt": "b1 = 7"}, {"s001": "1"}, "Not read"),
        ({"s001/a.txt": answers(), "s001/fit.R": "b1 = 7"}, {"s001": "1"}, "not run"),
        (
            {
                "bergann_1001_701_a.txt": answers(),
                "dahlbo_1002_702_s001.txt": answers("s001", 2, "ABCD-EEEE"),
            },
            {"s001": "1", "s002": REVIEW},
            "Canvas user 1002 (dahlbo) says s002",
        ),
        ({"ekcy_1003_703_a.txt": answers("s001")}, {"s001": REVIEW}, "Canvas user 1003 (ekcy) uploaded it"),
        ({"Cy Ek_46_assignsubmission_file/a.txt": answers("s001")}, {"s001": REVIEW}, "uploaded it"),
        ({"Cy Ek_46_assignsubmission_file/a.pdf": ""}, {}, "grading worksheet beside the zip"),
        ({"x_1_701_a.txt": answers("007"), "y_2_702_a.txt": answers("007")}, {"007": "1"}, "do not pair up"),
        (
            {"bergann_1001_701_a.txt": answers(), "bergann_1001_702_b.txt": answers(slope=2)},
            {"s001": REVIEW},
            "latest",
        ),
        (
            {"s001.txt": answers(), "s002/all.csv": "student,1.b1\ns001,2\n"},
            {"s001": "1", "s002": REVIEW},
            "unclear",
        ),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, dict) else "",
)
def test_what_is_in_doubt_goes_to_the_instructor(tmp_path, files, expected, reason):
    collection = collected(tmp_path, files)
    assert outcome(collection) == expected
    assert any(reason in note.reason for note in collection.attention)


def test_an_id_that_a_spreadsheet_stripped_of_zeros_is_found(tmp_path):
    assert outcome(collected(tmp_path, {"form.csv": "student,1.b1\n7,1\n"})) == {"007": "1"}


def test_a_short_id_is_not_seen_in_a_course_number_or_a_copy_number(tmp_path):
    students = [Student("1"), Student("2"), Student("101")]
    collection = collected(tmp_path, {"stat 101/answers (2).txt": answers("1")}, students)
    assert (outcome(collection), collection.attention) == ({"1": "1"}, ())


@pytest.mark.parametrize(
    ("first", "second", "slope", "submitted"),
    [
        ("2026-03-02 10:00", "2026-03-02 09:00", "1", datetime(2026, 3, 2, 10)),
        ("3/2/2026 10:00", "3/13/2026 9:00", "2", datetime(2026, 3, 13, 9)),
        ("3/2/2026 10:00", "3/4/2026 9:00", "2", None),
        ("3/2/2026 10:00", "2/3/2026 10:00", REVIEW, None),
        ("2026-03-02 10:00", "2026-03-02 10:00", REVIEW, None),
        ("", "", REVIEW, None),
    ],
)
def test_the_latest_row_of_a_form_counts(tmp_path, first, second, slope, submitted):
    form = f"Timestamp,Email Address,1.b1\n{first},ann@u.example,1\n{second},ann@u.example,2\n"
    collection = collected(tmp_path, {"form.csv": form})
    assert outcome(collection) == {"s001": slope}
    assert collection.submissions["s001"].submitted == submitted
    assert bool(collection.attention) == (slope == REVIEW)


@pytest.mark.parametrize(
    ("senders", "expected"),
    [(("ann@u.example", "bo@u.example"), {"s001": "1", "s002": REVIEW}), (("", ""), {"s001": "2"})],
)
def test_a_row_under_a_classmates_id_is_noticed(tmp_path, senders, expected):
    form = "Timestamp,Email,Student,1.b1\n2026-03-02 9:00,{},s001,1\n2026-03-03 9:00,{},s001,2\n"
    collection = collected(tmp_path, {"form.csv": form.format(*senders)})
    assert outcome(collection) == expected
    assert {note.file for note in collection.attention} == {"form.csv, row 3"}


def test_a_later_canvas_download_replaces_an_earlier_one_in_any_order(tmp_path):
    paths = [
        saved(tmp_path, "b.zip", zipped({"bergann_1001_701_a.txt": answers()})),
        saved(tmp_path, "a.zip", zipped({"bergann_LATE_1001_702_a-1.txt": answers(slope=2)})),
    ]
    collection = collect(paths, STUDENTS, SHEETS)
    assert (outcome(collection), collection.submissions["s001"].late) == ({"s001": "2"}, True)
    assert collection == collect([*paths[::-1], paths[0]], STUDENTS, SHEETS)


def test_a_worksheet_links_participants_and_gives_the_time(tmp_path):
    files = {"A. Nickname_44_assignsubmission_file/a.txt": answers(), "z-grades.csv": WORKSHEET}
    collection = collected(tmp_path, files)
    submission = collection.submissions["007"]
    assert (outcome(collection), collection.attention) == ({"007": "1"}, ())
    assert (submission.submitted, submission.late) == (datetime(2026, 3, 2, 14, 5), True)


def test_a_worksheet_that_a_student_uploaded_is_not_believed(tmp_path):
    files = {"007.txt": answers(), "Bo Dahl_45_assignsubmission_file/grades.csv": WORKSHEET}
    assert not collected(tmp_path, files).submissions["007"].late


def test_two_students_may_share_a_code(tmp_path):
    sheets = SHEETS | {"s002": replace(SHEETS["s002"], code="ABCD-EEEE")}
    path = saved(tmp_path, "a.txt", answers("s002", code="ABCD-EEEE"))
    assert outcome(collect([path], STUDENTS, sheets)) == {"s002": "1"}


@pytest.mark.skipif(os.name == "nt", reason="links and pipes need POSIX")
def test_links_pipes_and_paths_that_lead_out_are_not_followed(tmp_path):
    outside = saved(tmp_path, "outside/s001.txt", answers())
    link = zipfile.ZipInfo("linked.txt")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    saved(
        tmp_path, "in/a.zip", zipped({"../s001.txt": answers(), "/s002.txt": answers(), link: str(outside)})
    )
    (tmp_path / "in/file.txt").symlink_to(outside)
    (tmp_path / "in/folder").symlink_to(outside.parent)
    os.mkfifo(tmp_path / "in/pipe.txt")
    collection = collected(tmp_path, {})
    assert (outcome(collection), len(collection.attention)) == ({}, 6)


def nested(depth):
    return zipped({"a.txt": answers()} if depth == 1 else {"inner.zip": nested(depth - 1)})


def expanding():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(limits.ZIP_INNER_BYTES // limits.ANSWER_FILE_BYTES + 1):
            archive.writestr(f"{number}.txt", bytes(limits.ANSWER_FILE_BYTES))
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "reason"),
    [
        ("s001.zip", lambda: nested(limits.ZIP_NESTING), "nested deeper than the limit of 3"),
        ("s001.zip", expanding, "unpacks to more than the limit of 50 MB"),
        ("s001.zip", lambda: b"PK\x01\x02" * (limits.ZIP_ENTRIES + 1), "more entries than the limit"),
        ("s001.txt", lambda: bytes(limits.ANSWER_FILE_BYTES + 1), "larger than the limit of 5 MB"),
    ],
)
def test_one_file_past_a_limit_does_not_stop_the_class(tmp_path, name, make, reason):
    collection = collected(tmp_path, {"all.zip": zipped({name: make(), "s002.txt": answers()})})
    assert outcome(collection) == {"s001": REVIEW, "s002": "1"}
    assert reason in collection.submissions["s001"].review


def test_our_own_fault_is_a_review_and_not_a_zero(tmp_path, monkeypatch):
    monkeypatch.setattr(handins, "read_file", lambda name, content: 1 / 0)
    assert "A fault in grader" in collected(tmp_path, {"s001.txt": answers()}).submissions["s001"].review


def test_a_path_that_does_not_exist_is_a_bad_call(tmp_path):
    with pytest.raises(GraderError, match="no such file or folder"):
        collect([tmp_path / "typo"], STUDENTS, SHEETS)
