"""A practice session: one fresh problem, answered part by part."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from grader.assignment.part_labels import with_labels
from grader.bank.display import display
from grader.bank.drawing import draw_variant
from grader.bank.library import Library
from grader.bank.problem import load_problem
from grader.bank.variant import Part, Variant
from grader.bank.wording import question
from grader.common.storage import write_whole
from grader.formulas.tree import Constant, Node, walk
from grader.language import Language
from grader.marking.marker import mark_problem
from grader.marking.verdicts import PartResult
from grader.models.exhibits import DataTable, Plot
from grader.submission.answers import Entry
from grader.submission.reading import read_answers
from grader.views.feedback.marks import VERDICTS
from grader.views.feedback.practice import (
    hint_lines,
    practice_page,
    problem_lines,
    question_lines,
    solution_lines,
)
from grader.views.sheet.data_files import data_csv
from grader.views.terminal import wrapped
from grader.views.worked.parts import WorkedPart, asked_steps, worked_part, worker_for
from grader.views.worked.steps import Wanted
from grader.workflows.practice_advice import HowItWent, PractisedPart, closing_lines
from grader.workflows.standalone import sheet_and_rules

TRIES = 2
HINT, SKIP, QUIT = "?", "skip", "quit"


@dataclass(frozen=True)
class Terminal:
    """`ask` raises EOFError or KeyboardInterrupt when the student leaves."""

    ask: Callable[[str], str]
    show: Callable[..., None]
    open_page: Callable[[Path], None]


def practise(exercise: str, seed: int, language: Language, terminal: Terminal) -> list[PractisedPart]:
    library = Library.around(exercise)
    variant = draw_variant(load_problem(exercise, library), np.random.default_rng(seed)).variant
    _introduce(variant, language, terminal)
    session, records = _Session(variant, language, terminal), []
    try:
        parts = [part for part in session.order() if part.kind != "written"]
        labels = session.sheet.labels
        for position, part in enumerate(parts, 1):
            records.append(session.work_on(part, f"{labels[f'1.{part.name}']} [{position}/{len(parts)}]"))
    except (EOFError, KeyboardInterrupt):
        terminal.show("")
    terminal.show("", *closing_lines(variant, records, library, seed, language))
    return records


def _introduce(variant: Variant, language: Language, terminal: Terminal) -> None:
    shown, book = display(variant, language), variant.book
    terminal.show(*problem_lines(shown, language, book), "")
    has_plots = any(isinstance(exhibit, Plot) for exhibit in shown.exhibits)
    download = next((e for e in shown.exhibits if isinstance(e, DataTable) and not e.printed), None)
    if has_plots or download:
        # Left in place, since a browser or a statistics program may still have its files open.
        folder = Path(tempfile.mkdtemp(prefix="grader-practice-"))
        if download:
            write_whole(folder / "data.csv", data_csv(download, language))
            terminal.show(language.say("The data are in {path}", path=folder / "data.csv"))
        if has_plots:
            write_whole(folder / "problem.html", practice_page(shown, language, book))
            terminal.show(language.say("The plots are in {path}", path=folder / "problem.html"))
            terminal.open_page(folder / "problem.html")
    if any(part.quantity and not part.spec.within for part in variant.parts):
        figures = variant.problem.figures
        terminal.show(language.say("Work with at least {figures} significant figures.", figures=figures))
    terminal.show(*wrapped(_commands(language)))


def _commands(language: Language) -> str:
    return language.say(
        "Type {hint} for a hint, {skip} to see the solution, or {quit} to stop.",
        hint=HINT,
        skip=SKIP,
        quit=QUIT,
    )


class _Session:
    """Only accepted answers are carried on. A part that was shown is carried on at its right value, so no
    later answer can follow through from a slip, or from a number copied off the screen."""

    def __init__(self, variant: Variant, language: Language, terminal: Terminal) -> None:
        self.variant, self.language, self.terminal = variant, language, terminal
        self.book, self.worker = variant.book, worker_for(variant, language)
        self.sheet, self.rules = sheet_and_rules(variant, language)
        self.accepted: list[Entry] = []
        self.settled = asked_steps(variant)
        self.seen: set[str] = set()  # the results that solutions have shown

    def order(self) -> list[Part]:
        """The sheet's, but each part after its inputs, which its solution would give away."""
        parts, ordered = self.variant.parts, dict[str, Part]()
        for part in parts:
            steps = self.worker.needed([Wanted(part.quantity, part.row)]) if part.quantity else []
            sources = (p for name, row in steps for p in parts if p.quantity == name and row in (None, p.row))
            ordered |= {each.name: each for each in (*sources, part)}
        return list(ordered.values())

    def work_on(self, part: Part, label: str) -> PractisedPart:
        asked = question(self.variant, part, self.language)
        self.terminal.show("", *question_lines(label, asked, self.language, self.book))
        worked = worked_part(self.variant, part, self.worker, self.settled)
        hint = list(hint_lines(worked, self.language, self.book))
        # With two options, a second try could only be right.
        tries = 1 if len(asked.options) == 2 else TRIES
        helped, hinted, remark = self.was_seen(worked), False, ""
        while tries and (typed := self.next_answer()) != SKIP:
            if typed == HINT:
                self.terminal.show(*hint or [f"  {self.language.say('There is no hint for this part.')}"])
                helped, hinted = helped or bool(hint), True
                continue
            result, undecided = self.marked(part, typed)
            if undecided:
                self.tell(
                    self.language.say("This formula could not be checked. Compare it with the solution.")
                )
                self.reveal(worked)
                return PractisedPart(part, HowItWent.UNCHECKED)
            self.tell_verdict(result)
            if result.verdict in ("correct", "follow-through"):
                self.accepted.append(Entry(result.id, typed, 0))
                return PractisedPart(part, HowItWent.HELPED if helped else HowItWent.ALONE, remark)
            if result.verdict not in ("unreadable", "blank"):
                tries, helped = tries - 1, True
                remark = result.message if result.mistake else remark
                if tries:
                    self.terminal.show(*([] if hinted else hint), f"  {self.language.say('Try once more.')}")
        self.reveal(worked)
        return PractisedPart(part, HowItWent.SHOWN, remark)

    def next_answer(self) -> str:
        while not (typed := self.terminal.ask("> ").strip()):
            self.tell(_commands(self.language))
        if typed.lower() == QUIT:
            raise EOFError
        return SKIP if typed.lower() == SKIP else typed

    def marked(self, part: Part, typed: str) -> tuple[PartResult, bool]:
        """The result, and whether it is a formula that could not be decided."""
        answers = read_answers([*self.accepted, Entry(f"1.{part.name}", typed, 0)], self.sheet)
        problem = mark_problem(self.variant, answers.by_part, self.rules)
        result = problem.parts[self.variant.parts.index(part)]
        told = with_labels(result.message, self.sheet.labels)
        return replace(result, message=told), result.id in problem.undecided

    def tell_verdict(self, result: PartResult) -> None:
        verdict, sign, _ = VERDICTS[result.verdict]
        reading = self.language.say("Your answer was read as {reading}.", reading=result.read_as)
        doubted = result.verdict in ("wrong", "partial")
        self.tell(f"{sign} {self.language.render(verdict)}. {reading if doubted else ''}")
        self.tell(result.message)

    def tell(self, text: str) -> None:
        self.terminal.show(*wrapped(text, "  "))

    def reveal(self, worked: WorkedPart) -> None:
        self.terminal.show(*solution_lines(worked, self.language, self.book))
        for step in worked.steps:
            self.settled.add(step.of)
            self.seen.update(_numbers(step.sides[-1]))

    def was_seen(self, worked: WorkedPart) -> bool:
        """Whether the answer only repeats what a solution has shown, as MSR repeats SSR."""
        if not worked.steps or worked.part.kind in ("count", "decision"):
            return False
        return self.seen.issuperset(_numbers(worked.steps[-1].sides[-1]))


def _numbers(node: Node) -> Iterator[str]:
    return (part.text for part in walk(node) if isinstance(part, Constant))
