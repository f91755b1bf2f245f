"""Exercises that print summaries in place of the data."""

from math import copysign, fsum

from benchmarks.fairness.handout import Handout
from benchmarks.fairness.methods.common import choice, claim, conclusion, observation, solves, textbook
from benchmarks.fairness.working import Method, Route, Routes, Working, root

solves("from-summaries", "prediction")(textbook)


@solves("slope-test")
def slope_test(sheet: Handout) -> Method:
    return textbook(sheet, conclusion("reject_b1"))


@solves("intercept-test")
def intercept_test(sheet: Handout) -> Method:
    return textbook(sheet, conclusion("reject_b0"))


@solves("significance")
def significance(sheet: Handout) -> Method:
    def verdict(w: Working) -> str:
        size = "large" if abs(w["b1"]) >= w["matters"] else "small"
        return f"^{'Not statistically' if w['reject_b1'] else 'Statistically'} .*{size}"

    routes: Routes = {"f_from_t": lambda w: w["t_b1"] ** 2, **choice("verdict", verdict)}
    return textbook(sheet, routes, {"matters": sheet.find("matters in practice.*? at least #")[0]})


@solves("coefficient-intervals")
def coefficient_intervals(sheet: Handout) -> Method:
    return textbook(sheet, claim("ci_b1"), {"claimed": sheet.find("true slope is #", "claim")[0]})


@solves("interpret")
def interpret(sheet: Handout) -> Method:
    step = sheet.find("goes up by #", "change")[0]
    return textbook(sheet, {"change": lambda w: w["b1"] * w["step"]}, {"step": step})


@solves("r-squared")
def r_squared(sheet: Handout) -> Method:
    ssr, sst = sheet.find("squares of #.*squares of #", "from_sums")
    n, f = sheet.find("has # observations.* is #", "from_f")
    given = {"ssr 2": ssr, "sst 2": sst, "r 3": sheet.find("r=#", "from_r")[0], "n_4": n, "f_4": f}
    routes: Routes = {
        "r": lambda w: copysign(root(w["r2"]), w["b1"]),
        "flat": lambda w: w["sst"],
        "from_sums": lambda w: w["ssr 2"] / w["sst 2"],
        "from_r": lambda w: w["r 3"] ** 2,
        "from_f": lambda w: w["f_4"] / (w["f_4"] + w["n_4"] - 2),
    }
    return textbook(sheet, routes, given, {"from_sums": {"unexplained": lambda w: 1 - w["from_sums"]}})


@solves("regression-to-mean")
def regression_to_mean(sheet: Handout) -> Method:
    given = {"x0": sheet.find(" is #", "z_x")[0], "z": sheet.find("# in standard units", "reverse")[0]}
    routes: Routes = {
        "z_x": lambda w: w.jot(w["x0"] - w["x_mean"]) / w["sd_x"],
        "z_y": lambda w: w["r"] * w["z_x"],
        "prediction": {
            "units": lambda w: w["y_mean"] + w.jot(w["z_y"] * w["sd_y"]),
            "line": lambda w: w["y_hat"],
        },
        "reverse": lambda w: w["r"] * w["z"],
    }
    mistakes: dict[str, dict[str, Route]] = {
        "z_y": {"no regression": lambda w: w["z_x"]},
        "reverse": {"divided by r": lambda w: w["z"] / w["r"]},
    }
    return textbook(sheet, routes, given, mistakes)


@solves("influence")
def influence(sheet: Handout) -> Method:
    row = observation(sheet)
    h, r, d = (f"{name}.{row}" for name in ("leverage", "std_residual", "cooks_d"))
    x, e = map(float, sheet.row(row))

    def kind(w: Working) -> str:
        outlier, extreme = abs(w[r]) > 2, w[h] > 4 / w["n"]
        return (
            "is influential" if w[d] > 1 else "outlier" if outlier else "extreme" if extreme else "ordinary"
        )

    routes: Routes = {
        h: lambda w: w.jot(1 / w["n"]) + w.jot(w.jot(w.jot(w["x"] - w["x_mean"]) ** 2) / w["sxx"]),
        r: {
            "s times root": lambda w: w["e"] / w.jot(w["s"] * w.jot(root(1 - w[h]))),
            "one root": lambda w: w["e"] / w.jot(root(w.jot(w["mse"] * (1 - w[h])))),
        },
        d: {
            "from r": lambda w: w.jot(w[r] ** 2 / 2) * w.jot(w[h] / (1 - w[h])),
            "from e": lambda w: w.jot(w["e"] ** 2 / (2 * w["mse"])) * w.jot(w[h] / w.jot((1 - w[h]) ** 2)),
        },
        **choice("kind", kind),
    }
    mistakes: dict[str, dict[str, Route]] = {
        h: {"1/n left out": lambda w: w[h] - 1 / w["n"]},
        r: {"leverage left out": lambda w: w["e"] / w["s"]},
    }
    return textbook(sheet, routes, {"x": x, "e": e}, mistakes)


@solves("residuals")
def residuals(sheet: Handout) -> Method:
    rows = [row for row in sheet.table_rows if row[0].isdigit()]
    given = {
        f"{name}{row[0]}": float(cell) for row in rows for name, cell in zip("xy", row[1:], strict=False)
    }
    for line in "PQ":
        given[f"a{line}"], given[f"b{line}"] = sheet.find(rf"ine {line} is y=#\+?#")
    given |= {f"e{at}": e for at, e in enumerate(sheet.find("are #; #; # and #", "missing"))}

    def squares(line: str) -> Route:
        def error(w: Working, at: str) -> float:
            return w.jot(w[f"y{at}"] - w.jot(w[f"a{line}"] + w[f"b{line}"] * w[f"x{at}"]))

        return lambda w: fsum(w.jot(error(w, row[0]) ** 2) for row in rows)

    def of_row(at: str) -> Routes:
        return {
            f"fitted.{at}": lambda w: w["b0"] + w.jot(w["b1"] * w[f"x{at}"]),
            f"residual.{at}": lambda w: w[f"y{at}"] - w[f"fitted.{at}"],
        }

    def sign_of(part: str) -> dict[str, Route]:
        return {"sign": lambda w: -w[part]}

    routes: Routes = {
        **{name: route for row in rows for name, route in of_row(row[0]).items()},
        "squares_p": squares("P"),
        "squares_q": squares("Q"),
        **choice("better", lambda w: "P" if w["squares_p"] < w["squares_q"] else "Q"),
        "missing": lambda w: -fsum(w[f"e{at}"] for at in range(4)),
    }
    signed = [part for part in sheet.kinds if part.startswith(("residual", "missing"))]
    return textbook(sheet, routes, given, {part: sign_of(part) for part in signed})
