"""Moodle's cloze syntax: `{weight:TYPE:alternative~alternative}`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape
from typing import Literal

GapType = Literal["NUMERICAL", "MULTICHOICE_V", "MULTICHOICE_VS", "MULTIRESPONSE"]

# `~` starts an alternative however it is escaped, and a backslash would escape what follows it.
_SIGNS = str.maketrans({"~": "∼", "\\": "∖", "}": "\\}", "#": "\\#"})


@dataclass(frozen=True)
class GapAnswer:
    answer: str
    percent: int
    feedback: str = ""


@dataclass(frozen=True)
class Gap:
    type: GapType
    alternatives: tuple[GapAnswer, ...]  # of numbers, the first that matches wins
    label: str = ""  # where a part has two gaps
    clashes: tuple[str, ...] = ()  # the named mistakes that it cannot tell from correct work


def gap_text(gap: Gap, weight: int, *, with_feedback: bool) -> str:
    written = (
        ("=" if each.percent == 100 else f"%{each.percent}%")
        + (each.answer if gap.type == "NUMERICAL" else _quoted(each.answer))
        + (f"#{_quoted(each.feedback)}" if each.feedback and with_feedback else "")
        for each in gap.alternatives
    )
    return f"{{{weight}:{gap.type}:{'~'.join(written)}}}"


def _quoted(text: str) -> str:
    """Escaped twice: Moodle decodes entities on import, and then shows the result as HTML."""
    escaped = escape(escape(" ".join(text.split()), quote=False), quote=False).translate(_SIGNS)
    # Within `nolink`, Moodle's filters leave "(y)" as it is, and do not draw a thumb.
    return f'<span class="nolink">{escaped}</span>'


def without_gaps(html: str) -> str:
    """HTML in which Moodle finds neither a gap nor one of its own placeholders."""
    return html.replace("{", "&#123;")


def whole_weights(points: Sequence[float]) -> list[int]:
    """Moodle takes whole numbers only. These are in proportion, and are the points where those are whole."""
    if not any(points):
        return [1] * len(points)
    if all(float(each).is_integer() for each in points):
        return [int(each) for each in points]
    least = min(each for each in points if each)
    ratios = [Fraction(each / least).limit_denominator(100) for each in points]
    scale = min(math.lcm(*(ratio.denominator for ratio in ratios)), 1000)
    return [round(ratio * scale) for ratio in ratios]
