"""One drawn variant, answered as text and sent through the ordinary reading and marking."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, get_args

import numpy as np

from grader.bank.display import display
from grader.bank.drawing import Drawn, draw_variant
from grader.bank.problem import Problem
from grader.bank.variant import Part
from grader.bank.vetting import Flaw
from grader.common.errors import GraderError
from grader.language import Language, Notation, language_codes
from grader.marking.marker import mark_problem
from grader.marking.verdicts import PartResult
from grader.submission.answers import Answer, Entry, TypedFormula
from grader.submission.reading import read_answers
from grader.views.worked.parts import typed_answer, worked_parts
from grader.workflows.standalone import sheet_and_rules
from grader.workflows.sweep.wrong_answers import WrongAnswer, letters, wrong_answers

# Wording does not depend on the data, so the first draws are enough to find a faulty placeholder.
DRAWS_WORDED = 30


class Observation(NamedTuple):
    text: str  # the same in every draw, so that it can be counted
    is_fault: bool
    example: str = ""


class Picked(NamedTuple):
    """What was right in a choice or a decision."""

    part: str
    multiple: bool
    options: int
    can_be_right: int
    positions: frozenset[int]
    content: tuple[str, ...]
    credit_for_all: float  # for ticking everything


@dataclass(frozen=True)
class TrialDraw:
    case: str = ""
    tries: int = 0  # 0 if no variant could be drawn
    mistakes: int = 0  # typed
    remarks: tuple[Observation, ...] = ()
    picks: tuple[Picked, ...] = ()


def drawn_for(problem: Problem, index: int) -> Drawn:
    return draw_variant(problem, np.random.default_rng([index, *problem.exercise.title.encode()]))


def run_trial(problem: Problem, index: int) -> TrialDraw:
    """Draws take turns at each language and notation, so decimal commas and a and b are typed too."""
    codes, notations = language_codes(), get_args(Notation)
    language = Language(codes[index % len(codes)], notations[index // len(codes) % len(notations)])
    try:
        drawn = drawn_for(problem, index)
        if index < DRAWS_WORDED:
            display(drawn.variant, language)
            worked_parts(drawn.variant, language)
        return _Student(drawn, language).trial()
    except GraderError as error:
        return TrialDraw(remarks=(Observation(str(error).removeprefix(f"{problem.name}: "), is_fault=True),))


class _Student:
    """Types the worked solution, and then changes one answer at a time."""

    def __init__(self, drawn: Drawn, language: Language) -> None:
        self.drawn, self.variant, self.language = drawn, drawn.variant, language
        self.sheet, self.rules = sheet_and_rules(self.variant, language)
        typed = {
            part.name: typed_answer(self.variant, part, language, self.rules.worths)
            for part in self.variant.parts
            if part.kind != "written"
        }
        entries = [Entry(f"1.{name}", text, 0) for name, text in typed.items()]
        self.answers = dict(read_answers(entries, self.sheet).by_part)

    def trial(self) -> TrialDraw:
        parts = [part for part in self.variant.parts if part.kind != "written"]
        tried = [
            (part, wrong) for part in parts for wrong in wrong_answers(self.variant, part, self.language)
        ]
        remarks = [
            *self._on_worked_answers(),
            *(Observation(str(flaw._replace(part=_name(flaw.part))), False) for flaw in self.drawn.flaws),
            *(remark for part, wrong in tried for remark in self._on_wrong_answer(part, wrong)),
        ]
        picks = tuple(self._picked(part) for part in parts if part.options or part.kind == "decision")
        return TrialDraw(self.variant.draw.case, self.drawn.tries, len(tried), tuple(remarks), picks)

    def _on_worked_answers(self) -> Iterator[Observation]:
        marked = mark_problem(self.variant, self.answers, self.rules).parts
        for part, result in zip(self.variant.parts, marked, strict=True):
            if result.verdict != "correct" and part.kind != "written":
                text = f"{_name(part.name)}: the worked solution's answer is marked {result.verdict}"
                yield Observation(text, True, f"`{result.typed}`. {result.message}")

    def _on_wrong_answer(self, part: Part, wrong: WrongAnswer) -> Iterator[Observation]:
        result = self._marked(part, wrong, alone=part.kind == "formula")
        mistake = f"the mistake `{wrong.code}`" if wrong.code else "a wrong option"
        what, example = f"{_name(part.name)}: {mistake}", f"`{wrong.typed}`"
        if result.verdict not in ("wrong", "unreadable") and (wrong.whole or result.verdict != "partial"):
            # One that drawing has already owned up to is a limit of the exercise, and no fault.
            if Flaw(part.name, "mistake", wrong.code or "") not in self.drawn.flaws:
                yield Observation(f"{what} earns credit", True, example)
        elif wrong.code is None:
            if part.options:
                yield Observation(f"{what} names no mistake", False)
        elif result.mistake is None:
            yield Observation(f"{what} is not named", True, f"{example}. {result.message}")
        elif result.mistake != wrong.code:
            yield Observation(f"{what} cannot be told from `{result.mistake}`", False)

    def _marked(self, part: Part, wrong: WrongAnswer, *, alone: bool = False) -> PartResult:
        """Among the right answers to the other parts, unless `alone`."""
        label, outline = f"1.{part.name}", self.sheet.problems[0]
        if wrong.tree:
            answer = Answer(wrong.typed, 0, TypedFormula(wrong.tree))
        else:
            outline = replace(outline, parts=tuple(own for own in outline.parts if own.id == label))
            sheet = replace(self.sheet, problems=(outline,))
            answer = read_answers([Entry(label, wrong.typed, 0)], sheet).by_part[label]
        marked = mark_problem(self.variant, {**({} if alone else self.answers), label: answer}, self.rules)
        return next(result for result in marked.parts if result.id == label)

    def _picked(self, part: Part) -> Picked:
        right = self.variant.right_options(part)
        texts = [option.text for option in part.options] or ["reject", "do not reject"]
        can_be_right = sum(option.when is not None for option in part.options) or len(texts)
        everything = self._marked(part, WrongAnswer(None, letters(range(len(texts)))), alone=True)
        content = tuple(sorted(texts[position] for position in right))
        credit = everything.score / (everything.max_score or 1)
        return Picked(part.name, part.spec.multiple, len(texts), can_be_right, right, content, credit)


def _name(part: str) -> str:
    """Without the row, which may differ from draw to draw."""
    return part.partition(".")[0]
