"""Writing in the brackets that handwritten maths leaves out: after Σ and √, and around fractions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from grader.common import limits
from grader.formulas import oversize
from grader.formulas.grammar import FormulaError
from grader.language import Message


@dataclass(frozen=True)
class Piece:
    text: str  # as the grammar spells it
    kind: Literal["operand", "sign", "function"]
    per_observation: bool = False
    bracketed: bool = False
    difference: bool = False  # a bracket such as (x − x̄)
    total: bool = False  # a finished sum


def written_out(pieces: list[Piece], *, other: bool) -> str:
    """Text for the grammar. `other` takes the less usual side wherever the notation has two readings."""
    return " ".join(piece.text for piece in _bracket(_with_bars_paired(pieces), 0, other))


def _with_bars_paired(pieces: list[Piece]) -> Iterator[Piece]:
    inside = False
    for piece in pieces:
        if piece.text != "|":
            yield piece
        elif inside := not inside:
            yield from (Piece("abs", "function"), Piece("(", "sign"))
        else:
            yield Piece(")", "sign")


def _bracket(rest: Iterator[Piece], depth: int, other: bool) -> list[Piece]:
    """The pieces up to the bracket that closes this level."""
    if depth > limits.EXPRESSION_NESTING:
        raise FormulaError(oversize.TOO_DEEP)
    level, closed = [], False
    for piece in rest:
        if closed := piece.text == ")":
            break
        if piece.text == "(":
            inner = _bracket(rest, depth + 1, other)
            difference = any(part.text == "-" for part in inner[1:])
            piece = replace(_joined(inner, "({})"), bracketed=True, difference=difference)
        level.append(piece)
    if closed != (depth > 0):
        raise FormulaError(Message("The brackets of the formula do not match."))
    level = _with_bare_functions(_with_powers(_with_calls(level, other)), other)
    return _with_whole_divisors(level) if other else level


def _joined(pieces: list[Piece], pattern: str = "{}") -> Piece:
    text = pattern.format(" ".join(piece.text for piece in pieces))
    return Piece(text, "operand", any(piece.per_observation for piece in pieces))


def _applied(function: str, pieces: list[Piece]) -> Piece:
    if function in ("sum", "∑"):
        return replace(_joined(pieces, "sum({})"), per_observation=False, total=True)
    return _joined(pieces, function + "({})")


def _with_calls(level: list[Piece], other: bool) -> list[Piece]:
    done: list[Piece] = []
    for piece in reversed(level):
        if piece.text == "frac":
            if len(done) < 2 or not (done[-1].bracketed and done[-2].bracketed):
                raise FormulaError(Message("A fraction needs a numerator and a denominator in braces."))
            piece = replace(_joined([done.pop(), Piece("/", "sign"), done.pop()], "({})"), bracketed=True)
        elif piece.kind == "function" and done and done[-1].bracketed and _is_call(piece, done, other):
            piece = _applied(piece.text, [done.pop()])
        done.append(piece)
    return done[::-1]


def _is_call(function: Piece, following: list[Piece], other: bool) -> bool:
    """`sum(x)^2` squares the sum. `Σ(x)²` and `sum(x - xbar)^2` square each term."""
    if function.text not in ("sum", "∑"):
        return True
    if following[-1].difference:
        return False
    raised = len(following) > 1 and following[-2].text == "^"
    return (function.text == "sum") != (other and raised)


def _with_powers(level: list[Piece]) -> list[Piece]:
    done: list[Piece] = []
    for piece in reversed(level):
        if piece.kind == "operand" and len(done) > 1 and done[-1].text == "^":
            length = 3 if len(done) > 2 and done[-2].kind == "sign" else 2
            piece = replace(_joined([piece, *(done.pop() for _ in range(length))]), total=piece.total)
        done.append(piece)
    return done[::-1]


def _with_bare_functions(level: list[Piece], other: bool) -> list[Piece]:
    done: list[Piece] = []
    for piece in reversed(level):
        if piece.kind == "function":
            following = done[::-1]
            if not following or following[0].kind != "operand":
                raise FormulaError(Message("Something is missing after {function}.", function=piece.text))
            if piece.text in ("sum", "∑"):
                length = _summand_length(following)
            else:
                length = _widest_reach(following) if other else 1
            piece = _applied(piece.text, [done.pop() for _ in range(length)])
        done.append(piece)
    return done[::-1]


def _summand_length(following: list[Piece]) -> int:
    """A Σ reaches to the last factor that differs between observations, and stops at the next sum."""
    length = 1
    for position, piece in enumerate(following[1:], 2):
        if piece.total or (piece.kind == "sign" and piece.text not in "*/"):
            break
        if piece.per_observation:
            length = position
    return length


def _widest_reach(following: list[Piece]) -> int:
    """The rest of the term, up to the next root, as if the bar of a √ ran on."""
    length = 1
    for position, piece in enumerate(following[1:], 2):
        if piece.text.startswith("sqrt(") or (piece.kind == "sign" and piece.text not in "*/"):
            break
        if piece.kind == "operand":
            length = position
    return length


def _side_by_side(following: list[Piece]) -> int:
    return next((at for at, piece in enumerate(following) if piece.kind != "operand"), len(following))


def _with_whole_divisors(level: list[Piece]) -> list[Piece]:
    """Takes `a/b c` as a/(b·c)."""
    done: list[Piece] = []
    for piece in reversed(level):
        if piece.text == "/" and (length := _side_by_side(done[::-1])) > 1:
            done.append(_joined([done.pop() for _ in range(length)], "({})"))
        done.append(piece)
    return done[::-1]
