"""The worked solution of a whole variant, part by part, and each answer as a student would type it."""

import re
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from string import ascii_lowercase

from grader.assignment.scoring import Worth
from grader.bank.variant import Part, Variant
from grader.bank.vetting import numeric_quantities
from grader.bank.wording import worded, worded_options
from grader.formulas.book import Book
from grader.formulas.prose import Prose
from grader.formulas.spellings import listed_spelling
from grader.formulas.tree import Apply, Constant, Node
from grader.language import Language
from grader.solver.intervals import Span
from grader.views.rounding import FIGURES
from grader.views.worked.look_ups import look_up
from grader.views.worked.steps import Wanted, WorkedStep, Worker

MOST_FIGURES = 15


@dataclass(frozen=True)
class WorkedPart:
    part: Part
    answers: tuple[Prose, ...]  # one, except for a multiple choice
    steps: tuple[WorkedStep, ...]  # the unasked ones that no earlier part needed, then its own
    explanation: Prose  # the exercise's own words, for a choice or a typed formula


def worked_parts(
    variant: Variant,
    language: Language,
    worths: Mapping[str, Worth] | None = None,
    *,
    first: Container[str] = (),
) -> tuple[WorkedPart, ...]:
    """In the order of the sheet, with no step twice. `worths` adds the digits that a tolerance needs.

    The parts named in `first` are read first, and so get the steps that they share with the others.
    """
    worker, settled = worker_for(variant, language, worths), asked_steps(variant)
    worked = {}
    for part in sorted(variant.parts, key=lambda part: part.name not in first):
        worked[part.name] = worked_part(variant, part, worker, settled)
        settled.update(step.of for step in worked[part.name].steps)
    return tuple(worked[part.name] for part in variant.parts)


def asked_steps(variant: Variant) -> set[Wanted]:
    return {Wanted(part.quantity, part.row) for part in variant.parts if part.quantity}


def worked_part(variant: Variant, part: Part, worker: Worker, settled: set[Wanted]) -> WorkedPart:
    """Without the earlier steps that are `settled` elsewhere."""
    # A value that is read off a graph is not worked out.
    wanted = [Wanted(part.quantity, part.row)] if part.quantity and not part.spec.within else []
    steps = tuple(_with_look_up(variant, worker, one) for one in worker.needed(wanted, settled))
    explanation = worded(variant, part.spec.step, worker.language, part) if part.spec.step else ()
    return WorkedPart(part, right_answers(variant, part, worker), steps, explanation)


def _with_look_up(variant: Variant, worker: Worker, wanted: Wanted) -> WorkedStep:
    step, how = worker.step(wanted), look_up(variant, wanted.name, worker.language)
    return replace(step, conclusion=how) if how else step


def right_answers(variant: Variant, part: Part, worker: Worker) -> tuple[Prose, ...]:
    """For reading: a value, a formula, or each right option with its letter. Prose has none."""
    if part.options or part.kind == "decision":
        options = worded_options(variant, part, worker.language)
        return tuple((f"({ascii_lowercase[i]}) ", *options[i]) for i in sorted(variant.right_options(part)))
    if part.spec.formula:
        return ((part.spec.formula.tree,),)
    if not part.quantity:
        return ()
    wanted = Wanted(part.quantity, part.row)
    result = worker.result(wanted)
    return ((Apply("==", (*worker.symbol(wanted), result)) if part.kind == "line" else result,),)


def typed_answer(
    variant: Variant, part: Part, language: Language, worths: Mapping[str, Worth] | None = None
) -> str:
    """What goes after the `=` in an answer file, with the digits that the worked solution prints."""
    if part.options or part.kind == "decision":
        return ", ".join(ascii_lowercase[i] for i in sorted(variant.right_options(part)))
    if part.spec.formula:
        return _NAME.sub(lambda name: _spelled(name[0], part, variant.book, language), part.spec.formula.text)
    worker = worker_for(variant, language, worths)
    if part.kind == "line":
        intercept, slope = (_typed(worker.result(Wanted(name)), language) for name in part.line_parts)
        return f"y = {intercept} {'-' if slope.startswith('-') else '+'} {slope.removeprefix('-')}*x"
    return _typed(worker.result(Wanted(str(part.quantity), part.row)), language)


_NAME = re.compile(r"\b[A-Za-z]\w*\b(?!\s*\()")


def _spelled(name: str, part: Part, book: Book, language: Language) -> str:
    return listed_spelling(name, language.notation, book.spellings) if name in part.spec.symbols else name


def _typed(result: Node, language: Language) -> str:
    if isinstance(result, Apply):
        return f"[{f'{language.separator} '.join(_typed(end, language) for end in result.operands)}]"
    assert isinstance(result, Constant)
    return language.digits(result.text)


def worker_for(variant: Variant, language: Language, worths: Mapping[str, Worth] | None = None) -> Worker:
    figures = max(FIGURES, variant.problem.figures + 1)
    for part in variant.parts:
        if worths and (tolerance := worths[part.name].tolerance):
            for key in _numbers(variant, part):
                while figures < MOST_FIGURES and abs(key) > 2 * tolerance.around(key) * 10 ** (figures - 1):
                    figures += 1
    by_software = not variant.problem.precision.by_hand and variant.has_data_file
    model = language.translate(variant.book.words.get("model", "")) if by_software else ""
    return Worker(variant.keys, language, figures, partial(worded, variant, language=language), model)


def _numbers(variant: Variant, part: Part) -> Iterator[Fraction]:
    for quantity in numeric_quantities(part):
        key = variant.keys.number(quantity, part.row)
        yield from map(Fraction, key.ends if isinstance(key, Span) else [key])
