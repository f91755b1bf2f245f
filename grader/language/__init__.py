"""What students read, in their language.

Text is written in English where it is used, as the literal first argument of `Message(...)` or
`.say(...)`, and looked up in catalogues keyed by that English. Text with no entry, such as an
instructor's own, is shown as written.
"""

import re
import tomllib
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from grader.common.content import BUILT_IN

Notation = Literal["b0-b1", "a-b"]

HERE = Path(__file__).parent
PLACEHOLDER = re.compile(r"\{([A-Za-z_][\w.]*)\}")


@dataclass(frozen=True, init=False)
class Message:
    """A sentence whose language is chosen later. A value may itself be a message."""

    template: str
    values: tuple[tuple[str, object], ...]

    def __init__(self, template: str, /, **values: object) -> None:
        object.__setattr__(self, "template", template)
        object.__setattr__(self, "values", tuple(values.items()))

    def __str__(self) -> str:
        return Language().render(self)


class Phrase(str):
    """A text with words in it that are translated by themselves, such as the name of a model's term."""

    template: str
    words: dict[str, str]  # by what stands for each in the template

    @classmethod
    def of(cls, template: str, words: dict[str, str]) -> "Phrase":
        phrase = cls(_with_words(template, words))
        phrase.template, phrase.words = template, words
        return phrase


class Verbatim(str):
    """A word that is never translated, such as a column's name in an instructor's own table."""


def _with_words(template: str, words: dict[str, str]) -> str:
    return (
        re.sub("|".join(map(re.escape, words)), lambda found: words[found[0]], template)
        if words
        else template
    )


class Language(NamedTuple):
    """A tuple, since it is in the key of many a cache."""

    code: str = "en"
    notation: Notation = "b0-b1"

    @property
    def decimal_mark(self) -> str:
        return _decimal_mark(self.code)

    @property
    def separator(self) -> str:
        """Between the cells of a data file, and the ends of an interval."""
        return ";" if self.decimal_mark == "," else ","

    def translate(self, text: str) -> str:
        if self.code != "en" and not isinstance(text, Verbatim):
            if isinstance(text, Phrase):
                words = {mark: self.translate(word) for mark, word in text.words.items()}
                return _with_words(self.translate(text.template), words)
            for folder in catalogue_folders():
                if found := catalogue(folder, self.code).get(text):
                    return found
        return text

    def say(self, template: str, /, **values: object) -> str:
        """The translated sentence with its `{placeholders}` filled. Values are never read as templates."""
        text = self.translate(template)
        return PLACEHOLDER.sub(lambda m: self._show(values.get(m[1], m[0])), text) if values else text

    def render(self, message: Message) -> str:
        return self.say(message.template, **dict(message.values))

    def number(self, value: float | Fraction, figures: int = 6, *, zeros: bool = False) -> str:
        """`value` to so many significant figures; `zeros` keeps the trailing ones."""
        rounded = Decimal(f"{float(value) or 0.0:.{figures - 1}e}")
        shown = rounded if zeros and rounded else rounded.normalize()
        return self.digits(f"{shown:f}" if -6 < shown.adjusted() < 15 else f"{shown:e}")

    def digits(self, decimal: str) -> str:
        """A number already written with a point, in this language's decimal mark."""
        return decimal.replace(".", self.decimal_mark)

    def _show(self, value: object) -> str:
        if isinstance(value, str):
            return str(value)
        if isinstance(value, Message):
            return self.render(value)
        if isinstance(value, Decimal):
            return self.digits(f"{value:f}")
        return self.number(value) if isinstance(value, float | Fraction) else str(value)


def language_codes() -> list[str]:
    return sorted(path.parent.name for path in HERE.glob("*/numbers.toml"))


@cache
def catalogue_folders() -> tuple[Path, ...]:
    """The program's own sentences first, so that a quick command never loads the bank's."""
    return HERE, BUILT_IN / "solutions" / "translations", BUILT_IN / "exercises" / "translations"


@cache
def catalogue(folder: Path, code: str) -> dict[str, str]:
    """The translations in all the files of `folder/code/`, by their English."""
    files = (tomllib.loads(path.read_text("utf-8")) for path in sorted((folder / code).glob("*.toml")))
    return {english: text for file in files for english, text in file.get("text", {}).items()}


@cache
def _decimal_mark(code: str) -> str:
    return str(tomllib.loads((HERE / code / "numbers.toml").read_text("utf-8"))["decimal_mark"])
