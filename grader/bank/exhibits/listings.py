"""What the R and SAS listings share. Both print decimal points and English, in any language."""

import re
import unicodedata
from collections.abc import Sequence

from grader.bank.variant import Variant
from grader.language import Language
from grader.models.r_output import HIDDEN
from grader.models.scenario import Variable


def entry(variant: Variant, name: str) -> str:
    """As it was frozen, so that the listing and the keys cannot disagree."""
    text = variant.draw.given.get(name)
    return text if isinstance(text, str) else HIDDEN


def variable_name(variable: Variable, language: Language) -> str:
    column = unicodedata.normalize("NFC", language.translate(variable.column))
    return re.sub(r"[^\w.]+", "_", column).strip("_")[:24] or "value"


def right_aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    """A cell too long for its column still keeps a space before it."""
    return "".join(f" {cell}".rjust(width) for cell, width in zip(cells, widths, strict=False)).rstrip()
