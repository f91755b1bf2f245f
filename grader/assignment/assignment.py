"""An assignment that has been generated: today's rules, and the variants as they were frozen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from grader.assignment import store
from grader.assignment.edits import edits_to_the_sheets, with_marking_fixes
from grader.assignment.outline import (
    problem_outline,
    sheet_parts,
)
from grader.assignment.problems import check_part_names
from grader.assignment.scoring import Worth, worths
from grader.assignment.sheet import Sheet, SheetPart
from grader.assignment.spec import FILE, WRITTEN_PARTS, AssignmentSpec, load_spec
from grader.bank.library import Library
from grader.bank.problem import Problem
from grader.bank.variant import Draw, Variant
from grader.common.documents import validated
from grader.common.errors import GraderError
from grader.language import Language
from grader.tables.records import Student

_Asked = tuple[list[dict[str, Worth]], list[tuple[SheetPart, ...]]]  # each for every problem


@dataclass(frozen=True)
class Paper:
    """Everything that is one student's own. Its variants hold the keys, so keep few at a time."""

    student: Student
    variants: tuple[Variant, ...]
    worths: list[dict[str, Worth]]
    sheet: Sheet


@dataclass(frozen=True, eq=False)
class Assignment:
    folder: Path
    spec: AssignmentSpec
    frozen: store.Frozen
    problems: tuple[Problem, ...]

    @property
    def language(self) -> Language:
        return Language(self.spec.language, self.spec.notation)

    @cached_property
    def enrolments(self) -> Mapping[str, store.Enrolment]:
        return {entry.student.id: entry for entry in sorted(self.frozen.students, key=lambda e: e.student.id)}

    @property
    def students(self) -> list[Student]:
        return [entry.student for entry in self.enrolments.values()]

    def variants(self, student: str, sheet: str = "") -> tuple[Variant, ...]:
        """`sheet` is a result's: the code of the shared sheet that the work was done on."""
        return self._variants(self._on_sheet(student, sheet).draws)

    def paper(self, student: str, sheet: str = "") -> Paper:
        entry = self._on_sheet(student, sheet)
        return self.paper_of(entry, self._variants(entry.draws))

    def shared_paper(self, sheet: store.SharedSheet) -> Paper:
        """With no student's name on it."""
        entry = store.Enrolment(Student(""), sheet.code, sheet.draws)
        return self.paper_of(entry, self._variants(sheet.draws))

    @property
    def printed_sheets(self) -> list[str]:
        """What each has a PDF and a key: the versions by name, or else the students by id."""
        return [version.name for version in self.versions] or list(self.enrolments)

    def printed_paper(self, name: str) -> Paper:
        version = next((version for version in self.versions if version.name == name), None)
        return self.shared_paper(version) if version else self.paper(name)

    def _variants(self, draws: Sequence[Draw | None]) -> tuple[Variant, ...]:
        drawn = zip(self.problems, draws, self.shared, strict=True)
        return tuple(Variant(problem, draw) if draw else shared for problem, draw, shared in drawn)  # type: ignore[misc]

    def _on_sheet(self, student: str, sheet: str) -> store.Enrolment:
        entry = self.enrolments[student]
        return replace(entry, code=sheet, draws=self.shared_sheets[sheet].draws) if sheet else entry

    @cached_property
    def shared_sheets(self) -> dict[str, store.SharedSheet]:
        """By code."""
        return {sheet.code: sheet for sheet in self.frozen.sheets}

    @property
    def versions(self) -> tuple[store.SharedSheet, ...]:
        return self.frozen.sheets if self.spec.versions else ()

    def group_name(self, student: str, sheet: str = "") -> str:
        """Empty for a student who works alone."""
        return self.shared_sheets[sheet or self.enrolments[student].code].name if self.spec.groups else ""

    def members(self, student: str) -> list[Student]:
        """All who share this student's hand-in, the student included."""
        entry = self.enrolments[student]
        return self._holders[entry.code] if self.spec.groups else [entry.student]

    def authors(self, student: str) -> list[str]:
        """The ids of all who may have worked on this student's sheet: also those who have left the group."""
        code = self.enrolments[student].code
        left = (other for other, entry in self._moved.items() if code in entry.former and entry.code != code)
        return [*(member.id for member in self.members(student)), *left]

    @cached_property
    def _moved(self) -> dict[str, store.Enrolment]:
        return {student: entry for student, entry in self.enrolments.items() if entry.former}

    @cached_property
    def _holders(self) -> dict[str, list[Student]]:
        found: dict[str, list[Student]] = {}
        for entry in self.enrolments.values():
            found.setdefault(entry.code, []).append(entry.student)
        return found

    @property
    def has_written_parts(self) -> bool:
        asked = ((p, name) for p in self.problems for recipe in p.recipes.values() for name in recipe.ask)
        return any(problem.part_spec(name).written for problem, name in asked)

    def paper_of(self, entry: store.Enrolment, variants: tuple[Variant, ...]) -> Paper:
        worth, parts = self._asked(variants)
        problems = tuple(
            problem_outline(number, variant, asked, self.language)
            for number, (variant, asked) in enumerate(zip(variants, parts, strict=True), 1)
        )
        spec = self.spec
        sheet = Sheet(entry.student.id, problems, entry.code, spec.title, spec.language, spec.notation)
        return Paper(entry.student, variants, worth, sheet)

    def _asked(self, variants: tuple[Variant, ...]) -> _Asked:
        cases = tuple(variant.draw.case for variant in variants)
        if cases in self._asked_alike:
            return self._asked_alike[cases]
        worth = worths(self.spec, variants)
        numbered = enumerate(zip(variants, worth, strict=True), 1)
        parts = [
            sheet_parts(number, variant, points, self.language) for number, (variant, points) in numbered
        ]
        if not any(part.depends_on_draw for variant in variants for part in variant.parts):
            self._asked_alike[cases] = worth, parts
        return worth, parts

    @cached_property
    def _asked_alike(self) -> dict[tuple[str, ...], _Asked]:
        """By the cases drawn, where nothing else changes what is asked."""
        return {}

    @cached_property
    def shared(self) -> list[Variant | None]:
        """One object for the whole class, so that its keys are worked out once."""
        pairs = zip(self.problems, self.frozen.problems, strict=True)
        return [Variant(problem, frozen.shared) if frozen.shared else None for problem, frozen in pairs]


def open_assignment(folder: Path) -> Assignment:
    spec = load_spec(folder)
    frozen = store.load_frozen(folder)
    if frozen is None:
        store.refuse_if_lost(folder)
        raise GraderError(
            f"{folder} has no sheets yet. Make them with: grader generate {folder} --roster FILE\n"
            f"If the sheets were made in another copy of the folder, fetch its {store.variants_path(folder)}."
        )
    return with_current_rules(folder, spec, frozen)


def with_current_rules(folder: Path, spec: AssignmentSpec, frozen: store.Frozen) -> Assignment:
    library = Library(folder)
    if edit := next(edits_to_the_sheets(spec, frozen, library), None):
        raise GraderError(
            f"{edit} since the sheets were generated, so students would be marked on what they never saw.\n"
            "Undo that edit; points, tolerances, feedback and deadlines may change at any time.\n"
            f"If nothing has been handed out yet, run: grader generate {folder} --start-over"
        )
    return _assembled(folder, spec, frozen, library)


def as_frozen(folder: Path, frozen: store.Frozen) -> Assignment:
    """As it was handed out, whatever `assignment.toml` has come to say."""
    written = frozen.handed_out | {
        "problem": [_as_written(problem.handed_out) for problem in frozen.problems]
    }
    return _assembled(folder, validated(AssignmentSpec, written, folder), frozen, Library(folder))


def _as_written(handed_out: Mapping[str, Any]) -> dict[str, Any]:
    keys = dict(handed_out)
    parts = {name: {"written": True, "text": text} for name, text in keys.pop(WRITTEN_PARTS, ())}
    return keys | {"part": parts}


def _assembled(folder: Path, spec: AssignmentSpec, frozen: store.Frozen, library: Library) -> Assignment:
    problems = []
    for number, (written, kept) in enumerate(zip(spec.problem, frozen.problems, strict=True), 1):
        exercise = with_marking_fixes(kept.exercise, written, library)
        name = f"{folder / FILE}: problem {number}"
        problem = Problem(
            name,
            exercise,
            kept.scenarios,
            library.shelf_for(written.exercise),
            kept.table,
            written.fixed,
            spec.figures,
        )
        problem.check()
        check_part_names(written, problem)
        problems.append(problem)
    return Assignment(folder, spec, frozen, tuple(problems))
