"""One sheet and one hand-in for a group."""

import zipfile

import pytest

from grader.assignment.assignment import open_assignment
from grader.common.errors import GraderError
from grader.grading.record.entries import Decision
from grader.grading.record.typed import add_hand_in, keep_attachment
from grader.tables.records import Student
from grader.tables.roster import read_roster
from grader.workflows.decide import decide
from grader.workflows.export import export
from grader.workflows.generate import generate
from grader.workflows.written import MarkGiven, set_marks, written_answers
from tests.course.support import (
    LINE,
    WHY,
    WRONG,
    answer_file,
    code,
    csv_rows,
    graded,
    hand_in,
    regroup,
    scores,
    solved,
    started,
)

GROUPS = "groups = true\n" + LINE
ONE_WRONG = {"1.b0": WRONG}


@pytest.fixture
def folder(tmp_path):
    return started(tmp_path / "hw", GROUPS, "AABB-")


def test_members_share_a_sheet_and_any_one_hands_in(folder):
    assert solved(folder, "s1") == solved(folder, "s2") != solved(folder, "s3") != solved(folder, "s5")
    assert "Group A: s1, s2." in (folder / "handouts" / "s2" / "sheet.html").read_text("utf-8")
    hand_in(folder, "s2"), hand_in(folder, "s3", ONE_WRONG)
    assert scores(folder) == [4, 4, 3, 3, "missing"]
    assert not graded(folder).attention


@pytest.mark.parametrize(
    ("name", "owner_lines"),
    [
        ("s2.txt", "student = s1\nsheet = {A}"),
        ("s2.txt", "student = s1"),
        ("answers.txt", "sheet = {A}"),
        ("answers.txt", "student = s1\nstudent = s2"),
        ("A_17_assignsubmission_file/answers.txt", "student = s2\nsheet = {A}"),
    ],
)
def test_a_file_may_name_any_member(folder, name, owner_lines):
    path = folder / "submissions" / name
    path.parent.mkdir(exist_ok=True)
    lines = (f"{part} = {text}" for part, text in solved(folder, "s1").items())
    path.write_text("\n".join([owner_lines.format(A=code(folder, "s1")), *lines]))
    assert scores(folder) == [4, 4, "missing", "missing", "missing"]
    assert not graded(folder).attention


def test_a_later_correction_from_another_member_counts_for_all(folder):
    hand_in(folder, "s1", ONE_WRONG)
    graded(folder)
    add_hand_in(folder, "s2", {"1.b0": solved(folder, "s2")["1.b0"]})
    assert scores(folder)[:2] == [4, 4]


def test_members_who_hand_in_different_answers_at_once_all_wait(folder):
    hand_in(folder, "s1"), hand_in(folder, "s2", ONE_WRONG)
    assert scores(folder)[:2] == ["needs-review"] * 2
    decide(folder, [Decision("withdraw", subject="s2.txt")])
    assert scores(folder)[:2] == [4, 4]


def test_another_groups_sheet_is_no_grade_for_either(folder):
    (folder / "submissions" / "s3.txt").write_text(answer_file(folder, "s1", solved(folder, "s1")))
    assert scores(folder)[2:4] == ["needs-review"] * 2
    assert 4 not in scores(folder)


def test_copying_is_traced_between_groups_and_never_within_one(tmp_path):
    folder = started(tmp_path / "hw", 'groups = true\n[[problem]]\nexercise = "fit-line"\n', "AABBCC")
    nearly = {part: f"{float(text) * 1.008:.6g}" for part, text in solved(folder, "s1").items()}
    hand_in(folder, "s1", nearly), hand_in(folder, "s2", nearly), hand_in(folder, "s3", solved(folder, "s5"))
    results = graded(folder)
    assert [each.copied_from for each in results.students] == [None, None, "s5", "s5", None, None]
    _, after = decide(folder, [Decision("accept", subject=results.attention[0].id)])
    assert not after.results.attention


@pytest.mark.parametrize(
    ("decision", "group", "expected"),
    [
        (Decision("adjust", "s1", value="-1"), None, [2, 3]),
        (Decision("score", "s1", value="1"), None, [1, 3]),
        (Decision("score", "s1", value="excused"), None, ["excused", 3]),
        (Decision("score", "s1", "1d", "full"), None, [4, 4]),
        (Decision("score", "s1", "1d", "full"), False, [4, 3]),
        (Decision("adjust", "s1", value="-1"), True, [2, 2]),
    ],
)
def test_whom_a_decision_is_for(folder, decision, group, expected):
    hand_in(folder, "s2", ONE_WRONG), hand_in(folder, "s3", ONE_WRONG)
    made, _ = decide(folder, [decision], group=group)
    assert scores(folder)[:4] == [*expected, 3, 3]
    decide(folder, [Decision("withdraw", subject=made[0].id)])
    assert scores(folder)[:4] == [3] * 4


def test_a_student_follows_the_roster_until_work_is_handed_in(folder):
    assert "new sheet to those who changed groups: s2" in regroup(folder, "ABBB-")
    assert solved(folder, "s2") == solved(folder, "s3")
    hand_in(folder, "s1"), hand_in(folder, "s3", ONE_WRONG)
    assert scores(folder)[:4] == [4, 3, 3, 3]


@pytest.mark.parametrize("is_graded", [False, True])
@pytest.mark.parametrize(("sender", "expected"), [("s1", 4), ("s3", "missing")])
def test_a_new_roster_changes_no_grade_for_work_that_is_done(folder, sender, expected, is_graded):
    hand_in(folder, sender)
    if is_graded:
        graded(folder)
    notes = regroup(folder, "ABBB-" + "AB"[sender == "s3"])
    assert "keep their group here" in notes and "sheet of their own" in notes
    assert (scores(folder)[1], scores(folder)[5]) == (expected, "missing")


def test_groups_stay_once_the_deadline_has_passed(tmp_path):
    folder = started(tmp_path / "hw", "late = { deadline = 2020-01-01 }\n" + GROUPS, "AABB")
    assert "the deadline has passed" in regroup(folder, "ABBB")
    assert code(folder, "s2") == code(folder, "s1")


@pytest.mark.parametrize(("old", "new", "expected"), [({}, ONE_WRONG, [4, 4, 3]), (ONE_WRONG, {}, [3, 4, 4])])
def test_one_who_is_moved_after_handing_in_gets_the_better_grade(folder, old, new, expected):
    add_hand_in(folder, "s2", solved(folder, "s2") | old)
    regroup(folder, "ABBB-", regroup=True)
    assert scores(folder)[:3] == [expected[0]] * 2 + ["missing"]
    hand_in(folder, "s3", new)
    assert scores(folder)[:3] == expected
    run_with_pages = decide(folder, [Decision("comment", "s2", value="Seen.")])[1]
    assert not run_with_pages.results.attention


def test_work_on_the_sheet_that_a_student_had_before_still_counts(folder):
    alone = answer_file(folder, "s5", solved(folder, "s5"))
    regroup(folder, "AABBB")
    (folder / "submissions" / "s5.txt").write_text(alone)
    assert scores(folder)[2:] == ["missing", "missing", 4]


def test_a_mover_keeps_the_mark_of_each_groups_written_answer(tmp_path):
    folder = started(tmp_path / "hw", GROUPS + WHY, "AABB")
    hand_in(folder, "s1", {"1.why": "Ours."}), hand_in(folder, "s3", {"1.why": "Theirs."})
    regroup(folder, "ABBB", regroup=True)
    assignment = open_assignment(folder)
    for _ in range(2):
        results = graded(folder)
        waiting = [answer for answer in written_answers(assignment, results) if not answer.score]
        set_marks(
            assignment,
            results,
            [MarkGiven(each.ref, "3" if each.text == "Ours." else "1") for each in waiting],
        )
    assert scores(folder) == [7, 7, 5, 5]


def test_an_attachment_is_the_whole_groups(tmp_path):
    folder = started(tmp_path / "hw", GROUPS + WHY, "AA")
    add_hand_in(
        folder, "s2", solved(folder, "s2"), attachments=[keep_attachment(folder, "1.why", "a.png", b"x")]
    )
    (answer,) = written_answers(open_assignment(folder), graded(folder))
    assert (len(answer.results), answer.attachments[0].name) == (2, "a.png")


def test_each_member_gets_their_own_row_and_feedback_in_moodle(tmp_path):
    folder = tmp_path / "hw"
    folder.mkdir()
    (folder / "assignment.toml").write_text(GROUPS)
    people = {"s1": "Ann Madeup", "s2": "Ben Invented"}
    generate(folder, [Student(s, name, f"{s}@example.edu", group="A") for s, name in people.items()], seed=1)
    hand_in(folder, "s1", name="Ben Invented_12_assignsubmission_file/answers.txt")
    decide(folder, [Decision("adjust", "s1", value="-2")])
    _, archive = export(folder, "moodle").paths
    assert zipfile.ZipFile(archive).namelist() == ["s2_12_assignsubmission_file_/feedback.html"]
    worksheet = tmp_path / "worksheet.csv"
    worksheet.write_text(
        "Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade)\n"
        "Participant 11,Ann Madeup,s1@example.edu,Submitted for grading,A,,4.00,Yes,-,-\n"
        "Participant 12,Ben Invented,s2@example.edu,Submitted for grading,A,,4.00,Yes,-,-\n"
    )
    table, archive = export(folder, "moodle", into=worksheet).paths
    assert [row[5] for row in csv_rows(table)[1:]] == ["2.00", "4.00"]
    assert [name[:5] for name in zipfile.ZipFile(archive).namelist()] == ["s1_11", "s2_12"]


@pytest.mark.parametrize("heading", ["group", "Groups", "Gruppe", "Grupp", "Team no."])
def test_the_rosters_group_column(tmp_path, heading):
    path = tmp_path / "roster.csv"
    path.write_text(f"id,{heading}\ns1,Team  1\ns2,\ns3,-\ns4,No groups\ns5,0\n")
    assert [student.group for student in read_roster(path)] == ["Team 1", "", "", "", "0"]


def test_a_roster_without_groups_starts_none_and_ends_none(folder, tmp_path):
    regroup(folder, "-----")
    assert code(folder, "s1") == code(folder, "s2")
    with pytest.raises(GraderError, match="column headed `group`"):
        started(tmp_path / "other", GROUPS, "--")


def test_groups_cannot_be_turned_off_after_handing_out(folder):
    (folder / "assignment.toml").write_text(LINE)
    with pytest.raises(GraderError, match="`groups` has changed"):
        graded(folder)


def test_each_member_gets_the_grade_in_canvas_and_in_the_mail_merge(tmp_path):
    folder = tmp_path / "hw"
    folder.mkdir()
    (folder / "assignment.toml").write_text(GROUPS)
    students = [
        Student(f"s{n}", f"Made Up{n}", aliases={"canvas_id": f"700{n}"}, group="Team A") for n in (1, 2)
    ]
    generate(folder, students, seed=1)
    hand_in(folder, "s1", ONE_WRONG, name="teama_7002_55001_answers.txt")
    assert scores(folder) == [3, 3]
    table, archive = export(folder, "canvas").paths
    assert [(row[1], row[-1]) for row in csv_rows(table)[-2:]] == [("7001", "3.00"), ("7002", "3.00")]
    assert ["_7002_" in name for name in zipfile.ZipFile(archive).namelist()] == [True]
    export(folder, "feedback")
    assert len(list(folder.glob("results/exports/feedback/feedback-*.html"))) == 2


def test_a_group_that_is_renamed_keeps_the_work_on_its_old_sheet(folder):
    old = answer_file(folder, "s1", solved(folder, "s1"))
    regroup(folder, "ZZBB-")
    (folder / "submissions" / "s1.txt").write_text(old)
    assert scores(folder)[:3] == [4, 4, "missing"]


def test_a_mover_with_no_work_is_pointed_out_if_the_old_group_has_some(folder):
    regroup(folder, "ABBB-")
    hand_in(folder, "s1")
    (item,) = graded(folder).attention
    assert item.student == "s2" and "group that they have left" in item.reason


@pytest.mark.parametrize(("apart", "expected"), [("1", 5), ("excused", 8)])
def test_a_groups_mark_leaves_the_member_who_was_set_apart(tmp_path, apart, expected):
    folder = started(tmp_path / "hw", GROUPS + WHY, "AAA")
    hand_in(folder, "s1", {"1.why": "Ours."})
    decide(folder, [Decision("score", "s3", "1.why", apart)], group=False)
    assignment = open_assignment(folder)
    for score in "2", "3":
        results = graded(folder)
        (answer,) = written_answers(assignment, results)
        set_marks(assignment, results, [MarkGiven(answer.ref, score)])
    assert scores(folder) == [7, 7, expected]


@pytest.mark.parametrize(
    ("old", "new", "groups", "pointed_out"),
    [
        ({}, ONE_WRONG, "ABBB-", ["s2"]),
        ({}, ONE_WRONG, "CBBB-", ["s2"]),
        ({}, {}, "ABBB-", []),
        (ONE_WRONG, {}, "ABBB-", []),
    ],
)
def test_better_work_that_lay_on_a_platform_during_a_move_is_pointed_out(
    folder, old, new, groups, pointed_out
):
    uploaded = answer_file(folder, "s1", solved(folder, "s1") | old)
    regroup(folder, groups)
    (folder / "submissions" / "s1.txt").write_text(uploaded)
    hand_in(folder, "s3", new)
    assert [item.student for item in graded(folder).attention] == pointed_out


def test_what_the_old_group_types_in_after_a_move_is_not_the_movers(folder):
    regroup(folder, "ABBB-")
    add_hand_in(folder, "s1", solved(folder, "s1"))
    hand_in(folder, "s3", ONE_WRONG)
    assert scores(folder)[:2] == [4, 3] and not graded(folder).attention


def test_answers_to_a_sheet_that_nobody_has_any_more_are_pointed_out(tmp_path):
    folder = started(tmp_path / "hw", GROUPS, "AA-")
    lines = [f"{part} = {text}" for part, text in solved(folder, "s3").items()]
    regroup(folder, "AAA")
    (folder / "submissions" / "s3.txt").write_text("\n".join(lines))
    items = graded(folder).attention
    assert [item.student for item in items] == ["s1", "s2", "s3"]
    assert "from before the groups were changed" in items[0].reason
