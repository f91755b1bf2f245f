"""Parts, mistakes and people in the instructor's words, which are English and never codes."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from grader.assignment.assignment import Assignment
from grader.assignment.part_labels import part_labels
from grader.bank.variant import Part, Variant
from grader.bank.wording import worded
from grader.common.text import inert
from grader.formulas.typeset import plain
from grader.grading.results import StudentResult
from grader.language import Language
from grader.views.report.class_table import score_text

_SLIP_IN = "slip_in_"
_CAUSES = {
    "value_miscopied": "One value of the data was miscopied.",
    "values_out_of_step": "Two values of the data were entered out of step.",
    "row_skipped": "One row of the data was skipped.",
    "row_twice": "One row of the data was entered twice.",
    "first_row_as_header": "The first row of the data was taken for a header.",
    "other_row": "The row beside the one in the question was used.",
    "data_entry": "There was a slip in entering the data.",
    "x_y_swapped": "The variables were swapped, which gives the regression of x on y.",
    "other_level": "Another confidence level was used.",
    "other_units": "Other units were used.",
    "short_answers": "The answers were given with too few digits.",
    "rounded_early": "Rounded values were carried into later steps.",
}


def english(assignment: Assignment) -> Language:
    return Language("en", assignment.spec.notation)


def shown(text: str, longest: int = 300) -> str:
    """Text from outside, which may be of any length."""
    return inert(text[:longest]) + "…" * (len(text) > longest)


def score_words(student: StudentResult) -> str:
    return "to review" if student.status == "needs-review" else score_text(student)


def class_labels(students: Iterable[StudentResult]) -> dict[str, str]:
    """By part id. A part whose place differs between sheets has all its labels, as in 1c/1d."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for ids, count in Counter(tuple(part.id for part in student.parts) for student in students).items():
        for part_id, label in part_labels(ids).items():
            found[part_id][label] += count
    return {part_id: "/".join(sorted(labels)) for part_id, labels in found.items()}


def asked(assignment: Assignment, student: StudentResult, part_id: str) -> tuple[Variant, Part]:
    number, _, name = part_id.partition(".")
    variant = assignment.variants(student.id, student.sheet)[int(number) - 1]
    return variant, next(part for part in variant.parts if part.name == name)


def mistake_words(variant: Variant, part: Part, code: str, language: Language) -> str:
    """What the mistake is, whatever the language of the sheet. Empty if nothing describes it."""
    book = variant.book
    if code in _CAUSES:
        return _CAUSES[code]
    if code.startswith(_SLIP_IN) and (name := code.removeprefix(_SLIP_IN)) in book:
        return f"There was a slip in a step that is not asked: {book[name].name or name}."
    hints = [option.hint for option in part.options if option.mistake == code]
    sources = [part.spec.mistakes, *(book[name].mistakes for name in _related(variant, part))]
    hints += [mistakes[code].hint for mistakes in sources if code in mistakes]
    return plain(worded(variant, hints[0], language, part), language, book) if hints else ""


def _related(variant: Variant, part: Part) -> list[str]:
    """The part's quantity, then those whose mistakes can show in it, nearest first."""
    book, method = variant.book, variant.keys.method
    names = [part.quantity] if part.quantity else []
    for name in names:
        names += [other for other in (*book[name].inherits, *book[name].repeats) if other not in names]
    sources = method.sources(part.quantity) & method.steps.keys() if part.quantity else ()
    return names + sorted(sources, key=method.rank, reverse=True)
