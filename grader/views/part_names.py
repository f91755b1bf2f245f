"""A part in words, for lists in which its whole question has no room."""

from grader.bank.variant import Part, Variant
from grader.bank.wording import capitalised, question
from grader.formulas.prose import Prose
from grader.language import Language


def part_name(variant: Variant, part: Part, language: Language) -> Prose:
    """The name of its quantity, or else its question."""
    name = variant.book[part.quantity].name if part.quantity else ""
    if not name:
        return question(variant, part, language).prompt
    words = capitalised(language.translate(name))
    return (language.say("{name}, observation {row}", name=words, row=part.row) if part.row else words,)
