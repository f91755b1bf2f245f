"""Tails and quantiles, for single numbers and for arrays."""

from typing import Any

import numpy as np
from scipy import special


def t_p(statistic: Any, df: Any, side: float) -> Any:
    return special.stdtr(df, _lower_tail_end(statistic, side)) * (1 if side else 2)


def z_p(statistic: Any, side: float) -> Any:
    return special.ndtr(_lower_tail_end(statistic, side)) * (1 if side else 2)


def _lower_tail_end(statistic: Any, side: float) -> Any:
    # Always a lower tail: 1 - cdf would lose a small p-value altogether.
    return -side * statistic if side else -abs(statistic)


DISTRIBUTIONS: dict[str, Any] = {
    "t_p": t_p,
    "z_p": z_p,
    "f_p": lambda statistic, df_above, df_below: special.fdtrc(df_above, df_below, statistic),
    # Equal variances can leave Bartlett's statistic a rounding error below zero.
    "chi2_p": lambda statistic, df: special.chdtrc(df, np.maximum(statistic, 0)),
    "t_quantile": lambda probability, df: special.stdtrit(df, probability),
    "z_quantile": special.ndtri,
}
