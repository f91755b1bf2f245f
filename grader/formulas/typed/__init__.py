"""Reading a formula as a student types it. Its spelling is made plain, and the one grammar does the rest."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from grader.common import limits
from grader.formulas import oversize
from grader.formulas.grammar import FormulaError, parse
from grader.formulas.spellings import Spellings
from grader.formulas.tree import Apply, Node, names_in
from grader.formulas.typed.brackets import Piece, written_out
from grader.formulas.typed.keyboard import STARRED_T, keyboard_text
from grader.formulas.typed.vocabulary import Vocabulary, bare_word, vocabulary_for
from grader.language import Message

_FUNCTIONS = {
    name: name for name in ("sqrt", "abs", "sign", "log", "log10", "exp", "tanh", "atanh", "sum", "frac")
} | {
    "ln": "log",
    "sgn": "sign",
    "root": "sqrt",
}
_CROSS = "x"  # typed for a multiplication sign, where it names nothing
_NUMBER = r"[0-9]+\.?[0-9]*|\.[0-9]+"
# After a digit, `e` is a residual where the question allows one: 2e-1.
_TOKEN = re.compile(rf"({_NUMBER})|([a-z][a-z0-9]*)|\S")
_TOKEN_WITH_EXPONENT = re.compile(rf"((?:{_NUMBER})(?:e[+-]?[0-9]+)?)|([a-z][a-z0-9]*)|\S")
_NAME_ALONE = re.compile(r"[a-z∑][\w∑ ()^*]*")
_STATISTIC_OF = re.compile(r"(se|sd|mean|s) ?\( ?([a-z][0-9]*|betahat[0-9]+) ?\)")


def read_formula(
    text: str, symbols: Sequence[str], *, answer_for: str, notation: str, spellings: Spellings | None = None
) -> Node:
    """The formula in the book's names, all of them among `symbols`. `answer_for` is the part's id."""
    return _read(text, vocabulary_for(symbols, notation, spellings), answer_for, other=False)


def other_reading(
    text: str, symbols: Sequence[str], *, answer_for: str, notation: str, spellings: Spellings | None = None
) -> Node | None:
    """What the student may have meant instead, where brackets are left out: `Sxy/sx sy`, `Σ(x)²`."""
    known = vocabulary_for(symbols, notation, spellings)
    with suppress(FormulaError):
        other = _read(text, known, answer_for, other=True)
        if other != _read(text, known, answer_for, other=False):
            return other
    return None


def _read(text: str, known: Vocabulary, answer_for: str, *, other: bool) -> Node:
    if len(text) > limits.EXPRESSION_LENGTH:
        raise FormulaError(oversize.TOO_LONG)
    sides = [side.strip() for side in keyboard_text(text, known.sums).split("=")]
    if len(sides) > 2 and re.fullmatch(rf"-?(?:{_NUMBER})", sides[-1]):
        sides.pop()  # b1 = Sxy/Sxx = 0.27
    try:
        return _read_side(sides[-1], known, other)
    except FormulaError:
        # The name may stand on the right, as in `n b0 + b1 Σx = Σy`. But a name on the left is no answer,
        # and R² would read as the formula r².
        name = answer_for.rpartition(".")[2]
        like_formulas = (n for n, each in known.spelled if each.same_as and n not in known.sums)
        own_names = ("", *map(bare_word, like_formulas), bare_word(name), bare_word(known.listed(name)))
        if len(sides) == 1 or not _NAME_ALONE.fullmatch(sides[-1]) or bare_word(sides[-2]) in own_names:
            raise
    return _read_side(sides[-2], known, other)


def _read_side(text: str, known: Vocabulary, other: bool) -> Node:
    if not text:
        raise FormulaError(Message("The formula is missing."))
    tree = _in_allowed_names(parse(written_out(list(_pieces(text, known)), other=other)), known.same)
    for name in names_in(tree):
        if name not in known.allowed:
            raise _not_allowed(known.listed(name), known)
    return tree


def _not_allowed(typed: str, known: Vocabulary) -> FormulaError:
    allowed = ", ".join(map(known.listed, known.allowed))
    return FormulaError(
        Message(
            "“{symbol}” cannot be used in this formula. Use only: {allowed}.", symbol=typed, allowed=allowed
        )
    )


def _pieces(text: str, known: Vocabulary) -> Iterator[Piece]:
    words, usable = known.words, known.usable
    text = _STATISTIC_OF.sub(lambda of: f"{of[1]}{of[2]} " if of[1] + of[2] in words else of[0], text)
    if words.get(_CROSS) not in usable:
        text = re.sub(rf"(?<=[\w)]) {_CROSS} (?=[\w(])", " * ", text)
    if words.get(STARRED_T) in known.allowed:  # elsewhere it is a plus and a minus
        text = text.replace("+-", "±")
    for token in (_TOKEN if words.get("e") in known.allowed else _TOKEN_WITH_EXPONENT).finditer(text):
        if token[1]:
            yield Piece(token[1], "operand")
        elif token[2]:
            parts = _split(token[2], words) or []
            if len(parts) != 1 and not (parts and all(words[p] in usable for p in parts if p in words)):
                raise _not_allowed(token[2], known)
            yield from (_word_piece(part, known) for part in parts)
        elif token[0] in "+-*/^()|±∑":
            yield Piece(token[0], "function" if token[0] == "∑" else "sign")
        else:
            raise FormulaError(Message("“{sign}” cannot be used in a formula.", sign=token[0]))


def _split(letters: str, words: Mapping[str, str]) -> list[str] | None:
    """The fewest words that make up a run such as `b1xbar`. A 2 after a symbol squares it, as in `s2`."""
    known = [*words, *_FUNCTIONS, *(f"{symbol}2" for symbol in words)]
    best: dict[int, list[str]] = {len(letters): []}
    for start in reversed(range(len(letters))):
        fitting = (part for part in known if letters.startswith(part, start) and start + len(part) in best)
        if splits := [[part, *best[start + len(part)]] for part in fitting]:
            best[start] = min(splits, key=lambda split: (len(split), -len(split[0])))
    return best.get(0)


def _word_piece(part: str, known: Vocabulary) -> Piece:
    if part in _FUNCTIONS and part not in known.words:
        return Piece(_FUNCTIONS[part], "function")
    name = known.words.get(part) or known.words[part[:-1]]
    return Piece(name if part in known.words else f"({name}^2)", "operand", known.has_rows(name))


def _in_allowed_names(node: Node, same: Mapping[Node, Node]) -> Node:
    if node in same or not isinstance(node, Apply):
        return same.get(node, node)
    return Apply(node.operator, tuple(_in_allowed_names(operand, same) for operand in node.operands))
