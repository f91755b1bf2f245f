"""The usual ways of miscopying a number."""

from typing import Any

import numpy as np

TYPOS = 35  # about how many one value has
MOST_DIGITS = 6  # a typo further along changes no answer


def typos_of(whole: Any, unit: float) -> Any:
    """Each digit changed, two digits swapped, the sign lost and the point moved, along a new last axis.

    The numbers are `whole` multiples of their last place, and have a digit from there up to `unit` at least.
    """
    size, sign = np.abs(whole)[..., None], np.where(whole < 0, -1, 1)[..., None]
    powers = 10.0 ** np.arange(len(str(int(max(size.max(), unit)))))
    digits = size // powers % 10
    changed = size[..., None] + (np.arange(10) - digits[..., None]) * powers[:, None]
    swapped = size + 9 * (digits[..., :-1] - digits[..., 1:]) * powers[:-1]
    moved = size * np.array([-1, 10, 0.1, 100, 0.01])
    return sign * np.concatenate([changed.reshape(*whole.shape, -1), swapped, moved], axis=-1)


def nearest_typo(printed: float, read: float) -> float:
    digits, _, power = f"{printed:.{MOST_DIGITS - 1}e}".partition("e")
    scale = 10.0 ** max(len(digits.rstrip("0").partition(".")[2]) - int(power), 0)
    typos = typos_of(np.rint(np.array([printed * scale])), scale)[0] / scale
    return float(min(typos[typos != printed], key=lambda typo: abs(typo - read)))
