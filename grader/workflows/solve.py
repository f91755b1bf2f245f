"""Solving any table, and writing its worked solution."""

import json
from pathlib import Path

from grader.common.errors import GraderError
from grader.language import Language
from grader.solver import Solution, solve
from grader.solver.keys import Undefined
from grader.solver.solution import check_fittable
from grader.tables.data import read_table
from grader.tables.records import DataFile
from grader.workflows.page_file import write_page


def solve_table(path: Path, x: str | None, y: str | None, **settings: object) -> tuple[DataFile, Solution]:
    table = read_table(path, x, y)
    try:
        check_fittable(table.data)
    except GraderError as error:
        skipped = len(table.skipped_rows)
        also = f" Rows left out for a missing value: {skipped}." if skipped else ""
        raise GraderError(f"{path}: {error}{also}") from None
    solution = solve(table.data.x, table.data.y, book=None, **settings)
    try:
        for name in ("x", "y", "b0", "b1", "fitted", "residual"):
            solution.keys.number(name)
    except Undefined:
        raise GraderError(f"{path}: the data or the line pass 1e308. Give x and y in other units.") from None
    return table, solution


def solution_json(solution: Solution) -> str:
    """One quantity a line, where `indent` would give each observation a line too."""
    entries = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in solution.as_json().items())
    return "{\n" + ",\n".join(entries) + "\n}"


def write_solution_page(path: Path, table: DataFile, solution: Solution, language: Language) -> None:
    from grader.views.solution.page import solution_page

    write_page(path, solution_page(table, solution, language))
