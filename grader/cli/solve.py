"""`grader solve`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from grader.cli.console import show, warn
from grader.cli.options import LanguageCode, language_named


class AlternativeOption(StrEnum):
    TWO_SIDED = "two-sided"
    LESS = "less"
    GREATER = "greater"


def solve(
    data: Annotated[Path, typer.Argument(help="A table: CSV, TSV, XLSX, ODS or XLS.")],
    x: Annotated[str | None, typer.Option("--x", metavar="COL", help="The explanatory column.")] = None,
    y: Annotated[str | None, typer.Option("--y", metavar="COL", help="The response column.")] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help='Any linear model in R\'s notation, such as "log(mpg) ~ wt * gearbox".'
        ),
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="TEXT", help='With --model: predict at "wt=3,gearbox=manual".')
    ] = None,
    reduced: Annotated[
        str | None, typer.Option(metavar="TEXT", help="With --model: a smaller model to test it against.")
    ] = None,
    x0: Annotated[float | None, typer.Option("--x0", help="Predict at this x.")] = None,
    level: Annotated[float, typer.Option(help="Confidence level of the intervals.")] = 0.95,
    h0_slope: Annotated[float, typer.Option(help="The slope under the null hypothesis.")] = 0,
    h0_intercept: Annotated[float, typer.Option(help="The intercept under the null hypothesis.")] = 0,
    alternative: Annotated[
        AlternativeOption, typer.Option(help="For the test of the slope.")
    ] = AlternativeOption.TWO_SIDED,
    alternative_intercept: Annotated[
        AlternativeOption, typer.Option(help="For the test of the intercept.")
    ] = AlternativeOption.TWO_SIDED,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print every quantity, with its exact value.")
    ] = False,
    page: Annotated[
        Path | None,
        typer.Option(help="Also write the worked solution and diagnostic plots to this HTML file."),
    ] = None,
    language: LanguageCode = "en",
) -> None:
    """Fit a line or any linear model to a table."""
    from grader.views.solution.summary import notes, summary
    from grader.views.terminal import summary_lines
    from grader.workflows.solve import solution_json, solve_table, write_solution_page

    spoken = language_named(language)
    table, solution = solve_table(
        data,
        x,
        y,
        model=model,
        at=at,
        reduced=reduced,
        x0=x0,
        level=level,
        h0_slope=h0_slope,
        h0_intercept=h0_intercept,
        alternative=alternative.value,
        alternative_intercept=alternative_intercept.value,
    )
    if page:
        write_solution_page(page, table, solution, spoken)
    if as_json:
        print(solution_json(solution))
        warn(*notes(table, solution, spoken))
    else:
        show(*summary_lines(summary(table, solution, spoken), spoken))
    if page:
        warn(spoken.say("The worked solution is in {path}", path=page))
