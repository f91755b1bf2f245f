"""An exercise's text with one variant's words and numbers filled in."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial

from grader.bank.variant import Part, Variant
from grader.common.errors import GraderError, suggestion
from grader.formulas.grammar import FormulaError, parse
from grader.formulas.manifest import Setting
from grader.formulas.prose import Prose, prose
from grader.formulas.tree import Apply, Name, Node
from grader.language import PLACEHOLDER, Language, Message, Verbatim
from grader.models.scenario import Variable
from grader.solver.method import Method
from grader.solver.settings import RELATION_UNDER

# Any other word gives way to an exercise's own value or quantity of that name.
_RESERVED_WORDS = ("x", "y", "x_unit", "y_unit")
_AMOUNT = re.compile(r"(?:\{(?P<number>\w+)\}|(?<![\w.,])1) \{\w+_unit\}")


@dataclass(frozen=True)
class Question:
    part: Part = field(hash=False)
    prompt: Prose
    options: tuple[Prose, ...]  # in the order shown, lettered a, b, ...


def worded(variant: Variant, text: str | Message, language: Language, part: Part | None = None) -> Prose:
    """Any text of an exercise: a prompt, an option, a hint or a step."""
    translated = language.translate(text if isinstance(text, str) else text.template)
    try:
        if "{" not in translated:
            return _same_for_all(translated, language)
        fill = partial(_fill, variant, part)
        return prose(Verbatim(_with_singular_units(translated, fill)), language, fill)
    except FormulaError as error:
        raise GraderError(
            f"{variant.problem.name}: in “{text}”: {error} Write a dollar sign as $$."
        ) from None


@lru_cache(maxsize=1024)
def _same_for_all(translated: str, language: Language) -> Prose:
    return prose(Verbatim(translated), language, lambda name, _: name)


def _with_singular_units(text: str, fill: Callable[[str, Language], str]) -> str:
    """1 point, and not 1 points."""

    def agreeing(found: re.Match[str]) -> str:
        is_one = not found["number"] or fill(found["number"], Language()) == "1"
        return found[0].replace("_unit}", "_unit_singular}") if is_one else found[0]

    return _AMOUNT.sub(agreeing, text) if "_unit}" in text else text


def heading(variable: Variable, language: Language) -> str:
    """For a column or an axis."""
    name = capitalised(language.translate(variable.name))
    return f"{name} ({language.translate(variable.unit)})" if variable.unit else name


def column_headings(variant: Variant, language: Language) -> dict[str, str]:
    """For each of the book's columns: its variable in words, or else its term in the model."""
    design, variables = variant.binding.full, variant.scenario.variables
    terms = {slope.tree: design.named(slope.label) for slope in design.slopes}
    terms[design.model.response.tree] = design.named(design.model.response.label)
    return {
        name: heading(variables[tree.name], language)
        if isinstance(tree, Name)
        else language.translate(terms.get(tree, name))
        for name, tree in variant.book.columns.items()
    }


def capitalised(text: str) -> str:
    """A leading symbol or acronym (`t statistic`, `p-value`, `pH`) keeps its case."""
    return text[:1].upper() + text[1:] if text[1:2].islower() else text


def quantity_name(variant: Variant, name: str, language: Language) -> str:
    """In words, with its placeholders filled."""
    text = language.translate(variant.book[name].name)
    return PLACEHOLDER.sub(lambda found: _fill(variant, None, found[1], language), text)


def question(variant: Variant, part: Part, language: Language) -> Question:
    prompt = _own_prompt if part.spec.text else _usual_prompt
    return Question(part, tuple(prompt(variant, part, language)), worded_options(variant, part, language))


def worded_options(variant: Variant, part: Part, language: Language) -> tuple[Prose, ...]:
    """In the order shown."""
    if part.kind == "decision":
        texts: list[str | Message] = [Message("Reject $H0$"), Message("Do not reject $H0$")]
    else:
        texts = [option.text for option in part.options]
    return tuple([worded(variant, text, language, part) for text in texts])


@lru_cache(maxsize=16)  # a student's pages are made one after the other
def questions(variant: Variant, language: Language) -> tuple[Question, ...]:
    return tuple(question(variant, part, language) for part in variant.parts)


def rubric(variant: Variant, part: Part, language: Language) -> tuple[Prose, ...]:
    """Of a written part. It is for markers, and never shown to a student."""
    return tuple(worded(variant, line, language, part) for line in part.spec.rubric)


def _own_prompt(variant: Variant, part: Part, language: Language) -> Iterator[str | Node]:
    yield from worded(variant, part.spec.text, language, part)
    for option in part.spec.options:
        if option.cue and option.when and variant.keys.holds(option.when):
            yield from (" ", *worded(variant, option.cue, language, part))


def _usual_prompt(variant: Variant, part: Part, language: Language) -> Iterator[str | Node]:
    """The quantity in words, and every setting that it depends on."""
    assert part.quantity
    quantity = variant.book[part.quantity]
    yield capitalised(quantity_name(variant, part.quantity, language))
    if quantity.symbol and part.kind in ("number", "count"):
        yield from (", ", parse(f"at({part.quantity}, {part.row})") if part.row else Name(part.quantity))
    yield "."
    if part.row:
        yield from (" ", *worded(variant, Message("Use observation {row}."), language, part))
    if isinstance(variant.book.columns.get(quantity.measures), Apply):
        scale = column_headings(variant, language)[quantity.measures]
        yield from (" ", language.say("Answer on the scale of {response}.", response=scale))
    for key, setting in _settings_behind(variant.keys.method, part.quantity):
        if setting.prompt:
            yield from (" ", *worded(variant, setting.prompt, language))
        elif setting.alternative and (parameter := _parameter_tested(variant, part, setting)):
            yield from _hypotheses(variant, parameter, key, setting)


@lru_cache(maxsize=1024)
def _settings_behind(method: Method, quantity: str) -> tuple[tuple[str, Setting], ...]:
    """What is asked about comes before how sure to be."""
    settings, sources = method.book.manifest.settings, method.sources(quantity)
    used = ((key, setting) for key, setting in settings.items() if (setting.constant or key) in sources)
    return tuple(sorted(used, key=lambda item: item[1].probability))


def _parameter_tested(variant: Variant, part: Part, null: Setting) -> str:
    """None for, say, a standard error that is worked back from a printed t."""
    assert part.quantity
    of_a_test = part.kind in ("p-value", "decision") or part.quantity.startswith("t_")
    return variant.book[part.quantity].parameter or (null.parameter if of_a_test else "")


def _hypotheses(variant: Variant, parameter: str, key: str, null: Setting) -> Iterator[str | Node]:
    value = Language().number(float(variant.settings[key]), 15)
    relation = RELATION_UNDER[str(variant.settings.get(null.alternative, "two-sided"))]
    yield from (" ", Name("H0"), ": ", parse(f"{parameter} == {value}"), "; ")
    yield from (Name("Ha"), ": ", parse(f"{parameter} {relation} {value}"), ".")


def _fill(variant: Variant, part: Part | None, name: str, language: Language) -> str:
    draw, book, words = variant.draw, variant.book, variant.words
    if name in book.manifest.settings and isinstance(level := draw.settings.get(name), str):
        return variant.scenario.level_in(language, level)
    if name in words and (name in _RESERVED_WORDS or (name not in book.values and name not in book)):
        return language.translate(words[name]) or language.say("unit(s)")
    if name == "row" and part and part.row:
        return str(part.row)
    if isinstance(printed := draw.given.get(name) or draw.values.get(name), str):
        return language.digits(printed)
    keys = variant.data_keys
    if name in keys.book.constants and name in keys:
        return language.number(keys[name] * (100 if name == "level" else 1), 15)
    scalar = name not in keys.book.per_observation or (part and part.row)
    if (
        scalar
        and name in keys.book
        and name in keys
        and keys.book[name].kind in ("number", "count", "p-value")
    ):
        count = keys.book[name].kind == "count"
        value = keys.number(name, part.row if part and name in keys.book.per_observation else None)
        return language.number(value, 15 if count else variant.problem.figures, zeros=not count)
    hint = suggestion(name, {*words, *keys.book.names})
    raise GraderError(f"{variant.problem.name}: the placeholder {{{name}}} has no value. {hint}")
