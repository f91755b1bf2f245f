"""The built-in exercises, scenarios and assignments."""

import re
from collections import Counter
from pathlib import Path

import pytest

from grader.bank.display import display
from grader.language import PLACEHOLDER, Language
from grader.workflows.course_order import READY_MADE, course_order, ready_assignments, term_order
from tests.bank.bank_support import BANK, bank_problem, drawn
from tests.classroom import Classroom, problem

EXERCISES = sorted(BANK.exercise_paths)
MANUAL = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text("utf-8")


def test_the_worked_answers_to_the_whole_bank_earn_full_marks(tmp_path):
    room = Classroom(tmp_path, "".join(problem(exercise=name) for name in EXERCISES), count=1)
    room.submit("s001", room.key("s001"))
    assert [part.id for part in room.grade()["s001"].parts if part.verdict != "correct"] == []
    assert room.notes == ()


@pytest.mark.parametrize("path", sorted(READY_MADE.glob("*.toml")), ids=lambda path: path.stem)
def test_a_ready_made_assignment_generates_cleanly(tmp_path, path):
    assert Classroom(tmp_path, path.read_text("utf-8"), count=3).notes == ()


def test_the_course_has_a_place_for_every_exercise_and_its_term_starts_with_scatter_plots():
    assert sorted(course_order(BANK)) == EXERCISES
    assert term_order()[0] == "scatterplots"
    assert {*term_order(), "starter", "intro", "inference", "replicates"} == set(ready_assignments())


@pytest.mark.parametrize("name", EXERCISES)
def test_every_case_is_worth_the_points_in_the_manual(name):
    found = bank_problem(name)
    totals = {sum(found.part_spec(asked).points for asked in recipe.ask) for recipe in found.recipes.values()}
    row = re.search(rf"^\| `{name}` \|.*\| (\d+) \|$", MANUAL, re.MULTILINE)
    assert totals == {int(row[1])}
    assert ("✎" in row[0]) == any(part.written for part in found.exercise.part.values())
    assert set(found.plans) == set(found.recipes)


@pytest.mark.parametrize("name", EXERCISES)
def test_every_part_is_explained_and_every_option_teaches(name):
    for part in bank_problem(name).exercise.part.values():
        assert part.step or not (part.options or part.formula or part.within)
        for option in part.options:
            assert option.when and option.mistake and option.hint
            assert not PLACEHOLDER.search(option.hint)


@pytest.mark.parametrize("name", EXERCISES)
def test_a_variant_can_be_shown_with_decimal_commas_and_a_b_notation(name):
    variant = drawn(bank_problem(name)).variant
    shown = display(variant, Language("da", "a-b"))
    texts = [*shown.paragraphs, *(text for q in shown.questions for text in (q.prompt, *q.options))]
    assert len(shown.questions) == len(variant.parts)
    assert not any("{" in piece for text in texts for piece in text if isinstance(piece, str))


def test_no_kind_of_scenario_is_the_better_guess():
    made_up = [
        scenario
        for scenario in BANK.scenarios.values()
        if not (scenario.table or scenario.effects or scenario.general is False)
    ]
    kinds = Counter((s.assigned, s.zero_meaningful, s.trend) for s in made_up)
    assert len(kinds) == 8 and len(set(kinds.values())) == 1
    assert all((s.x.range[0] == 0) == s.zero_meaningful for s in made_up)
    assert all(f"| `{name}` |" in MANUAL for name, scenario in BANK.scenarios.items() if scenario.table)


@pytest.mark.parametrize(
    ("scenario", "quantity", "published"),
    [("sparrows", "b1", 0.27), ("blood-pressure", "ms_pure", 7.82), ("fuel", "b1", 0.7783476)],
)
def test_the_textbook_tables_give_the_published_figures(scenario, quantity, published):
    variant = drawn(bank_problem("from-summaries", scenario)).variant
    assert variant.data_keys.number(quantity) == pytest.approx(published, rel=1e-3)
    assert variant.scenario.credit
