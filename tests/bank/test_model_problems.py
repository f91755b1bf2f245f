"""Problems on models other than the straight line, from the sheet to the marks."""

import json

import numpy as np
import pytest

from grader.bank.display import display
from grader.common.errors import GraderError
from grader.formulas.typeset import plain
from grader.language import Language
from grader.views.worked.parts import worked_parts
from grader.workflows.solve import solve_table
from grader.workflows.verify import verify
from tests.bank.bank_support import BANK, ENGLISH, drawn, exhibits, own_problem, variants
from tests.classroom import Classroom, problem

SCENARIOS = """
[plants]
story = "Plants were grown."
predictors.x1 = { name = "light", column = "light", range = [10, 60] }
predictors.x2 = { name = "soil", column = "soil", levels = ["sand", "clay", "peat"] }
y = { name = "height", column = "height", unit = "cm", range = [1, 120], decimals = 1 }
effects = { x1 = [0.4, 0.6], x2 = [[5, 9], [12, 16]], "x1:x2" = [0.2, 0.4], "I(x1^2)" = [-0.012, -0.008] }
centre = [40, 50]

[diets]
story = "Diets were tried."
x = { name = "diet", column = "diet", levels = ["oats", "rye", "wheat"] }
y = { name = "gain", column = "gain", range = [1, 90], decimals = 1 }
effects.x = [[4, 8], [-9, -5]]
centre = [30, 40]
"""
CARS = "miles per gallon,wt,gearbox\n" + "".join(
    f"{y},{x},{g}\n"
    for y, x, g in zip(
        [21, 22.8, 21.4, 18.7, 18.1, 14.3, 32.4, 30.4, 15.8, 19.2, 26, 16.4],
        [2.62, 2.32, 3.215, 3.44, 3.46, 3.57, 2.2, 1.615, 3.17, 3.845, 2.14, 4.07],
        ["manual" if flag == "1" else "auto" for flag in "110000111010"],
        strict=True,
    )
)
CARS_MODEL = "log(`miles per gallon`) ~ wt * gearbox"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "exercises/scenarios").mkdir(parents=True)
    (tmp_path / "exercises/scenarios/mine.toml").write_text(SCENARIOS)
    (tmp_path / "cars.csv").write_text(CARS)
    return tmp_path


EXERCISES = {
    "lines from output": """scenarios = ["plants"]
        model = "y ~ x1 * x2"
        show = ["r-summary", { kind = "scatter", fitted = true }, "residuals"]
        draw.n = [24, 36]
        ask = ["intercept2", "slope3", "line2", "y_hat"]""",
    "curve compared": """scenarios = ["plants"]
        model = "y ~ x1 + I(x1^2) + x2"
        reduced = "y ~ x1"
        show = ["r-comparison"]
        draw.n = [24, 36]
        ask = ["df_extra", "ss_extra", "f_partial", "reject_partial"]""",
    "one way from summaries": """scenarios = ["diets"]
        model = "y ~ x"
        draw = { group_size = [4, 9], r2 = [0.3, 0.6] }
        show = ["summaries", "anova", "scatter"]
        given = ["size1", "size2", "size3", "mean1", "mean2", "mean3", "sd1", "sd2", "sd3"]
        ask = ["y_mean", "df_reg", "df_err", "ssr", "sse", "f"]""",
    "two predictors from sums": """scenarios = ["flat-rents"]
        model = "y ~ x1 + x2"
        show = ["summaries"]
        draw.n = [15, 25]
        given = ["n", "y_mean", "x1_mean", "x2_mean", "sxx1", "sxx2", "sx12", "sxy1", "sxy2", "sst"]
        ask = ["b1", "b2", "b0", "ssr", "s", "se_b1", "vif_b1"]""",
    "software": """scenarios = ["plants"]
        model = "log(y) ~ x1 + x2"
        method = "software"
        show = ["download"]
        draw.n = [70, 90]
        ask = ["b2", "se_b2", "r2_adj", "y_hat", "y_hat_back", "pi_new_back", "cooks_d.3"]""",
}


@pytest.mark.parametrize("name", EXERCISES)
def test_each_kind_of_model_is_shown_worked_and_marked_fairly(folder, name):
    variant = drawn(own_problem(folder, EXERCISES[name])).variant
    assert len(exhibits(variant)) == len(variant.recipe.show)
    for worked in worked_parts(variant, ENGLISH):
        assert worked.steps and all(plain(side, ENGLISH, variant.book) for side in worked.steps[-1].sides)
    done = verify(["mine"], 3, folder)
    assert [remark for remark in done.exercises[0].tally.remarks if remark.is_fault] == [] and not done.faults


@pytest.mark.parametrize("name", [name for name, scenario in BANK.scenarios.items() if scenario.effects])
def test_the_banks_scenarios_give_plausible_tables(tmp_path, name):
    scenario = BANK.scenarios[name]
    toml = f'model = "y ~ {" + ".join(list(scenario.variables)[:-1])}"\nask = ["n"]\ndraw.n = [30, 40]'
    data = drawn(own_problem(tmp_path, toml, name)).variant.draw.data
    for role, variable in scenario.variables.items():
        if variable.levels:
            assert set(data[role]) == set(variable.levels)
        else:
            assert all(variable.range[0] <= float(cell) <= variable.range[1] for cell in data[role])


def test_a_design_sets_the_correlation_and_can_leave_an_effect_out(folder):
    toml = """model = "y ~ x1 + x2 + x3"\nask = ["n"]
        draw = { n = [200, 200], correlation = [0.85, 0.9], effects.x3 = 0 }"""
    found = variants(own_problem(folder, toml, "flat-rents"), 4)
    for variant in found:
        x1, x2, x3 = (variant.keys.number(name) for name in ("x1", "x2", "x3"))
        assert 0.8 < np.corrcoef(x1, x2)[0, 1] < 0.93 and np.corrcoef(x2, x3)[0, 1] < -0.8
    assert max(abs(variant.keys.number("t_b3")) for variant in found) < 3.5


def test_a_coefficient_goes_by_its_terms_name_in_the_sheets_language(tmp_path):
    variant = drawn(
        own_problem(tmp_path, 'model = "y ~ x1 * x2"\nask = ["b3", "y_hat"]', "flat-rents")
    ).variant
    danish = Language("da")
    coefficient, prediction = (
        plain(q.prompt, danish, variant.book) for q in display(variant, danish).questions
    )
    assert coefficient.startswith("Koefficient for areal:afstand")
    assert "Brug areal = " in prediction and "; afstand = " in prediction


def test_an_instructors_table_is_solved_from_the_handout_and_marked(folder):
    keys = {"data": "cars.csv", "model": CARS_MODEL, "at": "wt=3,gearbox=manual"}
    asked = ["b2", "se_b2", "t_b2", "f_partial", "y_hat_back"]
    room = Classroom(folder, problem(**keys, reduced="log(`miles per gallon`) ~ wt", ask=asked), count=2)
    handout = folder / "handouts/s001"
    settings = json.loads((handout / "sheet.json").read_text("utf-8"))["problems"][0]["settings"]
    _, solved = solve_table(
        handout / "data-1.csv", None, None, **{k: settings[k] for k in ("model", "at", "reduced")}
    )
    right = {f"1.{name}": f"{solved.value(name):.4g}" for name in asked}
    room.submit(
        "s001", {"gearboxmanual" if label == "1.b2" else label: text for label, text in right.items()}
    )
    slipped = 1.3 * solved.value("se_b2")
    mistaken = {"1.se_b2": f"{slipped:.4g}", "1.t_b2": f"{solved.value('b2') / slipped:.4g}"}
    room.submit("s002", right | mistaken | {"1.y_hat_back": f"{solved.value('y_hat'):.4g}"})
    first, second = (
        [(part.verdict, part.mistake) for part in student.parts] for student in room.grade().values()
    )
    assert [verdict for verdict, _ in first] == ["correct"] * 5
    assert [verdict for verdict, _ in second] == ["correct", "wrong", "follow-through", "correct", "wrong"]
    assert second[-1][1] == "not_transformed_back"
    assert "The baseline level of gearbox is auto." in (handout / "sheet.html").read_text("utf-8")


def test_the_sheet_states_a_problems_model_and_the_scale_of_its_prediction(folder):
    keys = problem(
        exercise="fit-line", scenario="fuel", model="log(y) ~ x", ask=["b1", "y_hat", "y_hat_back"]
    )
    Classroom(folder, keys, count=1)
    sheet = (folder / "handouts/s001/sheet.html").read_text("utf-8")
    assert "The model is log(" in sheet and "Answer on the scale of log(" in sheet


def test_an_instructors_columns_and_levels_are_not_translated(folder):
    (folder / "cars.csv").write_text(CARS.replace("wt", "area").replace("manual", "rain"))
    keys = problem(data="cars.csv", model="area ~ gearbox", at="gearbox=rain", ask=["b1", "y_hat"])
    Classroom(folder, f'language = "da"\n{keys}', count=1)
    sheet = (folder / "handouts/s001/sheet.html").read_text("utf-8")
    assert "Koefficient for gearboxrain" in sheet and "Brug gearbox = rain" in sheet and "areal" not in sheet
    assert (folder / "handouts/s001/data-1.csv").read_text("utf-8").startswith("gearbox;area\nrain;2,62")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"model": "wt ~ gearbox", "at": "gearbox=semi"},
            "problem 1: at: the data have no level `semi` of `gearbox`",
        ),
        ({"model": "wt ~ gear"}, "problem 1: .*`gear`"),
        ({"model": "log(wt - 2) ~ gearbox"}, r"problem 1: .*`log\(wt - 2\)` has no value where wt = 1.615"),
        ({"model": "wt ~ gearbox", "x": "wt"}, "leave out `x` and `y`"),
        ({"at": "wt=3"}, "`at` needs a `model`"),
        ({"model": "wt ~ gearbox", "show": ["sas"]}, "`sas` is for a straight line"),
    ],
)
def test_a_fault_in_a_problems_model_is_named(folder, keys, message):
    with pytest.raises(GraderError, match=message):
        Classroom(folder, problem(data="cars.csv", ask=["b1"], **keys), count=1)


def test_a_typed_formula_for_a_model_is_checked_on_sample_data(folder):
    (folder / "exercises/mine.toml").write_text(
        """title = "F from R²"
        scenarios = ["flat-rents"]
        model = "y ~ x1 + x2 + x3"
        [part.f_from_r2]
        text = "Give F."
        formula = "(r2 / 3) / ((1 - r2) / (n - 4))"
        symbols = ["r2", "n"]
    """,
        "utf-8",
    )
    typed = ["(n-4) R^2 / (3 - 3R²)", "(n-2) R^2 / (1 - R^2)", "(n-4) R^2 / (3.0001 - 3R²)"]
    room = Classroom(folder, problem(exercise="mine"), count=3)
    for number, text in enumerate(typed, 1):
        room.submit(f"s00{number}", {"1.f_from_r2": text})
    assert [student.parts[0].verdict for student in room.grade().values()] == ["correct", "wrong", "wrong"]


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("s001.txt", "wt:gearboxmanual = {}"),
        ("s001.txt", "1.wt:gearboxmanual={}"),
        ("s001.txt", "wt : gearboxmanual = {}"),
        ("s001.txt", "wt:gearboxmanual: {}"),
        ("s001.txt", "wt:gearboxmanual   {}"),
        ("s001.csv", "wt:gearboxmanual,{}"),
    ],
)
def test_an_interaction_is_labelled_as_r_prints_it(folder, name, line):
    room = Classroom(folder, problem(data="cars.csv", model=CARS_MODEL, ask=["b1", "b2", "b3"]), count=1)
    key, sign = room.key("s001"), "," if name.endswith(".csv") else ": "
    lines = [
        f"student{sign}s001",
        f"1.b2{sign}{key['1.b2']}",
        f"wt{sign}{key['1.b1']}",
        line.format(key["1.b3"]),
    ]
    (folder / "submissions" / name).write_text("\n".join(lines))
    assert [part.verdict for part in room.grade()["s001"].parts] == ["correct"] * 3
