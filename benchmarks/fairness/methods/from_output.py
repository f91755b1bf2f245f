"""Exercises that print a table or a program's output with entries hidden."""

import re
from itertools import takewhile
from math import copysign

from benchmarks.fairness.handout import Handout, Unclear
from benchmarks.fairness.methods.common import also, printed, solves, textbook
from benchmarks.fairness.textbook import via
from benchmarks.fairness.working import Method, root

# The usual relations, run backwards.
_BACKWARDS = also(
    n={"df + 2": lambda w: w["df_err"] + 2},
    df_err={
        "by difference": lambda w: w["df_total"] - w["df_reg"],
        "SSE/MSE": lambda w: round(w["sse"] / w["mse"]),
    },
    df_total={"sum": lambda w: w["df_reg"] + w["df_err"]},
    sst={"SSR + SSE": lambda w: w["ssr"] + w["sse"]},
    ssr={"MSR df": lambda w: w["msr"] * w["df_reg"]},
    sse={"MSE df": lambda w: w["mse"] * w["df_err"]},
    msr={"F MSE": via("f", lambda w: w["f"] * w["mse"])},
    mse={"MSR/F": via("f", lambda w: w["msr"] / w["f"])},
    b1={"t se": lambda w: w["t_b1"] * w["se_b1"]},
    se_b1={"b1/t": lambda w: w["b1"] / w["t_b1"]},
    se_b0={"b0/t": lambda w: w["b0"] / w["t_b0"]},
    r2={"from F": via("f", lambda w: w["f"] / w.jot(w["f"] + w["df_err"]))},
    r={"root of R²": lambda w: copysign(root(w["r2"]), w["b1"])},
)


def entries(sheet: Handout, *patterns: str) -> dict[str, float]:
    """The numbers of a listing. In a pattern, <name> is an entry and a space is any spacing."""
    cells: dict[str, str] = {}
    for pattern in patterns:
        found = re.search(
            re.sub(r"<(\w+)>", r"(?P<\1><? ?[^\\s,]+)", pattern.replace(" ", r"\s+")), sheet.text
        )
        if not found:
            raise Unclear(f"the listing has no line {pattern!r}")
        cells |= found.groupdict()
    return printed({name: cell.strip(" <") for name, cell in cells.items()})


def coefficient_table(sheet: Handout) -> dict[str, float]:
    """Each estimate in R's summary, with its standard error and t."""
    rows = sheet.text.partition("Pr(>|t|)")[2].partition("\n---")[0].splitlines()[1:]
    cells = {
        f"{name}{j}": cell
        for j, row in enumerate(takewhile(str.strip, rows))
        for name, cell in zip(("b", "se_b", "t_b"), row.split()[1:], strict=False)
    }
    return printed(cells)


@solves("anova-blanks")
def anova_blanks(sheet: Handout) -> Method:
    names = ("df_reg ssr msr f", "df_err sse mse", "df_total sst")
    cells = {
        name: cell
        for start, row in zip(("Regression", "Residual", "Total"), names, strict=True)
        for name, cell in zip(row.split(), sheet.row(start), strict=False)
    }
    return textbook(sheet, _BACKWARDS, printed(cells))


@solves("read-r-output")
def read_r_output(sheet: Handout) -> Method:
    given = entries(
        sheet,
        r"\(Intercept\) <b0> <se_b0> <t_b0>.*\n\S+ <b1> <se_b1> <t_b1> <p_b1>",
        "standard error: <s> on <df_err>",
        "Multiple R-squared: <r2>, Adjusted R-squared: <r2_adj>",
        "F-statistic: <f>",
    )
    return textbook(sheet, _BACKWARDS, given)


@solves("read-sas-output")
def read_sas_output(sheet: Handout) -> Method:
    given = entries(
        sheet,
        "Observations Used <n>",
        r"\nModel <df_reg> <ssr> <msr> <f>",
        "Corrected Total <df_total> <sst>",
        "Dependent Mean <y_mean>",
        r"\nIntercept 1 <b0> <se_b0>.*\n\S+ 1 <b1> <se_b1>",
        r"\d \. \? <se_mean>",
    )
    # SAS prints F to two decimals, which is fewer figures than the sheet asks a student to work with.
    del given["f"]
    return textbook(sheet, _BACKWARDS, given)
