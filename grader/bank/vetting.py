"""What would make a variant unfair: a mistake or a guess that passes, or a decision on a knife's edge."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from grader.bank.exhibits.side_by_side import check_drawable
from grader.bank.variant import Part, Variant
from grader.bank.wording import worded
from grader.formulas.formula import Formula
from grader.formulas.tree import ROW, Apply, Name, Node, names_in, walk
from grader.formulas.typeset import plain
from grader.language import Language
from grader.models.errors import Unusable
from grader.solver.keys import Keys, Undefined
from grader.solver.ranges import Range, Vicinity, honest_range, last_place, mistake_ranges
from grader.solver.tolerances import TOLERANCES

MOST_ROWS_ASKED = 60


class Flaw(NamedTuple):
    part: str
    kind: Literal["mistake", "guess", "threshold", "impossible"]
    mistake: str = ""

    def __str__(self) -> str:
        return (
            f"{self.part}: "
            + {
                "mistake": f"the mistake `{self.mistake}` cannot be told from correct work",
                "guess": "rounding alone can move the answer so far that a near guess would pass",
                "threshold": "the decision sits at its threshold",
                "impossible": "the answer goes below 0, which the variable cannot",
            }[self.kind]
        )


def check_usable(variant: Variant) -> None:
    """Every part must have an answer. Raises `Unusable` or `Undefined`."""
    if sum(part.row is not None for part in variant.parts) > MOST_ROWS_ASKED:
        raise Unusable(
            "a value for each of so many observations is too much to ask; name rows, as in `residual.3`"
        )
    for exhibit in variant.recipe.show:
        check_drawable(variant, exhibit)
    for part in variant.parts:
        if part.row and part.row > variant.keys.rows:
            raise Unusable(f"`{part.name}` is past the last of the {variant.keys.rows} observations")
        if part.quantity and part.quantity not in variant.keys:
            raise Undefined(part.quantity)
        if formula := part.spec.formula:
            for name in variant.draw.values.keys() & {*formula.inputs} - {*part.spec.symbols}:
                raise Unusable(f"the formula of `{part.name}` uses `{name}`. Add that to its `symbols`")
        right = len(variant.right_options(part)) if part.options else None
        if right is not None and not 1 <= right <= (len(part.options) - 1 if part.spec.multiple else 1):
            raise Unusable(_without_one_answer(variant, part, right))


def _without_one_answer(variant: Variant, part: Part, right: int) -> str:
    options = f"{right or 'none'} of its {len(part.options)} options {'are' if right else 'is'} right"
    if variant.problem.table is None:
        return f"`{part.name}` has no single answer: {options}. Check the `when` of each"
    asked = plain(worded(variant, part.spec.text, Language(), part), Language(), variant.book)
    return (
        f"`{part.name}` (“{asked}”) has no clear answer on these data: {options}. "
        "Choose other data, or list the other parts in `ask`"
    )


def flaws(variant: Variant) -> Iterator[Flaw]:
    """Lazily, last part first: late parts gather the most rounding, so a bad draw fails soonest there."""
    for part in reversed(variant.parts):
        if part.kind in ("choice", "multiple-choice", "decision"):
            if _at_threshold(variant, part):
                yield Flaw(part.name, "threshold")
        else:
            if _is_impossible(variant, part):
                yield Flaw(part.name, "impossible")
            for quantity in numeric_quantities(part):
                yield from _numeric_flaws(variant, part, quantity)


def _is_impossible(variant: Variant, part: Part) -> bool:
    """Such as a prediction interval for a weight that reaches below 0."""
    column = variant.book.columns.get(variant.book[part.quantity].measures) if part.quantity else None
    plausible = variant.scenario.variables[column.name].range if isinstance(column, Name) else None
    if not (part.quantity and plausible and plausible[0] >= 0):
        return False
    key = variant.keys.number(part.quantity, part.row)
    return bool(min(key.ends if part.kind == "interval" else [key]) < 0)


def numeric_quantities(part: Part) -> tuple[str, ...]:
    """What a part's typed numbers stand for."""
    if part.line_parts:
        return part.line_parts[::-1]
    return (part.quantity,) if part.quantity and part.kind != "decision" else ()


def _numeric_flaws(variant: Variant, part: Part, quantity: str) -> Iterator[Flaw]:
    passing = honest_range(variant.panel, quantity, part.row)
    if part.spec.within:
        key, within = passing.exact[0], float(variant.keys.evaluate(part.spec.within.tree))
        passing = Range((key - within,), (key + within,), (key,))
    elif _is_guessable(variant, part, quantity, passing):
        yield Flaw(part.name, "guess")
    if part.kind == "interval" and not variant.problem.precision.by_hand:
        # Work from one's own rounded centre is right too, and this range allows for no rounding.
        passing = passing.padded(last_place(passing.exact[2], variant.problem.figures) / 2)
    passing = passing.widened(TOLERANCES.safety)
    if _could_round_into_credit(variant, part, quantity):
        passing = passing.padded(max(TOLERANCES.close * passing.scale - passing.reach, 0))
    tail = part.kind == "p-value"
    near = (
        Vicinity.of_tail(*passing.lows, *passing.highs)
        if tail
        else Vicinity.of(passing.exact, passing, part.row, last_place(passing.scale, 2) / 2)
    )
    for form, landing in mistake_ranges(variant.panel, quantity, part.row, variant.asked, near):
        landing, figures = landing.widened(TOLERANCES.safety), variant.problem.figures
        if passing.meets(landing, figures) or _looks_like_the_key_rounded(
            landing, passing, figures, 1 if tail else 2
        ):
            yield Flaw(part.name, "mistake", form.code)


def _could_round_into_credit(variant: Variant, part: Part, quantity: str) -> bool:
    """Whether a mistake just beside the key might be rounded past recognition, and new data would help."""
    problem = variant.problem
    drawn = problem.table is None and quantity in variant.book.from_data
    return drawn and problem.precision.by_hand and part.kind in ("number", "line") and not part.spec.within


def _is_guessable(variant: Variant, part: Part, quantity: str, honest: Range) -> bool:
    limit = TOLERANCES.guessable
    if part.kind == "p-value":
        # Far out in a tail, or on data that cannot be redrawn, a wide range is in the nature of a p-value.
        limit = (
            TOLERANCES.guessable_p
            if variant.problem.table is None and honest.scale > TOLERANCES.smallest_vetted_p
            else math.inf
        )
    others = (honest_range(panel, quantity, part.row) for panel in variant.panel.with_shortcuts)
    reach = max([honest.reach, *(other._replace(exact=honest.exact).reach for other in others)])
    return reach > limit * honest.scale


def _looks_like_the_key_rounded(landing: Range, passing: Range, figures: int, fewest: int) -> bool:
    """A mistake that gives 49.00 for 48.5 will be typed as 49, which earns credit as a rounded key.

    So does one that gives 10.80 for 10.88, as a key that was cut short. `fewest` figures earn such credit.
    """
    if len(landing.exact) > 1:
        return False
    for fewer in range(fewest, figures):
        slack = last_place(landing.exact[0], fewer if fewer >= TOLERANCES.fewest_figures else figures) / 2
        place = last_place(passing.exact[0], fewer)
        steps = passing.exact[0] / place if place else 0
        neighbours = {round(steps - 1e-6), round(steps + 1e-6), math.trunc(steps)} if place else set()
        if any(landing.holds([step * place], [slack]) for step in neighbours):
            return True
    return False


def _at_threshold(variant: Variant, part: Part) -> bool:
    condition = Formula(part.quantity, Name(part.quantity)) if part.quantity else part.truths
    if any(
        _is_close_call(variant.keys, comparison) for comparison in _comparisons(variant.keys, condition.tree)
    ):
        return True
    try:
        honest = Range.of(
            variant.panel.result(part.quantity) if part.quantity else variant.panel.evaluate(condition)
        )
    except Undefined:
        return False
    return honest.lows != honest.highs


def _comparisons(keys: Keys, tree: Node) -> Iterator[Apply]:
    for node in walk(tree):
        if isinstance(node, Apply) and node.operator in ("<", "<=", ">", ">="):
            yield node
        elif (
            isinstance(node, Name)
            and node.name in keys.method.steps
            and keys.book[node.name].kind == "decision"
        ):
            yield from _comparisons(keys, keys.method.steps[node.name].routes[0].tree)


def _is_close_call(keys: Keys, comparison: Apply) -> bool:
    if keys.book.from_data.isdisjoint(set(names_in(comparison)) - {"x", ROW}):
        return False
    try:
        left, right = (keys.evaluate(side) for side in comparison.operands)
        return bool(
            np.abs(float(left) - float(right)) < TOLERANCES.near_threshold * max(abs(left), abs(right))
        )
    except (Undefined, TypeError):  # a comparison of whole columns has no one threshold
        return False
