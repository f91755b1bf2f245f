"""The one template environment, from which every self-contained page is made."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import cache, lru_cache, partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from grader.formulas.grammar import parse
from grader.formulas.typeset import mathml, mathml_equation, plain
from grader.language import Language, Message

TEMPLATES = Path(__file__).parent / "templates"
_DIGITS_ON_A_PHONE = 37

_surroundings: ContextVar[Mapping[str, Any]] = ContextVar("surroundings")


def render_page(template: str, language: Language, **context: Any) -> str:
    """A `book` in the context supplies the symbols of an instructor's own quantities."""
    return environment(language).get_template(template).render({**context, **_surroundings.get({})})


@contextmanager
def surrounded(context: Mapping[str, Any]) -> Iterator[None]:
    """For a server: each page that is made meanwhile also gets this context, as `base.html` describes."""
    before = _surroundings.set(context)
    try:
        yield
    finally:
        _surroundings.reset(before)


@cache
def environment(language: Language, *folders: Path) -> Environment:
    """One a language, so that imported macros speak it without being handed the page's context.

    `folders` hold further templates, which may extend ours.
    """
    loader = FileSystemLoader([TEMPLATES, *folders])
    pages = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.globals |= {
        "language": language,
        "say": partial(_say, language),
        "inline": partial(_inline, pages, loader),
        "is_wide": _is_wide,
        "once": _once,
    }
    pages.filters |= {
        "math": _typesetter(mathml, language),
        "equation": _typesetter(mathml_equation, language),
        "plain": _typesetter(plain, language),
        "formula": parse,
        "number": partial(_number, language),
        "digits": language.digits,
        "out_of": partial(_out_of, language),
    }
    return pages


def _say(language: Language, text: str | Message, /, **values: object) -> str:
    return language.render(text) if isinstance(text, Message) else language.say(text, **values)


@lru_cache(maxsize=1024)
def _number(language: Language, value: float | Fraction, figures: int = 6, zeros: bool = False) -> str:
    return language.number(value, figures, zeros=zeros).replace("-", "−")


@lru_cache(maxsize=1024)
def _out_of(language: Language, score: float, most: float) -> str:
    shown_score, shown_most = (_number(language, round(points, 2)) for points in (score, most))
    return language.say("{score} of {most}", score=shown_score, most=shown_most)


def _typesetter(write: Any, language: Language) -> Any:
    @pass_context
    def typeset(context: Context, text: Any, book: Any = None) -> Any:
        return write(text, language, book or context.get("book"))

    return typeset


@lru_cache(maxsize=1024)
def _once(macro: Callable[..., Markup], *arguments: object) -> Markup:
    """For an imported macro, which sees only its arguments, where most of a class gives it the same."""
    return macro(*arguments)


def _is_wide(rows: Iterable[Sequence[str]]) -> bool:
    """Whether a table with these cells is too wide for a phone. A heading can break at its spaces."""
    widths = (
        max(map(len, " ".join(column).split()), default=0) for column in zip_longest(*rows, fillvalue="")
    )
    return sum(width + 1.5 for width in widths) > _DIGITS_ON_A_PHONE


@cache
def _inline(pages: Environment, loader: FileSystemLoader, name: str) -> Markup:
    """A style sheet or script of ours, as it stands."""
    return Markup(loader.get_source(pages, name)[0])
