"""A score as the instructor writes it: points, `full`, a percentage or `excused`."""

import re

from grader.common.errors import GraderError

FULL, EXCUSED = "full", "excused"

_NUMBER = r"(?:\d+(?:[.,]\d+)?|[.,]\d+)"
# Pages show points with two decimals, so a maximum of 20/23 is typed as 0.87.
_SHOWN_DECIMALS = 2


def read_score(text: str) -> str:
    """In its one spelling."""
    plain = text.strip().lower()
    if plain in (FULL, EXCUSED):
        return plain
    if not (found := re.fullmatch(rf"({_NUMBER})\s*(%?)", plain)):
        raise GraderError(
            f"the score `{text}` is not a number of points, a percentage, `{FULL}` or `{EXCUSED}`."
        )
    number = float(found[1].replace(",", "."))
    if found[2] and number > 100:
        raise GraderError(f"{text} is more than 100 %.")
    return f"{number:.12g}{found[2]}"


def read_adjustment(text: str) -> str:
    plain = text.strip().replace("−", "-").replace(",", ".")
    if not re.fullmatch(f"[-+]?{_NUMBER}", plain):
        raise GraderError(f"`{text}` is not a number of points, such as 2 or -0.5.")
    return f"{float(plain):+.12g}"


def is_relative(score: str) -> bool:
    """Whether it means the same whatever the points are."""
    return score in (FULL, EXCUSED, "0") or score.endswith("%")


def points_of(score: str, most: float) -> float:
    """Of any score but `excused`."""
    if score.endswith("%"):
        return most * float(score[:-1]) / 100
    if score == FULL or (score != "0" and float(score) in (round(most, _SHOWN_DECIMALS), round(most, 4))):
        return most
    return float(score)


def exceeds(score: str, most: float) -> bool:
    return score != EXCUSED and points_of(score, most) > most + 1e-4
