"""The page that `grader solve` writes: results, diagnostic plots, and every step worked."""

from grader.common.text import inert
from grader.language import Language
from grader.models.diagnostics import diagnostic_plots
from grader.solver import Solution
from grader.tables.records import DataFile
from grader.views.exhibits import exhibit_html
from grader.views.pages import render_page
from grader.views.solution.summary import summary
from grader.views.worked.steps import Wanted, worked_steps


def solution_page(source: DataFile, solution: Solution, language: Language) -> str:
    keys, summarised = solution.keys, summary(source, solution, language)
    x, y = source.x_name, source.y_name
    if solution.binding:
        design = solution.binding.full
        x, y = design.named(design.slopes[0].label), design.named(design.model.response.label)
    plots = diagnostic_plots(keys, inert(x), inert(y), language)
    return render_page(
        "solution.html",
        language,
        book=keys.book,
        title=inert(summarised.title),
        summary=summarised,
        tables=[exhibit_html(table, language, keys.book) for table in summarised.tables],
        plots=[exhibit_html(plot, language, keys.book) for plot in plots],
        steps=worked_steps(keys, map(Wanted, solution.names), language),
    )
