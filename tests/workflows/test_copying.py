"""Copies are traced on short sheets too."""

from fractions import Fraction

import pytest

from grader.assignment.assignment import open_assignment
from grader.grading.copying import KeyIndex
from grader.marking.typed import Digits
from grader.solver.ranges import Range
from grader.submission.answers import Number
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


def test_a_short_guess_that_hits_a_round_key_is_only_as_rare_as_its_last_digit():
    index, key = KeyIndex({"s001": {"mean": 27.0}}, None), Range((27.0,), (27.0,), (27.0,))
    short, full = (Digits(Number(Fraction(27), Fraction(1, 10**n), 2 + n), 4) for n in (1, 2))
    assert index._chance("mean", short, key) == pytest.approx(0.1 / 27)
    assert index._chance("mean", full, key) == pytest.approx(0.01 / 27)
