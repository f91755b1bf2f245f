"""How a p-value or a critical value is found: in the sheet's own table, or with one line of R."""

from dataclasses import dataclass

from grader.bank.variant import Variant
from grader.formulas.tree import Apply
from grader.language import Language
from grader.marking.typed import TABLE_COLUMNS
from grader.views.sheet.critical_values import DISTRIBUTION, TAIL_FIGURES, Block, critical_value


@dataclass(frozen=True)
class _Call:
    function: str
    value: float  # the statistic, or a quantile's probability
    df: int
    numerator: int = 0
    side: int = 1  # as in `t_p`: 0 for both tails

    @property
    def block(self) -> Block:
        return Block(DISTRIBUTION[self.function], self.df, self.numerator)

    @property
    def is_on_the_other_side(self) -> bool:
        return self.side * self.value < 0 and self.function == "t_p"


def look_up(variant: Variant, name: str, language: Language) -> str:
    """Empty unless the quantity is a tail area or a quantile."""
    if not (call := _call(variant, name)):
        return ""
    if variant.problem.exercise.method != "hand":
        return language.say("In R: {command}", command=_in_r(call))
    if call.function == "t_quantile":
        tail = round(min(call.value, 1 - call.value), 10)
        column = language.say(
            "The one-sided column {one} (two-sided {two}) gives {value}.",
            one=language.number(tail, TAIL_FIGURES),
            two=language.number(2 * tail, TAIL_FIGURES),
            value=language.digits(critical_value(call.block, call.df, tail)),
        )
        return f"{_row(call, language)} {column}"
    so = language.say("So {bounds}.", bounds=_bounds(call, language))
    if call.is_on_the_other_side:
        return f"{language.say('The statistic has the opposite sign to what the alternative claims.')} {so}"
    return f"{_row(call, language)} {_place(call, language)} {so}"


def table_bounds(variant: Variant, name: str, language: Language) -> str:
    """The closest bounds on a p-value that the sheet's table gives. Empty where it has none."""
    call = _call(variant, name) if variant.problem.exercise.method == "hand" else None
    return _bounds(call, language) if call and call.function != "t_quantile" else ""


def _call(variant: Variant, name: str) -> _Call | None:
    step = variant.keys.method.steps.get(name)
    tree = step.routes[0].tree if step else None
    if (
        not isinstance(tree, Apply)
        or tree.operator not in DISTRIBUTION
        or name in variant.keys.book.per_observation
    ):
        return None
    value, *rest = (float(variant.keys.evaluate(operand)) for operand in tree.operands)
    if tree.operator == "f_p":
        return _Call(tree.operator, value, int(rest[1]), numerator=int(rest[0]))
    return _Call(tree.operator, value, int(rest[0]), side=int(rest[1]) if rest[1:] else 1)


def _in_r(call: _Call) -> str:
    value, upper = f"{call.value:.6g}", "lower.tail = FALSE"
    match call.function, call.side:
        case "t_quantile", _:
            return f"qt({value}, {call.df})"
        case "f_p", _:
            return f"pf({value}, {call.numerator}, {call.df}, {upper})"
        case "chi2_p", _:
            return f"pchisq({value}, {call.df}, {upper})"
        case _, 0:
            return f"2 * pt(-abs({value}), {call.df})"
    return f"pt({value}, {call.df})" if call.side < 0 else f"pt({value}, {call.df}, {upper})"


def _row(call: _Call, language: Language) -> str:
    if call.function == "f_p":
        return language.say(
            "In the table of F with {numerator} df in the numerator, take the row for {df} df.",
            numerator=call.numerator,
            df=call.df,
        )
    table = "χ²" if call.function == "chi2_p" else "t"
    return language.say("In the table of {name}, take the row for {df} df.", name=table, df=call.df)


def _neighbours(call: _Call) -> tuple[float | None, float | None]:
    """The upper tails of the columns to the left and to the right of the statistic."""
    passed = [t for t in TABLE_COLUMNS if abs(call.value) >= float(critical_value(call.block, call.df, t))]
    return min(passed, default=None), max(set(TABLE_COLUMNS) - set(passed), default=None)


def _place(call: _Call, language: Language) -> str:
    def entry(tail: float) -> str:
        value = language.digits(critical_value(call.block, call.df, tail))
        if call.function != "t_p":
            return language.say("{value} (upper tail {tail})", value=value, tail=tail)
        if call.side:
            return language.say("{value} (one-sided {tail})", value=value, tail=tail)
        return language.say("{value} (two-sided {tail})", value=value, tail=2 * tail)

    size, (left, right) = language.number(abs(call.value), 5), _neighbours(call)
    if left and right:
        return language.say(
            "{size} lies between {left} and {right}.", size=size, left=entry(left), right=entry(right)
        )
    if left:
        return language.say("{size} lies beyond the last entry, {last}.", size=size, last=entry(left))
    return language.say(
        "{size} is less than the first entry, {first}.", size=size, first=entry(max(TABLE_COLUMNS))
    )


def _bounds(call: _Call, language: Language) -> str:
    if call.is_on_the_other_side:
        return f"p > {language.number(0.5)}"
    high, low = (tail and language.number(tail * (1 if call.side else 2)) for tail in _neighbours(call))
    return f"{low} < p < {high}" if low and high else f"p < {high}" if high else f"p > {low}"
