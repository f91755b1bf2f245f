"""The solver's results as the tables that a statistics program prints, for the terminal and for a page."""

from collections.abc import Iterator
from dataclasses import dataclass

from grader.bank.exhibits import Table
from grader.bank.wording import capitalised
from grader.formulas.grammar import parse
from grader.formulas.prose import Prose
from grader.formulas.tree import Apply, Name, Node
from grader.language import Language
from grader.solver import Solution
from grader.solver.intervals import Span
from grader.solver.keys import Undefined
from grader.solver.settings import RELATION_UNDER
from grader.solver.solution import causes_of_undefined
from grader.tables.records import DataFile
from grader.views.feedback.worked import Wanted, Worker
from grader.views.rounding import shown, shown_ends, text_of, whole

FIGURES = 6
P_FIGURES = 4
MOST_ROWS_NAMED = 10

_FIT = ("x_mean", "y_mean", "sd_x", "sd_y", "sxx", "sxy", "r", "r2", "r2_adj", "s", "cv", "press")
_PREDICTION = ("y_hat", "se_mean", "se_pred", "ci_mean", "pi_new")
_BARTLETT = ("bartlett", "p_bartlett")


@dataclass(frozen=True)
class Summary:
    title: str
    line: Node
    tables: tuple[Table, ...]
    notes: tuple[str, ...]


def summary(source: DataFile, solution: Solution, language: Language) -> Summary:
    line = Worker(solution.keys, language, FIGURES).result(Wanted("line"))
    return Summary(
        title=language.say("Regression of {y} on {x}", y=source.y_name, x=source.x_name),
        line=Apply("==", (Name("line"), line)),
        tables=tuple(table for table in _Tables(solution, language).all() if table.rows),
        notes=notes(source, solution, language),
    )


def notes(source: DataFile, solution: Solution, language: Language) -> tuple[str, ...]:
    """What was left out, of the file and of the results."""
    found = []
    if rows := source.skipped_rows:
        found.append(
            language.say(
                "Rows left out for a missing value: {count} (row {rows}).",
                count=len(rows),
                rows=_listed(rows),
            )
        )
    if rows := source.foot_rows:
        found.append(
            language.say("Left out as totals or notes below the data: row {rows}.", rows=_listed(rows))
        )
    x = solution.keys.number("x")
    if "x0" in solution.settings and not x.min() <= solution.settings["x0"] <= x.max():
        found.append(language.say("x₀ lies outside the data, so the prediction is an extrapolation."))
    return (*found, *map(language.render, causes_of_undefined(solution.keys)))


def _listed(rows: tuple[int, ...]) -> str:
    return ", ".join(map(str, rows[:MOST_ROWS_NAMED])) + ", …" * (len(rows) > MOST_ROWS_NAMED)


@dataclass(frozen=True)
class _Tables:
    solution: Solution
    language: Language

    def all(self) -> Iterator[Table]:
        say = self.language.say
        yield self.values(say("Summary"), ("n", *_FIT))
        yield self.coefficients()
        yield self.anova()
        if "ms_lof" in self.solution:
            yield self.anova_with_replicates()
        if "y_hat" in self.solution:
            x0, level = self.written("x0"), self.written("100 * level")
            yield self.values(
                say("Prediction at x₀ = {x0}, with {level} % intervals", x0=x0, level=level), _PREDICTION
            )
        yield self.values(say("Equal variances"), _BARTLETT)

    def values(self, caption: str, names: tuple[str, ...]) -> Table:
        say, book = self.language.say, self.solution.keys.book
        rows = (
            ((capitalised(self.language.translate(book[name].name)),), (Name(name),), self.cell(name))
            for name in names
            if name in self.solution
        )
        return Table(caption, _cells(say("Quantity"), say("Symbol"), say("Value")), tuple(rows))

    def coefficients(self) -> Table:
        say, settings = self.language.say, self.solution.settings
        interval = say("{level} % interval", level=self.written("100 * level"))
        header = _cells(
            "", say("Estimate"), say("Standard error"), Name("Ha"), Name("t"), Name("p"), interval
        )
        rows = (
            self.coefficient(
                say("Intercept"), "0", str(settings["alternative_intercept"]), float(settings["h0_intercept"])
            ),
            self.coefficient(say("Slope"), "1", str(settings["alternative"]), float(settings["h0_slope"])),
        )
        return Table(say("Coefficients"), header, rows)

    def coefficient(self, label: str, number: str, alternative: str, null: float) -> tuple[Prose, ...]:
        hypothesis = parse(f"beta{number} {RELATION_UNDER[alternative]} {repr(null).removesuffix('.0')}")
        estimate, error, *inference = (
            self.cell(f"{kind}b{number}") for kind in ("", "se_", "t_", "p_", "ci_")
        )
        return (label,), estimate, error, (hypothesis,), *inference

    def anova(self) -> Table:
        say = self.language.say
        return self.sources(
            say("Analysis of variance"),
            (say("Regression"), "df_reg", "ssr", "msr", "f", "p_f"),
            (say("Residual"), "df_err", "sse", "mse"),
        )

    def anova_with_replicates(self) -> Table:
        say = self.language.say
        return self.sources(
            say("Analysis of variance with replicates: each F is against pure error"),
            (say("Regression"), "df_reg", "ssr", "msr", "f_reg_pure", "f_p(f_reg_pure, df_reg, df_pure)"),
            (say("Lack of fit"), "df_lof", "ss_lof", "ms_lof", "f_lof", "p_lof"),
            (say("Pure error"), "df_pure", "ss_pure", "ms_pure"),
        )

    def sources(self, caption: str, *sources: tuple[str, ...]) -> Table:
        say = self.language.say
        header = _cells(
            say("Source"), say("df"), say("Sum of squares"), say("Mean square"), Name("F"), Name("p")
        )
        rows = (
            ((label,), *map(self.cell, formulas), *[()] * (len(header) - 1 - len(formulas)))
            for label, *formulas in (*sources, (say("Total"), "df_total", "sst"))
        )
        return Table(caption, header, tuple(rows))

    def cell(self, formula: str) -> Prose:
        try:
            value = self.solution.keys.evaluate(parse(formula))
        except Undefined:
            return ("–",)
        if isinstance(value, Span):
            low, high = (self.language.digits(text_of(end)) for end in shown_ends(value, FIGURES))
            return (f"[{low}{self.language.separator} {high}]",)
        is_p = formula.startswith(("p_", "f_p"))
        if is_p and value == 0:
            return ("< 1e-300",)  # too small for a float, but never 0
        return (self.language.digits(text_of(shown(value, P_FIGURES if is_p else FIGURES))),)

    def written(self, formula: str) -> str:
        return self.language.digits(text_of(whole(self.solution.keys.evaluate(parse(formula)), FIGURES)))


def _cells(*cells: str | Node) -> tuple[Prose, ...]:
    return tuple((cell,) for cell in cells)
