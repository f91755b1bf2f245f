"""One slip costs one part in the bank's exercises too."""

import pytest

from grader.assignment.assignment import open_assignment
from tests.classroom import Classroom, problem


class Student:
    def __init__(self, folder, exercise, wanted=lambda variant: True):
        self.room = Classroom(folder, problem(exercise=exercise), count=12)
        assignment = open_assignment(folder)
        self.id = next(student for student in assignment.enrolments if wanted(*assignment.variants(student)))
        self.variant, self.right = *assignment.variants(self.id), self.room.key(self.id)
        self.key = self.variant.keys.number

    def lost(self, *, alone=False, **answers):
        typed = {f"1.{part}": text for part, text in answers.items()}
        self.room.submit(self.id, typed if alone else self.right | typed)
        parts = self.room.grade()[self.id].parts
        return {part.id[2:]: part.mistake for part in parts if part.score < 1 and part.verdict != "blank"}

    def other(self, part):
        return "b" if self.right[f"1.{part}"] == "a" else "a"


def test_a_verdict_on_a_claim_follows_the_students_own_interval(tmp_path):
    student = Student(
        tmp_path,
        "coefficient-intervals",
        lambda variant: (
            abs(variant.keys.number("claimed") - variant.keys.number("b1"))
            > variant.keys.number("ci_b1").margin
        ),
    )
    wide = f"{student.key('b1')} ± {3 * student.key('ci_b1').margin}"
    assert student.lost(ci_b1=wide, claim=student.other("claim")).keys() == {"ci_b1"}
    assert student.lost(claim=student.other("claim")) == {"claim": "interval_misread"}


def test_a_miscounted_bar_does_not_cost_the_decision(tmp_path):
    def turns(variant):
        return variant.keys["decision"] and variant.keys["extreme"] + variant.keys["next_bars"] > 55

    student = Student(tmp_path, "permutation-test", turns)
    p = (student.key("extreme") + student.key("next_bars")) / 1000
    assert student.lost(p=p, decision="b", conclusion=student.other("conclusion")) == {"p": "bar_miscounted"}


@pytest.mark.parametrize(("alone", "lost"), [(False, {"p_f"}), (True, {"p_f", "reject_f"})])
def test_a_slip_on_printed_inputs_is_followed_if_other_numbers_are_right(tmp_path, alone, lost):
    student = Student(tmp_path, "anova-blanks", lambda v: "f" in v.draw.given and v.keys["reject_f"])
    assert student.lost(p_f=0.3393, reject_f="b", alone=alone).keys() == lost


def test_the_critical_value_follows_a_miscounted_n(tmp_path):
    student = Student(tmp_path, "read-r-output", lambda variant: variant.keys["n"] in range(12, 16))
    n = int(student.key("n")) - 2
    table = {8: 2.306, 9: 2.262, 10: 2.228, 11: 2.201}
    assert student.lost(n=n, t_crit=table[n - 2], alone=True) == {"n": "degrees_of_freedom_for_n"}
