"""Drawing and freezing a variant for each student, once."""

import base64
import hmac
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from grader.assignment import store
from grader.assignment.assignment import Assignment
from grader.assignment.matching import Matched
from grader.assignment.problems import build_problem
from grader.assignment.scoring import worths
from grader.assignment.shared_sheets import Holder, Regrouping, place
from grader.assignment.spec import FILE, AssignmentSpec
from grader.assignment.tolerances import tolerance_faults
from grader.assignment.versioned import FORMAT
from grader.bank.drawing import draw_variant
from grader.bank.library import Library
from grader.bank.variant import Draw
from grader.common.parallel import map_all
from grader.common.progress import Progress


@dataclass(frozen=True)
class Enrolled:
    assignment: Assignment
    added: int
    notes: tuple[str, ...]  # what cannot be told apart, and what a tolerance gets wrong


def freeze_problems(folder: Path, spec: AssignmentSpec, secret: str) -> tuple[store.Frozen, list[str]]:
    """The assignment with no students yet, and notes on its shared problems."""
    library, problems, notes = Library(folder), [], []
    for number, written in enumerate(spec.problem, 1):
        problem, table = build_problem(written, library, spec.figures, f"{folder / FILE}: problem {number}")
        if table and table.skipped_rows:
            rows = ", ".join(map(str, table.skipped_rows[:10])) + ", ..." * (len(table.skipped_rows) > 10)
            notes.append(
                f"{written.data}: {len(table.skipped_rows)} row(s) with a missing value left out: {rows}"
            )
        if table and table.foot_rows:
            notes.append(
                f"{written.data}: left out as totals or notes: row {', '.join(map(str, table.foot_rows))}"
            )
        drawn = draw_variant(problem, _generator(secret, "", number)) if problem.shared else None
        notes += [f"{number}.{flaw} (the data are fixed)" for flaw in (drawn.flaws if drawn else ())]
        shared = drawn.variant.draw if drawn else None
        scenarios = dict(problem.scenarios)
        problems.append(
            store.FrozenProblem(written.handed_out(), problem.exercise, scenarios, problem.table, shared)
        )
    identity = json.dumps([spec.title, spec.handed_out(), [problem.handed_out for problem in problems]])
    return store.Frozen(FORMAT, _code(secret, identity), spec.handed_out(), tuple(problems), ()), notes


def enrol(
    assignment: Assignment,
    matched: Matched,
    secret: str,
    progress: Progress,
    regrouping: Regrouping | None = None,
) -> Enrolled:
    """Add the students who are new. Those already in keep their variants, and gain any new names and ids."""
    entries, regrouping = dict(assignment.enrolments), regrouping or Regrouping()
    entries |= {known.id: replace(entries[known.id], student=known) for known in matched.known}
    placing = place(assignment, [entry.student for entry in entries.values()], matched.new, regrouping)
    sheets, notes = _sheets(assignment, [*placing.spare, *placing.holders.values()], secret, progress)
    new = {student.id: student for student in matched.new}
    for student, holder in placing.holders.items():
        sheet = sheets[holder.key]
        if student in new:
            entries[student] = store.Enrolment(new[student], sheet.code, sheet.draws)
        else:
            entries[student] = _moved(entries[student], sheet, regrouping)
    is_shared = assignment.spec.groups or assignment.spec.versions
    frozen = replace(
        assignment.frozen,
        students=tuple(entries[key] for key in sorted(entries)),
        sheets=tuple(sheets.values()) if is_shared else (),
    )
    return Enrolled(replace(assignment, frozen=frozen), len(new), (*matched.notes, *placing.notes, *notes))


def _sheets(
    assignment: Assignment, holders: Sequence[Holder], secret: str, progress: Progress
) -> tuple[dict[str, store.SharedSheet], list[str]]:
    """By key: the shared ones that there are, and one for each holder who has none."""
    sheets = {sheet.key: sheet for sheet in assignment.frozen.sheets}
    new = list({holder.key: holder for holder in holders if holder.key not in sheets}.values())
    drawn = map_all(lambda holder: _draw(assignment, holder.key, secret), new, "Drawing variants", progress)
    codes = {*assignment.shared_sheets, *(entry.code for entry in assignment.frozen.students)}
    for holder, (draws, _) in zip(new, drawn, strict=True):
        attempts = (f"{assignment.frozen.code}-{_code(secret, f'{holder.key} {i}')}" for i in range(1000))
        code = next(code for code in attempts if code not in codes)
        codes.add(code)
        sheets[holder.key] = store.SharedSheet(holder.key, holder.name, code, draws)
    counts = Counter(note for _, notes in drawn for note in notes)
    return sheets, [f"{note} ({count} of {len(new)} sheets)" for note, count in sorted(counts.items())]


def _moved(entry: store.Enrolment, sheet: store.SharedSheet, regrouping: Regrouping) -> store.Enrolment:
    left = entry.former | {entry.code: regrouping.hand_ins().get(entry.code, ())}
    former = {code: hand_ins for code, hand_ins in left.items() if code != sheet.code}
    return store.Enrolment(entry.student, sheet.code, sheet.draws, former)


def _draw(assignment: Assignment, holder: str, secret: str) -> tuple[tuple[Draw | None, ...], set[str]]:
    variants, notes = [], set()
    for number, (problem, shared) in enumerate(zip(assignment.problems, assignment.shared, strict=True), 1):
        if shared is None:
            drawn = draw_variant(problem, _generator(secret, holder, number))
            notes |= {f"{number}.{flaw}" for flaw in drawn.flaws}
        variants.append(shared or drawn.variant)
    for number, (variant, worth) in enumerate(
        zip(variants, worths(assignment.spec, variants), strict=True), 1
    ):
        notes |= {f"{number}.{fault}" for fault in tolerance_faults(variant, worth)}
    return tuple(None if variant in assignment.shared else variant.draw for variant in variants), notes


def _digest(secret: str, text: str) -> bytes:
    return hmac.digest(secret.encode(), text.encode(), "sha256")


def _generator(secret: str, student: str, problem: int) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(_digest(secret, f"variant {problem} {student}")))


def _code(secret: str, text: str) -> str:
    """Four characters, with no I or O to be mistaken for a digit."""
    return base64.b32encode(_digest(secret, f"code {text}")).decode()[:4].replace("I", "8").replace("O", "9")
