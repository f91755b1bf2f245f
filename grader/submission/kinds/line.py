"""An answer that is the equation of a fitted line."""

import re
from fractions import Fraction

from grader.formulas.tree import Apply, Constant, Name, Node, names_in
from grader.language import Message
from grader.submission.answers import FittedLine, Number
from grader.submission.kinds.amount import HEDGE, amount, trimmed
from grader.submission.kinds.arithmetic import FUNCTION, plain_operators, tree_of, value_of
from grader.submission.kinds.asked import Asked, Doubt
from grader.submission.kinds.keyboard import outside_brackets, split
from grader.submission.kinds.names import bare_name, names_of
from grader.submission.kinds.numerals import (
    STANDALONE_DIGIT,
    computed_number,
    negated,
    same_when_rounded,
    typed_number,
    with_points,
)
from grader.submission.kinds.working import attempt, clauses_in, steps

# The coefficients of a sum, by what they multiply: "x", "y", or "" for the constant.
Terms = dict[str, Number]

_ONE = computed_number(Fraction(1))
_ZERO = computed_number(Fraction(0))
_LETTER = r"[^\W\d_]"
_ERROR_TERM = re.compile(r"(?i)\+ *(?:e|ε|epsilon|varepsilon|error)(?:_?i)?$")
# Excel prints R² under a trendline's equation, and careful students say where the line holds.
_AFTERWORD = re.compile(r"(?i)[,; ]+R\^?2 *= *[\d.,]+$| (?:for|för) [\d.,]+ *<.*")
_WORD = re.compile(rf"(?<![\d.])(?!{FUNCTION})(?<!{_LETTER}){_LETTER}\w*|(?<=[\d.])(?!e[-+]?\d){_LETTER}\w*")
_UNIT = (
    rf"(?i)(?<=\d) +(?!SYMBOL|[xyek]\b|{FUNCTION}|minus|plus|squared|over|divided|thousand|million)"
    rf"{_LETTER}+(?:/{_LETTER}+)*\b"
)


def read_line(text: str, asked: Asked) -> FittedLine:
    text = with_points(_with_x_and_y(_AFTERWORD.sub("", trimmed(text)), asked), asked.comma)
    clauses = [clause for piece in split(text, HEDGE) for clause in _clauses(piece, asked) if steps(clause)]
    given = dict(pair for clause in clauses if (pair := _coefficient(clause, asked)))
    equations = [clause for clause in clauses if not _coefficient(clause, asked)]
    with_x = [clause for clause in equations if re.search(r"[-+*/\d.)] *x\b|\bx *[-+*]|bx\b|ax\b", clause)]
    lines = [
        _equation(clause, given, asked) for clause in with_x or equations if given or re.search(r"\d", clause)
    ]
    lines = lines or _from_coefficients(given, asked)
    if not lines or not all(_same(line, lines[-1]) for line in lines):
        raise _unclear()
    return lines[-1]


def _clauses(text: str, asked: Asked) -> list[str]:
    # A dash before a word is a minus here, and starts no remark.
    return [clause.replace("\1", "-") for clause in clauses_in(text.replace(" - ", " \1 "), asked)]


def _same(first: FittedLine, second: FittedLine) -> bool:
    return same_when_rounded(first.slope, second.slope) and same_when_rounded(
        first.intercept, second.intercept
    )


def _with_x_and_y(text: str, asked: Asked) -> str:
    """Put x and y for what the sheet calls them. The longest name goes first, as one may hold another."""
    problem = asked.problem
    names = dict.fromkeys(problem.y_names, "y") | dict.fromkeys(problem.x_names, "x")
    names |= {"x": "x", "y": "y", "ŷ": "y"}
    ordered = sorted((name for name in names if re.search(_LETTER, name)), key=len, reverse=True)
    groups = "|".join("(" + "[ _.]?".join(map(re.escape, re.split("[ _.]+", name))) + ")" for name in ordered)
    pattern = rf"(?<!{_LETTER})(?<!/)(?:{groups})(?:_?[i0]|[-_ ]?hat(?:_?i)?)?(?![\w\u0304])"
    return re.sub(
        pattern, lambda found: names[ordered[(found.lastindex or 1) - 1]], text, flags=re.IGNORECASE
    )


def _coefficient(clause: str, asked: Asked) -> tuple[str, Number] | None:
    """`b = 0.27`, given beside the equation or in place of it."""
    chain = steps(clause)
    name = bare_name(chain[0])
    if len(chain) > 1 and any(name in names for names in _coefficient_names(asked, "a-b")):
        number = attempt(amount, chain[-1], asked)
        return (name, number) if number else None
    return None


def _coefficient_names(asked: Asked, notation: str) -> list[frozenset[str]]:
    """Of the intercept, and of the slope."""
    names = [names_of(name, notation, asked.problem.spellings) for name in asked.spelling.coefficients]
    return names if len(names) == 2 else [frozenset(), frozenset()]


def _from_coefficients(given: dict[str, Number], asked: Asked) -> list[FittedLine]:
    """Calculators swap a and b, so those letters count only where the sheet uses them."""
    intercepts, slopes = (given.keys() & names for names in _coefficient_names(asked, asked.notation))
    return [FittedLine(given[intercept], given[slope]) for intercept in intercepts for slope in slopes]


def _equation(clause: str, given: dict[str, Number], asked: Asked) -> FittedLine:
    chain = steps(clause)
    if (
        len(chain) > 1
        and not re.search(r"\bx\b|[\dab]x\b", outside_brackets(chain[-1]))
        and _is_name(chain[-1])
    ):
        chain.reverse()  # 2 + 3x = y
    left, right = chain[0], _terms(_tree(chain[-1], given, asked), given)
    if len(chain) > 1 and re.search(r"(?i)(?:log|ln|sqrt|√)\w*\W*y|y\^[-\d(]", left):
        raise _unclear()
    if "y" in right or "x" not in right or (len(chain) > 1 and bare_name(left) in ("x", "xhat")):
        raise _unclear()
    if (
        len(chain) > 1
        and re.search(r"\dy\b|\by\b", left)
        and re.search(r"[-+*/]|^\d", outside_brackets(left))
    ):
        right = _solved(_terms(_tree(left, given, asked), given), right)
    return FittedLine(right.get("", _ZERO), right["x"])


def _is_name(step: str) -> bool:
    return not STANDALONE_DIGIT.search(step) and "+" not in step


def _solved(left: Terms, right: Terms) -> Terms:
    """`y - 3.4 = 0.27(x - 10)`, solved for y."""
    factor = left.pop("y", _ZERO)
    if not factor.value:
        raise _unclear()
    terms = _sum(right, {name: negated(number) for name, number in left.items()})
    return terms if factor == _ONE else _scaled(terms, computed_number(1 / factor.value))


def _tree(side: str, given: dict[str, Number], asked: Asked) -> Node:
    side = re.sub(r"(?<=\*) *\(x (?:in|i) [^\W\d]+\)", "x", side)
    side = re.sub(r"(?<=[\dx)]) +[(\[](?!x *[-+*/)\]])[^\W\d][^()\[\]]*[)\]]$", "", trimmed(side))
    side = re.sub(r"\bx +x\b|(?<=\d)x +x\b", "*x", _ERROR_TERM.sub("", side))
    side = re.sub(r"(?i)\b([a-w](?:_?\d)?)x\b", r"\1*x", plain_operators(side))
    if re.search(r"(?<![^\W\d])x\b", side):
        unit = _UNIT.replace("SYMBOL", asked.symbols)
        side = re.sub(unit, lambda found: found[0] if bare_name(found[0]) in given else "", side)
    elif len(words := set(_WORD.findall(side))) == 1 and not re.match(
        rf"(?i){asked.symbols}|[ye]$", min(words)
    ):
        side = _WORD.sub("x", side)  # the student's own name for the predictor
    return tree_of(side)


def _terms(node: Node, given: dict[str, Number]) -> Terms:
    """A coefficient keeps its typed digits as long as no other number is combined with it."""
    match node:
        case Constant(_, text):
            return {"": typed_number(text.lower())}
        case Name("x" | "y" as name):
            return {name: _ONE}
        case Name(name) if bare_name(name) in given:
            return {"": given[bare_name(name)]}
        case Apply("neg", (operand,)):
            return {name: negated(number) for name, number in _terms(operand, given).items()}
        case Apply("+", (left, right)):
            return _sum(_terms(left, given), _terms(right, given))
        case Apply("-", (left, right)):
            return _sum(_terms(left, given), _terms(Apply("neg", (right,)), given))
        case Apply("*", (left, right)):
            return _product(_terms(left, given), _terms(right, given))
        case Apply("/", (left, right)) if not names_in(right):
            divisor = value_of(Apply("/", (Constant(Fraction(1), "1"), right)))
            return _scaled(_terms(left, given), computed_number(divisor))
    if names_in(node):
        raise _unclear()
    return {"": computed_number(value_of(node))}


def _sum(left: Terms, right: Terms) -> Terms:
    shared = {name: computed_number(left[name].value + right[name].value) for name in left if name in right}
    return left | right | shared


def _product(left: Terms, right: Terms) -> Terms:
    if left.keys() == {""}:
        return _scaled(right, left[""])
    if right.keys() == {""}:
        return _scaled(left, right[""])
    raise _unclear()


def _scaled(terms: Terms, factor: Number) -> Terms:
    return {
        name: factor if number == _ONE else computed_number(number.value * factor.value)
        for name, number in terms.items()
    }


def _unclear() -> Doubt:
    return Doubt(Message("This cannot be read as a line. Write it with your numbers, as in y = 2 + 3x."))
