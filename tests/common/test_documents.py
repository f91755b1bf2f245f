import pytest

from grader.assignment.spec import AssignmentSpec, Late
from grader.bank.exercise import Recipe
from grader.common.documents import validated
from grader.common.errors import GraderError


@pytest.mark.parametrize(
    ("shape", "content", "named"),
    [
        (Recipe, {"draw": {"n": 2}}, r"draw\.n: write \[least, greatest\]"),
        (Recipe, {"draw": {"n": [8]}}, r"draw\.n: .*\[least, greatest\]"),
        (Recipe, {"draw": {"n": [8, 9, 10]}}, r"draw\.n: the list should have at most 2"),
        (Recipe, {"ask": "b1"}, r'ask: write a list.*\["b1"\]'),
        (AssignmentSpec, {"problem": {"exercise": "fit-line"}}, r"problem: .*\[\["),
        (Late, {"deadline": 20270201}, "deadline: give a date"),
        (Late, {"deadline": "2027-02-01", "extensions": {"ann": {"berg": "2027-02-08"}}}, "quotes"),
    ],
)
def test_a_value_of_the_wrong_shape_says_what_to_write(shape, content, named):
    with pytest.raises(GraderError, match=named):
        validated(shape, content, "a.toml")
