import csv
import shutil
import subprocess

import numpy as np
import pytest

from grader.models.r_format import formatted, general, p_values
from grader.models.r_output import HIDDEN, ROutput
from grader.solver import solve_model
from tests.models.random_designs import MODELS, table

BREAK = "=" * 9


def output(data, model, reduced=None, hidden=()):
    solution = solve_model(data, model, reduced=reduced)
    design = solution.binding.full
    words = {**design.words, **{f"={level}": level for each in design.levels.values() for level in each}}
    return ROutput(
        solution.keys, solution.binding, words, lambda name, text: HIDDEN if name in hidden else text
    )


def differences_from_r(folder, count, seed):
    """Each listing that differs, as ours beside R's."""
    rng, ours, script = np.random.default_rng(seed), [], []
    for number in range(count):
        model, reduced = MODELS[number % len(MODELS)]
        few = model.count("+") < 2 and not {"g", "h", "d"} & set(model.replace("log", ""))
        data = table(rng, int(rng.integers(5 if few else 18, 12 if few and number % 2 else 60)))
        with open(folder / f"{number}.csv", "w", newline="") as file:
            csv.writer(file).writerows([data, *zip(*data.values(), strict=True)])
        made = output(data, model, reduced)
        ours += [made.summary(), made.anova(), *([made.comparison()] if reduced else [])]
        calls = [
            f"summary(lm({model}))",
            f"anova(lm({model}))",
            *[f"anova(lm({reduced}), lm({model}))"] * bool(reduced),
        ]
        # The order of the levels is set, since it depends on the language of the machine.
        script.append(f"d <- read.csv('{number}.csv'); d$g <- factor(d$g, c('high', 'Low', 'mid'))")
        script += [f"with(d, print({call})); cat('{BREAK}')" for call in calls]
    (folder / "listings.R").write_text("\n".join(script))
    run = subprocess.run(
        ["env", "LC_ALL=C.UTF-8", "Rscript", "listings.R"], cwd=folder, capture_output=True, check=True
    )
    theirs = [text.strip("\n") for text in run.stdout.decode().split(BREAK)[:-1]]
    return [(one, other) for one, other in zip(ours, theirs, strict=True) if one != other]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_listings_equal_those_of_r_character_for_character(tmp_path):
    assert differences_from_r(tmp_path, 2 * len(MODELS), seed=1) == []


@pytest.mark.parametrize(
    ("found", "text"),
    [
        (p_values([5.6e-06, 0.0312], 3), ["5.6e-06", "0.0312"]),
        (p_values([5.6e-06, 1.23e-07], 3), ["5.60e-06", "1.23e-07"]),
        (p_values([1e-20, 0.5], 3), ["<2e-16", "0.5"]),
        (p_values([1e-20, 3.21e-09], 3), ["< 2e-16", "3.21e-09"]),
        (p_values([1e-20], 4), ["< 2.2e-16"]),
        (p_values([0.0001], 3), ["1e-04"]),
        (formatted([100000.0, None], 5), ["1e+05", ""]),
        ([general(25, 4), general(12345.6, 4)], ["   25", "1.235e+04"]),
    ],
)
def test_digits(found, text):
    assert found == text


def test_a_hidden_p_value_has_no_stars_and_keeps_the_legend():
    data = {
        "y": [3, 1, 4, 1, 5, 9, 2, 6, 5],
        "a": [2, 7, 1, 8, 2, 8, 1, 8, 2],
        "b": [1, 4, 1, 4, 2, 1, 3, 5, 6],
    }
    shown, hidden = (output(data, "y ~ a + b", hidden=names).anova() for names in ((), ("p_term2",)))
    assert "Signif" not in shown and "Signif" in hidden
    assert hidden.splitlines()[5].split()[-1] == HIDDEN
