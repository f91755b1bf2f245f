"""How a practice session ends: what went well, what to go over, and which exercise to take next."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from grader.bank.exercise import Exercise, PartSpec
from grader.bank.library import Library
from grader.bank.variant import Part, Variant
from grader.bank.wording import capitalised, question
from grader.formulas.typeset import plain
from grader.language import Language
from grader.views.terminal import wrapped
from grader.workflows.course_order import course_order


class HowItWent(Enum):
    ALONE = auto()
    HELPED = auto()  # by a hint, a second try, or an earlier part's solution
    SHOWN = auto()
    UNCHECKED = auto()


@dataclass(frozen=True)
class PractisedPart:
    part: Part
    outcome: HowItWent
    remark: str = ""  # the hint of a named mistake


def closing_lines(
    variant: Variant, records: Sequence[PractisedPart], library: Library, seed: int, language: Language
) -> Iterator[str]:
    counts, name = Counter(record.outcome for record in records), variant.problem.name
    yield language.say(
        "Right on your own: {alone}. Right with help: {helped}. Shown: {shown}. Not reached: {left}.",
        alone=counts[HowItWent.ALONE],
        helped=counts[HowItWent.HELPED],
        shown=counts[HowItWent.SHOWN] + counts[HowItWent.UNCHECKED],
        left=_count(variant) - len(records),
    )
    missed = [record for record in records if record.outcome in (HowItWent.HELPED, HowItWent.SHOWN)]
    if missed:
        yield from ("", language.say("Go over these:"))
        for point in dict.fromkeys(_point(variant, record, language) for record in missed):
            yield from wrapped(f"- {point}", "  ", hanging="  ")
    if missed or len(records) == _count(variant):
        following = _next_exercise(variant, [record.part for record in missed], library)
        title = language.translate(library.exercise(following).title)
        yield from ("", language.say("Practise next: {title}", title=title), _command(following, language))
    yield from (
        "",
        language.say("To get this same problem again:"),
        f"{_command(name, language)} --seed {seed}",
    )


def _point(variant: Variant, record: PractisedPart, language: Language) -> str:
    part, book = record.part, variant.book
    if part.quantity:
        return f"{capitalised(language.translate(book[part.quantity].name))}. {record.remark}"
    return f"{plain(question(variant, part, language).prompt, language, book)} {record.remark}"


def _command(exercise: str, language: Language) -> str:
    option = "" if language.code == "en" else f" --language {language.code}"
    return f"  grader practice {shlex.quote(exercise)}{option}"


def _next_exercise(variant: Variant, missed: Sequence[Part], library: Library) -> str:
    """After a clean run, the next of the course. Else the shortest so far that asks all that was missed."""
    current = variant.problem.name
    course = course_order(library)
    if current not in course:
        return current
    place = course.index(current)
    if not missed:
        return course[(place + 1) % len(course)]
    weak, sizes = {part.quantity for part in missed}, {current: _count(variant)}
    for name in course[:place]:
        exercise = library.exercise(name)
        asked = [_quantities(exercise, case) for case in exercise.case or [""]]
        if all(weak.issubset(quantities) for quantities in asked):
            sizes[name] = max(map(len, asked))
    return min(sizes, key=sizes.__getitem__)


def _quantities(exercise: Exercise, case: str) -> list[str]:
    """One for each part; a choice or a formula stands under its own name."""
    names = (asked.partition(".")[0] for asked in exercise.recipe(case).ask)
    return [exercise.part.get(name, PartSpec()).quantity or name for name in names]


def _count(variant: Variant) -> int:
    """Practice leaves out the parts that only a person can mark."""
    return sum(part.kind != "written" for part in variant.parts)
