"""R's output as an exhibit, and the numbers that it prints."""

from collections.abc import Callable
from decimal import Decimal

from grader.bank.exercise import Exhibit
from grader.bank.exhibits.listings import variable_name
from grader.bank.variant import Variant
from grader.language import Language
from grader.models.exhibits import Listing
from grader.models.r_output import HIDDEN, ROutput
from grader.solver.keys import Printed

KINDS = {"r-summary": ROutput.summary, "r-anova": ROutput.anova, "r-comparison": ROutput.comparison}


def entries(variant: Variant, exhibit: Exhibit) -> dict[str, Printed]:
    found: dict[str, Printed] = {}

    def record(name: str, text: str) -> str:
        found[name] = f"{variant.data_keys.number(name):.2e}" if text.startswith("<") else text
        return text

    _text(variant, exhibit, Language(), record)
    return found


def r_listing(variant: Variant, exhibit: Exhibit, language: Language) -> Listing:
    alone = sum(shown.kind in KINDS for shown in variant.recipe.show) == 1

    def show(name: str, text: str) -> str:
        """As it was frozen, so that the listing and the keys cannot disagree."""
        if not isinstance(frozen := variant.draw.given.get(name), str):
            return HIDDEN
        return frozen if alone and not text.startswith("<") and Decimal(text) != Decimal(frozen) else text

    return Listing(language.say("Output from R"), _text(variant, exhibit, language, show).expandtabs())


def _text(variant: Variant, exhibit: Exhibit, language: Language, show: Callable[[str, str], str]) -> str:
    variables = variant.scenario.variables
    words = {role: variable_name(variable, language) for role, variable in variables.items()}
    levels = (level for each in variant.binding.full.levels.values() for level in each)
    words |= {f"={level}": language.translate(level) for level in levels}
    return KINDS[exhibit.kind](ROutput(variant.data_keys, variant.binding, words, show))
