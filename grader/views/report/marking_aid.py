"""What a marker needs beside a written answer: its question, the rubric, and that student's own keys."""

from dataclasses import dataclass

from grader.assignment.assignment import Assignment
from grader.assignment.part_labels import part_labels
from grader.bank.variant import Part, Variant
from grader.bank.wording import heading, question, rubric, worded
from grader.formulas.book import Book
from grader.formulas.prose import Prose
from grader.grading.written import WrittenAnswer
from grader.language import Language
from grader.marking.verdicts import PartResult
from grader.views.part_names import part_name
from grader.views.report.wording import asked, shown
from grader.views.worked.parts import right_answers, worker_for
from grader.views.worked.steps import Wanted, Worker


@dataclass(frozen=True)
class KeyValue:
    label: str
    name: Prose  # empty for a choice, whose right option says enough
    keys: tuple[Prose, ...]
    typed: str  # the student's own answer where it is not the key, since their reasons may rest on it


@dataclass(frozen=True)
class MarkingAid:
    """Its texts are set with `book`, by the templates' `math` filter or by `typeset.plain`."""

    question: Prose
    rubric: tuple[Prose, ...]
    model_answer: Prose
    variables: str  # what the variables are on this sheet
    key_values: tuple[KeyValue, ...]
    book: Book


def marking_aid(assignment: Assignment, answer: WrittenAnswer) -> MarkingAid:
    language, result = assignment.language, answer.results[0]
    variant, part = asked(assignment, result, answer.part)
    own = [each for each in result.parts if each.id.partition(".")[0] == answer.part.partition(".")[0]]
    labels, worker = part_labels(each.id for each in own), worker_for(variant, language)
    return MarkingAid(
        question(variant, part, language).prompt,
        rubric(variant, part, language),
        worded(variant, part.spec.step, language, part) if part.spec.step else (),
        _variables(variant, language),
        tuple(
            _key_value(variant, other, marked, labels[marked.id], worker)
            for other, marked in zip(variant.parts, own, strict=True)
            if other.kind != "written"
        ),
        variant.book,
    )


def _variables(variant: Variant, language: Language) -> str:
    variables = variant.scenario.variables.items()
    return "; ".join(f"{role}: {heading(variable, language)}" for role, variable in variables)


def _key_value(variant: Variant, part: Part, marked: PartResult, label: str, worker: Worker) -> KeyValue:
    name: Prose = () if part.options else part_name(variant, part, worker.language)
    if part.quantity and variant.book[part.quantity].symbol and part.kind in ("number", "count"):
        name = tuple(worker.symbol(Wanted(part.quantity, part.row)))
    typed = "" if marked.verdict in ("correct", "blank") else shown(marked.typed, 40)
    return KeyValue(label, name, right_answers(variant, part, worker), typed)
