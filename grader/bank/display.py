"""A variant as the student sees it, in one language. Nothing here is a key."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from grader.bank.exercise import Exhibit
from grader.bank.exhibits import plots, side_by_side, tables
from grader.bank.exhibits.listings import R_KINDS, r_listing, sas_observations, sas_summary
from grader.bank.exhibits.shuffles import permutation_plot
from grader.bank.variant import Variant
from grader.bank.wording import Question, questions, worded
from grader.formulas.prose import Prose
from grader.language import Language, Message, Phrase
from grader.models.exhibits import Shown
from grader.solver.binding import coefficient

THE_MODEL = Message("The model is {model}.")

_EXHIBITS: dict[str, Callable[[Variant, Exhibit, Language], Shown]] = {
    "data": tables.data_table,
    "download": tables.data_table,
    "summaries": tables.summaries,
    "observations": tables.observations,
    "anova": tables.anova_table,
    "table": tables.authors_table,
    **dict.fromkeys(R_KINDS, r_listing),
    "sas": sas_summary,
    "sas-observations": sas_observations,
    "scatter": plots.scatter,
    "residuals": plots.residuals,
    "normal": plots.normal,
    "histogram": plots.histogram,
    "box": plots.box,
    "clouds": side_by_side.clouds,
    "transformations": side_by_side.transformations,
    "cooks": plots.cooks,
    "permutation": permutation_plot,
}


@dataclass(frozen=True)
class Display:
    title: str
    paragraphs: tuple[Prose, ...]
    exhibits: tuple[Shown, ...]
    questions: tuple[Question, ...]


def display(variant: Variant, language: Language) -> Display:
    return Display(
        title=language.translate(variant.problem.exercise.title),
        paragraphs=tuple(worded(variant, text, language) for text in _paragraphs(variant) if text),
        exhibits=tuple(_EXHIBITS[shown.kind](variant, shown, language) for shown in variant.recipe.show),
        questions=questions(variant, language),
    )


def _paragraphs(variant: Variant) -> Iterator[str | Message]:
    scenario, recipe = variant.scenario, variant.recipe
    if any(not exhibit.clouds for exhibit in recipe.show) or variant.problem.rests_on_its_scenario:
        yield from (scenario.story, scenario.credit)
    # An instructor's table has no story from which a student could tell.
    if not scenario.story and "assigned" in variant.problem.names_used:
        if scenario.assigned:
            yield Message("The researcher chose the values of {x} and allotted them at random.")
        else:
            yield Message("The researcher recorded {x} and {y} as they happened to be.")
    yield recipe.text
    if recipe.model and variant.has_data_file:
        yield from _about_the_model(variant)
    yield from (remark.text for remark in recipe.remarks if variant.data_keys.holds(remark.when))


def _about_the_model(variant: Variant) -> Iterator[str | Message]:
    """What a student needs in order to fit it, where its text does not say so."""
    recipe, design = variant.recipe, variant.binding.full
    if not (recipe.text or recipe.remarks):
        yield THE_MODEL
    if recipe.reduced and "{reduced}" not in recipe.text:
        yield Message("The reduced model is {reduced}.")
    used = variant.asked.union(*map(variant.keys.method.sources, variant.asked))
    only_means = variant.binding.is_one_way and used.isdisjoint(map(coefficient, range(design.size)))
    for name, levels in design.levels.items() if design.model.intercept and not only_means else ():
        words = {"{factor}": design.column_name(name), "{baseline}": levels[0]}
        yield Phrase.of(Message("The baseline level of {factor} is {baseline}.").template, words)
