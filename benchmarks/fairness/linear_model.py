"""The routes and mistakes for a model with any number of coefficients, from printed numbers or a program."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import fsum

import numpy as np
from numpy.typing import NDArray

from benchmarks.fairness.handout import Rows
from benchmarks.fairness.mistakes import MISTAKES, MULTIPLIERS, Number, of_interval, of_t_test
from benchmarks.fairness.textbook import TEXTBOOK, decision, interval
from benchmarks.fairness.working import KEYS, Impossible, Mistakes, Route, Routes, Working, root

Numbers = NDArray[np.float64]
Terms = Callable[[Working], Sequence[float]]  # of one case, without the intercept's 1


@dataclass(frozen=True)
class Fit:
    """What a program reports."""

    design: Numbers
    y: Numbers
    inverse: Numbers  # of X′X
    b: Numbers

    @property
    def residuals(self) -> Numbers:
        return self.y - self.design @ self.b

    @property
    def sse(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def sst(self) -> float:
        return float(self.y.var() * len(self.y))

    @property
    def mse(self) -> float:
        return self.sse / (len(self.y) - len(self.b))

    @property
    def press(self) -> float:
        leverage = ((self.design @ self.inverse) * self.design).sum(axis=1)
        return float(((self.residuals / (1 - leverage)) ** 2).sum())

    def leverage(self, terms: Sequence[float]) -> float:
        case = np.array([1, *terms])
        return float(case @ self.inverse @ case)


@lru_cache(maxsize=64)
def fit(rows: Rows, read: Callable[..., Sequence[float]], *how: float) -> Fit:
    """`read(row, *how)` gives a row's terms, and then its response."""
    table = np.array([(1, *read(row, *how)) for row in rows], dtype=float)
    design, y = table[:, :-1], table[:, -1]
    if np.linalg.matrix_rank(design) < design.shape[1]:
        raise Impossible
    solver = np.linalg.pinv(design)
    return Fit(design, y, solver @ solver.T, solver @ y)


def height(terms: Terms) -> Number:
    return lambda w: w["b0"] + fsum(w.jot(w[f"b{j}"] * term) for j, term in enumerate(terms(w), 1))


def _of_coefficient(j: int) -> Routes:
    b, se, t, p = f"b{j}", f"se_b{j}", f"t_b{j}", f"p_b{j}"
    return {
        t: lambda w: w[b] / w[se],
        p: lambda w: w.p_of_t(w[t], w["df_err"]),
        f"reject_{b}": decision(p),
        f"ci_{b}": interval(b, se),
    }


def inference(count: int) -> Routes:
    """What follows from `count` coefficients, the intercept among them, and from their standard errors."""
    return {
        **{name: TEXTBOOK[name] for name in ("mse", "s", "t_crit", "r2_adj", "pi_new")},
        **{name: route for j in range(count) for name, route in _of_coefficient(j).items()},
        "df_err": lambda w: w["n"] - count,
    }


def inference_mistakes(count: int) -> Mistakes:
    multipliers = MULTIPLIERS | {"df n − 2": lambda w: w.t_quantile((1 - w["level"]) / 2, w["n"] - 2)}
    return {
        **{name: MISTAKES[name] for name in ("r2", "ssr", "sse")},
        **{f"ci_b{j}": of_interval(f"b{j}", f"se_b{j}", multipliers) for j in range(count)},
        **{f"p_b{j}": of_t_test(f"p_b{j}", f"t_b{j}") for j in range(count)},
        "t_crit": multipliers,
        "df_err": {
            "n − 1": lambda w: w["n"] - 1,
            "n − 2": lambda w: w["n"] - 2,
            "intercept not counted": lambda w: w["n"] - count + 1,
        },
        "mse": {**MISTAKES["mse"], "divisor n − 2": lambda w: w["sse"] / (w["n"] - 2)},
        "s": {**MISTAKES["s"], "divisor n − 2": lambda w: root(w["sse"] / (w["n"] - 2))},
        "r2_adj": {
            "R² given": lambda w: w["r2"],
            "df n − 2": lambda w: 1 - (1 - w["r2"]) * (w["n"] - 1) / (w["n"] - 2),
        },
    }


def with_program(fitted: Callable[[Working], Fit], count: int, at: Terms) -> Routes:
    """A program reports every result. In a spreadsheet the later ones are worked out from the first."""

    def of_coefficient(j: int) -> Routes:
        return {
            f"b{j}": lambda w: float(fitted(w).b[j]),
            f"se_b{j}": lambda w: root(fitted(w).mse * fitted(w).inverse[j, j]),
        }

    def predicted(w: Working) -> float:
        return float(fitted(w).b @ [1, *at(w)])

    def new_case(w: Working) -> float:
        return root(1 + fitted(w).leverage(at(w)))

    routes: dict[str, Route | dict[str, Route]] = {
        "n": lambda w: len(w.data.rows),
        "sse": lambda w: fitted(w).sse,
        "r2": lambda w: 1 - fitted(w).sse / fitted(w).sst,
        "s": {KEYS: lambda w: root(fitted(w).mse), "root of MSE": lambda w: root(w["sse"] / w["df_err"])},
        "y_hat": {"coefficients": height(at), KEYS: predicted},
        "se_pred": {
            "s times root": lambda w: w["s"] * w.jot(new_case(w)),
            KEYS: lambda w: root(fitted(w).mse) * new_case(w),
        },
    }
    return {
        **inference(count),
        **{name: route for j in range(count) for name, route in of_coefficient(j).items()},
        **routes,
    }
