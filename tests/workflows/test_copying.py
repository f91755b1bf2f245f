"""Copies are traced on short sheets too, and an honest slip is never taken for one."""

from grader.assignment.assignment import open_assignment
from tests.classroom import Classroom, problem


def test_a_copy_that_fits_a_miscopied_number_is_traced_and_earns_nothing(tmp_path):
    room = Classroom(tmp_path, problem(exercise="correlation-test"), count=2)
    assert room.key("s001")["1.df_rho"] != room.key("s002")["1.df_rho"]
    room.submit("s001", room.key("s002"))
    student = room.grade()["s001"]
    assert student.copied_from == "s002"
    assert [part.score for part in student.parts[:4]] == [0] * 4


def test_a_number_that_is_miscopied_into_a_classmates_flags_nobody(tmp_path):
    room = Classroom(tmp_path, problem(exercise="correlation-test"), count=12)
    assignment = open_assignment(tmp_path)
    by_size = {}
    for student in assignment.enrolments:
        by_size.setdefault(assignment.variants(student)[0].keys.rows, []).append(student)
    one, other, *_ = max(by_size.values(), key=len)
    room.submit(one, {part: room.key(other)[part] for part in ("1.df_rho", "1.se_r", "1.t_rho")})
    student = room.grade()[one]
    assert student.copied_from is None
    assert [part.verdict for part in student.parts[:3]] == ["correct", "wrong", "follow-through"]
