from decimal import Decimal

import numpy as np
import pytest

from grader.formulas.shelf import load_book
from grader.formulas.tree import Apply, Constant, evaluate, names_in
from grader.formulas.typeset import plain
from grader.language import Language
from grader.solver import solve
from grader.solver.keys import Keys
from grader.tables.records import Data
from grader.views.worked.steps import Wanted, worked_steps

ENGLISH = Language()
X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 7]


def equations(keys, *wanted, language=ENGLISH):
    steps = worked_steps(keys, wanted, language)
    return [" = ".join(plain(side, language) for side in step.sides) for step in steps]


def test_the_unasked_steps_come_first():
    assert equations(solve(X, Y).keys, Wanted("b1")) == [
        "n = 5",
        "Σx = 1 + 2 + ⋯ + 5 = 15",
        "Σy = 2 + 4 + ⋯ + 7 = 22",
        "Σx² = 1² + 2² + ⋯ + 5² = 55",
        "Σxy = 1 × 2 + 2 × 4 + ⋯ + 5 × 7 = 76",
        "Sxx = Σx² − (Σx)²/n = 55 − 15²/5 = 10",
        "Sxy = Σxy − Σx·Σy/n = 76 − 15 × 22/5 = 10",
        "b₁ = Sxy/Sxx = 10/10 = 1",
    ]


@pytest.mark.parametrize(
    ("wanted", "settings", "last"),
    [
        (Wanted("residual", 4), {}, "e₄ = y₄ − ŷ₄ = 4 − 5.4 = −1.4"),
        (Wanted("line"), {}, "ŷ = b₀ + b₁x = 1.4 + 1x"),
        (Wanted("t_crit"), {"level": 0.9}, "t* = t((1 + 0.9)/2, df_res) = t(0.95, 3) = 2.3534"),
        (Wanted("reject_b1"), {}, "p = 0.054913 ≥ α = 0.05"),
        (Wanted("reject_b1"), {"alternative": "greater"}, "p = 0.027456 < α = 0.05"),
    ],
)
def test_last_step(wanted, settings, last):
    assert equations(solve(X, Y, **settings).keys, wanted)[-1] == last


def test_printed_summaries_are_the_starting_point():
    given = {"r": "-0.80", "sd_x": "2.0", "sd_y": "3.0"}
    keys = Keys(load_book(), Data(("1",), ("1",)), {}, given, hide_data=True)
    assert equations(keys, Wanted("b1"), language=Language("da", "a-b")) == [
        "b = r·(s_y/s_x) = −0,8·(3/2) = −1,2"
    ]


def test_group_values_get_one_line_a_group_and_sums_a_total():
    keys = solve([1, 1, 2, 2, 2, 3], [1, 3, 4, 5, 9, 7]).keys
    steps = {step.of.name: step for step in worked_steps(keys, [Wanted("ss_pure")], ENGLISH)}
    assert steps["group_mean"].tables[0].lines == (
        ("1", "1", "2", "2"),
        ("2", "2", "3", "6"),
        ("3", "3", "1", "7"),
    )
    assert steps["ss_pure"].tables[0].totals[-1] == "16"


@pytest.mark.parametrize("seed", range(25))
def test_every_substitution_reproduces_its_result(seed):
    rng = np.random.default_rng(seed)
    x = np.repeat(rng.choice(50, 4, replace=False), 3) + 10 ** (seed % 5)
    y = rng.normal() * x + rng.normal(0, 10.0 ** (seed % 3 - 1), 12)
    solution = solve(x, y.round(3), x0=x[0] + 1.5, h0_slope=-0.5)
    keys, per_row = solution.keys, solution.keys.book.per_observation
    wanted = [Wanted(name, 2 if name in per_row else None) for name in solution.names]
    checked = 0
    for step in worked_steps(keys, wanted, ENGLISH):
        if len(step.sides) < 4 or names_in(step.sides[2]):
            continue
        found, result = evaluate(step.sides[2], None, keys.arithmetic), step.sides[3]
        pairs = (
            zip(found.ends, result.operands, strict=True) if isinstance(result, Apply) else [(found, result)]
        )
        for value, printed in pairs:
            assert isinstance(printed, Constant)
            half_a_unit = 10.0 ** Decimal(printed.text).as_tuple().exponent / 2
            assert float(value) == pytest.approx(float(printed.value), abs=half_a_unit * 1.000001, rel=0), (
                step
            )
            checked += 1
    assert checked > 45
