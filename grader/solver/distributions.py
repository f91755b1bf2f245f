"""Tails and quantiles, for single numbers and for arrays."""

from functools import lru_cache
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


@lru_cache(maxsize=4096)
def _studentized_range(method: str, value: float, means: float, df: float) -> float:
    """Each call integrates numerically, and scipy.stats is slow to import."""
    from scipy.stats import studentized_range

    return float(getattr(studentized_range, method)(value, means, df))


def _of_the_range(method: str) -> Any:
    return np.vectorize(lambda *numbers: _studentized_range(method, *map(float, numbers)), otypes=[float])


DISTRIBUTIONS: dict[str, Any] = {
    "t_p": t_p,
    "z_p": z_p,
    "f_p": lambda statistic, df_above, df_below: special.fdtrc(df_above, df_below, statistic),
    # Equal variances can leave Bartlett's statistic a rounding error below zero.
    "chi2_p": lambda statistic, df: special.chdtrc(df, np.maximum(statistic, 0)),
    "t_quantile": lambda probability, df: special.stdtrit(df, probability),
    "z_quantile": special.ndtri,
    "f_quantile": lambda probability, df_above, df_below: special.fdtri(df_above, df_below, probability),
    "chi2_quantile": lambda probability, df: special.chdtri(df, 1 - probability),
    "q_p": _of_the_range("sf"),
    "q_quantile": _of_the_range("ppf"),
}
