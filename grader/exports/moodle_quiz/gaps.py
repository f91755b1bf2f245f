"""The gaps that stand for each kind of part."""

import math
from dataclasses import replace

from grader.assignment.scoring import ExactTolerance
from grader.bank.variant import Part, Variant
from grader.bank.wording import question, worded
from grader.exports.moodle_quiz.cloze import Gap, GapAnswer
from grader.exports.moodle_quiz.number_gap import Band, number_gap
from grader.formulas.prose import Prose
from grader.formulas.tree import Node
from grader.formulas.typeset import plain
from grader.language import Language
from grader.marking.accepted import accepted_range
from grader.solver.ranges import mistake_ranges

# With fewer wrong formulas to choose among, a guess would do.
FEWEST_WRONG_FORMULAS = 2


def gaps_for(
    variant: Variant, part: Part, tolerance: ExactTolerance | None, language: Language
) -> tuple[Gap, ...]:
    """They share the part's points equally. There are none if Moodle cannot ask it."""
    if part.kind == "written":
        return ()
    if part.options or part.kind == "decision":
        return (_choice_gap(variant, part, language),)
    if part.spec.formula:
        return _formula_gaps(variant, part, language)
    ranges = accepted_range(variant, part, tolerance)
    return tuple(
        replace(number_gap(variant, part, quantity, end, Band(*band), bool(tolerance), language), label=label)
        for (label, quantity, end), band in zip(_numbers(part, language), ranges, strict=True)
    )


def _numbers(part: Part, language: Language) -> list[tuple[str, str, int]]:
    """For each gap its label, its quantity, and which end of that quantity it asks for."""
    if part.line_parts:
        intercept, slope = part.line_parts
        return [(language.say("Intercept"), intercept, 0), (language.say("Slope"), slope, 0)]
    assert part.quantity
    if part.kind == "interval":
        return [(language.say("Lower end"), part.quantity, 0), (language.say("Upper end"), part.quantity, 1)]
    return [("", part.quantity, 0)]


def _choice_gap(variant: Variant, part: Part, language: Language) -> Gap:
    options, right = question(variant, part, language).options, variant.right_options(part)
    hints = [option.hint for option in part.options] or [_decision_hint(variant, part)] * len(options)
    several = part.kind == "multiple-choice"
    # Rounded up, so that ticking everything earns nothing.
    cost = math.ceil(100 / (len(options) - len(right))) if several else 0
    alternatives = tuple(
        GapAnswer(_text(variant, option, language), 100)
        if position in right
        else GapAnswer(_text(variant, option, language), -cost, _hint(variant, part, hint, language))
        for position, (option, hint) in enumerate(zip(options, hints, strict=True))
    )
    return Gap("MULTIRESPONSE" if several else "MULTICHOICE_V", alternatives)


def _decision_hint(variant: Variant, part: Part) -> str:
    assert part.quantity
    key = float(variant.keys[part.quantity])
    landings = mistake_ranges(variant.panel, part.quantity, None, variant.asked)
    return next((form.hint for form, landing in landings if landing.exact[0] != key), "")


def _formula_gaps(variant: Variant, part: Part, language: Language) -> tuple[Gap, ...]:
    """Moodle cannot check a typed formula, so the student picks it from among its named mistakes."""
    assert part.spec.formula
    wrong = {
        _text(variant, form.tree, language): _hint(variant, part, mistake.hint, language)
        for mistake in part.spec.mistakes.values()
        for form in mistake.formula
    }
    if len(wrong) < FEWEST_WRONG_FORMULAS:
        return ()
    alternatives = [
        GapAnswer(_text(variant, part.spec.formula.tree, language), 100),
        *(GapAnswer(text, 0, hint) for text, hint in wrong.items()),
    ]
    return (Gap("MULTICHOICE_VS", tuple(sorted(alternatives, key=lambda each: each.answer))),)


def _hint(variant: Variant, part: Part, hint: str, language: Language) -> str:
    if not hint:
        return language.say("This is not the right choice.")
    return _text(variant, worded(variant, hint, language, part), language)


def _text(variant: Variant, text: Node | Prose, language: Language) -> str:
    return plain(text, language, variant.book)
