"""Copies are traced on short sheets too."""

from grader.assignment.assignment import open_assignment
from tests.classroom import Classroom, problem


def test_a_copy_of_three_numbers_is_traced_and_earns_nothing(tmp_path):
    room = Classroom(tmp_path, problem(exercise="correlation-test"), count=2)
    assert room.key("s001")["1.df_rho"] != room.key("s002")["1.df_rho"]
    room.submit("s001", room.key("s002"))
    student = room.grade()["s001"]
    assert student.copied_from == "s002"
    assert [part.score for part in student.parts[:4]] == [0] * 4


def test_a_copied_number_that_matches_a_mistake_still_counts_as_evidence(tmp_path):
    room = Classroom(tmp_path, problem(exercise="back-transform", ask=["y_hat", "y_hat_back"]), count=12)
    assignment = open_assignment(tmp_path)
    by_case = {assignment.variants(student)[0].draw.case: student for student in assignment.enrolments}
    # The other base of logarithms is a named mistake.
    room.submit(by_case["natural"], room.key(by_case["common"]))
    student = room.grade()[by_case["natural"]]
    assert student.parts[1].mistake == "wrong_base"
    assert student.copied_from == by_case["common"]
