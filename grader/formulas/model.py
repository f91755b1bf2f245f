"""A linear model in R's notation, such as `log(mpg) ~ wt * gearbox + I(hp^2)`. Its text is never run."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, lru_cache

from lark import Lark, Token, Tree, UnexpectedInput

from grader.common.errors import GraderError, suggestion, told_at
from grader.formulas.tree import Apply, Constant, Name, Node, names_in, operators_in
from grader.language import Phrase

MOST_COEFFICIENTS = 50
HIGHEST_POWER = 10
LONGEST_MODEL = 1000
_MOST_OPERATORS = 150

# One grammar for terms and for the arithmetic inside them, as in R. What a sign means depends on where it is.
_GRAMMAR = r"""
start: sum "~" sum
?sum: product | sum SIGN product -> infix
?product: colon | product TIMES colon -> infix
?colon: signed | colon COLON signed -> infix
?signed: power | SIGN signed -> prefix
?power: atom | atom CARET signed -> infix
?atom: NUMBER -> number | NAME -> name | NAME "(" sum ("," sum)* ")" -> call | "(" sum ")" -> brackets
NAME: /[^\W\d][\w.]*|`[^`]+`|\.(?!\d)/
NUMBER: /([0-9]+\.?[0-9]*|\.[0-9]+)/
SIGN: "+" | "-"
TIMES: "*" | "/"
COLON: ":"
CARET: "^"
%ignore /\s+/
"""
_ARITHMETIC = ("log", "log10", "log2", "sqrt", "exp")
_FACTOR = ("factor", "as.factor")
_SPACED = "+-*"
_NAMED = re.compile("⟦([^⟧]*)⟧")

Parsed = Tree[Token]


@dataclass(frozen=True)
class ModelVariable:
    """What stands between the signs of a model: a column, or a function of columns."""

    label: str  # as R prints it, with each column's name in ⟦ ⟧
    tree: Node
    as_factor: bool = False


Term = tuple[ModelVariable, ...]


@dataclass(frozen=True)
class Model:
    label: str
    response: ModelVariable
    terms: tuple[Term, ...]  # in R's order: main effects, then interactions of two, and so on
    intercept: bool

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        """The columns on the right, as they first appear."""
        used = {name for term in self.terms for variable in term for name in names_in(variable.tree)}
        return tuple(
            name for name in dict.fromkeys(_NAMED.findall(self.label.partition(" ~ ")[2])) if name in used
        )

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*names_in(self.response.tree), *self.predictors]))

    @cached_property
    def factors(self) -> frozenset[str]:
        """The columns inside `factor()`."""
        return frozenset(names_in(v.tree)[0] for term in self.terms for v in term if v.as_factor)

    def written(self, names: Mapping[str, str]) -> str:
        """The model's text with other names for its columns."""
        return _NAMED.sub(lambda found: _quoted(names.get(found[1], found[1])), self.label)


def named(label: str, words: Mapping[str, str]) -> Phrase:
    """A label in the words that a student knows its columns by, each translated by itself."""
    return Phrase.of(label, {f"⟦{name}⟧": words.get(name, name) for name in _NAMED.findall(label)})


@lru_cache(maxsize=256)
def parse_model(text: str) -> Model:
    with told_at(f"In the model `{text[:80]}`"):
        left, right = _parsed(text).children
        assert isinstance(left, Tree) and isinstance(right, Tree)
        return _model(left, right)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def _parsed(text: str) -> Parsed:
    if len(text) > LONGEST_MODEL or len(re.findall(r"[-+*/:^(]", text)) > _MOST_OPERATORS:
        raise GraderError(f"a model may have at most {LONGEST_MODEL} characters and {_MOST_OPERATORS} signs.")
    if text.count("~") != 1:
        raise GraderError("write the response, one ~, and the predictors, as in `y ~ x1 + x2`.")
    try:
        return _parser().parse(text.replace("−", "-").replace("**", "^").replace("⟧", "?"))
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise GraderError("it ends too early. Check its brackets.") from None
        raise GraderError(
            f"it cannot be read from `{text[error.pos_in_stream or 0 :][:20]}` on. "
            "Put backticks around a column's name if it has spaces or signs in it."
        ) from None


def _model(left: Parsed, right: Parsed) -> Model:
    response = ModelVariable(_label(left), _arithmetic(left))
    if not names_in(response.tree):
        raise GraderError("the response, left of the ~, names no column.")
    terms: list[frozenset[ModelVariable]] = []
    intercept = True
    for sign, part in _signed_parts(right, 1):
        if part.data == "number" and part.children[0] in ("0", "1"):
            intercept = (sign > 0) == (part.children[0] == "1")
        elif sign > 0:
            terms = _union(terms, _terms(part))
        else:
            terms = [term for term in terms if term not in _terms(part)]
    order = [_label(part) for part in _leaves(right)]
    ordered = (tuple(sorted(term, key=lambda v: order.index(v.label))) for term in sorted(terms, key=len))
    model = Model(f"{response.label} ~ {_label(right)}", response, tuple(ordered), intercept)
    if any(variable.tree == response.tree for term in model.terms for variable in term):
        raise GraderError("the response is also among the predictors.")
    return model


def _signed_parts(part: Parsed, sign: int) -> Iterator[tuple[int, Parsed]]:
    match part.data, part.children:
        case "infix", [Tree() as left, "+" | "-" as operator, Tree() as right]:
            yield from _signed_parts(left, sign)
            yield (sign if operator == "+" else -sign), right
        case "prefix", [operator, Tree() as operand]:
            yield (sign if operator == "+" else -sign), operand
        case _:
            yield sign, part


def _terms(part: Parsed) -> list[frozenset[ModelVariable]]:
    match part.data, part.children:
        case "brackets", [Tree() as inner]:
            return _terms(inner)
        case "infix", [Tree() as left, "^", Tree() as power]:
            return _crossed_with_itself(_terms(left), power, part)
        case "infix", [Tree() as left, str() as operator, Tree() as right]:
            return _combined(_terms(left), operator, _terms(right))
        case "name" | "call", _:
            return [frozenset({_variable(part)})]
    raise GraderError(f"`{_plain(part)}` is not a term. Put arithmetic inside I(), as in `I(2 * x)`.")


def _combined(
    left: list[frozenset[ModelVariable]], operator: str, right: list[frozenset[ModelVariable]]
) -> list[frozenset[ModelVariable]]:
    if operator in "+-":
        return _union(left, right) if operator == "+" else [term for term in left if term not in right]
    if operator == "/":
        return _union(left, (term.union(*left) for term in right))
    products = [one | other for one in left for other in right]
    return _union(products) if operator == ":" else _union(left, right, products)


def _crossed_with_itself(
    terms: list[frozenset[ModelVariable]], power: Parsed, part: Parsed
) -> list[frozenset[ModelVariable]]:
    # R takes x^2 for x, without a word. Nobody who writes it means that.
    if len(terms) == 1 or power.data != "number" or not str(power.children[0]).isdecimal():
        raise GraderError(f"for a power, write `I({_plain(part)})`.")
    crossed = terms
    for _ in range(min(int(str(power.children[0])), len(terms)) - 1):
        crossed = _combined(terms, ":", crossed)
    return crossed


def _union(*lists: Iterable[frozenset[ModelVariable]]) -> list[frozenset[ModelVariable]]:
    terms = list(dict.fromkeys(term for each in lists for term in each))
    if len(terms) > MOST_COEFFICIENTS:
        raise GraderError(f"a model may have at most {MOST_COEFFICIENTS} coefficients.")
    return terms


def _leaves(part: Parsed) -> Iterator[Parsed]:
    if part.data in ("name", "call"):
        yield part
    else:
        yield from (leaf for child in part.children if isinstance(child, Tree) for leaf in _leaves(child))


def _variable(part: Parsed) -> ModelVariable:
    if part.data == "call" and part.children[0] in _FACTOR:
        if [getattr(child, "data", "") for child in part.children[1:]] != ["name"]:
            raise GraderError(f"`{part.children[0]}()` takes the name of one column.")
        column = part.children[1]
        assert isinstance(column, Tree)
        return ModelVariable(_label(part), _arithmetic(column), as_factor=True)
    variable = ModelVariable(_label(part), _arithmetic(part))
    if not names_in(variable.tree):
        raise GraderError(f"`{_plain(part)}` names no column.")
    return variable


def _arithmetic(part: Parsed) -> Node:
    match part.data, part.children:
        case "number", [str() as text]:
            return Constant(Fraction(text), str(text))
        case "name", ["."]:
            raise GraderError("name each predictor, in place of the dot.")
        case "name", [str() as name]:
            return Name(name.strip("`"))
        case (
            ("brackets", [Tree() as inner])
            | ("call", ["I", Tree() as inner])
            | ("prefix", ["+", Tree() as inner])
        ):
            return _arithmetic(inner)
        case "prefix", [_, Tree() as operand]:
            return Apply("neg", (_arithmetic(operand),))
        case "infix", [Tree() as left, "+" | "-" | "*" | "/" | "^" as operator, Tree() as right]:
            operands = _arithmetic(left), _arithmetic(right)
            if operator == "^" and (not _is_small(operands[1]) or "^" in operators_in(operands[0])):
                raise GraderError(f"in `{_plain(part)}`, the power must be a number up to {HIGHEST_POWER}.")
            return Apply(str(operator), operands)
        case "call", ["log2", Tree() as inner]:
            return Apply(
                "/", (Apply("log", (_arithmetic(inner),)), Apply("log", (Constant(Fraction(2), "2"),)))
            )
        case "call", [str() as function, Tree() as inner] if function in _ARITHMETIC:
            return Apply(str(function), (_arithmetic(inner),))
        case "call", ["poly", *_]:
            raise GraderError("write a polynomial term by term, as in `x + I(x^2)`.")
        case "call", [str() as function, *_] if function not in (*_ARITHMETIC, *_FACTOR, "I"):
            hint = (
                "Write `log` for it."
                if function == "ln"
                else suggestion(function, (*_ARITHMETIC, "I", "factor"))
            )
            raise GraderError(f"`{function}` is not a function that a model can use. {hint}")
    raise GraderError(f"`{_plain(part)}` cannot be worked out as a number.")


def _is_small(power: Node) -> bool:
    if isinstance(power, Apply):
        return power.operator in ("neg", "/") and all(map(_is_small, power.operands))
    return isinstance(power, Constant) and power.value <= HIGHEST_POWER


def _label(part: Parsed) -> str:
    """With R's spacing."""
    texts = [_label(child) if isinstance(child, Tree) else str(child) for child in part.children]
    match part.data:
        case "name":
            return f"⟦{texts[0].strip('`')}⟧"
        case "number":
            return f"{float(texts[0]):.15g}"
        case "call":
            return f"{texts[0]}({', '.join(texts[1:])})"
        case "brackets":
            return f"({texts[0]})"
    return (" " if part.data == "infix" and texts[1] in _SPACED else "").join(texts)


def _plain(part: Parsed) -> str:
    return _NAMED.sub(r"\1", _label(part))


def _quoted(name: str) -> str:
    return name if re.fullmatch(r"[^\W\d][\w.]*", name) else f"`{name}`"
