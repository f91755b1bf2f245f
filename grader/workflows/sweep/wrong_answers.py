"""Every named mistake of a part, as a student would type it."""

from collections.abc import Iterable, Iterator
from string import ascii_lowercase
from typing import NamedTuple

from grader.bank.variant import Part, Variant
from grader.bank.vetting import numeric_quantities
from grader.formulas.tree import Node, names_in
from grader.language import Language
from grader.solver.ranges import mistake_ranges


class WrongAnswer(NamedTuple):
    code: str | None  # None for a wrong option that names no mistake
    typed: str
    whole: bool = True  # False where the rest of the part is right, and keeps its share of the points
    tree: Node | None = None  # for a mistaken formula that its author wrote in symbols that are not allowed


def letters(positions: Iterable[int]) -> str:
    return ", ".join(ascii_lowercase[position] for position in sorted(positions))


def wrong_answers(variant: Variant, part: Part, language: Language) -> list[WrongAnswer]:
    if part.options or part.kind == "decision":
        return list(_wrong_options(variant, part))
    found = _wrong_formulas(part) if part.spec.formula else _wrong_numbers(variant, part, language)
    return list(dict.fromkeys(found))


def _wrong_options(variant: Variant, part: Part) -> Iterator[WrongAnswer]:
    right = variant.right_options(part)
    if part.quantity:
        forms = mistake_ranges(variant.panel, part.quantity, None, variant.asked)
        yield WrongAnswer(next((form.code for form, _ in forms), None), letters({0, 1} - right))
    for position, option in enumerate(part.options):
        if position not in right:
            yield WrongAnswer(option.mistake, letters([position]))
            if part.spec.multiple:
                yield WrongAnswer(option.mistake, letters([position, *right]), whole=False)


def _wrong_formulas(part: Part) -> Iterator[WrongAnswer]:
    for code, mistake in part.spec.mistakes.items():
        for form in mistake.formula:
            allowed = set(names_in(form.tree)) <= set(part.spec.symbols)
            yield WrongAnswer(code, form.text, tree=None if allowed else form.tree)


def _wrong_numbers(variant: Variant, part: Part, language: Language) -> Iterator[WrongAnswer]:
    def typed(value: float) -> str:
        return language.number(value, variant.problem.figures, zeros=part.kind != "count")

    for quantity in numeric_quantities(part):
        for form, landing in mistake_ranges(variant.panel, quantity, part.row, variant.asked):
            values = landing.exact
            if part.kind == "line":
                line = {name: variant.keys.number(name) for name in part.line_parts} | {quantity: values[0]}
                intercept, slope = line.values()
                text = f"y = {typed(intercept)} {'-' if slope < 0 else '+'} {typed(abs(slope))}*x"
                yield WrongAnswer(form.code, text, whole=False)
            elif part.kind == "interval":
                yield WrongAnswer(form.code, f"[{typed(values[0])}{language.separator} {typed(values[1])}]")
            else:
                yield WrongAnswer(form.code, typed(values[0]))
