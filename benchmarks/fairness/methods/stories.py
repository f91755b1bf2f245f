"""Exercises that follow one study from its summaries or output to a prediction."""

from math import copysign

from benchmarks.fairness.handout import Handout
from benchmarks.fairness.methods.common import also, choice, solves, textbook
from benchmarks.fairness.methods.from_output import entries
from benchmarks.fairness.textbook import decision
from benchmarks.fairness.working import Method, Mistakes, Routes, Working, root

_ROUTES: Routes = {"change": lambda w: w["b1"] * w["step"], "miss": lambda w: w["observed"] - w["y_hat"]}
_MISTAKES: Mistakes = {
    "line": {"b₀ and b₁ exchanged": lambda w: (w["b1"], w["b0"])},
    "change": {"intercept added": lambda w: w["b0"] + w["change"], "one unit": lambda w: w["b1"]},
    "miss": {"fitted minus observed": lambda w: -w["miss"]},
}


def _told(sheet: Handout) -> dict[str, float]:
    return {
        "step": sheet.find("goes up by #", "change")[0],
        "observed": sheet.find(" and .* is #", "miss")[0],
    }


@solves("story-from-summaries")
def story_from_summaries(sheet: Handout) -> Method:
    side = choice("side_of_line", lambda w: "underestimated" if w["miss"] > 0 else "overestimated")
    return textbook(sheet, {**_ROUTES, **side}, _told(sheet), _MISTAKES, {"step": (1, 0), "observed": (0, 1)})


@solves("story-from-output")
def story_from_output(sheet: Handout) -> Method:
    given = entries(
        sheet,
        r"\(Intercept\) <b0> .*\n\S+ <b1> <se_b1> <t_b1> <p_b1>",
        "standard error: <s> on <df_err>",
        "Multiple R-squared: <r2>,",
        "F-statistic: <f> .* p-value: <p_f>",
    )
    expected = sheet.text.partition("researchers expected")[2].partition(".")[0]
    side = "less" if " to fall " in expected else "greater"

    def halved(w: Working, p: str) -> float:
        return w[p] / 2 if (w["b1"] < 0) == (side == "less") else 1 - w[p] / 2

    routes: Routes = {
        **_ROUTES,
        **also(r={"root of R²": lambda w: copysign(root(w["r2"]), w["b1"])}),
        "p_one_sided": {
            "half the row's": lambda w: halved(w, "p_b1"),
            "half the F test's": lambda w: halved(w, "p_f"),
            "from t": lambda w: w.p_of_t(w["t_b1"], w["df_err"], side),
            "from b1/se": lambda w: w.p_of_t(w.jot(w["b1"] / w["se_b1"]), w["df_err"], side),
        },
        "reject": decision("p_one_sided"),
        **choice("verdict", lambda w: "not enough" if w["reject"] else "give evidence"),
    }
    mistakes: Mistakes = {
        **_MISTAKES,
        "p_one_sided": {
            "as printed": lambda w: w["p_b1"],
            "doubled": lambda w: 2 * w["p_b1"],
            "wrong tail": lambda w: 1 - w["p_one_sided"],
        },
    }
    return textbook(sheet, routes, given | _told(sheet), mistakes)
