"""The solver's results as the tables that a statistics program prints, for the terminal and for a page."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from grader.bank.wording import capitalised
from grader.formulas.book import Book
from grader.formulas.grammar import parse
from grader.formulas.prose import Prose
from grader.formulas.tree import Apply, Name, Node
from grader.language import Language
from grader.models.exhibits import Table
from grader.solver import Solution
from grader.solver.binding import INTERCEPT
from grader.solver.intervals import Span
from grader.solver.keys import Undefined
from grader.solver.roles import point_in
from grader.solver.settings import RELATION_UNDER
from grader.solver.solution import causes_of_undefined
from grader.tables.records import DataFile
from grader.views.rounding import every_digit, for_print, shown_ends, text_of
from grader.views.worked.steps import Wanted, Worker

FIGURES = 6
P_FIGURES = 4
MOST_ROWS_NAMED = 10

_FIT = ("x_mean", "y_mean", "sd_x", "sd_y", "sxx", "sxy", "r", "r2", "r2_adj", "s", "cv", "press")
_OF_A_MODEL = ("aic", "durbin_watson")
_PREDICTION = ("y_hat", "se_mean", "se_pred", "ci_mean", "pi_new", "y_hat_back", "pi_new_back")
_COMPARISON = ("sse_reduced", "df_reduced", "ss_extra", "df_extra", "f_partial", "p_partial")
_BARTLETT = ("bartlett", "p_bartlett")


@dataclass(frozen=True)
class Summary:
    title: str
    line: Prose
    book: Book
    tables: tuple[Table, ...]
    notes: tuple[str, ...]


def summary(source: DataFile, solution: Solution, language: Language) -> Summary:
    return Summary(
        title=language.say("Regression of {y} on {x}", y=source.y_name, x=source.x_name),
        line=_equation(solution, language),
        book=solution.keys.book,
        tables=tuple(table for table in _Tables(solution, language).all() if table.rows),
        notes=notes(source, solution, language),
    )


def _equation(solution: Solution, language: Language) -> Prose:
    worker = Worker(solution.keys, language, FIGURES)
    if not solution.binding:
        return (Apply("==", (Name("line"), worker.result(Wanted("line")))),)
    design, terms = solution.binding.full, []
    for name, term in solution.terms.items():
        number = language.digits(worker.value(name, None, FIGURES).text)
        sign, size = "−" if number.startswith("-") else "+", number.removeprefix("-")
        terms.append(f"{sign} {size}" if term == INTERCEPT else f"{sign} {size} · {term}")
    return (f"{design.named(design.model.response.label)} = {' '.join(terms).removeprefix('+ ')}",)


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
    if "x" in solution.keys and "x0" in solution.settings and _is_outside(solution):
        found.append(language.say("x₀ lies outside the data, so the prediction is an extrapolation."))
    return (*found, *map(language.render, causes_of_undefined(solution.keys)))


def _is_outside(solution: Solution) -> bool:
    x = solution.keys.number("raw_x")
    return not x.min() <= solution.settings["x0"] <= x.max()


def _listed(rows: tuple[int, ...]) -> str:
    return ", ".join(map(str, rows[:MOST_ROWS_NAMED])) + ", …" * (len(rows) > MOST_ROWS_NAMED)


@dataclass(frozen=True)
class _Tables:
    solution: Solution
    language: Language

    def all(self) -> Iterator[Table]:
        say = self.language.say
        yield self.values(say("Summary"), ("n", *_FIT, *(_OF_A_MODEL if self.solution.binding else ())))
        yield self.coefficients()
        yield self.anova()
        if "ms_lof" in self.solution:
            yield self.anova_with_replicates()
        if "y_hat" in self.solution:
            yield self.values(self.prediction_caption(), _PREDICTION)
        if binding := self.solution.binding:
            yield self.sequential()
            if binding.reduced:
                yield self.values(
                    say("Against the model {model}", model=binding.name(binding.reduced)), _COMPARISON
                )
        yield self.values(say("Equal variances"), _BARTLETT)

    def prediction_caption(self) -> str:
        say, level, solution = self.language.say, self.written("100 * level"), self.solution
        if not solution.binding:
            return say(
                "Prediction at x₀ = {x0}, with {level} % intervals", x0=self.written("x0"), level=level
            )
        design = solution.binding.full
        values = point_in(solution.settings, design, solution.keys.book)
        point = "; ".join(
            f"{design.words[name]} = {value if isinstance(value, str) else self.language.number(value, 15)}"
            for name, value in values.items()
        )
        return say("Prediction at {point}, with {level} % intervals", point=point, level=level)

    def sequential(self) -> Table:
        assert self.solution.binding
        design = self.solution.binding.full
        sources = [
            (design.term_name(term), *(f"{kind}_term{t}" for kind in ("df", "ss", "ms", "f", "p")))
            for t, term in enumerate(design.model.terms, 1)
        ]
        table = self.sources(
            self.language.say("Each term added to those before it"),
            *sources[: 0 if len(sources) == 1 else None],
        )
        return replace(table, rows=table.rows[:-1])

    def values(self, caption: str, names: tuple[str, ...]) -> Table:
        say, book = self.language.say, self.solution.keys.book
        rows = (
            ((capitalised(self.language.translate(book[name].name)),), (Name(name),), self.cell(name))
            for name in names
            if name in self.solution
        )
        return Table(caption, _cells(say("Quantity"), say("Symbol"), say("Value")), tuple(rows))

    def coefficients(self) -> Table:
        say = self.language.say
        interval = say("{level} % interval", level=self.written("100 * level"))
        inflation = ("VIF",) if "vif_b1" in self.solution else ()
        header = _cells(
            "", say("Estimate"), say("Standard error"), Name("Ha"), Name("t"), Name("p"), interval, *inflation
        )
        terms = self.solution.terms or {"b0": say("Intercept"), "b1": say("Slope")}
        rows = (self.coefficient(name, term)[: len(header)] for name, term in terms.items())
        return Table(say("Coefficients"), header, tuple(rows))

    def coefficient(self, name: str, term: str) -> tuple[Prose, ...]:
        keys = ("alternative_intercept", "h0_intercept") if name == "b0" else ("alternative", "h0_slope")
        alternative, null = (str(self.solution.settings[key]) for key in keys)
        hypothesis = parse(f"beta{name[1:]} {RELATION_UNDER[alternative]} {null.removesuffix('.0')}")
        estimate, error, *inference = (
            self.cell(kind + name) for kind in ("", "se_", "t_", "p_", "ci_", "vif_")
        )
        return (term,), estimate, error, (hypothesis,), *inference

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
        return (self.language.digits(text_of(for_print(value, P_FIGURES if is_p else FIGURES))),)

    def written(self, formula: str) -> str:
        return self.language.digits(
            text_of(every_digit(self.solution.keys.evaluate(parse(formula)), FIGURES))
        )


def _cells(*cells: str | Node) -> tuple[Prose, ...]:
    return tuple((cell,) for cell in cells)
