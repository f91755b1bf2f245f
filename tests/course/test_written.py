"""Written parts: asking them, and marking them by hand."""

import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.assignment.assignment import open_assignment
from grader.assignment.problems import build_problem
from grader.assignment.spec import ProblemSpec
from grader.bank.library import Library
from grader.common import limits
from grader.common.errors import GraderError
from grader.grading.record.entries import Decision
from grader.views.feedback.page import feedback_page
from grader.views.feedback.text import feedback_text
from grader.views.print.keys import key_page
from grader.workflows.decide import decide
from grader.workflows.export import export
from grader.workflows.history import history_text
from grader.workflows.written import MarkGiven, hand_back, set_marks, write_workbooks, written_answers
from tests.course.support import (
    LINE,
    WHY,
    csv_rows,
    filled,
    graded,
    hand_in,
    rows_in,
    run,
    saved,
    scores,
    solved,
    started,
)

HOSTILE = '=HYPERLINK("http://example.invalid","x")\n<script>alert(1)</script> $x$ {b1} #let <r>x</r>'
WITH_REASONS = [
    name
    for name in Library().exercise_paths
    if any(p.optional for p in Library().as_written(name).part.values())
]


@pytest.fixture
def folder(tmp_path):
    folder = started(tmp_path / "hw", LINE + WHY, "---")
    for student in "s1", "s2":
        hand_in(folder, student, {"1.why": f"First line of {student}.\n\nb1 = 5 # still prose"})
    hand_in(folder, "s3")
    return folder


def workbook(folder, **options):
    (path,) = write_workbooks(folder, **options).paths
    return path


def labels(folder):
    return list(open_assignment(folder).paper("s1").sheet.labels)


def edit(folder, old, new):
    path = folder / "assignment.toml"
    path.write_text(path.read_text().replace(old, new))


def test_an_unmarked_answer_is_never_a_zero(folder):
    assert scores(folder) == ["needs-review", "needs-review", 4]
    decide(folder, None)
    assert scores(folder) == ["needs-review", "needs-review", 4]
    with pytest.raises(GraderError, match="no mark to accept"):
        decide(folder, [Decision("accept", subject=graded(folder).attention[0].id)])
    assert [row[3] for row in csv_rows(folder / "results" / "grades.csv")[1:]] == ["", "", "4"]


def test_a_blank_beside_a_file_that_we_cannot_read_goes_to_the_marker(folder):
    (folder / "submissions" / "s3.pdf").write_bytes(b"%PDF-1.4 the essay")
    assert [row["student"] for row in rows_in(workbook(folder))] == ["s1", "s2", "s3"]
    decide(folder, None)
    assert scores(folder)[2] == "needs-review"


def test_the_workbook_has_each_answer_with_its_question_rubric_and_own_keys(folder):
    for row in rows_in(workbook(folder)):
        slope = float(solved(folder, row["student"])["1.b1"])
        assert (row["part"], row["question"], row["out of"], row["score"]) == ("1e", "Why?", "4", "")
        assert row["answer"] == f"First line of {row['student']}.\n\nb1 = 5 # still prose"
        assert f"{slope:#.4g}" in row["rubric"].replace("−", "-")
        key = next(line for line in row["key values"].split("\n") if line.startswith("1c)"))
        assert float(key.rpartition(" ")[2].replace("−", "-")) == pytest.approx(slope, rel=1e-4)


@pytest.mark.parametrize(("typed", "earned"), [("2,5", 2.5), (2.5, 2.5), ("50 %", 2), ("Full", 4), (0, 0)])
def test_a_mark_and_its_comment_reach_the_student(folder, typed, earned):
    hand_back(folder, [filled(workbook(folder), {"s1": {"score": typed, "comment": "Say why."}})])
    assert scores(folder) == [4 + earned, "needs-review", 4]
    assignment, result = open_assignment(folder), graded(folder).students[0]
    assert result.parts[-1].override is None
    for feedback in feedback_page(assignment, result), feedback_text(assignment, result):
        assert "Say why." in feedback and "Not marked yet" not in feedback and "Mentions the" not in feedback


@pytest.mark.parametrize(
    ("typed", "cause"), [("5", "more than the 4"), ("good", "not a number"), ("-1", "not a")]
)
def test_one_bad_score_names_its_row_and_nothing_is_taken(folder, typed, cause):
    with pytest.raises(GraderError, match=rf"row 3 \(s2, 1e\).*{cause}"):
        hand_back(folder, [filled(workbook(folder), {"s1": {"score": "4"}, "s2": {"score": typed}})])
    assert scores(folder)[0] == "needs-review"


def test_two_markers_with_copies_of_one_workbook_overwrite_nothing(folder):
    path = workbook(folder)
    hand_back(folder, [filled(path, {"s1": {"score": "4"}})])
    second = filled(path, {"s1": {"score": "1"}, "s2": {"score": "2"}})
    assert "1 here, but 4" in run("mark", folder, second, status=1)
    assert scores(folder)[:2] == [8, 6]
    run("mark", folder, second, "--replace")
    assert scores(folder)[:2] == [5, 6]


def test_two_workbooks_that_disagree_in_one_command(folder):
    path = workbook(folder)
    both = [filled(path, {"s1": {"score": score}}, f"{score}.xlsx") for score in "41"]
    taken, _ = hand_back(folder, both)
    assert ([mark.score for mark, _ in taken.clashes], scores(folder)[0]) == (["1"], 8)


def test_a_row_that_was_left_alone_does_not_undo_a_later_mark(folder):
    hand_back(folder, [filled(workbook(folder), {"s1": {"score": "1"}})])
    old = workbook(folder, everything=True)
    hand_back(folder, [filled(old, {"s1": {"score": "3"}})])
    taken, _ = hand_back(folder, [filled(old, {"s2": {"score": "2"}})], replace=True)
    assert (len(taken.taken), len(taken.superseded), scores(folder)[:2]) == (1, 1, [7, 6])


def test_named_markers_share_the_answers_and_may_correct_their_own(folder):
    kim, lee = write_workbooks(folder, ["Kim", "Lee"]).paths
    assert [[row["student"] for row in rows_in(path)] for path in (kim, lee)] == [["s1"], ["s2"]]
    for score in "13":
        hand_back(folder, [filled(kim, {"s1": {"score": score}})])
    assert scores(folder)[0] == 7


def test_of_two_marks_at_the_same_moment_one_stands_and_the_other_is_told(folder):
    assignment, results = open_assignment(folder), graded(folder)
    ref = written_answers(assignment, results)[0].ref
    with ThreadPoolExecutor() as pool:
        done = list(
            pool.map(lambda score: set_marks(assignment, results, [MarkGiven(ref, score, by=score)]), "1234")
        )
    assert sorted(len(each.clashes) for each in done) == [0, 1, 1, 1]


@pytest.mark.parametrize("change", ["answer", "points"])
def test_a_mark_is_for_the_answer_and_the_points_that_the_marker_saw(folder, change):
    marked = filled(workbook(folder), {"s1": {"score": "1"}})
    if change == "answer":
        hand_in(folder, "s1", {"1.why": "A better answer."})
    else:
        edit(folder, "points = 4", "points = 8")
    taken, _ = hand_back(folder, [marked])
    assert (len(taken.outdated), scores(folder)[0]) == (1, "needs-review")


def test_a_new_answer_is_marked_again_but_a_new_number_leaves_the_mark(folder):
    hand_back(folder, [filled(workbook(folder), {"s1": {"score": "1"}, "s2": {"score": "1"}})])
    hand_in(folder, "s1", {"1.why": "A better answer."})
    (folder / "submissions" / "s2-again.txt").write_text("student = s2\n1.b0 = 98765\n")
    assert scores(folder)[:2] == ["needs-review", 4]
    hand_back(folder, [filled(workbook(folder), {"s1": {"score": "4"}})])
    assert scores(folder)[0] == 8 and not graded(folder).attention


def test_sorting_whole_rows_is_harmless_and_sorting_some_columns_is_refused(folder):
    first, second = rows_in(path := workbook(folder))
    with pytest.raises(GraderError, match="another row's"):
        hand_back(folder, [saved(path, [second | {"score": "1", "answer ref": first["answer ref"]}])])
    hand_back(folder, [saved(path, [second | {"score": "1"}, first | {"score": "2"}])])
    assert scores(folder)[:2] == [6, 5]


def test_a_workbook_that_is_half_filled_in_is_never_written_over(folder):
    path = workbook(folder)
    assert workbook(folder) == path
    filled(path, {"s1": {"score": "1"}}, path.name)
    assert workbook(folder) != path and rows_in(path)[0]["score"] == "1"


def test_the_workbook_is_no_hand_in(folder):
    with pytest.raises(GraderError, match="grader mark"):
        graded(folder, path := workbook(folder))
    filled(path, {"s3": {"score": "1"}}, "x.xlsx").rename(folder / "submissions" / "x.xlsx")
    assert any("grader mark" in item.reason for item in graded(folder).attention)


def test_prose_stays_text(folder):
    hand_in(folder, "s1", {"1.why": HOSTILE})
    hand_back(folder, [filled(workbook(folder), {"s1": {"score": "1", "comment": HOSTILE}})])
    path = workbook(folder, everything=True)
    assert (rows_in(path)[0]["answer"], rows_in(path)[0]["comment"]) == (HOSTILE, HOSTILE)
    sheet = zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet and b"hyperlink" not in sheet
    for page in "feedback", "students":
        html = (folder / "results" / page / "s1.html").read_text("utf-8")
        assert html.count("&lt;script&gt;alert(1)") >= 2 and "<script>alert" not in html


def test_a_long_answer_is_whole_and_one_past_the_limit_loses_nothing_else(folder):
    words = " ".join(f"w{number}" for number in range(1800))
    (
        hand_in(folder, "s1", {"1.why": words}),
        hand_in(folder, "s2", {"1.why": "x" * (limits.WRITTEN_LENGTH + 1)}),
    )
    rows = rows_in(workbook(folder))
    assert " ".join(row["answer"] for row in rows if row["student"] == "s1") == words
    assert "cut off at the limit" in next(row["answer"] for row in rows if row["student"] == "s2")
    assert any("x" * (limits.WRITTEN_LENGTH + 1) in line for line in history_text(folder, "s2"))
    second = graded(folder).students[1]
    assert (second.status, [part.score for part in second.parts[:4]]) == ("needs-review", [1] * 4)
    assert any("at most 10000 characters" in item.reason for item in graded(folder).attention)


def test_the_rubric_may_change_after_handing_out_but_not_the_question(folder):
    edit(folder, "Mentions", "Names")
    assert "Names the slope" in rows_in(workbook(folder))[0]["rubric"]
    assignment = open_assignment(folder)
    assert "Names the slope" in key_page(assignment, assignment.paper("s1"))
    assert not any("the slope," in path.read_text("utf-8") for path in folder.glob("handouts/s1/*"))
    edit(folder, "Why?", "How?")
    with pytest.raises(GraderError, match="`written parts` has changed"):
        graded(folder)


@pytest.mark.parametrize(("level", "shown"), [("full", True), ("hints", False)])
def test_a_model_answer_is_a_key(tmp_path, level, shown):
    why = WHY.replace("points", 'step = "It is so.", points')
    folder = started(tmp_path / "hw", f'feedback = "{level}"\n{LINE}{why}', "-")
    hand_in(folder, "s1", {"1.why": "Well."})
    assert "It is so." not in feedback_page(open_assignment(folder), graded(folder).students[0])
    result = decide(folder, [Decision("score", "s1", "1e", "1")])[1].results.students[0]
    assert ("It is so." in feedback_page(open_assignment(folder), result)) == shown


@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        (f'exercise = "fit-line"\nask = ["b1", "why", "b0"]\n{WHY}', ["1.b1", "1.why", "1.b0"]),
        (f'ask = ["b1"]\n{WHY}', ["1.b1", "1.why"]),
        (WHY, ["1.why"]),
        ('exercise = "compare-scatter"', ["1.strongest", "1.steepest", "1.curved"]),
        ('exercise = "compare-scatter"\nwritten = true', ["1.strongest", "1.steepest", "1.curved", "1.why"]),
        ('exercise = "slope-test"\nask = ["why", "p_b1"]', ["1.why", "1.p_b1"]),
        ('exercise = "prediction"\nask = ["pi_new"]\npart.why = { written = true }', ["1.pi_new", "1.why"]),
    ],
)
def test_ways_to_ask(tmp_path, problem, expected):
    assert labels(started(tmp_path / "hw", f"[[problem]]\n{problem}", "-")) == expected


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("part.why = { written = true }", "needs `text`"),
        ('part.why = { text = "Why?" }', "with `written = true`"),
        ("written = true", "no written part to add"),
        ('part."a b" = { written = true, text = "Why?" }', "name a written part"),
        ('part.why = { written = true, text = "Why?", rubric = "{slpe}" }', "placeholder"),
    ],
)
def test_a_faulty_written_part_is_named(tmp_path, keys, cause):
    with pytest.raises(GraderError, match=cause):
        started(tmp_path / "hw", LINE + keys, "-")


@pytest.mark.parametrize("name", WITH_REASONS)
def test_the_banks_written_parts_are_off_until_asked_for(tmp_path, name):
    for written in False, True:
        problem, _ = build_problem(ProblemSpec(exercise=name, written=written), Library(tmp_path), 4, "")
        assert {"why" in recipe.ask for recipe in problem.recipes.values()} == {written}


def test_an_own_exercise_with_a_written_part_can_be_verified_and_exported(tmp_path):
    own = tmp_path / "hw" / "exercises" / "own.toml"
    own.parent.mkdir(parents=True)
    own.write_text('title = "T"\ntext = "Fit."\n[part.b1]\n[part.why]\nwritten = true\ntext = "Why?"\n')
    run("verify", own, "--draws", 2)
    folder = started(tmp_path / "hw", '[[problem]]\nexercise = "own"', "-")
    assert labels(folder) == ["1.b1", "1.why"]
    assert any("essay question" in note for note in export(folder, "moodle-quiz").notes)


def test_prose_typed_into_the_form_reaches_the_marker(page, folder):
    page.goto((folder / "handouts" / "s3" / "sheet.html").as_uri())
    page.fill("textarea:visible", prose := f"{HOSTILE}\n>>>\nÆble = 1")
    with page.expect_download() as saving:
        page.locator(".bar button.primary").click()
    saving.value.save_as(folder / "submissions" / "s3.txt")
    assert rows_in(workbook(folder))[2]["answer"] == prose
