"""The whole job on a made-up class."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from pathlib import Path
from statistics import NormalDist

from grader.assignment.handout_paths import handout_folder
from grader.assignment.spec import FILE
from grader.common.content import COURSE_FILE
from grader.common.errors import GraderError
from grader.common.progress import Progress, no_progress
from grader.common.storage import write_whole
from grader.grading.results import Results
from grader.tables.roster import read_roster
from grader.workflows.generate import generate
from grader.workflows.grade import grade
from grader.workflows.made_up import Calculation, Character, answer_file

# It shows that a folder is the demo's own, and is empty until the made-up class has handed in.
MARK = ".grader-demo"
SEED = 1

ASSIGNMENT = """\
# Made by `grader demo`. The class is made up. Start your own with: grader init DIR
title = "Demo homework (a made-up class)"

[[problem]]
exercise = "fit-line"

[[problem]]
exercise = "full-analysis"
"""

_Z_FOR_T: dict[str, Calculation] = {
    "2.t_crit": lambda k: round(NormalDist().inv_cdf((1 + k["level"]) / 2), 3)
}
_DIVISOR: dict[str, Calculation] = {"2.mse": lambda k: k["sse"] / (k["n"] - 1)}
_SWAPPED: dict[str, Calculation] = {"1.b1": lambda k: k["sxy"] / k["sst"]}
PLUS: dict[str, Calculation] = {"1.b0": lambda k: k["y_mean"] + k["b1"] * k["x_mean"]}
R_FOR_R2: dict[str, Calculation] = {"1.r2": lambda k: sqrt(k["r2"])}
_F_TRIPLED: dict[str, Calculation] = {"2.f": lambda k: k["f"] * 3}
_INTERVALS = ("2.ci_b1", "2.ci_mean", "2.pi_new")

CLASS = {
    "s001": Character("Careful"),
    "s002": Character("Rounds every step", figures=4),
    "s003": Character("Decimal commas", figures=4, decimal_mark=","),
    "s004": Character("Workbook", suffix="xlsx"),
    "s005": Character("JSON from a script", suffix="json"),
    "s006": Character("One slip in Sxx", figures=4, errors={"1.sxx": lambda k: k["sxx"] * 1.17}),
    "s007": Character("MSE over n − 1", figures=4, errors=_DIVISOR),
    "s008": Character("z for t", errors=_Z_FOR_T),
    "s009": Character("z for t, in a CSV", errors=_Z_FOR_T, decimal_mark=",", suffix="csv"),
    "s010": Character("x and y swapped", errors=_SWAPPED),
    "s011": Character("Two mistakes", figures=4, errors=_DIVISOR | _Z_FOR_T),
    "s012": Character("Four mistakes", errors=PLUS | R_FOR_R2 | _DIVISOR | _Z_FOR_T),
    "s013": Character("Triples F", errors=_F_TRIPLED),
    "s014": Character("Triples F, gives r for R²", errors=_F_TRIPLED | R_FOR_R2),
    "s015": Character("Triples F, z for t", errors=_F_TRIPLED | _Z_FOR_T),
    "s016": Character("Runs out of time", errors=R_FOR_R2, skips=("2.t_crit", *_INTERVALS)),
    "s017": Character("Copies from s001"),
    "s018": Character("Hands in a blank"),
    "s019": Character("Hands in nothing"),
    "s020": Character("Miscopies one value", figures=4, misread={2: 4}),
    "s021": Character("Rounds early, to two decimals", decimals={2: 2}),
}
COPIER, COPIED, BLANK, MISSING, INSTRUCTIVE = "s017", "s001", "s018", "s019", "s011"


@dataclass(frozen=True)
class Demo:
    results: Results
    again: bool  # the folder was there, and has only been graded anew


def demo(folder: Path, progress: Progress = no_progress) -> Demo:
    """A second run only grades again, so whatever has been tried in the folder is kept."""
    if not is_free(folder, other_kind=COURSE_FILE):
        raise GraderError(
            f"{folder} exists and is not a demo, so it is left as it is. Name a new folder: grader demo DIR"
        )
    is_new = set_up_once(folder, "grader demo", lambda: _set_up(folder, progress))
    return Demo(grade(folder, progress=progress).results, again=not is_new)


def is_free(folder: Path, other_kind: str) -> bool:
    """Whether it is new, empty or this demo's own. The other demo has the file `other_kind`."""
    is_ours = (folder / MARK).is_file() and not (folder / other_kind).exists()
    return is_ours or not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))


def set_up_once(folder: Path, command: str, set_up: Callable[[], None]) -> bool:
    """Returns whether this run did it."""
    mark = folder / MARK
    if mark.is_file() and mark.stat().st_size:
        return False
    write_whole(mark, "")
    set_up()
    write_whole(mark, f"This folder was made by `{command}`, and can be deleted.\n")
    return True


def _set_up(folder: Path, progress: Progress) -> None:
    write_whole(folder / FILE, ASSIGNMENT)
    rows = (f'{student},"{character.description}"\n' for student, character in CLASS.items())
    write_whole(folder / "roster.csv", "".join(["id,name\n", *rows]))
    generate(folder, read_roster(folder / "roster.csv"), seed=SEED, progress=progress)
    for student, character in CLASS.items():
        own, path = handout_folder(folder, student), folder / "submissions" / f"{student}.{character.suffix}"
        if student == BLANK:
            shutil.copyfile(own / "answers.txt", path)
        elif student != MISSING:
            source = handout_folder(folder, COPIED if student == COPIER else student)
            write_whole(path, answer_file(character, own, source))
