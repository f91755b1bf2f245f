"""Every text that a student may read in an exercise or a scenario."""

from collections.abc import Collection, Iterator

from grader.bank.exercise import Exercise, PartSpec, Recipe
from grader.common.errors import GraderError, suggestion
from grader.formulas.grammar import FormulaError
from grader.formulas.prose import prose
from grader.formulas.quantity import Quantity
from grader.language import Language
from grader.models.scenario import Scenario

KeyedTexts = Iterator[tuple[str, str]]


def exercise_texts(exercise: Exercise) -> KeyedTexts:
    """Each with the key that it is written under."""
    texts = [("title", exercise.title), *_recipe_texts(exercise, "")]
    for name, case in exercise.case.items():
        texts += _recipe_texts(case, f"case.{name}.")
    for name, part in exercise.part.items():
        texts += ((f"part.{name}", text) for text in part_texts(part))
    for name, quantity in exercise.quantity.items():
        texts += ((f"quantity.{name}", text) for text in quantity_texts(quantity))
    return ((key, text) for key, text in texts if text)


def scenario_words(scenario: Scenario) -> dict[str, str]:
    """By their placeholders: `{x1}`, `{x1_unit}`, `{x1_column}`, and for a factor `{x1_level1}` and on."""
    words: dict[str, str] = {}
    for role, variable in ({"x": scenario.x} | scenario.variables).items():
        words |= {role: variable.name, f"{role}_unit": variable.unit, f"{role}_column": variable.column}
        words[f"{role}_unit_singular"] = variable.unit_singular or variable.unit
        words |= {f"{role}_level{place}": level for place, level in enumerate(variable.levels, 1)}
    return words


def check_text(text: str, names: Collection[str], place: str) -> None:
    """A fault in a hint must show now, and not when a student first earns the hint."""

    def fill(name: str, language: Language) -> str:
        if name != "row" and name not in names:
            hint = suggestion(name, names)
            raise GraderError(f"{place}: the placeholder {{{name}}} has no value. {hint}")
        return "1"

    try:
        prose(text, Language(), fill)
    except FormulaError as error:
        raise GraderError(f"{place}: in “{text}”: {error} Write a dollar sign as $$.") from None


def _recipe_texts(recipe: Recipe, prefix: str) -> KeyedTexts:
    yield f"{prefix}text", recipe.text
    yield from ((f"{prefix}remarks", remark.text) for remark in recipe.remarks)
    yield from ((f"{prefix}show", text) for exhibit in recipe.show for text in exhibit.texts)


def part_texts(part: PartSpec) -> Iterator[str]:
    yield from (part.text, part.step, *part.rubric)
    for option in part.options:
        yield from (option.text, option.cue, option.hint)
    yield from (mistake.hint for mistake in part.mistakes.values())


def quantity_texts(quantity: Quantity) -> Iterator[str]:
    yield from (quantity.name, quantity.step, *(route.step for route in quantity.all_routes))
    yield from (mistake.hint for mistake in quantity.mistakes.values())
