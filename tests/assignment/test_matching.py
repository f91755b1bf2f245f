"""Two people are never taken for one."""

import pytest

from grader.assignment.matching import match_roster
from grader.common.errors import GraderError
from grader.tables.records import Student


@pytest.mark.parametrize(
    ("enrolled", "row"),
    [
        (Student("anna", "Anna Berg"), Student("anna2", "Anna Lind", "anna@u.example")),
        (Student("berg", "Ann Berg"), Student("555", "Carl Berg", "berg@other.example")),
        (Student("1", "Ann Berg", "none@u.example"), Student("3", "Cy Dahl", "none@u.example")),
    ],
)
def test_a_chance_likeness_is_a_new_student(enrolled, row):
    matched = match_roster([enrolled], [row])
    assert (matched.known, matched.new) == ((), (row,))


def test_a_renumbered_roster_is_refused():
    with pytest.raises(GraderError, match="gives the id `2` to Bea New"):
        match_roster([Student("2", "Bo Ek")], [Student("2", "Bea New"), Student("3", "Bo Ek")])


def test_a_changed_name_is_reported():
    matched = match_roster([Student("2", "Bo Ek")], [Student("2", "Bo Lind")])
    assert matched.notes == ("Names that changed: `2` (Bo Ek) is now Bo Lind.",)
