"""Exercises that hand out the data."""

from benchmarks.fairness.handout import Handout
from benchmarks.fairness.methods.common import also, conclusion, solves, textbook
from benchmarks.fairness.working import Method

solves("fit-line", "full-analysis", "anova-table", "with-software", "own-sample")(textbook)


@solves("lack-of-fit")
def lack_of_fit(sheet: Handout) -> Method:
    routes = also(
        sse={"pure + lack of fit": lambda w: w["ss_pure"] + w["ss_lof"]},
        mse={"pooled": lambda w: w.jot(w["ss_pure"] + w["ss_lof"]) / w["df_err"]},
    )
    return textbook(sheet, routes)


@solves("equal-variances")
def equal_variances(sheet: Handout) -> Method:
    return textbook(sheet, conclusion("reject_bartlett"))
