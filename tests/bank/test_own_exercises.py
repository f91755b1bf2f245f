"""What an author can write, and that it keeps its meaning."""

import pytest

from grader.assignment.assignment import open_assignment
from grader.assignment.spec import load_spec
from grader.bank.display import display
from grader.bank.library import Library
from grader.bank.problem import load_problem
from grader.common.errors import GraderError
from grader.formulas.typeset import plain
from grader.workflows.verify import verify
from tests.bank.bank_support import ENGLISH, drawn, own_problem
from tests.classroom import Classroom, problem

BEES = """[bees]
story = "Bees."
x = { name = "tree count", column = "trees", range = [0, 60] }
y = { name = "honey yield", column = "honey", range = [2, 60], decimals = 1 }
slope = [0.25, 0.5]
centre = [22, 32]
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def marks(folder, toml, answers, **keys):
    """`answers` makes the student's file from the keys."""
    write(folder / "exercises/mine.toml", f'title = "Mine"\n{toml}')
    room = Classroom(folder, problem(exercise="mine", **keys), count=1)
    (variant,) = open_assignment(folder).variants("s001")
    room.submit("s001", {f"1.{name}": text for name, text in answers(variant.keys.number).items()})
    return [(part.verdict, part.mistake) for part in room.grade()["s001"].parts]


REVERSE = """ask = ["reverse"]
[quantity.reverse]
name = "line through the two means with the slope sd_y / sd_x"
kind = "line"
routes = "y_mean + sd_y / sd_x * (x - x_mean)"
mistakes.least_squares = { formula = "b0 + b1 * x", hint = "That is the least-squares line." }
"""


def test_an_own_line_is_marked_against_its_formula(tmp_path):
    def own(key):
        slope = key("sd_y") / key("sd_x")
        return {"reverse": f"y = {key('y_mean') - slope * key('x_mean'):.5g} + {slope:.5g}x"}

    def usual(key):
        return {"reverse": f"y = {key('b0'):.5g} + {key('b1'):.5g}x"}

    assert marks(tmp_path / "a", REVERSE, own, scenario="fuel") == [("correct", None)]
    # The intercept follows from the mistaken slope, and falls with it.
    assert marks(tmp_path / "b", REVERSE, usual, scenario="fuel") == [("wrong", "least_squares")]


@pytest.mark.parametrize("exercise", ["from-summaries", "read-r-output"])
def test_the_line_can_be_asked_where_no_data_are_shown(tmp_path, exercise):
    room = Classroom(tmp_path, problem(exercise=exercise, ask=["line"]), count=1)
    room.submit("s001", room.key("s001"))
    assert [part.verdict for part in room.grade()["s001"].parts] == ["correct"]


@pytest.mark.parametrize(
    "route",
    ["10 * ci_b1", "exp(b1 ± t_crit * se_b1)", "100 * (exp(ci_b1) - 1)", "2 - ci_b1 / 3", "tanh(ci_b1)"],
)
def test_arithmetic_on_an_interval_gives_an_interval(tmp_path, route):
    quantity = f'quantity.own = {{ name = "own", kind = "interval", routes = "{route}" }}'
    own_problem(tmp_path, f'scenarios = ["fuel"]\nask = ["ci_b1", "own"]\n{quantity}')
    assert verify(["mine"], 1, tmp_path).faults == 0


FIXED = """show = []
text = "Start from 7.3."
ask = ["one", "two", "three", "four"]
quantity.one = { name = "first", routes = "7.3 * 1.9" }
quantity.two = { name = "second", routes = "one / 3.1" }
quantity.three = { name = "third", routes = "two^2 + 1" }
quantity.four = { name = "fourth", routes = "sqrt(three) * 11" }
"""


def test_a_slip_in_work_on_fixed_numbers_costs_one_part(tmp_path):
    two = 14.87 / 3.1
    typed = {"one": 14.87, "two": two, "three": two**2 + 1, "four": (two**2 + 1) ** 0.5 * 11}
    found = marks(tmp_path, FIXED, lambda key: {name: f"{value:.5g}" for name, value in typed.items()})
    assert [verdict for verdict, _ in found] == ["wrong", *["follow-through"] * 3]


def test_with_nothing_shown_a_story_is_told_only_if_the_text_needs_one(tmp_path):
    assert len(display(drawn(own_problem(tmp_path, FIXED)).variant, ENGLISH).paragraphs) == 1
    about_x = own_problem(tmp_path, FIXED.replace("from 7.3", "from {x}"))
    assert len(display(drawn(about_x).variant, ENGLISH).paragraphs) == 2


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("y = b0 + b1*x", "y = b₀ + b₁x"),
        ("rho", "ρ"),
        ("\\\\rho = 0", "ρ = 0"),
        ("ρ ≠ 0", "ρ ≠ 0"),
        ("mu1 = mu2 = mu3", "μ₁ = μ₂ = μ₃"),
        ("0 < r2 <= 1", "0 < R² ≤ 1"),
        ("tanh(z) + median(x) + rank(x)", "tanh(z) + median(x) + rank(x)"),
    ],
)
def test_maths_in_a_text_may_be_written_as_on_a_blackboard(tmp_path, written, shown):
    variant = drawn(own_problem(tmp_path, f'ask = ["n"]\ntext = "${written}$"')).variant
    assert plain(display(variant, ENGLISH).paragraphs[-1], ENGLISH, variant.book) == shown


def test_a_scenario_stays_with_the_exercise_that_names_it(tmp_path):
    def drawn_by(name):
        return "bees" in load_problem(name, Library(tmp_path)).scenarios

    write(tmp_path / "exercises/scenarios/mine.toml", BEES)
    write(tmp_path / "exercises/other.toml", 'title = "Other"\nask = ["b1"]')
    assert drawn_by("other") and not drawn_by("fit-line")
    own_problem(tmp_path, 'ask = ["b1"]\nscenarios = ["bees"]')
    assert drawn_by("mine") and not drawn_by("other")
    write(tmp_path / "exercises/scenarios/mine.toml", BEES + "general = true")
    assert drawn_by("other") and drawn_by("fit-line")


@pytest.mark.parametrize("line", ["aks = 1", "level = 95", 'show = ["dta"]', 'x = "age"'])
def test_a_wrong_key_in_a_problem_gives_one_message(tmp_path, line):
    write(tmp_path / "assignment.toml", f'[[problem]]\nexercise = "fit-line"\n{line}')
    with pytest.raises(GraderError) as refusal:
        load_spec(tmp_path)
    assert len(str(refusal.value).splitlines()) == 1


GROWTH = """
[p]
name = "the book's p"
routes = "2 * n"
mistakes.any = { formula = "n", hint = "No." }

[uses_p]
name = "twice the book's p"
routes = "2 * p"

[significant]
name = "the book's own"
routes = "sse"

[twist]
name = "the book's twist"
routes = "n"
"""


def test_a_frozen_class_keeps_its_marks_when_the_book_gains_the_exercises_names(tmp_path):
    toml = """ask = ["p", "twice"]
    values.significant = "pick(3, 4)"
    case.twist = {}
    quantity.p = { name = "my p", routes = "b1 * significant * twist" }
    quantity.twice = { name = "twice my p", routes = "2 * p" }"""
    write(tmp_path / "exercises/mine.toml", f'title = "Mine"\n{toml}')
    room = Classroom(tmp_path, problem(exercise="mine") + problem(exercise="permutation-test"), count=1)
    room.submit("s001", room.key("s001"))
    before = room.grade()["s001"]
    write(tmp_path / "solutions/simple/growth.toml", GROWTH)
    after = room.grade()["s001"]
    assert before.score == before.max_score == after.score
    keys = drawn(load_problem("mine", Library(tmp_path))).variant.keys
    assert keys["twice"] == 2 * keys["p"] and keys["uses_p"] == 4 * keys["n"] and not keys.book["p"].mistakes


def test_an_instructors_name_changes_nothing_in_the_banks_exercises(tmp_path):
    write(tmp_path / "solutions/mine.toml", '[durbin_watson]\nname = "mine"\nroutes = "7"')
    assert drawn(own_problem(tmp_path, 'ask = ["durbin_watson"]')).variant.keys["durbin_watson"] == 7
    assert load_problem("fit-line", Library(tmp_path)).book["durbin_watson"].name != "mine"


def test_a_table_for_one_of_the_first_names_adds_to_it_even_with_a_name_and_routes(tmp_path):
    toml = 'ask = ["b1"]\nquantity.b1 = { name = "gradient", routes = "sxy / sxx + 0" }'
    slope = own_problem(tmp_path, toml).book["b1"]
    assert slope.name == "gradient" and "wrong_sign" in slope.mistakes


STRENGTH = """ask = ["strength"]
case.strong = { draw.r2 = [0.9, 0.97] %s }
case.weak = { draw.r2 = [0.1, 0.2] %s }
[part.strength]
text = "How strong is the relation?"
options = [{ text = "Strong", when = "strong" }, { text = "Weak", when = "weak" }]
"""


def test_real_data_are_not_given_a_case_by_chance(tmp_path):
    with pytest.raises(GraderError, match="no `require` says whether real data fit"):
        marks(tmp_path, STRENGTH % ("", ""), dict, scenario="sparrows")
    checked = STRENGTH % (', require = "r2 > 0.8"', ', require = "r2 < 0.3"')
    assert marks(tmp_path, checked, lambda _: {"strength": "Strong"}, scenario="sparrows") == [
        ("correct", None)
    ]


def test_a_formula_that_no_student_could_type_is_refused(tmp_path):
    toml = 'ask = ["guess"]\nvalues.seen = "pick(2, 3)"\n[part.guess]\ntext = "Predict at {seen}."\n'
    with pytest.raises(GraderError, match="uses `seen`"):
        marks(tmp_path, toml + 'formula = "b0 + b1 * seen"\nsymbols = ["b0", "b1"]', dict)
