"""The output of R and of SAS as exhibits. Both print decimal points and English, in any language.

A listing prints its numbers as they were frozen, so that it cannot disagree with the keys.
"""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal

from grader.bank.exercise import Exhibit
from grader.bank.exhibits.tables import LONGEST_PRINTED_TABLE
from grader.bank.variant import Variant
from grader.language import Language
from grader.models import sas_output
from grader.models.errors import Unusable
from grader.models.exhibits import Listing
from grader.models.r_output import HIDDEN, ROutput
from grader.models.scenario import Variable
from grader.solver.keys import Printed

R_KINDS = {"r-summary": ROutput.summary, "r-anova": ROutput.anova, "r-comparison": ROutput.comparison}


def listed_numbers(variant: Variant, exhibit: Exhibit) -> dict[str, Printed]:
    """All that the exhibit would print if nothing were hidden. Empty unless it is a listing."""
    keys = variant.data_keys
    if exhibit.kind == "sas":
        return sas_output.summary_entries(keys)
    if exhibit.kind == "sas-observations":
        if keys.rows > LONGEST_PRINTED_TABLE:
            raise Unusable(f"a listing of each observation takes at most {LONGEST_PRINTED_TABLE} of them")
        return sas_output.observation_entries(keys)
    return _r_entries(variant, exhibit) if exhibit.kind in R_KINDS else {}


def sas_summary(variant: Variant, exhibit: Exhibit, language: Language) -> Listing:
    x, y = (_variable_name(variable, language) for variable in (variant.scenario.x, variant.scenario.y))
    return Listing(language.say("Output from SAS"), sas_output.summary(variant.draw.given, x, y))


def sas_observations(variant: Variant, exhibit: Exhibit, language: Language) -> Listing:
    text = sas_output.observations(variant.data_keys, variant.draw.given)
    return Listing(language.say("Output from SAS for each observation"), text)


def r_listing(variant: Variant, exhibit: Exhibit, language: Language) -> Listing:
    alone = sum(shown.kind in R_KINDS for shown in variant.recipe.show) == 1

    def show(name: str, text: str) -> str:
        if not isinstance(frozen := variant.draw.given.get(name), str):
            return HIDDEN
        return frozen if alone and not text.startswith("<") and Decimal(text) != Decimal(frozen) else text

    return Listing(language.say("Output from R"), _r_text(variant, exhibit, language, show).expandtabs())


def _r_entries(variant: Variant, exhibit: Exhibit) -> dict[str, Printed]:
    found: dict[str, Printed] = {}

    def record(name: str, text: str) -> str:
        found[name] = f"{variant.data_keys.number(name):.2e}" if text.startswith("<") else text
        return text

    _r_text(variant, exhibit, Language(), record)
    return found


def _r_text(variant: Variant, exhibit: Exhibit, language: Language, show: Callable[[str, str], str]) -> str:
    variables = variant.scenario.variables
    words = {role: _variable_name(variable, language) for role, variable in variables.items()}
    levels = (level for each in variant.binding.full.levels.values() for level in each)
    words |= {f"={level}": language.translate(level) for level in levels}
    return R_KINDS[exhibit.kind](ROutput(variant.data_keys, variant.binding, words, show))


def _variable_name(variable: Variable, language: Language) -> str:
    column = unicodedata.normalize("NFC", language.translate(variable.column))
    return re.sub(r"[^\w.]+", "_", column).strip("_")[:24] or "value"
