"""From a formula to boxes, as a textbook would print it: no bracket that is not needed."""

from enum import IntEnum
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from grader.formulas.tree import LEAST_SQUARES, ROW, Apply, Constant, Name, Node, names_in
from grader.formulas.typeset.boxes import TIMES, Box, brackets, items_of, leaf, letters, lowered, raised, row
from grader.formulas.typeset.symbols import symbol_box, symbol_text
from grader.language import Language, Message

if TYPE_CHECKING:
    from grader.formulas.book import Book

_RELATIONS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "==": "=", "!=": "≠"}
_SUMS = {"sum": "", "groups": "j", "within": "i∈j"}
_QUANTILES = {
    "t_quantile": "t",
    "z_quantile": "z",
    "f_quantile": "F",
    "chi2_quantile": "χ²",
    "q_quantile": "q",
}
_IN_WORDS = {
    "rank": Message("rank"),
    "normal_score": Message("normal score"),
    "quantile": Message("quantile"),
    "lower": Message("lower end"),
    "upper": Message("upper end"),
}
_MINUS = leaf("sign", "−")
_TWO = leaf("number", "2")


class _Binds(IntEnum):
    OR = 0
    AND = 1
    RELATION = 2
    SUM = 3
    PRODUCT = 4
    SIGMA = 5
    POWER = 6
    ATOM = 7


class _Laid(NamedTuple):
    box: Box
    binds: _Binds

    @property
    def negative(self) -> bool:
        return items_of(self.box)[0] is _MINUS

    def tight(self, least: _Binds) -> Box:
        return self.box if self.binds >= least else brackets(self.box)

    def after_a_sign(self, least: _Binds) -> Box:
        return brackets(self.box) if self.negative else self.tight(least)


def lay_out(node: Node, language: Language, book: "Book | None") -> Box:
    return _Setter(language, book).laid(node).box


class _Setter:
    def __init__(self, language: Language, book: "Book | None") -> None:
        self.language, self.book = language, book
        self.mark = language.decimal_mark
        self.indexed = False  # in a sum over terms such as eᵢ, x and y take the index too

    def laid(self, node: Node) -> _Laid:
        if isinstance(node, Constant):
            return self.number(node.text)
        if isinstance(node, Name):
            return self.name(node.name)
        operator, operands = node.operator, node.operands
        if operator == "sum" and self.book and (among := self.book.among_a_level(operands[0])):
            return self.sigma(
                row(letters("i"), leaf("sign", "∈"), letters(self.language.translate(among.level))),
                among.term,
            )
        if operator in _SUMS:
            return self.sigma(symbol_box(_SUMS[operator]) if _SUMS[operator] else None, operands[0])
        if operator in LEAST_SQUARES:
            return self.least_squares(operator, [self.laid(operand) for operand in operands])
        if operator == "lag":
            return self.one_row(operands[0], Apply("-", (Name(ROW), Constant(Fraction(1), "1"))))
        if operator == "at":
            return self.one_row(*operands)
        return self.applied(operator, [self.laid(operand) for operand in operands])

    def number(self, text: str) -> _Laid:
        digits, _, exponent = text.lower().removeprefix("-").partition("e")
        number = _Laid(leaf("number", digits.replace(".", self.mark)), _Binds.ATOM)
        if exponent:
            power = raised(leaf("number", "10"), self.number(str(int(exponent))).box)
            number = _Laid(row(number.box, self.cross(), power), _Binds.PRODUCT)
        return _negated(number) if text.startswith("-") else number

    def name(self, name: str) -> _Laid:
        text = symbol_text(name, self.language, self.book)
        if not text and self.indexed:
            text = symbol_text(f"{name}_i", self.language, self.book)
        if not text:
            # A setting with no symbol, such as the level, is a word.
            is_setting = self.book is None or name in self.book.settings
            return _Laid(
                letters("i" if name == ROW else self.language.translate(name) if is_setting else name),
                _Binds.ATOM,
            )
        box = symbol_box(text)
        if text.startswith("Σ"):
            return _Laid(box, _Binds.SIGMA)
        return _Laid(box, _Binds.POWER if box["kind"] in ("sup", "subsup") else _Binds.ATOM)

    def cross(self) -> Box:
        """Between numbers. A dot beside decimal points would be misread."""
        return leaf("operator", "×" if self.mark == "." else "·")

    def applied(self, operator: str, operands: list[_Laid]) -> _Laid:
        match operator, operands:
            case "+" | "-" | "±", [left, right]:
                return _added(left, operator, right)
            case "*", [left, right]:
                return self.product(left, right)
            case "/", [above, below]:
                return _Laid({"kind": "fraction", "above": above.box, "below": below.box}, _Binds.POWER)
            case "^", [base, exponent]:
                return _Laid(_power(base.tight(_Binds.ATOM), exponent.box), _Binds.POWER)
            case "neg", [operand]:
                return _negated(operand)
            case "sqrt", [body]:
                return _Laid({"kind": "root", "body": body.box}, _Binds.POWER)
            case "round", [body, decimals] if decimals.box == leaf("number", "0"):
                return self.function(operator, [body])
            case "abs", [body]:
                return _Laid(brackets(body.box, "|", "|"), _Binds.ATOM)
            # These two are in no formula: they are how a worked step gives `p = 0.03`, and two ends.
            case "is", [named, value]:
                return _Laid(row(named.box, leaf("operator", "="), value.box), _Binds.SUM)
            case "interval" | "between", _:
                return _Laid(brackets(self.listed(operands), "[", "]"), _Binds.ATOM)
            case _, [left, right] if operator in _RELATIONS:
                sign = leaf("operator", _RELATIONS[operator])
                return _Laid(row(left.tight(_Binds.SUM), sign, right.tight(_Binds.SUM)), _Binds.RELATION)
            case "and" | "or" | "not", _:
                return self.logic(operator, operands)
        return self.distribution(operator, operands) or self.function(operator, operands)

    def product(self, left: _Laid, right: _Laid) -> _Laid:
        first, second = left.tight(_Binds.PRODUCT), right.after_a_sign(_Binds.PRODUCT)
        # Σx·y would read as the sum of the products.
        if right.binds != _Binds.SIGMA and any(map(_is_sigma, items_of(first))):
            first = brackets(first)
        before, after = _base(items_of(first)[-1]), _base(items_of(second)[0])
        if after["kind"] == "number" or (after["kind"] == "fraction" and before["kind"] == "number"):
            between = self.cross()
        elif after["kind"] == "fraction" or any(
            b["kind"] == "word" and not _is_sigma(b) for b in (before, after)
        ):
            between = leaf("operator", "·")
        elif before["kind"] == "number" and _base(items_of(after.get("body", TIMES))[0])["kind"] != "symbol":
            between = self.cross() if "body" in after else TIMES
        else:
            between = TIMES
        return _Laid(row(first, between, second), _Binds.PRODUCT)

    def logic(self, operator: str, operands: list[_Laid]) -> _Laid:
        if operator == "not":
            return _Laid(row(leaf("sign", "¬"), operands[0].tight(_Binds.ATOM)), _Binds.RELATION)
        binds = _Binds.AND if operator == "and" else _Binds.OR
        word = self.language.say("and") if operator == "and" else self.language.say("or")
        return _Laid(row(operands[0].tight(binds), leaf("operator", word), operands[1].tight(binds)), binds)

    def sigma(self, over: Box | None, term: Node) -> _Laid:
        outside = self.indexed
        symbols = (symbol_text(name, self.language, self.book) for name in names_in(term))
        self.indexed = over != symbol_box("j") and any(symbol.endswith(("_i", "_j")) for symbol in symbols)
        body = self.laid(term).after_a_sign(_Binds.PRODUCT)
        self.indexed = outside
        sign = lowered(letters("Σ"), over) if over else letters("Σ")
        return _Laid(row(sign, body), _Binds.SIGMA)

    def one_row(self, column: Node, index: Node) -> _Laid:
        """eᵢ in row 3 is e₃."""
        laid, sub = self.laid(column), self.laid(index).box
        if laid.box.get("sub") in (letters("i"), letters("j")):
            return laid._replace(box=laid.box | {"sub": sub})
        base = laid.box if laid.box["kind"] in ("symbol", "word", "accent") else brackets(laid.box)
        return _Laid(lowered(base, sub), _Binds.ATOM)

    def least_squares(self, operator: str, operands: list[_Laid]) -> _Laid:
        """In matrices, where X holds the model's columns."""
        if operator in ("ls_sse", "ls_press"):
            columns = self.listed(operands[1:] or [self.number("0")])
            fit = row(operands[0].box, leaf("operator", "|"), columns)
            return _Laid(row(letters(operator.removeprefix("ls_").upper()), brackets(fit)), _Binds.POWER)
        x, prime = letters("X"), leaf("sign", "′")
        inverse = raised(brackets(row(x, prime, x)), self.number("-1").box)
        if operator == "ls_coefficient":
            vector = brackets(row(inverse, x, prime, operands[0].box), "[", "]")
            return _Laid(lowered(vector, operands[1].box), _Binds.ATOM)
        if operator == "ls_inverse":
            return _Laid(lowered(brackets(inverse, "[", "]"), self.listed(operands[:2])), _Binds.ATOM)
        point = symbol_box("x_i" if operator == "ls_leverage" else "x*")
        return _Laid(row(point, prime, inverse, point), _Binds.PRODUCT)

    def distribution(self, operator: str, operands: list[_Laid]) -> _Laid | None:
        match operator, operands:
            case "t_p", [statistic, df, side]:
                return self.tail(lowered(letters("T"), df.box), statistic, side.box)
            case "z_p", [statistic, side]:
                return self.tail(letters("Z"), statistic, side.box)
            case "f_p", [statistic, *dfs]:
                return _chance(lowered(letters("F"), self.listed(dfs)), ">", statistic.box)
            case "chi2_p", [statistic, df]:
                return _chance(lowered(symbol_box("χ²"), df.box), ">", statistic.box)
            case "q_p", [statistic, *dfs]:
                return _chance(lowered(letters("Q"), self.listed(dfs)), ">", statistic.box)
            case _ if operator in _QUANTILES:
                return _Laid(lowered(symbol_box(_QUANTILES[operator]), self.listed(operands)), _Binds.ATOM)
        return None

    def tail(self, variable: Box, statistic: _Laid, side: Box) -> _Laid | None:
        """None while the side is still a name."""
        if side == leaf("number", "0"):
            one_tail = _chance(variable, ">", brackets(statistic.box, "|", "|"))
            return _Laid(row(_TWO, TIMES, one_tail.box), _Binds.PRODUCT)
        if items_of(side)[-1] != leaf("number", "1"):
            return None
        return _chance(variable, "<" if side["kind"] == "row" else ">", statistic.box)

    def function(self, name: str, operands: list[_Laid]) -> _Laid:
        # `log` is the natural logarithm, which readers of a bare "log" could doubt.
        head = {"log": letters("ln"), "log10": symbol_box("log_10")}.get(name)
        head = head or letters(self.language.render(_IN_WORDS[name]) if name in _IN_WORDS else name)
        return _Laid(row(head, brackets(self.listed(operands))), _Binds.POWER)

    def listed(self, operands: list[_Laid]) -> Box:
        comma = leaf("sign", self.language.separator)
        return row(*[box for operand in operands for box in (comma, operand.box)][1:])


def _negated(operand: _Laid) -> _Laid:
    return _Laid(row(_MINUS, operand.after_a_sign(_Binds.PRODUCT)), _Binds.PRODUCT)


def _added(left: _Laid, operator: str, right: _Laid) -> _Laid:
    if operator == "+" and right.negative and right.binds >= _Binds.SUM:
        operator, term = "−", row(*items_of(right.box)[1:])
    else:
        term = right.after_a_sign(_Binds.SUM if operator == "+" else _Binds.PRODUCT)
    return _Laid(row(left.tight(_Binds.SUM), leaf("operator", operator.replace("-", "−")), term), _Binds.SUM)


def _power(base: Box, exponent: Box) -> Box:
    """The exponent of SE(b₁)² sits on the closing bracket."""
    *before, last = items_of(base)
    return row(*before, raised(last, exponent))


def _chance(variable: Box, relation: str, value: Box) -> _Laid:
    return _Laid(row(letters("P"), brackets(row(variable, leaf("operator", relation), value))), _Binds.POWER)


def _base(box: Box) -> Box:
    return _base(box["base"]) if "base" in box else box


def _is_sigma(box: Box) -> bool:
    return _base(box).get("text") == "Σ"
