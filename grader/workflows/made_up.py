"""The made-up students of the demo. They work from their handouts, as real ones would."""

import csv
import io
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from math import sqrt
from pathlib import Path
from statistics import fmean

from grader.assignment.sheet import Sheet, SheetProblem, load_sheet

Known = dict[str, float]
Calculation = Callable[[Known], float]


@dataclass(frozen=True)
class Character:
    description: str
    figures: int = 7  # kept at every step
    errors: Mapping[str, Calculation] = field(default_factory=dict)  # by part, and carried through
    misread: Mapping[int, int] = field(default_factory=dict)  # by problem: a row whose y gets a wrong digit
    decimals: Mapping[int, int] = field(default_factory=dict)  # by problem: kept in place of `figures`
    skips: tuple[str, ...] = ()
    decimal_mark: str = "."
    suffix: str = "txt"  # or csv, xlsx or json


def answer_file(character: Character, own: Path, worked_from: Path) -> bytes:
    """The file of the student whose handout is `own`, with answers to the handout `worked_from`."""
    sheet = load_sheet(own / "sheet.json")
    answers = {
        part: typed.replace(".", character.decimal_mark)
        for problem in load_sheet(worked_from / "sheet.json").problems
        for part, typed in made_up_answers(character, problem, worked_from).items()
        if part not in character.skips
    }
    return _saved(sheet, answers, character.suffix)


def made_up_answers(character: Character, problem: SheetProblem, handout: Path) -> dict[str, str]:
    _, *rows = csv.reader((handout / str(problem.data)).read_text("utf-8-sig").splitlines())
    if row := character.misread.get(problem.number):
        rows[row - 1][1] = _with_wrong_digit(rows[row - 1][1])
    known = _worked(character, problem, [float(x) for x, _ in rows], [float(y) for _, y in rows])
    decimals = character.decimals.get(problem.number)
    digits = f".{decimals}f" if decimals else f".{min(character.figures, 5)}g"
    typed = {name: f"{float(format(value, digits)):.10g}" for name, value in known.items()}
    typed["line"] = f"y = {typed['b0']} + {typed['b1']}x".replace("+ -", "- ")
    separator = ";" if character.decimal_mark == "," else ","
    intervals = {"ci_b1": ("b1", "se_b1"), "ci_mean": ("y_hat", "se_mean"), "pi_new": ("y_hat", "se_pred")}
    for name, (centre, error) in intervals.items():
        margin = known["t_crit"] * known[error]
        typed[name] = f"[{known[centre] - margin:{digits}}{separator} {known[centre] + margin:{digits}}]"
    return {part.id: typed[part.id.partition(".")[2]] for part in problem.parts}


def _with_wrong_digit(cell: str) -> str:
    """Its second digit, or its only one, is read as another."""
    at = [place for place, sign in enumerate(cell) if sign.isdigit()][:2][-1]
    return f"{cell[:at]}{(int(cell[at]) + 5) % 10}{cell[at + 1 :]}"


def _worked(character: Character, problem: SheetProblem, x: list[float], y: list[float]) -> Known:
    from scipy.special import stdtr, stdtrit

    n, x0, level = len(x), float(problem.settings.get("x0", 0)), float(problem.settings["level"])
    steps: dict[str, Calculation] = {
        "x_mean": lambda _: fmean(x),
        "y_mean": lambda _: fmean(y),
        "sxx": lambda k: sum((a - k["x_mean"]) ** 2 for a in x),
        "sxy": lambda k: sum((a - k["x_mean"]) * (b - k["y_mean"]) for a, b in zip(x, y, strict=True)),
        "sst": lambda k: sum((b - k["y_mean"]) ** 2 for b in y),
        "b1": lambda k: k["sxy"] / k["sxx"],
        "b0": lambda k: k["y_mean"] - k["b1"] * k["x_mean"],
        "ssr": lambda k: k["sxy"] ** 2 / k["sxx"],
        "sse": lambda k: k["sst"] - k["ssr"],
        "mse": lambda k: k["sse"] / (n - 2),
        "f": lambda k: k["ssr"] / k["mse"],
        "r2": lambda k: k["ssr"] / k["sst"],
        "se_b1": lambda k: sqrt(k["mse"] / k["sxx"]),
        "t_b1": lambda k: k["b1"] / k["se_b1"],
        "p_b1": lambda k: float(2 * stdtr(n - 2, -abs(k["t_b1"]))),
        "t_crit": lambda _: round(float(stdtrit(n - 2, (1 + level) / 2)), 3),
        "y_hat": lambda k: k["b0"] + k["b1"] * x0,
        "se_mean": lambda k: sqrt(k["mse"] * (1 / n + (x0 - k["x_mean"]) ** 2 / k["sxx"])),
        "se_pred": lambda k: sqrt(k["mse"] + k["se_mean"] ** 2),
    }
    known: Known = {"n": n, "level": level}
    for name, formula in steps.items():
        known[name] = formula(known)
        # An error is worked out with the right value at hand, so that it can be a change to it.
        if error := character.errors.get(f"{problem.number}.{name}"):
            known[name] = error(known)
        known[name] = _rounded(known[name], character.figures, character.decimals.get(problem.number))
    return known


def _rounded(value: float, figures: int, decimals: int | None) -> float:
    """Nobody carries on with a zero."""
    return round(value, decimals) or float(f"{value:.1g}") if decimals else float(f"{value:.{figures}g}")


def _saved(sheet: Sheet, answers: Mapping[str, str], suffix: str) -> bytes:
    entries = {"student": sheet.student, "sheet": sheet.code, **answers}
    if suffix == "json":
        return json.dumps(entries, indent=1).encode() + b"\n"
    if suffix == "xlsx":
        return _workbook(entries)
    if suffix == "csv":
        text = io.StringIO()
        csv.writer(text, delimiter=";").writerows(entries.items())
        return text.getvalue().encode()
    lines = ["# A made-up student's answers.", *(f"{label} = {typed}" for label, typed in entries.items())]
    return "\n".join(lines).encode() + b"\n"


def _workbook(entries: Mapping[str, str]) -> bytes:
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True, "strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        for row, entry in enumerate(entries.items()):
            sheet.write_row(row, 0, entry)
    return content.getvalue()
