"""The made-up classes and the long table that are timed."""

from pathlib import Path
from random import Random

from benchmarks.fairness.classroom import HOMEWORK, hand_in, read_tasks
from benchmarks.fairness.students import answer
from grader.assignment.sheet import load_sheet

# Wrong answers cost far more to mark than right ones, so the mix matters. Per hundred students:
MIX = {"correct": 50, "mistake": 20, "slip": 20, "weak": 7, "copier": 3}

WITH_PLOTS = ("read-graph", "residual-plots", "permutation-test")


def new_assignment(folder: Path, *exercises: str) -> Path:
    folder.mkdir()
    problems = (f'[[problem]]\nexercise = "{exercise}"\n' for exercise in exercises)
    (folder / "assignment.toml").write_text("".join(problems), "utf-8")
    return folder


def answer_all(folder: Path) -> None:
    rng = Random(1)
    tasks = read_tasks(folder, HOMEWORK["full-analysis"])
    for position, task in enumerate(tasks):
        attempt = None
        while not attempt:
            (kind,) = rng.choices(list(MIX), list(MIX.values()))
            attempt = answer(kind, task, tasks[position - 1], rng)
        hand_in(folder, task.handout.student, attempt)


def guess_all(folder: Path) -> None:
    """For exercises that the simulated students cannot work: everyone answers `a` or 1."""
    for handout in (folder / "handouts").iterdir():
        parts = load_sheet(handout / "sheet.json").parts
        lines = (f"{part.id} = {'a' if part.options else 1}\n" for part in parts)
        (folder / "submissions" / f"{handout.name}.txt").write_text("".join(lines), "utf-8")


def long_table(path: Path, rows: int) -> Path:
    """Nearly every x is distinct, which is the hard case for exact leverages and PRESS."""
    rng = Random(1)
    xs = [rng.uniform(0, 1000) for _ in range(rows)]
    path.write_text("x,y\n" + "".join(f"{x:.3f},{2 * x + rng.gauss(0, 30):.2f}\n" for x in xs), "utf-8")
    return path
