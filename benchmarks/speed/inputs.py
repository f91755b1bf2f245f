"""The assignments, the answer file and the long table that are timed."""

import re
from pathlib import Path
from random import Random

EXERCISE = "full-analysis"
WITH_PLOTS = ("read-graph", "residual-plots", "permutation-test")
SEVERAL_PREDICTORS = ("multiple-output",)

PREDICTORS = [f"x{number}" for number in range(1, 11)]
MODEL = f"y ~ {' + '.join(PREDICTORS)}"


def new_assignment(folder: Path, *exercises: str) -> Path:
    folder.mkdir()
    problems = (f'[[problem]]\nexercise = "{exercise}"\n' for exercise in exercises)
    (folder / "assignment.toml").write_text("".join(problems), "utf-8")
    return folder


def fill_in(template: Path) -> None:
    """Every blank of an answer file gets something that can be read."""
    text = re.sub(r"(?m)^(1\.[cp]i_\w+ =) *$", r"\1 [0.12, 0.34]", template.read_text("utf-8"))
    template.write_text(re.sub(r"(?m)= *$", "= 0.27", text), "utf-8")


def long_table(path: Path, rows: int) -> Path:
    """Nearly every row is distinct, which is the hard case for exact leverages and PRESS."""
    rng = Random(1)
    with path.open("w", encoding="utf-8") as file:
        print(*PREDICTORS, "y", sep=",", file=file)
        for _ in range(rows):
            xs = [rng.uniform(0, 1000) for _ in PREDICTORS]
            print(*(f"{x:.3f}" for x in xs), f"{sum(xs) + rng.gauss(0, 300):.2f}", sep=",", file=file)
    return path
