"""Accepted ranges in words, for the instructor."""

from collections.abc import Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from grader.language import Language, Message
from grader.views.rounding import FIGURES, text_of

_PIECES = {
    "interval": (Message("Lower end"), Message("Upper end")),
    "line": (Message("Intercept"), Message("Slope")),
}


def accepted_lines(kind: str, ranges: Sequence[tuple[float, float]], language: Language) -> list[str]:
    """One for a number, and two for an interval or a line."""
    texts = [_range(low, high, language) for low, high in ranges]
    if kind not in _PIECES:
        return texts
    return [f"{language.render(piece)}: {text}" for piece, text in zip(_PIECES[kind], texts, strict=False)]


def _range(low: float, high: float, language: Language) -> str:
    """The ends are rounded inwards, so that whatever lies between them is accepted."""
    if low == high:
        return _written(Decimal(f"{low:.12g}"), language)
    exact = Decimal(f"{low:.14g}"), Decimal(f"{high:.14g}")
    size, width = max(map(abs, exact)).adjusted(), (exact[1] - exact[0]).adjusted()
    figures = min(max(FIGURES - 1, size - width + 2), 14)
    start, end = (
        _written(Context(prec=max(figures, end.adjusted() + 1), rounding=way).plus(end), language)
        for end, way in zip(exact, (ROUND_CEILING, ROUND_FLOOR), strict=True)
    )
    return language.say("{low} to {high}", low=start, high=end)


def _written(number: Decimal, language: Language) -> str:
    return language.digits(text_of(number)).replace("-", "−")
