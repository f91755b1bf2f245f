"""How a p-value or a critical value is found: in the sheet's own table, or with one line of R."""

from dataclasses import dataclass
from functools import lru_cache

from grader.bank.variant import Variant
from grader.formulas.tree import Apply, names_in, walk
from grader.language import Language
from grader.marking.typed import TABLE_COLUMNS
from grader.solver.method import Method
from grader.views.sheet.critical_values import TABLE_OF, TAIL_FIGURES, Block, column_for, critical_value

_QUANTILES_IN_R = {"t_quantile": "qt", "f_quantile": "qf", "chi2_quantile": "qchisq", "q_quantile": "qtukey"}


@dataclass(frozen=True)
class _Call:
    function: str
    value: float  # the statistic, or a quantile's probability
    df: int
    numerator: int = 0  # of F, or the number of means of the studentized range
    side: int = 1  # as in `t_p`: 0 for both tails

    @property
    def block(self) -> Block:
        return Block(TABLE_OF[self.function], self.df, self.numerator)

    @property
    def is_quantile(self) -> bool:
        return self.function in _QUANTILES_IN_R

    @property
    def is_on_the_other_side(self) -> bool:
        return self.side * self.value < 0 and self.function == "t_p"


def look_up(variant: Variant, name: str, language: Language) -> str:
    """Empty unless the quantity is a tail area, or its formula has a quantile in it."""
    if not (call := _call(variant, name)):
        return ""
    if variant.problem.exercise.method != "hand":
        return language.say("In R: {command}", command=_in_r(call))
    if call.function == "q_quantile":
        return _studentized_range(call, language)
    if call.is_quantile:
        return f"{_row(call, language)} {_column(call, language)}"
    so = language.say("So {bounds}.", bounds=_bounds(call, language))
    if call.is_on_the_other_side:
        return f"{language.say('The statistic has the opposite sign to what the alternative claims.')} {so}"
    return f"{_row(call, language)} {_place(call, language)} {so}"


def table_bounds(variant: Variant, name: str, language: Language) -> str:
    """The closest bounds on a p-value that the sheet's table gives. Empty where it has none."""
    call = _call(variant, name) if variant.problem.exercise.method == "hand" else None
    return _bounds(call, language) if call and not call.is_quantile else ""


def _call(variant: Variant, name: str) -> _Call | None:
    keys = variant.keys
    if node := _looked_up(keys.method, name):
        return _with_numbers(node.operator, [float(keys.evaluate(each)) for each in node.operands])
    return None


@lru_cache(maxsize=1024)
def _looked_up(method: Method, name: str) -> Apply | None:
    if name not in method.steps or name in method.book.per_observation:
        return None
    formula = method.steps[name].routes[0].tree
    for node in walk(formula):
        if not isinstance(node, Apply) or not method.book.per_observation.isdisjoint(names_in(node)):
            continue
        # The table bounds a tail area, but not what is worked out from one.
        if node.operator in _QUANTILES_IN_R or (node is formula and node.operator in TABLE_OF):
            return node
    return None


def _with_numbers(function: str, numbers: list[float]) -> _Call:
    value, *rest = numbers
    if function in ("f_p", "f_quantile", "q_quantile"):
        return _Call(function, value, int(rest[1]), numerator=int(rest[0]))
    return _Call(function, value, int(rest[0]), side=int(rest[1]) if rest[1:] else 1)


def _in_r(call: _Call) -> str:
    value, upper = f"{call.value:.6g}", "lower.tail = FALSE"
    df = f"{call.numerator}, {call.df}" if call.numerator else call.df
    if call.is_quantile:
        return f"{_QUANTILES_IN_R[call.function]}({value}, {df})"
    match call.function, call.side:
        case "f_p", _:
            return f"pf({value}, {df}, {upper})"
        case "chi2_p", _:
            return f"pchisq({value}, {df}, {upper})"
        case _, 0:
            return f"2 * pt(-abs({value}), {df})"
    return f"pt({value}, {df})" if call.side < 0 else f"pt({value}, {df}, {upper})"


def _studentized_range(call: _Call, language: Language) -> str:
    """No sheet prints this table, so the command is given as well."""
    in_a_table = language.say(
        "In a table of the studentized range for the upper tail {tail}, "
        "take the column for {count} means and the row for {df} df.",
        tail=column_for("q", call.value),
        count=call.numerator,
        df=call.df,
    )
    return f"{in_a_table} {language.say('In R: {command}', command=_in_r(call))}"


def _column(call: _Call, language: Language) -> str:
    tail = column_for(call.block.distribution, call.value)
    value = language.digits(critical_value(call.block, call.df, tail))
    one, two = (language.number(sides * tail, TAIL_FIGURES) for sides in (1, 2))
    if call.function == "t_quantile":
        return language.say(
            "The one-sided column {one} (two-sided {two}) gives {value}.", one=one, two=two, value=value
        )
    return language.say("The column for the upper tail {tail} gives {value}.", tail=one, value=value)


def _row(call: _Call, language: Language) -> str:
    if call.block.distribution == "F":
        return language.say(
            "In the table of F with {numerator} df in the numerator, take the row for {df} df.",
            numerator=call.numerator,
            df=call.df,
        )
    table = "χ²" if call.block.distribution == "chi2" else "t"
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
