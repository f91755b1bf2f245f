"""How the book's names are spelled in a typed formula."""

from collections.abc import Sequence
from functools import lru_cache

# The first spelling is the one that a sheet lists. Letter case and underscores never count, and the
# book's own name is always understood. Where two allowed names share a later spelling, the first has it.
_SPELLINGS = {
    "x": "x xi",
    "y": "y yi",
    "n": "n",
    "x_mean": "xbar meanx",
    "y_mean": "ybar meany",
    "sxx": "Sxx ssx ssxx",
    "sxy": "Sxy syx ssxy spxy",
    "sst": "SST syy ssy ssyy tss sstot sstotal ssto",
    "sd_x": "sx",
    "sd_y": "sy",
    "r": "r rxy",
    "b1": "b1 betahat1 beta1hat bhat1 b1hat",
    "b0": "b0 betahat0 beta0hat bhat0 b0hat",
    "fitted": "yhat yhati yihat",
    "residual": "e ei",
    "df_reg": "df_reg dfr",
    "df_err": "df_res dfe dferror df",
    "df_total": "df_tot dft",
    "ssr": "SSR ssreg",
    "sse": "SSE ssres sserr sserror",
    "msr": "MSR msreg",
    "mse": "MSE msres mserr mserror",
    "s": "s se rmse sigmahat",
    "r2": "R^2 rsq rsquared",
    "r2_adj": "R2_adj adjr2",
    "cv": "CV",
    "f": "F",
    "se_b1": "SE(b1) sb1 sebetahat1 se",
    "se_b0": "SE(b0) sb0 sebetahat0 se",
    "t_b1": "t t1",
    "t_crit": "t_crit t tc",
    "t_b0": "t0 t",
    "x0": "x0",
    "y_hat": "yhat0 y0hat yhat",
    "se_mean": "SE_mean",
    "se_pred": "SE_new",
    "leverage": "h hi hii",
    "std_residual": "r_i",
    "cooks_d": "D di",
    "press": "PRESS",
    "group_size": "n_j ni",
    "group_mean": "ybar_j ybari",
    "k": "k",
    "ss_pure": "SS_pure sspe",
    "ss_lof": "SS_lof sslf",
    "ms_pure": "MS_pure mspe",
    "ms_lof": "MS_lof mslf",
    "f_lof": "F_lof f",
    "h0_slope": "beta1_0 beta1",
    "h0_intercept": "beta0_0 beta0",
}
_SPELLINGS_AB = {
    "b1": "b bhat betahat",
    "b0": "a ahat alphahat",
    "se_b1": "SE(b) sb",
    "se_b0": "SE(a) sa",
    "h0_slope": "beta_0 beta",
    "h0_intercept": "alpha_0",
    "alpha": "delta",
}

# A question may allow a raw sum without allowing x and y themselves.
RAW_SUMS = {"sum_x": "x", "sum_y": "y", "sum_xx": "x^2", "sum_xy": "x*y", "sum_yy": "y^2"}

# The built-in names with a value for each row, which a Σ with no brackets reaches over.
PER_OBSERVATION = frozenset(
    {"x", "y", "fitted", "residual", "leverage", "std_residual", "cooks_d", "group_size", "group_mean"}
)


def spelling(name: str, notation: str) -> str:
    """The ASCII spelling that a sheet lists for an allowed symbol."""
    return f"sum({RAW_SUMS[name]})" if name in RAW_SUMS else _spellings(name, notation)[0]


def word(spelled: str) -> str:
    """A spelling without what does not count."""
    return "".join(filter(str.isalnum, spelled.lower()))


@lru_cache(maxsize=256)
def vocabulary(symbols: Sequence[str], notation: str) -> dict[str, str]:
    """The name that each word stands for.

    It has the usual spellings of names that are not allowed too, so that `Sxy` is refused by name and
    never taken for s·x·y.
    """
    built_in = [name for name in _SPELLINGS if name in symbols]
    allowed = built_in + [name for name in symbols if name not in _SPELLINGS and name not in RAW_SUMS]
    by_priority = [
        *((name, name) for name in allowed if name not in _SPELLINGS),
        *((spelling(name, notation), name) for name in allowed),
        *((spelled, name) for name in allowed for spelled in (*_spellings(name, notation), name)),
        *((spelled, name) for name in _SPELLINGS for spelled in (spelling(name, notation), name)),
        *((spelled, name) for name in ("x", "y") for spelled in _spellings(name, notation)),
    ]
    return {word(spelled): name for spelled, name in reversed(by_priority)}


def _spellings(name: str, notation: str) -> list[str]:
    preferred = _SPELLINGS_AB.get(name, "") if notation == "a-b" else ""
    return f"{preferred} {_SPELLINGS.get(name, name)}".split()
