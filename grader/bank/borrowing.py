"""Asking a part of another exercise, written `interpret/origin`, with all that the part needs."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from grader.bank.exercise import Exercise, PartSpec
from grader.bank.texts import part_texts, quantity_texts
from grader.common.content import MANIFEST, standard_file
from grader.common.documents import Document
from grader.common.errors import GraderError, suggestion
from grader.formulas.formula import Formula
from grader.language import PLACEHOLDER


def with_borrowed_parts(exercise: Exercise, find: Callable[[str], Exercise]) -> Exercise:
    """The exercise as if those parts had been written in it. `find` gives another by its name."""
    asks = [exercise.ask, *(case.ask for case in exercise.case.values())]
    names = {}
    for asked in dict.fromkeys(asked for ask in asks for asked in ask if "/" in asked):
        lender, _, part = asked.rpartition("/")
        source = find(lender)
        spec = _reusable_part(source, part, asked)
        taken = _differ(exercise.part.get(part, spec), spec) or any(part in ask for ask in asks)
        names[asked] = f"{lender.replace('-', '_')}_{part}" if taken else part
        if taken and spec.is_quantity and not spec.quantity:
            spec = spec.model_copy(update={"quantity": part})
        exercise = _with_needs(exercise, source, _needs(source, part), asked)
        exercise = exercise.model_copy(update={"part": exercise.part | {names[asked]: spec}})
    return _renamed(exercise, names) if names else exercise


def reusable_parts(exercise: Exercise) -> dict[str, PartSpec]:
    return {name: part for name, part in exercise.part.items() if part.reusable}


def _reusable_part(source: Exercise, part: str, asked: str) -> PartSpec:
    parts = reusable_parts(source)
    if part in parts:
        return parts[part]
    if part in source.part:
        why = "this part leans on the rest of its exercise."
    else:
        why = f"there is no such part. {suggestion(part, parts) if parts else ''}".strip()
    raise GraderError(f"ask: `{asked}`: {why} `grader list --parts` shows the parts that can be reused.")


def _needs(source: Exercise, part: str) -> set[str]:
    """The lender's drawn values and own quantities behind the part. Settings are the borrower's."""
    settings = {key for manifest in standard_file(MANIFEST) for key in manifest["settings"]}
    own = {*source.values, *source.quantity, *source.case} - settings
    spec = source.part[part]
    texts = part_texts(spec)
    waiting = {spec.quantity or part, *_names(spec.formulas(), texts)} & own
    found: set[str] = set()
    while waiting:
        found.add(name := waiting.pop())
        formulas = [condition for condition in source.require if name in condition.inputs]
        formulas += [source.values[name]] if name in source.values else []
        if quantity := source.quantity.get(name):
            waiting |= _names(quantity.formulas(), quantity_texts(quantity))
        waiting = (waiting | _names(formulas)) & own - found
    return found


def _names(formulas: Iterable[Formula], texts: Iterable[str] = ()) -> set[str]:
    placeholders = (name for text in texts for name in PLACEHOLDER.findall(text))
    return {*placeholders, *(name for formula in formulas for name in formula.inputs)}


def _with_needs(exercise: Exercise, source: Exercise, needs: set[str], asked: str) -> Exercise:
    if cases := sorted(needs & source.case.keys()):
        raise GraderError(f"ask: `{asked}` rests on the case `{cases[0]}`, so it cannot be reused.")
    values = {name: formula for name, formula in source.values.items() if name in needs}
    quantities = {name: quantity for name, quantity in source.quantity.items() if name in needs}
    have: dict[str, Any] = {**exercise.values, **exercise.quantity}
    needed: dict[str, Any] = {**values, **quantities}
    for name, meaning in needed.items():
        if _differ(have.get(name, meaning), meaning):
            raise GraderError(
                f"ask: `{asked}` needs `{name}`, which means something else in this problem. "
                "Ask it in a problem of its own."
            )
    required = (condition for condition in source.require if needs.intersection(condition.inputs))
    changes = {
        "values": exercise.values | values,
        "quantity": exercise.quantity | quantities,
        "require": _each_once(*exercise.require, *required),
        "where": _each_once(*exercise.where, *source.where),
    }
    return exercise.model_copy(update=changes)


def _differ(one: Formula | Document, other: Formula | Document) -> bool:
    def written(meaning: Formula | Document) -> object:
        return meaning.text if isinstance(meaning, Formula) else meaning.model_dump(mode="json")

    return written(one) != written(other)


def _each_once(*conditions: Formula) -> tuple[Formula, ...]:
    return tuple({condition.text: condition for condition in conditions}.values())


def _renamed(exercise: Exercise, names: Mapping[str, str]) -> Exercise:
    def ask_of(recipe: Any) -> dict[str, Any]:
        return {"ask": tuple(names.get(asked, asked) for asked in recipe.ask)} if recipe.ask else {}

    cases = {name: case.model_copy(update=ask_of(case)) for name, case in exercise.case.items()}
    return exercise.model_copy(update=ask_of(exercise) | ({"case": cases} if cases else {}))
