"""Reading a formula as a student types it. Its spelling is made plain, and the one grammar does the rest."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from grader.common import limits
from grader.formulas import oversize
from grader.formulas.grammar import FormulaError, parse
from grader.formulas.scopes import Piece, written_out
from grader.formulas.symbols import PER_OBSERVATION, RAW_SUMS, spelling, vocabulary, word
from grader.formulas.tree import Apply, Name, Node, names_in
from grader.formulas.typography import keyboard_text
from grader.language import Message

__all__ = ["other_reading", "read_formula", "spelling"]

_FUNCTIONS = {name: name for name in ("sqrt", "abs", "sign", "log", "log10", "exp", "sum", "frac")} | {
    "ln": "log",
    "sgn": "sign",
    "root": "sqrt",
}
_NUMBER = r"[0-9]+\.?[0-9]*|\.[0-9]+"
# After a digit, `e` is a residual where the question allows one: 2e-1.
_TOKEN = re.compile(rf"({_NUMBER})|([a-z][a-z0-9]*)|\S")
_TOKEN_WITH_EXPONENT = re.compile(rf"((?:{_NUMBER})(?:e[+-]?[0-9]+)?)|([a-z][a-z0-9]*)|\S")
_NAME_ALONE = re.compile(r"[a-z∑][\w∑ ()^*]*")
_STATISTIC_OF = re.compile(r"(se|sd|mean|s) ?\( ?(b0|b1|betahat[01]|[abxy]) ?\)")


def read_formula(text: str, symbols: Sequence[str], *, answer_for: str, notation: str) -> Node:
    """The formula in the book's names, all of them among `symbols`. `answer_for` is the part's id."""
    return _read(text, tuple(symbols), answer_for, notation, other=False)


def other_reading(text: str, symbols: Sequence[str], *, answer_for: str, notation: str) -> Node | None:
    """What the student may have meant instead, where brackets are left out: `Sxy/sx sy`, `Σ(x)²`."""
    with suppress(FormulaError):
        other = _read(text, tuple(symbols), answer_for, notation, other=True)
        if other != read_formula(text, symbols, answer_for=answer_for, notation=notation):
            return other
    return None


def _read(text: str, symbols: tuple[str, ...], answer_for: str, notation: str, *, other: bool) -> Node:
    if len(text) > limits.EXPRESSION_LENGTH:
        raise FormulaError(oversize.TOO_LONG)
    sides = [side.strip() for side in keyboard_text(text).split("=")]
    if len(sides) > 2 and re.fullmatch(rf"-?(?:{_NUMBER})", sides[-1]):
        sides.pop()  # b1 = Sxy/Sxx = 0.27
    try:
        return _read_side(sides[-1], symbols, notation, other)
    except FormulaError:
        # The name may stand on the right, as in `n b0 + b1 Σx = Σy`. But a name on the left is no answer,
        # and R² would read as the formula r².
        name = answer_for.rpartition(".")[2]
        own_names = ("", "r2", word(name), word(spelling(name, notation)))
        if len(sides) == 1 or not _NAME_ALONE.fullmatch(sides[-1]) or word(sides[-2]) in own_names:
            raise
    return _read_side(sides[-2], symbols, notation, other)


def _read_side(text: str, symbols: tuple[str, ...], notation: str, other: bool) -> Node:
    if not text:
        raise FormulaError(Message("The formula is missing."))
    tree = parse(written_out(list(_pieces(text, symbols, notation)), other=other))
    tree = _in_allowed_names(tree, symbols)
    for name in names_in(tree):
        if name not in symbols:
            raise _not_allowed(spelling(name, notation), symbols, notation)
    return tree


def _not_allowed(typed: str, symbols: tuple[str, ...], notation: str) -> FormulaError:
    allowed = ", ".join(spelling(name, notation) for name in symbols)
    return FormulaError(
        Message(
            "“{symbol}” cannot be used in this formula. Use only: {allowed}.", symbol=typed, allowed=allowed
        )
    )


def _pieces(text: str, symbols: tuple[str, ...], notation: str) -> Iterator[Piece]:
    words, usable = vocabulary(symbols, notation), _usable(symbols)
    text = _STATISTIC_OF.sub(lambda of: f"{of[1]}{of[2]} " if of[1] + of[2] in words else of[0], text)
    if "x" not in usable:
        text = re.sub(r"(?<=[\w)]) x (?=[\w(])", " * ", text)
    if "t_crit" in symbols:  # elsewhere it is a plus and a minus
        text = text.replace("+-", "±")
    for token in (_TOKEN if "residual" in symbols else _TOKEN_WITH_EXPONENT).finditer(text):
        if token[1]:
            yield Piece(token[1], "operand")
        elif token[2]:
            parts = _split(token[2], words) or []
            if len(parts) != 1 and not (parts and all(words[p] in usable for p in parts if p in words)):
                raise _not_allowed(token[2], symbols, notation)
            yield from (_word_piece(part, words) for part in parts)
        elif token[0] in "+-*/^()|±∑":
            yield Piece(token[0], "function" if token[0] == "∑" else "sign")
        else:
            raise FormulaError(Message("“{sign}” cannot be used in a formula.", sign=token[0]))


def _usable(symbols: tuple[str, ...]) -> set[str]:
    """With the names that may yet turn out to be part of an allowed one, as x is of Σx."""
    in_sums = () if RAW_SUMS.keys().isdisjoint(symbols) else ("x", "y")
    return {*symbols, *in_sums, *(("r", "r2") if {"r", "r2"} & {*symbols} else ())}


def _split(letters: str, words: Mapping[str, str]) -> list[str] | None:
    """The fewest words that make up a run such as `b1xbar`. A 2 after a symbol squares it, as in `s2`."""
    known = [*words, *_FUNCTIONS, *(f"{symbol}2" for symbol in words)]
    best: dict[int, list[str]] = {len(letters): []}
    for start in reversed(range(len(letters))):
        fitting = (part for part in known if letters.startswith(part, start) and start + len(part) in best)
        if splits := [[part, *best[start + len(part)]] for part in fitting]:
            best[start] = min(splits, key=lambda split: (len(split), -len(split[0])))
    return best.get(0)


def _word_piece(part: str, words: Mapping[str, str]) -> Piece:
    if part in _FUNCTIONS and part not in words:
        return Piece(_FUNCTIONS[part], "function")
    name = words.get(part) or words[part[:-1]]
    return Piece(name if part in words else f"({name}^2)", "operand", name in PER_OBSERVATION)


def _in_allowed_names(tree: Node, symbols: tuple[str, ...]) -> Node:
    """R² and r² are one thing, and so are Σx and the book's `sum_x`: take whichever is allowed."""
    same: dict[Node, Node] = {}
    if "r" in symbols and "r2" not in symbols:
        same[Name("r2")] = parse("r^2")
    if "r2" in symbols and "r" not in symbols:
        same[parse("r^2")] = Name("r2")
    for name, summand in [*RAW_SUMS.items(), ("sum_xy", "y*x"), ("sum_xx", "x*x"), ("sum_yy", "y*y")]:
        if name in symbols:
            same[parse(f"sum({summand})")] = Name(name)

    def rewritten(node: Node) -> Node:
        if node in same or not isinstance(node, Apply):
            return same.get(node, node)
        return Apply(node.operator, tuple(map(rewritten, node.operands)))

    return rewritten(tree) if same else tree
